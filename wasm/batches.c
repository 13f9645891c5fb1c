/* Loops that would otherwise cross from JavaScript once for each item. */
#include "view/view.h"

/* Sets only the amounts of each box's node. Finding its neighbours too would delay a zoom. */
void wasm_box_amounts(const pf_view *view, const pf_boxes *boxes, pf_node *nodes) {
    for (uint32_t i = 0; i < boxes->count; i++)
        pfi_weigh_node(view, pfi_node_span(view, boxes->boxes[i].node), &nodes[i]);
}
