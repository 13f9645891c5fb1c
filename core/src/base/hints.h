/* Hints to the compiler and the processor, which change no result. */
#ifndef PERFOLD_BASE_HINTS_H
#define PERFOLD_BASE_HINTS_H

#define ALWAYS_INLINE inline __attribute__((always_inline))

/* A build that is short of room leaves out some shortcuts, and decides for itself whether to
 * inline a step of the innermost loops. */
#ifdef __OPTIMIZE_SIZE__
#define FAVOURS_SPEED 0
#define HOT_INLINE inline
#else
#define FAVOURS_SPEED 1
#define HOT_INLINE ALWAYS_INLINE
#endif

/* Asks for memory that will soon be read. WebAssembly has no way to. A function that only
 * does this must be HOT_INLINE, or gcc drops calls to it as having no effect. */
static HOT_INLINE void prefetch(const void *address) {
#ifdef __wasm__
    (void)address;
#else
    __builtin_prefetch(address);
#endif
}

#endif
