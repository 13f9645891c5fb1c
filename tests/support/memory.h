/* A workspace on the heap that grows when the core asks. */
#ifndef PERFOLD_SUPPORT_MEMORY_H
#define PERFOLD_SUPPORT_MEMORY_H

#include <perfold.h>

typedef enum {
    GROW_DOUBLING, /* as a host would */
    GROW_STEPWISE  /* by the least that is asked for, so nearly every request fails once */
} growth_policy;

typedef struct {
    pf_workspace *workspace;
    growth_policy growth;
    struct heap_block *blocks;
    size_t bytes, growths;
    size_t first_wanted; /* what the first request that failed asked for */
} test_memory;

test_memory memory_open(growth_policy growth);
/* For a sweep that makes each request in turn the first to fail. */
test_memory memory_open_sized(growth_policy growth, size_t first_block_bytes);
/* Adds a block and returns true if `status` is PF_NEED_MEMORY. */
bool memory_grew(test_memory *memory, pf_status status);
void memory_close(test_memory *memory);

/* Repeats `call` until it has enough memory, and gives its status. */
#define WITH_MEMORY(memory, call)                                                                  \
    __extension__({                                                                                \
        pf_status last_status;                                                                     \
        do last_status = (call);                                                                   \
        while (memory_grew(memory, last_status));                                                  \
        last_status;                                                                               \
    })

#endif
