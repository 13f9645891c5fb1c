/* Takes the place of the rest of this folder in a build without libdw. */
#include "symbols.h"

const char *symbols_check(const symbols_options *options) {
    (void)options;
    return "this perfold was built without libdw, which looking up symbols needs: "
           "install libdw-dev or elfutils-devel and build it again";
}

void symbols_look_up(const pf_profile *profile, const symbols_options *options,
                     symbols_result *result) {
    (void)profile;
    (void)options;
    *result = (symbols_result){0};
}

void symbols_release(symbols_result *result) {
    (void)result;
}

const char *symbols_problem_text(symbols_problem problem) {
    (void)problem;
    return symbols_check(NULL);
}
