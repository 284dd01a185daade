/* Checking that a leaf's palette, planes, overlays and occupancy agree, 64 cells at a time. */
#include "frozen/check_leaf.h"

#include "grid/overlay/overlay.h"

static const char *find_palette_fault(const ashlar_frozen *frozen,
                                      const ashlari_frozen_leaf *leaf) {
    if (leaf->bits > ASHLARI_RAW_BITS || leaf->palette_size > 1U << leaf->bits ||
        (leaf->palette_size == 0) != (leaf->bits == ASHLARI_RAW_BITS))
        return "a leaf's palette does not fit its bits";
    const uint16_t *palette = ashlari_frozen_at(frozen, leaf->palette);
    for (uint32_t i = 0; i < leaf->palette_size; i++) {
        if (palette[i] == ASHLAR_UNKNOWN || (i > 0 && palette[i] <= palette[i - 1]))
            return "a palette is out of order or out of range";
    }
    return NULL;
}

/* Marks the cells that are not air. False if an index is past the palette. */
static bool scan_planes(const ashlar_frozen *frozen, const ashlari_frozen_leaf *leaf,
                        ashlari_mask *out_occupied) {
    const uint16_t *palette = ashlari_frozen_at(frozen, leaf->palette);
    const uint64_t *planes = ashlari_frozen_at(frozen, leaf->planes);
    const bool has_air = leaf->palette_size == 0 || palette[0] == ASHLAR_AIR;
    const uint32_t last = leaf->palette_size ? leaf->palette_size - 1U : ASHLAR_LAST_MATERIAL;
    uint64_t any_past = 0;
    for (size_t word = 0; word < 64; word++) {
        uint64_t occupied = has_air ? 0 : UINT64_MAX;
        uint64_t past = 0; /* Cells whose index is above `last`, in the bits read so far. */
        for (size_t plane = 0; plane < leaf->bits; plane++) {
            const uint64_t ones = planes[4 * (word / 4 * leaf->bits + plane) + word % 4];
            occupied |= ones;
            past = last >> plane & 1 ? past & ones : past | ones;
        }
        any_past |= past;
        ashlari_store64(&out_occupied->rows[4 * word], occupied);
    }
    return any_past == 0;
}

static bool is_valid_overlay(const ashlari_frozen_overlay *overlay) {
    const bool of_cells = overlay->kind == ASHLAR_OVERLAY_CELLS;
    bool valid = (of_cells || (overlay->kind == ASHLAR_OVERLAY_OBJECT && overlay->material != 0)) &&
                 overlay->material <= ASHLAR_LAST_MATERIAL && ashlari_is_cell_box(&overlay->cells);
    for (int axis = 0; axis < 3 && valid; axis++) {
        const uint32_t min = overlay->min[axis];
        const uint32_t max = overlay->max[axis];
        valid = min < ASHLARI_OBJECT_STEPS && max > 0 && max <= ASHLARI_OBJECT_STEPS &&
                (min < max || overlay->cells.min[axis] < overlay->cells.max[axis]) &&
                (!of_cells || (min == 0 && max == ASHLARI_OBJECT_STEPS));
    }
    return valid;
}

static const char *mark_overlays(const ashlar_frozen *frozen, const ashlari_frozen_leaf *leaf,
                                 const int32_t chunk[3], ashlari_mask *occupied) {
    const ashlari_frozen_overlay *overlays = ashlari_frozen_at(frozen, leaf->overlays);
    const ashlar_box cells = ashlari_cells_of_chunk(chunk);
    for (uint32_t i = 0; i < leaf->overlay_count; i++) {
        if (!is_valid_overlay(&overlays[i]) || !ashlari_boxes_overlap(&overlays[i].cells, &cells))
            return "an overlay is invalid, or misses its chunk";
        if (overlays[i].id <= (i > 0 ? overlays[i - 1].id : 0)) return "overlays are out of order";
        const ashlar_box local = ashlari_box_in_chunk(&overlays[i].cells, chunk);
        ashlari_mask_fill(occupied, &local, true);
    }
    return NULL;
}

const char *ashlari_frozen_find_leaf_fault(const ashlar_frozen *frozen,
                                           const ashlari_frozen_leaf *leaf,
                                           const int32_t chunk[3]) {
    if (leaf->game_byte_count > ASHLAR_MAX_GAME_BYTES) return "a leaf has too many game bytes";
    for (int channel = 0; channel < ASHLARI_CHANNEL_COUNT; channel++) {
        const uint32_t entry = leaf->channels[channel];
        if (ashlari_is_tile(entry) && ashlari_tile_value(entry) > UINT8_MAX)
            return "a channel's value is out of range";
    }
    const char *fault = find_palette_fault(frozen, leaf);
    if (fault) return fault;
    ashlari_mask occupied;
    if (!scan_planes(frozen, leaf, &occupied)) return "a cell's index is past its palette";
    fault = mark_overlays(frozen, leaf, chunk, &occupied);
    if (fault) return fault;

    uint64_t bricks[64];
    if (ashlari_mask_to_bricks(&occupied, bricks) != leaf->occupied ||
        (leaf->occupied && memcmp(bricks, leaf + 1, sizeof bricks) != 0))
        return "a leaf's masks contradict its cells";
    return NULL;
}
