/* One profile at a time, for tests of what reading leaves in it. */
#ifndef PERFOLD_UNIT_READING_H
#define PERFOLD_UNIT_READING_H

#include "unit/unit.h"

#define WORK_FRAME "\t            1a2b work+0x2b (/opt/app)\n"
#define MAIN_FRAME "\t            1c00 main+0x10 (/opt/app)\n"
#define CHAIN WORK_FRAME MAIN_FRAME "\n"
#define HEADER(time, rest) "server  4121   " time ": " rest "\n"
#define SAMPLE HEADER("812.000100", "      1000 cycles: ") CHAIN

typedef struct {
    test_memory memory;
    pf_profile *profile;
    pf_status status;
    pf_ledger ledger;
} test_reading;

extern test_reading reading;

/* Ends the profile before, and reads `text` into a new one. */
void read_text(const char *text, pf_profile_options options);
/* Reads one more input into the same profile. */
void read_more(pf_slice text);
void assert_note(uint32_t index, pf_note_kind kind, uint64_t line, const char *text);
void assert_folds_to(const char *expected);
/* A group teardown. */
int end_reading(void **state);

#endif
