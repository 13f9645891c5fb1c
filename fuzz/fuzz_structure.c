/* The input decides a recording and a layout to print it in. The same samples must come back. */
#include "reading.h"
#include "support/recording.h"

void fuzz_target(pf_slice input, choices *plan) {
    choices source = choices_from_bytes(input);
    recording made;
    make_recording(&made, &source);
    heap_text text = print_recording(&made);
    check_reads_back(&made, text_slice(&text));
    check_reader(choose_profile_options(plan, PF_FORMAT_AUTO), text_slice(&text), plan);
    text_free(&text);
}
