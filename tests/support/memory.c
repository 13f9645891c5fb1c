#include "support/memory.h"

#include "support/check.h"

#include <stdlib.h>

#define FIRST_BLOCK_BYTES ((size_t)64 << 10)
/* A call that starts over makes stepwise growth quadratic, so it ends after this many steps. */
#define MAX_STEPS 400u
/* No test needs this much, so a call that asks for more is making no progress. */
#define MAX_BYTES ((size_t)1 << 30)

struct heap_block {
    struct heap_block *next;
    uint8_t bytes[];
};

/* Blocks start at every alignment in turn. */
static void *new_block(test_memory *memory, size_t size) {
    CHECK(size <= MAX_BYTES - memory->bytes);
    size_t skew = memory->growths % 8;
    struct heap_block *block = malloc(sizeof *block + skew + size);
    CHECK(block);
    block->next = memory->blocks;
    memory->blocks = block;
    memory->bytes += size;
    return block->bytes + skew;
}

test_memory memory_open(growth_policy growth) {
    return memory_open_sized(growth,
                             growth == GROW_STEPWISE ? PF_WORKSPACE_MIN_BYTES : FIRST_BLOCK_BYTES);
}

test_memory memory_open_sized(growth_policy growth, size_t first_block_bytes) {
    test_memory memory = {.growth = growth};
    memory.workspace = pf_workspace_init(new_block(&memory, first_block_bytes), first_block_bytes);
    CHECK(memory.workspace);
    return memory;
}

bool memory_grew(test_memory *memory, pf_status status) {
    if (status != PF_NEED_MEMORY) return false;
    size_t size = pf_workspace_wanted(memory->workspace);
    if (memory->growths++ == 0) memory->first_wanted = size;
    bool stepwise = memory->growth == GROW_STEPWISE && memory->growths < MAX_STEPS;
    if (!stepwise && size < memory->bytes) size = memory->bytes;
    pf_workspace_add(memory->workspace, new_block(memory, size), size);
    return true;
}

void memory_close(test_memory *memory) {
    while (memory->blocks) {
        struct heap_block *next = memory->blocks->next;
        free(memory->blocks);
        memory->blocks = next;
    }
    *memory = (test_memory){0};
}
