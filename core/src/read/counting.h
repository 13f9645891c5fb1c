/* Counts an ordinary sample, mostly without looking its cell up. */
#ifndef PERFOLD_READ_COUNTING_H
#define PERFOLD_READ_COUNTING_H

#include "profile/counting.h"
#include "read/reader.h"

static HOT_INLINE pf_status count_period(pf_profile *p, uint32_t event_index, uint32_t task_index,
                                         uint32_t stack, uint64_t period, uint64_t time_ns) {
    model *m = &p->model;
    cell_key key = {.measure = MEASURE_PERIOD,
                    .event = event_index,
                    .task = task_index,
                    .stack = stack,
                    .lock = PF_NONE};
    if (!FAVOURS_SPEED) return pfi_count(m, &key, tally_of_one(period, time_ns));
    uint32_t *guess =
        &p->recent_cells[(stack + 601 * task_index + 149 * event_index) % RECENT_CELLS];
    const cell_key *guessed = p->options.no_caches || *guess >= table_count(&m->cells)
                                  ? NULL
                                  : &model_cell(m, *guess)->key;
    if (!guessed || guessed->stack != stack || guessed->task != task_index ||
        guessed->event != event_index || guessed->measure != MEASURE_PERIOD) {
        *guess = pfi_store_cell(m, key);
        if (*guess == PF_NONE) return PF_NEED_MEMORY;
    }
    return count_in_cell(m, key, *guess, tally_of_one(period, time_ns));
}

#endif
