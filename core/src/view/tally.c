/* Reads the samples that a selection lets through. */
#include "view/view.h"

tally_reader pfi_tallies(const pf_view *view, int which) {
    const side *chosen = &view->sides[which];
    bool has_range = chosen->to_ns != 0;
    return (tally_reader){.view = view, .side = chosen, .by_row = has_range, .in_range = has_range};
}

/* Fills in the figures of the next cell or row, and returns its cell, or PF_NONE to skip it. */
static uint32_t read_figures(tally_reader *reader, tally *next) {
    const side *chosen = reader->side;
    uint32_t index = reader->next++;
    if (!reader->by_row) {
        const cell *whole = model_cell(chosen->source->model, index);
        next->amount = (pf_amount){whole->samples, whole->weight};
        next->max_weight = whole->max_weight;
        return index;
    }
    const row *one = model_row(chosen->source->model, index);
    next->amount = (pf_amount){one->samples, one->weight};
    next->max_weight = one->weight;
    next->time_ns = one->time_ns;
    bool outside = one->time_ns < chosen->from_ns || one->time_ns >= chosen->to_ns;
    return reader->in_range && outside ? PF_NONE : one->cell;
}

bool pfi_next_tally(tally_reader *reader, tally *next) {
    const side *chosen = reader->side;
    const model *m = chosen->source->model;
    uint32_t count = reader->by_row ? m->rows.count : table_count(&m->cells);
    while (chosen->selected && reader->next < count) {
        uint32_t index = read_figures(reader, next);
        if (index == PF_NONE || chosen->cell_misses[index] & ~reader->forgiven) continue;
        next->key = model_cell(m, index)->key;
        next->path = reader->view->path_of_stack[chosen->source->stack_of_cell[index]];
        /* A line of folded text stands for as many samples as it weighs. */
        if (chosen->weight == PF_WEIGHT_SAMPLES &&
            model_event(m, next->key.event)->source != EVENT_FOLDED)
            next->amount.weight = next->amount.samples;
        return true;
    }
    return false;
}

pf_status pfi_check_times(const named_profile *source) {
    if (pf_profile_ledger(source->profile).first_time_ns == PF_NO_TIME) return PF_ERR_NO_TIMES;
    if (pfi_model_has_delta_times(source->model)) return PF_ERR_DELTA_TIMES;
    return source->model->keep & PF_KEEP_ROWS ? PF_OK : PF_ERR_ARGUMENT;
}

pf_status pf_view_timeline(const pf_view *view, uint64_t from_ns, uint64_t step_ns,
                           pf_amount *spans, uint32_t count) {
    pf_status status =
        step_ns == 0 ? PF_ERR_ARGUMENT : pfi_check_times(view->sides[CURRENT].source);
    if (status != PF_OK) return status;
    for (uint32_t i = 0; i < count; i++) spans[i] = (pf_amount){0};
    tally_reader reader = {.view = view, .side = &view->sides[CURRENT], .by_row = true};
    for (tally next; pfi_next_tally(&reader, &next);) {
        if (next.time_ns < from_ns || next.time_ns == PF_NO_TIME) continue;
        uint64_t index = (next.time_ns - from_ns) / step_ns;
        if (index < count && !amount_add(&spans[index], next.amount)) return PF_ERR_WEIGHT_OVERFLOW;
    }
    return PF_OK;
}
