/* Feeds a pipe or a decoder, which can only be read in order. */
#include "input/feed.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

#define RING_SLOTS 4
#define SLOT_BYTES (2 * CHUNK_BYTES)

/* Chunks on their way from the reading thread to the parsing one. A short chunk is the last. */
typedef struct {
    source *from;
    sem_t empty, full;
    size_t lengths[RING_SLOTS];
    uint8_t chunks[RING_SLOTS][SLOT_BYTES];
} ring;

static void wait_for(sem_t *slots) {
    while (sem_wait(slots) != 0) continue; /* interrupted by a signal */
}

static void *fill_ring(void *argument) {
    ring *shared = argument;
    size_t length = SLOT_BYTES;
    for (size_t slot = 0; length == SLOT_BYTES; slot = (slot + 1) % RING_SLOTS) {
        wait_for(&shared->empty);
        length = source_read(shared->from, shared->chunks[slot], SLOT_BYTES);
        shared->lengths[slot] = length;
        sem_post(&shared->full);
    }
    return NULL;
}

static void drain_ring(const feeder *to, ring *shared) {
    size_t length = SLOT_BYTES;
    for (size_t slot = 0; length == SLOT_BYTES; slot = (slot + 1) % RING_SLOTS) {
        wait_for(&shared->full);
        length = shared->lengths[slot];
        require_fed(to, try_feed(to, (pf_slice){shared->chunks[slot], length}));
        sem_post(&shared->empty);
    }
}

static void feed_alone(const feeder *to, source *from, uint8_t *chunk) {
    for (size_t length; (length = source_read(from, chunk, CHUNK_BYTES)) > 0;)
        require_fed(to, try_feed(to, (pf_slice){chunk, length}));
}

void feed_stream(const feeder *to, source *from, bool read_ahead) {
    ring *shared = reallocate(NULL, 1, sizeof *shared);
    shared->from = from;
    sem_init(&shared->empty, 0, RING_SLOTS);
    sem_init(&shared->full, 0, 0);
    pthread_t reader;
    if (read_ahead && pthread_create(&reader, NULL, fill_ring, shared) == 0) {
        drain_ring(to, shared);
        pthread_join(reader, NULL);
    } else {
        feed_alone(to, from, shared->chunks[0]);
    }
    sem_destroy(&shared->empty);
    sem_destroy(&shared->full);
    free(shared);
}
