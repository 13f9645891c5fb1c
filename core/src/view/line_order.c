#include "view/line_order.h"

/* Whether the next child's name sorts before the held one's with a `;` after it. */
static bool next_comes_between(const sibling_walk *walk) {
    span next = walk->unvisited;
    if (span_is_empty(next)) return false;
    pf_slice held = path_text(walk->view, walk->held[walk->held_count - 1].first, next.depth);
    pf_slice name = path_text(walk->view, next.first, next.depth);
    return slice_take(&name, held) && name.ptr[0] < ';';
}

sibling_visit pfi_next_sibling(sibling_walk *walk, span *child) {
    if (walk->held_count > 0 && !next_comes_between(walk)) {
        *child = walk->held[--walk->held_count];
        return VISIT_CALLEES;
    }
    if (span_is_empty(walk->unvisited)) return VISIT_NONE;

    prefetch_path(walk->view, walk->unvisited.first);
    *child = pfi_take_child(walk->view, &walk->unvisited);
    if (walk->view->paths[child->end - 1].depth > child->depth)
        walk->held[walk->held_count++] = *child;
    return VISIT_SELF;
}

/* Callees whose place among all lines is known, but not yet their order. */
typedef struct {
    span callees;
    uint32_t place;
} block;

typedef struct {
    const pf_view *view;
    uint32_t *order;
    span *held;
    block *blocks; /* they share no path, so there are no more of them than paths */
    uint32_t block_count;
} ordering;

/* Passes over the frames that have just one callee, up to the last of them. */
static span skip_chain(const pf_view *view, span callees) {
    for (uint32_t i = callees.first + 1; i < callees.end; i = view->paths[i].after) {
        if (view->paths[i].shared <= callees.depth) break;
        if (view->paths[i].after >= callees.end) callees.depth = view->paths[i].shared - 1;
    }
    return callees;
}

static void order_block(ordering *work, block unordered) {
    sibling_walk walk = {work->view, skip_chain(work->view, unordered.callees), work->held, 0};
    uint32_t place = unordered.place;
    span child;
    for (sibling_visit visit; (visit = pfi_next_sibling(&walk, &child)) != VISIT_NONE;) {
        span callees = pfi_node_callees(work->view, child);
        if (visit == VISIT_SELF) {
            for (uint32_t i = child.first; i < callees.first; i++) work->order[place++] = i;
        } else if (callees.end - callees.first == 1) {
            work->order[place++] = callees.first;
        } else {
            work->blocks[work->block_count++] = (block){callees, place};
            place += callees.end - callees.first;
        }
    }
}

uint32_t *pfi_paths_in_line_order(pf_workspace *workspace, const pf_view *view) {
    ordering work = {.view = view, .order = TAKE(workspace, uint32_t, view->path_count)};
    size_t mark = pf_workspace_used(workspace);
    work.held = TAKE(workspace, span, view->path_count);
    work.blocks = TAKE(workspace, block, view->path_count);
    if (!work.order || !work.held || !work.blocks) return NULL;
    order_block(&work, (block){{0, view->path_count, 0}, 0});
    while (work.block_count > 0) order_block(&work, work.blocks[--work.block_count]);
    pf_workspace_rewind(workspace, mark);
    return work.order;
}
