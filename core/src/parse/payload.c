#include "parse/payload.h"

/* Comms in a payload can hold anything, so numbers are looked for from the right. */
static bool find_last_id(pf_slice text, pf_slice label, int32_t *id) {
    size_t at = pfi_slice_find_last(text, label);
    if (at == NOT_FOUND) return false;
    text = slice_from(text, at + label.len);
    return pfi_take_id(&text, id);
}

/* The id in text that ends "COMM:4121 [120]", perhaps with a state after it. */
static bool find_plugin_id(pf_slice text, int32_t *id) {
    size_t priority = pfi_slice_find_last(text, SLICE(" ["));
    return priority != NOT_FOUND && find_last_id(slice_first(text, priority), SLICE(":"), id);
}

bool pfi_parse_switch(pf_slice payload, int32_t *previous_tid, int32_t *next_tid) {
    if (slice_starts_with(payload, SLICE("(prev_"))) {
        /* perf trace leaves out arguments that are zero. */
        if (!find_last_id(payload, SLICE("prev_pid: "), previous_tid)) *previous_tid = 0;
        if (!find_last_id(payload, SLICE("next_pid: "), next_tid)) *next_tid = 0;
        return true;
    }
    size_t arrow = pfi_slice_find(payload, SLICE(" ==> next_comm="));
    if (arrow != NOT_FOUND)
        return find_last_id(slice_first(payload, arrow), SLICE(" prev_pid="), previous_tid) &&
               find_last_id(payload, SLICE(" next_pid="), next_tid);
    arrow = pfi_slice_find(payload, SLICE(" ==> "));
    return arrow != NOT_FOUND && find_plugin_id(slice_first(payload, arrow), previous_tid) &&
           find_plugin_id(slice_from(payload, arrow), next_tid);
}

enum {
    SPIN = 1,
    READ = 2,
    WRITE = 4,
    RT = 8,
    PERCPU = 16,
    MUTEX = 32
};

static uint64_t parse_lock_flags(pf_slice text) {
    static const pf_slice names[] = {SLICE_INIT("SPIN"), SLICE_INIT("READ"),   SLICE_INIT("WRITE"),
                                     SLICE_INIT("RT"),   SLICE_INIT("PERCPU"), SLICE_INIT("MUTEX")};
    uint64_t flags = 0;
    if (!pfi_slice_skip_past(&text, SLICE("flags=")) &&
        !pfi_slice_skip_past(&text, SLICE("flags: ")))
        return 0;
    if (slice_take(&text, SLICE("0x")) ? pfi_take_hex(&text, &flags)
                                       : pfi_take_decimal(&text, &flags))
        return flags;
    for (size_t bit = 0; bit < COUNT_OF(names); bit++) {
        if (slice_take(&text, names[bit])) flags |= 1u << bit;
        slice_take(&text, SLICE("|"));
    }
    return flags;
}

static pf_slice lock_type(uint64_t flags) {
    static const struct {
        uint64_t flags;
        pf_slice name;
    } types[] = {
        {0, SLICE_INIT("semaphore")},
        {SPIN, SLICE_INIT("spinlock")},
        {MUTEX, SLICE_INIT("mutex")},
        {MUTEX | SPIN, SLICE_INIT("mutex")},
        {RT, SLICE_INIT("rt-mutex")},
        {READ, SLICE_INIT("rwsem:R")},
        {WRITE, SLICE_INIT("rwsem:W")},
        {READ | SPIN, SLICE_INIT("rwlock:R")},
        {WRITE | SPIN, SLICE_INIT("rwlock:W")},
        {READ | RT, SLICE_INIT("rwlock-rt:R")},
        {WRITE | RT, SLICE_INIT("rwlock-rt:W")},
        {READ | PERCPU, SLICE_INIT("pcpu-sem:R")},
        {WRITE | PERCPU, SLICE_INIT("pcpu-sem:W")},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (types[i].flags == flags) return types[i].name;
    return SLICE("unknown");
}

bool pfi_parse_contention(pf_slice payload, uint64_t *address, pf_slice *type) {
    payload = slice_trim_start(payload);
    slice_take(&payload, SLICE("(lock_addr: "));
    slice_take(&payload, SLICE("0x"));
    if (!pfi_take_hex(&payload, address)) return false;
    *type = lock_type(parse_lock_flags(payload));
    return true;
}

bool pfi_parse_deferred_cookie(pf_slice record, uint64_t *cookie) {
    return pfi_slice_skip_past(&record, SLICE("[cookie: ")) && pfi_take_hex(&record, cookie);
}

bool pfi_parse_switch_record(pf_slice record, bool *out) {
    if (!slice_take(&record, SLICE("PERF_RECORD_SWITCH"))) return false;
    slice_take(&record, SLICE("_CPU_WIDE"));
    *out = slice_starts_with(record, SLICE(" OUT"));
    return *out || slice_starts_with(record, SLICE(" IN"));
}

/* perf prints zero without its 0x. */
static bool take_address(pf_slice *text, pf_slice label, uint64_t *address) {
    if (!slice_take(text, label)) return false;
    slice_take(text, SLICE("0x"));
    return pfi_take_hex(text, address);
}

/* PERF_RECORD_MMAP2 4121/4121: [0xSTART(0xLENGTH) @ 0xOFFSET <BUILD-ID>]: r-xp PATH */
bool pfi_parse_mapping(pf_slice record, pf_mapping *mapping) {
    if (!slice_take(&record, SLICE("PERF_RECORD_MMAP"))) return false;
    slice_take(&record, SLICE("2"));
    if (!slice_take(&record, SLICE(" ")) || !pfi_take_id(&record, &mapping->pid) ||
        !slice_take(&record, SLICE("/")) || !pfi_take_id(&record, &mapping->tid) ||
        !take_address(&record, SLICE(": ["), &mapping->start) ||
        !take_address(&record, SLICE("("), &mapping->length) ||
        !take_address(&record, SLICE(") @ "), &mapping->file_offset))
        return false;
    bool has_build_id = slice_take(&record, SLICE(" <"));
    mapping->build_id = slice_first(record, has_build_id ? slice_span(record, is_hex) : 0);
    if (!pfi_slice_skip_past(&record, SLICE("]: "))) return false;
    pfi_slice_take_word(&record);
    mapping->path = slice_trim(record);
    slice_take_suffix(&mapping->path, SLICE(" (deleted)"));
    return true;
}
