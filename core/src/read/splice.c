/* Under 2>&1 a message from perf lands wherever its buffered output happened to stop:
 *
 *     1a2b parse_reWarning:
 *     Processed 9120 events and lost 3 chunks!
 *
 *     quest+0x2b (/opt/app/bin/server)
 *
 * This takes the message out and joins the halves. */
#include "read/reader.h"

typedef enum {
    NO_RECORD_LINE,
    FRAME_LINE,
    UNTIMED_HEADER_LINE,
    HEADER_LINE
} line_kind;

static line_kind kind_of(pf_slice line) {
    parsed_frame frame;
    header head;
    if (pfi_parse_frame(line, &frame) == FRAME_EXACT) return FRAME_LINE;
    if (!pfi_parse_header(line, &head) || head.certainty == HEADER_IF_FRAMES) return NO_RECORD_LINE;
    return head.body.time_ns == PF_NO_TIME ? UNTIMED_HEADER_LINE : HEADER_LINE;
}

static pf_slice text_before_label(const pf_profile *p) {
    pf_slice head = buffer_slice(&p->splice_head);
    pfi_take_message_label(&head);
    return head;
}

/* Reads a line that was held back, under its own number. */
static pf_status read_earlier_line(pf_profile *p, pf_slice line) {
    uint64_t current = p->input.line;
    p->input.line = p->input.splice_line;
    pf_status status = pfi_read_whole_line(p, line);
    if (status >= PF_OK) p->input.line = current;
    if (status == PF_OK) p->input.splice = NO_SPLICE;
    return status;
}

static void reject_open_sample(pf_profile *p) {
    if (in_sample(p))
        pfi_reject_sample(p, PF_NOTE_BROKEN_SAMPLE, p->input.splice_line + 1,
                          buffer_slice(&p->splice_head));
}

/* No known message follows the label. Either it was the line's own text, or the message is one
 * whose end cannot be found, and with it the rest of the line is lost. */
static pf_status read_after_unknown_label(pf_profile *p, bool record_goes_on) {
    RETURN_UNLESS_OK(read_earlier_line(p, buffer_slice(&p->splice_head)));
    if (!record_goes_on && text_before_label(p).len > 0) reject_open_sample(p);
    return PF_OK;
}

/* The message's blank lines hide whether the split line had only its newline left to print. */
static bool starts_new_line(pf_slice head, pf_slice line) {
    line_kind second = kind_of(line);
    if (second == NO_RECORD_LINE || second == FRAME_LINE) return second == FRAME_LINE;
    /* Each half of a header can pass for one, but they are then not alike. */
    line_kind first = kind_of(head);
    return first == FRAME_LINE || first == second;
}

static pf_status read_joined(pf_profile *p, pf_slice head, pf_slice tail) {
    pf_workspace *workspace = p->model.workspace;
    if (head.len + tail.len > PF_MAX_LINE_BYTES) return PF_ERR_LINE_TOO_LONG;
    pf_slice before_label = tail;
    if (pfi_take_message_label(&before_label)) {
        /* Another message lands in the same line. */
        if (!pfi_buffer_reserve(workspace, &p->splice_head, head.len + tail.len))
            return PF_NEED_MEMORY;
        p->splice_head.len = head.len;
        p->input.splice = SPLICE_AFTER_LABEL;
        return status_of_memory(pfi_buffer_append(workspace, &p->splice_head, tail));
    }
    if (!pfi_buffer_set(workspace, &p->joined_line, head) ||
        !pfi_buffer_append(workspace, &p->joined_line, tail))
        return PF_NEED_MEMORY;
    uint64_t unparsed = p->input.unparsed_lines;
    RETURN_UNLESS_OK(read_earlier_line(p, buffer_slice(&p->joined_line)));
    if (p->input.unparsed_lines > unparsed && p->input.state == IN_CHAIN) reject_open_sample(p);
    return PF_OK;
}

static pf_status read_in_splice(pf_profile *p, pf_slice line, bool *consumed) {
    losses lost;
    if (pfi_is_message_body(line)) {
        if (pfi_parse_losses(line, &lost)) pfi_count_losses(p, lost);
        p->input.splice = SPLICE_IN_MESSAGE;
        return PF_OK;
    }
    if (p->input.splice == SPLICE_IN_MESSAGE && line.len == 0) return PF_OK;
    *consumed = false;
    if (p->input.splice == SPLICE_AFTER_LABEL)
        return read_after_unknown_label(p, line.len == 0 || kind_of(line) != NO_RECORD_LINE);
    pf_slice head = text_before_label(p);
    if (head.len == 0) {
        p->input.splice = NO_SPLICE;
        return PF_OK;
    }
    if (starts_new_line(head, line)) return read_earlier_line(p, head);
    *consumed = true;
    return read_joined(p, head, line);
}

pf_status pfi_read_spliced_line(pf_profile *p, pf_slice line) {
    if (p->input.splice != NO_SPLICE) {
        bool consumed = true;
        RETURN_UNLESS_OK(read_in_splice(p, line, &consumed));
        if (consumed) return PF_OK;
    }
    pf_slice before_label = line;
    if (!pfi_take_message_label(&before_label)) return pfi_read_whole_line(p, line);
    if (!pfi_buffer_set(p->model.workspace, &p->splice_head, line)) return PF_NEED_MEMORY;
    p->input.splice = SPLICE_AFTER_LABEL;
    p->input.splice_line = p->input.line;
    return PF_OK;
}

pf_status pfi_finish_splice(pf_profile *p) {
    if (p->input.splice == NO_SPLICE) return PF_OK;
    if (p->input.splice == SPLICE_AFTER_LABEL) return read_after_unknown_label(p, true);
    return read_earlier_line(p, text_before_label(p));
}
