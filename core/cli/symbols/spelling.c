#include "spelling.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

/* From the C++ runtime, which has no C header. */
char *__cxa_demangle(const char *name, char *buffer, size_t *length, int *status);

bool is_mangled(const char *symbol) {
    return symbol && strncmp(symbol, "_Z", 2) == 0;
}

static char *demangled_or_null(const char *symbol) {
    /* Without the test, a C function named `f` would become the type `float`. */
    if (!is_mangled(symbol)) return NULL;
    /* The demangler refuses a version, as in `@@GLIBCXX_3.4`, and ThinLTO's suffix after Rust. */
    const char *end = strstr(symbol, ".llvm.");
    if (!end) end = strchrnul(symbol, '@');
    char *bare = allocate_text("%.*s", (int)(end - symbol), symbol);
    int status;
    char *demangled = __cxa_demangle(bare, NULL, NULL, &status);
    free(bare);
    return demangled;
}

pf_slice demangle(arena *owner, const char *symbol) {
    char *demangled = demangled_or_null(symbol);
    return arena_text(owner, demangled ? demangled : allocate_text("%s", symbol));
}

/* perf may leave out the return type, the parameters, a Rust hash or a symbol version. */
static bool spells(const char *name, pf_slice printed) {
    const char *found = memmem(name, strlen(name), printed.ptr, printed.len);
    if (!found || (found != name && found[-1] != ' ')) return false;
    const char *rest = found + printed.len;
    return *rest == '\0' || *rest == '(' || *rest == '@' || strncmp(rest, "::h", 3) == 0;
}

bool is_printed_as(const char *symbol, pf_slice printed) {
    if (printed.len == 0) return false;
    const uint8_t *version = memchr(printed.ptr, '@', printed.len);
    if (version) printed.len = (size_t)(version - printed.ptr);
    if (spells(symbol, printed)) return true;
    char *demangled = demangled_or_null(symbol);
    bool matches = demangled && spells(demangled, printed);
    free(demangled);
    return matches;
}
