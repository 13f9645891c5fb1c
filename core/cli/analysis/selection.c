#include "analysis/selection.h"

#include "base/message.h"
#include "base/pattern.h"
#include "base/text.h"

#include <stdlib.h>

bool weighs_waits(pf_weight weight) {
    return weight != PF_WEIGHT_PERIOD && weight != PF_WEIGHT_SAMPLES;
}

static pf_id_list ids_of(id_list list) {
    return (pf_id_list){list.ids, list.count};
}

static pf_slice_list slices_of(word_list list) {
    return (pf_slice_list){list.items, list.count};
}

/* A report of perf lock contention may print the names itself. */
static bool report_names_lock(const analysis *of, pf_slice name) {
    pf_selection only_it = {.weight = PF_WEIGHT_LOCK_WAIT, .lock_names = {&name, 1}};
    if (pf_view_select(of->view, &only_it, NULL) != PF_OK) return false;
    pf_totals totals = pf_view_totals(of->view);
    return totals.shown.samples > 0 || totals.baseline.samples > 0;
}

static void select_locks(const analysis *of, pf_selection *selection) {
    const selection_options *options = &of->options->selection;
    uint64_t *addresses = allocate_zeroed(options->locks.count, sizeof *addresses);
    uint32_t address_count = 0;
    bool any_named = false;
    for (uint32_t i = 0; i < options->locks.count; i++) {
        pf_slice lock = options->locks.items[i];
        if (pf_lock_address(lock, of->kallsyms, &addresses[address_count]))
            address_count++;
        else if (report_names_lock(of, lock))
            any_named = true;
        else if (options->kallsyms_path)
            warn("ignoring the lock '%.*s': %s does not list it", SLICE_ARGS(lock),
                 options->kallsyms_path);
        else
            warn("ignoring the lock '%.*s': a name needs --kallsyms FILE", SLICE_ARGS(lock));
    }
    if (address_count == 0 && !any_named)
        fail("-L names no known lock; give addresses, or names and a --kallsyms FILE that was "
             "copied as root");
    selection->lock_addresses = addresses;
    selection->lock_address_count = address_count;
    selection->lock_names = slices_of(options->locks);
}

pf_selection selection_of(const analysis *of) {
    const selection_options *options = &of->options->selection;
    pf_selection selection = {
        .weight = options->weight,
        .event_filter = options->event_filter,
        .comms = slices_of(options->comms),
        .pids = ids_of(options->pids),
        .tids = ids_of(options->tids),
        .cpus = ids_of(options->cpus),
        .vms = ids_of(options->vms),
        .vcpus = ids_of(options->vcpus),
        .from_ns = options->from_ns,
        .to_ns = options->to_ns,
        .lock_types = slices_of(options->lock_types),
    };
    if (options->locks.count > 0) select_locks(of, &selection);
    return selection;
}

bool add_function(uint8_t *set, const pf_names *names, const char *function) {
    static const char *const marks[] = {"", "_[k]", "_[j]", "_[i]"};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        char *marked = allocate_text("%s%s", function, marks[i]);
        uint32_t name = pf_names_find(names, slice_of(marked));
        if (name != PF_NONE) set[name] = found = true;
        free(marked);
    }
    return found;
}

static pf_name_set set_of(word_list words, const pf_names *names, bool are_patterns) {
    if (words.count == 0) return NULL;
    uint8_t *set = allocate_zeroed(pf_names_count(names), 1);
    for (uint32_t i = 0; i < words.count; i++) {
        const char *word = (const char *)words.items[i].ptr;
        if (are_patterns)
            add_matching_names(set, names, word);
        else if (!add_function(set, names, word))
            detail("no function is named '%s'", word);
    }
    return set;
}

pf_shape shape_of(const shape_options *options, const pf_names *names) {
    return (pf_shape){
        .ignore = set_of(options->ignore, names, true),
        .focus = set_of(options->focus, names, true),
        .skip_after = set_of(options->skip_after, names, false),
        .base = set_of(options->base, names, false),
        .hide = set_of(options->hide, names, true),
        .collapse_recursion = options->collapse_recursion,
        .reverse = options->reverse,
    };
}

void release_shape(pf_shape *shape) {
    const pf_name_set sets[] = {shape->ignore, shape->focus, shape->skip_after, shape->base,
                                shape->hide};
    for (size_t i = 0; i < COUNT_OF(sets); i++) free((void *)sets[i]);
    *shape = (pf_shape){0};
}
