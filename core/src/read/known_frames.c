/* Most frame lines were seen before. This takes them from the cache, and leaves the first line that
 * it does not know to be parsed. While the cache rests, new_frames.c takes its place. */
#include "read/known.h"

static inline size_t take_frames(pf_profile *p, pf_slice *input, uint32_t *frames, size_t limit) {
    text_cache *lines = &p->known.lines;
    uint32_t dialect = p->input.sample.dialect;
    if (!cache_rests(lines)) {
        size_t count = p->kernel.take_known_lines(lines, dialect, input, frames, limit);
        cache_count_hits(lines, count);
        return count;
    }
    if (!FAVOURS_SPEED || dialect != DIALECT_FRAME) return 0;
    size_t count = pfi_take_new_frames(p, input, frames, limit);
    lines->pause -= count < lines->pause ? (uint32_t)count : lines->pause;
    return count;
}

void pfi_read_known_frames(pf_profile *p, pf_slice *input) {
    open_sample *sample = &p->input.sample;
    /* Whether a flat sample is followed by a frame or by another sample takes a closer look. */
    if (input->ptr[0] != '\t' && p->input.state == AFTER_HEADER && sample->kind == RECORD_SAMPLE &&
        sample_rest(p).len > 1)
        return;
    size_t room = p->frames.capacity / sizeof(uint32_t);
    if (room > PF_MAX_STACK_FRAMES) room = PF_MAX_STACK_FRAMES;
    if (room <= sample->depth) return;
    size_t count = take_frames(p, input, sample_frames(p) + sample->depth, room - sample->depth);
    if (count == 0) return;
    sample->depth += (uint32_t)count;
    sample->expects_srcline = sample->last_line_is_frame = true;
    p->input.state = IN_CHAIN;
    p->input.line += count;
}

/* The cache is keyed by the line as it is in the input, with its carriage return. */
bool pfi_remember_frame(pf_profile *p, pf_slice line, uint32_t frame) {
    pf_slice raw = p->raw_line;
    if (p->options.no_caches || p->known.lines.pause > 0 || raw.ptr != line.ptr ||
        p->input.splice != NO_SPLICE)
        return true;
    cache_count_miss(&p->known.lines);
    return cache_add_line(&p->known.lines, p->model.workspace, raw, p->input.sample.dialect, frame);
}
