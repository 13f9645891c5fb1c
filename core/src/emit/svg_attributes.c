#include "emit/svg_attributes.h"

static bool is_key_byte(uint8_t byte) {
    return (uint8_t)(byte - 'a') < 26 || is_digit(byte) || byte == '-';
}

/* Lower case only, since an HTML page would read ONCLICK as onclick. The script has its own
 * attributes, and xmlns would change what the element is. */
static bool is_safe_key(pf_slice key) {
    static const pf_slice refused[] = {SLICE_INIT("on"), SLICE_INIT("xml"), SLICE_INIT("data-pf-")};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        if (slice_starts_with(key, refused[i])) return false;
    return key.len > 0 && is_letter(key.ptr[0]) && slice_span(key, is_key_byte) == key.len;
}

static bool may_be_in_scheme(uint8_t byte) {
    return byte != ':' && byte != '/' && byte != '?' && byte != '#';
}

/* Browsers pass over case and some bytes in "javascript:", so list the schemes that are safe. */
static bool is_safe_url(pf_slice url) {
    static const pf_slice schemes[] = {SLICE_INIT("http"), SLICE_INIT("https"), SLICE_INIT("file"),
                                       SLICE_INIT("mailto"), SLICE_INIT("vscode")};
    size_t length = slice_span(url, may_be_in_scheme);
    if (length == url.len || url.ptr[length] != ':') return true;
    for (size_t i = 0; i < COUNT_OF(schemes); i++)
        if (slice_equals(slice_first(url, length), schemes[i])) return true;
    return false;
}

static attribute *find_attribute(frame_attributes *set, pf_slice key) {
    for (uint32_t i = 0; i < set->count; i++)
        if (slice_equals(set->items[i].key, key)) return &set->items[i];
    return NULL;
}

static void set_attribute(frame_attributes *set, pf_slice key, pf_slice value) {
    slice_take(&key, SLICE("xlink:"));
    bool is_link = slice_equals(key, SLICE("href"));
    if (!is_safe_key(key) || (is_link && !is_safe_url(value))) return;
    attribute *slot = find_attribute(set, key);
    if (!slot && set->count == MAX_FRAME_ATTRIBUTES) return;
    if (!slot) slot = &set->items[set->count++];
    *slot = (attribute){key, value};
    set->is_link |= is_link;
}

/* stroke="green" stroke-width=1 */
static void read_extra(frame_attributes *set, pf_slice text) {
    while (text.len > 0) {
        pf_slice key = slice_trim(pfi_slice_take_until(&text, '='));
        text = slice_trim_start(text);
        uint8_t end = ' ';
        if (slice_take(&text, SLICE("\"")))
            end = '"';
        else if (slice_take(&text, SLICE("'")))
            end = '\'';
        set_attribute(set, key, pfi_slice_take_until(&text, end));
    }
}

static pf_slice unquoted(pf_slice value) {
    pf_slice inside = value;
    return slice_take(&inside, SLICE("\"")) && slice_take_suffix(&inside, SLICE("\"")) ? inside
                                                                                       : value;
}

static void read_pairs(frame_attributes *set, pf_slice pairs) {
    while (pairs.len > 0) {
        pf_slice value = pfi_slice_take_until(&pairs, '\t');
        pf_slice key = slice_trim(pfi_slice_take_until(&value, '='));
        value = unquoted(slice_trim(value));
        if (slice_equals(key, SLICE("title")))
            set->title = value;
        else if (slice_ends_with(key, SLICE("_extra")))
            read_extra(set, value);
        else
            set_attribute(set, key, value);
    }
    /* Otherwise the link would open inside the <object> that shows the graph. */
    if (set->is_link && !find_attribute(set, SLICE("target")))
        set_attribute(set, SLICE("target"), SLICE("_top"));
}

const frame_attributes **pfi_read_name_attributes(pf_workspace *workspace, const pf_names *names,
                                                  pf_slice text) {
    frame_attributes **sets = TAKE_ZEROED(workspace, frame_attributes *, names->count);
    while (sets && text.len > 0) {
        pf_slice line = pfi_take_line(&text);
        uint32_t name = pf_names_find(names, pfi_slice_take_until(&line, '\t'));
        if (name == PF_NONE) continue;
        if (!sets[name]) sets[name] = TAKE_ZEROED(workspace, frame_attributes, 1);
        if (!sets[name]) return NULL;
        read_pairs(sets[name], line);
    }
    return (const frame_attributes **)sets;
}
