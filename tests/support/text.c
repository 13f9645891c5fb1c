#include "support/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SHOWN_BYTES 400u

void *allocate(size_t count, size_t item_size) {
    void *items = calloc(count > 0 ? count : 1, item_size);
    CHECK(items);
    return items;
}

static void reserve(heap_text *text, size_t extra) {
    if (extra < text->capacity - text->len) return;
    text->capacity = 2 * (text->len + extra) + 64;
    char *moved = realloc(text->ptr, text->capacity);
    CHECK(moved);
    text->ptr = moved;
}

void text_append(heap_text *text, pf_slice more) {
    reserve(text, more.len);
    if (more.len > 0) memcpy(text->ptr + text->len, more.ptr, more.len);
    text->len += more.len;
    text->ptr[text->len] = '\0';
}

void text_printf(heap_text *text, const char *format, ...) {
    size_t length = 0;
    do {
        reserve(text, length);
        va_list arguments;
        va_start(arguments, format);
        int printed =
            vsnprintf(text->ptr + text->len, text->capacity - text->len, format, arguments);
        va_end(arguments);
        CHECK(printed >= 0);
        length = (size_t)printed;
    } while (length >= text->capacity - text->len);
    text->len += length;
}

pf_slice text_slice(const heap_text *text) {
    return (pf_slice){(const uint8_t *)(text->ptr ? text->ptr : ""), text->len};
}

void text_free(heap_text *text) {
    free(text->ptr);
    *text = (heap_text){0};
}

pf_slice string_slice(const char *string) {
    return (pf_slice){(const uint8_t *)string, strlen(string)};
}

static void show_line(const char *label, pf_slice text, size_t line_start, size_t difference) {
    size_t from = line_start, to = difference;
    if (difference - from > SHOWN_BYTES) from = difference - SHOWN_BYTES;
    while (to < text.len && to - difference < SHOWN_BYTES && text.ptr[to] != '\n') to++;
    if (from == text.len)
        fprintf(stderr, "%s (end of text)\n", label);
    else
        fprintf(stderr, "%s %.*s\n", label, (int)(to - from), (const char *)text.ptr + from);
}

bool same_text(pf_slice expected, pf_slice actual) {
    if (slice_equals(expected, actual)) return true;
    size_t at = 0, line = 1, line_start = 0;
    for (; at < expected.len && at < actual.len && expected.ptr[at] == actual.ptr[at]; at++) {
        if (expected.ptr[at] != '\n') continue;
        line++;
        line_start = at + 1;
    }
    fprintf(stderr, "Line %zu differs.\n", line);
    show_line("expected:", expected, line_start, at);
    show_line("  actual:", actual, line_start, at);
    return false;
}
