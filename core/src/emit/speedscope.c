/* speedscope's file format: one sampled profile, with a sample for each line. */
#include "emit/export.h"
#include "emit/text.h"

enum {
    PASS_STACKS,
    PASS_WEIGHTS,
    PASS_COUNT
};

static void put_name_member(output *out, pf_slice name) {
    PUT(out, "\"name\":\"");
    pfi_put_text(out, name, TEXT_JSON);
    PUT(out, "\"");
}

static void put_head(const export_writer *writer, output *out) {
    PUT(out, "{\"$schema\":\"https://www.speedscope.app/file-format-schema.json\","
             "\"exporter\":\"perfold@" PF_VERSION "\",\"activeProfileIndex\":0,");
    put_name_member(out, writer->title);
    PUT(out, ",\n\"shared\":{\"frames\":[");
}

static void put_frame(const export_writer *writer, output *out) {
    pf_name name = pf_names_get(writer->view->names, writer->name);
    if (writer->number_of_name[writer->name] > 1) PUT(out, ",");
    PUT(out, "\n{");
    put_name_member(out, name.text);
    if (name.dso.len > 0) {
        PUT(out, ",\"file\":\"");
        pfi_put_text(out, name.dso, TEXT_JSON);
        PUT(out, "\"");
    }
    PUT(out, "}");
}

/* Ends the list before that of `pass`, and starts it. */
static void put_list_start(const export_writer *writer, output *out, uint32_t pass) {
    if (pass == PASS_WEIGHTS) {
        PUT(out, "],\n\"weights\":[");
        return;
    }
    const pf_totals *totals = &writer->view->totals;
    PUT(out, "]},\n\"profiles\":[{\"type\":\"sampled\",");
    put_name_member(out, writer->title);
    PUT(out, ",\"unit\":\"");
    put_slice(out, totals->unit == PF_UNIT_NANOSECONDS ? SLICE("nanoseconds") : SLICE("none"));
    PUT(out, "\",\"startValue\":0,\"endValue\":");
    pfi_put_decimal(out, totals->shown.weight);
    PUT(out, ",\"samples\":[");
}

static void put_line(const export_writer *writer, output *out) {
    if (writer->first_line)
        put_list_start(writer, out, writer->pass);
    else
        PUT(out, ",");
    if (writer->pass == PASS_WEIGHTS) {
        pfi_put_decimal(out, span_amount(writer->view, CURRENT, writer->line).weight);
        return;
    }
    for (uint32_t at = 0; at < writer->line.depth && !out->overflowed; at++) {
        put_slice(out, at == 0 ? SLICE("\n[") : SLICE(","));
        pfi_put_decimal(out, export_name_number(writer, at) - 1);
    }
    PUT(out, "]");
}

static void put_tail(const export_writer *writer, output *out) {
    if (amount_is_empty(writer->view->totals.shown))
        for (uint32_t pass = 0; pass < PASS_COUNT; pass++) put_list_start(writer, out, pass);
    PUT(out, "]}]}\n");
}

static void emit_speedscope(const pf_writer *base, output *out) {
    const export_writer *writer = (const export_writer *)base;
    switch (writer->part) {
    case EXPORT_HEAD: put_head(writer, out); break;
    case EXPORT_NAME: put_frame(writer, out); break;
    case EXPORT_LINE: put_line(writer, out); break;
    default: put_tail(writer, out);
    }
}

pf_status pf_writer_speedscope(pf_workspace *workspace, const pf_view *view, pf_slice title,
                               pf_writer **writer) {
    export_writer plan = {.base.emit = emit_speedscope,
                          .view = view,
                          .title = title.len > 0 ? title : SLICE("perfold"),
                          .passes = PASS_COUNT};
    return pfi_export_writer(workspace, plan, writer);
}
