/* A program to look addresses up in. Each label marks one for the tests, and PREFIX sets the
 * builds apart by the names of their functions. */
#define JOIN(prefix, name) prefix##name
#define NAMED(prefix, name) JOIN(prefix, name)
#define MARK(label) __asm__ volatile("nop\n" #label ": nop\n nop")
#define INLINE static inline __attribute__((always_inline))

INLINE void NAMED(PREFIX, inner)(void) {
    MARK(in_inner);
}

INLINE void NAMED(PREFIX, middle)(void) {
    NAMED(PREFIX, inner)();
}

__attribute__((noinline)) void NAMED(PREFIX, outer)(void) {
    NAMED(PREFIX, middle)();
    MARK(in_outer);
}

#ifdef PADDING
/* With this much code, one number can be both an offset in the file and an address in it. */
__attribute__((noinline, used)) static void padding(void) {
    __asm__ volatile(".skip 0x20000");
}
#endif

int main(void) {
    NAMED(PREFIX, outer)();
    MARK(in_main);
    return 0;
}
