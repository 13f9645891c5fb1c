/* Three stable sorts, whose time no input can make quadratic. Each returns NULL if it runs
 * out of memory. */
#ifndef PERFOLD_VIEW_SORT_H
#define PERFOLD_VIEW_SORT_H

#include "view/labels.h"

typedef bool (*comes_before)(const void *context, uint32_t item, uint32_t other);

/* The numbers below `count`, in order. */
uint32_t *pfi_sort(pf_workspace *workspace, uint32_t count, comes_before before,
                   const void *context);

typedef struct {
    uint64_t key; /* the sort's own */
    uint32_t item;
    bool repeats; /* the text before it */
} sorted_text;

/* `spare` has room for each label. */
sorted_text *pfi_sort_texts(pf_workspace *workspace, const unnumbered_labels *labels,
                            sorted_text *spare);

typedef struct {
    uint32_t item;
    uint32_t shared;    /* leading names that the stack before has too */
    uint32_t next_name; /* the one after those, plus one; 0 at the stack's end */
} sorted_stack;

/* Stacks share long prefixes, so this merge sort remembers them and reads each only once. */
sorted_stack *pfi_sort_stacks(pf_workspace *workspace, const pf_names *names,
                              const named_stack *stacks, uint32_t count);

#endif
