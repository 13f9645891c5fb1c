#include "base/memory.h"

#include "base/message.h"
#include "base/text.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/mman.h>

#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
#endif

/* Pages cost nothing until they are touched, whereas a view that runs out starts over. */
#define FIRST_BLOCK_BYTES ((size_t)256 << 20)
#define FIRST_OPTIONAL_BLOCK_BYTES ((size_t)8 << 20)

static size_t limit_bytes, taken_bytes;
static pthread_mutex_t taken_lock = PTHREAD_MUTEX_INITIALIZER;

void memory_set_limit(size_t bytes) {
    limit_bytes = bytes;
}

size_t memory_limit(void) {
    return limit_bytes;
}

/* Takes up to `preferred` bytes from the limit, but never all that is left while `least` would
 * do: other pools may need some. Returns 0 if not even `least` is left. */
static size_t take_from_limit(size_t least, size_t preferred, bool optional) {
    pthread_mutex_lock(&taken_lock);
    size_t ceiling = optional ? limit_bytes / 2 : limit_bytes;
    size_t left = taken_bytes < ceiling ? ceiling - taken_bytes : 0;
    size_t size = preferred < left / 2 ? preferred : left / 2;
    if (size < least) size = least <= left ? least : 0;
    taken_bytes += size;
    pthread_mutex_unlock(&taken_lock);
    return size;
}

static void return_to_limit(size_t size) {
    pthread_mutex_lock(&taken_lock);
    taken_bytes -= size;
    pthread_mutex_unlock(&taken_lock);
}

static void *map_block(size_t size) {
    void *block = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (block == MAP_FAILED) return NULL;
    /* One fault for 2 MiB is far cheaper than 512. It is only advice, so failure is harmless. */
    madvise(block, size, MADV_HUGEPAGE);
    return block;
}

static void add_block(memory_pool *pool, void *block, size_t size) {
    if (pool->workspace)
        pf_workspace_add(pool->workspace, block, size);
    else
        pool->workspace = pf_workspace_init(block, size);
    pool->blocks[pool->block_count].start = block;
    pool->blocks[pool->block_count++].size = size;
    pool->size += size;
}

static bool refuse(const memory_pool *pool, bool past_limit) {
    if (pool->optional) return false;
    if (!past_limit) fail("out of memory: the system refused more, below --max-memory");
    fail("this profile needs more than %s of memory; raise the limit with --max-memory",
         size_text(limit_bytes).text);
}

bool pool_grow(memory_pool *pool) {
    size_t least = pool->workspace ? pf_workspace_wanted(pool->workspace) : PF_WORKSPACE_MIN_BYTES;
    size_t first = pool->optional ? FIRST_OPTIONAL_BLOCK_BYTES : FIRST_BLOCK_BYTES;
    size_t preferred = pool->workspace ? pool->size : first;
    if (pool->block_count == POOL_MAX_BLOCKS) return refuse(pool, true);
    for (;;) {
        size_t size = take_from_limit(least, preferred, pool->optional);
        if (size == 0) return refuse(pool, true);
        void *block = map_block(size);
        if (block) {
            add_block(pool, block, size);
            return true;
        }
        return_to_limit(size);
        if (size == least) return refuse(pool, false);
        preferred = size / 2; /* `ulimit -v` counts untouched pages too */
    }
}

void pool_release(memory_pool *pool) {
    for (size_t i = 0; i < pool->block_count; i++) {
        /* The core marks free space for ASan, and the marks would outlive the mapping. */
        ASAN_UNPOISON_MEMORY_REGION(pool->blocks[i].start, pool->blocks[i].size);
        munmap(pool->blocks[i].start, pool->blocks[i].size);
    }
    return_to_limit(pool->size);
    *pool = (memory_pool){0};
}

void require(pf_status status) {
    if (status != PF_OK) fail("%s", pf_status_text(status));
}

static void *allocated(void *memory) {
    if (!memory) fail("out of memory");
    return memory;
}

void *allocate_zeroed(size_t count, size_t item_size) {
    return allocated(calloc(count ? count : 1, item_size));
}

void *reallocate(void *items, size_t count, size_t item_size) {
    return allocated(reallocarray(items, count ? count : 1, item_size));
}

char *allocate_text(const char *format, ...) {
    char *text;
    va_list values;
    va_start(values, format);
    int length = vasprintf(&text, format, values);
    va_end(values);
    return allocated(length < 0 ? NULL : text);
}
