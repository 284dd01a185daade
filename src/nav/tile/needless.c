/* Telling from whole chunks, without reading their cells one by one, that no tile is needed. */
#include "nav/tile/needless.h"

bool ashlari_has_no_places(const ashlari_profile *profile, const ashlari_material_table *materials,
                           ashlar_up up, ashlari_view own, ashlari_view below) {
    /* A smooth surface may cut into a chunk from any side. */
    if (own == ASHLARI_UNKNOWN_TILE || profile->column) return false;
    if (!profile->walks || own != ASHLARI_AIR_TILE)
        return ashlari_view_is_all_solid(profile, materials, own);
    if (ashlari_is_tile(below) || profile->step >= 4 * ASHLARI_UNITS)
        return below == ASHLARI_AIR_TILE;
    const uint64_t top_bricks = up == ASHLAR_UP_Y ? 0xF000F000F000F000U : 0xFFFF000000000000U;
    return !(ashlari_view_chunk(below)->branch.solid & top_bricks);
}

bool ashlari_has_no_places_at(const ashlari_profile *profile, const ashlar_snapshot *root,
                              const int32_t chunk[3]) {
    const ashlar_up up = root->settings.up;
    const int32_t below[3] = {chunk[0], chunk[1] - (up == ASHLAR_UP_Y),
                              chunk[2] - (up == ASHLAR_UP_Z)};
    const ashlari_view own = ashlari_grid_view(&root->grid, chunk);
    return ashlari_has_no_places(profile, root->materials, up, own,
                                 own == ASHLARI_AIR_TILE ? ashlari_grid_view(&root->grid, below)
                                                         : own);
}

bool ashlari_is_featureless(const ashlari_profile *profile, const ashlari_material_table *materials,
                            ashlari_view view) {
    if (!ashlari_is_tile(view) || view == ASHLARI_UNKNOWN_TILE) return false;
    ashlari_block block;
    return ashlari_fills_space_evenly(profile, materials, ashlari_view_material(view, 0), &block);
}

/* Ends the visit, with an error, at the first view that differs from `own`. */
static ashlar_status expect_view(void *own, const ashlar_box *chunks, ashlari_view view) {
    (void)chunks;
    return view == *(const ashlari_view *)own ? ASHLAR_OK : ASHLAR_ERROR_STATE;
}

bool ashlari_is_featureless_around(const ashlari_profile *profile, const ashlar_snapshot *root,
                                   const int32_t chunk[3]) {
    ashlari_view own = ashlari_grid_view(&root->grid, chunk);
    if (!ashlari_is_featureless(profile, root->materials, own)) return false;
    ashlar_box read = ashlari_footprint_offsets(&profile->footprint);
    for (int axis = 0; axis < 3; axis++) {
        read.min[axis] += chunk[axis];
        read.max[axis] += chunk[axis];
    }
    return ashlari_is_chunk_box(&read) &&
           ashlari_grid_visit(&root->grid, &read, expect_view, &own) == ASHLAR_OK;
}
