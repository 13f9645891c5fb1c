/* Decides what each line of perf's output is. In order of precedence: a frame in perf's exact
 * layout, a header that can be nothing else, a line of the open sample, a possible header. */
#include "read/reader.h"

#define MAX_PAYLOAD_BYTES 4096u

static uint64_t line_number(const pf_profile *p) {
    return p->input.line + 1;
}

static pf_status open_headerless(pf_profile *p, pf_slice rest) {
    header head = {
        .origin = NO_ORIGIN,
        .body = {.time_ns = PF_NO_TIME, .duration_ns = PF_NO_TIME, .period = 1, .rest = rest}};
    return pfi_open_record(p, &head);
}

static pf_status open_held_header(pf_profile *p) {
    header head;
    pfi_parse_header(buffer_slice(&p->held), &head);
    return pfi_open_record(p, &head);
}

/* A frame has come, so whatever is before it was a header, or the header is missing. */
static pf_status open_chain(pf_profile *p, pf_slice line) {
    if (in_sample(p)) return PF_OK;
    if (p->input.state == MAYBE_HEADER) return open_held_header(p);
    bool has_empty_header = p->input.state == AFTER_BLANK;
    RETURN_UNLESS_OK(open_headerless(p, SLICE("")));
    if (!has_empty_header) pfi_reject_sample(p, PF_NOTE_NO_HEADER, line_number(p), line);
    return PF_OK;
}

/* The cache is keyed by the line as it is in the input, with its carriage return. */
static bool remember_frame(pf_profile *p, pf_slice line, uint32_t frame) {
    pf_slice raw = p->raw_line;
    if (p->options.no_caches || raw.ptr != line.ptr || p->input.splice != NO_SPLICE) return true;
    return cache_add_line(&p->lines, p->model.workspace, raw, p->input.sample.dialect, frame);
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
    bool same_everywhere =
        (fit == FRAME_EXACT || fit == FRAME_LOOSE) && sample->dialect != DIALECT_NONE;
    if (index == PF_NONE || (same_everywhere && !remember_frame(p, line, index)))
        return PF_NEED_MEMORY;
    RETURN_UNLESS_OK(pfi_push_frame(p, index));
    if (fit == FRAME_OLD_INLINE && sample->depth > 1) {
        uint32_t *last = sample_frames(p) + sample->depth - 1;
        last[0] = last[-1];
        last[-1] = index;
    }
    return PF_OK;
}

static pf_status read_blank(pf_profile *p) {
    line_state state = p->input.state;
    if (state == IN_SUMMARY) return PF_OK;
    if (state == MAYBE_HEADER && p->input.held_certainty == HEADER_IF_CHAIN)
        RETURN_UNLESS_OK(open_held_header(p));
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
        p->input.held_line = line_number(p);
        return PF_OK;
    }
    RETURN_UNLESS_OK(pfi_remember_header(p, line, head));
    return pfi_open_record(p, head);
}

static bool parse_any_header(pf_slice line, header *head) {
    bool is_script = pfi_parse_header(line, head);
    if (is_script && head->body.time_ns != PF_NO_TIME) return true;
    header trace;
    if (!pfi_parse_trace_header(line, &trace)) return is_script;
    *head = trace;
    return true;
}

static frame_fit parse_any_frame(const pf_profile *p, pf_slice line, parsed_frame *frame) {
    bool in_trace = in_sample(p) && p->input.sample.dialect == DIALECT_TRACE_FRAME;
    return in_trace ? pfi_parse_trace_frame(line, frame) : pfi_parse_frame(line, frame);
}

/* "12 apples" is a frame only among frames that have no more columns than it has. */
static bool expects_doubtful_frame(const pf_profile *p, const parsed_frame *frame) {
    const open_sample *sample = &p->input.sample;
    if (p->input.state == MAYBE_HEADER) return p->input.held_certainty == HEADER_IF_CHAIN;
    if (!in_sample(p)) return false;
    /* After a payload it could be more of that, unless its address is of a likely size. */
    if (sample->depth == 0) return slice_trim(sample_rest(p)).len == 0 || frame->address > 0xfff;
    return !(model_frame(&p->model, sample_frames(p)[sample->depth - 1])->flags &
             (FRAME_HAS_DSO | FRAME_HAS_OFFSET));
}

static bool is_unindented_frame(const pf_profile *p, const parsed_frame *frame, frame_fit fit,
                                bool could_be_header) {
    if (fit == NO_FRAME) return false;
    if (fit == FRAME_DOUBTFUL) return !could_be_header && expects_doubtful_frame(p, frame);
    return p->input.state >= MAYBE_HEADER || frame->has_dso || frame->has_offset ||
           (p->input.state == AFTER_BLANK && !could_be_header);
}

/* With no header field and no call chain, a sample is a space and a frame. */
static bool is_bare_leaf(const pf_profile *p, pf_slice line) {
    bool in_chain = p->input.state >= MAYBE_HEADER &&
                    !(in_sample(p) && p->input.sample.dialect == DIALECT_NONE) &&
                    !(p->input.state == MAYBE_HEADER && p->held.ptr[0] == '#');
    return !in_chain && pfi_address_field_end(line) == ADDRESS_COLUMNS + 1;
}

