/* Text, eight bytes at a time. */
#ifndef PERFOLD_BASE_WORDS_H
#define PERFOLD_BASE_WORDS_H

#include "base/slice.h"

static inline uint64_t load_word(const uint8_t *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* The first byte is the lowest on any processor. */
static inline uint64_t load_little_endian(const uint8_t *bytes) {
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(load_word(bytes))
                                                  : load_word(bytes);
}

#define EACH_BYTE UINT64_C(0x0101010101010101)

static inline bool word_has_byte(uint64_t word, uint8_t byte) {
    uint64_t zero_where_found = word ^ byte * EACH_BYTE;
    return ((zero_where_found - EACH_BYTE) & ~zero_where_found & 0x80 * EACH_BYTE) != 0;
}

#endif
