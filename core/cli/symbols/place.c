#include "place.h"

/* No program is this large, so such an address is not an offset in one. */
#define BEYOND_ANY_FILE (UINT64_C(1) << 36)

static uint64_t read_as_virtual(const site *at, const image *code, const mapping_index *mappings) {
    uint64_t address = at->frame.address, offset;
    if (code->fixed) return image_has_code_at(code, address) ? address : NO_ADDRESS;
    bool mapped = mappings_file_offset(mappings, &at->file, at->frame.pid, address, &offset);
    return mapped ? image_address_of_offset(code, offset) : NO_ADDRESS;
}

/* A reading that contradicts the printed offset is wrong, or the file has been rebuilt. */
static uint64_t unless_contradicted(const pf_frame *frame, const image *code, uint64_t address) {
    uint64_t start;
    if (address == NO_ADDRESS || frame->symbol.len == 0 || !frame->has_symbol_offset ||
        !image_symbol_at(code, address - (frame->symbol_offset > 0), &start)) {
        return address;
    }
    return address - start == frame->symbol_offset ? address : NO_ADDRESS;
}

static bool is_unplaced(const site *at) {
    return at->if_offset == NO_ADDRESS && at->if_virtual == NO_ADDRESS;
}

static void place_site(site *at, const image *code, const mapping_index *mappings) {
    const pf_frame *frame = &at->frame;
    at->if_offset = at->if_virtual = NO_ADDRESS;
    /* The kernel moves itself at boot, so only a symbol says where its frames are. */
    if (!frame->kernel) {
        uint64_t offset = frame->flat ? NO_ADDRESS : image_address_of_offset(code, frame->address);
        at->if_offset = unless_contradicted(frame, code, offset);
        at->if_virtual = unless_contradicted(frame, code, read_as_virtual(at, code, mappings));
    }
    if (is_unplaced(at) && (frame->kernel || !code->fixed)) {
        bool may_be_offset = image_address_of_offset(code, frame->address) != NO_ADDRESS;
        if (frame->flat || !may_be_offset) at->if_virtual = image_address_of_symbol(code, frame);
    }
}

/* Where the frames that were placed agree on how far the process moved the file, that places its
 * other frames too. */
static void place_by_neighbours(site *sites, size_t count, const image *code) {
    uint64_t shift = NO_ADDRESS;
    for (size_t i = 0; i < count; i++) {
        if (sites[i].if_virtual == NO_ADDRESS) continue;
        uint64_t own_shift = sites[i].frame.address - sites[i].if_virtual;
        if (shift != NO_ADDRESS && own_shift != shift) return;
        shift = own_shift;
    }
    for (size_t i = 0; i < count && shift != NO_ADDRESS; i++) {
        uint64_t address = sites[i].frame.address - shift;
        if (is_unplaced(&sites[i]) && image_has_code_at(code, address)) {
            sites[i].if_virtual = unless_contradicted(&sites[i].frame, code, address);
        }
    }
}

static void add_evidence(address_evidence *evidence, const site *at) {
    if (at->frame.flat || at->frame.kernel) return;
    bool is_offset = at->if_offset != NO_ADDRESS;
    bool is_virtual = at->if_virtual != NO_ADDRESS || at->frame.address >= BEYOND_ANY_FILE;
    evidence->offsets |= is_offset && !is_virtual;
    evidence->virtual_addresses |= is_virtual && !is_offset;
}

void place_sites(site *sites, size_t count, const image *code, const mapping_index *mappings,
                 address_evidence *evidence) {
    for (size_t first = 0, end = 0; first < count; first = end) {
        int32_t pid = sites[first].frame.pid;
        while (end < count && sites[end].frame.pid == pid) {
            place_site(&sites[end++], code, mappings);
        }
        if (pid != PF_NO_ID) place_by_neighbours(sites + first, end - first, code);
    }
    for (size_t i = 0; i < count; i++) add_evidence(evidence, &sites[i]);
}

uint64_t place_address(const site *frame, address_evidence evidence) {
    if (frame->if_offset == NO_ADDRESS) return frame->if_virtual;
    if (frame->if_virtual == NO_ADDRESS || frame->if_virtual == frame->if_offset) {
        return frame->if_offset;
    }
    if (evidence.offsets == evidence.virtual_addresses) return NO_ADDRESS;
    return evidence.offsets ? frame->if_offset : frame->if_virtual;
}
