/* The state of reading, and what its parts call in each other.
 *
 * Any line can run out of memory half way, and is then read again. So each step first gets all
 * that it needs, which only interns, and then changes the state in a way that the second reading
 * will not repeat. */
#ifndef PERFOLD_READ_READER_H
#define PERFOLD_READ_READER_H

#include "parse/lock_report.h"
#include "parse/other_lines.h"
#include "profile/import.h"
#include "scan/kernel.h"

/* What the same bytes mean in the line cache. */
enum {
    DIALECT_FRAME,
    DIALECT_TRACE_FRAME,
    DIALECT_LEAF,
    DIALECT_NONE
};

typedef enum {
    BETWEEN_RECORDS,
    AFTER_BLANK,     /* which can be the header of a chain, when no header field is printed */
    AFTER_SIDE_BAND, /* whose indented lines are its own */
    IN_SUMMARY,      /* nothing counts until the next header */
    MAYBE_HEADER,    /* the held line is a header if a call chain follows */
    AFTER_HEADER,
    IN_CHAIN
} line_state;

/* What a header has after its event. */
typedef enum {
    REST_NOT_SEEN,
    REST_BLANK,
    REST_LEAF,
    REST_PAYLOAD,
    REST_OTHER
} rest_kind;

/* The sample being read. It ends at the next line that is not its own. */
typedef struct {
    record_kind kind;
    uint32_t task;
    uint32_t event, stack; /* PF_NONE until they are known */
    int32_t tid;
    uint64_t time_ns, period, duration_ns, cookie;
    uint32_t event_length, rest_start; /* in the held text */
    uint32_t depth;
    uint32_t leaf_srcline; /* a string */
    uint32_t dialect;      /* of its frames */
    rest_kind rest;
    uint8_t payload_lines;
    uint8_t steps_done; /* of ending it */
    bool has_period, has_cookie, leaf_inlined;
    bool expects_srcline, last_line_is_frame;
    bool rejected;
} open_sample;

typedef enum {
    LINE_BLANK, /* or a trailer, which takes its place */
    LINE_FRAME,
    LINE_HEADER,
    LINE_BARE_LEAF,
    LINE_SRCLINE,
    LINE_PAYLOAD,
    LINE_SUMMARY,
    LINE_LOSSES,
    LINE_IGNORED,
    LINE_UNKNOWN
} line_role;

/* Only the parts that the line's role needs are set. */
typedef struct {
    pf_slice text;
    frame_fit fit;
    parsed_frame frame;
    bool has_header;
    header head;
    parsed_srcline srcline;
} parsed_line;

typedef struct {
    uint64_t number;
    line_role role;
    bool in_trace;
} interrupted_line;

/* A line that perf's warning landed in. */
typedef enum {
    NO_SPLICE,
    SPLICE_AFTER_LABEL,
    SPLICE_IN_MESSAGE
} splice_state;

/* What is known of the current input. Appending a piece takes this over from it. */
typedef struct {
    pf_format format; /* PF_FORMAT_AUTO until a record decides */
    line_state state;
    splice_state splice;
    open_sample sample;
    interrupted_line interrupted;
    uint64_t bytes, line; /* how many were consumed */
    uint64_t splice_line; /* as `line` was before the split line */
    uint64_t held_line;   /* the number of the line that MAYBE_HEADER holds */
    header_certainty held_certainty;
    bool held_is_second_half; /* of the header in `scratch` */
    uint64_t unparsed_lines, last_unparsed_line;
    uint64_t first_time_ns, previous_time_ns; /* as printed, to notice --deltatime */
    uint32_t previous_stack;                  /* the last one with frames, or EMPTY_STACK */
    bool has_records;
    /* Steps that must not be repeated when a call is, after running out of memory. */
    bool line_staged, last_line_begun, last_line_read, cut_checked;
    bool starts_with_header; /* so nothing before it could have changed how it was read */
    bool order_matters;      /* it has records that depend on earlier ones */
    bool has_switch_records;
    report_layout report;
} input_state;

/* Lines that are folded text unless the input turns out to be something else. */
typedef struct {
    item_table stacks;
    note_list notes;
    uint64_t lines, lines_with_callers, perf_lines, other_lines, rounded_weights, weight;
    uint64_t error_line;
    pf_status error;
    bool has_one_column;
    uint32_t counted_columns;
} folded_staging;

typedef struct {
    item_table cookies;
    item_list entries;
    uint32_t free_entry;
} deferred_samples;

#define RECENT_CELLS 2048u
#define RECENT_LEAF_CHANGES 512u

/* A stack with another leaf is `result`. EMPTY_STACK there marks a free slot. */
typedef struct {
    uint32_t stack, leaf, result;
} leaf_change;

struct pf_profile {
    model model;
    pf_profile_options options;
    pf_status error;
    input_state input;
    note_list notes; /* of the current input */

    byte_buffer partial_line; /* the start of a line that the next chunk completes */
    bool partial_line_is_whole;
    byte_buffer held;        /* see open_sample and MAYBE_HEADER */
    byte_buffer frames;      /* of the open sample, as indexes */
    byte_buffer splice_head; /* the text before a warning */
    byte_buffer joined_line, scratch, scratch_frames;
    pf_slice raw_line; /* being read, with its carriage return */

