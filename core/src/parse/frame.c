#include "parse/frame.h"

#include "base/hints.h"
#include "base/words.h"
#include "parse/other_lines.h"

#define TRACE_INDENT_COLUMNS 39u

/* Removes a final "+0x1a2b". */
static inline bool take_offset(pf_slice *text, uint64_t *offset) {
    size_t start = text->len - slice_span_back(*text, is_hex);
    pf_slice digits = slice_from(*text, start), before = slice_first(*text, start);
    if (!slice_take_suffix(&before, SLICE("+0x")) || !pfi_take_hex(&digits, offset)) return false;
    *text = before;
    return true;
}

static bool ends_like_symbol(pf_slice text) {
    uint64_t offset;
    return take_offset(&text, &offset) || slice_ends_with(text, SLICE("[unknown]"));
}

static bool opens_column(pf_slice text, size_t at) {
    return text.ptr[at] == '(' && (at == 0 || is_blank(text.ptr[at - 1]));
}

static bool starts_like_dso(pf_slice text) {
    return slice_starts_with(text, SLICE("/")) || slice_starts_with(text, SLICE("[")) ||
           slice_starts_with(text, SLICE("bpf_")) || slice_starts_with(text, SLICE("inlined)")) ||
           slice_starts_with(text, SLICE(")"));
}

static bool is_path_byte(uint8_t byte) {
    return is_word(byte) || byte == '.' || byte == '/' || byte == '-' || byte == '+';
}

static bool is_relative_path(pf_slice text) {
    return slice_span(text, is_path_byte) == text.len &&
           (slice_find_byte(text, '.') != NOT_FOUND || slice_contains(text, SLICE("vmlinux")));
}

/* For the one that ends `text`. */
static size_t balancing_parenthesis(pf_slice text) {
    size_t at = text.len - 1;
    /* Most of a path has neither parenthesis, and the two differ in their lowest bit. */
    while (FAVOURS_SPEED && at >= 8 &&
           !word_has_byte(load_word(text.ptr + at - 8) | EACH_BYTE, ')'))
        at -= 8;
    for (size_t depth = 1; at-- > 0;) {
        depth += text.ptr[at] == ')';
        if (text.ptr[at] == '(' && --depth == 0) return at;
    }
    return NOT_FOUND;
}

/* Where the "(DSO)" that ends `text` opens. Symbols and paths can both hold parentheses, and a
 * path's need not balance. */
static size_t find_dso(pf_slice text) {
    if (!slice_ends_with(text, SLICE(")"))) return NOT_FOUND;
    size_t balanced = balancing_parenthesis(text), after_symbol = NOT_FOUND,
           before_path = NOT_FOUND;
    bool is_column = balanced != NOT_FOUND && opens_column(text, balanced);
    if (is_column && starts_like_dso(slice_from(text, balanced + 1))) return balanced;
    for (size_t at = 1; at < text.len; at++) {
        if (!opens_column(text, at)) continue;
        if (ends_like_symbol(slice_first(text, at - 1))) after_symbol = at;
        if (text.ptr[at + 1] == '/' || text.ptr[at + 1] == '[') before_path = at;
    }
    if (after_symbol != NOT_FOUND) return after_symbol;
    if (before_path != NOT_FOUND) return before_path;
    return is_column && is_relative_path(slice_between(text, balanced + 1, text.len - 1))
               ? balanced
               : NOT_FOUND;
}

static void set_dso(parsed_frame *frame, pf_slice dso) {
    uint64_t dso_offset;
    frame->has_dso = true;
    frame->inlined = slice_equals(dso, SLICE("inlined"));
    take_offset(&dso, &dso_offset);
    slice_take_suffix(&dso, SLICE(" (deleted)"));
    if (!frame->inlined && !slice_equals(dso, SLICE("[unknown]"))) frame->dso = dso;
}

/* perf trace prints [0xADDRESS] or [0], and simpleperf FILE[+OFFSET]. */
static bool is_unknown_symbol(pf_slice symbol, parsed_frame *frame) {
    if (!slice_take_suffix(&symbol, SLICE("]"))) return false;
    if (slice_equals(symbol, SLICE("[unknown"))) return true;
    size_t start = symbol.len - slice_span_back(symbol, is_hex);
    pf_slice digits = slice_from(symbol, start), before = slice_first(symbol, start);
    if (digits.len > 0 && slice_ends_with(before, SLICE("[+"))) return true;
    if (frame->has_address ||
        !(slice_equals(before, SLICE("[0x")) || slice_equals(symbol, SLICE("[0"))))
        return false;
    frame->has_address = pfi_take_hex(&digits, &frame->address);
    return true;
}

