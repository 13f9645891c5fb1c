#include "scan/kernel.h"

#ifdef HAS_WASM_KERNEL
#include <wasm_simd128.h>

static inline v128_t load(const uint8_t *bytes) {
    return wasm_v128_load(bytes);
}

static inline uint64_t equal_bits(v128_t a, v128_t b) {
    return (uint32_t)wasm_i8x16_bitmask(wasm_i8x16_eq(a, b));
}

static inline v128_t splat(uint8_t byte) {
    return wasm_i8x16_splat((int8_t)byte);
}

static inline uint64_t digit_bits(v128_t bytes) {
    return equal_bits(bytes, wasm_u8x16_min(wasm_u8x16_max(bytes, splat('0')), splat('9')));
}

#define KERNEL pfi_kernel_wasm
#include "scan/kernel_128.h"
#endif
