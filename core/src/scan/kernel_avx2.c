#include "scan/kernel.h"

#ifdef HAS_X86_KERNELS
#include <immintrin.h>

/* Only these functions use the wider instructions, so the binary runs on any x86-64. */
#define KERNEL_TARGET __attribute__((target("avx2,bmi,bmi2")))

KERNEL_TARGET static inline __m256i load(const uint8_t *bytes) {
    return _mm256_loadu_si256((const __m256i *)(const void *)bytes);
}

KERNEL_TARGET static inline uint64_t equal_bits(__m256i a, __m256i b) {
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(a, b));
}

KERNEL_TARGET static inline uint64_t byte_mask(const uint8_t *block, uint8_t byte) {
    __m256i wanted = _mm256_set1_epi8((char)byte);
    return equal_bits(load(block), wanted) | equal_bits(load(block + 32), wanted) << 32;
}

/* A digit is a byte that clamping leaves alone. */
KERNEL_TARGET static inline uint64_t digit_bits(__m256i bytes) {
    __m256i raised = _mm256_max_epu8(bytes, _mm256_set1_epi8('0'));
    return equal_bits(bytes, _mm256_min_epu8(raised, _mm256_set1_epi8('9')));
}

KERNEL_TARGET static inline uint64_t digit_mask(const uint8_t *block) {
    return digit_bits(load(block)) | digit_bits(load(block + 32)) << 32;
}

KERNEL_TARGET static inline uint64_t equal_mask(const uint8_t *a, const uint8_t *b) {
    return equal_bits(load(a), load(b)) | equal_bits(load(a + 32), load(b + 32)) << 32;
}

#define KERNEL pfi_kernel_avx2
#include "scan/kernel_loops.h"
#endif
