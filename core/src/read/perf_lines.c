/* Acts on each line of perf's output. */
#include "read/known.h"

static uint64_t line_number(const pf_profile *p) {
    return p->input.line + 1;
}

static pf_status open_headerless(pf_profile *p, pf_slice rest) {
    header head = {.origin = NO_ORIGIN, .body = pfi_body_of(rest)};
    return pfi_open_record(p, &head);
}

/* A frame has come, so whatever is before it was a header, or the header is missing. */
static pf_status open_chain(pf_profile *p, pf_slice line) {
    if (in_sample(p)) return PF_OK;
    if (p->input.state == MAYBE_HEADER && p->input.held_certainty != HEADER_FIRST_HALF)
        return pfi_open_held_header(p);
    RETURN_UNLESS_OK(pfi_end_sample(p));
    bool has_empty_header = p->input.state == AFTER_BLANK;
    RETURN_UNLESS_OK(open_headerless(p, SLICE("")));
    if (!has_empty_header) pfi_reject_sample(p, PF_NOTE_NO_HEADER, line_number(p), line);
    return PF_OK;
}

static pf_status read_frame(pf_profile *p, pf_slice line, const parsed_frame *frame,
                            frame_fit fit) {
    RETURN_UNLESS_OK(open_chain(p, line));
    open_sample *sample = &p->input.sample;
    if (frame->cookie) {
        sample->cookie = frame->address;
        sample->has_cookie = p->input.order_matters = true;
        p->input.state = IN_CHAIN;
        return PF_OK;
    }
    uint32_t index = pfi_store_frame(&p->model, frame, 0);
    bool same_everywhere = fit == FRAME_EXACT || fit == FRAME_LOOSE;
    if (index == PF_NONE || (same_everywhere && !pfi_remember_frame(p, line, index)))
        return PF_NEED_MEMORY;
    RETURN_UNLESS_OK(pfi_push_frame(p, index));
    if (fit == FRAME_OLD_INLINE && sample->depth > 1) {
        uint32_t *last = sample_frames(p) + sample->depth - 1;
        last[0] = last[-1];
        last[-1] = index;
    }
    return PF_OK;
}

/* A flat sample has no blank line of its own, so that line can be the next one's header. */
static pf_status end_flat_sample(pf_profile *p) {
    pf_status status = pfi_end_sample(p);
    /* Its frame may have been pushed, but on a retry it must not pass for a chain. */
    if (p->input.sample.steps_done == 0) p->input.sample.depth = 0;
    p->input.state = status == PF_OK ? AFTER_BLANK : AFTER_HEADER;
    return status;
}

static pf_status read_blank(pf_profile *p) {
    line_state state = p->input.state;
    if (state == IN_SUMMARY) return PF_OK;
    if (state == AFTER_HEADER && p->input.sample.rest == REST_LEAF) return end_flat_sample(p);
    if (state == MAYBE_HEADER && p->input.held_certainty == HEADER_IF_CHAIN)
        RETURN_UNLESS_OK(pfi_open_held_header(p));
    bool ends_chain = in_sample(p);
    RETURN_UNLESS_OK(pfi_end_sample(p));
    p->input.state = ends_chain ? BETWEEN_RECORDS : AFTER_BLANK;
    return PF_OK;
}

static pf_status read_header(pf_profile *p, pf_slice line, const header *head) {
    bool joined = false;
    if (p->input.state == MAYBE_HEADER)
        RETURN_UNLESS_OK(pfi_read_joined_header(p, line, head, &joined));
    if (joined) return PF_OK;
    RETURN_UNLESS_OK(pfi_end_sample(p));
    if (head->certainty != HEADER_SURE) {
        if (!pfi_buffer_set(p->model.workspace, &p->held, line)) return PF_NEED_MEMORY;
        p->input.state = MAYBE_HEADER;
        p->input.held_certainty = head->certainty;
        p->input.held_is_second_half &= p->input.held_line == p->input.line;
        p->input.held_line = line_number(p);
        return PF_OK;
    }
    RETURN_UNLESS_OK(pfi_remember_header(p, line, head));
    return pfi_open_record(p, head);
}

