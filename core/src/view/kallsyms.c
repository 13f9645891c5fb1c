#include "view/kallsyms.h"

#define MAX_ADDRESS_DIGITS 16u

static bool is_visible(uint8_t byte) {
    return byte > ' ';
}

static pf_slice take_word(pf_slice *line) {
    pf_slice rest = slice_trim_start(*line);
    size_t length = slice_span(rest, is_visible);
    *line = slice_from(rest, length);
    return slice_first(rest, length);
}

/* People type addresses in either case. */
static bool read_address(pf_slice word, uint64_t *address) {
    if (!slice_take(&word, SLICE("0x"))) slice_take(&word, SLICE("0X"));
    if (word.len > MAX_ADDRESS_DIGITS) return false;
    uint8_t lowered[MAX_ADDRESS_DIGITS];
    for (size_t at = 0; at < word.len; at++)
        lowered[at] = is_letter(word.ptr[at]) ? word.ptr[at] | 0x20 : word.ptr[at];
    pf_slice digits = {lowered, word.len};
    return pfi_take_hex(&digits, address) && digits.len == 0;
}

/* "ffffffff82a06080 D tasklist_lock", then perhaps "\t[module]". A copy that was made without
 * privileges has 0 for every address. */
bool pfi_take_kernel_symbol(pf_slice *text, kernel_symbol *symbol) {
    slice_take(text, SLICE("\xef\xbb\xbf"));
    while (text->len > 0) {
        pf_slice line = pfi_slice_take_until(text, '\n');
        pf_slice address = take_word(&line), type = take_word(&line);
        symbol->name = take_word(&line);
        if (type.len == 1 && symbol->name.len > 0 && read_address(address, &symbol->address) &&
            symbol->address != 0)
            return true;
    }
    return false;
}

/* Names come first, since one such as "dead" would pass for an address. */
bool pf_lock_address(pf_slice address_or_name, pf_slice kallsyms, uint64_t *address) {
    for (kernel_symbol symbol; pfi_take_kernel_symbol(&kallsyms, &symbol);) {
        if (!slice_equals(symbol.name, address_or_name)) continue;
        *address = symbol.address;
        return true;
    }
    return read_address(address_or_name, address);
}
