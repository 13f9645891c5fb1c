/* A case is an `expected[.NAME].folded[.gz]` file, with the `input.txt[.gz]` and the optional
 * `args[.NAME]` beside it. `args` is one line of flags for `perfold fold`. */
#ifndef PERFOLD_UNIT_CASE_H
#define PERFOLD_UNIT_CASE_H

#include "support/pipeline.h"

#include <wordexp.h>

#define MAX_LOCK_FILTERS 16

typedef struct {
    heap_text input, expected;
    fold_options options;
    bool strict; /* no line or sample may be left out */
    /* What `options` points into. */
    wordexp_t words;
    uint64_t lock_addresses[MAX_LOCK_FILTERS];
    pf_slice lock_names[MAX_LOCK_FILTERS], lock_types[MAX_LOCK_FILTERS];
} test_case;

void case_open(test_case *opened, const char *expected_path);
void case_close(test_case *opened);

/* The text of a file that may be gzipped, UTF-16 or both. */
heap_text read_text_file(const char *path);

#endif
