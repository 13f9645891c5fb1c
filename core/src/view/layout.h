/* Turns the tree into boxes. */
#ifndef PERFOLD_VIEW_LAYOUT_H
#define PERFOLD_VIEW_LAYOUT_H

#include "view/view.h"

typedef enum {
    LAYOUT_BY_NAME,
    /* Puts boxes where flamegraph.pl does: siblings are in the order of their folded lines, and
     * two-column input is as wide as its second column, but for stacks that vanished. */
    LAYOUT_BY_LINE
} layout_style;

/* These two leave what they took on failure. */
pf_status pfi_layout(pf_workspace *workspace, const pf_view *view, pf_layout layout,
                     layout_style style, pf_boxes *boxes);
pf_status pfi_chart(pf_workspace *workspace, const pf_view *view, pf_layout layout,
                    pf_boxes *boxes);

static inline pf_box box_of(const pf_view *view, span node, double left, double width) {
    return (pf_box){.left = left,
                    .width = width,
                    .node = pfi_node_number(view, node),
                    .name = node_name(view, node),
                    .depth = node.depth};
}

#endif
