#include "rewrite.h"

#include "base/memory.h"
#include "spelling.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* An inlined frame has no dso, but shares all this with the frame that it was inlined into. */
typedef struct {
    uint64_t address, symbol_offset;
    int32_t pid, vm;
    uint32_t index;
} printed_place;

static printed_place place_of(const pf_frame *frame, uint32_t index) {
    return (printed_place){frame->address, frame->symbol_offset, frame->pid, frame->vm, index};
}

static int compare_places(const void *left, const void *right) {
    const printed_place *a = left, *b = right;
    if (a->address != b->address) return COMPARE(a->address, b->address);
    if (a->symbol_offset != b->symbol_offset) return COMPARE(a->symbol_offset, b->symbol_offset);
    return a->pid != b->pid ? COMPARE(a->pid, b->pid) : COMPARE(a->vm, b->vm);
}

void rewriter_init(rewriter *out, const pf_profile *profile, bool context, symbols_result *result) {
    *out = (rewriter){.profile = profile, .result = result, .context = context};
    for (uint32_t i = 0; i < pf_profile_frame_count(profile); i++) {
        pf_frame frame = pf_profile_frame(profile, i);
        printed_place place = place_of(&frame, i);
        if (frame.inlined) vector_push(&out->perf_inlined, &place, sizeof place);
    }
    vector_sort(&out->perf_inlined, sizeof(printed_place), compare_places);
}

void rewriter_release(rewriter *out) {
    free(out->perf_inlined.items);
}

static pf_frame *replace(rewriter *out, uint32_t index, size_t count) {
    pf_frame *frames = arena_zeroed(out->result->arena, count, sizeof *frames);
    out->result->replacements[index] = (pf_replacement){frames, (uint32_t)count};
    return frames;
}

void rewrite_as(rewriter *out, uint32_t index, const pf_frame *frame) {
    *replace(out, index, 1) = *frame;
}

static void add_context(rewriter *out, pf_frame *frame, const call *at) {
    if (!out->context || !at->file) return;
    const char *last_slash = strrchr(at->file, '/');
    const char *file = last_slash ? last_slash + 1 : at->file;
    frame->srcline = arena_text(out->result->arena, allocate_text("%s:%" PRIu64, file, at->line));
}

/* DWARF has `__GI___libc_malloc` for what perf and its users call `malloc`, so a printed name
 * stays. It gives way only to match the function's inlined copies: `parse.cold` becomes `parse`,
 * and a demangled name is spelled as theirs are. */
static bool keeps_printed_name(pf_slice printed, const char *name) {
    size_t length = strlen(name);
    bool is_clone = printed.len > length && printed.ptr[length] == '.' &&
                    memcmp(printed.ptr, name, length) == 0;
    return printed.len > 0 && !is_clone && !is_mangled(name);
}

static pf_frame frame_of_call(rewriter *out, pf_frame frame, const char *symbol, const call *at) {
    /* A static C++ function has no linkage name, and only its symbol gives its namespace. */
    bool symbol_says_more = !at->is_linkage_name && is_mangled(symbol);
    const char *name = at->name && !symbol_says_more ? at->name : symbol;
    if (name && !keeps_printed_name(frame.symbol, name))
        frame.symbol = demangle(out->result->arena, name);
    add_context(out, &frame, at);
    return frame;
}

static void add_context_by_name(rewriter *out, uint32_t index, const call *calls, size_t count) {
    pf_frame frame = pf_profile_frame(out->profile, index);
    for (size_t i = count; i-- > 0;) {
        if (!calls[i].name || !is_printed_as(calls[i].name, frame.symbol)) continue;
        add_context(out, &frame, &calls[i]);
        rewrite_as(out, index, &frame);
        return;
    }
}

/* Whether perf has already printed the calls inlined at `frame`. If so, they get their context. */
static bool complete_perf_inlined(rewriter *out, const pf_frame *frame, const call *calls,
                                  size_t count) {
    const printed_place key = place_of(frame, 0), *all = out->perf_inlined.items;
    size_t first = vector_lower_bound(&out->perf_inlined, &key, sizeof key, compare_places);
    size_t i = first;
    for (; i < out->perf_inlined.count && i - first < MAX_CALLS; i++) {
        if (compare_places(&all[i], &key) != 0) break;
        if (out->context) add_context_by_name(out, all[i].index, calls, count);
    }
    return i > first;
}

void rewrite_as_calls(rewriter *out, uint32_t index, const pf_frame *frame, const char *symbol,
                      const call *calls, size_t count) {
    if (complete_perf_inlined(out, frame, calls, count)) count = 1;
    pf_frame *frames = replace(out, index, count);
    frames[count - 1] = frame_of_call(out, *frame, symbol, &calls[0]);
    pf_frame inlined = *frame;
    inlined.inlined = true;
    inlined.symbol = inlined.srcline = (pf_slice){0};
    for (size_t i = 1; i < count; i++) {
        frames[count - 1 - i] = frame_of_call(out, inlined, NULL, &calls[i]);
    }
    out->result->expanded += count > 1;
}
