/* The attributes that a user's file gives to the frames of a name. */
#ifndef PERFOLD_EMIT_SVG_ATTRIBUTES_H
#define PERFOLD_EMIT_SVG_ATTRIBUTES_H

#include "emit/svg_graph.h"

#define MAX_FRAME_ATTRIBUTES 16u

typedef struct {
    pf_slice key, value;
} attribute;

/* Keys are valid and distinct, and none can run a script. Values are yet to be escaped. */
typedef struct {
    pf_slice title;
    bool is_link;
    attribute items[MAX_FRAME_ATTRIBUTES];
    uint32_t count;
} frame_attributes;

/* By name: its attributes, or NULL. Returns NULL if memory runs out. */
const frame_attributes **pfi_read_name_attributes(pf_workspace *workspace, const pf_names *names,
                                                  pf_slice text);

#endif
