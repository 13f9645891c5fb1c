/* Pairs the sample that begins a wait with the one that ends it. The wait takes the first one's
 * stack, and only open waits take memory. */
#include "parse/payload.h"
#include "profile/counting.h"
#include "read/reader.h"

#define IDLE_TID 0

typedef struct {
    uint64_t lock_address;
    uint32_t measure;
    int32_t tid, vm;
    uint32_t unused;
} wait_key;

typedef struct {
    wait_key key;
    measurement began;
    bool is_open;
    bool awaits_switch_record; /* which repeats the sched_switch that began it */
} open_wait;

void pfi_init_waits(pf_profile *p, hash_key key) {
    p->waits = pfi_table_of(p->model.workspace, key, sizeof(open_wait), sizeof(wait_key));
}

static wait_key key_of(const pf_profile *p, measure kind, uint32_t task_index, int32_t tid) {
    return (wait_key){.measure = kind, .tid = tid, .vm = model_task(&p->model, task_index)->vm};
}

static pf_wait_counts *counts_of(pf_profile *p, wait_key key) {
    return wait_counts_of(&p->model.ledger, (measure)key.measure);
}

static bool can_pair(pf_profile *p, wait_key key, uint64_t time_ns) {
    p->input.order_matters = true;
    bool timed = time_ns != PF_NO_TIME && key.tid != PF_NO_ID;
    counts_of(p, key)->untimed += !timed;
    return timed;
}

/* "read" of syscalls:sys_enter_read. It is empty for raw_syscalls, which serve every call. */
static pf_slice call_name(pf_slice event_name) {
    if (pfi_slice_skip_past(&event_name, SLICE("sys_enter_")) ||
        pfi_slice_skip_past(&event_name, SLICE("sys_exit_")))
        return event_name;
    return SLICE("");
}

/* With one call's exit and the next one's entry lost or not recorded, the halves do not match. */
static bool is_other_call(const pf_profile *p, const measurement *began) {
    if (began->key.measure != MEASURE_SYSCALL_TIME) return false;
    const model *m = &p->model;
    pf_slice entered = call_name(model_string(m, model_event(m, began->key.event)->name)),
             left = call_name(sample_event(p));
    return entered.len > 0 && left.len > 0 && !slice_equals(entered, left);
}

static pf_status end_wait(pf_profile *p, wait_key key, uint64_t time_ns) {
    if (!can_pair(p, key, time_ns)) return PF_OK;
    uint32_t index = pfi_table_find(&p->waits, &key);
    if (index == PF_NONE) {
        counts_of(p, key)->never_began++;
        return PF_OK;
    }
    measurement wait = ((const open_wait *)table_at(&p->waits, index))->began;
    if (time_ns >= wait.time_ns && !is_other_call(p, &wait)) {
        wait.weight = time_ns - wait.time_ns;
        RETURN_UNLESS_OK(pfi_count_or_defer(p, &wait));
    } else {
        counts_of(p, key)->never_ended++;
        counts_of(p, key)->never_began++;
    }
    pfi_table_remove(&p->waits, index);
    return PF_OK;
}

static pf_status begin_wait(pf_profile *p, wait_key key, measurement began, bool is_switch_record) {
    if (!can_pair(p, key, began.time_ns)) return PF_OK;
    uint32_t index = pfi_table_intern(&p->waits, &key);
    if (index == PF_NONE) return PF_NEED_MEMORY;
    open_wait *wait = table_at(&p->waits, index);
    /* A mutex reports its spinning and then its sleeping, which are one wait. */
    bool is_repeat =
        key.measure == MEASURE_LOCK_WAIT || (is_switch_record && wait->awaits_switch_record);
    wait->awaits_switch_record = !is_switch_record;
    if (wait->is_open && is_repeat) return PF_OK;
    counts_of(p, key)->never_ended += wait->is_open;
    wait->is_open = true;
    wait->began = began;
    wait->began.key.measure = key.measure;
    return PF_OK;
}

static wait_key sample_key(const pf_profile *p, measure kind, const measurement *sample) {
    return key_of(p, kind, sample->key.task, p->input.sample.tid);
}

