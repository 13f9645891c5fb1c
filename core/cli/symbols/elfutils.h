/* libdw and libelf, loaded when symbols are first looked up. Linking them would bring four
 * libraries into every start, which is a tenth of the time that a small profile takes. */
#ifndef PERFOLD_CLI_SYMBOLS_ELFUTILS_H
#define PERFOLD_CLI_SYMBOLS_ELFUTILS_H

#include <elfutils/libdwelf.h>
#include <gelf.h>

// clang-format off
#define ELFUTILS_FUNCTIONS(EACH) \
    EACH(dwarf_attr) EACH(dwarf_attr_integrate) EACH(dwarf_begin_elf) EACH(dwarf_child) \
    EACH(dwarf_dieoffset) EACH(dwarf_end) EACH(dwarf_filesrc) EACH(dwarf_formstring) \
    EACH(dwarf_formudata) EACH(dwarf_getsrc_die) EACH(dwarf_getsrcfiles) EACH(dwarf_haspc) \
    EACH(dwarf_lineno) EACH(dwarf_linesrc) EACH(dwarf_nextcu) EACH(dwarf_offdie) \
    EACH(dwarf_ranges) EACH(dwarf_setalt) EACH(dwarf_siblingof) EACH(dwarf_tag) \
    EACH(dwelf_dwarf_gnu_debugaltlink) EACH(dwelf_elf_gnu_build_id) \
    EACH(dwelf_elf_gnu_debuglink) EACH(elf_begin) EACH(elf_cntl) EACH(elf_end) \
    EACH(elf_getdata) EACH(elf_kind) EACH(elf_nextscn) EACH(elf_strptr) EACH(elf_version) \
    EACH(gelf_getehdr) EACH(gelf_getphdr) EACH(gelf_getshdr) EACH(gelf_getsym)
// clang-format on

#define POINTER_TO(function) __typeof__(function) *(function);

typedef struct {
    ELFUTILS_FUNCTIONS(POINTER_TO)
} elfutils_functions;

extern elfutils_functions elfutils;

/* Fills `elfutils`. Returns NULL, or a sentence that says why it could not. */
const char *elfutils_load(void);

#endif
