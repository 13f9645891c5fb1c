#include "unit/reading.h"

#define PLAIN ((pf_profile_options){0})
#define WAITS ((pf_profile_options){.keep = PF_KEEP_WAITS})

TEST(a_clean_input_leaves_nothing_to_report) {
    read_text("# ========\n#\n" SAMPLE HEADER("812.000300", "      2000 cycles: ") CHAIN, PLAIN);
    assert_int_equal(reading.ledger.lines, 10);
    assert_int_equal(reading.ledger.samples, 2);
    assert_int_equal(reading.ledger.first_time_ns, 812000100000);
    assert_int_equal(reading.ledger.last_time_ns, 812000300000);
    assert_int_equal(reading.ledger.formats, 1 << PF_FORMAT_PERF);
    assert_int_equal(reading.ledger.hints | reading.ledger.unparsed_lines, 0);
    assert_int_equal(pf_profile_note_count(reading.profile), 0);
}

TEST(what_is_left_out_is_noted_with_its_line) {
    read_text(WORK_FRAME "\nall tests passed\n" SAMPLE
                         "Failed to open /x, continuing without symbols\n",
              PLAIN);
    read_more(SLICE(SAMPLE "me@box:~$ "));
    assert_int_equal(reading.ledger.samples, 3);
    assert_int_equal(reading.ledger.rejected_samples, 1);
    assert_int_equal(reading.ledger.unparsed_lines, 3);
    assert_note(0, PF_NOTE_NO_HEADER, 1, "\t            1a2b work+0x2b (/opt/app)");
    assert_note(1, PF_NOTE_UNPARSED_LINE, 3, "all tests passed");
    assert_note(2, PF_NOTE_UNPARSED_LINE, 8, "Failed to open /x, continuing without symbols");
    assert_note(3, PF_NOTE_UNPARSED_LINE, 5, "me@box:~$ ");
    assert_int_equal(pf_profile_note(reading.profile, 3).input, 1);
}

TEST(a_short_line_of_other_output_joins_no_comm) {
    read_text("[ perf record: Woken up 1 times to write data ]\nok\n" SAMPLE, PLAIN);
    assert_folds_to("server;main;work 1000\n");
    assert_note(1, PF_NOTE_UNPARSED_LINE, 2, "ok");
    read_text(SAMPLE "ok\n" SAMPLE "ok\n" SAMPLE, PLAIN);
    assert_folds_to("server;main;work 3000\n");
    assert_int_equal(reading.ledger.unparsed_lines, 2);
}

TEST(only_the_first_notes_are_kept) {
    heap_text text = {0};
    for (int i = 0; i < 40; i++) text_printf(&text, SAMPLE "%300s\n", "noise");
    read_text(text.ptr, PLAIN);
    assert_int_equal(reading.ledger.unparsed_lines, 40);
    assert_int_equal(pf_profile_note_count(reading.profile), PF_MAX_NOTES);
    assert_int_equal(pf_profile_note(reading.profile, PF_MAX_NOTES - 1).line, 5 * PF_MAX_NOTES);
    assert_int_equal(pf_profile_note(reading.profile, 0).text.len, PF_MAX_NOTE_BYTES);
    text_free(&text);
}

/* Wherever the last sample is cut, it is either whole up to a line's end or left out and told. */
static void assert_every_cut_is_reported(const char *whole_sample) {
    pf_slice sample = string_slice(whole_sample);
    for (size_t length = 1; length < sample.len; length++) {
        if (sample.ptr[length] == '\n' || sample.ptr[length - 1] == '\n') continue;
        heap_text text = {0};
        text_printf(&text, "%s%.*s", whole_sample, (int)length, whole_sample);
        read_text(text.ptr, PLAIN);
        bool only_blanks = slice_trim(slice_first(sample, length)).len == 0;
        if (pf_profile_event(reading.profile, 0).samples != 1 ||
            pf_profile_event_count(reading.profile) != 1 ||
            (pf_profile_note_count(reading.profile) == 0 && !only_blanks))
            fail_msg("not reported: %s", text.ptr);
        text_free(&text);
    }
}

TEST(a_cut_inside_a_line_is_reported) {
    assert_every_cut_is_reported(SAMPLE);
    assert_every_cut_is_reported("          server  4121   812.000100:       1000 cycles:      "
                                 "55d0c0a0140c main+0x1c (/opt/app)\n");
    read_text(SAMPLE HEADER("812.000200", "cycles: ") WORK_FRAME
              "\t            1c00 main+0x10 (/op",
              PLAIN);
    assert_int_equal(reading.ledger.cut_inputs, 1);
    assert_int_equal(reading.ledger.rejected_samples, 1);
    assert_note(0, PF_NOTE_CUT, 7, "\t            1c00 main+0x10 (/op");
    read_text(
        "     1.000 ( 0.002 ms): a/7 close(fd: 3) = 0\n                                       clo",
        PLAIN);
    assert_int_equal(reading.ledger.cut_inputs, 1);
}

TEST(a_line_split_beyond_repair_rejects_its_sample) {
    read_text(
        SAMPLE HEADER("812.000200", "cycles: ") "\t            1a2b woWarning:\nSomething new "
                                                "happened.\nrk+0x2b (/opt/app)\n" MAIN_FRAME "\n",
        PLAIN);
    assert_folds_to("server;main;work 1000\n");
    assert_int_equal(reading.ledger.rejected_samples, 1);
    assert_note(0, PF_NOTE_BROKEN_SAMPLE, 6, "\t            1a2b woWarning:");
}