static pf_status read_bare_leaf(pf_profile *p, pf_slice line) {
    RETURN_UNLESS_OK(pfi_end_sample(p));
    /* After a header there would be one more space. */
    if (!pfi_buffer_set(p->model.workspace, &p->scratch, SLICE(" ")) ||
        !pfi_buffer_append(p->model.workspace, &p->scratch, line))
        return PF_NEED_MEMORY;
    return open_headerless(p, buffer_slice(&p->scratch));
}

static pf_status continue_payload(pf_profile *p, pf_slice line) {
    pf_workspace *workspace = p->model.workspace;
    if (!pfi_buffer_reserve(workspace, &p->held, p->held.len + 1 + line.len)) return PF_NEED_MEMORY;
    pfi_buffer_append(workspace, &p->held, SLICE("\n"));
    pfi_buffer_append(workspace, &p->held, line);
    p->input.sample.payload_lines++;
    p->input.sample.rest = REST_NOT_SEEN;
    return PF_OK;
}

static pf_status pass_over(pf_profile *p, pf_slice line, line_role role) {
    losses lost;
    if (!in_sample(p) || role == LINE_SUMMARY) RETURN_UNLESS_OK(pfi_end_sample(p));
    if (p->input.state == AFTER_BLANK) p->input.state = BETWEEN_RECORDS;
    if (role == LINE_SUMMARY) p->input.state = IN_SUMMARY;
    if (role == LINE_LOSSES && pfi_parse_losses(line, &lost)) pfi_count_losses(p, lost);
    if (role == LINE_UNKNOWN) pfi_skip_line(p, line_number(p), line);
    return PF_OK;
}

static pf_status act_on(pf_profile *p, const parsed_line *line, line_role role) {
    switch (role) {
    case LINE_BLANK: return read_blank(p);
    case LINE_FRAME: return read_frame(p, line->text, &line->frame, line->fit);
    case LINE_HEADER: return read_header(p, line->text, &line->head);
    case LINE_BARE_LEAF: return read_bare_leaf(p, line->text);
    case LINE_SRCLINE: return pfi_add_srcline(p, &line->srcline);
    case LINE_PAYLOAD: return continue_payload(p, line->text);
    default: return pass_over(p, line->text, role);
    }
}

pf_status pfi_read_whole_line(pf_profile *p, pf_slice text) {
    /* A line that ran out of memory may have changed the state that its role was judged by. */
    interrupted_line *interrupted = &p->input.interrupted;
    bool is_retry = interrupted->number == line_number(p);
    bool in_trace = is_retry ? interrupted->in_trace
                             : in_sample(p) && p->input.sample.dialect == DIALECT_TRACE_FRAME;
    parsed_line line;
    line.text = text;
    line_role role = pfi_classify_line(p, in_trace, &line);
    if (is_retry) role = interrupted->role;
    pf_status status = act_on(p, &line, role);
    if (status == PF_NEED_MEMORY) *interrupted = (interrupted_line){line_number(p), role, in_trace};
    return status;
}

pf_status pfi_read_perf_line(pf_profile *p, pf_slice line) {
    if (p->input.splice != NO_SPLICE) return pfi_read_spliced_line(p, line);

    pf_slice before_label = line;
    if (pfi_take_message_label(&before_label)) return pfi_read_spliced_line(p, line);
    return pfi_read_whole_line(p, line);
}

pf_status pfi_finish_perf(pf_profile *p, pf_slice unterminated_line) {
    RETURN_UNLESS_OK(pfi_finish_splice(p));
    pfi_check_for_cut(p, unterminated_line);
    RETURN_UNLESS_OK(pfi_end_sample(p));
    RETURN_UNLESS_OK(pfi_finish_deferred(p));
    pfi_finish_waits(p);
    return pfi_finish_joined_comms(p);
}
