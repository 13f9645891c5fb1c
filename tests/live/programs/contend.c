/* Threads that map and unmap memory at once, and so contend for the kernel's mmap lock. */
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>

#define THREADS 4
#define ROUNDS 300
#define BYTES (1 << 20)

static void *map_and_unmap(void *unused) {
    for (int i = 0; i < ROUNDS; i++) {
        void *memory = mmap(NULL, BYTES, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
        if (memory == MAP_FAILED) abort();
        munmap(memory, BYTES);
    }
    return unused;
}

int main(void) {
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        if (pthread_create(&threads[i], NULL, map_and_unmap, NULL) != 0) abort();
    }
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    return 0;
}
