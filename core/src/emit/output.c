#include "emit/output.h"

void pfi_put_clipped(output *out, pf_slice bytes) {
    size_t skipped = out->skip < bytes.len ? (size_t)out->skip : bytes.len;
    out->skip -= skipped;
    size_t count = bytes.len - skipped;
    if (count > out->room) {
        count = out->room;
        out->overflowed = true;
    }
    if (count == 0) return;
    memcpy(out->next, bytes.ptr + skipped, count);
    out->next += count;
    out->room -= count;
}

void pfi_put_decimal(output *out, uint64_t value) {
    uint8_t digits[MAX_NUMBER_BYTES];
    put_slice(out, (pf_slice){digits, pfi_format_decimal(digits, value)});
}
