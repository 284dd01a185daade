/* Comparing views: by bit planes, unless their palettes differ and are large. */
#include "grid/overlay/compare.h"

enum {
    /* Up to so many materials, matching each against the planes beats decoding both chunks. */
    SMALL_PALETTE = 16,
    /* Up to so many cells, looking each up among the overlays beats applying them all. */
    FEW_CELLS = 256
};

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
    return a->bits == b->bits && a->palette_size == b->palette_size &&
           memcmp(ashlari_chunk_palette(a), ashlari_chunk_palette(b),
                  a->palette_size * sizeof(uint16_t)) == 0;
}

static bool compare_planes(const ashlar_chunk *a, const ashlar_chunk *b,
                           ashlari_mask *out_changed) {
    const size_t bits = a->bits;
    const uint16_t *planes[2] = {ashlari_chunk_slice(a, 0), ashlari_chunk_slice(b, 0)};
    uint64_t any = 0;
    for (size_t z = 0; z < 16; z++) {
        uint64_t changed[4] = {0};
        for (size_t at = 16 * bits * z; at < 16 * bits * (z + 1); at += 16) {
            for (size_t i = 0; i < 4; i++)
                changed[i] |=
                    ashlari_load64(planes[0] + at + 4 * i) ^ ashlari_load64(planes[1] + at + 4 * i);
        }
        memcpy(&out_changed->rows[16 * z], changed, sizeof changed);
        any |= changed[0] | changed[1] | changed[2] | changed[3];
    }
    return any != 0;
}

/* Clears the bits of the cells that do not hold the palette entry `index`. */
static void keep_entry(const ashlar_chunk *chunk, uint32_t index, ashlari_mask *restrict mask) {
    const size_t stride = (size_t)16 * chunk->bits;
    for (size_t plane = 0; plane < chunk->bits; plane++) {
        const uint16_t *restrict rows = ashlari_chunk_slice(chunk, 0) + 16 * plane;
        const uint16_t flip = (uint16_t)((index >> plane & 1) - 1);
        for (size_t z = 0; z < 16; z++) {
            for (size_t y = 0; y < 16; y++) mask->rows[16 * z + y] &= rows[stride * z + y] ^ flip;
        }
    }
}

/* A cell is unchanged if both chunks have the same one of their common materials there. */
static bool compare_by_entries(const ashlar_chunk *a, const ashlar_chunk *b,
                               ashlari_mask *out_changed) {
    memset(out_changed, 0xFF, sizeof *out_changed);
    for (uint32_t i = 0, k = 0; i < a->palette_size; i++) {
        const uint16_t material = ashlari_chunk_palette(a)[i];
        while (k + 1U < b->palette_size && ashlari_chunk_palette(b)[k] < material) k++;
        if (ashlari_chunk_palette(b)[k] != material) continue;
        ashlari_mask same = *out_changed;
        keep_entry(a, i, &same);
        keep_entry(b, k, &same);
        for (size_t row = 0; row < 256; row++) out_changed->rows[row] ^= same.rows[row];
    }
    return true; /* A palette has no unused entry. */
}

static ASHLARI_NOINLINE bool compare_decoded(const ashlari_view views[2], uint32_t keys,
                                             ashlari_mask *out_changed) {
    ashlar_material_id cells[2][ASHLAR_CHUNK_CELLS];
    for (int i = 0; i < 2; i++) {
        const ashlari_patch *patch = ashlari_view_patch(views[i]);
        ashlari_view_decode(ashlari_view_source(views[i]), cells[i]);
        if (patch) ashlari_patch_apply_to_cells(patch, keys, cells[i]);
    }
    return compare_dense(cells[0], cells[1], sizeof cells[0][0], out_changed);
}

static bool is_other_material(const void *user, ashlar_material_id material) {
    return material != *(const ashlar_material_id *)user;
}

static bool has_small_palette(const ashlar_chunk *chunk) {
    return chunk->palette_size > 0 && chunk->palette_size <= SMALL_PALETTE;
}

