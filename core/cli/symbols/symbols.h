/* Looks a profile's frames up in the programs and debug files that they came from. */
#ifndef PERFOLD_CLI_SYMBOLS_H
#define PERFOLD_CLI_SYMBOLS_H

#include <perfold.h>

/* Unknown frames are always named; the flags ask for more. Any directory may be NULL. */
typedef struct {
    bool inline_calls;       /* add a frame for each inlined call */
    bool context;            /* with those, give each frame its FILE:LINE as its srcline */
    const char *symfs;       /* the root of the host's files; NULL is / */
    const char *guestmount;  /* holds a root for each guest, named after its pid */
    const char *buildid_dir; /* perf's build-ID cache; NULL is ~/.debug */
} symbols_options;

/* Why frames were left as they are. */
typedef enum {
    SYMBOLS_NO_FILE,
    SYMBOLS_NO_SYMFS,
    SYMBOLS_NO_GUEST_ROOT,
    SYMBOLS_NOT_ELF,
    SYMBOLS_WRONG_BUILD_ID,
    SYMBOLS_SEVERAL_BUILDS,
    SYMBOLS_UNPLACED,
    SYMBOLS_NO_SYMBOL,
    SYMBOLS_NO_DEBUG_INFO,
    SYMBOLS_PROBLEM_COUNT
} symbols_problem;

typedef struct {
    symbols_problem problem;
    pf_slice path;   /* text from the profile */
    uint32_t frames; /* how many distinct frames of that file it held back; can be 0 */
} symbols_note;

/* Counts are of distinct frames. */
typedef struct {
    pf_replacement *replacements; /* for pf_profile_copy */
    uint32_t named, expanded, left_alone;
    symbols_note *notes; /* wrong build IDs first, then by frames, most first */
    uint32_t note_count;
    struct arena *arena; /* owns the replacements */
} symbols_result;

/* Call it first. Returns NULL, or a sentence that says why nothing can be looked up: there is
 * no libdw, or this system cannot keep to a root. */
const char *symbols_check(const symbols_options *options);

/* Looks up the frames of a finished profile that was read with PF_KEEP_LOCATIONS. `result` points
 * into the profile until it is released. */
void symbols_look_up(const pf_profile *profile, const symbols_options *options,
                     symbols_result *result);
void symbols_release(symbols_result *result);

/* What follows "PATH: " in a message: the cause and, where there is one, the fix. */
const char *symbols_problem_text(symbols_problem problem);

#endif
