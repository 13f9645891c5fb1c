/* Creates pf_names: applies the naming rules once to each frame and task that a cell uses. */
#include "profile/naming.h"
#include "view/names.h"

/* What a task changes about the names of its frames. */
enum {
    DIALECT_JAVA = 1,
    DIALECT_GUEST = 2,
    DIALECT_COUNT = 4
};

/* The labels of one frame. */
typedef struct {
    uint32_t count; /* 0 until the frame is first met */
    uint32_t first; /* the only label, or else where they start in `inline_runs` */
} spelling;

/* What an event and a task add to a stack. Many tasks share one, and then their named stacks. */
typedef struct {
    uint32_t labels[MAX_ROOT_NAMES];
    uint32_t count, dialect;
} root;

typedef struct {
    uint32_t key[2];
    uint32_t result; /* plus one; 0 until it is known */
    uint32_t unused;
} pair_memo;

typedef struct {
    pf_workspace *workspace;
    pf_names *names;
    pf_naming naming;
    blob_table texts;
    item_table labels, roots;
    item_list inline_runs;
    byte_buffer written, stripped;

    /* For the profile in hand: */
    const model *model;
    spelling *spellings[DIALECT_COUNT];
    item_table root_of_task, named_stack_of_root;
} speller;

static bool is_hex_of_any_case(uint8_t byte) {
    return is_hex(byte) || (uint8_t)(byte - 'A') < 6;
}

static bool strip_hex(speller *s, pf_slice *text) {
    const pf_slice mask = SLICE("0x...");
    byte_buffer *out = &s->stripped;
    if (!pfi_buffer_reserve(s->workspace, out, 2 * text->len)) return false;
    out->len = 0;
    for (pf_slice rest = *text; rest.len > 0;) {
        size_t digits = slice_starts_with(rest, SLICE("0x"))
                            ? slice_span(slice_from(rest, 2), is_hex_of_any_case)
                            : 0;
        pf_slice piece = digits > 0 ? mask : slice_first(rest, 1);
        memcpy(out->ptr + out->len, piece.ptr, piece.len);
        out->len += piece.len;
        rest = slice_from(rest, digits > 0 ? 2 + digits : 1);
    }
    *text = buffer_slice(out);
    return true;
}

/* The functions that return an index return PF_NONE when memory runs out. */
static uint32_t intern_label(speller *s, pf_name name) {
    if (s->naming.strip_hex && !strip_hex(s, &name.text)) return PF_NONE;
    label key = {.name = pfi_blobs_intern(&s->texts, name.text),
                 .dso = pfi_blobs_intern(&s->names->dsos, name.dso),
                 .kinds = name.kinds};
    if (key.name == PF_NONE || key.dso == PF_NONE) return PF_NONE;
    return pfi_table_intern(&s->labels, &key);
}

static bool spell_frame(speller *s, uint32_t frame, uint32_t dialect) {
    if (!pfi_buffer_reserve(s->workspace, &s->written, pfi_frame_name_capacity(s->model, frame)))
        return false;
    frame_namer namer = pfi_frame_namer(s->model, frame, &s->naming, dialect & DIALECT_JAVA);
    spelling spelled = {.first = s->inline_runs.count};
    for (pf_name name; pfi_next_frame_name(&namer, s->written.ptr, &name); spelled.count++) {
        if (dialect & DIALECT_GUEST && name.kinds & PF_KIND_KERNEL) name.kinds |= PF_KIND_GUEST;
        uint32_t *next = pfi_list_push(&s->inline_runs);
        if (!next) return false;
        *next = intern_label(s, name);
        if (*next == PF_NONE) return false;
    }
    if (spelled.count == 1)
        spelled.first = *(uint32_t *)list_at(&s->inline_runs, --s->inline_runs.count);
    s->spellings[dialect][frame] = spelled;
    return true;
}

/* Spells the frames that are new, and counts the labels of all. */
static pf_status spell_frames(speller *s, stack_frames stack, uint32_t dialect, uint32_t *depth) {
    if (!s->spellings[dialect])
        s->spellings[dialect] = TAKE_ZEROED(s->workspace, spelling, table_count(&s->model->frames));
    const spelling *spellings = s->spellings[dialect];
    if (!spellings) return PF_NEED_MEMORY;
    uint64_t count = 0;
    for (uint32_t i = 0; i < stack.depth; i++) {
        uint32_t frame = stack.frames[i];
        if (spellings[frame].count == 0 && !spell_frame(s, frame, dialect)) return PF_NEED_MEMORY;
        count += spellings[frame].count;
    }
    *depth = (uint32_t)count;
    return count > PF_MAX_STACK_FRAMES ? PF_ERR_STACK_TOO_DEEP : PF_OK;
}

static void copy_labels(const speller *s, stack_frames stack, uint32_t dialect, uint32_t *out) {
    const spelling *spellings = s->spellings[dialect];
    for (uint32_t i = stack.depth; i-- > 0;) {
        spelling spelled = spellings[stack.frames[i]];
        if (spelled.count == 1)
            *out++ = spelled.first;
        else
            for (uint32_t k = 0; k < spelled.count; k++)
                *out++ = *(const uint32_t *)list_at(&s->inline_runs, spelled.first + k);
    }
}

static pf_status add_named_stack(speller *s, const root *start, stack_frames stack) {
    uint32_t depth;
    pf_status status = spell_frames(s, stack, start->dialect, &depth);
    if (status != PF_OK) return status;
    depth += start->count;
    if (depth == 0) depth = 1;
    uint32_t *labels = TAKE(s->workspace, uint32_t, depth);
    named_stack *added = pfi_list_push(&s->names->stacks);
    if (!labels || !added) return PF_NEED_MEMORY;
    labels[0] = UNKNOWN_LABEL;
    memcpy(labels, start->labels, start->count * sizeof *labels);
    copy_labels(s, stack, start->dialect, labels + start->count);
    *added = (named_stack){labels, depth};
    return PF_OK;
}

