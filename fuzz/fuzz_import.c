/* Folded text and lock reports. The format is stated or found. */
#include "reading.h"

static const pf_format formats[] = {PF_FORMAT_AUTO, PF_FORMAT_AUTO, PF_FORMAT_FOLDED,
                                    PF_FORMAT_DIFFERENTIAL, PF_FORMAT_LOCK_REPORT};
static const double factors[] = {0, 0, 0, 1000, 0.001, 2.5, 1e18};

void fuzz_target(pf_slice input, choices *plan) {
    pf_profile_options options = choose_profile_options(plan, CHOOSE_FROM(plan, formats));
    options.factor = CHOOSE_FROM(plan, factors);
    check_reader(options, input, plan);
}
