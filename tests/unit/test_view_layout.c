#include "unit/scene.h"

#define TREE "a 1\na;b 2\na;b;c 2\na;d 1\ne 2\nnothing 0\n"
#define TIMED                                                                                      \
    "t 1 1.000000: 1 cycles: |a;x\nt 1 4.000000: 2 cycles: |a;x\nt 1 2.000000: 1 cycles: |a;y@k\n" \
    "t 1 3.000000: 2 cycles: |b\nt 1 9.000000: 2 cycles: |a;x\nt 1 9.500000: 0 cycles: |z\n"

typedef pf_status (*layout_call)(pf_workspace *, const pf_view *, const pf_layout *, pf_boxes *);

static pf_boxes boxes;

/* "DEPTH:NAME LEFT+WIDTH" for each box but the root's, in eighths. */
static const char *drawn(layout_call call, pf_layout layout) {
    assert_ok(call(scene.workspace, scene.view, &layout, &boxes));
    assert_int_equal(boxes.boxes[0].name, PF_NONE);
    text_free(&scene.said);
    text_append(&scene.said, SLICE(""));
    for (const pf_box *box = boxes.boxes + 1; box < boxes.boxes + boxes.count; box++) {
        assert_int_equal(pf_view_node(scene.view, box->node).name, box->name);
        text_printf(&scene.said, "%u:%.*s %g+%g, ", box->depth,
                    SLICE_ARGS(pf_names_get(scene.names, box->name).text), 8 * box->left,
                    8 * box->width);
    }
    return scene.said.ptr;
}

TEST(boxes_come_by_depth_with_own_weight_on_the_left) {
    scene_open(TREE);
    assert_string_equal(drawn(pf_view_layout, (pf_layout){0}),
                        "1:a 0+6, 1:e 6+2, 2:b 1+4, 2:d 5+1, 3:c 3+2, ");
    assert_amount(boxes.boxes[1].amount, 4, 6);
}

TEST(narrow_boxes_are_left_out) {
    scene_open(TREE);
    assert_string_equal(drawn(pf_view_layout, (pf_layout){.min_width = 0.5}), "1:a 0+6, 2:b 1+4, ");
}

TEST(a_zoomed_node_and_its_callers_fill_the_width) {
    scene_open(TREE);
    assert_string_equal(drawn(pf_view_layout, (pf_layout){.zoom = node_of("a;b")}),
                        "1:a 0+8, 2:b 0+8, 3:c 4+4, ");
    assert_string_equal(drawn(pf_view_layout, (pf_layout){.zoom = node_of("nothing")}),
                        "1:nothing 0+8, ");
    pf_layout nowhere = {.zoom = 99};
    assert_int_equal(pf_view_layout(scene.workspace, scene.view, &nowhere, &boxes),
                     PF_ERR_ARGUMENT);
    assert_int_equal(pf_view_chart(scene.workspace, scene.view, &nowhere, &boxes), PF_ERR_ARGUMENT);
}

TEST(a_comparison_shows_added_and_removed_code) {
    scene.baseline_text = "kept 2\nold 2";
    scene_open("kept 4\nnew 2");
    assert_string_equal(drawn(pf_view_layout, (pf_layout){0}),
                        "1:kept 0+4, 1:new 4+2, 1:old 6+2, ");
    scene.baseline_text = "kept 20\nold 10";
    scene_open("kept 3\nnew 3");
    assert_string_equal(drawn(pf_view_layout, (pf_layout){.normalize = true}),
                        "1:kept 0+3.55556, 1:new 3.55556+2.66667, 1:old 6.22222+1.77778, ");
}

TEST(an_empty_side_is_not_normalized) {
    scene.baseline_text = "old 2";
    scene_open("new 0");
    assert_string_equal(drawn(pf_view_layout, (pf_layout){.normalize = true}), "1:old 0+8, ");
    scene.baseline_text = "old 0";
    scene_open("new 2");
    assert_string_equal(drawn(pf_view_layout, (pf_layout){.normalize = true}), "1:new 0+8, ");
}

TEST(a_chart_is_in_time_order_without_gaps) {
    scene_open(TIMED);
    assert_string_equal(drawn(pf_view_chart, (pf_layout){0}),
                        "1:t 0+8, 2:a 0+2, 2:b 2+2, 2:a 4+4, 3:x 0+1, 3:y 1+1, 3:x 4+4, ");
    assert_amount(boxes.boxes[7].amount, 2, 4);
    assert_int_equal(boxes.boxes[6].kinds, PF_KIND_KERNEL);
    assert_string_equal(drawn(pf_view_chart, (pf_layout){.min_width = 0.3}),
                        "1:t 0+8, 2:a 4+4, 3:x 4+4, ");
}

TEST(a_chart_follows_the_zoom_and_the_selection) {
    scene_open(TIMED);
    assert_string_equal(drawn(pf_view_chart, (pf_layout){.zoom = node_of("t;b")}),
                        "1:t 0+8, 2:b 0+8, ");
    scene_select((pf_selection){.from_ns = 3000000000, .to_ns = 5000000000});
    assert_string_equal(drawn(pf_view_chart, (pf_layout){0}),
                        "1:t 0+8, 2:b 0+4, 2:a 4+4, 3:x 4+4, ");
    scene_select((pf_selection){.tids = IDS(2)});
    assert_string_equal(drawn(pf_view_chart, (pf_layout){0}), "");
}

