/* Bytes on the heap, and comparing them. */
#ifndef PERFOLD_SUPPORT_TEXT_H
#define PERFOLD_SUPPORT_TEXT_H

#include "base/slice.h"
#include "support/check.h"

/* Zeroed memory to free, never NULL. */
void *allocate(size_t count, size_t item_size);

/* Zeroed is empty. After any append, a NUL follows the bytes. */
typedef struct {
    char *ptr;
    size_t len, capacity;
} heap_text;

void text_append(heap_text *text, pf_slice more);
__attribute__((format(printf, 2, 3))) void text_printf(heap_text *text, const char *format, ...);
pf_slice text_slice(const heap_text *text);
void text_free(heap_text *text);

pf_slice string_slice(const char *string);
/* Like slice_equals, but prints the first line that differs to stderr. */
bool same_text(pf_slice expected, pf_slice actual);

#define CHECK_SAME_TEXT(expected, actual) CHECK(same_text(expected, actual))

#endif
