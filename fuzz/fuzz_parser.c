/* The text of perf script, perf trace and simpleperf, with the format stated or found. */
#include "reading.h"

void fuzz_target(pf_slice input, choices *plan) {
    pf_format format = one_in(plan, 4) ? PF_FORMAT_PERF : PF_FORMAT_AUTO;
    /* A cache answers only for what it has met before. */
    heap_text text = {0};
    for (uint32_t copies = one_in(plan, 3) ? 3 : 1; copies > 0; copies--) text_append(&text, input);
    check_reader(choose_profile_options(plan, format), text_slice(&text), plan);
    text_free(&text);
}
