#include "unit/reading.h"

static pf_event event_named(const char *name) {
    heap_text text = {0};
    text_printf(&text, HEADER("812.000100", "      1000 %s: ") CHAIN, name);
    read_text(text.ptr, (pf_profile_options){0});
    text_free(&text);
    return pf_profile_event(reading.profile, 0);
}

TEST(a_family_is_one_counter_or_one_side_of_the_system_calls) {
    const char *families[][2] = {
        {"cycles:ppp", "cycles"},
        {"cpu_atom/cycles/P", "cycles"},
        {"cpu_core/cycles:u/", "cycles"},
        {"cpu/event=0x3c/u", "cpu/event=0x3c/"},
        {"apple_events", "apple_events"},
        {"sched:sched_switch", "sched:sched_switch"},
        {"syscalls:sys_enter_read", "syscalls:sys_enter_*"},
        {"sys_exit_read", "syscalls:sys_exit_*"},
        {"raw_syscalls:sys_enter", "raw_syscalls:sys_enter"},
    };
    for (size_t i = 0; i < COUNT_OF(families); i++)
        assert_slice_equal(event_named(families[i][0]).family, families[i][1]);
}

TEST(units_follow_the_counter_and_the_period) {
    assert_int_equal(event_named("cpu-clock/freq=99/u").unit, PF_UNIT_NANOSECONDS);
    assert_int_equal(event_named("offcpu-time").unit, PF_UNIT_NANOSECONDS);
    assert_int_equal(event_named("page-faults").unit, PF_UNIT_EVENTS);
    assert_true(event_named("task-clock").cpu_time);
    assert_true(event_named("cpu/cpu-cycles,period=9/").cpu_time);
    assert_false(event_named("cycles-ct").cpu_time);
    read_text(HEADER("812.000100", "cpu-clock: ") CHAIN, (pf_profile_options){0});
    assert_int_equal(pf_profile_event(reading.profile, 0).unit, PF_UNIT_SAMPLES);
}

static bool matches(const char *name, const char *filter) {
    return pf_event_matches(string_slice(name), string_slice(filter));
}

TEST(a_filter_is_a_name_a_subsystem_or_a_glob) {
    assert_true(matches("a[b]:u", "a[b]:u"));
    assert_true(matches("cycles:u", "cycles"));
    assert_false(matches("cycles:u", "cycle"));
    assert_false(matches("cycles", "cycles:u"));
    assert_true(matches("syscalls:sys_enter_read", "*_e*r_*d"));
    assert_false(matches("syscalls:sys_enter_read", "*_exit_*"));
    assert_true(matches("r1a", "r[0-9][^b-z]"));
    assert_false(matches("r1a", "r[!1]?"));
    assert_true(matches("a[b", "?[b*"));
}

static bool overlap(const char *name, const char *other) {
    return pf_events_overlap(string_slice(name), string_slice(other));
}

TEST(events_overlap_if_their_modes_and_cores_do) {
    assert_true(overlap("cycles", "cycles:u"));
    assert_true(overlap("cycles:uk", "cycles:kP"));
    assert_true(overlap("cpu_core/cycles/u", "cycles"));
    assert_false(overlap("cycles:u", "cycles:k"));
    assert_false(overlap("cycles:G", "cycles:H"));
    assert_false(overlap("cpu_core/cycles/", "cpu_atom/cycles/"));
    assert_false(overlap("cpu_core/cycles:u/", "cpu_core/cycles/k"));
    assert_false(overlap("syscalls:sys_enter_read", "syscalls:sys_enter_write"));
    assert_false(overlap("cycles", "cycles"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_family_is_one_counter_or_one_side_of_the_system_calls),
        cmocka_unit_test(units_follow_the_counter_and_the_period),
        cmocka_unit_test(a_filter_is_a_name_a_subsystem_or_a_glob),
        cmocka_unit_test(events_overlap_if_their_modes_and_cores_do),

    };
    return cmocka_run_group_tests(tests, NULL, end_reading);
}
