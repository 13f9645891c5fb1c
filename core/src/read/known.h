/* The fast paths, for text like text that was read before. Each gives the answer that parsing
 * would, or leaves the input alone. */
#ifndef PERFOLD_READ_KNOWN_H
#define PERFOLD_READ_KNOWN_H

#include "read/reader.h"

/* known_headers.c */
pf_status pfi_open_known_header(pf_profile *p, pf_slice line, const known_header *known);
pf_status pfi_remember_header(pf_profile *p, pf_slice line, const header *head);

/* known_frames.c */
void pfi_read_known_frames(pf_profile *p, pf_slice *input);
bool pfi_remember_frame(pf_profile *p, pf_slice line, uint32_t frame);

/* new_frames.c */
/* Like take_known_lines. It also stops when memory runs out. */
size_t pfi_take_new_frames(pf_profile *p, pf_slice *input, uint32_t *frames, size_t limit);

/* known_records.c */
pf_status pfi_read_known_records(pf_profile *p, pf_slice *input);

#endif
