#ifndef PERFOLD_BASE_PREFETCH_H
#define PERFOLD_BASE_PREFETCH_H

#include <stdint.h>

#ifdef __wasm__
#define HAS_PREFETCH 0
#else
#define HAS_PREFETCH 1
#endif

/* Asks for memory that will soon be read. Where there is no such hint this loads a byte, which
 * helps only if many follow closely, so that the processor waits for all of them at once. */
static inline void prefetch(const void *address) {
    if (HAS_PREFETCH)
        __builtin_prefetch(address);
    else
        (void)*(const volatile uint8_t *)address;
}

#endif
