/* The progress bar. It shows only on a terminal, and only once reading has taken a while. */
#ifndef PERFOLD_CLI_PROGRESS_H
#define PERFOLD_CLI_PROGRESS_H

#include <stdint.h>

/* Starts counting one input. `total_bytes` is 0 if it is not known. */
void progress_start(uint64_t total_bytes);
/* Any thread may call these. */
void progress_add(uint64_t bytes);
void progress_erase(void);

#endif
