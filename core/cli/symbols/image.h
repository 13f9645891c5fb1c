/* A program's code and symbols. Addresses here are the linker's, as in its symbols and DWARF. */
#ifndef PERFOLD_CLI_SYMBOLS_IMAGE_H
#define PERFOLD_CLI_SYMBOLS_IMAGE_H

#include "search.h"
#include "store.h"

#define NO_ADDRESS UINT64_MAX

typedef struct {
    bool fixed;      /* it always runs at the linker's addresses */
    vector segments; /* the executable ones */
    vector symbols;  /* sorted by their offset in a page */
    vector spans;    /* of the symbols */
} image;

void image_init(image *code, const elf_files *files);
void image_release(image *code);

bool image_has_code_at(const image *code, uint64_t address);
/* The address of the code at an offset in the file, or NO_ADDRESS. */
uint64_t image_address_of_offset(const image *code, uint64_t offset);
/* The address of a frame that perf printed as SYMBOL+OFFSET, or NO_ADDRESS. */
uint64_t image_address_of_symbol(const image *code, const pf_frame *frame);

/* The mangled name of the function around `address`, and where it starts. NULL if there is none. */
const char *image_symbol_at(const image *code, uint64_t address, uint64_t *start);

#endif
