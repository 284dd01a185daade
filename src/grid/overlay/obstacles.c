#include "grid/overlay/obstacles.h"

static bool stops(const void *filter, ashlar_material_id material) {
    return ashlari_filter_stops(filter, material);
}

bool ashlari_filter_finds_any(const ashlari_filter *filter, ashlari_view view) {
    return ashlari_view_any(view, stops, filter);
}

static bool sees(const ashlari_filter *filter, const ashlari_overlay *overlay,
                 ashlar_overlay_kind kind, const int32_t cell[3]) {
    if (!ashlari_overlay_is_on(overlay, kind) || !ashlari_box_contains(&overlay->cells, cell))
        return false;
    for (size_t i = 0; i < filter->ignored_count; i++) {
        if (filter->ignored[i] == overlay->id) return false;
    }
    return true;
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

bool ashlari_cell_obstacles_next_object(ashlari_cell_obstacles *pieces,
                                        ashlari_cell_obstacle *out_piece) {
    int32_t cell[3];
    ashlari_patch_get_cell(pieces->patch, pieces->cell_index, cell);
    while (pieces->next_overlay < pieces->patch->list->count) {
        const ashlari_overlay *object = pieces->patch->list->items[pieces->next_overlay++];
        if (!sees(pieces->filter, object, ASHLAR_OVERLAY_OBJECT, cell) ||
            !ashlari_filter_stops(pieces->filter, object->given.material))
            continue;
        *out_piece = ashlari_cube_obstacle(object->given.material);
        out_piece->overlay = object->id;
        for (int axis = 0; axis < 3; axis++) {
            const int64_t corner = (int64_t)cell[axis] * ASHLARI_OBJECT_STEPS;
            if (object->min[axis] > corner)
                out_piece->min[axis] = (float)(object->min[axis] - corner) / ASHLARI_OBJECT_STEPS;
            if (object->max[axis] < corner + ASHLARI_OBJECT_STEPS)
                out_piece->max[axis] = (float)(object->max[axis] - corner) / ASHLARI_OBJECT_STEPS;
        }
        return true;
    }
    return false;
}

bool ashlari_cell_obstacles_fill_cell(ashlari_cell_obstacles pieces) {
    for (ashlari_cell_obstacle piece; ashlari_cell_obstacles_next(&pieces, &piece);) {
        bool fills = true;
        for (int axis = 0; axis < 3; axis++) fills &= piece.min[axis] == 0 && piece.max[axis] == 1;
        if (fills) return true;
    }
    return false;
}
