#include "emit/text.h"

/* The length of the well-formed sequence of two or more bytes that starts `text`, or 1. */
static size_t sequence_length(pf_slice text) {
    uint8_t lead = text.ptr[0];
    if (lead < 0xc2 || lead > 0xf4) return 1;
    size_t length = 2 + (size_t)(lead >= 0xe0) + (size_t)(lead >= 0xf0);
    if (length > text.len) return 1;
    uint32_t code = lead & 0x7fu >> length;
    for (size_t at = 1; at < length; at++) {
        if ((text.ptr[at] & 0xc0) != 0x80) return 1;
        code = code << 6 | (text.ptr[at] & 0x3fu);
    }
    static const uint32_t smallest[] = {0x80, 0x800, 0x10000};
    bool is_surrogate = code >> 11 == 0xd800 >> 11;
    return code < smallest[length - 2] || code > 0x10ffff || is_surrogate ? 1 : length;
}

pf_slice pfi_take_character(pf_slice *text) {
    pf_slice character = slice_first(*text, sequence_length(*text));
    *text = slice_from(*text, character.len);
    return character;
}

/* Controls could drive a terminal, and XML forbids most of them, as it does U+FFFE and U+FFFF. */
static bool is_unprintable(pf_slice character) {
    const uint8_t *bytes = character.ptr;
    switch (character.len) {
    case 1: return bytes[0] < ' ' || bytes[0] > '~';
    case 2: return bytes[0] == 0xc2 && bytes[1] < 0xa0;
    default: return slice_starts_with(character, SLICE("\xef\xbf")) && bytes[2] >= 0xbe;
    }
}

static pf_slice escaped(pf_slice character, text_format format) {
    uint8_t byte = character.ptr[0];
    if (byte == '\t' || byte == '\n') return SLICE(" ");
    if (is_unprintable(character)) return SLICE("\xef\xbf\xbd");
    if (format == TEXT_JSON && byte == '"') return SLICE("\\\"");
    if (format == TEXT_JSON && byte == '\\') return SLICE("\\\\");
    if (format != TEXT_XML) return character;
    switch (byte) {
    case '"': return SLICE("&quot;");
    case '&': return SLICE("&amp;");
    case '<': return SLICE("&lt;");
    case '>': return SLICE("&gt;");
    default: return character;
    }
}

static bool is_safe_everywhere(uint8_t byte) {
    return byte > '>' ? byte <= '~' && byte != '\\' : byte > '&' && byte < '<';
}

void pfi_put_text(output *out, pf_slice text, text_format format) {
    while (text.len > 0 && !out->overflowed) {
        size_t safe = slice_span(text, is_safe_everywhere);
        put_slice(out, slice_first(text, safe));
        text = slice_from(text, safe);
        if (text.len > 0) put_slice(out, escaped(pfi_take_character(&text), format));
    }
}
