#include "scan/line_cache.h"

#define FIRST_SLOTS 64u
#define MAX_SLOTS (1u << 18)
#define MAX_TEXT_BYTES (16u << 20)
#define PAGE_BYTES (4 * CACHE_MAX_LINE)
#define TAG_LENGTH 0x3fffu

struct text_page {
    text_page *next;
    uint8_t bytes[PAGE_BYTES + BLOCK_BYTES];
};

bool pfi_cache_find(const line_cache *cache, pf_slice line, uint32_t dialect, uint32_t *value) {
    if (!cache->slots || !cache_holds_length(line.len)) return false;
    uint64_t hash = cache_hash(line.ptr, line.len);
    uint32_t tag = cache_tag(hash, line.len, dialect);
    const cache_slot *bucket = cache_bucket(cache, hash);
    for (uint32_t i = 0; i < CACHE_PROBES; i++) {
        if (bucket[i].tag == tag && memcmp(bucket[i].text, line.ptr, line.len) == 0) {
            *value = bucket[i].value;
            return true;
        }
    }
    return false;
}

static void place(line_cache *cache, uint64_t hash, cache_slot slot) {
    cache_slot *bucket = cache_bucket(cache, hash);
    uint32_t at = 0;
    while (at < CACHE_PROBES && bucket[at].tag != 0) at++;
    bucket[at < CACHE_PROBES ? at : cache->count % CACHE_PROBES] = slot;
}

static bool grow_slots(line_cache *cache, pf_workspace *workspace) {
    line_cache old = *cache;
    uint32_t count = old.slots ? 4 * (old.mask + 1) : FIRST_SLOTS;
    cache_slot *slots = TAKE_ZEROED(workspace, cache_slot, count + CACHE_PROBES);
    if (!slots) return false;
    cache->slots = slots;
    cache->mask = count - 1;
    for (uint32_t i = 0; old.slots && i <= old.mask + CACHE_PROBES; i++) {
        cache_slot slot = old.slots[i];
        if (slot.tag != 0) place(cache, cache_hash(slot.text, slot.tag & TAG_LENGTH), slot);
    }
    return true;
}

static void forget_all(line_cache *cache) {
    memset(cache->slots, 0, (cache->mask + 1 + CACHE_PROBES) * sizeof *cache->slots);
    cache->count = 0;
    cache->page = cache->first_page;
    cache->page_used = cache->text_bytes = 0;
}

static bool turn_page(line_cache *cache, pf_workspace *workspace) {
    text_page **next = cache->page ? &cache->page->next : &cache->first_page;
    if (!*next) *next = TAKE_ZEROED(workspace, text_page, 1);
    if (!*next) return false;
    cache->page = *next;
    cache->page_used = 0;
    return true;
}

bool pfi_cache_add(line_cache *cache, pf_workspace *workspace, pf_slice line, uint32_t dialect,
                   uint32_t value) {
    uint32_t known;
    if (!cache_holds_length(line.len) || pfi_cache_find(cache, line, dialect, &known)) return true;
    if (cache->count >= MAX_SLOTS / 2 || cache->text_bytes >= MAX_TEXT_BYTES) forget_all(cache);
    if ((!cache->slots || cache->count > cache->mask / 2) && !grow_slots(cache, workspace))
        return false;
    if ((!cache->page || line.len > PAGE_BYTES - cache->page_used) && !turn_page(cache, workspace))
        return false;
    const uint8_t *text = memcpy(cache->page->bytes + cache->page_used, line.ptr, line.len);
    cache->page_used += line.len;
    cache->text_bytes += line.len;
    cache->count++;
    uint64_t hash = cache_hash(text, line.len);
    place(cache, hash, (cache_slot){text, cache_tag(hash, line.len, dialect), value});
    return true;
}
