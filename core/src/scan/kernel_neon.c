#include "scan/kernel.h"

#ifdef HAS_NEON_KERNEL
#include <arm_neon.h>

/* NEON cannot gather a bit from each lane, so give each lane its bit and add neighbours up. */
static inline uint64_t equal_bits(uint8x16x4_t a, uint8x16x4_t b) {
    uint8x16_t bit = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201u));
    uint8x16_t low =
        vpaddq_u8(vceqq_u8(a.val[0], b.val[0]) & bit, vceqq_u8(a.val[1], b.val[1]) & bit);
    uint8x16_t high =
        vpaddq_u8(vceqq_u8(a.val[2], b.val[2]) & bit, vceqq_u8(a.val[3], b.val[3]) & bit);
    uint8x16_t all = vpaddq_u8(low, high);
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(all, all)), 0);
}

static inline uint64_t byte_mask(const uint8_t *block, uint8_t byte) {
    uint8x16_t wanted = vdupq_n_u8(byte);
    return equal_bits(vld1q_u8_x4(block), (uint8x16x4_t){{wanted, wanted, wanted, wanted}});
}

/* A digit is a byte that clamping leaves alone. */
static inline uint64_t digit_mask(const uint8_t *block) {
    uint8x16x4_t bytes = vld1q_u8_x4(block), clamped;
    for (int i = 0; i < 4; i++)
        clamped.val[i] = vminq_u8(vmaxq_u8(bytes.val[i], vdupq_n_u8('0')), vdupq_n_u8('9'));
    return equal_bits(bytes, clamped);
}

static inline uint64_t equal_mask(const uint8_t *a, const uint8_t *b) {
    return equal_bits(vld1q_u8_x4(a), vld1q_u8_x4(b));
}

#define KERNEL pfi_kernel_neon
#define KERNEL_TARGET
#include "scan/kernel_loops.h"
#endif
