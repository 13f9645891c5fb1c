/* The loops of every kernel. The file that includes this one first defines KERNEL, the name of
 * its constructor, KERNEL_TARGET, its functions' attributes, and these on blocks of BLOCK_BYTES:
 *
 *   uint64_t byte_mask(const uint8_t *block, uint8_t byte)   bit i: byte i is that byte
 *   uint64_t digit_mask(const uint8_t *block)                bit i: byte i is a digit
 *   uint64_t equal_mask(const uint8_t *a, const uint8_t *b)  bit i: the bytes at i are equal
 *
 * No loop reads past the input. */

static inline size_t first_bit(uint64_t mask) {
    return (size_t)__builtin_ctzll(mask);
}

KERNEL_TARGET static size_t find_newline(pf_slice text) {
    size_t at = 0;
    for (; text.len - at >= BLOCK_BYTES; at += BLOCK_BYTES) {
        uint64_t newlines = byte_mask(text.ptr + at, '\n');
        if (newlines != 0) return at + first_bit(newlines);
    }
    while (at < text.len && text.ptr[at] != '\n') at++;
    return at < text.len ? at : NOT_FOUND;
}

/* The hash is of where the lines end, and of a word from each whole block. */
KERNEL_TARGET static size_t measure_paragraph(pf_slice text, uint64_t *hash) {
    size_t limit = text.len < CACHE_MAX_TEXT ? text.len : CACHE_MAX_TEXT;
    uint64_t state = 0, after_newline = 1;
    for (size_t at = 0; limit - at >= BLOCK_BYTES; at += BLOCK_BYTES) {
        uint64_t newlines = byte_mask(text.ptr + at, '\n');
        uint64_t empty_lines = newlines & (newlines << 1 | after_newline);
        if (empty_lines != 0) {
            *hash = state;
            return at + first_bit(empty_lines);
        }
        state =
            (state << 7 | state >> 57) + (newlines ^ load_word(text.ptr + at + 9) * GOLDEN_RATIO);
        after_newline = newlines >> 63;
    }
    return NOT_FOUND;
}

/* Line lengths cannot be predicted, and a wrong guess costs more than a second block does. So
 * these two look at two blocks without a branch, and loop only for longer lines. */
KERNEL_TARGET static inline size_t line_length(pf_slice text) {
    uint64_t first = byte_mask(text.ptr, '\n'), second = byte_mask(text.ptr + BLOCK_BYTES, '\n');
    if ((first | second) == 0) return find_newline(text);
    uint64_t in_second = -(uint64_t)(first == 0);
    return first_bit(first | (second & in_second)) + (BLOCK_BYTES & (size_t)in_second);
}

KERNEL_TARGET static inline bool same_bytes(const uint8_t *a, const uint8_t *b, size_t length) {
    size_t is_long = -(size_t)(length >= BLOCK_BYTES), last = (length - BLOCK_BYTES) & is_long;
    uint64_t beyond = UINT64_MAX << (length % BLOCK_BYTES) & -(uint64_t)(is_long == 0);
    uint64_t equal = equal_mask(a, b) & equal_mask(a + last, b + last);
    for (size_t at = BLOCK_BYTES; at < last; at += BLOCK_BYTES) equal &= equal_mask(a + at, b + at);
    return (equal | beyond) == UINT64_MAX;
}

KERNEL_TARGET static inline const cache_slot *find_line(const text_cache *cache, uint32_t dialect,
                                                        const uint8_t *line, size_t length) {
    uint32_t tag = line_tag(line, length, dialect);
    const cache_slot *bucket = cache_bucket(cache, tag);
    for (const cache_slot *slot = bucket; slot < bucket + CACHE_PROBES; slot++)
        if (slot->tag == tag && same_bytes(slot->text, line, length)) return slot;
    return NULL;
}

KERNEL_TARGET static size_t take_known_lines(const text_cache *shared_cache, uint32_t dialect,
                                             pf_slice *text, uint32_t *values, size_t limit) {
    const text_cache cache = *shared_cache; /* stores to `values` cannot change a copy */
    if (!cache.slots) return 0;
    pf_slice rest = *text;
    size_t count = 0;
    while (count < limit && rest.len >= 2 * BLOCK_BYTES) {
        size_t length = line_length(rest);
        const cache_slot *slot =
            cache_holds_length(length) ? find_line(&cache, dialect, rest.ptr, length) : NULL;
        if (!slot) break;
        values[count++] = slot->value;
        rest.ptr += length + 1;
        rest.len -= length + 1;
    }
    *text = rest;
    return count;
}

KERNEL_TARGET static void classify(const uint8_t *block, block_classes *classes) {
    uint64_t colons = byte_mask(block, ':'), digits = digit_mask(block),
             spaces = byte_mask(block, ' ');
    *classes = (block_classes){colons, digits, spaces};
}

scan_kernel KERNEL(void) {
    return (scan_kernel){find_newline, measure_paragraph, take_known_lines, classify, equal_mask};
}
