/* The slow paths of listing a cell's obstacles: those that involve overlays. */
#include "grid/overlay/obstacles.h"

static bool stops(const void *filter, ashlar_material_id material) {
    return ashlari_filter_stops(filter, material);
}

bool ashlari_filter_finds_any(const ashlari_filter *filter, ashlari_view view) {
    return ashlari_view_any(view, stops, filter);
}

static bool sees(const ashlari_filter *filter, const ashlari_overlay *overlay,
                 ashlar_overlay_kind kind, const int32_t cell[3]) {
    return ashlari_overlay_is_on(overlay, kind) && ashlari_box_contains(&overlay->cells, cell) &&
           !ashlari_filter_ignores(filter, overlay->id);
}

const ashlari_overlay *ashlari_filter_find_cover(const ashlari_filter *filter,
                                                 const ashlari_patch *patch, uint32_t cell_index) {
    int32_t cell[3];
    ashlari_patch_get_cell(patch, cell_index, cell);
    for (size_t i = patch->list->count; i-- > 0;) {
        if (sees(filter, patch->list->items[i], ASHLAR_OVERLAY_CELLS, cell))
            return patch->list->items[i];
    }
    return NULL;
}

bool ashlari_cell_obstacles_next_object(ashlari_cell_obstacles *obstacles,
                                        ashlari_cell_obstacle *out_obstacle) {
    ASHLARI_ASSERT(obstacles->patch && obstacles->next == obstacles->count);
    int32_t cell[3];
    ashlari_patch_get_cell(obstacles->patch, obstacles->cell_index, cell);
    while (obstacles->next_overlay < obstacles->patch->list->count) {
        const ashlari_overlay *object = obstacles->patch->list->items[obstacles->next_overlay++];
        if (!sees(obstacles->filter, object, ASHLAR_OVERLAY_OBJECT, cell) ||
            !ashlari_filter_stops(obstacles->filter, object->given.material))
            continue;
        *out_obstacle = ashlari_object_obstacle(object->given.material, object->id, object->min,
                                                object->max, cell);
        return true;
    }
    return false;
}
