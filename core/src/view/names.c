/* Numbers names in bytewise order, and looks them up. */
#include "view/names.h"

#include "view/sort.h"

#define SYMBOL_BYTES 7u

/* Seven bytes and how many of them there are, so that symbols compare as the bytes do. */
static uint64_t text_symbol_at(const void *texts, uint32_t text, uint32_t position) {
    pf_slice bytes = blobs_slice(texts, text);
    uint64_t symbol = 0;
    size_t start = (size_t)position * SYMBOL_BYTES, count = 0;
    for (; count < SYMBOL_BYTES && start + count < bytes.len; count++)
        symbol |= (uint64_t)bytes.ptr[start + count] << (56 - 8 * count);
    return symbol | count;
}

static uint32_t shared_symbols(const void *texts, uint32_t text, uint32_t other, uint32_t known) {
    pf_slice one = blobs_slice(texts, text), another = blobs_slice(texts, other);
    size_t limit = one.len < another.len ? one.len : another.len, at = (size_t)known * SYMBOL_BYTES;
    while (at + 8 <= limit && load_word(one.ptr + at) == load_word(another.ptr + at)) at += 8;
    while (at < limit && one.ptr[at] == another.ptr[at]) at++;
    return (uint32_t)(at / SYMBOL_BYTES);
}

static void add_occurrence(name_entry *entry, pf_slice dso, uint32_t kinds) {
    entry->any_kinds |= kinds;
    entry->common_kinds &= kinds;
    if (dso.len > 0 && (entry->dso.len == 0 || slice_compare(dso, entry->dso) < 0))
        entry->dso = dso;
}

bool pfi_number_names(pf_workspace *workspace, pf_names *names, const blob_table *texts,
                      const item_table *found) {
    names->count = blobs_count(texts);
    names->entries = TAKE(workspace, name_entry, names->count);
    names->labels = TAKE(workspace, label, table_count(found));
    if (!names->entries || !names->labels) return false;

    size_t mark = pf_workspace_used(workspace);
    const sorted_sequence *sorted = pfi_sort_sequences(
        workspace, names->count, &(sequences){texts, text_symbol_at, shared_symbols});
    if (!sorted) return false;
    for (uint32_t name = 0; name < names->count; name++) {
        uint32_t text = sorted[name].item;
        names->entries[name] = (name_entry){.text = blobs_slice(texts, text), .common_kinds = ~0u};
        blobs_at(texts, text)->extra = name;
    }
    pf_workspace_rewind(workspace, mark);

    for (uint32_t i = 0; i < table_count(found); i++) {
        label each = *(const label *)table_at(found, i);
        each.name = blobs_at(texts, each.name)->extra;
        names->labels[i] = each;
        add_occurrence(&names->entries[each.name], blobs_slice(&names->dsos, each.dso), each.kinds);
    }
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