    scan_kernel kernel;
    known_text known;
    uint32_t headers_parsed;
    uint32_t recent_cells[RECENT_CELLS]; /* guesses, by a hash of the key */
    leaf_change recent_leaf_changes[RECENT_LEAF_CHANGES];

    folded_staging folded;
    deferred_samples deferred;
    item_table waits;
    item_table joined_comms, lone_comms;
    importer import;
};

static inline uint32_t *sample_frames(const pf_profile *p) {
    return buffer_indexes(&p->frames);
}

static inline pf_slice sample_event(const pf_profile *p) {
    return slice_first(buffer_slice(&p->held), p->input.sample.event_length);
}

static inline pf_slice sample_rest(const pf_profile *p) {
    return slice_from(buffer_slice(&p->held), p->input.sample.rest_start);
}

static inline bool in_sample(const pf_profile *p) {
    return p->input.state >= AFTER_HEADER;
}

static inline void watch_time(pf_profile *p, uint64_t time_ns) {
    input_state *input = &p->input;
    if (time_ns == PF_NO_TIME) return;
    if (input->first_time_ns == PF_NO_TIME) input->first_time_ns = time_ns;
    p->model.evidence.timed_samples++;
    p->model.evidence.backward_steps +=
        input->previous_time_ns != PF_NO_TIME && time_ns < input->previous_time_ns;
    input->previous_time_ns = time_ns;
}

/* profile.c */
/* Makes an error final. */
pf_status pfi_keep_error(pf_profile *p, pf_status status);
void pfi_note(pf_profile *p, pf_note_kind kind, uint64_t line, pf_slice text);
void pfi_skip_line(pf_profile *p, uint64_t line, pf_slice text);

/* line_roles.c */
line_role pfi_classify_line(pf_profile *p, bool in_trace, parsed_line *line);
bool pfi_always_starts_record(pf_slice text);

/* perf_lines.c */
pf_status pfi_read_perf_line(pf_profile *p, pf_slice line);
/* Reads a line that no warning interrupts. */
pf_status pfi_read_whole_line(pf_profile *p, pf_slice text);
pf_status pfi_finish_perf(pf_profile *p, pf_slice unterminated_line);

/* splice.c: lines with a warning inside */
pf_status pfi_read_spliced_line(pf_profile *p, pf_slice line);
pf_status pfi_finish_splice(pf_profile *p);

/* record.c: what a header starts */
pf_status pfi_open_record(pf_profile *p, const header *head);
pf_status pfi_open_known_record(pf_profile *p, const header_body *body, uint32_t task_index,
                                int32_t tid);
pf_status pfi_open_sample(pf_profile *p, const header_body *body, uint32_t task_index, int32_t tid);
void pfi_count_losses(pf_profile *p, losses lost);

/* joined_comms.c: a newline inside a comm */
void pfi_init_joined_comms(pf_profile *p, hash_key key);
pf_status pfi_read_joined_header(pf_profile *p, pf_slice line, const header *tail, bool *joined);
pf_status pfi_open_held_header(pf_profile *p);
pf_status pfi_finish_joined_comms(pf_profile *p);

/* sample.c: the open sample */
pf_status pfi_push_frame(pf_profile *p, uint32_t frame);
pf_status pfi_add_srcline(pf_profile *p, const parsed_srcline *srcline);
bool pfi_sample_has_leaf(const pf_profile *p, parsed_frame *leaf);
/* No more frames will come. */
pf_status pfi_finish_frames(pf_profile *p);

/* Counts the open sample, if there is one, or gives up a line that was held as a header. */
pf_status pfi_end_sample(pf_profile *p);
void pfi_reject_sample(pf_profile *p, pf_note_kind reason, uint64_t line, pf_slice text);

/* cut.c: an input that ends too soon */
bool pfi_is_cut_indent(const pf_profile *p, pf_slice unterminated_line);
void pfi_check_for_cut(pf_profile *p, pf_slice unterminated_line);

/* A cell and what to add to it, once its stack is complete. */
typedef struct {
    cell_key key;
    uint64_t weight, time_ns;
    uint64_t cookie;
    bool has_cookie;
} measurement;

/* deferred.c: samples that wait for their user frames */
void pfi_init_deferred(pf_profile *p, hash_key key);
pf_status pfi_count_or_defer(pf_profile *p, const measurement *measured);
pf_status pfi_resolve_deferred(pf_profile *p, uint64_t cookie, stack_frames callers);
pf_status pfi_finish_deferred(pf_profile *p);

/* waits.c: pairs of samples */
void pfi_init_waits(pf_profile *p, hash_key key);
pf_status pfi_end_waits(pf_profile *p, const measurement *sample, pf_slice payload);
pf_status pfi_begin_waits(pf_profile *p, const measurement *sample, pf_slice payload);
pf_status pfi_read_switch_record(pf_profile *p, const header_body *body, uint32_t task_index,
                                 int32_t tid);
void pfi_finish_waits(pf_profile *p);

/* folded.c */
void pfi_init_folded(pf_profile *p, hash_key key);
pf_status pfi_stage_folded_line(pf_profile *p, pf_slice line);
/* Decides whether the input was folded text, and if so counts it. */
pf_status pfi_finish_folded(pf_profile *p);

/* lock_report.c */
bool pfi_starts_lock_report(pf_slice line);
pf_status pfi_read_report_line(pf_profile *p, pf_slice line);
pf_status pfi_end_report_row(pf_profile *p);

#endif
