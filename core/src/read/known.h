/* The fast paths, for text like text that was read before. Each gives the answer that parsing
 * would, or leaves the input alone. */
#ifndef PERFOLD_READ_KNOWN_H
#define PERFOLD_READ_KNOWN_H

#include "read/reader.h"

typedef struct {
    uint64_t time_ns, period;
    uint32_t task, event;
    int32_t tid;
    uint8_t event_start, event_end; /* in the line */
    bool has_period;
} known_header;

/* known_headers.c */
/* `readable` is how much of the input there is from the start of the line. */
bool pfi_match_header(const pf_profile *p, const uint8_t *start, size_t length, size_t readable,
                      known_header *known);
pf_status pfi_open_known_header(pf_profile *p, pf_slice line, const known_header *known);
pf_status pfi_remember_header(pf_profile *p, pf_slice line, const header *head);

/* known_frames.c */
void pfi_read_known_frames(pf_profile *p, pf_slice *input);
bool pfi_remember_frame(pf_profile *p, pf_slice line, uint32_t frame);

#define QUEUED_RECORDS 16u

typedef struct {
    known_header head;
    const uint8_t *start;
    uint32_t header_bytes; /* without the newline */
    uint32_t chain_tag;
} queued_record;

/* Records further on in the input of one call to pf_profile_feed. */
typedef struct {
    queued_record records[QUEUED_RECORDS];
    uint32_t next, count;
} record_queue;

/* known_records.c */
pf_status pfi_read_known_records(pf_profile *p, record_queue *queue, pf_slice *input);

#endif
