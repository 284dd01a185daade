#include "world/derive/wide.h"

bool ashlari_wide_may_yield(const ashlar_mesh_options *options, const ashlari_grid *grid,
                            const int32_t chunk[3]) {
    if (!ashlari_span_begins_at(options, chunk)) return false;
    const ashlar_box offsets = ashlari_box_cube(0, ashlari_wide_extent(options));
    ASHLARI_EACH_IN_BOX (offset, &offsets) {
        const int32_t at[3] = {chunk[0] + offset[0], chunk[1] + offset[1], chunk[2] + offset[2]};
        if (!ashlari_is_chunk(at)) continue;
        const ashlari_view view = ashlari_grid_view(grid, at);
        if (view == ASHLARI_UNKNOWN_TILE || ashlari_kind_may_yield(ASHLARI_MESHES, view))
            return true;
    }
    return false;
}