void pfi_parse_symbol_and_dso(pf_slice text, parsed_frame *frame) {
    text = slice_trim_end(text);
    size_t open = find_dso(text);
    /* An empty symbol leaves a second space before the dso; a missing column does not. */
    frame->has_symbol = text.len > 0 && open != 0;
    if (open != NOT_FOUND) {
        set_dso(frame, slice_between(text, open + 1, text.len - 1));
        text.len = open;
    }
    text = slice_trim(text);
    frame->has_offset = take_offset(&text, &frame->offset);
    frame->cookie = frame->has_address && slice_equals(text, SLICE("(cookie)"));
    if (!is_unknown_symbol(text, frame)) frame->symbol = text;
}

static bool ends_with_number(pf_slice text) {
    pf_slice before = slice_first(text, text.len - slice_span_back(text, is_digit));
    return before.len < text.len && slice_span_back(before, is_blank) > 0;
}

frame_fit pfi_parse_frame(pf_slice line, parsed_frame *frame) {
    *frame = (parsed_frame){0};
    pf_slice text = line;
    bool tab_led = slice_take(&text, SLICE("\t"));
    text = slice_from(text, slice_span(text, is_space));
    tab_led &= !slice_starts_with(text, SLICE("\t"));
    text = slice_trim_start(text);
    size_t indent = line.len - text.len;
    if (tab_led && indent == ADDRESS_COLUMNS + 2 && text.len > 0) {
        *frame = (parsed_frame){
            .symbol = slice_trim_end(text), .has_symbol = true, .has_dso = true, .inlined = true};
        return FRAME_OLD_INLINE;
    }
    if (!pfi_take_hex(&text, &frame->address) || (text.len > 0 && !is_blank(text.ptr[0])))
        return NO_FRAME;
    /* Early simpleperf has its tab after the address. With one on both sides it is an instruction.
     */
    if (tab_led && slice_starts_with(text, SLICE("\t"))) return NO_FRAME;
    size_t columns = line.len - text.len;
    frame->has_address = true;
    pfi_parse_symbol_and_dso(slice_from(text, text.len > 0), frame);
    if (tab_led && columns == ADDRESS_COLUMNS + 1) return FRAME_EXACT;
    if (frame->has_dso || frame->has_offset || columns > ADDRESS_COLUMNS) return FRAME_LOOSE;
    return ends_with_number(slice_trim_end(line)) ? NO_FRAME : FRAME_DOUBTFUL;
}

frame_fit pfi_parse_trace_frame(pf_slice line, parsed_frame *frame) {
    *frame = (parsed_frame){0};
    pf_slice text = slice_trim_start(line);
    pfi_parse_symbol_and_dso(text, frame);
    frame->has_symbol = true;
    if (!frame->has_dso) return NO_FRAME;
    return line.len - text.len == TRACE_INDENT_COLUMNS ? FRAME_EXACT : FRAME_LOOSE;
}

static bool is_line_number_byte(uint8_t byte) {
    return is_digit(byte) || byte == '?';
}

/* Whether `text` ends as FILE:LINE, or as DSO[ADDRESS] or SYMBOL+OFFSET, which name no line. */
static bool ends_location(pf_slice text, bool *has_line) {
    *has_line = false;
    if (slice_take_suffix(&text, SLICE("]"))) {
        size_t digits = slice_span_back(text, is_hex);
        text.len -= digits;
        /* After a space it is a header's cpu: "  426 [150]" */
        return digits > 0 && slice_ends_with(text, SLICE("[")) &&
               !slice_ends_with(text, SLICE(" ["));
    }
    size_t digits = slice_span_back(text, is_line_number_byte);
    pf_slice file = slice_first(text, text.len - digits);
    if (digits == 0) return false;
    if (!slice_take_suffix(&file, SLICE(":"))) return slice_ends_with(file, SLICE("+"));
    *has_line = file.len > 0 && !slice_equals(file, SLICE("??"));
    return true;
}

/* brstacksym follows a flat sample's source line with no space between. */
static pf_slice up_to_glued_branches(pf_slice text) {
    if (pfi_find_branch_flags(text) == NOT_FOUND) return text;
    for (pf_slice rest = text; pfi_slice_skip_past(&rest, SLICE(":"));) {
        size_t digits = slice_span(rest, is_line_number_byte);
        if (digits > 0) return slice_first(text, text.len - rest.len + digits);
    }
    return text;
}

bool pfi_parse_srcline(pf_slice line, parsed_srcline *srcline) {
    pf_slice text = slice_trim(line);
    /* Only the exact indent vouches for a path with spaces, or for a trailer after it. */
    bool exact = slice_span(line, is_space) == 2, has_line;
    if (exact) text = up_to_glued_branches(text);
    pf_slice rest = text;
    do {
        pfi_slice_take_word(&rest);
        pf_slice location = slice_first(text, text.len - rest.len);
        if (!ends_location(location, &has_line)) continue;
        srcline->location = slice_first(location, has_line ? location.len : 0);
        srcline->inlined = slice_contains(rest, SLICE(" (inlined)"));
        return exact || rest.len == 0 || slice_equals(rest, SLICE(" (inlined)"));
    } while (exact && rest.len > 0);
    return false;
}
