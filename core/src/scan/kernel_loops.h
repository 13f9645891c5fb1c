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

KERNEL_TARGET static size_t find_newline(const uint8_t *text, size_t length) {
    size_t at = 0;
    for (; length - at >= BLOCK_BYTES; at += BLOCK_BYTES) {
        uint64_t newlines = byte_mask(text + at, '\n');
        if (newlines != 0) return at + first_bit(newlines);
    }
    while (at < length && text[at] != '\n') at++;
    return at < length ? at : NOT_FOUND;
}

/* The hash is of where the lines end, and of a word from each whole block. */
KERNEL_TARGET static size_t measure_paragraph(const uint8_t *text, size_t length, uint64_t *hash) {
    size_t limit = length < CACHE_MAX_TEXT ? length : CACHE_MAX_TEXT;
    uint64_t state = 0, after_newline = 1;
    for (size_t at = 0; limit - at >= BLOCK_BYTES; at += BLOCK_BYTES) {
        uint64_t newlines = byte_mask(text + at, '\n');
        uint64_t empty_lines = newlines & (newlines << 1 | after_newline);
        if (empty_lines != 0) {
            *hash = state;
            return at + first_bit(empty_lines);
        }
        state = (state << 7 | state >> 57) + (newlines ^ load_word(text + at + 9) * GOLDEN_RATIO);
        after_newline = newlines >> 63;
    }
    return NOT_FOUND;
}

/* Line lengths cannot be predicted, and a wrong guess costs more than a second block does. So
 * these two look at two blocks without a branch, and loop only for longer lines. */
KERNEL_TARGET static inline size_t line_length(pf_slice text) {
    uint64_t first = byte_mask(text.ptr, '\n'), second = byte_mask(text.ptr + BLOCK_BYTES, '\n');
    if ((first | second) == 0) return find_newline(text.ptr, text.len);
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

/* The slots and the texts of a large cache are far away in memory. Taking a batch of lines through
 * each step together lets the processor wait for all of them at once. */
#define FIRST_BATCH_LINES 8u
#define MAX_BATCH_LINES 32u

KERNEL_TARGET static inline size_t tag_lines(const text_cache *cache, uint32_t dialect,
                                             pf_slice text, uint32_t *tags, size_t limit) {
    size_t count = 0;
    while (count < limit && text.len >= 2 * BLOCK_BYTES) {
        size_t length = line_length(text);
        if (!cache_holds_length(length)) break;
        tags[count] = line_tag(text.ptr, length, dialect);
        if (HAS_PREFETCH) prefetch(cache_bucket(cache, tags[count]));
        count++;
        text.ptr += length + 1;
        text.len -= length + 1;
    }
    return count;
}

static inline void guess_slots(const text_cache *cache, const uint32_t *tags, size_t count,
                               const cache_slot **slots) {
    for (size_t i = 0; i < count; i++) {
        slots[i] = cache_likely_slot(cache, tags[i]);
        if (slots[i]->tag != tags[i]) continue;
        size_t length = tag_length(tags[i]);
        prefetch(slots[i]->text);
        prefetch(slots[i]->text + length / 2);
        prefetch(slots[i]->text + length - 1);
    }
}

KERNEL_TARGET static inline size_t confirm_lines(const text_cache *cache, const uint32_t *tags,
                                                 const cache_slot *const *slots, size_t count,
                                                 pf_slice *text, uint32_t *values) {
    const uint8_t *line = text->ptr;
    size_t confirmed = 0;
    for (; confirmed < count; confirmed++) {
        const cache_slot *slot = slots[confirmed];
        size_t length = tag_length(tags[confirmed]);
        bool guessed = slot->tag == tags[confirmed] && same_bytes(slot->text, line, length);
        uint32_t value = guessed ? slot->value : pfi_cache_find(cache, line, tags[confirmed]);
        if (value == PF_NONE) break;
        values[confirmed] = value;
        line += length + 1;
    }
    *text = slice_from(*text, (size_t)(line - text->ptr));
    return confirmed;
}

KERNEL_TARGET static size_t take_known_lines(const text_cache *shared_cache, uint32_t dialect,
                                             pf_slice *text, uint32_t *values, size_t limit) {
    const text_cache cache = *shared_cache; /* stores to `values` cannot change a copy */
    uint32_t tags[MAX_BATCH_LINES];
    const cache_slot *slots[MAX_BATCH_LINES];
    size_t taken = 0;
    for (size_t batch = FIRST_BATCH_LINES; cache.slots; batch = MAX_BATCH_LINES) {
        size_t count =
            tag_lines(&cache, dialect, *text, tags, batch < limit - taken ? batch : limit - taken);
        guess_slots(&cache, tags, count, slots);
        size_t confirmed = confirm_lines(shared_cache, tags, slots, count, text, values + taken);
        taken += confirmed;
        if (confirmed < batch) break;
    }
    return taken;
}

KERNEL_TARGET static void classify(const uint8_t *block, block_classes *classes) {
    uint64_t colons = byte_mask(block, ':'), digits = digit_mask(block),
             spaces = byte_mask(block, ' ');
    *classes = (block_classes){colons, digits, spaces};
}

scan_kernel KERNEL(void) {
    return (scan_kernel){find_newline, measure_paragraph, take_known_lines, classify, equal_mask};
}
