/* One profile into another: the pieces that threads read, and the copy with symbols looked up. */
#include "read/reader.h"

static pf_status import_entry(importer *import, const model *from, model_part part,
                              uint32_t index) {
    switch (part) {
    case PART_STRINGS: return pfi_import_string(import, model_string(from, index));
    case PART_FRAMES: return pfi_import_frame(import, model_frame(from, index));
    case PART_STACKS: return pfi_import_stack(import, model_stack(from, index));
    case PART_TASKS: return pfi_import_task(import, *model_task(from, index));
    case PART_EVENTS: {
        const event *source = model_event(from, index);
        return pfi_import_event(import, source->name, source->source, source->has_periods);
    }
    case PART_LOCKS: return pfi_import_lock(import, *model_lock(from, index));
    case PART_MAPPINGS:
        return pfi_import_mapping(import, *(const mapping *)table_at(&from->mappings, index));
    case PART_CELLS: return pfi_import_cell(import, exported_cell(from, index));
    default: return pfi_import_row(import, *model_row(from, index));
    }
}

/* Goes on from wherever an earlier call ran out of memory. */
static pf_status import_parts(importer *import, const model *from, model_part first,
                              model_part end) {
    for (model_part part = first; part < end; part++)
        for (uint32_t index = imported_count(import, part);
             index < pfi_model_part(from, part)->count; index++)
            RETURN_UNLESS_OK(import_entry(import, from, part, index));
    return PF_OK;
}

size_t pf_find_seam(pf_slice window) {
    pf_slice rest = window;
    pfi_slice_take_until(&rest, '\n');
    while (slice_find_byte(rest, '\n') != NOT_FOUND) {
        size_t start = window.len - rest.len;
        if (pfi_always_starts_record(pfi_slice_take_until(&rest, '\n'))) return start;
    }
    return SIZE_MAX;
}

/* If all weights together fit, no sum can overflow, and no error needs its line number. */
static bool add_weights(const model *m, uint64_t *sum) {
    bool overflows = false;
    for (uint32_t i = 0; i < table_count(&m->events); i++)
        overflows |= __builtin_add_overflow(*sum, model_event(m, i)->weight, sum);
    overflows |= __builtin_add_overflow(*sum, m->evidence.off_cpu_time_ns, sum);
    return !(overflows | __builtin_add_overflow(*sum, m->ledger.syscall_waits.weight_ns, sum));
}

bool pf_profile_can_append(const pf_profile *profile, const pf_profile *piece) {
    const input_state *before = &profile->input, *after = &piece->input;
    uint64_t weight = in_sample(profile) ? before->sample.period : 0;
    bool at_boundary = before->format == PF_FORMAT_PERF && profile->partial_line.len == 0 &&
                       before->splice == NO_SPLICE && before->state != MAYBE_HEADER;
    return profile->error == PF_OK && piece->error == PF_OK && at_boundary &&
           after->starts_with_header && !after->order_matters && piece->model.ledger.inputs == 0 &&
           add_weights(&profile->model, &weight) && add_weights(&piece->model, &weight);
}

static bool copy_buffers(pf_profile *p, const pf_profile *piece) {
    pf_workspace *workspace = p->model.workspace;
    uint32_t depth = in_sample(piece) ? piece->input.sample.depth : 0;
    if (!pfi_buffer_set(workspace, &p->held, buffer_slice(&piece->held)) ||
        !pfi_buffer_set(workspace, &p->splice_head, buffer_slice(&piece->splice_head)) ||
        !pfi_buffer_set(workspace, &p->frames,
                        (pf_slice){piece->frames.ptr, depth * sizeof(uint32_t)}) ||
        !pfi_buffer_set(workspace, &p->partial_line, buffer_slice(&piece->partial_line)))
        return false;
    for (uint32_t i = 0; i < depth; i++)
        sample_frames(p)[i] = imported_index(&p->import, PART_FRAMES, sample_frames(p)[i]);
    return true;
}

/* The piece stopped somewhere in its last record, and reading goes on from there. */
static void continue_from(pf_profile *p, const pf_profile *piece) {
    const input_state before = p->input;
    input_state *input = &p->input;
    *input = piece->input;
    for (uint32_t i = 0; i < piece->notes.count; i++) {
        pf_note moved = pfi_note_at(&piece->notes, i);
        pfi_note(p, moved.kind, before.line + moved.line, moved.text);
    }
    input->interrupted.number = 0;
    input->bytes += before.bytes;
    input->line += before.line;
    input->splice_line += before.line;
    input->held_line += before.line;
    input->last_unparsed_line += before.line;
    input->unparsed_lines += before.unparsed_lines;
    input->starts_with_header = before.starts_with_header;
    input->order_matters = before.order_matters;
    input->has_switch_records = before.has_switch_records;
    p->model.evidence.backward_steps +=
        before.previous_time_ns != PF_NO_TIME && input->first_time_ns < before.previous_time_ns;
    if (before.first_time_ns != PF_NO_TIME) input->first_time_ns = before.first_time_ns;
    if (input->previous_time_ns == PF_NO_TIME) input->previous_time_ns = before.previous_time_ns;
    input->previous_stack = input->previous_stack == EMPTY_STACK
                                ? before.previous_stack
                                : imported_index(&p->import, PART_STACKS, input->previous_stack);
    if (!in_sample(p)) return;
    input->sample.event = PF_NONE; /* it is found again by its name */
    input->sample.task = imported_index(&p->import, PART_TASKS, input->sample.task);
    input->sample.leaf_srcline =
        imported_index(&p->import, PART_STRINGS, input->sample.leaf_srcline);
}

