/* Usage: replay_TARGET [-n PLANS] FILE...
 * Runs each file through the target under PLANS plans, with no fuzzing engine, and prints its name
 * and a digest of the results so far. */
#include "harness.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static heap_text read_file(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    heap_text text = {0};
    uint8_t buffer[BUFSIZ];
    for (size_t length; (length = fread(buffer, 1, sizeof buffer, file)) > 0;)
        text_append(&text, (pf_slice){buffer, length});
    CHECK(!ferror(file) && fclose(file) == 0);
    return text;
}

int main(int count, char **arguments) {
    uint64_t plans = 1;
    for (int flag; (flag = getopt(count, arguments, "n:")) != -1;) {
        if (flag != 'n') return 2;
        plans = strtoull(optarg, NULL, 10);
    }
    for (int i = optind; i < count; i++) {
        printf("%s ", arguments[i]);
        fflush(stdout); /* so that the last line names the file that crashed */
        heap_text input = read_file(arguments[i]);
        for (uint64_t plan = 0; plan < plans; plan++) run_target(text_slice(&input), plan);
        text_free(&input);
        printf("%016" PRIx64 "\n", results_digest());
    }
    return 0;
}