TEST(a_symbol_can_end_like_a_warning) {
    read_text(HEADER("812.000200",
                     "cycles: ") "\t            1a2b TypeError:\n\t            1c00 RangeError:\n",
              PLAIN);
    assert_folds_to("server;RangeError:;TypeError: 1\n");
}

TEST(losses_that_perf_reports_are_summed) {
    read_text(
        HEADER("812.000100", "PERF_RECORD_LOST lost 57") "LOST 4 events!\n" SAMPLE
                                                         "Warning:\nProcessed 9120 events and lost "
                                                         "3 chunks!\n\nCheck IO/CPU overload!\n\n",
        PLAIN);
    assert_int_equal(reading.ledger.lost_events, 61);
    assert_int_equal(reading.ledger.lost_chunks, 3);
    assert_int_equal(reading.ledger.unparsed_lines, 0);
}

TEST(hints_name_missing_chains_and_symbols) {
    read_text(HEADER("812.000100", "cycles: ") WORK_FRAME, PLAIN);
    assert_int_equal(reading.ledger.hints, PF_HINT_NO_CALL_CHAINS);
    read_text(HEADER("812.000100", "cycles: ") "\t              10 [unknown] (/a)\n\t              "
                                               "20 [unknown] (/a)\n" MAIN_FRAME,
              PLAIN);
    assert_int_equal(reading.ledger.hints, PF_HINT_UNKNOWN_FRAMES);
    read_text("main 1\n", PLAIN);
    assert_int_equal(reading.ledger.hints, 0);
    assert_non_null(strstr(pf_hint_text(PF_HINT_NO_CALL_CHAINS), "perf record -g"));
    assert_non_null(strstr(pf_hint_text(PF_HINT_UNKNOWN_FRAMES), "debug symbols"));
}

#define AT(time, event) HEADER("  " time, event) CHAIN

TEST(halves_of_waits_that_found_no_other_are_counted) {
    read_text(
        AT("1.000000", "lock:contention_end: 0xa0 (ret=0)") AT(
            "1.000001", "lock:contention_begin: 0xa0 (flags=)")
            AT("1.000002", "lock:contention_begin: 0xb0 (flags=SPIN)") AT(
                "1.000004", "lock:contention_end: 0xa0 (ret=0)")
                AT("1.000005",
                   "lock:contention_end: ") "server  4121 syscalls:sys_enter_read: fd: 0x3\n" CHAIN,
        WAITS);
    pf_wait_counts expected = {
        .paired = 1, .weight_ns = 3000, .never_ended = 1, .never_began = 1, .untimed = 1};
    assert_memory_equal(&reading.ledger.lock_waits, &expected, sizeof expected);
    assert_int_equal(reading.ledger.syscall_waits.untimed, 1);
}

TEST(gaps_are_told_from_times) {
    read_text(AT("0.000000", "cycles: ") AT("0.000250", "cycles: ") AT("0.000120", "cycles: "),
              PLAIN);
    assert_true(reading.ledger.delta_times);
    read_text(AT("0.000000", "cycles: ") AT("0.000250", "cycles: ") AT("0.000500", "cycles: "),
              PLAIN);
    assert_false(reading.ledger.delta_times);
    read_text(AT("5.000000", "cycles: ") AT("5.000250", "cycles: ") AT("5.000120", "cycles: "),
              PLAIN);
    assert_false(reading.ledger.delta_times);
}

TEST(the_made_up_time_of_offcpu_time_is_no_time) {
    read_text(SAMPLE "server  4121 18446744069.414584:    5000000 offcpu-time: \n" CHAIN, WAITS);
    assert_int_equal(reading.ledger.last_time_ns, 812000100000);
    assert_int_equal(reading.ledger.off_cpu_waits.weight_ns, 5000000);
}

TEST(samples_whose_user_frames_never_come_are_counted) {
    read_text(HEADER("812.000100", "cycles: ") WORK_FRAME
              "\t       700000002 (cookie) ([unknown])\n\n",
              PLAIN);
    assert_folds_to("server;work 1\n");
    assert_int_equal(reading.ledger.unfinished_chains, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clean_input_leaves_nothing_to_report),
        cmocka_unit_test(what_is_left_out_is_noted_with_its_line),
        cmocka_unit_test(a_short_line_of_other_output_joins_no_comm),
        cmocka_unit_test(only_the_first_notes_are_kept),
        cmocka_unit_test(a_cut_inside_a_line_is_reported),
        cmocka_unit_test(a_line_split_beyond_repair_rejects_its_sample),
        cmocka_unit_test(a_symbol_can_end_like_a_warning),
        cmocka_unit_test(losses_that_perf_reports_are_summed),
        cmocka_unit_test(hints_name_missing_chains_and_symbols),
        cmocka_unit_test(halves_of_waits_that_found_no_other_are_counted),
        cmocka_unit_test(gaps_are_told_from_times),
        cmocka_unit_test(the_made_up_time_of_offcpu_time_is_no_time),
        cmocka_unit_test(samples_whose_user_frames_never_come_are_counted),

    };
    return cmocka_run_group_tests(tests, NULL, end_reading);
}
