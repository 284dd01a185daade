/* Seeded worlds of cubes, partial shapes and unknown chunks, each beside its dense array. */
#ifndef TESTS_COLLIDE_JUMBLE_H
#define TESTS_COLLIDE_JUMBLE_H

#include "support/model.h"

enum {
    STONE = 1,
    GLASS,
    WATER,
    FORCE_FIELD, /* In FIELD_LAYER alone. */
    SLAB,
    WOODEN_SLAB,
    TOP_SLAB,
    STAIR,
    PLATE,
    POST,
    HALVES,    /* Two boxes that fill the cell together. */
    ODD_BOXES, /* Random, and they may overlap. */
    FIRST_ORE, /* From here on ids are not defined, and so are plain cubes. */
    FIELD_LAYER = 1 << 9
};

typedef struct jumble {
    ashlar_world *world;
    model *dense;
    ashlar_material materials[FIRST_ORE + 1];
} jumble;

/* A world of `outside`, which may be ASHLAR_UNKNOWN, around an array of air from `first_chunk` on.
 * `random` shapes ODD_BOXES. */
void jumble_init(jumble *scene, test_random *random, const int32_t first_chunk[3],
                 ashlar_material_id outside, const ashlar_world_options *options);
void jumble_destroy(jumble *scene);

/* These change the array alone, within it. */
void jumble_fill(jumble *scene, const ashlar_box *cells, ashlar_material_id material);
void jumble_scatter(jumble *scene, test_random *random, const ashlar_box *cells, int32_t percent);
void jumble_forget(jumble *scene, const int32_t chunk[3]);

/* Any material but air and the later ores. */
ashlar_material_id jumble_random_material(test_random *random);

/* Copies the array into the world, and takes a snapshot. */
ashlar_snapshot *jumble_publish(jumble *scene);

/* The boxes with which `material` stops `layers`. Unknown space is a cube. */
uint32_t jumble_boxes(const jumble *scene, ashlar_material_id material, ashlar_layers layers,
                      const ashlar_material_box **out_boxes);

#endif
