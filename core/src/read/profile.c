/* Cuts the input into lines, and hands each to the reader of the input's format. */
#include "profile/saved.h"
#include "read/known.h"

#define MAX_FACTOR 1e18
#define LINE_CACHE_BYTES (16u << 20)
/* Callers that recur are few. Any more would be those that come once in a long while. */
#define CALLERS_CACHE_BYTES (4u << 20)

static void start_input(pf_profile *p) {
    p->input = (input_state){.format = p->options.format,
                             .first_time_ns = PF_NO_TIME,
                             .previous_time_ns = PF_NO_TIME,
                             .report = DEFAULT_REPORT_LAYOUT};
    p->notes.count = 0;
    p->partial_line.len = 0;
}

pf_status pf_profile_create(pf_workspace *workspace, const pf_profile_options *options,
                            pf_profile **profile) {
    pf_profile_options chosen = options ? *options : (pf_profile_options){0};
    scan_kernel kernel;
    if (!pfi_choose_kernel(chosen.kernel, &kernel) || (unsigned)chosen.format > PF_FORMAT_SAVED ||
        !(chosen.factor >= 0 && chosen.factor <= MAX_FACTOR))
        return PF_ERR_ARGUMENT;
    if (chosen.factor == 0) chosen.factor = 1;

    size_t mark = pf_workspace_used(workspace);
    hash_key key = hash_key_from_seed(chosen.hash_seed);
    pf_profile *p = TAKE_ZEROED(workspace, pf_profile, 1);
    if (!p || !pfi_model_init(&p->model, workspace, chosen.keep, key)) {
        pf_workspace_rewind(workspace, mark);
        return PF_NEED_MEMORY;
    }
    p->options = chosen;
    p->kernel = kernel;
    p->known.lines.max_bytes = LINE_CACHE_BYTES;
    p->known.callers.max_bytes = CALLERS_CACHE_BYTES;

    pfi_init_folded(p, key);
    pfi_init_deferred(p, key);
    pfi_init_waits(p, key);
    pfi_init_joined_comms(p, key);
    pfi_importer_init(&p->import, &p->model);
    start_input(p);
    *profile = p;
    return PF_OK;
}

const model *pfi_profile_model(const pf_profile *profile) {
    return &profile->model;
}

void pfi_note(pf_profile *p, pf_note_kind kind, uint64_t line, pf_slice text) {
    pfi_add_note(&p->notes, (pf_note){.kind = kind, .line = line, .text = text});
}

void pfi_skip_line(pf_profile *p, uint64_t line, pf_slice text) {
    p->input.unparsed_lines++;
    p->input.last_unparsed_line = line;
    pfi_note(p, PF_NOTE_UNPARSED_LINE, line, text);
}

pf_status pfi_keep_error(pf_profile *p, pf_status status) {
    if (status >= PF_OK) return status;
    if (p->model.ledger.error_line == 0) p->model.ledger.error_line = p->input.line + 1;
    return p->error = status;
}

/* Until a record decides the format, a line is read both as folded text and as perf's. */
static pf_status read_undecided_line(pf_profile *p, pf_slice line) {
    if (p->input.line == 0 && pfi_starts_saved_profile(line)) {
        p->input.format = PF_FORMAT_SAVED;
        return pfi_read_saved_line(&p->import, line);
    }
    if (pfi_starts_lock_report(line)) {
        RETURN_UNLESS_OK(pfi_end_sample(p));
        p->input.format = PF_FORMAT_LOCK_REPORT;
        p->input.splice = NO_SPLICE;
        return pfi_read_report_line(p, line);
    }
    if (!p->input.line_staged) RETURN_UNLESS_OK(pfi_stage_folded_line(p, line));
    p->input.line_staged = true;
    RETURN_UNLESS_OK(pfi_read_perf_line(p, line));
    p->input.line_staged = false;
    return PF_OK;
}

static bool is_carriage_return(uint8_t byte) {
    return byte == '\r';
}

static pf_slice without_line_marks(pf_slice line) {
    /* Files that were joined can each bring a byte-order mark. */
    slice_take(&line, SLICE("\xef\xbb\xbf"));
    return slice_first(line, line.len - slice_span_back(line, is_carriage_return));
}

static size_t max_line_bytes(const pf_profile *p) {
    return p->input.format == PF_FORMAT_SAVED ? MAX_SAVED_LINE_BYTES : PF_MAX_LINE_BYTES;
}

static pf_status read_in_format(pf_profile *p, pf_slice line) {
    switch (p->input.format) {
    case PF_FORMAT_PERF: return pfi_read_perf_line(p, line);
    case PF_FORMAT_AUTO: return read_undecided_line(p, line);
    case PF_FORMAT_LOCK_REPORT: return pfi_read_report_line(p, line);
    case PF_FORMAT_SAVED: return pfi_read_saved_line(&p->import, line);
    default: return pfi_stage_folded_line(p, line);
    }
}

static pf_status read_line(pf_profile *p, pf_slice line) {
    if (line.len > max_line_bytes(p)) return PF_ERR_LINE_TOO_LONG;
    p->raw_line = line;
    RETURN_UNLESS_OK(read_in_format(p, without_line_marks(line)));
    p->input.line++;
    return PF_OK;
}

