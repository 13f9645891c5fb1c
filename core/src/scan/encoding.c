/* The one table of magic numbers. */
#include "base/slice.h"

pf_encoding pf_encoding_of(pf_slice head) {
    static const struct {
        pf_slice magic;
        pf_encoding encoding;
    } signatures[] = {
        {SLICE_INIT("\x1f\x8b"), PF_ENCODING_GZIP},
        {SLICE_INIT("\x28\xb5\x2f\xfd"), PF_ENCODING_ZSTD},
        {SLICE_INIT("\x50\x2a\x4d\x18"),
         PF_ENCODING_ZSTD}, /* pzstd starts with a skippable frame */
        {SLICE_INIT("\xff\xfe"), PF_ENCODING_UTF16LE},
        {SLICE_INIT("\xfe\xff"), PF_ENCODING_UTF16BE},
        {SLICE_INIT("PERFILE2"), PF_ENCODING_PERF_DATA},
        {SLICE_INIT("2ELIFREP"), PF_ENCODING_PERF_DATA}, /* from a big-endian machine */
        {SLICE_INIT("\xfd\x37\x7a\x58\x5a\x00"), PF_ENCODING_XZ},
        {SLICE_INIT("BZh91AY&"), PF_ENCODING_BZIP2},
        {SLICE_INIT("PK\x03\x04"), PF_ENCODING_ZIP},
    };
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (slice_starts_with(head, signatures[i].magic)) return signatures[i].encoding;
    return PF_ENCODING_TEXT;
}
