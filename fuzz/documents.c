#include "documents.h"

#include "support/varint.h"

#ifdef NO_DOCUMENT_PARSERS

void check_svg(pf_slice document, bool has_script) {
    (void)has_script;
    CHECK(slice_ends_with(document, SLICE("</svg>\n")));
}

void check_speedscope(pf_slice document, uint64_t total) {
    (void)total;
    CHECK(slice_starts_with(document, SLICE("{")));
}

#else

#include <expat.h>
#include <jansson.h>
#include <stdio.h>
#include <strings.h>

/* Browsers skip spaces and control characters when they look for a URL's scheme. */
static bool is_script_url(const char *url) {
    for (const char *scheme = "javascript:"; *scheme; scheme++, url++) {
        while (*url == '\t' || *url == '\n' || *url == '\r' || (*url == ' ' && *scheme == 'j'))
            url++;
        if (strncasecmp(url, scheme, 1) != 0) return false;
    }
    return true;
}

static void check_element(void *script_count, const char *name, const char **attributes) {
    *(unsigned *)script_count += strcmp(name, "script") == 0;
    for (; *attributes; attributes += 2) {
        CHECK(strncasecmp(attributes[0], "on", 2) != 0);
        CHECK(!strstr(attributes[0], "href") || !is_script_url(attributes[1]));
    }
}

void check_svg(pf_slice document, bool has_script) {
    XML_Parser parser = XML_ParserCreate(NULL);
    unsigned script_count = 0;
    XML_SetUserData(parser, &script_count);
    XML_SetStartElementHandler(parser, check_element);
    bool well_formed = XML_Parse(parser, (const char *)document.ptr, (int)document.len, true);
    if (!well_formed)
        fprintf(stderr, "%s at: %.60s\n", XML_ErrorString(XML_GetErrorCode(parser)),
                document.ptr + XML_GetCurrentByteIndex(parser));
    CHECK(well_formed && script_count <= has_script);
    XML_ParserFree(parser);
}

static double checked_weight(const json_t *profile, size_t frame_count) {
    const json_t *stacks = json_object_get(profile, "samples");
    const json_t *weights = json_object_get(profile, "weights");
    CHECK(json_is_array(stacks) && json_array_size(stacks) == json_array_size(weights));
    double sum = 0;
    for (size_t i = 0; i < json_array_size(stacks); i++) {
        const json_t *stack = json_array_get(stacks, i);
        for (size_t at = 0; at < json_array_size(stack); at++)
            CHECK(json_number_value(json_array_get(stack, at)) < (double)frame_count);
        sum += json_number_value(json_array_get(weights, i));
    }
    return sum;
}

void check_speedscope(pf_slice document, uint64_t total) {
    json_t *file =
        json_loadb((const char *)document.ptr, document.len,
                   JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES, NULL);
    CHECK(file);
    size_t frame_count =
        json_array_size(json_object_get(json_object_get(file, "shared"), "frames"));
    double sum = checked_weight(json_array_get(json_object_get(file, "profiles"), 0), frame_count);
    CHECK(sum >= (double)total * (1 - 1e-9) && sum <= (double)total * (1 + 1e-9));
    json_decref(file);
}

#endif

enum {
    WIRE_VARINT = 0,
    WIRE_BYTES = 2
};

/* Field numbers in profile.proto. */
enum {
    PROFILE_SAMPLE = 2,
    PROFILE_STRING = 6,
    SAMPLE_VALUES = 2
};

typedef struct {
    uint64_t number;
    pf_slice bytes;
} proto_field;

static proto_field take_field(pf_slice *message) {
    uint64_t tag = take_varint(message);
    pf_slice start = *message;
    uint64_t value = take_varint(message);
    if (tag % 8 == WIRE_VARINT)
        return (proto_field){tag / 8, slice_first(start, start.len - message->len)};
    CHECK(tag % 8 == WIRE_BYTES && value <= message->len);
    proto_field field = {tag / 8, slice_first(*message, (size_t)value)};
    *message = slice_from(*message, (size_t)value);
    return field;
}

/* The weight is a sample's last value. */
static uint64_t sample_weight(pf_slice sample) {
    uint64_t weight = 0;
    while (sample.len > 0) {
        proto_field field = take_field(&sample);
        while (field.number == SAMPLE_VALUES && field.bytes.len > 0)
            weight = take_varint(&field.bytes);
    }
    return weight;
}

void check_pprof(pf_slice document, uint64_t total) {
    uint64_t sum = 0, strings = 0;
    while (document.len > 0) {
        proto_field field = take_field(&document);
        if (field.number == PROFILE_SAMPLE) sum += sample_weight(field.bytes);
        if (field.number == PROFILE_STRING && strings++ == 0) CHECK(field.bytes.len == 0);
    }
    CHECK(strings > 0 && sum == total);
}