/* Copies the part of a line that is in `*input`, and reads the line if that completes it. */
static pf_status continue_partial_line(pf_profile *p, pf_slice *input) {
    if (!p->partial_line_is_whole) {
        size_t newline = p->kernel.find_newline(input->ptr, input->len);
        size_t length = newline == NOT_FOUND ? input->len : newline;
        if (length > max_line_bytes(p) - p->partial_line.len) return PF_ERR_LINE_TOO_LONG;
        if (!pfi_buffer_append(p->model.workspace, &p->partial_line, slice_first(*input, length)))
            return PF_NEED_MEMORY;
        *input = slice_from(*input, length);
        if (newline == NOT_FOUND) return PF_OK;
        p->partial_line_is_whole = true;
    }
    RETURN_UNLESS_OK(read_line(p, buffer_slice(&p->partial_line)));
    p->partial_line_is_whole = false;
    p->partial_line.len = 0;
    *input = slice_from(*input, 1);
    return PF_OK;
}

/* Whether the next line will be read by itself, as a line of perf's. */
static bool reads_plainly(const pf_profile *p) {
    return p->input.format == PF_FORMAT_PERF && p->input.splice == NO_SPLICE &&
           p->input.state != MAYBE_HEADER;
}

static pf_status read_line_of_input(pf_profile *p, pf_slice line, size_t readable) {
    pf_slice text = slice_first(line, line.len - slice_span_back(line, is_carriage_return));
    known_header known;
    if (!reads_plainly(p)) return read_line(p, line);
    if (line.len == 0 && p->input.state == IN_CHAIN)
        RETURN_UNLESS_OK(pfi_end_sample(p));
    else if (line.len <= PF_MAX_LINE_BYTES && p->known.headers &&
             p->kernel.match_header(p->known.headers, text.ptr, text.len, readable, &known))
        RETURN_UNLESS_OK(pfi_open_known_header(p, text, &known));
    else
        return read_line(p, line);
    p->input.line++;
    return PF_OK;
}

static pf_status read_known_text(pf_profile *p, pf_slice *input) {
    if (!reads_plainly(p)) return PF_OK;
    if (!in_sample(p)) return FAVOURS_SPEED ? pfi_read_known_records(p, input) : PF_OK;
    pfi_read_known_frames(p, input);
    return PF_OK;
}

static pf_status read_lines(pf_profile *p, pf_slice *input) {
    if (p->partial_line.len > 0) RETURN_UNLESS_OK(continue_partial_line(p, input));
    while (input->len > 0) {
        /* A line that ran out of memory keeps the role that it was given, whatever a cache says. */
        bool is_retry = p->input.interrupted.number == p->input.line + 1;
        if (!is_retry) RETURN_UNLESS_OK(read_known_text(p, input));
        if (input->len == 0) break;
        size_t length = input->ptr[0] == '\n' ? 0 : p->kernel.find_newline(input->ptr, input->len);
        if (length == NOT_FOUND) return continue_partial_line(p, input);
        RETURN_UNLESS_OK(read_line_of_input(p, slice_first(*input, length), input->len));
        *input = slice_from(*input, length + 1);
    }
    return PF_OK;
}

pf_status pf_profile_feed(pf_profile *profile, pf_slice *input) {
    if (profile->error != PF_OK || input->len == 0) return profile->error;
    size_t offered = input->len;
    pf_status status = read_lines(profile, input);
    profile->input.bytes += offered - input->len;
    return pfi_keep_error(profile, status);
}

static pf_status finish_format(pf_profile *p, pf_slice unterminated_line) {
    if (p->input.format == PF_FORMAT_SAVED) return pfi_finish_saved(&p->import);
    if (p->input.format == PF_FORMAT_LOCK_REPORT) RETURN_UNLESS_OK(pfi_end_report_row(p));
    RETURN_UNLESS_OK(pfi_finish_perf(p, unterminated_line));
    return pfi_finish_folded(p);
}

/* A saved profile brings the ledger of the inputs that it was made from. */
static void add_input_to_ledger(pf_profile *p) {
    pf_ledger *ledger = &p->model.ledger;
    if (p->input.format == PF_FORMAT_SAVED) return;
    for (uint32_t i = 0; i < p->notes.count; i++) {
        pf_note added = pfi_note_at(&p->notes, i);
        added.input = (uint32_t)ledger->inputs;
        pfi_add_note(&p->model.notes, added);
    }
    add_saturating(&ledger->inputs, 1);
    add_saturating(&ledger->bytes, p->input.bytes);
    add_saturating(&ledger->lines, p->input.line);
    add_saturating(&ledger->unparsed_lines, p->input.unparsed_lines);
    if (p->input.format != PF_FORMAT_AUTO) ledger->formats |= 1u << p->input.format;
}

/* With carriage returns alone between its lines, a whole file would pass for one header. */
static bool is_many_lines_in_one(const pf_profile *p, pf_slice unterminated_line) {
    return p->input.line == 0 && slice_find_byte(unterminated_line, '\r') != NOT_FOUND;
}

static pf_status finish_input(pf_profile *p) {
    pf_slice unterminated_line = without_line_marks(buffer_slice(&p->partial_line));
    if (unterminated_line.len > 0 && !p->input.last_line_read) {
        bool is_cut_indent = !p->input.last_line_begun && pfi_is_cut_indent(p, unterminated_line);
        p->input.last_line_begun = true;
        if (is_cut_indent || is_many_lines_in_one(p, unterminated_line))
            pfi_skip_line(p, ++p->input.line, unterminated_line);
        else
            RETURN_UNLESS_OK(read_line(p, buffer_slice(&p->partial_line)));
        p->input.last_line_read = true;
    }
    RETURN_UNLESS_OK(finish_format(p, unterminated_line));
    add_input_to_ledger(p);
    start_input(p);
    return PF_OK;
}

pf_status pf_profile_finish(pf_profile *profile) {
    return profile->error != PF_OK ? profile->error
                                   : pfi_keep_error(profile, finish_input(profile));
}
