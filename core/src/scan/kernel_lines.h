/* The part of every kernel that finds lines, and looks them up. See kernel_loops.h. */
#include "scan/kernel_blocks.h"

KERNEL_STEP size_t find_newline(const uint8_t *text, size_t length) {
    size_t at = 0;
    for (; length - at >= BLOCK_BYTES; at += BLOCK_BYTES) {
        uint64_t newlines = byte_mask(text + at, '\n');
        if (newlines != 0) return at + first_bit(newlines);
    }
    while (at < length && text[at] != '\n') at++;
    return at < length ? at : NOT_FOUND;
}

/* Looks at two blocks without a branch, and loops only for longer lines. */
KERNEL_STEP size_t line_length(const uint8_t *text, size_t readable) {
    if (readable < 2 * BLOCK_BYTES) return NOT_FOUND;
    uint64_t first = byte_mask(text, '\n'), second = byte_mask(text + BLOCK_BYTES, '\n');
    if ((first | second) == 0) {
        size_t rest = find_newline(text + 2 * BLOCK_BYTES, readable - 2 * BLOCK_BYTES);
        return rest == NOT_FOUND ? NOT_FOUND : 2 * BLOCK_BYTES + rest;
    }
    uint64_t in_second = -(uint64_t)(first == 0);
    return first_bit(first | (second & in_second)) + (BLOCK_BYTES & (size_t)in_second);
}

/* pfi_cache_find, for a text that has at least a block to read. */
KERNEL_STEP cached_text *find_text(const text_cache *cache, const uint8_t *text, uint32_t tag) {
    const cache_slot *slot = cache_bucket(cache, tag), *end = slot + CACHE_PROBES;
    for (; slot < end && slot->tag != 0; slot++)
        if (slot->tag == tag && same_text(slot->text->bytes, text, tag_length(tag)))
            return slot->text;
    return NULL;
}

KERNEL_STEP cached_text *find_line(const text_cache *cache, uint32_t dialect, const uint8_t *text,
                                   size_t readable) {
    size_t length = line_length(text, readable);
    return cache_holds_length(length) ? find_text(cache, text, line_tag(text, length, dialect))
                                      : NULL;
}

KERNEL_STEP bool starts_with_line(const uint8_t *text, size_t readable, const cached_text *line) {
    return line && readable > line->length + BLOCK_BYTES &&
           same_text(line->bytes, text, line->length + 1);
}

/* A frame mostly has the caller that it had the last time. One comparison confirms that guess, with
 * no search for the line's end, no hash and no slot. */
KERNEL_TARGET static size_t take_known_lines(const text_cache *cache, uint32_t dialect,
                                             pf_slice *text, uint32_t *values, size_t limit) {
    const uint8_t *at = text->ptr, *end = at + text->len;
    cached_text *first_guess = NULL, **guess = &first_guess;
    size_t taken = 0;
    for (; taken < limit; taken++) {
        cached_text *line = *guess;
        if (!starts_with_line(at, (size_t)(end - at), line)) {
            if (at == end || *at == '\n' || !cache->slots) break;
            line = find_line(cache, dialect, at, (size_t)(end - at));
            if (!line) break;
            *guess = line;
        }
        values[taken] = line->value;
        at += line->length + 1;
        guess = &line->next_line;
    }
    *text = (pf_slice){at, (size_t)(end - at)};
    return taken;
}
