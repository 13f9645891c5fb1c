#include "mappings.h"

#include "base/text.h"

#include <stdlib.h>

#define ANY_PROCESS PF_NO_ID
/* Few mappings of one file lie within its length of each other. */
#define MAX_NEIGHBOURS 32

typedef struct {
    origin file;
    int32_t owner; /* a pid, or ANY_PROCESS */
    pf_slice build_id;
    uint64_t start, length, file_offset;
} entry;

static int compare_owners(const entry *a, const entry *b) {
    int order = compare_origins(&a->file, &b->file);
    return order != 0 ? order : COMPARE(a->owner, b->owner);
}

static int compare_starts(const void *left, const void *right) {
    const entry *a = left, *b = right;
    int order = compare_owners(a, b);
    if (order == 0) order = COMPARE(a->start, b->start);
    if (order == 0) order = COMPARE(a->file_offset, b->file_offset);
    return order != 0 ? order : COMPARE(a->length, b->length);
}

static int compare_build_ids(const void *left, const void *right) {
    const entry *a = left, *b = right;
    int order = compare_owners(a, b);
    return order != 0 ? order : compare_text(a->build_id, b->build_id);
}

static void sort_distinct(vector *entries, comparison *compare) {
    vector_sort(entries, sizeof(entry), compare);
    entry *all = entries->items;
    size_t kept = 0;
    for (size_t i = 0; i < entries->count; i++) {
        if (kept == 0 || compare(&all[kept - 1], &all[i]) != 0) all[kept++] = all[i];
    }
    entries->count = kept;
}

void mappings_init(mapping_index *index, const pf_profile *profile, const mount_prefix *prefix) {
    *index = (mapping_index){0};
    for (uint32_t i = 0; i < pf_profile_mapping_count(profile); i++) {
        pf_mapping map = pf_profile_mapping(profile, i);
        origin file = origin_inside_guest(prefix, (origin){map.path, map.vm != PF_NO_ID, map.vm});
        const int32_t owners[] = {map.pid, map.tid, ANY_PROCESS};
        for (size_t j = 0; j < COUNT_OF(owners); j++) {
            entry item = {file, owners[j], map.build_id, map.start, map.length, map.file_offset};
            vector_push(&index->by_start, &item, sizeof item);
            if (map.build_id.len > 0) vector_push(&index->by_build_id, &item, sizeof item);
        }
    }
    sort_distinct(&index->by_start, compare_starts);
    sort_distinct(&index->by_build_id, compare_build_ids);
}

void mappings_release(mapping_index *index) {
    free(index->by_start.items);
    free(index->by_build_id.items);
}

static const entry *owned_entry(const vector *entries, size_t at, const entry *key) {
    const entry *all = entries->items;
    return at < entries->count && compare_owners(&all[at], key) == 0 ? &all[at] : NULL;
}

/* A key below every entry of the process, or of all processes if it has none. */
static entry first_key(const vector *entries, comparison *compare, const origin *file,
                       int32_t pid) {
    entry key = {.file = *file, .owner = pid};
    size_t first = vector_lower_bound(entries, &key, sizeof key, compare);
    if (!owned_entry(entries, first, &key)) key.owner = ANY_PROCESS;
    return key;
}

bool mappings_build_id(const mapping_index *index, const origin *file, int32_t pid,
                       pf_slice *build_id) {
    const vector *entries = &index->by_build_id;
    entry key = first_key(entries, compare_build_ids, file, pid);
    size_t first = vector_lower_bound(entries, &key, sizeof key, compare_build_ids);
    const entry *found = owned_entry(entries, first, &key);
    *build_id = found ? found->build_id : (pf_slice){0};
    return !found || !owned_entry(entries, first + 1, &key);
}

bool mappings_file_offset(const mapping_index *index, const origin *file, int32_t pid,
                          uint64_t address, uint64_t *offset) {
    const vector *entries = &index->by_start;
    entry key = first_key(entries, compare_starts, file, pid);
    key.start = address + 1;
    size_t after = vector_lower_bound(entries, &key, sizeof key, compare_starts);
    bool found = false;
    for (size_t i = after; i > 0 && after - i < MAX_NEIGHBOURS; i--) {
        const entry *map = owned_entry(entries, i - 1, &key);
        if (!map) break;
        if (address - map->start >= map->length) continue;
        uint64_t candidate = address - map->start + map->file_offset;
        if (found && candidate != *offset) return false;
        *offset = candidate;
        found = true;
    }
    return found;
}
