/* A small world with light, as a dense array, and its light by a plain flood.
 *
 * The ravine is a slot in endless rock, open to the air above. It is only four cells wide, across a
 * border of chunks, so that it can be flooded anew after each edit. */
#ifndef TESTS_WORLD_RAVINE_H
#define TESTS_WORLD_RAVINE_H

#include "support/support.h"

enum { ROCK = 1, GLASS, WATER, SLAB, RED_LAMP, TEAL_LAMP, RAVINE_MATERIALS };

enum {
    RAVINE_STACKS = 4, /* Along x. There are two along z. */
    RAVINE_LAYERS = 7,
    RAVINE_CHUNKS = 2 * RAVINE_STACKS * RAVINE_LAYERS,
    RAVINE_LENGTH = 16 * RAVINE_STACKS,
    RAVINE_DEPTH = 16 * RAVINE_LAYERS,
    RAVINE_FIRST_Z = 14,
    RAVINE_WIDTH = 4,
    /* With the air through which light may leave the ravine and come back. */
    RAVINE_HEIGHT = RAVINE_DEPTH + 8
};

typedef struct ravine_cells {
    uint8_t at[RAVINE_WIDTH][RAVINE_HEIGHT][RAVINE_LENGTH];
    uint8_t glass_opacity;
} ravine_cells;

typedef struct ravine_light {
    ashlar_light at[RAVINE_WIDTH][RAVINE_HEIGHT][RAVINE_LENGTH];
} ravine_light;

extern const ashlar_box ravine_chunks;

/* Gives an empty world the materials and the backgrounds. The ravine's stacks stay unknown up to
 * the sky. */
void ravine_surround(ashlar_world *world, int32_t sky_height);

void ravine_fill(ravine_cells *cells, const ashlar_box *box, uint8_t material);

/* A chunk of the ravine's stacks, for the caller to release. NULL is air. */
ashlar_chunk *ravine_make_chunk(const ravine_cells *cells, const ashlar_world *world,
                                const int32_t chunk[3]);

void ravine_flood(const ravine_cells *cells, ravine_light *out_light);

/* The cells of a chunk that are in the slot. */
ashlar_box ravine_part(const int32_t chunk[3]);

/* Whether `lights`, a dense array for the cells of `part`, is as in `light`. */
bool ravine_light_is(const ravine_light *light, const ashlar_box *part, const ashlar_light *lights);

#endif
