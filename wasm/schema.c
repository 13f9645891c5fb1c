/* The layout of every struct that crosses into TypeScript, as the compiler sees it. heap.ts reads
 * this table once, so no offset is written down twice. */
#include <perfold.h>

/* A struct's name and size, then the name, type and offset of each field that the binding uses. */
typedef struct {
    const char *name, *type;
    size_t number;
} schema_row;

// clang-format off
#define TYPE_OF(value) _Generic((value),                                                           \
    bool: "bool", int32_t: "i32", uint32_t: "u32", uint64_t: "u64", double: "f64",                 \
    pf_slice: "text", pf_amount: "pf_amount", pf_wait_counts: "pf_wait_counts",                    \
    pf_id_list: "pf_id_list", pf_slice_list: "pf_slice_list")

#define STRUCT(type) {#type, "struct", sizeof(type)}
#define FIELD_AS(type, field, as) {#field, as, offsetof(type, field)}
#define FIELD(type, field) FIELD_AS(type, field, TYPE_OF(((type *)0)->field))
// clang-format on

/* A pointer or a size_t. */
#define WORD(type, field) FIELD_AS(type, field, "u32")
/* A time or an address, which a JavaScript number would round. */
#define EXACT(type, field) FIELD_AS(type, field, "bigint")

#define FIGURES(type)                                                                              \
    FIELD(type, self), FIELD(type, total), FIELD(type, baseline_self), FIELD(type, baseline_total)

