/* Numbers names in bytewise order, and looks them up. */
#include "view/names.h"

#include "view/sort.h"

#define PREFETCH_AHEAD 16u

static void add_occurrence(const pf_names *names, name_entry *entry, const spelled_label *each) {
    entry->any_kinds |= (uint16_t)each->kinds;
    entry->common_kinds &= (uint16_t)each->kinds;
    if (each->dso != NO_DSO &&
        (entry->dso == NO_DSO || slice_compare(blobs_slice(&names->dsos, each->dso),
                                               blobs_slice(&names->dsos, entry->dso)) < 0))
        entry->dso = each->dso;
}

_Static_assert(sizeof(name_entry) >= sizeof(sorted_text), "the sort borrows the entries");

/* The sort brings equal names together, so they need no hashing to become one. */
bool pfi_number_names(pf_workspace *workspace, pf_names *names, const item_list *spelled) {
    names->entries = TAKE(workspace, name_entry, spelled->count);
    names->labels = TAKE(workspace, label, spelled->count);
    if (!names->entries || !names->labels) return false;

    size_t mark = pf_workspace_used(workspace);
    const sorted_text *sorted = pfi_sort_texts(workspace, spelled, names->entries);
    if (!sorted) return false;
    for (uint32_t i = 0; i < spelled->count; i++) {
        if (i + PREFETCH_AHEAD < spelled->count) {
            prefetch(list_at(spelled, sorted[i + PREFETCH_AHEAD].item));
            prefetch(&names->labels[sorted[i + PREFETCH_AHEAD].item]);
        }
        const spelled_label *each = list_at(spelled, sorted[i].item);
        if (!sorted[i].repeats)
            names->entries[names->count++] =
                (name_entry){.text = spelled_text(each), .common_kinds = UINT16_MAX};
        uint32_t name = names->count - 1;
        names->labels[sorted[i].item] = (label){name, each->dso, each->kinds};
        add_occurrence(names, &names->entries[name], each);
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
    return (pf_name){entry->text, blobs_slice(&names->dsos, entry->dso), entry->any_kinds};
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
