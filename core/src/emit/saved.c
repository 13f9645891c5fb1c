/* Writes the saved format, one line for each entry of the model. */
#include "profile/saved.h"

#include "emit/writer.h"

enum {
    SECTION_SIGNATURE = -1,
    SECTION_NOTES = PART_COUNT,
    SECTION_LEDGER
};

typedef struct {
    pf_writer base;
    const model *model;
    int section; /* a model_part, or one of the above */
    uint32_t index;
} saved_writer;

static void put_number(output *out, uint64_t value) {
    put_byte(out, ' ');
    pfi_put_decimal(out, value);
}

static void put_quoted(output *out, pf_slice text) {
    PUT(out, " \"");
    for (size_t i = 0; i < text.len; i++) {
        uint8_t byte = text.ptr[i];
        if (byte == '\n' || byte == '\\') put_byte(out, '\\');
        put_byte(out, byte == '\n' ? 'n' : byte);
    }
    put_byte(out, '"');
}

static void put_stack(output *out, const model *m, uint32_t index) {
    stack_frames stack = model_stack(m, index),
                 previous = model_stack(m, index > 0 ? index - 1 : EMPTY_STACK);
    uint32_t shared = 0;
    while (shared < stack.depth && shared < previous.depth &&
           stack.frames[stack.depth - 1 - shared] == previous.frames[previous.depth - 1 - shared])
        shared++;
    put_number(out, shared);
    for (uint32_t i = 0; i < stack.depth - shared; i++) put_number(out, stack.frames[i]);
}

static uint64_t field_value(const uint8_t *entry, saved_field field) {
    if (field.size == 1) return entry[field.offset];
    if (field.size == 8) return load_word(entry + field.offset);
    uint32_t narrow;
    memcpy(&narrow, entry + field.offset, sizeof narrow);
    return narrow;
}

static void put_entry(output *out, const model *m, model_part part, uint32_t index) {
    const saved_layout *layout = pfi_saved_layout(part);
    put_byte(out, layout->tag);
    if (part == PART_STRINGS) put_quoted(out, model_string(m, index));
    if (part == PART_STACKS) put_stack(out, m, index);
    cell counted;
    raw_frame frame;
    const void *entry = list_at(pfi_model_part(m, part), index);
    if (part == PART_CELLS) {
        counted = exported_cell(m, index);
        entry = &counted;
    } else if (part == PART_FRAMES) {
        frame = model_frame(m, index);
        entry = &frame;
    }
    for (size_t i = 0; i < layout->field_count; i++)
        put_number(out, field_value(entry, layout->fields[i]));
}

static void put_note(output *out, pf_note written) {
    put_byte(out, TAG_NOTE);
    put_number(out, written.kind);
    put_number(out, written.input);
    put_number(out, written.line);
    put_quoted(out, written.text);
}

static void put_ledger(output *out, pf_ledger ledger, evidence seen) {
    put_byte(out, TAG_LEDGER);
    put_number(out, ledger.formats);
    put_number(out, ledger.first_time_ns);
    put_number(out, ledger.last_time_ns);
    for (uint32_t i = 0; i < LEDGER_COUNTER_COUNT; i++)
        put_number(out, *pfi_ledger_counter(&ledger, &seen, i));
    PUT(out, " end");
}

static void emit_line(const pf_writer *base, output *out) {
    const saved_writer *writer = (const saved_writer *)base;
    const model *m = writer->model;
    if (writer->section == SECTION_SIGNATURE) {
        PUT(out, SAVED_SIGNATURE);
        pfi_put_decimal(out, PF_SAVED_VERSION);
    } else if (writer->section == SECTION_NOTES) {
        put_note(out, pfi_note_at(&m->notes, writer->index));
    } else if (writer->section == SECTION_LEDGER) {
        put_ledger(out, m->ledger, m->evidence);
    } else {
        put_entry(out, m, (model_part)writer->section, writer->index);
    }
    put_byte(out, '\n');
}

static uint32_t line_count(const saved_writer *writer) {
    if (writer->section == SECTION_SIGNATURE || writer->section == SECTION_LEDGER) return 1;
    if (writer->section == SECTION_NOTES) return writer->model->notes.count;
    return pfi_model_part(writer->model, (model_part)writer->section)->count;
}

static bool next_line(pf_writer *base) {
    saved_writer *writer = (saved_writer *)base;
    if (writer->section == SECTION_LEDGER) return false;
    for (writer->index++; writer->index >= line_count(writer); writer->index = 0) writer->section++;
    return true;
}

pf_status pf_writer_saved(pf_workspace *workspace, const pf_profile *profile, pf_writer **writer) {
    saved_writer *saved = TAKE(workspace, saved_writer, 1);
    if (!saved) return PF_NEED_MEMORY;
    *saved = (saved_writer){.base = {.emit = emit_line, .advance = next_line},
                            .model = pfi_profile_model(profile),
                            .section = SECTION_SIGNATURE};
    *writer = &saved->base;
    return PF_OK;
}
