/* Comparing footprints with changes. */
#include "grid/overlay/footprint.h"

#include "grid/overlay/compare.h"

void ashlari_changes_find(ashlari_view before, ashlari_view after, ashlari_changes *out_changes) {
    out_changes->any_cell = ashlari_views_compare_cells(before, after, &out_changes->cells);
    out_changes->cell_bounds = ashlari_mask_bounds(&out_changes->cells);
    out_changes->views[0] = before;
    out_changes->views[1] = after;
    out_changes->any_overlay =
        ashlari_views_compare_overlays(before, after, &out_changes->overlays);
    out_changes->changed_channels = 0;
    for (uint32_t channel = 0; channel < ASHLARI_CHANNEL_COUNT; channel++) {
        if (ashlari_view_extra(before, channel) != ashlari_view_extra(after, channel) &&
            ashlari_views_compare_channel(before, after, channel,
                                          &out_changes->channels[channel])) {
            out_changes->changed_channels |= 1U << channel;
        }
    }
}

bool ashlari_footprint_is_valid(const ashlar_footprint *footprint) {
    if (!footprint || footprint->channels >> ASHLARI_CHANNEL_COUNT ||
        footprint->flags & ~(uint32_t)(ASHLAR_FOOTPRINT_OVERLAYS | ASHLAR_FOOTPRINT_MESH) ||
        footprint->reserved != 0)
        return false;
    for (int axis = 0; axis < 3; axis++) {
        if (footprint->below[axis] > ASHLAR_MAX_HALO_WIDTH) return false;
        if (footprint->above[axis] > ASHLAR_MAX_HALO_WIDTH) return false;
    }
    return footprint->neighbors == 6 || footprint->neighbors == 18 || footprint->neighbors == 26;
}

ashlar_box ashlari_footprint_part(const ashlar_footprint *footprint, const int32_t offset[3]) {
    ashlar_box read;
    for (int axis = 0; axis < 3; axis++) {
        read.min[axis] = -(int32_t)footprint->below[axis];
        read.max[axis] = 15 + (int32_t)footprint->above[axis];
    }
    return ashlari_box_in_chunk(&read, offset);
}

void ashlari_footprint_select(const ashlar_footprint *footprint, const ashlari_changes *changes,
                              ashlari_mask *out_mask) {
    *out_mask = changes->cells;
    if (changes->any_overlay && footprint->flags & ASHLAR_FOOTPRINT_OVERLAYS)
        ashlari_mask_add(out_mask, &changes->overlays);
    for (uint32_t channel = 0; channel < ASHLARI_CHANNEL_COUNT; channel++) {
        if ((footprint->channels & changes->changed_channels) >> channel & 1)
            ashlari_mask_add(out_mask, &changes->channels[channel]);
    }
}

static uint32_t max_u32(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

ashlar_footprint ashlari_footprint_union(const ashlar_footprint *a, const ashlar_footprint *b) {
    ashlar_footprint both = {.neighbors = max_u32(a->neighbors, b->neighbors),
                             .channels = a->channels | b->channels,
                             .flags = a->flags | b->flags};
    for (int axis = 0; axis < 3; axis++) {
        both.below[axis] = max_u32(a->below[axis], b->below[axis]);
        both.above[axis] = max_u32(a->above[axis], b->above[axis]);
    }
    return both;
}

bool ashlari_footprint_sees(const ashlar_footprint *footprint, const int32_t offset[3],
                            const ashlari_mask *mask) {
    if (!ashlari_footprint_reads(footprint, offset)) return false;
    const ashlar_box part = ashlari_footprint_part(footprint, offset);
    return ashlari_mask_touches(mask, &part);
}
