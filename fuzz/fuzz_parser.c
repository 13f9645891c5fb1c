/* The text of perf script, perf trace and simpleperf, with the format stated or found. */
#include "reading.h"

void fuzz_target(pf_slice input, choices *plan) {
    pf_format format = one_in(plan, 4) ? PF_FORMAT_PERF : PF_FORMAT_AUTO;
    check_reader(choose_profile_options(plan, format), input, plan);
}