static const schema_row rows[] = {
    /* heap.ts reads and writes a slice's two words itself, as it does so for every chunk and name.
     */
    STRUCT(pf_slice),

    STRUCT(pf_amount),
    FIELD(pf_amount, samples),
    FIELD(pf_amount, weight),

    STRUCT(pf_id_list),
    WORD(pf_id_list, ids),
    FIELD(pf_id_list, count),

    STRUCT(pf_slice_list),
    WORD(pf_slice_list, items),
    FIELD(pf_slice_list, count),

    STRUCT(pf_profile_options),
    FIELD(pf_profile_options, format),
    FIELD(pf_profile_options, keep),
    FIELD(pf_profile_options, root_first),
    FIELD(pf_profile_options, factor),
    EXACT(pf_profile_options, hash_seed),

    STRUCT(pf_event),
    FIELD(pf_event, name),
    FIELD(pf_event, family),
    FIELD(pf_event, samples),
    FIELD(pf_event, weight),
    FIELD(pf_event, unit),
    FIELD(pf_event, folded),
    FIELD(pf_event, cpu_time),

    STRUCT(pf_wait_counts),
    FIELD(pf_wait_counts, paired),
    FIELD(pf_wait_counts, weight_ns),
    FIELD(pf_wait_counts, never_ended),
    FIELD(pf_wait_counts, never_began),
    FIELD(pf_wait_counts, untimed),

    STRUCT(pf_ledger),
    FIELD(pf_ledger, inputs),
    FIELD(pf_ledger, bytes),
    FIELD(pf_ledger, lines),
    FIELD(pf_ledger, samples),
    FIELD(pf_ledger, rejected_samples),
    FIELD(pf_ledger, unparsed_lines),
    FIELD(pf_ledger, cut_inputs),
    FIELD(pf_ledger, lost_events),
    FIELD(pf_ledger, lost_chunks),
    FIELD(pf_ledger, unfinished_chains),
    FIELD(pf_ledger, rounded_weights),
    FIELD(pf_ledger, lock_waits),
    FIELD(pf_ledger, off_cpu_waits),
    FIELD(pf_ledger, syscall_waits),
    EXACT(pf_ledger, first_time_ns),
    EXACT(pf_ledger, last_time_ns),
    FIELD(pf_ledger, formats),
    FIELD(pf_ledger, hints),
    FIELD(pf_ledger, delta_times),
    FIELD(pf_ledger, error_line),

    STRUCT(pf_note),
    FIELD(pf_note, kind),
    FIELD(pf_note, input),
    FIELD(pf_note, line),
    FIELD(pf_note, text),

    STRUCT(pf_naming),
    FIELD(pf_naming, pid),
    FIELD(pf_naming, tid),
    FIELD(pf_naming, vcpu),
    FIELD(pf_naming, no_comm),
    FIELD(pf_naming, event_frame),
    FIELD(pf_naming, mark_kernel),
    FIELD(pf_naming, mark_jit),
    FIELD(pf_naming, addresses),
    FIELD(pf_naming, srcline),
    FIELD(pf_naming, full_names),
    FIELD(pf_naming, strip_hex),

    STRUCT(pf_name),
    FIELD(pf_name, text),
    FIELD(pf_name, dso),
    FIELD(pf_name, kinds),

    STRUCT(pf_shape),
    WORD(pf_shape, ignore),
    WORD(pf_shape, focus),
    WORD(pf_shape, skip_after),
    WORD(pf_shape, base),
    WORD(pf_shape, hide),
    FIELD(pf_shape, collapse_recursion),
    FIELD(pf_shape, reverse),

    STRUCT(pf_selection),
    FIELD(pf_selection, weight),
    FIELD(pf_selection, event_filter),
    FIELD(pf_selection, event_family),
    FIELD(pf_selection, comms),
    FIELD(pf_selection, pids),
    FIELD(pf_selection, tids),
    FIELD(pf_selection, cpus),
    FIELD(pf_selection, vms),
    FIELD(pf_selection, vcpus),
    EXACT(pf_selection, from_ns),
    EXACT(pf_selection, to_ns),
    WORD(pf_selection, lock_addresses),
    FIELD(pf_selection, lock_address_count),
    FIELD(pf_selection, lock_names),
    FIELD(pf_selection, lock_types),
    FIELD(pf_selection, lock_callers),

    STRUCT(pf_totals),
    FIELD(pf_totals, shown),
    FIELD(pf_totals, baseline),
    FIELD(pf_totals, other_event_samples),
    FIELD(pf_totals, filtered_samples),
    FIELD(pf_totals, unit),
    FIELD(pf_totals, comparison),
    FIELD(pf_totals, overlapping_events),
    FIELD(pf_totals, depth),

    STRUCT(pf_node),
    FIELD(pf_node, name),
    FIELD(pf_node, kinds),
    FIELD(pf_node, parent),
    FIELD(pf_node, first_child),
    FIELD(pf_node, previous_sibling),
    FIELD(pf_node, next_sibling),
    FIGURES(pf_node),

    STRUCT(pf_box),
    FIELD(pf_box, left),
    FIELD(pf_box, width),
    FIELD(pf_box, node),
    FIELD(pf_box, name),
    FIELD(pf_box, kinds),
    FIELD(pf_box, depth),
    FIELD(pf_box, amount),

    STRUCT(pf_boxes),
    WORD(pf_boxes, boxes),
    FIELD(pf_boxes, count),

    STRUCT(pf_layout),
    FIELD(pf_layout, zoom),
    FIELD(pf_layout, min_width),
    FIELD(pf_layout, normalize),

    STRUCT(pf_folded_options),
    FIELD(pf_folded_options, normalize),

#ifndef SMALL_BUILD
    STRUCT(pf_table_options),
    FIELD(pf_table_options, by),
    FIELD(pf_table_options, sort),
    WORD(pf_table_options, names),
    FIELD(pf_table_options, normalize),
    FIELD(pf_table_options, for_picker),

    STRUCT(pf_table_row),
    FIELD(pf_table_row, label),
    FIELD(pf_table_row, name),
    FIELD(pf_table_row, id),
    FIGURES(pf_table_row),

    STRUCT(pf_table),
    WORD(pf_table, rows),
    FIELD(pf_table, count),

    STRUCT(pf_lock_row),
    FIELD(pf_lock_row, contended),
    FIELD(pf_lock_row, total_ns),
    FIELD(pf_lock_row, max_ns),
    FIELD(pf_lock_row, average_ns),
    FIELD(pf_lock_row, type),
    FIELD(pf_lock_row, label),
    FIELD(pf_lock_row, tid),
    EXACT(pf_lock_row, address),

    STRUCT(pf_lock_table),
    WORD(pf_lock_table, rows),
    FIELD(pf_lock_table, count),

    STRUCT(pf_svg_options),
    FIELD(pf_svg_options, title),
    FIELD(pf_svg_options, subtitle),
    FIELD(pf_svg_options, search),
    FIELD(pf_svg_options, width_px),
    FIELD(pf_svg_options, frame_height_px),
    FIELD(pf_svg_options, zoom),
    FIELD(pf_svg_options, icicle),
    FIELD(pf_svg_options, flame_chart),
    FIELD(pf_svg_options, normalize),
    FIELD(pf_svg_options, palette),
    FIELD(pf_svg_options, no_script),
#endif

    {0},
};

/* Ends with a row of zeros. */
const schema_row *wasm_schema(void) {
    return rows;
}
