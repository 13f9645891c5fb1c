/* The report of `perf lock contention`. A row is held until the frames of -v have followed it. */
#include "read/reader.h"

#define KERNEL_HALF (UINT64_C(1) << 63)

bool pfi_starts_lock_report(pf_slice line) {
    report_layout layout = DEFAULT_REPORT_LAYOUT;
    report_row parsed;
    return pfi_parse_report_heading(line, &layout) || pfi_parse_report_row(line, &layout, &parsed);
}

/* The report prints no dso, so only the address tells kernel code. */
static pf_status push_report_frame(pf_profile *p, const parsed_frame *frame) {
    uint32_t index =
        pfi_store_frame(&p->model, frame, frame->address >= KERNEL_HALF ? FRAME_KERNEL : 0);
    return index == PF_NONE ? PF_NEED_MEMORY : pfi_push_frame(p, index);
}

static pf_status push_name(pf_profile *p, pf_slice name) {
    if (name.len == 0) return PF_OK;
    uint32_t index = pfi_store_verbatim_frame(&p->model, name);
    return index == PF_NONE ? PF_NEED_MEMORY : pfi_push_frame(p, index);
}

static pf_slice without_offset(pf_slice caller) {
    parsed_frame frame = {0};
    pfi_parse_symbol_and_dso(caller, &frame);
    return frame.symbol;
}

static pf_status push_listed_frames(pf_profile *p, pf_slice list) {
    while (list.len > 0) {
        size_t end = pfi_slice_find(list, SLICE(": 0x"));
        parsed_frame frame;
        if (pfi_parse_report_frame(end == NOT_FOUND ? list : slice_first(list, end), &frame))
            RETURN_UNLESS_OK(push_report_frame(p, &frame));
        list = slice_from(list, end == NOT_FOUND ? list.len : end + 1);
    }
    return PF_OK;
}

static pf_status push_row_frames(pf_profile *p, const report_row *parsed) {
    RETURN_UNLESS_OK(push_listed_frames(p, parsed->stack));
    if (p->input.sample.depth == 0) {
        RETURN_UNLESS_OK(push_name(p, without_offset(parsed->caller)));
        RETURN_UNLESS_OK(push_name(p, parsed->name.len > 0 ? parsed->name : parsed->address_text));
    }
    return push_name(p, parsed->type);
}

static pf_status count_row(pf_profile *p, const report_row *parsed) {
    model *m = &p->model;
    open_sample *sample = &p->input.sample;
    sample_origin origin = NO_ORIGIN;
    origin.comm = parsed->comm;
    origin.tid = parsed->tid;
    cell_key key = {.event = pfi_store_event(m, SLICE("lock-contention"), EVENT_LOCK_REPORT),
                    .task = pfi_store_task(m, &origin),
                    .stack = pfi_store_stack(m, sample_frames(p), sample->depth),
                    .lock = pfi_store_lock(m, parsed->address, parsed->type, parsed->name,
                                           without_offset(parsed->caller))};
    if (key.event == PF_NONE || key.task == PF_NONE || key.stack == PF_NONE || key.lock == PF_NONE)
        return PF_NEED_MEMORY;
    tally amount = {parsed->values[COLUMN_CONTENDED], parsed->values[COLUMN_TOTAL],
                    parsed->values[COLUMN_MAX], PF_NO_TIME};
    /* The row is both an ordinary sample, so that it shows by default, and a lock wait. */
    if (sample->steps_done == 0) RETURN_UNLESS_OK(pfi_count(m, &key, amount));
    sample->steps_done = 1;
    key.measure = MEASURE_LOCK_WAIT;
    return pfi_count(m, &key, amount);
}

pf_status pfi_end_report_row(pf_profile *p) {
    if (!in_sample(p)) return PF_OK;
    report_row parsed;
    pfi_parse_report_row(buffer_slice(&p->held), &p->input.report, &parsed);
    uint32_t printed_depth = p->input.sample.depth;
    pf_status status = push_row_frames(p, &parsed);
    if (status == PF_OK) status = count_row(p, &parsed);
    p->input.sample.depth = printed_depth;
    if (status == PF_OK) p->input.state = BETWEEN_RECORDS;
    return status;
}

pf_status pfi_read_report_line(pf_profile *p, pf_slice line) {
    parsed_frame frame;
    if (slice_trim(line).len == 0) return PF_OK;
    if (in_sample(p) && pfi_parse_report_frame(line, &frame)) return push_report_frame(p, &frame);
    RETURN_UNLESS_OK(pfi_end_report_row(p));
    report_row parsed;
    if (pfi_ends_report(line)) {
        p->input.state = IN_SUMMARY;
    } else if (p->input.state == IN_SUMMARY || pfi_parse_report_heading(line, &p->input.report)) {
        return PF_OK;
    } else if (pfi_parse_report_row(line, &p->input.report, &parsed) &&
               parsed.values[COLUMN_CONTENDED] > 0) {
        if (!pfi_buffer_set(p->model.workspace, &p->held, line)) return PF_NEED_MEMORY;
        p->input.sample = (open_sample){.dialect = DIALECT_NONE};
        p->input.state = AFTER_HEADER;
    } else {
        pfi_skip_line(p, p->input.line + 1, line);
    }
    return PF_OK;
}
