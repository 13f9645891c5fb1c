/* What a profile's MMAP records say about a file. */
#ifndef PERFOLD_CLI_SYMBOLS_MAPPINGS_H
#define PERFOLD_CLI_SYMBOLS_MAPPINGS_H

#include "roots.h"
#include "store.h"

typedef struct {
    vector by_start, by_build_id;
} mapping_index;

void mappings_init(mapping_index *index, const pf_profile *profile, const mount_prefix *prefix);
void mappings_release(mapping_index *index);

/* A process's own records count first. Without any, those of all processes do: a child inherits
 * mappings with no record, and perf prints the tid alone by default. */

/* Sets `*build_id`, which is empty if none was recorded. False if several were. */
bool mappings_build_id(const mapping_index *index, const origin *file, int32_t pid,
                       pf_slice *build_id);
/* False unless `address` was mapped, and always to the same offset in the file. */
bool mappings_file_offset(const mapping_index *index, const origin *file, int32_t pid,
                          uint64_t address, uint64_t *offset);

#endif
