/* What pprof and speedscope files share: a list of the names in use, and lines that refer to it.
 * Both hold the current side only. */
#ifndef PERFOLD_EMIT_EXPORT_H
#define PERFOLD_EMIT_EXPORT_H

#include "emit/writer.h"
#include "view/view.h"

/* A document is a head, each name, and each line once for each of its passes, then a tail. */
typedef enum {
    EXPORT_HEAD,
    EXPORT_NAME,
    EXPORT_LINE,
    EXPORT_TAIL
} export_part;

typedef struct {
    pf_writer base;
    const pf_view *view;
    pf_slice title;
    uint32_t *number_of_name; /* counted from 1 among the names in use; 0 for the others */
    uint32_t passes;

    export_part part;
    uint32_t name;
    uint32_t pass;
    span line;
    bool first_line;
} export_writer;

/* `plan` has the emit function, the view, the number of passes and perhaps a title. */
pf_status pfi_export_writer(pf_workspace *workspace, export_writer plan, pf_writer **writer);

static inline uint32_t export_name_number(const export_writer *writer, uint32_t position) {
    return writer->number_of_name[path_label(writer->view, writer->line.first, position)->name];
}

#endif
