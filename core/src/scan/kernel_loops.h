/* The loops of every kernel. The file that includes this one first defines KERNEL, the name of
 * its constructor, KERNEL_TARGET, its functions' attributes, and, for blocks of BLOCK_BYTES:
 *
 *   uint64_t newline_mask(const uint8_t *block)              bit i: byte i is a newline
 *   uint64_t equal_mask(const uint8_t *a, const uint8_t *b)  bit i: the bytes at i are equal
 *
 * No loop reads past the input. */

/* Looks at whole blocks only, and sets `*offset` to the newline or to the rest. */
KERNEL_TARGET static inline bool find_in_blocks(const uint8_t *text, size_t length,
                                                size_t *offset) {
    size_t at = 0;
    for (; length - at >= BLOCK_BYTES; at += BLOCK_BYTES) {
        uint64_t newlines = newline_mask(text + at);
        if (newlines != 0) {
            *offset = at + (size_t)__builtin_ctzll(newlines);
            return true;
        }
    }
    *offset = at;
    return false;
}

KERNEL_TARGET static size_t find_newline(pf_slice text) {
    size_t at;
    if (find_in_blocks(text.ptr, text.len, &at)) return at;
    while (at < text.len && text.ptr[at] != '\n') at++;
    return at < text.len ? at : NOT_FOUND;
}

/* Both must be readable to the end of the block that holds byte `length`. */
KERNEL_TARGET static inline bool same_bytes(const uint8_t *a, const uint8_t *b, size_t length) {
    size_t at = 0;
    for (; length - at >= BLOCK_BYTES; at += BLOCK_BYTES)
        if (equal_mask(a + at, b + at) != UINT64_MAX) return false;
    return (~equal_mask(a + at, b + at) & ((UINT64_C(1) << (length - at)) - 1)) == 0;
}

KERNEL_TARGET static inline const cache_slot *find_line(const line_cache *cache, uint32_t dialect,
                                                        const uint8_t *line, size_t length) {
    uint64_t hash = cache_hash(line, length);
    uint32_t tag = cache_tag(hash, length, dialect);
    const cache_slot *bucket = cache_bucket(cache, hash);
    for (const cache_slot *slot = bucket; slot < bucket + CACHE_PROBES; slot++)
        if (slot->tag == tag && same_bytes(slot->text, line, length)) return slot;
    return NULL;
}

KERNEL_TARGET static size_t take_known_lines(const line_cache *shared_cache, uint32_t dialect,
                                             pf_slice *text, uint32_t *values, size_t limit) {
    const line_cache cache = *shared_cache; /* stores to `values` cannot change a copy */
    if (!cache.slots) return 0;
    pf_slice rest = *text;
    size_t count = 0, length;
    while (count < limit && find_in_blocks(rest.ptr, rest.len, &length) &&
           cache_holds_length(length)) {
        const cache_slot *slot = find_line(&cache, dialect, rest.ptr, length);
        if (!slot) break;
        values[count++] = slot->value;
        rest.ptr += length + 1;
        rest.len -= length + 1;
    }
    *text = rest;
    return count;
}

scan_kernel KERNEL(void) {
    return (scan_kernel){find_newline, take_known_lines};
}
