/* Ways of getting one input's text into a profile. */
#ifndef PERFOLD_CLI_FEED_H
#define PERFOLD_CLI_FEED_H

#include "base/memory.h"
#include "input/source.h"

#include <sys/types.h>

/* A profile that is being read, and the memory that it grows into. */
typedef struct {
    pf_profile *profile;
    memory_pool *pool;
    const pf_profile_options *options;
    const char *input_name;
} feeder;

/* Returns an error of the profile, or PF_NEED_MEMORY if an optional pool could not grow. */
pf_status try_feed(const feeder *to, pf_slice text);
/* Ends the command unless `status` is PF_OK, naming the line that the profile stopped at. */
void require_fed(const feeder *to, pf_status status);

/* With `read_ahead`, another thread reads and decodes while this one parses. */
void feed_stream(const feeder *to, source *from, bool read_ahead);

typedef struct {
    int fd;
    off_t start, end;
} file_range;

/* Reads the text of a regular file on up to `threads` threads. */
void feed_file(const feeder *to, file_range range, uint32_t threads);

#endif
