#include "scan/kernel.h"

#ifdef HAS_X86_KERNELS
#include <emmintrin.h>

static inline __m128i load(const uint8_t *bytes) {
    return _mm_loadu_si128((const __m128i *)(const void *)bytes);
}

static inline uint64_t equal_bits(__m128i a, __m128i b) {
    return (uint32_t)_mm_movemask_epi8(_mm_cmpeq_epi8(a, b));
}

static inline __m128i splat(uint8_t byte) {
    return _mm_set1_epi8((char)byte);
}

/* A digit is a byte that clamping leaves alone. */
static inline uint64_t digit_bits(__m128i bytes) {
    return equal_bits(bytes, _mm_min_epu8(_mm_max_epu8(bytes, splat('0')), splat('9')));
}

#define KERNEL pfi_kernel_sse2
#include "scan/kernel_128.h"
#endif
