/* Regular expressions over the names of a profile. */
#ifndef PERFOLD_CLI_PATTERN_H
#define PERFOLD_CLI_PATTERN_H

#include <perfold.h>
#include <regex.h>

/* Compiles a POSIX extended expression, or ends the command with a usage error. */
void compile_pattern(regex_t *pattern, const char *text);
/* Adds the names that `text` matches to `set`, which has a byte for each name. */
void add_matching_names(uint8_t *set, const pf_names *names, const char *text);

#endif
