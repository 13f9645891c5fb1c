/* Lays out a flame graph breadth first, and visits only the children of boxes that are shown. */
#include "view/layout.h"

#include "view/line_order.h"

typedef struct {
    span node;
    double left; /* in weight, from the zoomed node's edge */
} placed_node;

typedef struct {
    const pf_view *view;
    layout_style style;
    span zoom;
    /* In a comparison, the left edge of each path under `zoom`, and then the right edge of all. */
    double *edges;
    double min_width;
    span *held;
    item_list placed;
} flame;

static double path_width(const flame *f, span line, double scale) {
    double current = (double)span_amount(f->view, CURRENT, line).weight;
    double baseline = (double)span_amount(f->view, BASELINE, line).weight * scale;
    if (f->style == LAYOUT_BY_LINE && f->view->two_columns) return current > 0 ? current : baseline;
    return current > baseline ? current : baseline;
}

/* Equal paths are weighed together, since the two sides can have spelled them differently. */
static void measure_edges(flame *f, double scale) {
    double *edge = f->edges;
    *edge = 0;
    for (uint32_t first = f->zoom.first; first < f->zoom.end;) {
        span line = line_at(f->view, first);
        double right = *edge + path_width(f, line, scale);
        for (; first < line.end; first++) *++edge = right;
    }
}

static inline double span_width(const flame *f, span paths) {
    if (!f->view->totals.comparison) return (double)span_amount(f->view, CURRENT, paths).weight;
    return f->edges[paths.end - f->zoom.first] - f->edges[paths.first - f->zoom.first];
}

static bool place(flame *f, span node, double left) {
    placed_node *added = list_push(&f->placed);
    if (added) *added = (placed_node){node, left};
    return added != NULL;
}

/* By line, a child that has callees goes where their lines are, and takes its own weight along. */
static bool next_child(const flame *f, sibling_walk *walk, span *child) {
    if (f->style == LAYOUT_BY_NAME) {
        if (span_is_empty(walk->unvisited)) return false;
        *child = pfi_take_child(f->view, &walk->unvisited);
        return true;
    }
    for (sibling_visit visit; (visit = pfi_next_sibling(walk, child)) != VISIT_NONE;)
        if (span_is_shown(f->view, pfi_node_callees(f->view, *child)) == (visit == VISIT_CALLEES))
            return true;
    return false;
}

static bool place_children(flame *f, placed_node parent) {
    sibling_walk walk = {f->view, pfi_node_callees(f->view, parent.node), f->held, 0};
    double left = parent.left + span_width(f, (span){parent.node.first, walk.unvisited.first, 0});
    for (span child; next_child(f, &walk, &child);) {
        double width = span_width(f, child);
        if (width > 0 && width >= f->min_width && !place(f, child, left)) return false;
        left += width;
    }
    return true;
}

static bool place_all(flame *f) {
    for (uint32_t depth = 0; depth <= f->zoom.depth; depth++)
        if (!place(f, pfi_node_on_path(f->view, f->zoom.first, depth), 0)) return false;
    for (uint32_t i = f->zoom.depth; i < f->placed.count; i++)
        if (!place_children(f, *(const placed_node *)list_at(&f->placed, i))) return false;
    return true;
}

static void fill_boxes(const flame *f, pf_box *boxes) {
    double full = span_width(f, f->zoom);
    for (uint32_t i = 0; i < f->placed.count; i++) {
        const placed_node *each = list_at(&f->placed, i);
        boxes[i] = i <= f->zoom.depth ? box_of(f->view, each->node, 0, 1)
                                      : box_of(f->view, each->node, each->left / full,
                                               span_width(f, each->node) / full);
        boxes[i].kinds = pfi_node_kinds(f->view, each->node);
        boxes[i].amount = span_amount(f->view, CURRENT, each->node);
    }
}

pf_status pfi_layout(pf_workspace *workspace, const pf_view *view, pf_layout layout,
                     layout_style style, pf_boxes *boxes) {
    if (layout.zoom >= view->node_count) return PF_ERR_ARGUMENT;
    flame f = {.view = view,
               .style = style,
               .zoom = pfi_node_span(view, layout.zoom),
               .placed = list_of(workspace, sizeof(placed_node))};
    uint32_t path_count = f.zoom.end - f.zoom.first;
    f.edges = TAKE(workspace, double, view->totals.comparison ? path_count + 1 : 0);
    f.held = TAKE(workspace, span, style == LAYOUT_BY_LINE ? path_count : 0);
    if (!f.edges || !f.held) return PF_NEED_MEMORY;
    if (view->totals.comparison) measure_edges(&f, baseline_scale(view, layout.normalize));
    f.min_width = layout.min_width * span_width(&f, f.zoom);
    pf_box *made = place_all(&f) ? TAKE(workspace, pf_box, f.placed.count) : NULL;
    if (!made) return PF_NEED_MEMORY;
    fill_boxes(&f, made);
    *boxes = (pf_boxes){made, f.placed.count};
    return PF_OK;
}

pf_status pf_view_layout(pf_workspace *workspace, const pf_view *view, const pf_layout *layout,
                         pf_boxes *boxes) {
    size_t mark = pf_workspace_used(workspace);
    pf_layout chosen = layout ? *layout : (pf_layout){0};
    return rewind_on_failure(workspace, mark,
                             pfi_layout(workspace, view, chosen, LAYOUT_BY_NAME, boxes));
}