/* Some samples state a wait that is already over. */
static pf_status count_stated_wait(pf_profile *p, measurement wait, measure kind,
                                   uint64_t duration_ns) {
    wait.key.measure = kind;
    wait.weight = duration_ns;
    return pfi_count_or_defer(p, &wait);
}

pf_status pfi_end_waits(pf_profile *p, const measurement *sample, pf_slice payload) {
    wait_key key;
    pf_slice type;
    int32_t previous_tid;
    switch (model_event(&p->model, sample->key.event)->role) {
    case ROLE_LOCK_END:
        key = sample_key(p, MEASURE_LOCK_WAIT, sample);
        if (!pfi_parse_contention(payload, &key.lock_address, &type)) key.tid = PF_NO_ID;
        return end_wait(p, key, sample->time_ns);
    case ROLE_SYSCALL_EXIT:
        return end_wait(p, sample_key(p, MEASURE_SYSCALL_TIME, sample), sample->time_ns);
    case ROLE_SWITCH:
        key = sample_key(p, MEASURE_OFF_CPU, sample);
        /* Switch records see a thread come back even when the one before it was not recorded. */
        if (p->input.has_switch_records || !pfi_parse_switch(payload, &previous_tid, &key.tid) ||
            key.tid == IDLE_TID)
            return PF_OK;
        return end_wait(p, key, sample->time_ns);
    case ROLE_OFF_CPU_TIME:
        return count_stated_wait(p, *sample, MEASURE_OFF_CPU_TIME, sample->weight);
    default:
        if (p->input.sample.kind != RECORD_SYSCALL || p->input.sample.duration_ns == PF_NO_TIME)
            return PF_OK;
        return count_stated_wait(p, *sample, MEASURE_SYSCALL_TIME, p->input.sample.duration_ns);
    }
}

static pf_status begin_lock_wait(pf_profile *p, measurement began, pf_slice payload) {
    wait_key key = sample_key(p, MEASURE_LOCK_WAIT, &began);
    pf_slice type = SLICE("");
    if (!pfi_parse_contention(payload, &key.lock_address, &type)) key.tid = PF_NO_ID;
    began.key.lock = pfi_store_lock(&p->model, key.lock_address, type, SLICE(""), SLICE(""));
    return began.key.lock == PF_NONE ? PF_NEED_MEMORY : begin_wait(p, key, began, false);
}

pf_status pfi_begin_waits(pf_profile *p, const measurement *sample, pf_slice payload) {
    wait_key key;
    int32_t previous_tid, next_tid;
    switch (model_event(&p->model, sample->key.event)->role) {
    case ROLE_LOCK_BEGIN: return begin_lock_wait(p, *sample, payload);
    case ROLE_SYSCALL_ENTER:
        return begin_wait(p, sample_key(p, MEASURE_SYSCALL_TIME, sample), *sample, false);
    case ROLE_SWITCH:
        key = sample_key(p, MEASURE_OFF_CPU, sample);
        /* The payload's ids are the kernel's, and a header's are those of perf's own namespace,
         * as a switch record's are. */
        bool trusts_payload = !p->input.has_switch_records || key.tid == PF_NO_ID;
        if (trusts_payload && pfi_parse_switch(payload, &previous_tid, &next_tid))
            key.tid = previous_tid;
        return key.tid == IDLE_TID ? PF_OK : begin_wait(p, key, *sample, false);
    default: return PF_OK;
    }
}

pf_status pfi_read_switch_record(pf_profile *p, const header_body *body, uint32_t task_index,
                                 int32_t tid) {
    bool out;
    if (!pfi_parse_switch_record(body->rest, &out)) return PF_OK;
    p->input.has_switch_records = p->input.order_matters = true;
    if (tid == IDLE_TID) return PF_OK;
    wait_key key = key_of(p, MEASURE_OFF_CPU, task_index, tid);
    measurement began = {
        .key = {.event = PF_NONE, .task = task_index, .stack = EMPTY_STACK, .lock = PF_NONE},
        .time_ns = body->time_ns};
    return out ? begin_wait(p, key, began, true) : end_wait(p, key, body->time_ns);
}

void pfi_finish_waits(pf_profile *p) {
    for (uint32_t i = 0; i < table_count(&p->waits); i++)
        counts_of(p, ((const open_wait *)table_at(&p->waits, i))->key)->never_ended++;
    pfi_table_clear(&p->waits);
}
