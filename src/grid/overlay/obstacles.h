/* The boxes within one cell that stop a query: those of its material, then parts of objects. */
#ifndef ASHLARI_GRID_OVERLAY_OBSTACLES_H
#define ASHLARI_GRID_OVERLAY_OBSTACLES_H

#include "grid/material/table.h"
#include "grid/overlay/patch.h"

/* What a query collides with. Unknown cells are full cubes that stop everything. */
typedef struct ashlari_filter {
    const ashlari_material_table *materials;
    ashlar_layers layers;
    const ashlar_overlay_id *ignored;
    size_t ignored_count;
} ashlari_filter;

typedef struct ashlari_cell_obstacle {
    float min[3]; /* From the cell's corner, in multiples of 2^-16. */
    float max[3];
    ashlar_overlay_id overlay;
    ashlar_material_id material;
    uint8_t box;
} ashlari_cell_obstacle;

typedef struct ashlari_cell_obstacles {
    const ashlar_material_box *boxes; /* NULL for a cube. */
    uint32_t next;
    uint32_t count;
    ashlar_material_id material;
    const ashlari_patch *patch; /* NULL unless an overlay reaches the cell. The rest go with it. */
    const ashlari_filter *filter;
    ashlar_overlay_id overlay; /* The one that gave the cell its material. */
    uint32_t cell_index;
    uint32_t next_overlay;
} ashlari_cell_obstacles;

ASHLARI_INLINE bool ashlari_filter_stops(const ashlari_filter *filter,
                                         ashlar_material_id material) {
    return (ashlari_traits_of(filter->materials, material)->layers & filter->layers) != 0 ||
           material == ASHLAR_UNKNOWN;
}

/* False only if no cell of `view` has a piece. */
bool ashlari_filter_finds_any(const ashlari_filter *filter, ashlari_view view);

/* The last overlay of cells that the filter sees there, or NULL. */
const ashlari_overlay *ashlari_filter_find_cover(const ashlari_filter *filter,
                                                 const ashlari_patch *patch, uint32_t cell_index);

ASHLARI_INLINE ashlari_cell_obstacles ashlari_cell_obstacles_of(const ashlari_filter *filter,
                                                                ashlari_view view,
                                                                uint32_t cell_index) {
    ashlari_cell_obstacles pieces = {.patch = ashlari_view_patch_at(view, cell_index)};
    if (pieces.patch) {
        const ashlari_overlay *cover = ashlari_filter_find_cover(filter, pieces.patch, cell_index);
        view = cover ? ashlari_tile(cover->given.material) : pieces.patch->source;
        pieces.filter = filter;
        pieces.overlay = cover ? cover->id : 0;
        pieces.cell_index = cell_index;
    }
    pieces.material = ashlari_view_material(view, cell_index);
    pieces.count = ashlari_filter_stops(filter, pieces.material);
    const ashlari_traits *traits = ashlari_traits_of(filter->materials, pieces.material);
    if (traits->box_count && pieces.count) {
        pieces.boxes = traits->definition->material.boxes;
        pieces.count = traits->box_count;
    }
    return pieces;
}

/* Whether there is one piece, which fills the cell and is no overlay's. */
ASHLARI_INLINE bool ashlari_cell_obstacles_are_a_cube(const ashlari_cell_obstacles *pieces) {
    return pieces->count == 1 && !pieces->boxes && !pieces->patch;
}

ASHLARI_INLINE ashlari_cell_obstacle ashlari_cube_obstacle(ashlar_material_id material) {
    return (ashlari_cell_obstacle){.max = {1, 1, 1}, .material = material};
}

bool ashlari_cell_obstacles_next_object(ashlari_cell_obstacles *pieces,
                                        ashlari_cell_obstacle *out_piece);

static inline bool ashlari_cell_obstacles_next(ashlari_cell_obstacles *pieces,
                                               ashlari_cell_obstacle *out_piece) {
    if (pieces->next == pieces->count)
        return pieces->patch && ashlari_cell_obstacles_next_object(pieces, out_piece);
    *out_piece = ashlari_cube_obstacle(pieces->material);
    out_piece->overlay = pieces->overlay;
    out_piece->box = (uint8_t)pieces->next++;
    for (int axis = 0; pieces->boxes && axis < 3; axis++) {
        out_piece->min[axis] = (float)pieces->boxes[out_piece->box].min[axis] / 16;
        out_piece->max[axis] = (float)pieces->boxes[out_piece->box].max[axis] / 16;
    }
    return true;
}

/* Whether one of the pieces that are left fills the cell. */
bool ashlari_cell_obstacles_fill_cell(ashlari_cell_obstacles pieces);

#endif
