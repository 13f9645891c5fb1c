/* Takes memory from the caller's blocks. Nothing is given back except by rewinding. */
#ifndef PERFOLD_BASE_WORKSPACE_H
#define PERFOLD_BASE_WORKSPACE_H

#include <perfold.h>

/* Room for `count` items, aligned to 8 bytes and not cleared. NULL means PF_NEED_MEMORY. */
void *pfi_take(pf_workspace *workspace, size_t count, size_t item_size);
void *pfi_take_zeroed(pf_workspace *workspace, size_t count, size_t item_size);

#define TAKE(workspace, type, count) ((type *)pfi_take(workspace, count, sizeof(type)))
#define TAKE_ZEROED(workspace, type, count)                                                        \
    ((type *)pfi_take_zeroed(workspace, count, sizeof(type)))

/* Fails, so that no amount of memory is enough. For more of something than can be numbered. */
static inline bool ask_too_much(pf_workspace *workspace) {
    return pfi_take(workspace, SIZE_MAX, 1) != NULL;
}

/* A run of bytes that grows by moving. */
typedef struct {
    uint8_t *ptr;
    size_t len, capacity;
} byte_buffer;

/* Makes room for `capacity` bytes in all, keeping the contents. */
bool pfi_buffer_reserve(pf_workspace *workspace, byte_buffer *buffer, size_t capacity);
bool pfi_buffer_append(pf_workspace *workspace, byte_buffer *buffer, pf_slice text);
/* Replaces the contents, or leaves them alone on failure. */
bool pfi_buffer_set(pf_workspace *workspace, byte_buffer *buffer, pf_slice text);

static inline pf_slice buffer_slice(const byte_buffer *buffer) {
    return (pf_slice){buffer->ptr, buffer->len};
}

/* For a buffer that holds an array of them. */
static inline uint32_t *buffer_indexes(const byte_buffer *buffer) {
    return (uint32_t *)(void *)buffer->ptr;
}

#endif
