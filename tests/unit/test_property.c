#include "support/recording.h"
#include "unit/unit.h"

#define SEEDS 2000u

TEST(printed_samples_read_back) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        choices source = choices_from_seed(seed);
        recording made;
        make_recording(&made, &source);
        heap_text text = print_recording(&made);
        check_reads_back(&made, text_slice(&text));
        text_free(&text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(printed_samples_read_back)};
    return cmocka_run_group_tests_name("property", tests, NULL, NULL);
}
