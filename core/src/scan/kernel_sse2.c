#include "scan/kernel.h"

#ifdef HAS_X86_KERNELS
#include <emmintrin.h>

typedef int8_t vector __attribute__((vector_size(16)));

static inline uint64_t equal_bits(const uint8_t *bytes, uint8_t byte) {
    __m128i loaded = _mm_loadu_si128((const __m128i *)(const void *)bytes);
    return (uint32_t)_mm_movemask_epi8(_mm_cmpeq_epi8(loaded, _mm_set1_epi8((char)byte)));
}

static inline uint64_t byte_mask(const uint8_t *block, uint8_t byte) {
    return equal_bits(block, byte) | equal_bits(block + 16, byte) << 16 |
           equal_bits(block + 32, byte) << 32 | equal_bits(block + 48, byte) << 48;
}

static inline bool is_zero(vector bytes) {
    return _mm_movemask_epi8((__m128i)(bytes == 0)) == 0xffff;
}

#define KERNEL pfi_kernel_sse2
#define KERNEL_TARGET
#include "scan/kernel_loops.h"
#endif
