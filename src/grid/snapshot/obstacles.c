/* The height of a cell's liquid, as a query meets it. */
#include "grid/snapshot/obstacles.h"

uint32_t ashlari_liquid_height_at(const ashlar_snapshot *snapshot, const ashlari_filter *filter,
                                  const int32_t cell[3], ashlar_material_id material) {
    const uint32_t level = ashlari_liquid_height(filter->materials, material, ASHLAR_AIR);
    int32_t above[3] = {cell[0], cell[1], cell[2]};
    above[ashlari_vertical(snapshot->settings.up)]++;
    if (level == 16 || !ashlari_is_cell(above)) return level;
    int32_t chunk[3];
    ashlari_chunk_of(above, chunk);
    ashlari_view view = ashlari_grid_view(&snapshot->grid, chunk);
    const uint32_t index = ashlari_cell_index(above);
    const ashlari_patch *patch = ashlari_view_patch_at(view, index);
    if (patch) {
        const ashlari_overlay *cover = ashlari_filter_find_cover(filter, patch, index);
        view = cover ? ashlari_tile(cover->given.material) : patch->source;
    }
    return ashlari_liquid_height(filter->materials, material, ashlari_view_material(view, index));
}
