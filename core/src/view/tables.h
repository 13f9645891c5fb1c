/* The two ways to gather the rows of a table, in no set order. */
#ifndef PERFOLD_VIEW_TABLES_H
#define PERFOLD_VIEW_TABLES_H

#include "view/view.h"

typedef struct {
    pf_table_row *rows;
    uint32_t count;
} row_list;

/* By function, caller, callee or dso. */
pf_status pfi_rows_by_frame(pf_workspace *workspace, const pf_view *view,
                            const pf_table_options *options, row_list *list);
/* By event, or by a part of the task. */
pf_status pfi_rows_by_origin(pf_workspace *workspace, const pf_view *view,
                             const pf_table_options *options, row_list *list);

#endif
