/* Adding to a model. As with its tables, PF_NONE and PF_NEED_MEMORY leave nothing changed that a
 * reader of the model could see. */
#ifndef PERFOLD_PROFILE_STORE_H
#define PERFOLD_PROFILE_STORE_H

#include "parse/frame.h"
#include "parse/header.h"
#include "profile/model.h"

/* Passes on any status but PF_OK. */
#define RETURN_UNLESS_OK(call)                                                                     \
    do {                                                                                           \
        pf_status status_ = (call);                                                                \
        if (status_ != PF_OK) return status_;                                                      \
    } while (0)

static inline pf_status status_of_memory(bool had_enough) {
    return had_enough ? PF_OK : PF_NEED_MEMORY;
}

/* For the counts that the input itself states, which are reported and never weighed. */
static inline void add_saturating(uint64_t *sum, uint64_t amount) {
    if (__builtin_add_overflow(*sum, amount, sum)) *sum = UINT64_MAX;
}

bool pfi_model_init(model *m, pf_workspace *workspace, uint32_t keep, hash_key key);

static inline uint32_t store_string(model *m, pf_slice text) {
    return text.len == 0 ? EMPTY_STRING : pfi_blobs_intern(&m->strings, text);
}

uint32_t pfi_store_raw_frame(model *m, raw_frame frame);
uint32_t pfi_store_stack(model *m, const uint32_t *frames, size_t depth);

/* `flags` are added to those that follow from the frame. */
uint32_t pfi_store_frame(model *m, const parsed_frame *frame, uint32_t flags);
/* The same, given what blobs_expect returned for its symbol. */
uint32_t pfi_store_expected_frame(model *m, const parsed_frame *frame, uint32_t flags,
                                  uint32_t symbol_hash);
uint32_t pfi_store_verbatim_frame(model *m, pf_slice name);
uint32_t pfi_dso_flags(pf_slice dso);
uint32_t pfi_store_task(model *m, const sample_origin *origin);
uint32_t pfi_find_event(const model *m, pf_slice name, event_source source);
uint32_t pfi_store_event(model *m, pf_slice name, event_source source);
uint32_t pfi_store_lock(model *m, uint64_t address, pf_slice type, pf_slice name, pf_slice caller);

uint32_t pfi_store_cell(model *m, cell_key key);

/* Some samples that share a cell. */
typedef struct {
    uint64_t samples, weight, max_weight;
    uint64_t time_ns;
} tally;

static inline tally tally_of_one(uint64_t weight, uint64_t time_ns) {
    return (tally){.samples = 1, .weight = weight, .max_weight = weight, .time_ns = time_ns};
}

/* Adds to a cell, to its event or kind of wait, to the ledger and to the rows: all or nothing. */
pf_status pfi_count_in_cell(model *m, uint32_t cell_index, tally amount);
pf_status pfi_count(model *m, const cell_key *key, tally amount);

/* Keeps the note if it is among the first PF_MAX_NOTES. */
void pfi_add_note(note_list *list, pf_note note_to_add);
pf_note pfi_note_at(const note_list *list, uint32_t index);

#endif
