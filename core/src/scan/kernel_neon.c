#include "scan/kernel.h"

#ifdef HAS_NEON_KERNEL
#include <arm_neon.h>

typedef int8_t vector __attribute__((vector_size(16)));

/* NEON cannot gather a bit from each lane, so give each lane its bit and add neighbours up. */
static inline uint64_t byte_mask(const uint8_t *block, uint8_t byte) {
    uint8x16x4_t bytes = vld1q_u8_x4(block);
    uint8x16_t wanted = vdupq_n_u8(byte),
               bit = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201u));
    uint8x16_t low =
        vpaddq_u8(vceqq_u8(bytes.val[0], wanted) & bit, vceqq_u8(bytes.val[1], wanted) & bit);
    uint8x16_t high =
        vpaddq_u8(vceqq_u8(bytes.val[2], wanted) & bit, vceqq_u8(bytes.val[3], wanted) & bit);
    uint8x16_t all = vpaddq_u8(low, high);
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(all, all)), 0);
}

static inline bool is_zero(vector bytes) {
    return vmaxvq_u32((uint32x4_t)bytes) == 0;
}

#define KERNEL pfi_kernel_neon
#define KERNEL_TARGET
#include "scan/kernel_loops.h"
#endif