static pf_status append(pf_profile *p, const pf_profile *piece) {
    RETURN_UNLESS_OK(pfi_end_sample(p));
    RETURN_UNLESS_OK(import_parts(&p->import, &piece->model, PART_STRINGS, PART_COUNT));
    if (!copy_buffers(p, piece)) return PF_NEED_MEMORY;
    RETURN_UNLESS_OK(pfi_import_ledger(&p->import, piece->model.ledger, piece->model.evidence));
    continue_from(p, piece);
    pfi_importer_reset(&p->import);
    return PF_OK;
}

pf_status pf_profile_append(pf_profile *profile, const pf_profile *piece) {
    bool is_resuming = imported_count(&profile->import, PART_STRINGS) > 0 &&
                       profile->input.format == PF_FORMAT_PERF;
    if (!is_resuming && !pf_profile_can_append(profile, piece)) return PF_ERR_ARGUMENT;
    return pfi_keep_error(profile, append(profile, piece));
}

/* No line limits these texts, and the length of a name has only so many bits. */
static bool is_too_long(const pf_frame *frame) {
    return frame->symbol.len + frame->dso.len + frame->srcline.len > 16 * (size_t)PF_MAX_LINE_BYTES;
}

static uint32_t store_replacement(model *m, const pf_frame *frame, uint32_t replaced_flags) {
    raw_frame raw = {
        .address = frame->address,
        .offset = frame->symbol_offset,
        .symbol = store_string(m, frame->symbol),
        .dso = store_string(m, frame->dso),
        .srcline = store_string(m, frame->srcline),
        .flags = FRAME_HAS_SYMBOL | FRAME_HAS_DSO | pfi_dso_flags(frame->dso) |
                 (replaced_flags & (FRAME_GUEST | FRAME_FLAT)) |
                 (frame->has_address ? FRAME_HAS_ADDRESS : 0u) |
                 (frame->has_symbol_offset ? FRAME_HAS_OFFSET : 0u) |
                 (frame->inlined ? FRAME_INLINED : 0u),
        .pid = frame->pid,
        .vm = frame->vm,
    };
    if (raw.symbol == PF_NONE || raw.dso == PF_NONE || raw.srcline == PF_NONE) return PF_NONE;
    return pfi_store_raw_frame(m, raw);
}

static pf_status import_replaced_stack(pf_profile *p, const model *from, stack_frames stack,
                                       const pf_replacement *replacements) {
    p->input.sample.depth = 0;
    for (uint32_t i = 0; i < stack.depth; i++) {
        uint32_t frame = stack.frames[i];
        const pf_replacement *replacement = &replacements[frame];
        if (replacement->count == 0)
            RETURN_UNLESS_OK(pfi_push_frame(p, imported_index(&p->import, PART_FRAMES, frame)));
        for (uint32_t j = 0; j < replacement->count; j++) {
            if (is_too_long(&replacement->frames[j])) return PF_ERR_ARGUMENT;
            uint32_t stored = store_replacement(&p->model, &replacement->frames[j],
                                                model_frame(from, frame).flags);
            if (stored == PF_NONE) return PF_NEED_MEMORY;
            RETURN_UNLESS_OK(pfi_push_frame(p, stored));
        }
    }
    return pfi_import_translated_stack(&p->import,
                                       (stack_frames){sample_frames(p), p->input.sample.depth});
}

static pf_status copy(pf_profile *p, const model *from, const pf_replacement *replacements) {
    importer *import = &p->import;
    RETURN_UNLESS_OK(import_parts(import, from, PART_STRINGS, PART_STACKS));
    for (uint32_t index = imported_count(import, PART_STACKS); index < blobs_count(&from->stacks);
         index++)
        RETURN_UNLESS_OK(import_replaced_stack(p, from, model_stack(from, index), replacements));
    RETURN_UNLESS_OK(import_parts(import, from, PART_TASKS, PART_COUNT));
    p->model.notes = from->notes;
    RETURN_UNLESS_OK(pfi_import_ledger(import, from->ledger, from->evidence));
    pfi_importer_reset(import);
    return PF_OK;
}

pf_status pf_profile_copy(pf_profile *to, const pf_profile *from,
                          const pf_replacement *replacements) {
    if (to->error != PF_OK || to->model.ledger.inputs > 0 || to->input.bytes > 0)
        return PF_ERR_ARGUMENT;
    pf_status status = copy(to, &from->model, replacements);
    to->input.state = BETWEEN_RECORDS; /* pushing frames opened no sample */
    return pfi_keep_error(to, status);
}
