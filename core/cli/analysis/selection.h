/* Turns selection options into what the core's views take. */
#ifndef PERFOLD_CLI_SELECTION_H
#define PERFOLD_CLI_SELECTION_H

#include "analysis/analysis.h"

bool weighs_waits(pf_weight weight);
/* Warns of locks that the profile lacks. It tries selections on the view, so select afterwards. */
pf_selection selection_of(analysis *of);

pf_shape shape_of(const shape_options *options, const pf_names *names);
void release_shape(pf_shape *shape);

/* Adds `function`, with or without a mark such as _[k], to `set`. False if there is none. */
bool add_function(uint8_t *set, const pf_names *names, const char *function);

#endif
