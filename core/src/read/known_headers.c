/* A thread's headers repeat up to their time. Remembering those bytes saves reading the comm and
 * the ids again; pfi_parse_header says when that is certain to give the same answer. */
#include "read/reader.h"

#define PREFIX_SLOTS 2048u
#define HEADERS_BEFORE_CACHING 8u /* a tiny profile is not worth the memory */
#define MAX_KNOWN_PREFIX_BYTES 52u

struct known_prefix {
    uint32_t task;
    int32_t tid;
    uint8_t start, dot, colon, unused; /* of the time; `colon` is 0 in a free slot */
    uint8_t bytes[MAX_KNOWN_PREFIX_BYTES];
};

static known_prefix *slot_for(const pf_profile *p, pf_slice line, time_span time) {
    return &p->prefixes[hash_bytes(p->model.strings.table.key, slice_first(line, time.start)) %
                        PREFIX_SLOTS];
}

pf_status pfi_read_known_header(pf_profile *p, pf_slice line, bool *known) {
    if (!p->prefixes || line.len <= PADDED_COMM_COLUMNS || line.ptr[0] == '\t') return PF_OK;
    size_t colon = slice_find_byte(slice_from(line, PADDED_COMM_COLUMNS), ':');
    time_span time;
    if (colon == NOT_FOUND || !pfi_find_time(line, PADDED_COMM_COLUMNS + colon, &time))
        return PF_OK;
    const known_prefix *slot = slot_for(p, line, time);
    if (slot->colon != time.colon || slot->dot != time.dot || slot->start != time.start ||
        memcmp(slot->bytes, line.ptr, time.start) != 0)
        return PF_OK;
    *known = true;
    RETURN_UNLESS_OK(pfi_end_sample(p));
    header_body body;
    pfi_parse_from_time(line, time, &body);
    return pfi_open_known_record(p, &body, slot->task, slot->tid);
}

pf_status pfi_remember_header(pf_profile *p, pf_slice line, const header *head) {
    time_span time = head->time;
    if (p->options.no_caches || !head->repeatable || time.start > MAX_KNOWN_PREFIX_BYTES ||
        time.colon > UINT8_MAX)
        return PF_OK;
    if (!p->prefixes && ++p->headers_parsed < HEADERS_BEFORE_CACHING) return PF_OK;
    if (!p->prefixes) p->prefixes = TAKE_ZEROED(p->model.workspace, known_prefix, PREFIX_SLOTS);
    uint32_t task_index = pfi_store_task(&p->model, &head->origin);
    if (!p->prefixes || task_index == PF_NONE) return PF_NEED_MEMORY;
    known_prefix *slot = slot_for(p, line, time);
    *slot = (known_prefix){.task = task_index,
                           .tid = head->origin.tid,
                           .start = (uint8_t)time.start,
                           .dot = (uint8_t)time.dot,
                           .colon = (uint8_t)time.colon};
    memcpy(slot->bytes, line.ptr, time.start);
    return PF_OK;
}
