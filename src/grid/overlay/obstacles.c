/* The slow paths of listing a cell's obstacles: those that involve overlays. */
#include "grid/overlay/obstacles.h"

static bool stops(const void *filter, ashlar_material_id material) {
    return ashlari_filter_stops(filter, material);
}

bool ashlari_filter_finds_any(const ashlari_filter *filter, ashlari_view view) {
    return ashlari_view_any(view, stops, filter);
}

const ashlari_overlay *ashlari_filter_find_cover(const ashlari_filter *filter,
                                                 const ashlari_patch *patch, uint32_t cell_index) {
    const ashlar_box local = ashlari_local_cell(cell_index);
    const ashlari_overlay *cover = NULL;
    ASHLARI_EACH_OVERLAY (overlay, patch->list, ASHLARI_CELL_OVERLAYS, &local) {
        if (!ashlari_filter_ignores(filter, overlay->id)) cover = overlay;
    }
    return cover;
}

bool ashlari_cell_obstacles_next_object(ashlari_cell_obstacles *obstacles,
                                        ashlari_cell_obstacle *out_obstacle) {
    ASHLARI_ASSERT(obstacles->patch && obstacles->own.next == obstacles->own.count);
    const ashlar_box local = ashlari_local_cell(obstacles->cell_index);
    for (;;) {
        const ashlari_overlay *object = ashlari_overlay_list_next(
            obstacles->patch->list, ASHLARI_OBJECTS, &local, obstacles->last_object);
        if (!object) return false;
        obstacles->last_object = object->id;
        if (ashlari_filter_ignores(obstacles->filter, object->id) ||
            !ashlari_filter_stops(obstacles->filter, object->given.material))
            continue;
        int32_t cell[3];
        ashlari_patch_get_cell(obstacles->patch, obstacles->cell_index, cell);
        *out_obstacle = ashlari_object_obstacle(object->given.material, object->id, object->min,
                                                object->max, cell);
        return true;
    }
}
