/* The materials of a block game: liquids with levels, models, and blocks that stand in water. */
#ifndef TESTS_BLOCK_SET_H
#define TESTS_BLOCK_SET_H

#include "support/support.h"

/* Offsets from the set's first id. It must never change: old files hold it. */
enum {
    SET_STONE,
    SET_GLASS,
    SET_KELP,       /* Two crossed two-sided quads, in water. Its id is below its liquid's. */
    SET_WATER,      /* 14 sixteenths high. */
    SET_STREAM,     /* The same liquid, 9 high. */
    SET_TRICKLE,    /* And 2 high. */
    SET_FULL_WATER, /* The same liquid, as a plain cube. */
    SET_LAVA,       /* Another liquid, 12 high, which glows. */
    SET_FLOWER,     /* Kelp's model, dry. */
    SET_RUG,        /* A quad on top, and one underneath that the cell below hides. */
    SET_WET_SLAB,   /* The lower half of a cell, in water. */
    SET_WET_LEAVES, /* A cut-out cube, in the plain water. */
    SET_FENCE,      /* A post with a tall collision box, a turned texture and no opacity. */
    SET_WET_STAIR,  /* Four variants, in water. */
    SET_COUNT = SET_WET_STAIR + 4
};

/* The axis of a world that plays the part of `axis` in one with Y up. */
static inline int set_axis(ashlar_up up, int axis) {
    return up == ASHLAR_UP_Z ? (axis + 1) % 3 : axis;
}

/* Defines the set, in one edit. */
void define_block_set(ashlar_world *world, ashlar_material_id first);

/* Whether two materials have the same fields and quads, whatever the id of their liquid. */
bool materials_match(const ashlar_material *a, const ashlar_material *b);

#endif
