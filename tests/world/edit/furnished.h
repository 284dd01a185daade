/* Seeded worlds with doors and objects, each beside a plain list of the boxes that they add up to.
 */
#ifndef TESTS_WORLD_FURNISHED_H
#define TESTS_WORLD_FURNISHED_H

#include "world/host.h"

enum { STONE = 1, GLASS, SLAB, WOOD };

/* All lies within this many cells of the origin, where eight chunks meet. Beyond is air. */
enum { ROOM = 10, ROOM_CELLS = 8 * ROOM * ROOM * ROOM, FURNITURE = 12 };

/* A box within one cell. */
typedef struct part {
    int32_t cell[3];
    ashlar_material_box box;
    ashlar_material_id material;
    ashlar_overlay_id overlay;
    bool of_object;
} part;

typedef struct furnished {
    test_random random;
    ashlar_world *world;
    ashlar_material_id stored[ROOM_CELLS];
    ashlar_overlay overlays[FURNITURE]; /* Objects end at sixteenths. */
    ashlar_overlay_id ids[FURNITURE];   /* 0 where there is none. */
    ashlar_overlay_id ignored[3];
    size_t ignored_count;
    part parts[4 * ROOM_CELLS];
    size_t part_count;
} furnished;

/* An empty world of air that knows the materials, and derives meshes and colliders. */
ashlar_world *furnished_new_world(ashlar_simd simd);

furnished *furnished_create(uint64_t seed, ashlar_simd simd);
void furnished_destroy(furnished *scene);

/* One edit that adds, moves, toggles and removes overlays, and changes cells. */
void furnished_change(furnished *scene);

/* Chooses some overlays to ignore. */
void furnished_ignore_some(furnished *scene);

/* The material of a cell, and the door that gives it that. `out_door` may be NULL. */
ashlar_material_id furnished_cell(const furnished *scene, const int32_t cell[3],
                                  ashlar_overlay_id *out_door);

/* Fills `parts` with what stops `layers`. */
void furnished_list_parts(furnished *scene, ashlar_layers layers);

static inline double part_low(const part *solid, int axis) {
    return solid->cell[axis] + solid->box.min[axis] / 16.0;
}

static inline double part_high(const part *solid, int axis) {
    return solid->cell[axis] + solid->box.max[axis] / 16.0;
}

#endif
