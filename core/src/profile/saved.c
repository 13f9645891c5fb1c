#include "profile/saved.h"

#define FIELD(type, member)                                                                        \
    { offsetof(type, member), sizeof(((type *)0)->member) }

const saved_layout *pfi_saved_layout(model_part part) {
    static const saved_layout layouts[PART_COUNT] = {
        [PART_STRINGS] = {.tag = 's'},
        [PART_FRAMES] = {'f',
                         8,
                         {FIELD(raw_frame, symbol), FIELD(raw_frame, dso),
                          FIELD(raw_frame, srcline), FIELD(raw_frame, flags),
                          FIELD(raw_frame, address), FIELD(raw_frame, offset),
                          FIELD(raw_frame, pid), FIELD(raw_frame, vm)}},
        [PART_STACKS] = {.tag = 'k'},
        [PART_TASKS] = {'t',
                        7,
                        {FIELD(task, comm), FIELD(task, pid), FIELD(task, tid), FIELD(task, cpu),
                         FIELD(task, vm), FIELD(task, vcpu), FIELD(task, guest)}},
        [PART_EVENTS] = {'e',
                         3,
                         {FIELD(event, name), FIELD(event, source), FIELD(event, has_periods)}},
        [PART_LOCKS] = {'l',
                        4,
                        {FIELD(lock, address), FIELD(lock, type), FIELD(lock, name),
                         FIELD(lock, caller)}},
        [PART_MAPPINGS] = {'m',
                           8,
                           {FIELD(mapping, start), FIELD(mapping, length),
                            FIELD(mapping, file_offset), FIELD(mapping, path),
                            FIELD(mapping, build_id), FIELD(mapping, pid), FIELD(mapping, tid),
                            FIELD(mapping, vm)}},
        [PART_CELLS] = {'c',
                        8,
                        {FIELD(cell, key.measure), FIELD(cell, key.event), FIELD(cell, key.task),
                         FIELD(cell, key.stack), FIELD(cell, key.lock), FIELD(cell, samples),
                         FIELD(cell, weight), FIELD(cell, max_weight)}},
        [PART_ROWS] = {'r',
                       4,
                       {FIELD(row, cell), FIELD(row, time_ns), FIELD(row, weight),
                        FIELD(row, samples)}},
    };
    return &layouts[part];
}

bool pfi_starts_saved_profile(pf_slice line) {
    return slice_starts_with(line, SLICE(SAVED_SIGNATURE));
}

static bool take_number(pf_slice *text, uint64_t limit, uint64_t *value) {
    return slice_take(text, SLICE(" ")) && pfi_take_decimal(text, value) && *value <= limit;
}

static bool take_field(pf_slice *text, saved_field field, uint8_t *entry) {
    uint64_t value;
    if (!take_number(text, field.size == 8 ? UINT64_MAX : field.size == 4 ? UINT32_MAX : 1, &value))
        return false;
    uint32_t narrow = (uint32_t)value;
    if (field.size == 1)
        entry[field.offset] = (uint8_t)value;
    else
        memcpy(entry + field.offset, field.size == 8 ? (const void *)&value : &narrow, field.size);
    return true;
}

static pf_status read_entry(importer *import, model_part part, pf_slice text) {
    union {
        raw_frame frame;
        task who;
        event source;
        lock held;
        mapping mapped;
        cell counted;
        row sample;
    } entry;
    memset(&entry, 0, sizeof entry);
    const saved_layout *layout = pfi_saved_layout(part);
    for (size_t i = 0; i < layout->field_count; i++)
        if (!take_field(&text, layout->fields[i], (uint8_t *)&entry)) return PF_ERR_SAVED_CORRUPT;
    if (text.len > 0) return PF_ERR_SAVED_CORRUPT;
    switch (part) {
    case PART_FRAMES: return pfi_import_frame(import, entry.frame);
    case PART_TASKS: return pfi_import_task(import, entry.who);
    case PART_EVENTS:
        return pfi_import_event(import, entry.source.name, entry.source.source,
                                entry.source.has_periods);
    case PART_LOCKS: return pfi_import_lock(import, entry.held);
    case PART_MAPPINGS: return pfi_import_mapping(import, entry.mapped);
    case PART_CELLS: return pfi_import_cell(import, entry.counted);
    default: return pfi_import_row(import, entry.sample);
    }
}

/* Reads ` "TEXT"` into import->text. */
static pf_status unquote(importer *import, pf_slice text) {
    if (!slice_take(&text, SLICE(" \"")) || !slice_take_suffix(&text, SLICE("\"")))
        return PF_ERR_SAVED_CORRUPT;
    if (!pfi_buffer_set(import->to->workspace, &import->text, text)) return PF_NEED_MEMORY;
    size_t length = 0;
    while (text.len > 0) {
        if (slice_take(&text, SLICE("\\n"))) {
            import->text.ptr[length++] = '\n';
            continue;
        }
        if (slice_take(&text, SLICE("\\")) && !slice_starts_with(text, SLICE("\\")))
            return PF_ERR_SAVED_CORRUPT;
        import->text.ptr[length++] = text.ptr[0];
        text = slice_from(text, 1);
    }
    import->text.len = length;
    return PF_OK;
}

