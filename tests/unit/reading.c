#include "unit/reading.h"

test_reading reading;

int end_reading(__attribute__((unused)) void **state) {
    if (reading.profile) memory_close(&reading.memory);
    reading.profile = NULL;
    return 0;
}

void read_more(pf_slice text) {
    reading.status = feed_and_finish(&reading.memory, reading.profile, text, 0);
    reading.ledger = pf_profile_ledger(reading.profile);
}

void read_text(const char *text, pf_profile_options options) {
    end_reading(NULL);
    reading.memory = memory_open(GROW_DOUBLING);
    reading.profile = open_profile(&reading.memory, &options);
    read_more(string_slice(text));
}

void assert_note(uint32_t index, pf_note_kind kind, uint64_t line, const char *text) {
    assert_true(index < pf_profile_note_count(reading.profile));
    pf_note note = pf_profile_note(reading.profile, index);
    assert_int_equal(note.kind, kind);
    assert_int_equal(note.line, line);
    assert_slice_equal(note.text, text);
}

void assert_folds_to(const char *expected) {
    assert_int_equal(reading.status, PF_OK);
    heap_text folded = fold_profile(reading.profile, &(fold_options){0});
    assert_slice_equal(text_slice(&folded), expected);
    text_free(&folded);
}
