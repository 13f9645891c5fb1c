/* Loops that would otherwise cross from JavaScript once for each item. */
#include <perfold.h>

void wasm_box_nodes(const pf_view *view, const pf_boxes *boxes, pf_node *nodes) {
    for (uint32_t i = 0; i < boxes->count; i++) nodes[i] = pf_view_node(view, boxes->boxes[i].node);
}
