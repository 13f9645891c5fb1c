/* Numbers names in bytewise order, and looks them up. */
#include "view/names.h"

#include "view/sort.h"

#define SYMBOL_BYTES 7u

static inline pf_slice text_of(const item_list *spelled, uint32_t index) {
    return ((const spelled_label *)list_at(spelled, index))->text;
}

/* Seven bytes and how many of them there are, so that symbols compare as the bytes do. */
static uint64_t text_symbol_at(const void *spelled, uint32_t index, uint32_t position) {
    pf_slice bytes = text_of(spelled, index);
    uint64_t symbol = 0;
    size_t start = (size_t)position * SYMBOL_BYTES, count = 0;
    if (start + 8 <= bytes.len)
        return __builtin_bswap64(load_little_endian(bytes.ptr + start)) >> 8 << 8 | SYMBOL_BYTES;
    for (; start + count < bytes.len; count++)
        symbol |= (uint64_t)bytes.ptr[start + count] << (56 - 8 * count);
    return symbol | count;
}

static uint32_t shared_symbols(const void *spelled, uint32_t index, uint32_t other,
                               uint32_t known) {
    pf_slice one = text_of(spelled, index), another = text_of(spelled, other);
    size_t limit = one.len < another.len ? one.len : another.len, at = (size_t)known * SYMBOL_BYTES;
    while (at + 8 <= limit && load_word(one.ptr + at) == load_word(another.ptr + at)) at += 8;
    while (at < limit && one.ptr[at] == another.ptr[at]) at++;
    /* Equal names share their last symbol too, however few bytes it has. */
    if (at == one.len && at == another.len) at += SYMBOL_BYTES - 1;
    return (uint32_t)(at / SYMBOL_BYTES);
}

static void add_occurrence(name_entry *entry, pf_slice dso, uint32_t kinds) {
    entry->any_kinds |= kinds;
    entry->common_kinds &= kinds;
    if (dso.len > 0 && (entry->dso.len == 0 || slice_compare(dso, entry->dso) < 0))
        entry->dso = dso;
}

/* The sort brings equal names together, so they need no hashing to become one. */
bool pfi_number_names(pf_workspace *workspace, pf_names *names, const item_list *spelled) {
    names->entries = TAKE(workspace, name_entry, spelled->count);
    names->labels = TAKE(workspace, label, spelled->count);
    if (!names->entries || !names->labels) return false;

    size_t mark = pf_workspace_used(workspace);
    const sorted_sequence *sorted = pfi_sort_sequences(
        workspace, spelled->count, &(sequences){spelled, text_symbol_at, shared_symbols});
    if (!sorted) return false;
    for (uint32_t i = 0; i < spelled->count; i++) {
        const spelled_label *each = list_at(spelled, sorted[i].item);
        bool repeats = i > 0 && sorted[i].next_symbol == 0;
        if (!repeats)
            names->entries[names->count++] = (name_entry){.text = each->text, .common_kinds = ~0u};
        uint32_t name = names->count - 1;
        names->labels[sorted[i].item] = (label){name, each->dso, each->kinds};
        add_occurrence(&names->entries[name], blobs_slice(&names->dsos, each->dso), each->kinds);
    }
    pf_workspace_rewind(workspace, mark);
    return true;
}

uint32_t pf_names_count(const pf_names *names) {
    return names->count;
}

pf_name pf_names_get(const pf_names *names, uint32_t name) {
    if (name >= names->count) return (pf_name){0};
    const name_entry *entry = &names->entries[name];
    return (pf_name){entry->text, entry->dso, entry->any_kinds};
}

uint32_t pf_names_find(const pf_names *names, pf_slice text) {
    uint32_t low = 0, high = names->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        int order = slice_compare(names->entries[middle].text, text);
        if (order == 0) return middle;
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return PF_NONE;
}
