/* Folded text. Whether an input is folded text at all, and whether its lines have one weight or
 * two, is only known at its end, so its lines are staged until then. */
#include "parse/folded.h"

#include "read/reader.h"

typedef struct {
    uint32_t stack, unused; /* with the next, the key */
    uint64_t line;          /* 0 unless rows are kept, so that equal stacks share an entry */
    uint64_t samples, weight, max_weight;
} staged_stack;

void pfi_init_folded(pf_profile *p, hash_key key) {
    p->folded =
        (folded_staging){.stacks = pfi_table_of(p->model.workspace, key, sizeof(staged_stack),
                                                offsetof(staged_stack, samples))};
}

/* Stores the names of `text`, which are root first, as a stack. */
static pf_status store_names(pf_profile *p, pf_slice text, uint32_t *stack) {
    size_t depth = 1;
    for (pf_slice rest = text; pfi_slice_skip_past(&rest, SLICE(";"));) depth++;
    if (depth > PF_MAX_STACK_FRAMES) return PF_ERR_STACK_TOO_DEEP;
    p->scratch_frames.len = 0;
    if (!pfi_buffer_reserve(p->model.workspace, &p->scratch_frames, depth * sizeof(uint32_t)))
        return PF_NEED_MEMORY;
    uint32_t *frames = buffer_indexes(&p->scratch_frames);
    for (size_t i = depth; i-- > 0;) {
        frames[i] = pfi_store_verbatim_frame(&p->model, pfi_slice_take_until(&text, ';'));
        if (frames[i] == PF_NONE) return PF_NEED_MEMORY;
    }
    *stack = pfi_store_stack(&p->model, frames, depth);
    return status_of_memory(*stack != PF_NONE);
}

static pf_status stage(pf_profile *p, pf_slice names, pf_slice number) {
    folded_staging *staging = &p->folded;
    scaled_weight scaled = pfi_scale_weight(number, p->options.factor);
    staged_stack key = {.line = p->model.keep & PF_KEEP_ROWS ? p->input.line : 0};
    RETURN_UNLESS_OK(store_names(p, names, &key.stack));
    uint32_t index = pfi_table_intern(&staging->stacks, &key);
    if (index == PF_NONE) return PF_NEED_MEMORY;
    if (scaled.overflows ||
        __builtin_add_overflow(staging->weight, scaled.weight, &staging->weight))
        return PF_ERR_WEIGHT_OVERFLOW;
    staged_stack *staged = table_at(&staging->stacks, index);
    staged->samples++;
    staged->weight += scaled.weight;
    if (scaled.weight > staged->max_weight) staged->max_weight = scaled.weight;
    staging->rounded_weights += scaled.rounded;
    return PF_OK;
}

static bool has_second_column(pf_slice names) {
    pf_slice number;
    return pfi_take_weight_column(&names, &number) && !slice_ends_with(names, SLICE(";"));
}

pf_status pfi_stage_folded_line(pf_profile *p, pf_slice line) {
    folded_staging *staging = &p->folded;
    pf_slice names = slice_trim_end(slice_from(line, slice_span(line, is_space))), number;
    if (names.len == 0) return PF_OK;
    if (!pfi_take_weight_column(&names, &number) ||
        (p->input.format == PF_FORMAT_DIFFERENTIAL && !has_second_column(names))) {
        staging->other_lines++;
        pfi_add_note(&staging->notes, (pf_note){.line = p->input.line + 1, .text = line});
        return PF_OK;
    }
    pf_status status = staging->error == PF_OK ? stage(p, names, number) : PF_OK;
    /* A limit is no matter if this turns out to be a program's output before a profile. */
    if (status == PF_NEED_MEMORY || (status != PF_OK && p->input.format != PF_FORMAT_AUTO))
        return status;
    if (status != PF_OK) {
        staging->error = status;
        staging->error_line = p->input.line + 1;
    }
    size_t separator = slice_find_byte(names, ';');
    staging->lines++;
    staging->lines_with_callers +=
        separator != NOT_FOUND && !slice_starts_with(slice_from(names, separator), SLICE("; "));
    staging->perf_lines += separator == NOT_FOUND && pfi_ends_in_payload(line);
    staging->has_one_column |= !has_second_column(names);
    return PF_OK;
}

