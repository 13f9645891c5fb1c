/* Most frames were seen before, and in many profiles so were most whole call chains. This takes
 * them from the caches, and leaves the first line that it does not know to be parsed. */
#include "read/reader.h"

static void take_lines(pf_profile *p, pf_slice *input) {
    open_sample *sample = &p->input.sample;
    size_t room = p->frames.capacity / sizeof(uint32_t);
    if (room > PF_MAX_STACK_FRAMES) room = PF_MAX_STACK_FRAMES;
    if (room <= sample->depth || cache_rests(&p->lines)) return;
    size_t count = p->kernel.take_known_lines(
        &p->lines, sample->dialect, input, sample_frames(p) + sample->depth, room - sample->depth);
    if (count == 0) return;
    cache_count_hits(&p->lines, count);
    sample->depth += (uint32_t)count;
    sample->expects_srcline = sample->last_line_is_frame = true;
    p->input.state = IN_CHAIN;
    p->input.line += count;
}

static bool looks_for_chain(pf_profile *p) {
    const open_sample *sample = &p->input.sample;
    if (p->input.state != AFTER_HEADER || sample->kind != RECORD_SAMPLE ||
        sample->dialect != DIALECT_FRAME || p->options.no_caches ||
        (p->model.keep & PF_KEEP_LOCATIONS))
        return false;
    return !cache_rests(&p->chains);
}

static void take_chain(pf_profile *p, pf_slice *input, size_t length, uint32_t stack) {
    cache_count_hits(&p->chains, 1);
    p->input.line += model_stack(&p->model, stack).depth;
    p->input.state = IN_CHAIN;
    pfi_set_stack(p, stack);
    *input = slice_from(*input, length);
}

pf_status pfi_read_known_frames(pf_profile *p, pf_slice *input) {
    /* Whether a flat sample is followed by a frame or by another sample takes a closer look. */
    if (input->ptr[0] != '\t' && p->input.state == AFTER_HEADER &&
        p->input.sample.kind == RECORD_SAMPLE && sample_rest(p).len > 1)
        return PF_OK;
    if (input->ptr[0] != '\t' || !looks_for_chain(p)) {
        take_lines(p, input);
        return PF_OK;
    }
    uint64_t hash = 0;
    const uint8_t *text = input->ptr;
    size_t length = p->kernel.measure_paragraph(*input, &hash);
    bool fits = cache_holds_length(length);
    uint32_t tag = fits ? cache_tag(hash + load_word(text + 9), length, DIALECT_FRAME) : 0;
    uint32_t stack = fits ? pfi_cache_find(&p->chains, text, tag) : PF_NONE;
    if (stack != PF_NONE) {
        take_chain(p, input, length, stack);
        return PF_OK;
    }
    cache_count_miss(&p->chains);
    take_lines(p, input);
    /* A chain is remembered once each of its lines is known to be a frame and nothing else. */
    if (!fits || input->ptr != text + length) return PF_OK;
    RETURN_UNLESS_OK(pfi_finish_frames(p));
    return status_of_memory(
        pfi_cache_add(&p->chains, p->model.workspace, text, tag, p->input.sample.stack));
}
