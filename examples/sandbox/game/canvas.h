/* A chunk that is being generated. Cells painted outside it are clipped, so a tree on a border is
 * painted once for each chunk that it reaches. */
#ifndef SANDBOX_GAME_CANVAS_H
#define SANDBOX_GAME_CANVAS_H

#include "sandbox/game/doors.h"

typedef struct canvas {
    int32_t origin[3];
    ashlar_material_id cells[ASHLAR_CHUNK_CELLS];
    bool has_door;
    door_record door;
} canvas;

/* The array index of a cell in world coordinates, or -1 if it is outside the chunk. */
static inline int canvas_index(const canvas *c, int32_t x, int32_t y, int32_t z) {
    x -= c->origin[0];
    y -= c->origin[1];
    z -= c->origin[2];
    return (x | y | z) & ~15 ? -1 : x + 16 * y + 256 * z;
}

static inline void canvas_set(canvas *c, int32_t x, int32_t y, int32_t z, int material) {
    const int index = canvas_index(c, x, y, z);
    if (index >= 0) c->cells[index] = (ashlar_material_id)material;
}

#endif
