/* Collects the open sample's frames, and counts it when it ends. */
#include "parse/payload.h"
#include "read/counting.h"

/* Ending a sample changes several things, and can run out of memory between them. */
enum {
    NOTHING_DONE,
    FRAMES_IN_ORDER,
    COUNTED,
    WAITS_ENDED
};

pf_status pfi_push_frame(pf_profile *p, uint32_t frame) {
    open_sample *sample = &p->input.sample;
    if (sample->depth == PF_MAX_STACK_FRAMES) return PF_ERR_STACK_TOO_DEEP;
    p->frames.len = sample->depth * sizeof frame;
    if (!pfi_buffer_reserve(p->model.workspace, &p->frames, p->frames.len + sizeof frame))
        return PF_NEED_MEMORY;
    sample_frames(p)[sample->depth++] = frame;
    sample->expects_srcline = sample->last_line_is_frame = true;
    p->input.state = IN_CHAIN;
    return PF_OK;
}

static uint32_t with_srcline(model *m, uint32_t frame, uint32_t srcline, bool inlined) {
    if (frame == PF_NONE || (srcline == EMPTY_STRING && !inlined)) return frame;
    raw_frame changed = model_frame(m, frame);
    changed.srcline = srcline;
    /* "(inlined)" takes the dso's place, wherever it is printed. */
    if (inlined) changed.flags |= FRAME_INLINED | FRAME_HAS_DSO;
    return pfi_store_raw_frame(m, changed);
}

pf_status pfi_add_srcline(pf_profile *p, const parsed_srcline *srcline) {
    model *m = &p->model;
    open_sample *sample = &p->input.sample;
    uint32_t location =
        m->keep & PF_KEEP_SRCLINES ? store_string(m, srcline->location) : EMPTY_STRING;
    if (location == PF_NONE) return PF_NEED_MEMORY;
    if (sample->depth == 0) {
        sample->leaf_srcline = location;
        sample->leaf_inlined = srcline->inlined;
    } else {
        uint32_t *last = &sample_frames(p)[sample->depth - 1];
        uint32_t changed = with_srcline(m, *last, location, srcline->inlined);
        if (changed == PF_NONE) return PF_NEED_MEMORY;
        *last = changed;
    }
    sample->expects_srcline = sample->last_line_is_frame = false;
    return PF_OK;
}

static bool has_payload(const pf_profile *p) {
    uint32_t known = p->input.sample.event;
    return known != PF_NONE ? model_event(&p->model, known)->is_tracepoint
                            : pfi_is_tracepoint(sample_event(p));
}

bool pfi_sample_has_leaf(const pf_profile *p, parsed_frame *leaf) {
    return p->input.sample.kind == RECORD_SAMPLE &&
           pfi_parse_leaf(sample_rest(p), has_payload(p), leaf);
}

/* Sets `*frame` to the frame in a flat sample's header, or to PF_NONE if it has none. */
static pf_status find_leaf(pf_profile *p, uint32_t *frame) {
    model *m = &p->model;
    pf_slice rest = sample_rest(p);
    bool cached = !p->options.no_caches && p->input.sample.kind == RECORD_SAMPLE && !has_payload(p);
    *frame = cached ? cache_find_line(&p->known.lines, rest, DIALECT_LEAF) : PF_NONE;
    parsed_frame leaf;
    if (*frame != PF_NONE || !pfi_sample_has_leaf(p, &leaf)) return PF_OK;
    *frame = pfi_store_frame(m, &leaf, m->keep & PF_KEEP_LOCATIONS ? FRAME_FLAT : 0);
    return status_of_memory(
        *frame != PF_NONE &&
        (!cached || cache_add_line(&p->known.lines, m->workspace, rest, DIALECT_LEAF, *frame)));
}

static pf_status push_leaf(pf_profile *p) {
    const open_sample *sample = &p->input.sample;
    uint32_t frame;
    RETURN_UNLESS_OK(find_leaf(p, &frame));
    if (frame == PF_NONE) return PF_OK;
    frame = with_srcline(&p->model, frame, sample->leaf_srcline, sample->leaf_inlined);
    return frame == PF_NONE ? PF_NEED_MEMORY : pfi_push_frame(p, frame);
}

/* An address means something only in its own process. */
static pf_status locate_frames(pf_profile *p) {
    model *m = &p->model;
    const task *who = model_task(m, p->input.sample.task);
    for (uint32_t i = 0; i < p->input.sample.depth; i++) {
        raw_frame located = model_frame(m, sample_frames(p)[i]);
        located.pid = who->pid != PF_NO_ID ? who->pid : who->tid;
        located.vm = who->vm;
        if (who->guest) located.flags |= FRAME_GUEST;
        uint32_t index = pfi_store_raw_frame(m, located);
        if (index == PF_NONE) return PF_NEED_MEMORY;
        sample_frames(p)[i] = index;
    }
    return PF_OK;
}

