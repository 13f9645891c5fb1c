/* A window onto one item of a document. Bytes before the window were delivered by an earlier
 * call and bytes after it wait for a later one, so code that emits never checks for room. */
#ifndef PERFOLD_EMIT_OUTPUT_H
#define PERFOLD_EMIT_OUTPUT_H

#include "base/slice.h"

typedef struct {
    uint8_t *next;
    size_t room;
    uint64_t skip;   /* bytes still to pass over before the window */
    bool overflowed; /* bytes fell after the window */
} output;

void pfi_put_clipped(output *out, pf_slice bytes);

static inline void put_slice(output *out, pf_slice bytes) {
    if (out->skip == 0 && bytes.len - 1 < out->room) {
        memcpy(out->next, bytes.ptr, bytes.len);
        out->next += bytes.len;
        out->room -= bytes.len;
    } else {
        pfi_put_clipped(out, bytes);
    }
}

#define PUT(out, literal) put_slice(out, SLICE(literal))

static inline void put_byte(output *out, uint8_t byte) {
    put_slice(out, (pf_slice){&byte, 1});
}

void pfi_put_decimal(output *out, uint64_t value);

#endif
