/* Starts the record that a header announces. The one before has been ended. */
#include "parse/payload.h"
#include "read/reader.h"

void pfi_count_losses(pf_profile *p, losses lost) {
    add_saturating(&p->model.ledger.lost_events, lost.events);
    add_saturating(&p->model.ledger.lost_chunks, lost.chunks);
}

static pf_status store_mapping(model *m, pf_slice record, int32_t vm) {
    pf_mapping parsed;
    if (!pfi_parse_mapping(record, &parsed)) return PF_OK;
    mapping key = {.start = parsed.start,
                   .length = parsed.length,
                   .file_offset = parsed.file_offset,
                   .path = store_string(m, parsed.path),
                   .build_id = store_string(m, parsed.build_id),
                   .pid = parsed.pid,
                   .tid = parsed.tid,
                   .vm = vm};
    return status_of_memory(key.path != PF_NONE && key.build_id != PF_NONE &&
                            pfi_table_intern(&m->mappings, &key) != PF_NONE);
}

static pf_status read_side_band(pf_profile *p, const header_body *body, uint32_t task_index,
                                int32_t tid) {
    model *m = &p->model;
    losses lost;
    if (m->keep & PF_KEEP_LOCATIONS)
        RETURN_UNLESS_OK(store_mapping(m, body->rest, model_task(m, task_index)->vm));
    if (m->keep & PF_KEEP_WAITS) RETURN_UNLESS_OK(pfi_read_switch_record(p, body, task_index, tid));
    if (pfi_parse_losses(body->rest, &lost)) pfi_count_losses(p, lost);
    p->input.state = AFTER_SIDE_BAND;
    return PF_OK;
}

pf_status pfi_open_sample(pf_profile *p, const header_body *body, uint32_t task_index,
                          int32_t tid) {
    if (body->period_overflows) return PF_ERR_WEIGHT_OVERFLOW;
    /* The rest is read when the sample ends: only then is it known not to have a call chain. */
    pf_slice text = body->rest;
    if (body->event.len > 0)
        text = (pf_slice){body->event.ptr,
                          (size_t)(body->rest.ptr - body->event.ptr) + body->rest.len};
    if (!pfi_buffer_set(p->model.workspace, &p->held, text)) return PF_NEED_MEMORY;
    bool is_trace = body->kind == RECORD_SYSCALL || body->kind == RECORD_TRACE_EVENT;
    p->input.sample = (open_sample){
        .kind = body->kind,
        .task = task_index,
        .event = PF_NONE,
        .stack = PF_NONE,
        .tid = tid,
        .time_ns = body->time_ns,
        .period = body->period,
        .duration_ns = body->duration_ns,
        .event_length = (uint32_t)body->event.len,
        .rest_start = (uint32_t)(text.len - body->rest.len),
        .dialect = is_trace ? DIALECT_TRACE_FRAME : DIALECT_FRAME,
        .has_period = body->has_period,
        .expects_srcline = true,
    };
    if (body->kind == RECORD_SAMPLE) watch_time(p, body->time_ns);
    p->input.order_matters |= body->kind == RECORD_DEFERRED_CHAIN;
    p->input.state = AFTER_HEADER;
    return PF_OK;
}

pf_status pfi_open_known_record(pf_profile *p, const header_body *body, uint32_t task_index,
                                int32_t tid) {
    if (body->kind == RECORD_SIDE_BAND)
        RETURN_UNLESS_OK(read_side_band(p, body, task_index, tid));
    else if (body->kind == RECORD_NO_SAMPLE)
        p->input.state = BETWEEN_RECORDS;
    else
        RETURN_UNLESS_OK(pfi_open_sample(p, body, task_index, tid));
    p->input.format = PF_FORMAT_PERF;
    p->input.has_records = true;
    return PF_OK;
}

pf_status pfi_open_record(pf_profile *p, const header *head) {
    uint32_t task_index = pfi_store_task(&p->model, &head->origin);
    if (task_index == PF_NONE) return PF_NEED_MEMORY;
    p->input.starts_with_header |= p->input.line == 0 && head->repeatable;
    return pfi_open_known_record(p, &head->body, task_index, head->origin.tid);
}
