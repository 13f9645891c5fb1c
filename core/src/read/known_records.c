/* In many profiles most samples have a known header, a known leaf and callers that were seen
 * before, whole. Those are counted at once, with no look at their lines. */
#include "read/counting.h"
#include "read/known.h"

#define BATCH_RECORDS 32u

_Static_assert(NO_CALLERS == EMPTY_STACK && DIALECT_FRAME == 0, "the kernel relies on these");

/* Callers that do not repay their upkeep would otherwise pile up for as long as the input lasts. */
static void count_miss(text_cache *callers) {
    if (cache_count_miss(callers)) pfi_cache_forget(callers);
}

static uint32_t store_with_leaf(pf_profile *p, stack_frames like, uint32_t leaf) {
    uint32_t depth = like.depth > 0 ? like.depth : 1;
    if (!pfi_buffer_reserve(p->model.workspace, &p->frames, depth * sizeof leaf)) return PF_NONE;
    memcpy(sample_frames(p), like.frames, like.depth * sizeof leaf);
    sample_frames(p)[p->options.root_first ? depth - 1 : 0] = leaf;
    return pfi_store_stack(&p->model, sample_frames(p), depth);
}

/* The cache holds an earlier stack with these callers. Its leaf is replaced if it differs, which
 * is seldom: a return address mostly leads to one function. */
static HOT_INLINE uint32_t stack_of(pf_profile *p, const known_record *record) {
    stack_frames like = model_stack(&p->model, record->callers);
    if (like.depth > 0 && like.frames[p->options.root_first ? like.depth - 1 : 0] == record->leaf)
        return record->callers;
    leaf_change *recent =
        &p->recent_leaf_changes[(61 * record->callers + record->leaf) % RECENT_LEAF_CHANGES];
    if (recent->stack == record->callers && recent->leaf == record->leaf &&
        recent->result != EMPTY_STACK)
        return recent->result;
    uint32_t stack = store_with_leaf(p, like, record->leaf);
    if (stack != PF_NONE) *recent = (leaf_change){record->callers, record->leaf, stack};
    return stack;
}

static HOT_INLINE pf_status count_record(pf_profile *p, const known_record *record) {
    const known_header *head = &record->head;
    uint32_t stack = stack_of(p, record);
    if (stack == PF_NONE) return PF_NEED_MEMORY;
    uint64_t lines = model_stack(&p->model, stack).depth + 2;
    pf_status status = count_period(p, head->event, head->task, stack, head->period, head->time_ns);
    if (status != PF_OK) {
        /* An error is found where a sample ends. */
        if (status != PF_NEED_MEMORY) p->input.line += lines - 1;
        return status;
    }
    model_event(&p->model, head->event)->has_periods |= head->has_period;
    watch_time(p, head->time_ns);
    p->input.previous_stack = stack;
    p->input.line += lines;
    p->input.state = BETWEEN_RECORDS;
    return PF_OK;
}

/* Starts the record as usual. Its callers are remembered once each line is known to be a frame. */
static pf_status learn_record(pf_profile *p, const known_record *record, pf_slice *input) {
    count_miss(&p->known.callers);
    RETURN_UNLESS_OK(
        pfi_open_known_header(p, slice_first(*input, record->header_bytes - 1), &record->head));
    p->input.line++;
    *input = slice_from(*input, record->header_bytes);
    const uint8_t *end = input->ptr + record->chain_bytes;
    if (record->chain_bytes == 0) return PF_OK;
    pfi_read_known_frames(p, input);
    if (input->ptr != end || record->callers != PF_NONE) return PF_OK;
    RETURN_UNLESS_OK(pfi_finish_frames(p));
    return status_of_memory(pfi_cache_add(&p->known.callers, p->model.workspace,
                                          end - tag_length(record->callers_tag),
                                          record->callers_tag, p->input.sample.stack));
}

static inline bool may_begin_wait(const model *m, const known_record *record) {
    return (m->keep & PF_KEEP_WAITS) && model_event(m, record->head.event)->role != ROLE_NONE;
}

pf_status pfi_read_known_records(pf_profile *p, pf_slice *input) {
    known_text *known = &p->known;
    if (!known->headers || !known->lines.slots || (p->model.keep & PF_KEEP_LOCATIONS) ||
        cache_rests(&known->callers))
        return PF_OK;
    known_record records[BATCH_RECORDS];
    /* Batches start small, since what follows a wait in one is matched again. */
    for (size_t batch = 1;; batch = batch < BATCH_RECORDS ? 2 * batch : batch) {
        size_t count = p->kernel.match_records(known, input->ptr, input->len, records, batch);
        if (batch == 1 && (count == 0 || may_begin_wait(&p->model, records)))
            count_miss(&known->callers);
        for (const known_record *record = records; record < records + count; record++) {
            if (may_begin_wait(&p->model, record)) return PF_OK;
            if (!record_is_all_known(record)) return learn_record(p, record, input);
            RETURN_UNLESS_OK(count_record(p, record));
            cache_count_hits(&known->callers, 1);
            *input = slice_from(*input, record->header_bytes + record->chain_bytes + 1);
        }
        if (count < batch) return PF_OK;
    }
}
