#include "analysis/lookup.h"

#include "base/message.h"
#include "base/text.h"

#define NOTES_SHOWN 5

static void report_lookup(const symbols_result *found) {
    bool verbose = message_verbosity() == VERBOSITY_VERBOSE;
    for (uint32_t i = 0; i < found->note_count && (i < NOTES_SHOWN || verbose); i++) {
        const symbols_note *note = &found->notes[i];
        const char *problem = symbols_problem_text(note->problem);
        if (note->frames == 0)
            warn("%.*s: %s", SLICE_ARGS(note->path), problem);
        else
            warn("%.*s: %s (%s left alone)", SLICE_ARGS(note->path), problem,
                 counted(note->frames, "frame").text);
    }
    if (found->left_alone > 0 || verbose)
        inform("symbols: %s named, %s expanded, %s left alone", counted(found->named, "frame").text,
               grouped(found->expanded).text, grouped(found->left_alone).text);
}

pf_profile *look_up_symbols(memory_pool *pool, const pf_profile *profile,
                            const cli_options *options) {
    symbols_result found;
    symbols_look_up(profile, &options->symbols, &found);
    pf_profile *copy;
    REQUIRE_IN(pool, pf_profile_create(pool->workspace, &options->profile, &copy));
    REQUIRE_IN(pool, pf_profile_copy(copy, profile, found.replacements));
    report_lookup(&found);
    symbols_release(&found);
    return copy;
}
