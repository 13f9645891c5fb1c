/* The fast paths, once they know the text before, give the answer that parsing gives. */
#include "support/describe.h"
#include "unit/reading.h"

#define IDLE_FRAME "\t            1d40 idle+0x8 (/opt/app)\n"
#define LONG_FRAME                                                                                 \
    "\t            1e00 server::Dispatcher<server::Request, server::Response, "                    \
    "server::Options>::dispatch_to_the_next_free_worker_of_the_pool_of_this_connection"            \
    "_or_else_to_any_other+0x1c (/opt/app/lib/libserver.so)\n"
#define SAMPLE_OF(chain) HEADER("812.000100", "      1000 cycles: ") chain "\n"
#define REPEATS 8

static void append_repeated(heap_text *text, const char *records) {
    for (int i = 0; i < REPEATS; i++) text_append(text, string_slice(records));
}

static void read_repeated(const char *records, pf_profile_options options) {
    heap_text text = {0};
    append_repeated(&text, records);
    read_text(text.ptr, options);
    text_free(&text);
}

TEST(known_callers_take_any_leaf) {
    const char *records = SAMPLE_OF(WORK_FRAME MAIN_FRAME) SAMPLE_OF(IDLE_FRAME MAIN_FRAME)
        SAMPLE_OF(IDLE_FRAME) SAMPLE_OF(IDLE_FRAME MAIN_FRAME);
    read_repeated(records, (pf_profile_options){0});
    assert_folds_to("server;idle 8000\nserver;main;idle 16000\nserver;main;work 8000\n");
    read_repeated(records, (pf_profile_options){.root_first = true});
    assert_folds_to("server;idle 8000\nserver;idle;main 16000\nserver;work;main 8000\n");
}

static void check_every_kernel(pf_slice text) {
    test_memory memory = memory_open(GROW_DOUBLING);
    pf_profile_options options = {.keep = PF_KEEP_THREADS | PF_KEEP_ROWS, .no_caches = true};
    const pf_profile *parsed = read_profile(&memory, &options, text);
    options.no_caches = false;
    for (options.kernel = PF_KERNEL_SCALAR; options.kernel <= PF_KERNEL_WASM_SIMD; options.kernel++)
        if (kernel_is_available(options.kernel))
            check_same_profile(parsed, read_profile(&memory, &options, text));
    memory_close(&memory);
}

/* The bytes on each side of the digits, two that end a field or a line, and a negative one. */
static const char strangers[] = "/:7 \n\xff";

static void change_each_byte(const char *record) {
    heap_text text = {0};
    append_repeated(&text, record);
    size_t start = text.len;
    append_repeated(&text, record);
    for (size_t at = 0; record[at] != '\0'; at++) {
        for (const char *stranger = strangers; *stranger != '\0'; stranger++) {
            text.ptr[start + at] = *stranger;
            check_every_kernel(text_slice(&text));
        }
        text.ptr[start + at] = record[at];
    }
    text_free(&text);
}

TEST(one_changed_byte_in_a_known_record_is_noticed) {
    change_each_byte(SAMPLE_OF(WORK_FRAME LONG_FRAME MAIN_FRAME));
    change_each_byte(
        "kworker/0:1  17/17 [002] 1700000000.000000100: sched:sched_waking: pid=9\n" WORK_FRAME
        "\n");
}

TEST(lines_that_never_repeat_are_read_alike) {
    static const char *const oddities[] = {
        "",
        "\t            1c00 main+0x10 (/opt/app)\r\n",
        "  main.c:7\n",
        "\t1c00 main (/opt/app)\n",
        "\t       700000002 (cookie) ([unknown])\n",
        "\t            1c00 maWarning:\nCheck IO/CPU overload!\n\nin+0x10 (/opt/app)\n"};
    heap_text text = {0};
    for (unsigned sample = 0; sample < 300; sample++) {
        text_printf(&text, HEADER("812.000100", "      1000 cycles: "));
        for (unsigned depth = 0; depth < 20 + sample % 20; depth++) {
            text_printf(&text, "\t%16x f%u+0x1 (/lib/%u.so)\n", sample * 64 + depth, sample + depth,
                        depth % 3);
            if (depth == sample % 20)
                text_printf(&text, "%s", oddities[sample % COUNT_OF(oddities)]);
        }
        text_printf(&text, "\n");
    }
    check_every_kernel(text_slice(&text));
    text_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_callers_take_any_leaf),
        cmocka_unit_test(one_changed_byte_in_a_known_record_is_noticed),
        cmocka_unit_test(lines_that_never_repeat_are_read_alike),
    };
    return cmocka_run_group_tests_name("known text", tests, NULL, end_reading);
}