TEST(a_chart_of_folded_text_keeps_the_order_of_its_lines) {
    scene_open("b 2\na 4\nb 2");
    assert_string_equal(drawn(pf_view_chart, (pf_layout){0}), "1:b 0+2, 1:a 2+4, 1:b 6+2, ");
    scene.dropped = PF_KEEP_ROWS;
    scene_open("b 2");
    assert_int_equal(pf_view_chart(scene.workspace, scene.view, NULL, &boxes), PF_ERR_ARGUMENT);
}

TEST(a_chart_with_delta_times_keeps_the_order_of_the_input) {
    heap_text text = {0};
    for (int i = 0; i < 40; i++)
        text_printf(&text, "t 1 0.000%d00: 1 cycles: |%s\n", i % 2 * 9, i < 20 ? "b" : "a");
    scene_open(text.ptr);
    text_free(&text);
    assert_string_equal(drawn(pf_view_chart, (pf_layout){0}), "1:t 0+8, 2:b 0+4, 2:a 4+4, ");
}

TEST(a_coarse_chart_passes_over_stray_samples_but_does_not_count_them) {
    scene_open("a;x 1\nb 1\na;x 1\na;x 1\na;y 1\na;y 1\na;z 1\na;y 1");
    assert_string_equal(drawn(pf_view_coarse_chart, (pf_layout){.min_width = 0.5}),
                        "1:a 0+8, 2:x 0+4, 2:y 4+4, ");
    assert_int_equal(boxes.boxes[1].amount.weight, 7);
    assert_int_equal(boxes.boxes[2].amount.weight, 3);
    assert_int_equal(boxes.boxes[3].amount.weight, 3);
}

TEST(a_coarse_chart_shows_the_frames_that_have_half_of_a_column) {
    scene_open("a;x 1\na;y 1\na;z 2\nc 2\nb 2");
    assert_string_equal(drawn(pf_view_coarse_chart, (pf_layout){.min_width = 0.5}),
                        "1:a 0+4, 1:b 4+4, 2:z 0+4, ");
}

TEST(in_a_coarse_chart_two_threads_that_take_turns_both_show) {
    scene_open("a 1\nb 1\na 1\nb 1\na 1\nb 1\na 1\nb 1");
    assert_string_equal(drawn(pf_view_coarse_chart, (pf_layout){.min_width = 0.25}),
                        "1:b 0+2, 1:a 2+2, 1:b 4+2, 1:a 6+2, ");
}

TEST(a_coarse_chart_is_exact_where_samples_are_wide_enough) {
    scene_open(TIMED);
    assert_string_equal(drawn(pf_view_coarse_chart, (pf_layout){.min_width = 0.1}),
                        "1:t 0+8, 2:a 0+2, 2:b 2+2, 2:a 4+4, 3:x 0+1, 3:y 1+1, 3:x 4+4, ");
}

static pf_status lay_out(pf_workspace *workspace) {
    return pf_view_layout(workspace, scene.view, NULL, &boxes);
}

static pf_status chart(pf_workspace *workspace) {
    return pf_view_chart(workspace, scene.view, NULL, &boxes);
}

static pf_status coarse_chart(pf_workspace *workspace) {
    return pf_view_coarse_chart(workspace, scene.view, NULL, &boxes);
}

TEST(layouts_give_back_their_memory_on_failure) {
    heap_text text = {0};
    for (int i = 0; i < 70; i++) text_printf(&text, "f%d 1\n", i);
    scene_open(text.ptr);
    text_free(&text);
    sweep_memory(lay_out);
    sweep_memory(chart);
    sweep_memory(coarse_chart);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE_TEST(boxes_come_by_depth_with_own_weight_on_the_left),
        SCENE_TEST(narrow_boxes_are_left_out),
        SCENE_TEST(a_zoomed_node_and_its_callers_fill_the_width),
        SCENE_TEST(a_comparison_shows_added_and_removed_code),
        SCENE_TEST(an_empty_side_is_not_normalized),
        SCENE_TEST(a_chart_is_in_time_order_without_gaps),
        SCENE_TEST(a_chart_follows_the_zoom_and_the_selection),
        SCENE_TEST(a_chart_of_folded_text_keeps_the_order_of_its_lines),
        SCENE_TEST(a_chart_with_delta_times_keeps_the_order_of_the_input),
        SCENE_TEST(a_coarse_chart_passes_over_stray_samples_but_does_not_count_them),
        SCENE_TEST(a_coarse_chart_shows_the_frames_that_have_half_of_a_column),
        SCENE_TEST(in_a_coarse_chart_two_threads_that_take_turns_both_show),
        SCENE_TEST(a_coarse_chart_is_exact_where_samples_are_wide_enough),
        SCENE_TEST(layouts_give_back_their_memory_on_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
