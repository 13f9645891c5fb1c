/* Kernels only find and compare bytes; the grammar exists once, in parse/. Each kernel supplies
 * three operations on a block, and kernel_loops.h builds the same loops from them. */
#ifndef PERFOLD_SCAN_KERNEL_H
#define PERFOLD_SCAN_KERNEL_H

#include "scan/text_cache.h"

/* Bit i of each says what byte i of a block is. */
typedef struct {
    uint64_t colons, digits, spaces;
} block_classes;

/* Text comes as a pointer and a length, since WebAssembly would pass a slice through memory. */
typedef struct {
    /* The offset of the first newline, or NOT_FOUND. */
    size_t (*find_newline)(const uint8_t *text, size_t length);
    /* The length of the lines before the first empty one, and a hash of them. NOT_FOUND if that
     * is more than the cache holds, or too near the end of `text`. */
    size_t (*measure_paragraph)(const uint8_t *text, size_t length, uint64_t *hash);
    /* Consumes whole lines for as long as the cache knows them, but `limit` at most, stores
     * their values and returns how many. It may stop early, near the end of `*text`. */
    size_t (*take_known_lines)(const text_cache *cache, uint32_t dialect, pf_slice *text,
                               uint32_t *values, size_t limit);
    void (*classify)(const uint8_t *block, block_classes *classes);
    uint64_t (*equal_mask)(const uint8_t *block, const uint8_t *other_block);
} scan_kernel;

/* False if this build or this processor lacks the kernel. */
bool pfi_choose_kernel(pf_kernel wanted, scan_kernel *kernel);

scan_kernel pfi_kernel_scalar(void);

#if defined(__x86_64__)
#define HAS_X86_KERNELS
scan_kernel pfi_kernel_sse2(void);
scan_kernel pfi_kernel_avx2(void);
#elif defined(__AARCH64EL__) && defined(__ARM_NEON)
#define HAS_NEON_KERNEL
scan_kernel pfi_kernel_neon(void);
#elif defined(__wasm_simd128__)
#define HAS_WASM_KERNEL
scan_kernel pfi_kernel_wasm(void);
#endif

#endif
