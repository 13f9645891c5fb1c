/* A bounded memory of lines that were already parsed, each with the number it stood for.
 *
 * The hash only samples a line, and every hit is confirmed by comparing bytes. Lines that collide
 * push each other out, so crafted input costs a parse for each line and no more. */
#ifndef PERFOLD_SCAN_LINE_CACHE_H
#define PERFOLD_SCAN_LINE_CACHE_H

#include "base/hash.h"
#include "base/workspace.h"

#define BLOCK_BYTES 64u /* what a kernel reads at once; cached text is padded by as much */
#define CACHE_MIN_LINE 17u
#define CACHE_MAX_LINE 4096u
#define CACHE_PROBES 4u

typedef struct {
    const uint8_t *text;
    uint32_t tag; /* see cache_tag; 0 marks a free slot */
    uint32_t value;
} cache_slot;

typedef struct text_page text_page;

typedef struct {
    cache_slot *slots; /* CACHE_PROBES more than `mask` covers, so probing never wraps */
    uint32_t mask, count;
    text_page *first_page, *page;
    size_t page_used, text_bytes;
} line_cache;

static inline bool cache_holds_length(size_t length) {
    return length - CACHE_MIN_LINE <= CACHE_MAX_LINE - CACHE_MIN_LINE;
}

/* Samples the low digits of a frame's address and two places in its symbol. */
static inline uint64_t cache_hash(const uint8_t *text, size_t length) {
    size_t last = length - 8;
    uint64_t address = load_word(text + 9) * GOLDEN_RATIO;
    uint64_t symbol = load_word(text + (last < 18 ? last : 18)) + length;
    uint64_t later = load_word(text + (last < 40 ? last : 40)) * 0xbf58476d1ce4e5b9u;
    uint64_t mixed = address + symbol * 0x94d049bb133111ebu + later;
    return (mixed ^ mixed >> 32) * GOLDEN_RATIO;
}

/* Holds the length and the dialect exactly. A dialect, from 0 to 3, keeps apart the meanings that
 * the same bytes have in different places. */
static inline uint32_t cache_tag(uint64_t hash, size_t length, uint32_t dialect) {
    return ((uint32_t)(hash >> 24) & 0xffff0000u) | dialect << 14 | (uint32_t)length;
}

static inline cache_slot *cache_bucket(const line_cache *cache, uint64_t hash) {
    return &cache->slots[(uint32_t)(hash >> 46) & cache->mask];
}

bool pfi_cache_find(const line_cache *cache, pf_slice line, uint32_t dialect, uint32_t *value);
/* False means out of memory. A line of a length that the cache does not hold is passed over. */
bool pfi_cache_add(line_cache *cache, pf_workspace *workspace, pf_slice line, uint32_t dialect,
                   uint32_t value);

#endif