static pf_status read_bare_leaf(pf_profile *p, pf_slice line) {
    RETURN_UNLESS_OK(pfi_end_sample(p));
    /* After a header there would be one more space. */
    if (!pfi_buffer_set(p->model.workspace, &p->scratch, SLICE(" ")) ||
        !pfi_buffer_append(p->model.workspace, &p->scratch, line))
        return PF_NEED_MEMORY;
    RETURN_UNLESS_OK(open_headerless(p, buffer_slice(&p->scratch)));
    p->input.sample.dialect = DIALECT_NONE;
    return PF_OK;
}

/* A tracepoint prints its strings as they are, newlines included. */
static bool continues_payload(const pf_profile *p, pf_slice line) {
    parsed_frame leaf;
    bool may_start_padded_comm = line.ptr[0] == ' ' && line.len <= PADDED_COMM_COLUMNS;
    return p->input.state == AFTER_HEADER && p->input.sample.kind == RECORD_SAMPLE &&
           !may_start_padded_comm && p->held.len < MAX_PAYLOAD_BYTES &&
           pfi_is_tracepoint(sample_event(p)) && slice_trim(sample_rest(p)).len > 0 &&
           !pfi_sample_has_leaf(p, &leaf);
}

static pf_status continue_payload(pf_profile *p, pf_slice line) {
    pf_workspace *workspace = p->model.workspace;
    if (!pfi_buffer_reserve(workspace, &p->held, p->held.len + 1 + line.len)) return PF_NEED_MEMORY;
    pfi_buffer_append(workspace, &p->held, SLICE("\n"));
    pfi_buffer_append(workspace, &p->held, line);
    return PF_OK;
}

static bool is_expected_noise(const pf_profile *p, pf_slice line) {
    return line.ptr[0] == '#' || pfi_is_detail_line(line) || p->input.state == IN_SUMMARY ||
           (p->input.state == AFTER_SIDE_BAND && is_blank(line.ptr[0]));
}

static pf_status read_unknown_line(pf_profile *p, pf_slice line) {
    losses lost;
    bool starts_summary = pfi_starts_summary(line);
    /* A program's output can land between the frames of a chain, which then goes on. */
    if (!in_sample(p) || starts_summary) RETURN_UNLESS_OK(pfi_end_sample(p));
    if (starts_summary)
        p->input.state = IN_SUMMARY;
    else if (pfi_parse_losses(line, &lost))
        pfi_count_losses(p, lost);
    else if (!is_expected_noise(p, line))
        pfi_skip_line(p, line_number(p), line);
    if (p->input.state == AFTER_BLANK) p->input.state = BETWEEN_RECORDS;
    return PF_OK;
}

/* Whether a line that may be a header should end what is open and wait for its frames. */
static bool is_worth_holding(const pf_profile *p, pf_slice line, const header *head) {
    if (head->certainty == HEADER_IF_CHAIN) return true;
    if (p->input.state == AFTER_HEADER)
        return line.ptr[0] == ' ' && line.len <= PADDED_COMM_COLUMNS;
    losses lost;
    bool is_known =
        pfi_is_detail_line(line) || pfi_starts_summary(line) || pfi_parse_losses(line, &lost) ||
        p->input.state == IN_SUMMARY ||
        (p->input.state == AFTER_SIDE_BAND && is_blank(line.ptr[0]) && !head->has_fields);
    return p->input.state != IN_CHAIN && !is_known;
}

pf_status pfi_read_whole_line(pf_profile *p, pf_slice line) {
    if (slice_span(line, is_blank) == line.len) return read_blank(p);
    parsed_frame frame;
    frame_fit fit = parse_any_frame(p, line, &frame);
    if (fit >= FRAME_EXACT) return read_frame(p, line, &frame, fit);

    header head;
    bool may_be_header = parse_any_header(line, &head);
    if (may_be_header && head.certainty == HEADER_SURE) return read_header(p, line, &head);
    bool likely_header = may_be_header && head.certainty == HEADER_IF_CHAIN;

    if (is_bare_leaf(p, line)) return read_bare_leaf(p, line);
    parsed_srcline srcline;
    if (in_sample(p) && p->input.sample.expects_srcline && fit != FRAME_LOOSE &&
        pfi_parse_srcline(line, &srcline))
        return pfi_add_srcline(p, &srcline);
    if (!likely_header && fit != FRAME_LOOSE && p->input.format == PF_FORMAT_PERF &&
        pfi_is_trailer_line(line))
        return in_sample(p) || p->input.state == MAYBE_HEADER ? read_blank(p) : PF_OK;
    if (is_unindented_frame(p, &frame, fit, likely_header)) return read_frame(p, line, &frame, fit);
    if (!likely_header && continues_payload(p, line)) return continue_payload(p, line);
    if (may_be_header && is_worth_holding(p, line, &head)) return read_header(p, line, &head);
    return read_unknown_line(p, line);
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