static void reverse_frames(uint32_t *frames, uint32_t depth) {
    for (uint32_t i = 0; i < depth / 2; i++) {
        uint32_t swapped = frames[i];
        frames[i] = frames[depth - 1 - i];
        frames[depth - 1 - i] = swapped;
    }
}

pf_status pfi_finish_frames(pf_profile *p) {
    open_sample *sample = &p->input.sample;
    if (sample->steps_done < FRAMES_IN_ORDER) {
        if (p->input.state == AFTER_HEADER) RETURN_UNLESS_OK(push_leaf(p));
        if (p->model.keep & PF_KEEP_LOCATIONS) RETURN_UNLESS_OK(locate_frames(p));
        if (p->options.root_first) reverse_frames(sample_frames(p), sample->depth);
        sample->steps_done = FRAMES_IN_ORDER;
    }
    uint32_t stack = pfi_store_stack(&p->model, sample_frames(p), sample->depth);
    if (stack == PF_NONE) return PF_NEED_MEMORY;
    sample->stack = stack;
    if (stack != EMPTY_STACK) p->input.previous_stack = stack;
    /* What follows is the line that ends the sample, not one more of its frames. */
    sample->dialect = DIALECT_NONE;
    return PF_OK;
}

static measurement measurement_of(const open_sample *sample) {
    return (measurement){
        .key = {.measure = MEASURE_PERIOD,
                .event = sample->event,
                .task = sample->task,
                .stack = sample->stack,
                .lock = PF_NONE},
        .weight = sample->period,
        .time_ns = sample->time_ns,
        .cookie = sample->cookie,
        .has_cookie = sample->has_cookie,
    };
}

static pf_status count_sample(pf_profile *p) {
    model *m = &p->model;
    open_sample *sample = &p->input.sample;
    if (sample->event == PF_NONE)
        sample->event = pfi_store_event(
            m, sample_event(p), sample->kind == RECORD_SYSCALL ? EVENT_TRACE_SYSCALL : EVENT_PERF);
    if (sample->event == PF_NONE) return PF_NEED_MEMORY;
    measurement measured = measurement_of(sample);
    if (sample->steps_done < COUNTED) {
        RETURN_UNLESS_OK(sample->has_cookie
                             ? pfi_count_or_defer(p, &measured)
                             : count_period(p, sample->event, sample->task, sample->stack,
                                            sample->period, sample->time_ns));
        model_event(m, sample->event)->has_periods |= sample->has_period;
        sample->steps_done = COUNTED;
    }
    if (!(m->keep & PF_KEEP_WAITS)) return PF_OK;
    if (sample->steps_done < WAITS_ENDED)
        RETURN_UNLESS_OK(pfi_end_waits(p, &measured, sample_rest(p)));
    sample->steps_done = WAITS_ENDED;
    return pfi_begin_waits(p, &measured, sample_rest(p));
}

static pf_status end_open_record(pf_profile *p) {
    const open_sample *sample = &p->input.sample;
    if (sample->rejected) {
        /* Samples that wait for a rejected deferred chain are reported as unfinished. */
        p->model.ledger.samples += sample->kind != RECORD_DEFERRED_CHAIN;
        p->model.ledger.rejected_samples += sample->kind != RECORD_DEFERRED_CHAIN;
        return PF_OK;
    }
    if (sample->stack == PF_NONE) RETURN_UNLESS_OK(pfi_finish_frames(p));
    if (sample->kind != RECORD_DEFERRED_CHAIN) return count_sample(p);
    uint64_t cookie;
    if (!pfi_parse_deferred_cookie(sample_rest(p), &cookie)) return PF_OK;
    return pfi_resolve_deferred(p, cookie, model_stack(&p->model, sample->stack));
}

pf_status pfi_end_sample(pf_profile *p) {
    if (p->input.state < MAYBE_HEADER) return PF_OK;
    if (in_sample(p))
        RETURN_UNLESS_OK(end_open_record(p));
    else if (!slice_starts_with(buffer_slice(&p->held), SLICE("#")))
        pfi_skip_line(p, p->input.held_line, buffer_slice(&p->held));
    p->input.state = BETWEEN_RECORDS;
    return PF_OK;
}

void pfi_reject_sample(pf_profile *p, pf_note_kind reason, uint64_t line, pf_slice text) {
    if (p->input.sample.rejected) return;
    p->input.sample.rejected = true;
    pfi_note(p, reason, line, text);
}
