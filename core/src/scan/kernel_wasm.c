#include "scan/kernel.h"

#ifdef HAS_WASM_KERNEL
#include <wasm_simd128.h>

static inline v128_t load(const uint8_t *bytes) {
    return wasm_v128_load(bytes);
}

static inline uint64_t equal_bits(v128_t a, v128_t b) {
    return (uint32_t)wasm_i8x16_bitmask(wasm_i8x16_eq(a, b));
}

#define NEWLINES wasm_i8x16_splat('\n')
#define KERNEL pfi_kernel_wasm
#include "scan/kernel_128.h"
#endif
