/* Two stable merge sorts, whose time no input can make quadratic. Each returns NULL if it runs
 * out of memory. */
#ifndef PERFOLD_VIEW_SORT_H
#define PERFOLD_VIEW_SORT_H

#include "base/workspace.h"

typedef bool (*comes_before)(const void *context, uint32_t item, uint32_t other);

/* The numbers below `count`, in order. */
uint32_t *pfi_sort(pf_workspace *workspace, uint32_t count, comes_before before,
                   const void *context);

/* Items that are sequences of symbols: a name of bytes, or a stack of names. */
typedef struct {
    const void *context;
    /* 0 past the item's end, and only there. */
    uint64_t (*symbol_at)(const void *context, uint32_t item, uint32_t position);
    /* How many leading symbols two items share, given that they share `known`. */
    uint32_t (*shared_length)(const void *context, uint32_t item, uint32_t other, uint32_t known);
} sequences;

typedef struct {
    uint32_t item;
    uint32_t shared;      /* leading symbols that the item before has too */
    uint64_t next_symbol; /* the one after those */
} sorted_sequence;

/* Stacks share long prefixes, so this sort remembers them and reads each only once. */
sorted_sequence *pfi_sort_sequences(pf_workspace *workspace, uint32_t count,
                                    const sequences *items);

#endif
