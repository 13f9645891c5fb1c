#include "base/pattern.h"

#include "base/memory.h"
#include "base/message.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* regcomp reads Perl's \d as the letter d, which would select the wrong samples in silence. */
static void refuse_digit_class(const char *text) {
    for (const char *at = strchr(text, '\\'); at && at[1]; at = strchr(at + 2, '\\')) {
        if (at[1] == 'd' || at[1] == 'D')
            fail_usage("the pattern '%s' is not valid: POSIX has no \\%c; write %s", text, at[1],
                       at[1] == 'd' ? "[0-9]" : "[^0-9]");
    }
}

void compile_pattern(regex_t *pattern, const char *text) {
    refuse_digit_class(text);
    use_utf8_locale();
    int error = regcomp(pattern, text, REG_EXTENDED | REG_NOSUB);
    if (error == 0) return;
    char reason[128];
    regerror(error, pattern, reason, sizeof reason);
    fail_usage("the pattern '%s' is not valid: %s", text, reason);
}

void add_matching_names(uint8_t *set, const pf_names *names, const char *text) {
    regex_t pattern;
    compile_pattern(&pattern, text);
    char *terminated = NULL;
    for (uint32_t i = 0; i < pf_names_count(names); i++) {
        pf_slice name = pf_names_get(names, i).text;
        terminated = reallocate(terminated, name.len + 1, 1);
        if (name.len > 0) memcpy(terminated, name.ptr, name.len);
        terminated[name.len] = '\0';
        if (regexec(&pattern, terminated, 0, NULL, 0) == 0) set[i] = 1;
    }
    free(terminated);
    regfree(&pattern);
}
