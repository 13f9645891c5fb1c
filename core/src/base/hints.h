/* Hints to the compiler and the processor, which change no result. */
#ifndef PERFOLD_BASE_HINTS_H
#define PERFOLD_BASE_HINTS_H

/* For a step of the innermost loops. A build that is short of room decides for itself. */
#ifdef __OPTIMIZE_SIZE__
#define HOT_INLINE inline
#else
#define HOT_INLINE inline __attribute__((always_inline))
#endif

/* Asks for memory that will soon be read. WebAssembly has no way to. */
static inline void prefetch(const void *address) {
#ifdef __wasm__
    (void)address;
#else
    __builtin_prefetch(address);
#endif
}

#endif
