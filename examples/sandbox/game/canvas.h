/* A chunk that is being generated. Cells painted outside it are clipped, so a tree on a border is
 * painted once for each chunk that it or its shadow reaches. */
#ifndef SANDBOX_GAME_CANVAS_H
#define SANDBOX_GAME_CANVAS_H

#include "sandbox/game/doors.h"

enum { SHADOW_LENGTH = 10, DAYLIGHT = 255, SHADOW = 150 };

typedef struct canvas {
    int32_t origin[3];
    ashlar_material_id cells[ASHLAR_CHUNK_CELLS];
    uint8_t light[ASHLAR_CHUNK_CELLS];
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

/* Sets a cell, and bakes its shadow. */
static inline void canvas_put(canvas *c, int32_t x, int32_t y, int32_t z, int material) {
    canvas_set(c, x, y, z, material);
    for (int down = 1; down <= SHADOW_LENGTH; down++) {
        const int index = canvas_index(c, x - down * 5 / 8, y - down, z - down * 3 / 8);
        if (index >= 0 && c->light[index] > SHADOW) c->light[index] = SHADOW;
    }
}

#endif
