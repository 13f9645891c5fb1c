#include "elfutils.h"

#include "base/memory.h"
#include "base/text.h"

#include <dlfcn.h>

elfutils_functions elfutils;

static const char *load_failure(void) {
    return allocate_text("looking up symbols needs libdw, which did not load (%s): install libdw1 "
                         "or elfutils-libs",
                         dlerror());
}

#define LOCATE(function) {#function, (void **)&elfutils.function},

const char *elfutils_load(void) {
    static const struct {
        const char *name;
        void **pointer;
    } wanted[] = {ELFUTILS_FUNCTIONS(LOCATE)};
    void *libdw = dlopen("libdw.so.1", RTLD_LAZY); /* which brings libelf */
    if (!libdw) return load_failure();
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        *wanted[i].pointer = dlsym(libdw, wanted[i].name);
        if (!*wanted[i].pointer) return load_failure();
    }
    return elfutils.elf_version(EV_CURRENT) == EV_NONE ? "the installed libelf is too old" : NULL;
}
