/* Decides what a line of perf's output is, given the lines before it, but acts on none. In order
 * of precedence: a frame in perf's exact layout, a header that can be nothing else, a line of the
 * open record, a possible header. */
#include "read/reader.h"

#define MAX_PAYLOAD_BYTES 4096u
#define MAX_PAYLOAD_LINES 64u
#define SMALLEST_LIKELY_ADDRESS 0x1000u

static bool parse_any_header(pf_slice line, header *head) {
    bool is_script = pfi_parse_header(line, head);
    if (is_script && head->body.time_ns != PF_NO_TIME) return true;
    header trace;
    if (!pfi_parse_trace_header(line, &trace)) return is_script;
    *head = trace;
    return true;
}

static rest_kind kind_of_rest(const pf_profile *p) {
    parsed_frame leaf;
    if (slice_trim(sample_rest(p)).len == 0) return REST_BLANK;
    if (pfi_sample_has_leaf(p, &leaf)) return REST_LEAF;
    return p->input.sample.kind == RECORD_SAMPLE && pfi_is_tracepoint(sample_event(p))
               ? REST_PAYLOAD
               : REST_OTHER;
}

static bool is_after_flat_sample(const pf_profile *p) {
    return p->input.state == AFTER_HEADER && p->input.sample.rest == REST_LEAF;
}

static bool expects_bare_leaf(const pf_profile *p) {
    if (p->input.state == MAYBE_HEADER) return p->held.ptr[0] == '#';
    return !in_sample(p) || is_after_flat_sample(p);
}

/* "12 apples" is a frame only among frames that have no more columns than it has. */
static bool expects_doubtful_frame(const pf_profile *p, const parsed_frame *frame) {
    const open_sample *sample = &p->input.sample;
    if (p->input.state == MAYBE_HEADER) return p->input.held_certainty == HEADER_IF_CHAIN;
    if (!in_sample(p)) return false;
    /* After a header it could also be more of a payload, or the start of a comm. */
    if (sample->depth == 0)
        return frame->address >= SMALLEST_LIKELY_ADDRESS ||
               (frame->has_symbol && sample->rest == REST_BLANK);
    uint32_t previous = sample_frames(p)[sample->depth - 1];
    return !(model_frame(&p->model, previous).flags & (FRAME_HAS_DSO | FRAME_HAS_OFFSET));
}

static bool is_reindented_frame(const pf_profile *p, const parsed_line *line, bool likely_header) {
    if (line->fit == NO_FRAME || (line->text.ptr[0] != '\t' && is_after_flat_sample(p)))
        return false;
    if (line->fit == FRAME_DOUBTFUL)
        return !likely_header && expects_doubtful_frame(p, &line->frame);
    return p->input.state >= MAYBE_HEADER || line->frame.has_dso || line->frame.has_offset ||
           (p->input.state == AFTER_BLANK && !likely_header);
}

static bool may_start_padded_comm(pf_slice text) {
    return text.ptr[0] == ' ' && text.len <= PADDED_COMM_COLUMNS;
}

/* A tracepoint prints its strings as they are, newlines included. */
static bool continues_payload(const pf_profile *p, pf_slice text) {
    const open_sample *sample = &p->input.sample;
    return p->input.state == AFTER_HEADER && sample->rest == REST_PAYLOAD &&
           !may_start_padded_comm(text) && p->held.len < MAX_PAYLOAD_BYTES &&
           sample->payload_lines < MAX_PAYLOAD_LINES;
}

static bool continues_side_band(const pf_profile *p, const parsed_line *line) {
    if (p->input.state != AFTER_SIDE_BAND) return false;
    bool may_be_record =
        line->has_header &&
        (line->head.has_fields || line->head.origin.comm.len == 0 ||
         (may_start_padded_comm(line->text) && !slice_ends_with(line->text, SLICE(":"))));
    return (is_blank(line->text.ptr[0]) && !may_be_record) || pfi_ends_comm_record(line->text);
}

/* Whether a short line should end what is open, and wait to see if frames follow it. A program's
 * output can land between the frames of a chain, which then goes on. */
static bool is_worth_holding(const pf_profile *p, const parsed_line *line) {
    if (p->input.state == AFTER_HEADER)
        return may_start_padded_comm(line->text) || is_after_flat_sample(p);
    return p->input.state != IN_CHAIN;
}

static bool follows_record(const pf_profile *p) {
    return in_sample(p) ||
           (p->input.state == MAYBE_HEADER && p->input.held_certainty == HEADER_IF_CHAIN);
}

static line_role role_of_other_line(const pf_profile *p, const parsed_line *line) {
    losses lost;
    if (continues_payload(p, line->text)) return LINE_PAYLOAD;
    if (pfi_starts_summary(line->text)) return LINE_SUMMARY;
    if (pfi_parse_losses(line->text, &lost)) return LINE_LOSSES;
    if (p->input.state == IN_SUMMARY || pfi_is_detail_line(line->text) ||
        continues_side_band(p, line))
        return LINE_IGNORED;
    if (line->has_header && is_worth_holding(p, line)) return LINE_HEADER;
    return line->text.ptr[0] == '#' ? LINE_IGNORED : LINE_UNKNOWN;
}

/* The role that a line has whatever came before it, or LINE_UNKNOWN. */
static line_role role_by_itself(bool in_trace, parsed_line *line) {
    pf_slice text = line->text;
    if (slice_span(text, is_blank) == text.len) return LINE_BLANK;
    line->fit =
        in_trace ? pfi_parse_trace_frame(text, &line->frame) : pfi_parse_frame(text, &line->frame);
    if (line->fit >= FRAME_EXACT) return LINE_FRAME;
    line->has_header = parse_any_header(text, &line->head);
    return line->has_header && line->head.certainty >= HEADER_SURE ? LINE_HEADER : LINE_UNKNOWN;
}

bool pfi_always_starts_record(pf_slice text) {
    parsed_line line;
    line.text = text;
    return !pfi_take_message_label(&text) && role_by_itself(true, &line) == LINE_HEADER &&
           role_by_itself(false, &line) == LINE_HEADER && line.head.repeatable;
}

line_role pfi_classify_line(pf_profile *p, bool in_trace, parsed_line *line) {
    pf_slice text = line->text;
    line_role role = role_by_itself(in_trace, line);
    if (role == LINE_FRAME || role == LINE_HEADER) return role;
    /* A header can be a megabyte and the lines after it a byte each, so look at it only once. */
    if (p->input.state == AFTER_HEADER && p->input.sample.rest == REST_NOT_SEEN)
        p->input.sample.rest = kind_of_rest(p);
    if (role == LINE_BLANK) return role;
    if (pfi_is_bare_leaf(text) && expects_bare_leaf(p)) return LINE_BARE_LEAF;

    /* "a;b 12345 " passes for a comm and an id, but not among other stacks. */
    if (p->input.format == PF_FORMAT_AUTO && p->folded.lines_with_callers > 1)
        line->head.certainty = HEADER_IF_FRAMES;
    bool likely_header = line->has_header && line->head.certainty == HEADER_IF_CHAIN;
    if (line->fit != FRAME_LOOSE) {
        if (in_sample(p) && p->input.sample.expects_srcline &&
            pfi_parse_srcline(text, &line->srcline))
            return LINE_SRCLINE;
        if (!likely_header && (follows_record(p) || p->input.has_records) &&
            pfi_is_trailer_line(text))
            return follows_record(p) ? LINE_BLANK : LINE_IGNORED;
    }
    if (is_reindented_frame(p, line, likely_header)) return LINE_FRAME;
    return likely_header ? LINE_HEADER : role_of_other_line(p, line);
}