static uint32_t intern_root(speller *s, cell_key key) {
    size_t capacity = pfi_root_names_capacity(s->model, key.event, key.task);
    if (!pfi_buffer_reserve(s->workspace, &s->written, capacity)) return PF_NONE;
    const task *who = model_task(s->model, key.task);
    pf_slice texts[MAX_ROOT_NAMES];
    root start = {
        .count = pfi_root_names(s->model, key.event, key.task, &s->naming, s->written.ptr, texts),
        .dialect = (pfi_is_java_comm(model_string(s->model, who->comm)) ? DIALECT_JAVA : 0u) |
                   (who->guest ? DIALECT_GUEST : 0u)};
    for (uint32_t i = 0; i < start.count; i++) {
        start.labels[i] = intern_label(s, (pf_name){.text = texts[i], .kinds = PF_KIND_ROOT});
        if (start.labels[i] == PF_NONE) return PF_NONE;
    }
    return pfi_table_intern(&s->roots, &start);
}

static pair_memo *memo_of(item_table *memos, uint32_t first, uint32_t second) {
    uint32_t index = pfi_table_intern(memos, (uint32_t[]){first, second});
    return index == PF_NONE ? NULL : table_at(memos, index);
}

static pf_status spell_cell(speller *s, cell_key key, uint32_t *stack) {
    pair_memo *start = memo_of(&s->root_of_task, key.event, key.task);
    if (!start) return PF_NEED_MEMORY;
    if (start->result == 0) start->result = intern_root(s, key) + 1;
    pair_memo *named =
        start->result == 0 ? NULL : memo_of(&s->named_stack_of_root, start->result, key.stack);
    if (!named) return PF_NEED_MEMORY;
    if (named->result == 0) {
        pf_status status = add_named_stack(s, table_at(&s->roots, start->result - 1),
                                           model_stack(s->model, key.stack));
        if (status != PF_OK) return status;
        named->result = s->names->stacks.count;
    }
    *stack = named->result - 1;
    return PF_OK;
}

static void note_measure(named_profile *named, cell_key key) {
    named->measures |= 1u << key.measure;
    bool from_records =
        key.event == PF_NONE || model_event(named->model, key.event)->source == EVENT_PERF;
    if (from_records && key.measure != MEASURE_OFF_CPU_TIME)
        named->paired_measures |= 1u << key.measure;
}

static pf_status spell_profile(speller *s, const pf_profile *profile, named_profile *named) {
    const model *m = pfi_profile_model(profile);
    s->model = m;
    memset(s->spellings, 0, sizeof s->spellings);
    pfi_table_clear(&s->root_of_task);
    pfi_table_clear(&s->named_stack_of_root);
    *named = (named_profile){.profile = profile, .model = m};
    named->stack_of_cell = TAKE(s->workspace, uint32_t, table_count(&m->cells));
    pf_status status = memory_status(named->stack_of_cell);
    for (uint32_t i = 0; status == PF_OK && i < table_count(&m->cells); i++) {
        const cell *each = model_cell(m, i);
        named->stack_of_cell[i] = PF_NONE;
        if (each->samples == 0 && each->weight == 0) continue;
        note_measure(named, each->key);
        status = spell_cell(s, each->key, &named->stack_of_cell[i]);
    }
    return status;
}

static speller speller_of(pf_workspace *workspace, pf_names *names, hash_key key) {
    item_table memos = pfi_table_of(workspace, key, sizeof(pair_memo), 2 * sizeof(uint32_t));
    *names = (pf_names){.stacks = list_of(workspace, sizeof(named_stack)),
                        .dsos = pfi_blobs_of(workspace, key)};
    return (speller){.workspace = workspace,
                     .names = names,
                     .texts = pfi_blobs_of(workspace, key),
                     .labels = pfi_table_of(workspace, key, sizeof(label), sizeof(label)),
                     .roots = pfi_table_of(workspace, key, sizeof(root), sizeof(root)),
                     .inline_runs = list_of(workspace, sizeof(uint32_t)),
                     .root_of_task = memos,
                     .named_stack_of_root = memos};
}

static pf_status spell(speller *s, const pf_profile *profile, const pf_profile *baseline) {
    pf_names *names = s->names;
    pf_name unknown = {.text = SLICE("[unknown]"), .kinds = PF_KIND_UNKNOWN};
    if (intern_label(s, unknown) != UNKNOWN_LABEL) return PF_NEED_MEMORY;
    pf_status status = spell_profile(s, profile, &names->profiles[CURRENT]);
    names->profiles[BASELINE] = names->profiles[CURRENT];
    names->has_baseline = baseline != NULL;
    if (status == PF_OK && baseline)
        status = spell_profile(s, baseline, &names->profiles[BASELINE]);
    if (status != PF_OK) return status;
    return memory_status(pfi_number_names(s->workspace, names, &s->texts, &s->labels));
}

pf_status pf_names_create(pf_workspace *workspace, const pf_profile *profile,
                          const pf_profile *baseline, const pf_naming *naming, pf_names **names) {
    size_t mark = pf_workspace_used(workspace);
    *names = TAKE(workspace, pf_names, 1);
    if (!*names) return PF_NEED_MEMORY;
    speller s = speller_of(workspace, *names, pfi_profile_model(profile)->strings.table.key);
    if (naming) s.naming = *naming;
    return rewind_on_failure(workspace, mark, spell(&s, profile, baseline));
}
