/* A source of decisions: a seed for property tests, or a fuzzer's bytes. */
#ifndef PERFOLD_SUPPORT_CHOICES_H
#define PERFOLD_SUPPORT_CHOICES_H

#include "base/slice.h"

typedef struct {
    pf_slice bytes; /* one for each decision; after the last, every decision is 0 */
    uint64_t state;
    bool seeded;
} choices;

choices choices_from_seed(uint64_t seed);
choices choices_from_bytes(pf_slice bytes);
/* Seeded by a hash, so that `bytes` can stay plain text and still decide how it is read. */
choices choices_from_hash(pf_slice bytes);

uint64_t fingerprint(uint64_t seed, pf_slice bytes);

bool choices_left(const choices *source);
/* A number below `count`. */
uint32_t choose(choices *source, size_t count);
bool one_in(choices *source, uint32_t count);
/* A number of at most `bits` bits; each length is as likely as any other. */
uint64_t choose_bits(choices *source, unsigned bits);

#define CHOOSE_FROM(source, array) ((array)[choose(source, COUNT_OF(array))])

#endif
