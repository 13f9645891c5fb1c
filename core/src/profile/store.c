#include "profile/store.h"

#include "profile/counting.h"
#include "profile/events.h"

#define TABLE_OF(type, key_size) pfi_table_of(workspace, key, sizeof(type), key_size)

bool pfi_model_init(model *m, pf_workspace *workspace, uint32_t keep, hash_key key) {
    *m = (model){
        .workspace = workspace,
        .keep = keep,
        .strings = pfi_blobs_of(workspace, key),
        .stacks = pfi_blobs_of(workspace, key),
        .frames = TABLE_OF(stored_frame, sizeof(stored_frame)),
        .frame_settings = TABLE_OF(raw_frame, sizeof(raw_frame)),
        .tasks = TABLE_OF(task, sizeof(task)),
        .events = TABLE_OF(event, offsetof(event, family)),
        .locks = TABLE_OF(lock, sizeof(lock)),
        .cells = TABLE_OF(cell, sizeof(cell_key)),
        .mappings = TABLE_OF(mapping, sizeof(mapping)),
        .rows = list_of(workspace, sizeof(row)),
        .ledger = {.first_time_ns = PF_NO_TIME, .last_time_ns = PF_NO_TIME},
    };
    return pfi_blobs_intern(&m->strings, SLICE("")) == EMPTY_STRING &&
           pfi_blobs_intern(&m->stacks, SLICE("")) == EMPTY_STACK &&
           pfi_table_intern(&m->frame_settings, &(raw_frame){0}) != PF_NONE;
}

uint32_t pfi_dso_flags(pf_slice dso) {
    static const uint32_t flags[] = {[DSO_USER] = 0,
                                     [DSO_KERNEL] = FRAME_KERNEL,
                                     [DSO_GUEST_KERNEL] = FRAME_KERNEL | FRAME_GUEST,
                                     [DSO_JIT] = FRAME_JIT};
    return flags[pfi_classify_dso(dso)];
}

static inline bool has_setting(raw_frame frame, const raw_frame *setting) {
    return ((frame.address ^ setting->address) | (frame.offset ^ setting->offset) |
            (frame.dso ^ setting->dso) | (frame.srcline ^ setting->srcline) |
            (frame.flags ^ setting->flags) | (uint32_t)(frame.pid ^ setting->pid) |
            (uint32_t)(frame.vm ^ setting->vm)) == 0;
}

static HOT_INLINE uint32_t store_raw_frame(model *m, raw_frame frame) {
    stored_frame stored = {frame.symbol, m->recent_setting};
    if (!FAVOURS_SPEED || !has_setting(frame, table_at(&m->frame_settings, stored.setting))) {
        raw_frame setting = frame;
        setting.symbol = EMPTY_STRING;
        stored.setting = pfi_table_intern(&m->frame_settings, &setting);
        if (stored.setting == PF_NONE) return PF_NONE;
        m->recent_setting = stored.setting;
    }
    /* Most symbols have one frame. */
    return pfi_table_intern_in_group(&m->frames, &stored,
                                     &blobs_at(&m->strings, stored.symbol)->extra);
}

uint32_t pfi_store_raw_frame(model *m, raw_frame frame) {
    return store_raw_frame(m, frame);
}

/* Dropping the address makes every return address in a function one frame. */
static bool keeps_address(const model *m, const parsed_frame *frame) {
    return !frame->has_symbol || (m->keep & PF_KEEP_LOCATIONS) ||
           (frame->symbol.len == 0 && (m->keep & PF_KEEP_UNKNOWN_ADDRESSES));
}

/* Neighbouring frames are mostly of one dso. */
static bool store_dso(model *m, pf_slice dso) {
    if (slice_equals(dso, model_string(m, m->recent_dso))) return true;
    uint32_t index = store_string(m, dso);
    if (index == PF_NONE) return false;
    m->recent_dso = index;
    m->recent_dso_flags = pfi_dso_flags(dso);
    return true;
}

uint32_t pfi_store_expected_frame(model *m, const parsed_frame *frame, uint32_t flags,
                                  uint32_t symbol_hash) {
    uint32_t symbol = pfi_blobs_intern_expected(&m->strings, frame->symbol, symbol_hash);
    if (symbol == PF_NONE || !store_dso(m, frame->dso)) return PF_NONE;
    raw_frame raw = {
        .address = keeps_address(m, frame) ? frame->address : 0,
        .offset = m->keep & PF_KEEP_LOCATIONS ? frame->offset : 0,
        .symbol = symbol,
        .dso = m->recent_dso,
        .flags = flags | m->recent_dso_flags | (frame->has_address ? FRAME_HAS_ADDRESS : 0u) |
                 (frame->has_symbol ? FRAME_HAS_SYMBOL : 0u) |
                 (frame->has_offset ? FRAME_HAS_OFFSET : 0u) |
                 (frame->has_dso ? FRAME_HAS_DSO : 0u) | (frame->inlined ? FRAME_INLINED : 0u),
        .pid = PF_NO_ID,
        .vm = PF_NO_ID,
    };
    return store_raw_frame(m, raw);
}

