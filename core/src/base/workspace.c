#include "base/workspace.h"

#include <string.h>

/* Sanitizers see each of the caller's blocks as one object, so tell them what is inside. */
#ifndef __has_feature
#define __has_feature(feature) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
#define RED_ZONE_BYTES 16u
#define MARK_FREE(start, size) __asan_poison_memory_region(start, size)
#define MARK_TAKEN(start, size) __asan_unpoison_memory_region(start, size)
#elif __has_feature(memory_sanitizer)
#include <sanitizer/msan_interface.h>
#define RED_ZONE_BYTES 0u
#define MARK_FREE(start, size) ((void)0)
#define MARK_TAKEN(start, size) __msan_allocated_memory(start, size)
#else
#define RED_ZONE_BYTES 0u
#define MARK_FREE(start, size) ((void)0)
#define MARK_TAKEN(start, size) ((void)(size))
#endif

#define ALIGNMENT ((size_t)8)
/* No block is this large, and sums of such sizes cannot overflow. */
#define IMPOSSIBLE_BYTES (SIZE_MAX / 2)

/* The head of one of the caller's blocks. Blocks fill in order, so one number is a mark. */
typedef struct segment {
    _Alignas(ALIGNMENT) struct segment *next;
    size_t capacity, used;
} segment;

struct pf_workspace {
    segment *current, *last;
    size_t used, wanted;
    segment first;
};

static size_t align_up(size_t size) {
    return (size + ALIGNMENT - 1) & ~(ALIGNMENT - 1);
}

static uint8_t *segment_bytes(segment *head) {
    return (uint8_t *)(head + 1);
}

static void *aligned_start(void *block, size_t size) {
    MARK_TAKEN(block, size);
    return (uint8_t *)block + (-(uintptr_t)block & (ALIGNMENT - 1));
}

static void open_segment(segment *head, const uint8_t *block_end) {
    size_t room = (size_t)(block_end - segment_bytes(head));
    *head = (segment){.capacity = room & ~(ALIGNMENT - 1)};
    MARK_FREE(segment_bytes(head), head->capacity);
}

pf_workspace *pf_workspace_init(void *block, size_t size) {
    if (!block || size < PF_WORKSPACE_MIN_BYTES) return NULL;
    pf_workspace *workspace = aligned_start(block, size);
    *workspace = (pf_workspace){.current = &workspace->first, .last = &workspace->first};
    open_segment(&workspace->first, (uint8_t *)block + size);
    return workspace;
}

void pf_workspace_add(pf_workspace *workspace, void *block, size_t size) {
    if (!block || size < PF_WORKSPACE_MIN_BYTES) return;
    segment *added = aligned_start(block, size);
    open_segment(added, (uint8_t *)block + size);
    workspace->last->next = added;
    workspace->last = added;
}

size_t pf_workspace_wanted(const pf_workspace *workspace) {
    size_t size = workspace->wanted + sizeof(segment) + 2 * ALIGNMENT;
    return size < PF_WORKSPACE_MIN_BYTES ? PF_WORKSPACE_MIN_BYTES : size;
}

size_t pf_workspace_used(const pf_workspace *workspace) {
    return workspace->used;
}

void pf_workspace_rewind(pf_workspace *workspace, size_t mark) {
    workspace->used = 0;
    workspace->current = &workspace->first;
    for (segment *each = &workspace->first; each; each = each->next) {
        size_t kept = each->used < mark ? each->used : mark;
        MARK_FREE(segment_bytes(each) + kept, each->used - kept);
        each->used = kept;
        if (kept > 0) workspace->current = each;
        workspace->used += kept;
        mark -= kept;
    }
}

void *pfi_take(pf_workspace *workspace, size_t count, size_t item_size) {
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size) || size > IMPOSSIBLE_BYTES)
        size = IMPOSSIBLE_BYTES;
    size_t padded = align_up(size) + RED_ZONE_BYTES;
    segment *roomy = workspace->current;
    while (roomy && padded > roomy->capacity - roomy->used) roomy = roomy->next;
    if (!roomy) {
        workspace->wanted = padded;
        return NULL;
    }
    uint8_t *start = segment_bytes(roomy) + roomy->used;
    roomy->used += padded;
    workspace->used += padded;
    workspace->current = roomy;
    MARK_TAKEN(start, size);
    return start;
}

void *pfi_take_zeroed(pf_workspace *workspace, size_t count, size_t item_size) {
    void *items = pfi_take(workspace, count, item_size);
    return items ? memset(items, 0, count * item_size) : NULL;
}

bool pfi_buffer_reserve(pf_workspace *workspace, byte_buffer *buffer, size_t capacity) {
    if (buffer->ptr && capacity <= buffer->capacity) return true;
    size_t doubled = 2 * buffer->capacity + 64;
    if (capacity < doubled) capacity = doubled;
    uint8_t *moved = TAKE(workspace, uint8_t, capacity);
    if (!moved) return false;
    if (buffer->ptr) {
        memcpy(moved, buffer->ptr, buffer->len);
        MARK_FREE(buffer->ptr, buffer->capacity);
    }
    buffer->ptr = moved;
    buffer->capacity = capacity;
    return true;
}

bool pfi_buffer_append(pf_workspace *workspace, byte_buffer *buffer, pf_slice text) {
    if (!pfi_buffer_reserve(workspace, buffer, buffer->len + text.len)) return false;
    if (text.len > 0) memcpy(buffer->ptr + buffer->len, text.ptr, text.len);
    buffer->len += text.len;
    return true;
}

bool pfi_buffer_set(pf_workspace *workspace, byte_buffer *buffer, pf_slice text) {
    if (!pfi_buffer_reserve(workspace, buffer, text.len)) return false;
    if (text.len > 0) memmove(buffer->ptr, text.ptr, text.len);
    buffer->len = text.len;
    return true;
}
