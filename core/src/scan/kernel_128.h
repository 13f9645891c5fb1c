/* A kernel made of 16-byte vectors. The file that includes this one first defines KERNEL, load(),
 * splat(), equal_bits() and digit_bits(). */

static inline uint64_t byte_mask(const uint8_t *block, uint8_t byte) {
    return equal_bits(load(block), splat(byte)) | equal_bits(load(block + 16), splat(byte)) << 16 |
           equal_bits(load(block + 32), splat(byte)) << 32 |
           equal_bits(load(block + 48), splat(byte)) << 48;
}

static inline uint64_t digit_mask(const uint8_t *block) {
    return digit_bits(load(block)) | digit_bits(load(block + 16)) << 16 |
           digit_bits(load(block + 32)) << 32 | digit_bits(load(block + 48)) << 48;
}

static inline uint64_t equal_mask(const uint8_t *a, const uint8_t *b) {
    return equal_bits(load(a), load(b)) | equal_bits(load(a + 16), load(b + 16)) << 16 |
           equal_bits(load(a + 32), load(b + 32)) << 32 |
           equal_bits(load(a + 48), load(b + 48)) << 48;
}

#define KERNEL_TARGET
#include "scan/kernel_loops.h"
