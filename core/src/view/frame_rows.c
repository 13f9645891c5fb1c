/* Rows for functions and dsos. A path counts once for a row, however often it passes through. */
#include "view/tables.h"

typedef struct {
    const pf_view *view;
    pf_grouping by;
    pf_name_set names;
    pf_table_row *rows; /* by name or by dso */
    uint32_t *counted;  /* for each row, the last path that counted, plus one */
} frame_counter;

static bool is_chosen(const frame_counter *counter, const label *frame) {
    return frame && counter->names[frame->name];
}

/* The frame that a call counts for, or NULL. The outermost frame has no caller. */
static const label *credited_frame(const frame_counter *counter, const label *caller,
                                   const label *callee, bool is_leaf) {
    if (counter->by == PF_BY_CALLER) return is_chosen(counter, callee) ? caller : NULL;
    if (counter->by == PF_BY_CALLEE) return is_chosen(counter, caller) ? callee : NULL;
    /* A comm is no function, but it has to stand for a sample without frames. */
    if (callee->kinds & PF_KIND_ROOT && !is_leaf) return NULL;
    return !counter->names || is_chosen(counter, callee) ? callee : NULL;
}

static void count_path(const frame_counter *counter, uint32_t index) {
    const pf_view *view = counter->view;
    pf_amount current = path_amount(view, CURRENT, index);
    pf_amount baseline = path_amount(view, BASELINE, index);
    if (amount_is_empty(current) && amount_is_empty(baseline)) return;
    const label *caller = NULL;
    for (uint32_t at = 0, last = view->paths[index].depth - 1; at <= last; at++) {
        const label *callee = path_label(view, index, view->reversed ? last - at : at);
        const label *credited = credited_frame(counter, caller, callee, at == last);
        caller = callee;
        if (!credited) continue;
        uint32_t key = counter->by == PF_BY_DSO ? credited->dso : credited->name;
        pf_table_row *sums = &counter->rows[key];
        if (at == last) {
            amount_add(&sums->self, current);
            amount_add(&sums->baseline_self, baseline);
        }
        if (counter->counted[key] == index + 1) continue;
        counter->counted[key] = index + 1;
        amount_add(&sums->total, current);
        amount_add(&sums->baseline_total, baseline);
    }
}

pf_status pfi_rows_by_frame(pf_workspace *workspace, const pf_view *view,
                            const pf_table_options *options, row_list *list) {
    bool by_dso = options->by == PF_BY_DSO;
    if (!by_dso && options->by != PF_BY_FUNCTION && !options->names) return PF_ERR_ARGUMENT;
    const pf_names *names = view->names;
    uint32_t key_count = by_dso ? blobs_count(&names->dsos) : names->count;
    frame_counter counter = {.view = view, .by = options->by};
    counter.names = by_dso ? NULL : options->names;
    counter.rows = TAKE_ZEROED(workspace, pf_table_row, key_count);
    counter.counted = TAKE_ZEROED(workspace, uint32_t, key_count);
    if (!counter.rows || !counter.counted) return PF_NEED_MEMORY;
    for (uint32_t i = 0; i < view->path_count; i++) count_path(&counter, i);

    *list = (row_list){.rows = counter.rows};
    for (uint32_t key = 0; key < key_count; key++) {
        if (counter.counted[key] == 0) continue;
        pf_table_row kept = counter.rows[key];
        kept.label = by_dso ? blobs_slice(&names->dsos, key) : names->entries[key].text;
        kept.name = by_dso ? PF_NONE : key;
        kept.id = PF_NO_ID;
        list->rows[list->count++] = kept;
    }
    return PF_OK;
}
