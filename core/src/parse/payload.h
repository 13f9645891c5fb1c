/* The payloads and side-band records that perfold has a use for. */
#ifndef PERFOLD_PARSE_PAYLOAD_H
#define PERFOLD_PARSE_PAYLOAD_H

#include "base/slice.h"

/* Reads sched:sched_switch in the kernel's, the plugin's or perf trace's form. */
bool pfi_parse_switch(pf_slice payload, int32_t *previous_tid, int32_t *next_tid);
/* Reads lock:contention_begin or _end. `type` is as perf lock names it, and static. */
bool pfi_parse_contention(pf_slice payload, uint64_t *address, pf_slice *type);
bool pfi_parse_deferred_cookie(pf_slice record, uint64_t *cookie);
/* Reads PERF_RECORD_SWITCH or PERF_RECORD_SWITCH_CPU_WIDE. */
bool pfi_parse_switch_record(pf_slice record, bool *out);
/* Reads PERF_RECORD_MMAP or PERF_RECORD_MMAP2, but for the vm. */
bool pfi_parse_mapping(pf_slice record, pf_mapping *mapping);

#endif
