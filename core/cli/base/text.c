#include "base/text.h"

#include <inttypes.h>
#include <locale.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

#define LAST_CODE_POINT 0x10ffff
#define REPLACEMENT_CHARACTER "\xef\xbf\xbd"

pf_slice slice_of(const char *text) {
    return (pf_slice){(const uint8_t *)text, text ? strlen(text) : 0};
}

bool slices_equal(pf_slice a, pf_slice b) {
    return a.len == b.len && (a.len == 0 || memcmp(a.ptr, b.ptr, a.len) == 0);
}

typedef struct {
    pf_slice bytes;
    uint32_t code;
    bool valid;
} character;

static void set_utf8_locale(void) {
    setlocale(LC_CTYPE, "C.UTF-8");
}

void use_utf8_locale(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_utf8_locale);
}

static character first_character(pf_slice text) {
    if (text.ptr[0] < 0x80) return (character){{text.ptr, 1}, text.ptr[0], true};
    use_utf8_locale();
    wchar_t code;
    mbstate_t state = {0};
    size_t length = mbrtowc(&code, (const char *)text.ptr, text.len, &state);
    if (length > text.len || code > LAST_CODE_POINT) return (character){.bytes = {text.ptr, 1}};
    return (character){{text.ptr, length}, (uint32_t)code, true};
}

static bool is_control(character each) {
    return each.code < 0x20 || (each.code >= 0x7f && each.code < 0xa0);
}

static bool is_one_of(character each, const char *set) {
    return each.code > 0 && each.code < 0x80 && strchr(set, (int)each.code);
}

static bool needs_escape(character each, escape_style style) {
    if (style == ESCAPE_TERMINAL_LINES && each.code == '\n') return false;
    if (!each.valid || is_control(each)) return true;
    switch (style) {
    case ESCAPE_CSV: return each.code == '"';
    case ESCAPE_JSON: return is_one_of(each, "\"\\");
    case ESCAPE_HTML: return is_one_of(each, "\"&<>");
    case ESCAPE_URL: return each.code >= 0x80 || is_one_of(each, " !\"#$%&'()*+,/:;<=>?@[\\]^`{|}");
    default: return false;
    }
}

static void print_escape(FILE *out, character each, escape_style style) {
    if (style == ESCAPE_JSON || style == ESCAPE_HTML) {
        if (!each.valid)
            fputs(REPLACEMENT_CHARACTER, out);
        else if (style == ESCAPE_HTML)
            fprintf(out, "&#%" PRIu32 ";", each.code);
        else
            fprintf(out, is_control(each) ? "\\u%04x" : "\\%c", (unsigned)each.code);
    } else if (style == ESCAPE_CSV && each.code == '"') {
        fputs("\"\"", out);
    } else {
        for (size_t i = 0; i < each.bytes.len; i++)
            fprintf(out, style == ESCAPE_URL ? "%%%02X" : "\\x%02x", each.bytes.ptr[i]);
    }
}

void print_escaped(FILE *out, pf_slice text, escape_style style) {
    size_t written = 0;
    for (size_t at = 0; at < text.len;) {
        character each = first_character((pf_slice){text.ptr + at, text.len - at});
        if (needs_escape(each, style)) {
            fwrite(text.ptr + written, 1, at - written, out);
            print_escape(out, each, style);
            written = at + each.bytes.len;
        }
        at += each.bytes.len;
    }
    if (written < text.len) fwrite(text.ptr + written, 1, text.len - written, out);
}

void print_json_string(FILE *out, pf_slice text) {
    fputc('"', out);
    print_escaped(out, text, ESCAPE_JSON);
    fputc('"', out);
}

bool is_capable_terminal(FILE *stream) {
    const char *terminal = getenv("TERM");
    return isatty(fileno(stream)) && !(terminal && strcmp(terminal, "dumb") == 0);
}

bool wants_color(FILE *stream) {
    const char *no_color = getenv("NO_COLOR");
    return !(no_color && *no_color) && is_capable_terminal(stream);
}

short_text grouped(uint64_t number) {
    char digits[24];
    int count = snprintf(digits, sizeof digits, "%" PRIu64, number);
    short_text result = {0};
    char *next = result.text;
    for (int i = 0; i < count; i++) {
        if (i > 0 && (count - i) % 3 == 0) *next++ = ',';
        *next++ = digits[i];
    }
    return result;
}

short_text counted(uint64_t number, const char *noun) {
    short_text result = grouped(number);
    size_t length = strlen(result.text);
    snprintf(result.text + length, sizeof result.text - length, " %s%s", noun,
             number == 1 ? "" : "s");
    return result;
}

/* `units` ends with NULL, and each is `step` times the one before. */
static short_text scaled(uint64_t number, double step, int decimals, const char *const *units) {
    double value = (double)number;
    size_t unit = 0;
    for (; value >= step && units[unit + 1]; unit++) value /= step;
    short_text result;
    snprintf(result.text, sizeof result.text, "%.*f %s", unit ? decimals : 0, value, units[unit]);
    return result;
}

short_text duration_text(uint64_t ns) {
    return scaled(ns, 1000, 2, (const char *const[]){"ns", "us", "ms", "s", NULL});
}

short_text size_text(uint64_t bytes) {
    return scaled(bytes, 1024, 1, (const char *const[]){"B", "KiB", "MiB", "GiB", "TiB", NULL});
}

short_text seconds_text(uint64_t ns) {
    short_text result;
    snprintf(result.text, sizeof result.text, "%" PRIu64 ".%09" PRIu64, ns / 1000000000,
             ns % 1000000000);
    return result;
}

short_text weight_text(uint64_t weight, pf_unit unit) {
    return unit == PF_UNIT_NANOSECONDS ? duration_text(weight) : grouped(weight);
}

const char *unit_word(pf_unit unit) {
    static const char *const words[] = {
        [PF_UNIT_SAMPLES] = "samples",
        [PF_UNIT_NANOSECONDS] = "nanoseconds",
        [PF_UNIT_EVENTS] = "events",
        [PF_UNIT_UNKNOWN] = "unknown",
    };
    return words[unit];
}
