/* A kernel made of 16-byte vectors. The file that includes this one first defines KERNEL,
 * load(), equal_bits() and NEWLINES, a vector of them. */

static inline uint64_t newline_mask(const uint8_t *block) {
    return equal_bits(load(block), NEWLINES) | equal_bits(load(block + 16), NEWLINES) << 16 |
           equal_bits(load(block + 32), NEWLINES) << 32 |
           equal_bits(load(block + 48), NEWLINES) << 48;
}

static inline uint64_t equal_mask(const uint8_t *a, const uint8_t *b) {
    return equal_bits(load(a), load(b)) | equal_bits(load(a + 16), load(b + 16)) << 16 |
           equal_bits(load(a + 32), load(b + 32)) << 32 |
           equal_bits(load(a + 48), load(b + 48)) << 48;
}

#define KERNEL_TARGET
#include "scan/kernel_loops.h"
