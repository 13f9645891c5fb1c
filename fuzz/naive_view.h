#ifndef PERFOLD_FUZZ_NAIVE_VIEW_H
#define PERFOLD_FUZZ_NAIVE_VIEW_H

#include "scene.h"

/* Names, filters and reshapes each sample by itself, with no memo and no sorting, and checks that
 * the view gives every stack the same amount. Node numbers are below `node_limit`. */
void check_against_naive_view(const scene *shown, uint32_t node_limit);

#endif
