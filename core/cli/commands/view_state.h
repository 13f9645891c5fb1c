/* The options, as the KEY=VALUE pairs that the page keeps in its URL. */
#ifndef PERFOLD_CLI_VIEW_STATE_H
#define PERFOLD_CLI_VIEW_STATE_H

#include "analysis/analysis.h"

#include <stdio.h>

/* The text is ready to stand in an HTML attribute. */
void print_view_state(FILE *out, const analysis *of);

#endif
