/* A build tool: `perfold-manual FILE` prints that file's content. */
#include "base/message.h"
#include "base/text.h"
#include "manual/manual.h"

#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*print)(void);
    } files[] = {
        {"perfold.1", print_man_page},
        {"options.md", print_markdown_reference},
        {"perfold.bash", print_bash_completion},
        {"_perfold", print_zsh_completion},
    };
    for (size_t i = 0; argc == 2 && i < COUNT_OF(files); i++) {
        if (strcmp(argv[1], files[i].name) != 0) continue;
        files[i].print();
        return fflush(stdout) == 0 && !ferror(stdout) ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    fail_usage("name one of perfold.1, options.md, perfold.bash and _perfold");
}