/* Prose can end some of its lines in a number, but few that have callers before it. */
static bool is_folded_text(const folded_staging *staging) {
    return staging->lines > 2 * staging->perf_lines &&
           (staging->lines >= 4 * staging->other_lines ||
            2 * staging->lines_with_callers >= staging->other_lines);
}

/* The first of two columns was staged as the end of the leaf's name. */
static pf_status split_baseline(pf_profile *p, uint32_t *stack, scaled_weight *baseline) {
    model *m = &p->model;
    stack_frames staged = model_stack(m, *stack);
    pf_slice leaf = model_string(m, model_frame(m, staged.frames[0]).symbol), number;
    pfi_take_weight_column(&leaf, &number);
    *baseline = pfi_scale_weight(number, p->options.factor);
    uint32_t frame = pfi_store_verbatim_frame(m, leaf);
    if (frame == PF_NONE ||
        !pfi_buffer_set(m->workspace, &p->scratch_frames, blobs_slice(&m->stacks, *stack)))
        return PF_NEED_MEMORY;
    memcpy(p->scratch_frames.ptr, &frame, sizeof frame);
    *stack = pfi_store_stack(m, buffer_indexes(&p->scratch_frames),
                             p->scratch_frames.len / sizeof(uint32_t));
    return status_of_memory(*stack != PF_NONE);
}

static pf_status count_column(pf_profile *p, cell_key key, const staged_stack *staged,
                              bool is_baseline) {
    tally amount = {staged->samples, staged->weight, staged->max_weight, PF_NO_TIME};
    scaled_weight baseline = {0};
    key.stack = staged->stack;
    if (p->input.format == PF_FORMAT_DIFFERENTIAL)
        RETURN_UNLESS_OK(split_baseline(p, &key.stack, &baseline));
    if (!is_baseline) return pfi_count(&p->model, &key, amount);
    key.measure = MEASURE_BASELINE;
    amount.max_weight = baseline.weight;
    if (baseline.overflows ||
        __builtin_mul_overflow(baseline.weight, staged->samples, &amount.weight))
        return PF_ERR_WEIGHT_OVERFLOW;
    RETURN_UNLESS_OK(pfi_count(&p->model, &key, amount));
    if (baseline.rounded) p->folded.rounded_weights += staged->samples;
    return PF_OK;
}

static pf_status count_staged(pf_profile *p) {
    model *m = &p->model;
    folded_staging *staging = &p->folded;
    if (table_count(&staging->stacks) > 0) {
        cell_key key = {.event = pfi_store_event(m, SLICE("folded"), EVENT_FOLDED),
                        .task = pfi_store_task(m, &NO_ORIGIN),
                        .lock = PF_NONE};
        if (key.event == PF_NONE || key.task == PF_NONE) return PF_NEED_MEMORY;
        uint32_t columns = p->input.format == PF_FORMAT_DIFFERENTIAL ? 2 : 1;
        for (uint32_t *done = &staging->counted_columns;
             *done < columns * table_count(&staging->stacks); ++*done)
            RETURN_UNLESS_OK(count_column(p, key, table_at(&staging->stacks, *done / columns),
                                          *done % columns == 1));
    }
    add_saturating(&m->ledger.rounded_weights, staging->rounded_weights);
    p->input.unparsed_lines = staging->other_lines;
    p->notes = staging->notes;
    return PF_OK;
}

pf_status pfi_finish_folded(pf_profile *p) {
    folded_staging *staging = &p->folded;
    if (p->input.format == PF_FORMAT_AUTO && is_folded_text(staging))
        p->input.format = staging->has_one_column ? PF_FORMAT_FOLDED : PF_FORMAT_DIFFERENTIAL;
    if (p->input.format == PF_FORMAT_FOLDED || p->input.format == PF_FORMAT_DIFFERENTIAL) {
        p->model.ledger.error_line = staging->error_line;
        RETURN_UNLESS_OK(staging->error);
        RETURN_UNLESS_OK(count_staged(p));
    }
    pfi_table_clear(&staging->stacks);
    *staging = (folded_staging){.stacks = staging->stacks};
    return PF_OK;
}
