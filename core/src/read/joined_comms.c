/* A newline in a comm splits its header, and the first half looks just like a short line of a
 * program's output before an ordinary header. The halves are joined, and the choice is checked at
 * the end of the input: a comm that also occurs without the first half never had one.
 *
 * A second half that only its frames can vouch for is held in its turn. The first half is then
 * skipped, and is taken back if the frames come. */
#include "read/reader.h"

typedef struct {
    uint32_t task, unused; /* the key */
    uint32_t tail;         /* a string: the comm as the second line has it */
    uint64_t first_line, count;
    bool follows_other_output;
} joined_comm;

void pfi_init_joined_comms(pf_profile *p, hash_key key) {
    p->joined_comms =
        pfi_table_of(p->model.workspace, key, sizeof(joined_comm), offsetof(joined_comm, tail));
    p->lone_comms = pfi_table_of(p->model.workspace, key, sizeof(uint64_t), sizeof(uint64_t));
}

static bool same_fields(const header *a, const header *b) {
    return a->origin.tid == b->origin.tid && a->origin.cpu == b->origin.cpu &&
           a->body.time_ns == b->body.time_ns && a->body.kind == b->body.kind &&
           slice_equals(a->body.event, b->body.event);
}

static bool may_start_comm(const pf_profile *p) {
    pf_slice fragment = buffer_slice(&p->held);
    bool is_prompt = slice_contains(fragment, SLICE("$ ")) ||
                     slice_starts_with(fragment, SLICE("# ")) || slice_equals(fragment, SLICE("#"));
    return fragment.len <= PADDED_COMM_COLUMNS && !is_prompt &&
           p->input.held_certainty == HEADER_IF_FRAMES;
}

/* Whether the joined lines are the header `tail`, with more of its comm. */
static bool parse_joined(const pf_profile *p, const header *tail, header *whole) {
    return pfi_parse_header(buffer_slice(&p->scratch), whole) && same_fields(whole, tail) &&
           whole->origin.comm.len <= MAX_COMM_BYTES &&
           slice_find_byte(whole->origin.comm, '\n') != NOT_FOUND;
}

static pf_status open_joined(pf_profile *p, const header *whole, const header *tail,
                             uint64_t first_line) {
    model *m = &p->model;
    joined_comm key = {.task = pfi_store_task(m, &whole->origin),
                       .tail = store_string(m, tail->origin.comm)};
    if (key.task == PF_NONE || key.tail == PF_NONE) return PF_NEED_MEMORY;
    uint32_t index = pfi_table_intern(&p->joined_comms, &key);
    if (index == PF_NONE) return PF_NEED_MEMORY;
    bool follows_other_output = !p->input.has_records && first_line > 1;
    RETURN_UNLESS_OK(pfi_open_known_record(p, &whole->body, key.task, whole->origin.tid));
    joined_comm *entry = table_at(&p->joined_comms, index);
    if (entry->count++ == 0) {
        entry->tail = key.tail;
        entry->first_line = first_line;
        entry->follows_other_output = follows_other_output;
    }
    return PF_OK;
}

pf_status pfi_read_joined_header(pf_profile *p, pf_slice line, const header *tail, bool *joined) {
    pf_workspace *workspace = p->model.workspace;
    input_state *input = &p->input;
    bool in_trace = input->held_certainty == HEADER_FIRST_HALF;
    input->held_is_second_half = false;
    if (!in_trace && !may_start_comm(p)) return PF_OK;
    if (!pfi_buffer_set(workspace, &p->scratch, buffer_slice(&p->held)) ||
        !pfi_buffer_append(workspace, &p->scratch, SLICE("\n")) ||
        !pfi_buffer_append(workspace, &p->scratch, line))
        return PF_NEED_MEMORY;
    header whole;
    if (in_trace) {
        /* No program's output looks like this first half, so there is nothing to check later. */
        *joined = pfi_parse_trace_header(buffer_slice(&p->scratch), &whole) &&
                  whole.certainty == HEADER_SURE;
        return *joined ? pfi_open_record(p, &whole) : PF_OK;
    }
    if (!parse_joined(p, tail, &whole)) return PF_OK;
    input->order_matters = true;
    *joined = whole.certainty == HEADER_SURE ||
              (whole.certainty == HEADER_IF_CHAIN && tail->certainty == HEADER_SURE);
    input->held_is_second_half = !*joined;
    return *joined ? open_joined(p, &whole, tail, input->held_line) : PF_OK;
}

pf_status pfi_open_held_header(pf_profile *p) {
    input_state *input = &p->input;
    note_list *notes = &p->notes;
    header tail, whole;
    pfi_parse_header(buffer_slice(&p->held), &tail);
    if (!input->held_is_second_half) return pfi_open_record(p, &tail);
    pfi_parse_header(buffer_slice(&p->scratch), &whole);
    uint64_t first_line = input->held_line - 1;
    RETURN_UNLESS_OK(open_joined(p, &whole, &tail, first_line));
    input->unparsed_lines -= input->last_unparsed_line == first_line;
    notes->count -= notes->count > 0 && notes->notes[notes->count - 1].line == first_line;
    return PF_OK;
}

static void take_apart(pf_profile *p, const joined_comm *entry) {
    task *who = model_task(&p->model, entry->task);
    pf_slice comm = model_string(&p->model, who->comm);
    pfi_skip_line(p, entry->first_line, pfi_slice_take_until(&comm, '\n'));
    p->input.unparsed_lines += entry->count - 1;
    /* Its table can no longer find this task, so a later one of either name gets its own index. */
    who->comm = entry->tail;
}

pf_status pfi_finish_joined_comms(pf_profile *p) {
    const model *m = &p->model;
    if (table_count(&p->joined_comms) == 0) return PF_OK;
    for (uint32_t i = 0; i < table_count(&m->tasks); i++) {
        uint64_t comm = model_task(m, i)->comm;
        if (pfi_table_intern(&p->lone_comms, &comm) == PF_NONE) return PF_NEED_MEMORY;
    }
    for (uint32_t i = 0; i < table_count(&p->joined_comms); i++) {
        const joined_comm *entry = table_at(&p->joined_comms, i);
        uint64_t tail = entry->tail;
        bool occurs_alone =
            tail != EMPTY_STRING && pfi_table_find(&p->lone_comms, &tail) != PF_NONE;
        if (occurs_alone || (entry->count == 1 && entry->follows_other_output))
            take_apart(p, entry);
    }
    pfi_table_clear(&p->joined_comms);
    return PF_OK;
}
