#include "scan/kernel.h"

#ifdef HAS_X86_KERNELS
#include <emmintrin.h>

static inline __m128i load(const uint8_t *bytes) {
    return _mm_loadu_si128((const __m128i *)(const void *)bytes);
}

static inline uint64_t equal_bits(__m128i a, __m128i b) {
    return (uint32_t)_mm_movemask_epi8(_mm_cmpeq_epi8(a, b));
}

#define NEWLINES _mm_set1_epi8('\n')
#define KERNEL pfi_kernel_sse2
#include "scan/kernel_128.h"
#endif
