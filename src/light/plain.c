#include "light/plain.h"

#include "grid/sky/sky.h"
#include "grid/snapshot/neighbors.h"
#include "grid/tree/block.h"
#include "light/borders.h"

static bool is_in_sky(const ashlar_snapshot *root, const int32_t chunk[3]) {
    return chunk[ashlari_up_axis(root)] > ashlari_sky_top(root);
}

static const ashlari_traits *traits_of_all(const ashlar_snapshot *root, ashlari_view view) {
    return ashlari_traits_of(root->materials, ashlari_view_material(view, 0));
}

static ashlari_slot tile_of(const ashlari_traits *traits, bool in_sun) {
    const uint8_t *emission = ashlari_emission_of(traits);
    return ashlari_light_tile((uint32_t)((in_sun ? ASHLARI_BRIGHTEST : 0) | emission[0] << 4 |
                                         emission[1] << 8 | emission[2] << 12));
}

static bool holds_light(const void *materials, ashlar_material_id material) {
    const ashlari_traits *traits = ashlari_traits_of(materials, material);
    return ashlari_opacity_of(traits) < ASHLARI_BRIGHTEST ||
           tile_of(traits, false) != ashlari_light_tile(0);
}

ashlari_slot ashlari_light_of_opaque(const ashlar_snapshot *root, const int32_t chunk[3],
                                     ashlari_view view) {
    ASHLARI_ASSERT(view != ASHLARI_UNKNOWN_TILE);
    if (!ashlari_is_tile(view)) {
        if (ashlari_view_chunk(view)->branch.solid != UINT64_MAX ||
            ashlari_view_any(view, holds_light, root->materials))
            return ASHLARI_ABSENT;
        return ashlari_light_tile(is_in_sky(root, chunk) ? ASHLARI_BRIGHTEST : 0);
    }
    const ashlari_traits *traits = traits_of_all(root, view);
    return ashlari_opacity_of(traits) == ASHLARI_BRIGHTEST ? tile_of(traits, is_in_sky(root, chunk))
                                                           : ASHLARI_ABSENT;
}

/* Whether the known ones among some `chunks` of a block all have one tile. */
static bool block_has_only(const ashlari_grid *grid, const int32_t block[3], uint64_t chunks,
                           ashlari_view tile) {
    const ashlari_neighbor_block found = ashlari_neighbor_block_at(
        &grid->tree, (const int32_t[3]){4 * block[0], 4 * block[1], 4 * block[2]});
    const ashlari_slot background = ashlari_sole_background(grid);
    for (; chunks; chunks &= chunks - 1) {
        const ashlari_slot slot = found.slots[ashlari_lowest_bit(chunks) & found.mask];
        ashlari_view view = ashlari_if_zero(slot, background, slot);
        if (view == ASHLARI_ABSENT) {
            int32_t chunk[3];
            ashlari_block_first(block, chunks, chunk);
            view = ashlari_grid_fallback(grid, chunk);
        }
        if (view != tile && view != ASHLARI_UNKNOWN_TILE) return false;
    }
    return true;
}

static bool is_calm(const ashlar_snapshot *root, const int32_t chunk[3], ashlari_view view) {
    if (!ashlari_is_tile(view) || ashlari_shape_stops_light(traits_of_all(root, view)))
        return false;
    const ashlar_box own = ashlari_box_at(chunk);
    const ashlar_box near = ashlari_box_grow(&own, 1);
    if (ashlari_has_fast_box(&root->grid, &near)) {
        const ashlar_box blocks = ashlari_box_coarsen(&near, 2);
        ASHLARI_EACH_IN_BOX (block, &blocks) {
            if (!block_has_only(&root->grid, block, ashlari_block_mask(block, &near), view))
                return false;
        }
        return true;
    }
    ASHLARI_EACH_IN_BOX (at, &near) {
        const ashlari_view other = ashlari_is_chunk(at) ? ashlari_grid_view(&root->grid, at) : view;
        if (other != view && other != ASHLARI_UNKNOWN_TILE) return false;
    }
    return true;
}

bool ashlari_light_is_plain(const ashlar_snapshot *root, const int32_t chunk[3]) {
    const ashlari_view view = ashlari_grid_view(&root->grid, chunk);
    return view != ASHLARI_UNKNOWN_TILE &&
           (ashlari_light_of_opaque(root, chunk, view) != ASHLARI_ABSENT ||
            is_calm(root, chunk, view));
}

/* Whether the sun falls into none of the chunks around one, in its own layer. */
static bool is_in_shade(const ashlar_snapshot *root, const int32_t chunk[3]) {
    const ashlar_box own = ashlari_box_at(chunk);
    ashlar_box layer = ashlari_box_grow(&own, 1);
    layer.min[ashlari_up_axis(root)] = layer.max[ashlari_up_axis(root)] =
        chunk[ashlari_up_axis(root)];
    ASHLARI_EACH_IN_BOX (at, &layer) {
        if (ashlari_is_chunk(at) && ashlari_sky_at(root, at, NULL) > ASHLARI_SKY_NONE) return false;
    }
    return true;
}

ashlari_slot ashlari_light_of_plain(const ashlar_snapshot *root, const int32_t chunk[3]) {
    const ashlari_view view = ashlari_grid_view(&root->grid, chunk);
    const ashlari_slot opaque = ashlari_light_of_opaque(root, chunk, view);
    if (opaque != ASHLARI_ABSENT || !is_calm(root, chunk, view)) return opaque;
    const ashlari_traits *traits = traits_of_all(root, view);
    if (is_in_sky(root, chunk) || ashlari_sky_at(root, chunk, NULL) == ASHLARI_SKY_ALL)
        return tile_of(traits, true);
    /* Even through water, light comes down from the sky itself. */
    int32_t above[3] = {chunk[0], chunk[1], chunk[2]};
    above[ashlari_up_axis(root)]++;
    return !is_in_sky(root, above) && is_in_shade(root, chunk) ? tile_of(traits, false)
                                                               : ASHLARI_ABSENT;
}
