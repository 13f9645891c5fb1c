/* Makes the frames that take the place of one that perf printed. */
#ifndef PERFOLD_CLI_SYMBOLS_REWRITE_H
#define PERFOLD_CLI_SYMBOLS_REWRITE_H

#include "calls.h"
#include "symbols.h"

typedef struct {
    const pf_profile *profile;
    symbols_result *result;
    bool context;
    vector perf_inlined; /* the frames that perf itself marked as inlined */
} rewriter;

void rewriter_init(rewriter *out, const pf_profile *profile, bool context, symbols_result *result);
void rewriter_release(rewriter *out);

void rewrite_as(rewriter *out, uint32_t index, const pf_frame *frame);
/* Makes a frame for each of `calls`. `symbol` is the symbol table's name for the first, or NULL. */
void rewrite_as_calls(rewriter *out, uint32_t index, const pf_frame *frame, const char *symbol,
                      const call *calls, size_t count);

#endif
