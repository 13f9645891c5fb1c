/* The specification of the vector kernels, and the kernel of every other processor. */
#include "scan/kernel.h"

static uint64_t byte_mask(const uint8_t *block, uint8_t byte) {
    uint64_t mask = 0;
    for (unsigned i = 0; i < BLOCK_BYTES; i++) mask |= (uint64_t)(block[i] == byte) << i;
    return mask;
}

static uint64_t digit_mask(const uint8_t *block) {
    uint64_t mask = 0;
    for (unsigned i = 0; i < BLOCK_BYTES; i++) mask |= (uint64_t)is_digit(block[i]) << i;
    return mask;
}

static uint64_t equal_mask(const uint8_t *a, const uint8_t *b) {
    uint64_t mask = 0;
    for (unsigned i = 0; i < BLOCK_BYTES; i++) mask |= (uint64_t)(a[i] == b[i]) << i;
    return mask;
}

#define KERNEL pfi_kernel_scalar
#define KERNEL_TARGET
#include "scan/kernel_loops.h"
