/* Names are arbitrary bytes. These write them as valid UTF-8 that no format reads as markup. */
#ifndef PERFOLD_EMIT_TEXT_H
#define PERFOLD_EMIT_TEXT_H

#include "emit/output.h"

typedef enum {
    TEXT_PLAIN,
    TEXT_XML, /* for content and for attributes in double quotes */
    TEXT_JSON
} text_format;

/* Invalid bytes and control characters become U+FFFD. */
void pfi_put_text(output *out, pf_slice text, text_format format);

/* Removes the first character of `*text`, which must not be empty. An invalid byte is one. */
pf_slice pfi_take_character(pf_slice *text);

static inline void put_xml(output *out, pf_slice text) {
    pfi_put_text(out, text, TEXT_XML);
}

/* An output that writes nothing, and counts in `skip`. */
static inline output counting_output(void) {
    return (output){.skip = UINT64_MAX};
}

static inline uint64_t counted_bytes(const output *counter) {
    return UINT64_MAX - counter->skip;
}

#endif
