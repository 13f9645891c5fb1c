#include "scan/kernel.h"

#ifdef HAS_X86_KERNELS
#include <immintrin.h>

/* Only these functions use the wider instructions, so the binary runs on any x86-64. */
#define KERNEL_TARGET __attribute__((target("avx2,bmi,bmi2")))

typedef int8_t vector __attribute__((vector_size(32)));

KERNEL_TARGET static inline uint64_t equal_bits(const uint8_t *bytes, uint8_t byte) {
    __m256i loaded = _mm256_loadu_si256((const __m256i *)(const void *)bytes);
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(loaded, _mm256_set1_epi8((char)byte)));
}

KERNEL_TARGET static inline uint64_t byte_mask(const uint8_t *block, uint8_t byte) {
    return equal_bits(block, byte) | equal_bits(block + 32, byte) << 32;
}

KERNEL_TARGET static inline bool is_zero(vector bytes) {
    return _mm256_testz_si256((__m256i)bytes, (__m256i)bytes);
}

#define KERNEL pfi_kernel_avx2
#include "scan/kernel_loops.h"
#endif
