/* In many profiles most samples have a known header and a call chain that was seen before, whole.
 * Those are counted at once, with no look at their lines.
 *
 * The chains in the cache are far away in memory. So this reads some records ahead, and asks for
 * each chain before it is compared. */
#include "read/known.h"

#define PREFETCH_AHEAD 2u
#define NEAR_BYTES (256u << 10) /* stay in the processor's own cache */

static inline bool is_far_away(const text_cache *chains) {
    return chains->text_bytes > NEAR_BYTES;
}

/* Chains that do not repay their upkeep would otherwise pile up for as long as the input lasts. */
static void count_miss(text_cache *chains) {
    if (cache_count_miss(chains)) pfi_cache_forget(chains);
}

static inline const uint8_t *chain_of(const queued_record *record) {
    return record->start + record->header_bytes + 1;
}

/* To the end of the blank line. */
static inline size_t record_bytes(const queued_record *record) {
    return record->header_bytes + 1 + tag_length(record->chain_tag) + 1;
}

static inline bool queue_record(const pf_profile *p, const uint8_t *start, size_t readable,
                                queued_record *record) {
    size_t length = p->kernel.find_newline(start, readable);
    if (length == NOT_FOUND || !pfi_match_header(p, start, length, readable, &record->head))
        return false;
    bool may_begin_wait = (p->model.keep & PF_KEEP_WAITS) &&
                          model_event(&p->model, record->head.event)->role != ROLE_NONE;
    const uint8_t *chain = start + length + 1;
    readable -= length + 1;
    if (may_begin_wait || readable == 0 || chain[0] != '\t') return false;
    uint64_t hash = 0;
    size_t chain_bytes = p->kernel.measure_paragraph(chain, readable, &hash);
    if (!cache_holds_length(chain_bytes)) return false;
    record->start = start;
    record->header_bytes = (uint32_t)length;
    record->chain_tag = cache_tag(hash + load_word(chain + 9), chain_bytes, DIALECT_FRAME);
    return true;
}

static inline void prefetch_chain(const text_cache *chains, uint32_t tag) {
    const cache_slot *slot = cache_likely_slot(chains, tag);
    if (slot->tag != tag) return;
    for (size_t at = 0; at < tag_length(tag); at += BLOCK_BYTES) prefetch(slot->text + at);
}

static void fill_queue(const pf_profile *p, record_queue *queue, const pf_slice *input) {
    const text_cache *chains = &p->chains;
    queued_record *records = queue->records;
    uint32_t count = 0;
    for (size_t at = 0; count < QUEUED_RECORDS &&
                        queue_record(p, input->ptr + at, input->len - at, &records[count]);) {
        if (HAS_PREFETCH && is_far_away(chains))
            prefetch(cache_bucket(chains, records[count].chain_tag));
        at += record_bytes(&records[count++]);
    }
    queue->next = 0;
    queue->count = count;
    /* Hints go a little ahead of each use, but the loads that replace them go all at once. */
    if (HAS_PREFETCH || !is_far_away(chains)) return;
    for (uint32_t i = 0; i < count; i++) prefetch(cache_bucket(chains, records[i].chain_tag));
    for (uint32_t i = 0; i < count; i++) prefetch_chain(chains, records[i].chain_tag);
}

static inline pf_status count_record(pf_profile *p, const known_header *head, uint32_t stack) {
    uint64_t lines = model_stack(&p->model, stack).depth + 2;
    pf_status status = pfi_count_period(p, head->event, head->task, stack,
                                        tally_of_one(head->period, head->time_ns));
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

/* Starts the record as usual. Its chain is remembered once each line is known to be a frame. */
static pf_status learn_record(pf_profile *p, const queued_record *record, pf_slice *input) {
    count_miss(&p->chains);
    RETURN_UNLESS_OK(
        pfi_open_known_header(p, slice_first(*input, record->header_bytes), &record->head));
    p->input.line++;
    *input = slice_from(*input, record->header_bytes + 1);
    pfi_read_known_frames(p, input);
    if (input->ptr != chain_of(record) + tag_length(record->chain_tag)) return PF_OK;
    RETURN_UNLESS_OK(pfi_finish_frames(p));
    return status_of_memory(pfi_cache_add(&p->chains, p->model.workspace, chain_of(record),
                                          record->chain_tag, p->input.sample.stack));
}

pf_status pfi_read_known_records(pf_profile *p, record_queue *queue, pf_slice *input) {
    text_cache *chains = &p->chains;
    if (!p->known_headers || (p->model.keep & PF_KEEP_LOCATIONS) || cache_rests(chains))
        return PF_OK;
    for (bool is_first = true; input->len > 0; is_first = false) {
        if (queue->next == queue->count || queue->records[queue->next].start != input->ptr) {
            fill_queue(p, queue, input);
            if (queue->count == 0 && is_first) count_miss(chains);
            if (queue->count == 0) break;
        }
        const queued_record *record = &queue->records[queue->next++];
        if (HAS_PREFETCH && is_far_away(chains) && queue->count - queue->next >= PREFETCH_AHEAD)
            prefetch_chain(chains, record[PREFETCH_AHEAD].chain_tag);
        uint32_t stack = pfi_cache_find(chains, chain_of(record), record->chain_tag);
        if (stack == PF_NONE) return learn_record(p, record, input);
        RETURN_UNLESS_OK(count_record(p, &record->head, stack));
        cache_count_hits(chains, 1);
        *input = slice_from(*input, record_bytes(record));
    }
    return PF_OK;
}
