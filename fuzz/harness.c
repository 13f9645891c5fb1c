#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static uint64_t digest;

void check_failed(const char *file, int line, const char *condition) {
    fprintf(stderr, "%s:%d: oracle failed: %s\n", file, line, condition);
    abort();
}

void run_target(pf_slice input, uint64_t plan_number) {
    choices plan = choices_from_seed(fingerprint(0, input) + plan_number);
    fuzz_target(input, &plan);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    run_target((pf_slice){data, size}, 0);
    return 0;
}

pf_slice before_guard_page(pf_slice bytes) {
    static uint8_t *start;
    static size_t capacity;
    if (!start || bytes.len > capacity) {
        size_t page = (size_t)sysconf(_SC_PAGESIZE);
        if (start) CHECK(munmap(start, capacity + page) == 0);
        capacity = (bytes.len / page + 1) * page;
        start =
            mmap(NULL, capacity + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        CHECK(start != MAP_FAILED && mprotect(start + capacity, page, PROT_NONE) == 0);
    }
    return (pf_slice){memcpy(start + capacity - bytes.len, bytes.ptr, bytes.len), bytes.len};
}

pf_slice take_second_text(pf_slice *input) {
    for (size_t at = 0; at < input->len; at++) {
        pf_slice rest = slice_from(*input, at);
        if (input->ptr[at] != '\n' || !slice_take(&rest, SLICE("\n%%\n"))) continue;
        input->len = at + 1;
        return rest;
    }
    return SLICE("");
}

void record_number(uint64_t number) {
    record_result((pf_slice){(const uint8_t *)&number, sizeof number});
}

void record_result(pf_slice bytes) {
    digest = fingerprint(digest, bytes);
}

uint64_t results_digest(void) {
    return digest;
}

void check_same_result(heap_text expected, heap_text actual) {
    CHECK_SAME_TEXT(text_slice(&expected), text_slice(&actual));
    record_result(text_slice(&expected));
    text_free(&expected);
    text_free(&actual);
}
