/* Emscripten's memcmp takes a byte at a time unless both sides are aligned, and the reader confirms
 * every cache hit with it. The linker prefers this one. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Vectors and words that may lie at any address. */
typedef uint64_t any_vector __attribute__((vector_size(16), aligned(1), may_alias));
typedef uint64_t any_word __attribute__((aligned(1), may_alias));

#define BLOCK_BYTES (4 * sizeof(any_vector))

static inline bool blocks_are_equal(const any_vector *a, const any_vector *b) {
    any_vector differences = (a[0] ^ b[0]) | (a[1] ^ b[1]) | (a[2] ^ b[2]) | (a[3] ^ b[3]);
    return (differences[0] | differences[1]) == 0;
}

static inline bool words_are_equal(const any_word *a, const any_word *b) {
    return *a == *b;
}

int memcmp(const void *left, const void *right, size_t size) {
    const uint8_t *a = left, *b = right;
    size_t at = 0;
    while (size - at >= BLOCK_BYTES &&
           blocks_are_equal((const void *)(a + at), (const void *)(b + at)))
        at += BLOCK_BYTES;
    while (size - at >= sizeof(any_word) &&
           words_are_equal((const void *)(a + at), (const void *)(b + at)))
        at += sizeof(any_word);
    while (at < size && a[at] == b[at]) at++;
    return at < size ? a[at] - b[at] : 0;
}
