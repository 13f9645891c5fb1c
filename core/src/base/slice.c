#include "base/slice.h"

size_t pfi_slice_find(pf_slice text, pf_slice needle) {
    for (size_t at = 0; needle.len <= text.len - at; at++) {
        size_t skipped = slice_find_byte(slice_from(text, at), needle.ptr[0]);
        if (skipped == NOT_FOUND) break;
        at += skipped;
        if (slice_starts_with(slice_from(text, at), needle)) return at;
    }
    return NOT_FOUND;
}

size_t pfi_slice_find_last(pf_slice text, pf_slice needle) {
    for (size_t end = text.len; end >= needle.len; end--) {
        size_t at = end - needle.len;
        if (text.ptr[at] == needle.ptr[0] && slice_starts_with(slice_from(text, at), needle))
            return at;
    }
    return NOT_FOUND;
}

pf_slice pfi_slice_take_word(pf_slice *text) {
    pf_slice rest = slice_trim_start(*text);
    size_t length = slice_span(rest, is_not_blank);
    *text = slice_from(rest, length);
    return slice_first(rest, length);
}

bool pfi_slice_skip_past(pf_slice *text, pf_slice label) {
    size_t at = pfi_slice_find(*text, label);
    if (at == NOT_FOUND) return false;
    *text = slice_from(*text, at + label.len);
    return true;
}

bool pfi_slice_starts_with_any(pf_slice text, const pf_slice *prefixes, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (text.len > 0 && text.ptr[0] == prefixes[i].ptr[0] &&
            slice_starts_with(text, prefixes[i]))
            return true;
    return false;
}

pf_slice pfi_slice_take_until(pf_slice *text, uint8_t separator) {
    size_t at = slice_find_byte(*text, separator);
    pf_slice taken = at == NOT_FOUND ? *text : slice_first(*text, at);
    *text = slice_from(*text, at == NOT_FOUND ? text->len : at + 1);
    return taken;
}

bool pfi_take_decimal(pf_slice *text, uint64_t *value) {
    uint64_t sum = 0;
    size_t count = 0;
    for (; count < text->len && is_digit(text->ptr[count]); count++) {
        uint64_t digit = (uint64_t)(text->ptr[count] - '0');
        if (count >= 19 && sum > (UINT64_MAX - digit) / 10) return false;
        sum = sum * 10 + digit;
    }
    if (count == 0) return false;
    *value = sum;
    *text = slice_from(*text, count);
    return true;
}

bool pfi_take_hex(pf_slice *text, uint64_t *value) {
    uint64_t sum = 0;
    size_t count = 0;
    for (; count < text->len && is_hex(text->ptr[count]); count++) {
        uint8_t digit = text->ptr[count];
        sum = sum << 4 | (uint64_t)((digit & 15) + (digit >> 6) * 9);
    }
    if (count == 0 || count > 16) return false;
    *value = sum;
    *text = slice_from(*text, count);
    return true;
}

bool pfi_take_id(pf_slice *text, int32_t *id) {
    pf_slice rest = *text;
    bool negative = slice_take(&rest, SLICE("-"));
    uint64_t magnitude;
    if (!pfi_take_decimal(&rest, &magnitude) || magnitude > INT32_MAX) return false;
    *id = negative ? -(int32_t)magnitude : (int32_t)magnitude;
    *text = rest;
    return true;
}

static inline size_t format_number(uint8_t *out, uint64_t value, unsigned base) {
    uint8_t digits[MAX_NUMBER_BYTES];
    size_t start = sizeof digits;
    do {
        digits[--start] = (uint8_t) "0123456789abcdef"[value % base];
        value /= base;
    } while (value != 0);
    memcpy(out, digits + start, sizeof digits - start);
    return sizeof digits - start;
}

size_t pfi_format_decimal(uint8_t *out, uint64_t value) {
    return format_number(out, value, 10);
}

size_t pfi_format_hex(uint8_t *out, uint64_t value) {
    return format_number(out, value, 16);
}
