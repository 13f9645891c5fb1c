/* Checks that a writer's output is a well-formed document that holds `total` weight. */
#ifndef PERFOLD_FUZZ_DOCUMENTS_H
#define PERFOLD_FUZZ_DOCUMENTS_H

#include "harness.h"

/* Also that it can run no script but its own. */
void check_svg(pf_slice document, bool has_script);
void check_speedscope(pf_slice document, uint64_t total);
void check_pprof(pf_slice document, uint64_t total);

#endif
