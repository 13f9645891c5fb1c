/* Under --no-merge-callchains a sample has its kernel frames and a cookie, and a later record has
 * the user frames for every sample with that cookie. */
#include "read/reader.h"

typedef struct {
    uint64_t cookie; /* the key */
    uint32_t first, last;
    bool has_entries;
} waiting_list;

typedef struct {
    measurement measured;
    uint32_t next;
} waiting_entry;

void pfi_init_deferred(pf_profile *p, hash_key key) {
    p->deferred = (deferred_samples){
        .cookies = pfi_table_of(p->model.workspace, key, sizeof(waiting_list), sizeof(uint64_t)),
        .entries = list_of(p->model.workspace, sizeof(waiting_entry)),
        .free_entry = PF_NONE,
    };
}

static waiting_entry *entry_at(const deferred_samples *deferred, uint32_t index) {
    return list_at(&deferred->entries, index);
}

static pf_status defer(deferred_samples *deferred, const measurement *measured) {
    uint32_t list_index = pfi_list_reserve(&deferred->entries, 1)
                              ? pfi_table_intern(&deferred->cookies, &measured->cookie)
                              : PF_NONE;
    if (list_index == PF_NONE) return PF_NEED_MEMORY;
    uint32_t index = deferred->free_entry;
    if (index == PF_NONE)
        index = deferred->entries.count++;
    else
        deferred->free_entry = entry_at(deferred, index)->next;
    *entry_at(deferred, index) = (waiting_entry){*measured, PF_NONE};
    waiting_list *list = table_at(&deferred->cookies, list_index);
    *(list->has_entries ? &entry_at(deferred, list->last)->next : &list->first) = index;
    list->last = index;
    list->has_entries = true;
    return PF_OK;
}

pf_status pfi_count_or_defer(pf_profile *p, const measurement *measured) {
    if (measured->has_cookie) return defer(&p->deferred, measured);
    return pfi_count(&p->model, &measured->key, tally_of_one(measured->weight, measured->time_ns));
}

static pf_status count_with_callers(pf_profile *p, const measurement *measured,
                                    stack_frames callers) {
    model *m = &p->model;
    cell_key key = measured->key;
    if (model_stack(m, key.stack).depth + callers.depth > PF_MAX_STACK_FRAMES)
        return PF_ERR_STACK_TOO_DEEP;
    pf_slice caller_bytes = {(const uint8_t *)callers.frames,
                             callers.depth * sizeof *callers.frames};
    if (!pfi_buffer_set(m->workspace, &p->scratch_frames, blobs_slice(&m->stacks, key.stack)) ||
        !pfi_buffer_append(m->workspace, &p->scratch_frames, caller_bytes))
        return PF_NEED_MEMORY;
    key.stack = pfi_store_stack(m, buffer_indexes(&p->scratch_frames),
                                p->scratch_frames.len / sizeof(uint32_t));
    return key.stack == PF_NONE
               ? PF_NEED_MEMORY
               : pfi_count(m, &key, tally_of_one(measured->weight, measured->time_ns));
}

static pf_status count_list(pf_profile *p, uint32_t list_index, stack_frames callers,
                            bool unfinished) {
    deferred_samples *deferred = &p->deferred;
    waiting_list *list = table_at(&deferred->cookies, list_index);
    while (list->first != PF_NONE) {
        uint32_t index = list->first;
        waiting_entry *entry = entry_at(deferred, index);
        RETURN_UNLESS_OK(count_with_callers(p, &entry->measured, callers));
        p->model.ledger.unfinished_chains +=
            unfinished && entry->measured.key.measure == MEASURE_PERIOD;
        list->first = entry->next;
        entry->next = deferred->free_entry;
        deferred->free_entry = index;
    }
    pfi_table_remove(&deferred->cookies, list_index);
    return PF_OK;
}

pf_status pfi_resolve_deferred(pf_profile *p, uint64_t cookie, stack_frames callers) {
    uint32_t list_index = pfi_table_find(&p->deferred.cookies, &cookie);
    return list_index == PF_NONE ? PF_OK : count_list(p, list_index, callers, false);
}

pf_status pfi_finish_deferred(pf_profile *p) {
    while (table_count(&p->deferred.cookies) > 0)
        RETURN_UNLESS_OK(count_list(p, 0, (stack_frames){0}, true));
    return PF_OK;
}
