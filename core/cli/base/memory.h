/* The blocks behind the core's workspaces, all counted against --max-memory. */
#ifndef PERFOLD_CLI_MEMORY_H
#define PERFOLD_CLI_MEMORY_H

#include <perfold.h>

#define POOL_MAX_BLOCKS 64

/* A workspace and the blocks that it is made of. */
typedef struct {
    pf_workspace *workspace;
    size_t size;
    /* Its work can be done without it, so it leaves half of the limit to the rest. */
    bool optional;
    size_t block_count;
    struct {
        void *start;
        size_t size;
    } blocks[POOL_MAX_BLOCKS];
} memory_pool;

void memory_set_limit(size_t bytes);
size_t memory_limit(void);

/* Opens a zeroed pool, or adds a block after PF_NEED_MEMORY. When there is no more memory, it
 * returns false for an optional pool, and ends the command for any other. */
bool pool_grow(memory_pool *pool);
void pool_release(memory_pool *pool);

/* Ends the command unless `status` is PF_OK. */
void require(pf_status status);

/* Repeats a call into the core until `pool` is large enough, and requires that it succeeds. */
#define REQUIRE_IN(pool, call)                                                                     \
    do {                                                                                           \
        pf_status status_of_call;                                                                  \
        while ((status_of_call = (call)) == PF_NEED_MEMORY) pool_grow(pool);                       \
        require(status_of_call);                                                                   \
    } while (0)

/* malloc and its kin, for the command's own small needs. They never return NULL. */
void *allocate_zeroed(size_t count, size_t item_size);
void *reallocate(void *items, size_t count, size_t item_size);
__attribute__((format(printf, 1, 2))) char *allocate_text(const char *format, ...);

#endif
