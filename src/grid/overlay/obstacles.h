/* A cell's obstacles are the AABBs in it that block a query: first the boxes of its material, then
 * its liquid, then the parts of objects that overlap it. A box of the material may rise above the
 * cell (grid/material/collision.h). All queries list them with ashlari_obstacles_at() of
 * grid/snapshot/obstacles.h, and so agree on what is solid. */
#ifndef ASHLARI_GRID_OVERLAY_OBSTACLES_H
#define ASHLARI_GRID_OVERLAY_OBSTACLES_H

#include "grid/material/table.h"
#include "grid/overlay/view.h"

/* A collision filter. Unknown cells are full cubes that block every query. */
typedef struct ashlari_filter {
    const ashlari_material_table *materials;
    ashlar_layers layers;
    const ashlar_overlay_id *ignored;
    size_t ignored_count;
    ashlar_overlay_id also_ignored; /* Or 0. The mover adds the ground that carries a body. */
    bool skips_ground; /* Cells of ground have no obstacle, since triangles stand for them. */
} ashlari_filter;

typedef struct ashlari_cell_obstacle {
    float min[3]; /* From the cell's corner, in multiples of 2^-16. */
    float max[3];
    ashlar_overlay_id overlay;
    ashlar_material_id material;
    uint8_t box; /* Its index among the material's boxes. */
} ashlari_cell_obstacle;

/* The obstacles that a cell has from its material: those from `next` to `count`. */
typedef struct ashlari_material_obstacles {
    const ashlar_material_box *boxes; /* NULL for a cube. */
    uint32_t next;
    uint32_t count;
    ashlar_material_id material;
    /* Unless it is air, the last obstacle is of this material, and is `filling`. It is the cell's
     * liquid, or unknown space that may hold a tall box. */
    ashlar_material_id filler;
    ashlar_material_box filling;
    ashlar_overlay_id overlay; /* The overlay that gave the cell its material, or 0. */
} ashlari_material_obstacles;

/* An iterator over a cell's obstacles. */
typedef struct ashlari_cell_obstacles {
    ashlari_material_obstacles own;
    const ashlari_patch
        *patch; /* NULL unless an overlay overlaps the cell. Only then are the fields below set. */
    const ashlari_filter *filter;
    uint32_t cell_index;
    ashlar_overlay_id last_object; /* The last that was looked at, or 0. */
} ashlari_cell_obstacles;

ASHLARI_INLINE bool ashlari_filter_stops(const ashlari_filter *filter,
                                         ashlar_material_id material) {
    return (ashlari_traits_of(filter->materials, material)->layers & filter->layers) != 0 ||
           material == ASHLAR_UNKNOWN;
}

ASHLARI_INLINE bool ashlari_filter_ignores(const ashlari_filter *filter, ashlar_overlay_id id) {
    for (size_t i = 0; i < filter->ignored_count; i++) {
        if (filter->ignored[i] == id) return true;
    }
    return id == filter->also_ignored;
}

/* A conservative test: false means that no cell of `view` has an obstacle. */
bool ashlari_filter_finds_any(const ashlari_filter *filter, ashlari_view view);

/* The overlay that gives a cell its material, among those that the filter does not ignore, or
 * NULL. */
const ashlari_overlay *ashlari_filter_find_cover(const ashlari_filter *filter,
                                                 const ashlari_patch *patch, uint32_t cell_index);

/* Lists the boxes of a material that is not a plain cube, if they are on `layers`. */
ASHLARI_INLINE void ashlari_obstacles_set_boxes(ashlari_material_obstacles *own,
                                                const ashlari_collision *collision,
                                                ashlar_layers layers) {
    own->boxes = collision->boxes;
    own->count = collision->layers & layers ? collision->box_count : 0;
}

ASHLARI_INLINE void ashlari_obstacles_add_filler(ashlari_material_obstacles *own,
                                                 ashlar_material_id filler, ashlar_up up,
                                                 uint32_t height) {
    ASHLARI_ASSERT(filler != ASHLAR_AIR && height > 0);
    own->filler = filler;
    own->filling = ashlari_filling_box(up, height);
    own->count++;
}

/* Whether the cell is simply a solid cube, with no overlay. */
ASHLARI_INLINE bool ashlari_cell_obstacles_are_a_cube(const ashlari_cell_obstacles *obstacles) {
    const ashlari_material_obstacles *own = &obstacles->own;
    return own->count == 1 && !own->boxes && own->filler == ASHLAR_AIR && !obstacles->patch;
}

ASHLARI_INLINE ashlari_cell_obstacle ashlari_cube_obstacle(ashlar_material_id material) {
    return (ashlari_cell_obstacle){.max = {1, 1, 1}, .material = material};
}

ASHLARI_INLINE void ashlari_material_obstacles_next(ashlari_material_obstacles *own,
                                                    ashlari_cell_obstacle *out_obstacle) {
    ASHLARI_ASSERT(own->next < own->count);
    const uint32_t index = own->next++;
    const bool is_filler = own->filler != ASHLAR_AIR && own->next == own->count;
    *out_obstacle = ashlari_cube_obstacle(is_filler ? own->filler : own->material);
    out_obstacle->overlay = own->overlay;
    if (!is_filler && !own->boxes) return;
    const ashlar_material_box box = is_filler ? own->filling : own->boxes[index];
    out_obstacle->box = (uint8_t)(is_filler ? 0 : index);
    for (int axis = 0; axis < 3; axis++) {
        out_obstacle->min[axis] = (float)box.min[axis] / 16;
        out_obstacle->max[axis] = (float)box.max[axis] / 16;
    }
}

/* Clips an object's box, given in ASHLARI_OBJECT_STEPS, to a cell that it overlaps. */
ASHLARI_INLINE ashlari_cell_obstacle ashlari_object_obstacle(ashlar_material_id material,
                                                             ashlar_overlay_id id,
                                                             const int64_t min[3],
                                                             const int64_t max[3],
                                                             const int32_t cell[3]) {
    ashlari_cell_obstacle obstacle = ashlari_cube_obstacle(material);
    obstacle.overlay = id;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t corner = (int64_t)cell[axis] * ASHLARI_OBJECT_STEPS;
        if (min[axis] > corner)
            obstacle.min[axis] = (float)(min[axis] - corner) / ASHLARI_OBJECT_STEPS;
        if (max[axis] < corner + ASHLARI_OBJECT_STEPS)
            obstacle.max[axis] = (float)(max[axis] - corner) / ASHLARI_OBJECT_STEPS;
    }
    return obstacle;
}

bool ashlari_cell_obstacles_next_object(ashlari_cell_obstacles *obstacles,
                                        ashlari_cell_obstacle *out_obstacle);

static inline bool ashlari_cell_obstacles_next(ashlari_cell_obstacles *obstacles,
                                               ashlari_cell_obstacle *out_obstacle) {
    if (obstacles->own.next == obstacles->own.count)
        return obstacles->patch && ashlari_cell_obstacles_next_object(obstacles, out_obstacle);
    ashlari_material_obstacles_next(&obstacles->own, out_obstacle);
    return true;
}

#endif
