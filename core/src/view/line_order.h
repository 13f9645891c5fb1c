/* The bytewise order of folded lines, which is not the order of the tree: `f.cold` and `f2` sort
 * after the line `f`, but before the line `f;g`. */
#ifndef PERFOLD_VIEW_LINE_ORDER_H
#define PERFOLD_VIEW_LINE_ORDER_H

#include "view/view.h"

/* Visits a node's children in the order of their lines: each once for its own line and, if it
 * has callees, once more for theirs. */
typedef struct {
    const pf_view *view;
    span unvisited;
    span *held; /* children whose callees are yet to come; needs room for one for each path */
    uint32_t held_count;
} sibling_walk;

typedef enum {
    VISIT_NONE,
    VISIT_SELF,
    VISIT_CALLEES
} sibling_visit;

sibling_visit pfi_next_sibling(sibling_walk *walk, span *child);

/* The index of every path, in the order of their lines. NULL if memory runs out. */
uint32_t *pfi_paths_in_line_order(pf_workspace *workspace, const pf_view *view);

#endif
