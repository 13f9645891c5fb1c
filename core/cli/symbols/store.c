#include "store.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

/* Spans overlap only where a function has aliases or holds another, so the search stays short. */
#define MAX_SPANS_TRIED 16

void vector_push(vector *list, const void *item, size_t item_size) {
    if (list->count == list->capacity) {
        list->capacity = list->capacity * 2 + 8;
        list->items = reallocate(list->items, list->capacity, item_size);
    }
    memcpy((char *)list->items + list->count++ * item_size, item, item_size);
}

void vector_sort(vector *list, size_t item_size, comparison *compare) {
    if (list->count > 1) qsort(list->items, list->count, item_size, compare);
}

size_t vector_lower_bound(const vector *list, const void *key, size_t item_size,
                          comparison *compare) {
    size_t low = 0, high = list->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare((const char *)list->items + middle * item_size, key) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void *arena_adopt(arena *owner, void *block) {
    vector_push(&owner->blocks, &block, sizeof block);
    return block;
}

void *arena_zeroed(arena *owner, size_t count, size_t item_size) {
    return arena_adopt(owner, allocate_zeroed(count, item_size));
}

pf_slice arena_text(arena *owner, char *text) {
    return (pf_slice){arena_adopt(owner, text), strlen(text)};
}

void arena_release(arena *owner) {
    void **blocks = owner->blocks.items;
    for (size_t i = 0; i < owner->blocks.count; i++) free(blocks[i]);
    free(blocks);
}

static int compare_spans(const void *left, const void *right) {
    const span *a = left, *b = right;
    return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(a->value, b->value);
}

void spans_add(vector *spans, uint64_t start, uint64_t end, uint64_t value) {
    /* The linker leaves address 0 in the records of the functions that it discards. */
    if (start > 0 && start < end) vector_push(spans, &(span){start, end, value}, sizeof(span));
}

void spans_sort(vector *spans) {
    vector_sort(spans, sizeof(span), compare_spans);
}

const span *spans_find(const vector *spans, uint64_t address) {
    const span *all = spans->items, key = {.start = address, .value = UINT64_MAX};
    size_t after = vector_lower_bound(spans, &key, sizeof key, compare_spans);
    for (size_t i = after; i > 0 && after - i < MAX_SPANS_TRIED; i--) {
        if (address < all[i - 1].end) return &all[i - 1];
    }
    return NULL;
}

int compare_text(pf_slice left, pf_slice right) {
    size_t shared = left.len < right.len ? left.len : right.len;
    int order = shared > 0 ? memcmp(left.ptr, right.ptr, shared) : 0;
    return order != 0 ? order : COMPARE(left.len, right.len);
}
