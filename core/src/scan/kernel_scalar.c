/* The specification of the vector kernels, and the kernel of every other processor. */
#include "scan/kernel.h"

typedef int8_t vector __attribute__((vector_size(8)));

static uint64_t byte_mask(const uint8_t *block, uint8_t byte) {
    uint64_t mask = 0;
    for (unsigned i = 0; i < BLOCK_BYTES; i++) mask |= (uint64_t)(block[i] == byte) << i;
    return mask;
}

static inline bool is_zero(vector bytes) {
    return (uint64_t)bytes == 0;
}

#define KERNEL pfi_kernel_scalar
#define KERNEL_TARGET
#include "scan/kernel_loops.h"