/* For views that are not patches. */
static bool compare_sources(ashlari_view a, ashlari_view b, ashlari_mask *out_changed) {
    if (a == b) {
        memset(out_changed, 0, sizeof *out_changed);
        return false;
    }
    if (ashlari_view_is_uniform(a) || ashlari_view_is_uniform(b)) {
        const ashlari_view uniform = ashlari_view_is_uniform(a) ? a : b;
        const ashlari_view other = uniform == a ? b : a;
        const ashlar_material_id material = ashlari_view_material(uniform, 0);
        ashlari_view_select(other, is_other_material, &material, out_changed);
        return ashlari_view_any(other, is_other_material, &material);
    }
    const ashlar_chunk *chunks[2] = {ashlari_view_chunk(a), ashlari_view_chunk(b)};
    if (share_a_palette(chunks[0], chunks[1]))
        return compare_planes(chunks[0], chunks[1], out_changed);
    if (has_small_palette(chunks[0]) && has_small_palette(chunks[1]))
        return compare_by_entries(chunks[0], chunks[1], out_changed);
    return compare_decoded((const ashlari_view[2]){a, b}, 0, out_changed);
}

/* Collects the cells of the overlays that differ: all of them, or those that replace cells. */
typedef struct overlay_marker {
    const ashlari_patch *patch;
    bool marks_all;
    uint32_t keys;
    ashlari_mask *mask;
    bool any;
} overlay_marker;

static void mark_overlays(void *user, const ashlari_overlay *before, const ashlari_overlay *after) {
    overlay_marker *marker = user;
    const ashlari_overlay *const sides[2] = {before, after};
    for (int i = 0; i < 2; i++) {
        if (!sides[i] ||
            !(marker->marks_all || ashlari_overlay_replaces_cells(sides[i], marker->keys)))
            continue;
        ashlari_patch_mark(marker->patch, sides[i], true, marker->mask);
        marker->any = true;
    }
}

static bool mark_changed_overlays(ashlari_view a, ashlari_view b, overlay_marker marker) {
    marker.patch = ashlari_view_patch(a) ? ashlari_view_patch(a) : ashlari_view_patch(b);
    ashlari_overlay_list_diff(ashlari_view_overlays(a), ashlari_view_overlays(b), mark_overlays,
                              &marker);
    return marker.any;
}

/* Narrows the cells that may differ to those that do. */
static bool confirm_cells(const ashlari_view views[2], uint32_t keys, ashlari_mask *mask) {
    uint32_t count = 0;
    for (size_t row = 0; row < 256; row += 4)
        count += ashlari_count_bits(ashlari_load64(&mask->rows[row]));
    if (count > FEW_CELLS) return compare_decoded(views, keys, mask);
    for (uint32_t row = 0; row < 256; row++) {
        for (uint32_t rest = mask->rows[row]; rest; rest &= rest - 1) {
            const uint32_t x = ashlari_lowest_bit(rest);
            if (ashlari_view_material_with_keys(views[0], keys, 16 * row + x) !=
                ashlari_view_material_with_keys(views[1], keys, 16 * row + x))
                continue;
            mask->rows[row] ^= (uint16_t)(1U << x);
            count--;
        }
    }
    return count > 0;
}

bool ashlari_views_compare_cells_with_keys(ashlari_view a, ashlari_view b, uint32_t keys,
                                           ashlari_mask *out_changed) {
    const bool any = compare_sources(ashlari_view_source(a), ashlari_view_source(b), out_changed);
    const ashlari_view views[2] = {ashlari_view_cells_with_keys(a, keys),
                                   ashlari_view_cells_with_keys(b, keys)};
    if (!ashlari_view_patch(views[0]) && !ashlari_view_patch(views[1])) return any;
    (void)mark_changed_overlays(a, b, (overlay_marker){.keys = keys, .mask = out_changed});
    return confirm_cells(views, keys, out_changed);
}