/* A stack is how many of its callers it shares with the one before, and then its own frames. */
static pf_status read_stack(importer *import, pf_slice text) {
    pf_workspace *workspace = import->to->workspace;
    pf_slice previous = buffer_slice(&import->previous_stack);
    uint64_t shared, value;
    if (!take_number(&text, previous.len / sizeof(uint32_t), &shared)) return PF_ERR_SAVED_CORRUPT;
    import->stack.len = 0;
    while (text.len > 0) {
        if (!take_number(&text, UINT32_MAX, &value)) return PF_ERR_SAVED_CORRUPT;
        uint32_t frame = (uint32_t)value;
        if (!pfi_buffer_append(workspace, &import->stack,
                               (pf_slice){(const uint8_t *)&frame, sizeof frame}))
            return PF_NEED_MEMORY;
    }
    if (!pfi_buffer_append(workspace, &import->stack,
                           slice_from(previous, previous.len - (size_t)shared * sizeof(uint32_t))))
        return PF_NEED_MEMORY;
    byte_buffer read = import->stack;
    RETURN_UNLESS_OK(pfi_import_stack(
        import, (stack_frames){buffer_indexes(&read), (uint32_t)(read.len / sizeof(uint32_t))}));
    import->stack = import->previous_stack;
    import->previous_stack = read;
    return PF_OK;
}

static pf_status read_note(importer *import, pf_slice text) {
    uint64_t kind, input, line;
    if (!take_number(&text, PF_NOTE_CUT, &kind) || !take_number(&text, UINT32_MAX, &input) ||
        !take_number(&text, UINT64_MAX, &line))
        return PF_ERR_SAVED_CORRUPT;
    RETURN_UNLESS_OK(unquote(import, text));
    model *m = import->to;
    pfi_add_note(&m->notes, (pf_note){(pf_note_kind)kind, (uint32_t)(m->ledger.inputs + input),
                                      line, buffer_slice(&import->text)});
    return PF_OK;
}

static pf_status read_ledger(importer *import, pf_slice text) {
    pf_ledger ledger = {0};
    evidence seen = {0};
    uint64_t formats;
    bool whole = take_number(&text, (1u << PF_FORMAT_SAVED) - 1, &formats) &&
                 take_number(&text, UINT64_MAX, &ledger.first_time_ns) &&
                 take_number(&text, UINT64_MAX, &ledger.last_time_ns);
    for (uint32_t i = 0; whole && i < LEDGER_COUNTER_COUNT; i++)
        whole = take_number(&text, UINT64_MAX, pfi_ledger_counter(&ledger, &seen, i));
    /* The final word shows that the last number was not cut short. */
    if (!whole || !slice_equals(text, SLICE(" end"))) return PF_ERR_SAVED_CORRUPT;
    ledger.formats = (uint32_t)formats;
    import->has_ended = true;
    return pfi_import_ledger(import, ledger, seen);
}

static pf_status read_signature(importer *import, pf_slice line) {
    uint64_t version;
    if (!slice_take(&line, SLICE(SAVED_SIGNATURE)) || !pfi_take_decimal(&line, &version) ||
        version == 0)
        return PF_ERR_SAVED_CORRUPT;
    if (version > PF_SAVED_VERSION) return PF_ERR_SAVED_VERSION;
    pfi_importer_reset(import);
    import->has_begun = true;
    return PF_OK;
}

pf_status pfi_read_saved_line(importer *import, pf_slice line) {
    if (line.len == 0) return PF_OK;
    /* Saved profiles can be joined end to end. */
    if (!import->has_begun || import->has_ended) return read_signature(import, line);
    uint8_t tag = line.ptr[0];
    pf_slice text = slice_from(line, 1);
    if (tag == TAG_NOTE) return read_note(import, text);
    if (tag == TAG_LEDGER) return read_ledger(import, text);
    model_part part = PART_STRINGS;
    while (part < PART_COUNT && pfi_saved_layout(part)->tag != tag) part++;
    if (part == PART_COUNT) return PF_ERR_SAVED_CORRUPT;
    if (part == PART_STACKS) return read_stack(import, text);
    if (part != PART_STRINGS) return read_entry(import, part, text);
    RETURN_UNLESS_OK(unquote(import, text));
    return pfi_import_string(import, buffer_slice(&import->text));
}

pf_status pfi_finish_saved(importer *import) {
    if (!import->has_ended) return PF_ERR_SAVED_CORRUPT;
    pfi_importer_reset(import);
    return PF_OK;
}
