/* Comparing views: by bit planes where the palettes are equal, and else by dense cells. */
#include "grid/overlay/compare.h"

/* Compares two dense chunks of `size` bytes a cell. */
static bool compare_dense(const void *a, const void *b, size_t size, ashlari_mask *out_changed) {
    bool any = false;
    for (size_t row = 0; row < 256; row++) {
        const char *row_a = (const char *)a + 16 * size * row;
        const char *row_b = (const char *)b + 16 * size * row;
        uint32_t changed = 0;
        if (memcmp(row_a, row_b, 16 * size) != 0) {
            for (size_t i = 0; i < 16 * size; i++)
                changed |= (uint32_t)(row_a[i] != row_b[i]) << i / size;
            any = true;
        }
        out_changed->rows[row] = (uint16_t)changed;
    }
    return any;
}

static bool share_a_palette(const ashlar_chunk *a, const ashlar_chunk *b) {
    return a && b && a->bits != 0 && a->bits == b->bits && a->palette_size == b->palette_size &&
           memcmp(ashlari_chunk_palette(a), ashlari_chunk_palette(b),
                  a->palette_size * sizeof(uint16_t)) == 0;
}

static bool compare_planes(const ashlar_chunk *a, const ashlar_chunk *b,
                           ashlari_mask *out_changed) {
    uint64_t any = 0;
    for (uint32_t row = 0; row < 256; row += 4) {
        const uint16_t *planes_a = ashlari_chunk_slice(a, row >> 4) + (row & 15);
        const uint16_t *planes_b = ashlari_chunk_slice(b, row >> 4) + (row & 15);
        uint64_t changed = 0;
        for (size_t plane = 0; plane < a->bits; plane++) {
            changed |=
                ashlari_load64(planes_a + 16 * plane) ^ ashlari_load64(planes_b + 16 * plane);
        }
        ashlari_store64(&out_changed->rows[row], changed);
        any |= changed;
    }
    return any != 0;
}

static bool is_other_material(const void *user, ashlar_material_id material) {
    return material != *(const ashlar_material_id *)user;
}

bool ashlari_views_compare_cells(ashlari_view a, ashlari_view b, ashlari_mask *out_changed) {
    a = ashlari_view_cells(a);
    b = ashlari_view_cells(b);
    const bool patched = ashlari_view_patch(a) || ashlari_view_patch(b);
    if (!patched && (ashlari_view_is_uniform(a) || ashlari_view_is_uniform(b))) {
        const ashlari_view uniform = ashlari_view_is_uniform(a) ? a : b;
        const ashlari_view other = uniform == a ? b : a;
        const ashlar_material_id material = ashlari_view_material(uniform, 0);
        ashlari_view_select(other, is_other_material, &material, out_changed);
        return ashlari_view_any(other, is_other_material, &material);
    }
    if (share_a_palette(ashlari_view_chunk(a), ashlari_view_chunk(b))) {
        return compare_planes(ashlari_view_chunk(a), ashlari_view_chunk(b), out_changed);
    }
    ashlar_material_id cells[2][ASHLAR_CHUNK_CELLS];
    ashlari_view_decode(a, cells[0]);
    ashlari_view_decode(b, cells[1]);
    return compare_dense(cells[0], cells[1], sizeof cells[0][0], out_changed);
}

bool ashlari_views_compare_channel(ashlari_view a, ashlari_view b, ashlar_channel channel,
                                   ashlari_mask *out_changed) {
    if (ashlari_view_extra(a, channel) == ashlari_view_extra(b, channel)) {
        memset(out_changed, 0, sizeof *out_changed);
        return false;
    }
    uint8_t values[2][ASHLAR_CHUNK_CELLS];
    ashlari_channel_unpack(ashlari_view_extra(a, channel), values[0]);
    ashlari_channel_unpack(ashlari_view_extra(b, channel), values[1]);
    return compare_dense(values[0], values[1], 1, out_changed);
}

/* Marks the overlays of `patch` that `other` lacks. Either may be NULL. */
static bool mark_extra_overlays(const ashlari_patch *patch, const ashlari_patch *other,
                                ashlari_mask *mask) {
    bool any = false;
    const size_t other_count = other ? other->list->count : 0;
    for (size_t i = 0, k = 0; patch && i < patch->list->count; i++) {
        const ashlari_overlay *overlay = patch->list->items[i];
        while (k < other_count && other->list->items[k]->id < overlay->id) k++;
        if (k < other_count && other->list->items[k] == overlay) continue;
        ashlari_patch_mark(patch, overlay, true, mask);
        any = true;
    }
    return any;
}

/* An agent with a key plans its path through the cells that a door hides, so a change to those
 * matters. */
static bool mark_changes_under_doors(ashlari_view a, ashlari_view b, ashlari_mask *mask) {
    const ashlari_patch *patch = ashlari_view_patch(b);
    if (!patch || ashlari_view_source(a) == patch->source) return false;
    ashlari_mask doors = {0};
    bool has_doors = false;
    for (size_t i = 0; i < patch->list->count; i++) {
        if (!patch->list->items[i]->given.door_keys) continue;
        ashlari_patch_mark(patch, patch->list->items[i], true, &doors);
        has_doors = true;
    }
    ashlari_mask changed;
    if (!has_doors || !ashlari_views_compare_cells(ashlari_view_source(a), patch->source, &changed))
        return false;
    bool any = false;
    for (size_t row = 0; row < 256; row++) {
        mask->rows[row] |= changed.rows[row] & doors.rows[row];
        any |= (changed.rows[row] & doors.rows[row]) != 0;
    }
    return any;
}

bool ashlari_views_compare_overlays(ashlari_view a, ashlari_view b, ashlari_mask *out_changed) {
    if (!ashlari_view_patch(a) && !ashlari_view_patch(b)) return false;
    memset(out_changed, 0, sizeof *out_changed);
    bool any = mark_changes_under_doors(a, b, out_changed);
    if (ashlari_view_overlays(a) == ashlari_view_overlays(b)) return any;
    any |= mark_extra_overlays(ashlari_view_patch(a), ashlari_view_patch(b), out_changed);
    return mark_extra_overlays(ashlari_view_patch(b), ashlari_view_patch(a), out_changed) || any;
}
