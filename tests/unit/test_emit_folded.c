#include "unit/scene.h"

#include <stdlib.h>

static const char *normalized(void) {
    pf_writer *writer;
    assert_ok(pf_writer_folded(scene.workspace, scene.view, &(pf_folded_options){true}, &writer));
    return document(writer);
}

TEST(lines_are_in_bytewise_order_and_not_that_of_the_tree) {
    scene_open("f_y 1\nf;g 2\nf::x 3\nf2;a 4\nf2 5\nf2.b;c 6\nf.cold 7\nf x 8\nf 9\nf;h 10");
    assert_string_equal(folded(), "f 9\nf x 8\nf.cold 7\nf2 5\nf2.b;c 6\nf2;a 4\nf::x 3\nf;g 2\n"
                                  "f;h 10\nf_y 1\n");
}

enum {
    STACK_COUNT = 6000,
    STACK_BYTES = 32
};

static int compare_strings(const void *one, const void *other) {
    return strcmp(one, other);
}

/* Few letters, some on either side of `;`, make many prefixes and repeats. */
static void make_stack(char *stack, uint64_t *seed) {
    size_t length = 0;
    for (int more = 1; more && length < STACK_BYTES - 3; more = *seed >> 61 != 0) {
        *seed = *seed * 6364136223846793005u + 1442695040888963407u;
        if (length > 0 && *seed >> 40 & 1) stack[length++] = ';';
        stack[length++] = "f.:<"[*seed >> 50 & 3];
    }
}

TEST(many_similar_stacks_sort_as_strings_do) {
    char(*stacks)[STACK_BYTES] = allocate(STACK_COUNT, STACK_BYTES);
    heap_text input = {0}, expected = {0};
    uint64_t seed = 1;
    for (size_t i = 0; i < STACK_COUNT; i++) {
        make_stack(stacks[i], &seed);
        text_printf(&input, "%s 1\n", stacks[i]);
    }
    qsort(stacks, STACK_COUNT, STACK_BYTES, compare_strings);
    for (size_t first = 0, end = 0; first < STACK_COUNT; first = end) {
        while (end < STACK_COUNT && strcmp(stacks[first], stacks[end]) == 0) end++;
        text_printf(&expected, "%s %zu\n", stacks[first], end - first);
    }
    scene_open(input.ptr);
    CHECK_SAME_TEXT(text_slice(&expected), string_slice(folded()));
    text_free(&input);
    text_free(&expected);
    free(stacks);
}

TEST(names_pass_through_unchanged) {
    scene_open("<a>;\xff\x1b[0m;\"&\" 1\nzero 0");
    assert_string_equal(folded(), "<a>;\xff\x1b[0m;\"&\" 1\nzero 0\n");
}

TEST(a_baseline_is_scaled_down_to_whole_numbers) {
    scene.baseline_text = "a 1\nb 2";
    scene_open("b 3\nc 7");
    assert_string_equal(folded(), "a 1 0\nb 2 3\nc 0 7\n");
    assert_string_equal(normalized(), "a 3 0\nb 6 3\nc 0 7\n");
}

TEST(scaling_is_exact_for_the_largest_weights) {
    scene.baseline_text = "a 6148914691236517205\nb 12297829382473034410";
    scene_open("a 18446744073709551614");
    assert_string_equal(normalized(),
                        "a 6148914691236517204 18446744073709551614\nb 12297829382473034409 0\n");
}

static pf_status open_writer(pf_workspace *workspace) {
    pf_writer *writer;
    return pf_writer_folded(workspace, scene.view, NULL, &writer);
}

TEST(the_writer_gives_back_its_memory_on_failure) {
    scene_open("a_name_that_is_longer_than_the_scratch_memory_of_two_paths_of_a_view;b 1\n"
               "a_name_that_is_longer_than_the_scratch_memory_of_two_paths_of_a_view;c 1");
    sweep_memory(open_writer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE_TEST(lines_are_in_bytewise_order_and_not_that_of_the_tree),
        SCENE_TEST(many_similar_stacks_sort_as_strings_do),
        SCENE_TEST(names_pass_through_unchanged),
        SCENE_TEST(a_baseline_is_scaled_down_to_whole_numbers),
        SCENE_TEST(scaling_is_exact_for_the_largest_weights),
        SCENE_TEST(the_writer_gives_back_its_memory_on_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
