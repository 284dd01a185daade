/* Listing the obstacles of one cell of a snapshot. grid/overlay/obstacles.h says what they are. */
#ifndef ASHLARI_GRID_SNAPSHOT_OBSTACLES_H
#define ASHLARI_GRID_SNAPSHOT_OBSTACLES_H

#include "grid/overlay/obstacles.h"
#include "grid/snapshot/root.h"

/* How many sixteenths of `cell`, which holds `material`, its liquid fills. That depends on the cell
 * above. */
uint32_t ashlari_liquid_height_at(const ashlar_snapshot *snapshot, const ashlari_filter *filter,
                                  const int32_t cell[3], ashlar_material_id material);

/* The cells whose obstacles may reach into `cells`: a tall box does so from the layer below. */
ASHLARI_INLINE ashlar_box ashlari_cells_reaching(const ashlar_snapshot *snapshot,
                                                 const ashlari_filter *filter,
                                                 const ashlar_box *cells) {
    ashlar_box reaching = *cells;
    if (ASHLARI_UNLIKELY(filter->materials->shapes.tall_layers & filter->layers)) {
        const bool y_is_up = snapshot->settings.up == ASHLAR_UP_Y;
        reaching.min[1] -= y_is_up && cells->min[1] > -ASHLAR_CELL_LIMIT;
        reaching.min[2] -= !y_is_up && cells->min[2] > -ASHLAR_CELL_LIMIT;
    }
    return reaching;
}

/* `view` is that of the cell's chunk. */
ASHLARI_INLINE ashlari_cell_obstacles ashlari_obstacles_at(const ashlar_snapshot *snapshot,
                                                           const ashlari_filter *filter,
                                                           ashlari_view view,
                                                           const int32_t cell[3]) {
    const uint32_t cell_index = ashlari_cell_index(cell);
    ashlari_cell_obstacles obstacles = {.patch = ashlari_view_patch_at(view, cell_index)};
    ashlari_material_obstacles *own = &obstacles.own;
    if (obstacles.patch) {
        const ashlari_overlay *cover =
            ashlari_filter_find_cover(filter, obstacles.patch, cell_index);
        view = cover ? ashlari_tile(cover->given.material) : obstacles.patch->source;
        obstacles.filter = filter;
        obstacles.cell_index = cell_index;
        own->overlay = cover ? cover->id : 0;
    }
    own->material = ashlari_view_material(view, cell_index);
    own->count = ashlari_filter_stops(filter, own->material) &&
                 !(filter->skips_ground && ashlari_is_ground(filter->materials, own->material));
    const ashlari_traits *traits = ashlari_traits_of(filter->materials, own->material);
    if (ASHLARI_UNLIKELY(traits->box_count) && own->count) {
        const ashlari_collision *collision = &traits->definition->collision;
        ashlari_obstacles_set_boxes(own, collision, filter->layers);
        if (collision->liquid_layers & filter->layers) {
            ashlari_obstacles_add_filler(
                own, ashlari_liquid_in(filter->materials, own->material), snapshot->settings.up,
                ashlari_liquid_height_at(snapshot, filter, cell, own->material));
        }
    } else if (ASHLARI_UNLIKELY(own->material == ASHLAR_UNKNOWN)) {
        const uint32_t overhang = ashlari_overhang_on(&filter->materials->shapes, filter->layers);
        own->count = overhang == 0;
        if (overhang)
            ashlari_obstacles_add_filler(own, ASHLAR_UNKNOWN, snapshot->settings.up, 16 + overhang);
    }
    return obstacles;
}

#endif
