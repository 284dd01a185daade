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
    STAIRS,            /* Four turns, which rise toward +X, -Z, -X and +Z. */
    ROOF = STAIRS + 4, /* The same. */
    FIRST_VOX_COLOR = 256
};

void blocks_define(ashlar_edit *edit);

#endif
