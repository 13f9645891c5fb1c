/* Runs the symbol lookup, and says what it could not do. */
#ifndef PERFOLD_CLI_LOOKUP_H
#define PERFOLD_CLI_LOOKUP_H

#include "base/memory.h"
#include "options/options.h"

/* Returns a copy of `profile` in which frames have the names that were found. */
pf_profile *look_up_symbols(memory_pool *pool, const pf_profile *profile,
                            const cli_options *options);

#endif
