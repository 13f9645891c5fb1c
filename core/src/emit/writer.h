/* A document is a sequence of items, such as lines or boxes. An item that does not fit the
 * caller's buffer is emitted again into the next one, less what was already delivered. Keep
 * items small: one is emitted once for each buffer that it spans. */
#ifndef PERFOLD_EMIT_WRITER_H
#define PERFOLD_EMIT_WRITER_H

#include "emit/output.h"

/* The first member of each writer's own struct, which starts on the document's first item.
 * Set the two functions and zero the rest; set `finished` if there is no item at all. */
struct pf_writer {
    /* Emits the current item, the same bytes every time. */
    void (*emit)(const pf_writer *writer, output *out);
    /* Moves to the next item, or returns false after the last. */
    bool (*advance)(pf_writer *writer);
    uint64_t delivered; /* of the current item */
    bool finished;
};

#endif
