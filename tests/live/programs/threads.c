/* threads MILLISECONDS HEX_NAME...
 * Runs a thread under each name. Every thread computes, touches new pages, makes system calls,
 * sleeps and runs generated code, so that each kind of recording has something to see. */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

#define MAX_THREADS 64
#define NAME_BYTES 16
#define PAGE_BYTES 4096
#define NOINLINE __attribute__((noinline))

typedef struct {
    pthread_t thread;
    char name[NAME_BYTES];
    long milliseconds;
} worker;

static volatile uint64_t sink;
static void (*generated_loop)(long turns);

static inline __attribute__((always_inline)) void mix(uint64_t turns) {
    for (uint64_t i = 0; i < turns; i++) sink = sink * 31 + i;
}

NOINLINE void spin(uint64_t turns) {
    mix(turns);
}

/* Three levels of one function, so that a stack holds the same frame more than once. */
NOINLINE void descend(int levels) { /* NOLINT(misc-no-recursion) */
    if (levels > 0) descend(levels - 1);
    spin(60000);
    sink++;
}

NOINLINE void touch_pages(void) {
    char *pages =
        mmap(NULL, 2 * PAGE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) abort();
    pages[0] = pages[PAGE_BYTES] = 1;
    munmap(pages, 2 * PAGE_BYTES);
}

static long thread_milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void *work(void *argument) {
    const worker *self = argument;
    prctl(PR_SET_NAME, self->name);
    do {
        descend(2);
        touch_pages();
        if (generated_loop) generated_loop(300000);
        sink += (uint64_t)getppid();
        usleep(100);
    } while (thread_milliseconds() < self->milliseconds);
    return NULL;
}

/* Writes a loop into memory and names it in perf's map file, as a JIT compiler does. */
static void generate_loop(void) {
#ifdef __x86_64__
    /* push %rbp; mov %rsp,%rbp; 1: dec %rdi; jnz 1b; pop %rbp; ret */
    static const uint8_t code[] = {0x55, 0x48, 0x89, 0xe5, 0x48, 0xff,
                                   0xcf, 0x75, 0xfb, 0x5d, 0xc3};
    const char *name = getenv("JIT_NAME");
    void *page = mmap(NULL, PAGE_BYTES, PROT_READ | PROT_WRITE | PROT_EXEC,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (!name || page == MAP_FAILED) return;
    char path[64];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", getpid());
    FILE *map = fopen(path, "w");
    if (!map) abort();
    fprintf(map, "%lx %zx %s\n", (unsigned long)page, sizeof code, name);
    fclose(map);
    puts(path);
    generated_loop = (void (*)(long))memcpy(page, code, sizeof code);
#endif
}

static void decode_name(const char *hex, char name[NAME_BYTES]) {
    for (size_t i = 0; i < NAME_BYTES - 1 && hex[2 * i] && hex[2 * i + 1]; i++) {
        name[i] = (char)strtol((char[]){hex[2 * i], hex[2 * i + 1], '\0'}, NULL, 16);
    }
}

int main(int argc, char **argv) {
    static worker workers[MAX_THREADS];
    int count = argc - 2;
    if (count < 1 || count > MAX_THREADS) return 2;
    generate_loop();
    for (int i = 0; i < count; i++) {
        workers[i].milliseconds = strtol(argv[1], NULL, 10);
        decode_name(argv[i + 2], workers[i].name);
        if (pthread_create(&workers[i].thread, NULL, work, &workers[i]) != 0) abort();
    }
    for (int i = 0; i < count; i++) pthread_join(workers[i].thread, NULL);
    return 0;
}
