/* The part of every kernel that recognises whole records. See kernel_loops.h.
 *
 * A chain's first line is wherever the sample caught the program, but the others are return
 * addresses. Looked up apart, both parts recur so often that they stay in the processor's cache. */
#include "scan/kernel_headers.h"

/* The length of the lines before the first empty one, and a hash of where they end and of a word
 * from each whole block. NOT_FOUND if that is too long, or too near the end. */
KERNEL_STEP size_t measure_paragraph(const uint8_t *text, size_t readable, uint64_t *hash) {
    size_t limit = readable < MAX_CALLERS_BYTES ? readable : MAX_CALLERS_BYTES;
    uint64_t state = 0, after_newline = 1;
    for (size_t at = 0; at + BLOCK_BYTES <= limit; at += BLOCK_BYTES) {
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

KERNEL_STEP void match_chain(const known_text *known, const uint8_t *chain, size_t readable,
                             known_record *record) {
    record->leaf = record->callers = PF_NONE;
    record->chain_bytes = 0;
    size_t leaf_length = line_length(chain, readable);
    if (!cache_holds_length(leaf_length) || chain[0] != '\t') return;
    const uint8_t *callers = chain + leaf_length + 1;
    uint64_t hash = 0;
    size_t callers_bytes = measure_paragraph(callers, readable - leaf_length - 1, &hash);
    if (callers_bytes == 0) {
        record->callers = NO_CALLERS;
    } else {
        if (!cache_holds_length(callers_bytes)) return;
        record->callers_tag = cache_tag(hash + load_word(callers + 9), callers_bytes, 0);
        record->callers = value_of_text(
            known->callers.slots ? find_text(&known->callers, callers, record->callers_tag) : NULL);
    }
    record->leaf = value_of_text(find_text(&known->lines, chain, line_tag(chain, leaf_length, 0)));
    record->chain_bytes = (uint32_t)(leaf_length + 1 + callers_bytes);
}

KERNEL_TARGET static size_t match_records(const known_text *known, const uint8_t *text,
                                          size_t length, known_record *records, size_t limit) {
    size_t count = 0;
    while (count < limit) {
        known_record *record = &records[count];
        size_t header_length = find_newline(text, length), header_bytes = header_length + 1;
        if (!match_header(known->headers, text, header_length, length, &record->head)) break;
        match_chain(known, text + header_bytes, length - header_bytes, record);
        record->header_bytes = (uint32_t)header_bytes;
        count++;
        if (!record_is_all_known(record)) break;
        text += header_bytes + record->chain_bytes + 1;
        length -= header_bytes + record->chain_bytes + 1;
    }
    return count;
}
