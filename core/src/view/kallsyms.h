/* Reads the text of /proc/kallsyms or a System.map. */
#ifndef PERFOLD_VIEW_KALLSYMS_H
#define PERFOLD_VIEW_KALLSYMS_H

#include "base/slice.h"

typedef struct {
    uint64_t address;
    pf_slice name;
} kernel_symbol;

/* Removes lines from `*text` up to the next symbol that has an address. False at the end. */
bool pfi_take_kernel_symbol(pf_slice *text, kernel_symbol *symbol);

#endif
