/* The program behind the page's example profile: a toy search engine. It loads text, indexes it on
 * two threads, sorts the index and answers queries, while a third thread writes checkpoints. */
#include <fcntl.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#define FRAME __attribute__((noinline))

enum {
    SHARDS = 2,
    TEXT_BYTES = 40 << 20,
    SLOTS = 1 << 20,
    QUERIES = 500000,
    CHECKPOINTS = 3
};

typedef struct {
    const char *name;
    uint8_t *text;
    uint32_t *index;
    uint64_t score;
} shard;

static FRAME void *map_pages(size_t size) {
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) abort();
    return pages;
}

static FRAME void read_block(int file, uint8_t *block, size_t size) {
    if (read(file, block, size) < 0) abort();
}

static FRAME void decode_text(uint8_t *text, size_t size) {
    for (size_t i = 0; i < size; i++) text[i] = text[i] < 40 ? ' ' : (uint8_t)('a' + text[i] % 26);
}

static FRAME void load_documents(shard *part) {
    const size_t block_bytes = 1 << 16;
    int file = open("/dev/urandom", O_RDONLY);
    if (file < 0) abort();
    part->text = map_pages(TEXT_BYTES);
    for (size_t at = 0; at < TEXT_BYTES; at += block_bytes) {
        read_block(file, part->text + at, block_bytes);
        decode_text(part->text + at, block_bytes);
    }
    close(file);
}

static inline uint32_t mix_bits(uint32_t bits) {
    bits = (bits ^ bits >> 15) * 0x2c1b3c6dU;
    return bits ^ bits >> 12;
}

static FRAME uint32_t hash_word(const uint8_t *word, size_t length) {
    uint32_t hash = 1;
    for (size_t i = 0; i < length; i++) hash = mix_bits(hash + word[i]);
    return hash;
}

static FRAME size_t parse_word(const uint8_t *text, size_t size) {
    size_t length = 0;
    while (length < size && text[length] != ' ') length++;
    return length;
}

static FRAME void index_word(shard *part, const uint8_t *word, size_t length) {
    uint32_t hash = hash_word(word, length);
    part->index[hash % SLOTS] ^= hash;
}

static FRAME void parse_documents(shard *part) {
    for (size_t at = 0; at < TEXT_BYTES;) {
        size_t length = parse_word(part->text + at, TEXT_BYTES - at);
        index_word(part, part->text + at, length);
        at += length + 1;
    }
}

static FRAME void merge_runs(uint32_t *keys, size_t half, size_t count, uint32_t *spare) {
    size_t left = 0;
    size_t right = half;
    for (size_t i = 0; i < count; i++) {
        int from_left = right == count || (left < half && keys[left] <= keys[right]);
        spare[i] = keys[from_left ? left++ : right++];
    }
    memcpy(keys, spare, count * sizeof *keys);
}

static FRAME void insertion_sort(uint32_t *keys, size_t count) {
    for (size_t i = 1; i < count; i++) {
        uint32_t key = keys[i];
        size_t at = i;
        for (; at > 0 && keys[at - 1] > key; at--) keys[at] = keys[at - 1];
        keys[at] = key;
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): the example needs a recursive function. */
static FRAME void merge_sort(uint32_t *keys, size_t count, uint32_t *spare) {
    if (count <= 512) {
        insertion_sort(keys, count);
        return;
    }
    merge_sort(keys, count / 2, spare);
    merge_sort(keys + count / 2, count - count / 2, spare);
    merge_runs(keys, count / 2, count, spare);
}

static FRAME void build_index(shard *part) {
    part->index = map_pages(SLOTS * sizeof *part->index);
    parse_documents(part);
    merge_sort(part->index, SLOTS, map_pages(SLOTS * sizeof *part->index));
}

static FRAME uint32_t parse_query(const shard *part, size_t number) {
    const uint8_t *query = part->text + number * 64;
    return hash_word(query, parse_word(query, 64));
}

static FRAME size_t find_postings(const uint32_t *index, uint32_t key) {
    size_t first = 0;
    for (size_t step = SLOTS / 2; step > 0; step /= 2) {
        if (index[first + step] <= key) first += step;
    }
    return first;
}

static FRAME uint32_t rank_results(uint32_t posting) {
    for (int i = 0; i < 150; i++) posting = mix_bits(posting);
    return posting;
}

static FRAME void answer_queries(shard *part) {
    for (size_t number = 0; number < QUERIES; number++) {
        size_t found = find_postings(part->index, parse_query(part, number));
        part->score += rank_results(part->index[found]);
        if (number % 20000 == 0) usleep(30000);
    }
}

static void *run_worker(void *argument) {
    shard *part = argument;
    prctl(PR_SET_NAME, part->name);
    build_index(part);
    answer_queries(part);
    return NULL;
}

static FRAME void write_checkpoint(const shard *part) {
    FILE *file = tmpfile();
    if (!file) abort();
    uint32_t checksum = hash_word(part->text, TEXT_BYTES / 4);
    if (fwrite(&checksum, sizeof checksum, 1, file) != 1) abort();
    if (fwrite(part->text, TEXT_BYTES, 1, file) != 1 || fclose(file) != 0) abort();
}

static void *run_checkpoints(void *argument) {
    prctl(PR_SET_NAME, "checkpoint");
    for (int i = 0; i < CHECKPOINTS; i++) {
        usleep(700000);
        write_checkpoint(argument);
    }
    return NULL;
}

int main(void) {
    shard parts[SHARDS] = {{.name = "worker 1"}, {.name = "worker 2"}};
    pthread_t threads[SHARDS + 1];
    for (int i = 0; i < SHARDS; i++) load_documents(&parts[i]);
    for (int i = 0; i < SHARDS; i++) pthread_create(&threads[i], NULL, run_worker, &parts[i]);
    pthread_create(&threads[SHARDS], NULL, run_checkpoints, parts);
    for (int i = 0; i <= SHARDS; i++) pthread_join(threads[i], NULL);
    return parts[0].score == parts[1].score;
}