/* Reads the material of one cell of a word, which is four rows. Clears the bits of `cells` that may
 * have another. */
ASHLARI_INLINE ashlar_material_id match_cell(ashlari_view view, uint32_t keys, uint32_t row,
                                             uint32_t bit, uint64_t *cells) {
    const ashlar_chunk *chunk = ashlari_view_chunk(view);
    if (!chunk || chunk->bits == 0) {
        if (ashlari_view_patch(view)) *cells &= ashlari_bit(bit);
        return ashlari_view_material_with_keys(view, keys, 16 * row + bit);
    }
    const uint16_t *planes = ashlari_chunk_slice(chunk, row >> 4) + (row & 15);
    uint32_t index = 0;
    for (size_t plane = 0; plane < chunk->bits; plane++) {
        const uint64_t word = ashlari_load64(planes + 16 * plane);
        index |= (uint32_t)(word >> bit & 1) << plane;
        *cells &= word ^ ((word >> bit & 1) - 1);
    }
    return chunk->palette_size > 0 ? ashlari_chunk_palette(chunk)[index]
                                   : (ashlar_material_id)index;
}

/* Those of a word's `cells` that pass. Each test settles all that have the same two materials. */
static uint64_t filter_word(const ashlari_cell_filter *filter, uint32_t row, uint64_t cells,
                            bool stops_at_first) {
    uint64_t passed = 0;
    while (cells && !(passed && stops_at_first)) {
        const uint32_t bit = ashlari_lowest_bit(cells);
        uint64_t alike = cells;
        const ashlar_material_id before =
            match_cell(filter->views[0], filter->keys, row, bit, &alike);
        const ashlar_material_id after =
            match_cell(filter->views[1], filter->keys, row, bit, &alike);
        if (filter->test(filter->user, before, after)) passed |= alike;
        cells ^= alike;
    }
    return passed;
}

void ashlari_cell_filter_apply(const ashlari_cell_filter *filter, const ashlari_mask *cells,
                               ashlari_mask *out_passed) {
    for (uint32_t row = 0; row < 256; row += 4) {
        const uint64_t word = ashlari_load64(&cells->rows[row]);
        ashlari_store64(&out_passed->rows[row], word ? filter_word(filter, row, word, false) : 0);
    }
}

bool ashlari_cell_filter_any(const ashlari_cell_filter *filter, const ashlari_mask *cells,
                             const ashlar_box *local) {
    const uint32_t span = ashlari_bit_span(local->min[0], local->max[0]);
    for (int32_t z = local->min[2]; z <= local->max[2]; z++) {
        for (int32_t y = local->min[1]; y <= local->max[1]; y++) {
            const uint32_t row = (uint32_t)(y + 16 * z);
            const uint64_t word = (uint64_t)(cells->rows[row] & span) << 16 * (row & 3);
            if (word && filter_word(filter, row & ~3U, word, true)) return true;
        }
    }
    return false;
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

/* An agent with a key plans its path through the cells that a door hides, so a change to those
 * matters. */
static bool mark_changes_under_doors(ashlari_view a, ashlari_view b, ashlari_mask *mask) {
    const ashlari_patch *patch = ashlari_view_patch(b);
    ashlari_mask changed;
    if (!patch || !(patch->list->sorts & ASHLARI_DOORS) ||
        !compare_sources(ashlari_view_source(a), patch->source, &changed))
        return false;
    const ashlar_box bounds = ashlari_mask_bounds(&changed);
    ashlari_mask doors = {0};
    ASHLARI_EACH_OVERLAY (door, patch->list, ASHLARI_DOORS, &bounds)
        ashlari_patch_mark(patch, door, true, &doors);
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
    const bool any = mark_changes_under_doors(a, b, out_changed);
    return mark_changed_overlays(a, b, (overlay_marker){.marks_all = true, .mask = out_changed}) ||
           any;
}
