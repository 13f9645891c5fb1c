/* Feeds a regular file, in pieces that threads read apart. perfold.h describes the method. */
#include "input/feed.h"

#include "base/message.h"
#include "base/progress.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Each piece parses every distinct line afresh and is then merged, which a small one cannot repay.
 */
#define DEFAULT_PIECE_BYTES ((off_t)8 << 20)
#define MAX_PIECES 64

typedef struct {
    file_range range;
    feeder to;
    memory_pool pool;
    pthread_t thread;
    bool started, complete;
} piece;

static pf_slice read_chunk(const feeder *to, file_range range, uint8_t *chunk) {
    off_t left = range.end - range.start;
    size_t wanted = left < (off_t)CHUNK_BYTES ? (size_t)left : CHUNK_BYTES;
    ssize_t length = pread(range.fd, chunk, wanted, range.start);
    if (length < 0) fail("cannot read %s: %s", to->input_name, strerror(errno));
    if (length == 0) fail("%s became shorter while it was being read", to->input_name);
    return (pf_slice){chunk, (size_t)length};
}

static pf_status feed_range(const feeder *to, file_range range) {
    uint8_t *chunk = reallocate(NULL, CHUNK_BYTES, 1);
    pf_status status = PF_OK;
    while (status == PF_OK && range.start < range.end) {
        pf_slice text = read_chunk(to, range, chunk);
        status = try_feed(to, text);
        range.start += (off_t)text.len;
        progress_add(text.len);
    }
    free(chunk);
    return status;
}

/* A piece that fails is read again by the first profile, which knows the true line numbers. */
static void *read_piece(void *argument) {
    piece *self = argument;
    pf_status status = PF_NEED_MEMORY;
    while (status == PF_NEED_MEMORY && pool_grow(&self->pool))
        status = pf_profile_create(self->pool.workspace, self->to.options, &self->to.profile);
    self->complete = status == PF_OK && feed_range(&self->to, self->range) == PF_OK;
    if (!self->complete) pool_release(&self->pool);
    return NULL;
}

static off_t smallest_piece_bytes(void) {
    const char *setting = getenv("PERFOLD_PIECE_BYTES");
    off_t bytes = setting ? strtoll(setting, NULL, 10) : 0;
    return bytes > 0 ? bytes : DEFAULT_PIECE_BYTES;
}

/* Returns the number of pieces. A share with no seam near its start joins the one before. */
static size_t cut_into_pieces(const feeder *to, file_range whole, size_t shares, piece *pieces) {
    uint8_t *chunk = reallocate(NULL, CHUNK_BYTES, 1);
    size_t count = 1;
    pieces[0].range = whole;
    for (size_t share = 1; share < shares; share++) {
        file_range rest = whole;
        rest.start += (whole.end - whole.start) / (off_t)shares * (off_t)share;
        size_t seam = pf_find_seam(read_chunk(to, rest, chunk));
        if (seam == SIZE_MAX) continue;
        rest.start += (off_t)seam;
        if (rest.start <= pieces[count - 1].range.start) continue;
        pieces[count - 1].range.end = rest.start;
        pieces[count++].range = rest;
    }
    free(chunk);
    return count;
}

static void start_piece(const feeder *first, piece *self) {
    self->pool.optional = true;
    self->to = *first;
    self->to.pool = &self->pool;
    self->started = pthread_create(&self->thread, NULL, read_piece, self) == 0;
}

/* Returns whether the piece's own work could be used. */
static bool join_piece(const feeder *first, piece *self) {
    if (self->started) pthread_join(self->thread, NULL);
    bool usable = self->complete && pf_profile_can_append(first->profile, self->to.profile);
    pf_status status = PF_OK;
    while (usable &&
           (status = pf_profile_append(first->profile, self->to.profile)) == PF_NEED_MEMORY)
        pool_grow(first->pool);
    pool_release(&self->pool);
    require_fed(first, usable ? status : feed_range(first, self->range));
    return usable;
}

void feed_file(const feeder *to, file_range range, uint32_t threads) {
    off_t shares = (range.end - range.start) / smallest_piece_bytes();
    if (shares > (off_t)threads) shares = (off_t)threads;
    if (shares > MAX_PIECES) shares = MAX_PIECES;
    piece *pieces = allocate_zeroed((size_t)shares, sizeof *pieces);
    size_t count = cut_into_pieces(to, range, (size_t)shares, pieces), merged = 0;
    for (size_t i = 1; i < count; i++) start_piece(to, &pieces[i]);
    require_fed(to, feed_range(to, pieces[0].range));
    for (size_t i = 1; i < count; i++) merged += join_piece(to, &pieces[i]);
    if (count > 1)
        detail("%s: cut into %zu pieces, %zu read in parallel", to->input_name, count, merged + 1);
    free(pieces);
}
