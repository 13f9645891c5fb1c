/* The palette.map of flamegraph.pl and inferno: a NAME->rgb(R,G,B) line for each name. */
#include "emit/svg_graph.h"
#include "emit/writer.h"

typedef struct {
    pf_writer base;
    svg_graph graph;
    color *added;  /* by name, or NO_COLOR */
    uint32_t name; /* PF_NONE while the old lines are written */
} map_writer;

static void emit_entry(const pf_writer *base, output *out) {
    const map_writer *writer = (const map_writer *)base;
    if (writer->name == PF_NONE) {
        pf_slice old = writer->graph.style.options.palette_map;
        put_slice(out, old);
        if (old.len > 0 && !slice_ends_with(old, SLICE("\n"))) PUT(out, "\n");
        return;
    }
    put_slice(out, name_text(writer->graph.view->names, writer->name));
    PUT(out, "->");
    pfi_put_color(out, writer->added[writer->name]);
    PUT(out, "\n");
}

static bool advance_entry(pf_writer *base) {
    map_writer *writer = (map_writer *)base;
    while (++writer->name < writer->graph.view->names->count)
        if (writer->added[writer->name] != NO_COLOR) return true;
    return false;
}

/* Colours for a change or a width say nothing about a name, so they are not kept. */
static bool collect_colors(pf_workspace *workspace, map_writer *writer) {
    const svg_graph *graph = &writer->graph;
    uint32_t name_count = graph->view->names->count;
    writer->added = TAKE(workspace, color, name_count);
    if (!writer->added) return false;
    for (uint32_t name = 0; name < name_count; name++) writer->added[name] = NO_COLOR;
    if (graph->shows_change || graph->style.options.coloring == PF_COLOR_BY_WIDTH) return true;
    for (uint32_t i = graph->boxes.count; i-- > 1;) {
        const pf_box *box = &graph->boxes.boxes[i];
        if (graph->mapped_colors[box->name] == NO_COLOR)
            writer->added[box->name] = pfi_box_color(graph, box);
    }
    return true;
}

pf_status pf_writer_palette_map(pf_workspace *workspace, const pf_view *view,
                                const pf_svg_options *options, pf_writer **writer) {
    size_t mark = pf_workspace_used(workspace);
    map_writer *made = TAKE(workspace, map_writer, 1);
    if (!made) return PF_NEED_MEMORY;
    *made = (map_writer){.base = {.emit = emit_entry, .advance = advance_entry}, .name = PF_NONE};
    *writer = &made->base;
    pf_status status = pfi_svg_graph(workspace, view, options, &made->graph);
    if (status == PF_OK) status = memory_status(collect_colors(workspace, made));
    return rewind_on_failure(workspace, mark, status);
}
