/* The game's materials. */
#ifndef SANDBOX_GAME_BLOCKS_H
#define SANDBOX_GAME_BLOCKS_H

#include <ashlar/edit.h>

enum {
    STONE = 1,
    SOIL,
    GRASS,
    SAND,
    SNOW,
    ORE,
    WATER,
    LOG,
    LEAVES,
    NEEDLES,
    POPPY,
    DAISY,
    PLANKS,
    BRICKS,
    PLASTER,
    GLASS,
    SLAB,
    DOOR,
    /* Each of these has four turns. */
    STAIRS, /* They rise toward +X, -Z, -X and +Z. */
    ROOF = STAIRS + 4,
    WET_STAIRS = ROOF + 4,
    FENCE = WET_STAIRS + 4,   /* It runs along Z, X, Z and X. */
    FENCE_CORNER = FENCE + 4, /* Its rails lead to +X and +Z, and so on counter-clockwise. */

    TALL_GRASS = FENCE_CORNER + 4,
    KELP,
    POST,
    PAVING,
    LANTERN,
    RED_LAMP,
    GREEN_LAMP,
    BLUE_LAMP,
    AMETHYST,
    BERYL,
    /* These are of the smooth world. */
    MEADOW,
    EARTH,
    ROCK,
    BEACH,
    FROST,
    CROWN,
    FIRST_VOX_COLOR = 256
};

void blocks_define(ashlar_edit *edit);

#endif
