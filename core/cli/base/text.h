/* Text from a profile, made safe for where it goes, and numbers as people read them. */
#ifndef PERFOLD_CLI_TEXT_H
#define PERFOLD_CLI_TEXT_H

#include <perfold.h>
#include <stdio.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
/* The arguments for "%.*s". */
#define SLICE_ARGS(slice) (int)(slice).len, (slice).ptr ? (const char *)(slice).ptr : ""

pf_slice slice_of(const char *text);
/* Call it before anything that depends on the locale. Profiles are read as UTF-8 whatever the
 * user's own is, so that results do not vary. Loading it at every start would slow a plain fold. */
void use_utf8_locale(void);
bool slices_equal(pf_slice a, pf_slice b);

/* No style lets a control character or invalid UTF-8 through, but for the layout of lines. */
typedef enum {
    ESCAPE_TERMINAL,
    ESCAPE_TERMINAL_LINES, /* keeps newlines */
    ESCAPE_CSV,            /* for use inside quotes */
    ESCAPE_JSON,           /* the same */
    ESCAPE_HTML,           /* the same */
    ESCAPE_URL
} escape_style;

void print_escaped(FILE *out, pf_slice text, escape_style style);
void print_json_string(FILE *out, pf_slice text);

/* Whether `stream` is a terminal that understands escape sequences. */
bool is_capable_terminal(FILE *stream);
bool wants_color(FILE *stream);

/* Returned by value, so that `grouped(n).text` can be an argument. */
typedef struct {
    char text[64];
} short_text;

short_text grouped(uint64_t number);                   /* 1,234,567 */
short_text counted(uint64_t number, const char *noun); /* 1 sample, 1,200 samples */
short_text duration_text(uint64_t ns);                 /* 3.60 ms */
short_text seconds_text(uint64_t ns);                  /* 812.004417120 */
short_text size_text(uint64_t bytes);                  /* 1.5 GiB */
short_text weight_text(uint64_t weight, pf_unit unit); /* a duration or a count */

const char *unit_word(pf_unit unit);

#endif
