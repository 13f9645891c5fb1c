/* Where frame lines do not repeat, the time goes to waiting for the table of strings. This parses
 * some lines ahead, so that the processor waits for all of their symbols at once. It leaves any
 * line but a frame in perf's exact layout to be read as usual. */
#include "read/known.h"

#define BATCH_LINES 16u

typedef struct {
    parsed_frame frame;
    size_t line_bytes;
    uint32_t symbol_hash;
} new_frame;

static bool parse_ahead(const pf_profile *p, pf_slice text, new_frame *next) {
    if (text.len == 0 || text.ptr[0] != '\t') return false;
    size_t length = p->kernel.find_newline(text.ptr, text.len);
    if (length > PF_MAX_LINE_BYTES) return false;
    /* The label of a warning ends in a colon. */
    uint8_t last = text.ptr[length - 1];
    if (last == ':' || last == '\r' ||
        pfi_parse_frame(slice_first(text, length), &next->frame) != FRAME_EXACT ||
        next->frame.cookie)
        return false;
    next->line_bytes = length + 1;
    next->symbol_hash = blobs_expect(&p->model.strings, next->frame.symbol);
    return true;
}

size_t pfi_take_new_frames(pf_profile *p, pf_slice *input, uint32_t *frames, size_t limit) {
    new_frame batch[BATCH_LINES];
    size_t taken = 0;
    for (size_t count = BATCH_LINES; count == BATCH_LINES;) {
        pf_slice rest = *input;
        for (count = 0;
             count < BATCH_LINES && taken + count < limit && parse_ahead(p, rest, &batch[count]);
             count++)
            rest = slice_from(rest, batch[count].line_bytes);
        for (const new_frame *next = batch; next < batch + count; next++) {
            frames[taken] = pfi_store_expected_frame(&p->model, &next->frame, 0, next->symbol_hash);
            if (frames[taken] == PF_NONE) return taken;
            taken++;
            *input = slice_from(*input, next->line_bytes);
        }
    }
    return taken;
}
