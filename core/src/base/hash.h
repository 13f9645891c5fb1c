/* A keyed hash. Its multipliers come from the host's seed, so input that is crafted without
 * knowing the seed cannot make names collide. It uses 64-bit products only, for WebAssembly. */
#ifndef PERFOLD_BASE_HASH_H
#define PERFOLD_BASE_HASH_H

#include "base/words.h"

typedef struct {
    uint64_t first, second; /* odd */
} hash_key;

#define GOLDEN_RATIO 0x9e3779b97f4a7c15u

static inline hash_key hash_key_from_seed(uint64_t seed) {
    uint64_t first = (seed + 0x243f6a8885a308d3u) * GOLDEN_RATIO;
    uint64_t second = (first ^ first >> 29) * 0xbf58476d1ce4e5b9u;
    return (hash_key){(first ^ first >> 32) | 1, (second ^ second >> 32) | 1};
}

/* The word is scrambled apart from the state, so the processor overlaps successive steps. */
static inline uint64_t hash_step(hash_key key, uint64_t state, uint64_t word) {
    word *= key.first;
    word = (word ^ word >> 32) * key.second;
    return (state << 27 | state >> 37) * 5 + word;
}

static inline uint32_t hash_finish(uint64_t state) {
    return (uint32_t)(((state ^ state >> 32) * GOLDEN_RATIO) >> 32);
}

static inline uint32_t hash_bytes(hash_key key, pf_slice bytes) {
    uint64_t state = bytes.len * key.second, last = 0;
    if (bytes.len >= 8) {
        for (size_t at = 0; at + 8 < bytes.len; at += 8)
            state = hash_step(key, state, load_word(bytes.ptr + at));
        last = load_word(bytes.ptr + bytes.len - 8);
    } else {
        for (size_t at = 0; at < bytes.len; at++) last = last << 8 | bytes.ptr[at];
    }
    return hash_finish(hash_step(key, state, last));
}

#endif
