/* What every fuzz_TARGET.c shares. Each is linked unchanged with libFuzzer, AFL++ and replay.c. */
#ifndef PERFOLD_FUZZ_HARNESS_H
#define PERFOLD_FUZZ_HARNESS_H

#include "support/choices.h"
#include "support/pipeline.h"

/* Defined by each target. `plan` is seeded by a hash of `input`. */
void fuzz_target(pf_slice input, choices *plan);

/* Runs the target once. The engines use plan 0; a replay can try others. */
void run_target(pf_slice input, uint64_t plan_number);

/* A copy that ends where a page that cannot be read begins. It lasts until the next call. */
pf_slice before_guard_page(pf_slice bytes);

/* Takes from `*input` what follows its first line of `%%`: a second text, for the targets that need
 * one. It is empty if there is no such line. */
pf_slice take_second_text(pf_slice *input);

/* Adds to a digest of all results, which must be the same in every build. */
void record_result(pf_slice bytes);
void record_number(uint64_t number);
uint64_t results_digest(void);

/* Checks that two results are the same, records them and frees them. */
void check_same_result(heap_text expected, heap_text actual);

#endif
