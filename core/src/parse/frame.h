/* Frames: "ADDRESS SYMBOL+0xOFFSET (DSO)", of which each column can be missing. */
#ifndef PERFOLD_PARSE_FRAME_H
#define PERFOLD_PARSE_FRAME_H

#include "base/slice.h"

#define ADDRESS_COLUMNS 16u

typedef struct {
    uint64_t address, offset;
    pf_slice symbol;                                   /* empty if unknown */
    pf_slice dso;                                      /* empty if unknown */
    bool has_address, has_symbol, has_offset, has_dso; /* which columns were printed */
    bool inlined;
    bool cookie; /* `address` is the key of a deferred call chain */
} parsed_frame;

/* How well a line passes for a frame of a call chain. */
typedef enum {
    NO_FRAME,
    FRAME_DOUBTFUL, /* a hexadecimal word and more text, which prose can be too */
    FRAME_LOOSE,    /* its indent has changed */
    FRAME_EXACT,
    FRAME_OLD_INLINE /* perf 4.12 to 4.14: a bare name that follows the frame it was inlined into */
} frame_fit;

frame_fit pfi_parse_frame(pf_slice line, parsed_frame *frame);
/* perf trace prints no address. */
frame_fit pfi_parse_trace_frame(pf_slice line, parsed_frame *frame);
/* Reads "SYMBOL+0xOFFSET (DSO)" into a frame whose other fields are set. */
void pfi_parse_symbol_and_dso(pf_slice text, parsed_frame *frame);

/* If `text` starts with a space and a right-aligned address, where that ends; else NOT_FOUND. */
size_t pfi_address_field_end(pf_slice text);
bool pfi_has_address_field(pf_slice text);
/* With no header field, or only an empty comm, a flat sample is nothing but its frame. */
bool pfi_is_bare_leaf(pf_slice line);
/* Finds the frame of a sample with no call chain in what follows its event. */
bool pfi_parse_leaf(pf_slice rest, bool after_payload, parsed_frame *frame);

typedef struct {
    pf_slice location; /* FILE:LINE, or empty if unknown */
    bool inlined;      /* said of the frame before */
} parsed_srcline;

bool pfi_parse_srcline(pf_slice line, parsed_srcline *srcline);

typedef enum {
    DSO_USER,
    DSO_KERNEL,
    DSO_GUEST_KERNEL,
    DSO_JIT
} dso_class;

dso_class pfi_classify_dso(pf_slice dso);
pf_slice pfi_basename(pf_slice path);

#endif
