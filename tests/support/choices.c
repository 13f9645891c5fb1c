#include "support/choices.h"

/* SplitMix64. */
static uint64_t next_random(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15u;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebu;
    return bits ^ bits >> 31;
}

/* FNV-1a. */
uint64_t fingerprint(uint64_t seed, pf_slice bytes) {
    uint64_t hash = seed ^ 0xcbf29ce484222325u;
    for (size_t i = 0; i < bytes.len; i++) hash = (hash ^ bytes.ptr[i]) * 0x100000001b3u;
    return hash;
}

choices choices_from_seed(uint64_t seed) {
    return (choices){.state = seed, .seeded = true};
}

choices choices_from_bytes(pf_slice bytes) {
    return (choices){.bytes = bytes};
}

choices choices_from_hash(pf_slice bytes) {
    return choices_from_seed(fingerprint(0, bytes));
}

bool choices_left(const choices *source) {
    return source->seeded || source->bytes.len > 0;
}

static uint8_t next_byte(choices *source) {
    if (source->seeded) return (uint8_t)next_random(&source->state);
    if (source->bytes.len == 0) return 0;
    uint8_t byte = source->bytes.ptr[0];
    source->bytes = slice_from(source->bytes, 1);
    return byte;
}

uint32_t choose(choices *source, size_t count) {
    uint32_t number = 0;
    for (size_t rest = count - 1; rest > 0; rest >>= 8) number = number << 8 | next_byte(source);
    return (uint32_t)(number % count);
}

bool one_in(choices *source, uint32_t count) {
    return choose(source, count) == count - 1;
}

uint64_t choose_bits(choices *source, unsigned bits) {
    unsigned length = choose(source, bits) + 1;
    uint64_t state = next_byte(source);
    return next_random(&state) >> (64 - length);
}
