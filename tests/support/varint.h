/* Reads the numbers of a protocol buffer. */
#ifndef PERFOLD_SUPPORT_VARINT_H
#define PERFOLD_SUPPORT_VARINT_H

#include "support/text.h"

static inline uint64_t take_varint(pf_slice *bytes) {
    uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        CHECK(bytes->len > 0 && shift < 64);
        uint8_t byte = bytes->ptr[0];
        *bytes = slice_from(*bytes, 1);
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) return value;
    }
}

#endif
