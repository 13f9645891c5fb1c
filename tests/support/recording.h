/* Made-up recordings, printed the way perf prints them. Nothing here shares code with the parser,
 * so reading the same samples back is a real test of it. */
#ifndef PERFOLD_SUPPORT_RECORDING_H
#define PERFOLD_SUPPORT_RECORDING_H

#include "support/choices.h"
#include "support/text.h"

/* The fields of `perf script -F`, in the order in which they print. */
enum {
    FIELD_MACHINE = 1 << 0, /* machine_pid and vcpu */
    FIELD_COMM = 1 << 1,
    FIELD_PID = 1 << 2,
    FIELD_TID = 1 << 3,
    FIELD_CPU = 1 << 4,
    FIELD_MISC = 1 << 5,
    FIELD_TOD = 1 << 6,
    FIELD_TIME = 1 << 7,
    FIELD_PERIOD = 1 << 8,
    FIELD_EVENT = 1 << 9,
    FIELD_FLAGS = 1 << 10,
    FIELD_TRACE = 1 << 11,
    FIELD_ADDR = 1 << 12,
    FIELD_DATA_SRC = 1 << 13,
    FIELD_WEIGHT = 1 << 14,
    FIELD_IP = 1 << 15,
    FIELD_SYM = 1 << 16,
    FIELD_SYMOFF = 1 << 17,
    FIELD_DSO = 1 << 18,
    FIELD_DSOFF = 1 << 19,
    FIELD_SRCLINE = 1 << 20,
    FIELD_REGS = 1 << 21,
    FIELD_BRSTACK = 1 << 22,
    FIELD_BRSTACKSYM = 1 << 23,
    FIELD_INSN = 1 << 24,
    FIELD_PHYS_ADDR = 1 << 25,
    FIELD_PAGE_SIZE = 1 << 26,
    FIELD_IPC = 1 << 27,
    FIELD_SRCCODE = 1 << 28,
    FIELD_LAST = FIELD_SRCCODE
};

typedef enum {
    DIALECT_SCRIPT,
    DIALECT_LATENCY, /* perf script -L */
    DIALECT_LINUX_2_6,
    DIALECT_SIMPLEPERF,
    DIALECT_EARLY_SIMPLEPERF,
    DIALECT_TRACE
} dialect;

#define MAX_NAME_BYTES 128
#define MAX_MADE_DEPTH 24
#define MAX_MADE_SAMPLES 24

typedef struct {
    const char *name;
    const char *payload; /* of a tracepoint, or NULL */
    uint32_t fields;
    bool chains;
} made_event;

typedef struct {
    char comm[16];
    int32_t pid, tid, cpu, vm, vcpu; /* the host's vm and vcpu are PF_NO_ID */
} made_thread;

typedef struct {
    char symbol[MAX_NAME_BYTES]; /* empty if unknown */
    const char *dso, *srcline;   /* srcline is empty if there is none */
    uint64_t address, offset;
    bool inlined, deleted;
} made_frame;

typedef struct {
    const made_event *event;
    const made_thread *thread;
    const made_frame *frames[MAX_MADE_DEPTH]; /* leaf first */
    uint32_t depth;
    uint64_t time_ns, period;
    uint64_t noise; /* the value of fields that are not kept; may also defer the chain */
    uint32_t aside; /* which line that is no sample comes first, if any */
} made_sample;

typedef struct {
    dialect dialect;
    int id_columns;
    bool nanoseconds, header, root_first;
    /* What happened to the file afterwards. */
    bool crlf, trimmed, expanded_tabs, no_final_newline;
} print_style;

typedef struct {
    print_style style;
    made_event events[2];
    made_thread threads[4];
    made_frame frames[12];
    made_sample samples[MAX_MADE_SAMPLES];
    uint32_t sample_count;
} recording;

/* Leaves out only the combinations that no reader could tell from another. */
void make_recording(recording *made, choices *source);
heap_text print_recording(const recording *made);
/* Checks that `text` reads back as exactly the recording's samples, with no line left over. */
void check_reads_back(const recording *made, pf_slice text);

static inline bool prints(const made_event *event, uint32_t any_of_fields) {
    return (event->fields & any_of_fields) != 0;
}

#endif