uint32_t pfi_store_frame(model *m, const parsed_frame *frame, uint32_t flags) {
    return pfi_store_expected_frame(m, frame, flags, blobs_expect(&m->strings, frame->symbol));
}

uint32_t pfi_store_verbatim_frame(model *m, pf_slice name) {
    raw_frame raw = {.symbol = store_string(m, name),
                     .flags = FRAME_VERBATIM | FRAME_HAS_SYMBOL,
                     .pid = PF_NO_ID,
                     .vm = PF_NO_ID};
    return raw.symbol == PF_NONE ? PF_NONE : pfi_store_raw_frame(m, raw);
}

static inline bool is_unknown(const model *m, uint32_t frame) {
    const stored_frame *stored = table_at(&m->frames, frame);
    return stored->symbol == EMPTY_STRING && !(model_frame(m, frame).flags & FRAME_VERBATIM);
}

uint32_t pfi_store_stack(model *m, const uint32_t *frames, size_t depth) {
    uint32_t known = blobs_count(&m->stacks);
    uint32_t index =
        pfi_blobs_intern(&m->stacks, (pf_slice){(const uint8_t *)frames, depth * sizeof *frames});
    if (index != known) return index;
    uint32_t unknown = 0;
    for (size_t i = 0; i < depth; i++) unknown += is_unknown(m, frames[i]);
    blobs_at(&m->stacks, index)->extra = unknown;
    return index;
}

uint32_t pfi_store_task(model *m, const sample_origin *origin) {
    bool threads = m->keep & (PF_KEEP_THREADS | PF_KEEP_LOCATIONS);
    task key = {
        .comm = store_string(m, origin->comm),
        .pid = threads ? origin->pid : PF_NO_ID,
        .tid = threads ? origin->tid : PF_NO_ID,
        .cpu = m->keep & PF_KEEP_CPUS ? origin->cpu : PF_NO_ID,
        .vm = origin->vm,
        .vcpu = origin->vcpu,
        .guest = origin->guest,
    };
    return key.comm == PF_NONE ? PF_NONE : pfi_table_intern(&m->tasks, &key);
}

uint32_t pfi_find_event(const model *m, pf_slice name, event_source source) {
    event key = {.name = pfi_blobs_find(&m->strings, name), .source = source};
    return pfi_table_find(&m->events, &key);
}

uint32_t pfi_store_event(model *m, pf_slice name, event_source source) {
    event key = {.name = store_string(m, name), .source = source};
    if (key.name == PF_NONE) return PF_NONE;
    uint32_t index = pfi_table_find(&m->events, &key);
    if (index != PF_NONE) return index;

    key.family = store_string(m, pfi_event_family(name, source));
    key.role = (uint8_t)(source == EVENT_PERF ? pfi_event_role(name) : ROLE_NONE);
    key.is_tracepoint = pfi_is_tracepoint(name);
    index = key.family == PF_NONE ? PF_NONE : pfi_table_intern(&m->events, &key);
    if (index != PF_NONE) *model_event(m, index) = key;
    return index;
}

uint32_t pfi_store_lock(model *m, uint64_t address, pf_slice type, pf_slice name, pf_slice caller) {
    lock key = {.address = address,
                .type = store_string(m, type),
                .name = store_string(m, name),
                .caller = store_string(m, caller)};
    if (key.type == PF_NONE || key.name == PF_NONE || key.caller == PF_NONE) return PF_NONE;
    return pfi_table_intern(&m->locks, &key);
}

uint32_t pfi_store_cell(model *m, cell_key key) {
    return pfi_table_intern(&m->cells, &key);
}

pf_status pfi_count_in_cell(model *m, uint32_t cell_index, tally amount) {
    return count_in_cell(m, model_cell(m, cell_index)->key, cell_index, amount);
}

pf_status pfi_count(model *m, const cell_key *key, tally amount) {
    uint32_t index = pfi_store_cell(m, *key);
    return index == PF_NONE ? PF_NEED_MEMORY : pfi_count_in_cell(m, index, amount);
}

static bool comes_after(const note *held, const pf_note *added) {
    return held->input != added->input ? held->input > added->input : held->line > added->line;
}

void pfi_add_note(note_list *list, pf_note note_to_add) {
    uint32_t at = list->count;
    while (at > 0 && comes_after(&list->notes[at - 1], &note_to_add)) at--;
    if (at == PF_MAX_NOTES) return;
    if (list->count < PF_MAX_NOTES) list->count++;
    note *slot = &list->notes[at];
    memmove(slot + 1, slot, (list->count - 1 - at) * sizeof *slot);
    size_t length =
        note_to_add.text.len < PF_MAX_NOTE_BYTES ? note_to_add.text.len : PF_MAX_NOTE_BYTES;
    *slot = (note){.line = note_to_add.line,
                   .input = note_to_add.input,
                   .kind = (uint8_t)note_to_add.kind,
                   .length = (uint8_t)length};
    if (length > 0) memcpy(slot->text, note_to_add.text.ptr, length);
}

pf_note pfi_note_at(const note_list *list, uint32_t index) {
    const note *held = &list->notes[index];
    return (pf_note){(pf_note_kind)held->kind, held->input, held->line, {held->text, held->length}};
}
