#include "sandbox/game/landmarks.h"

#include "common/random.h"
#include "sandbox/game/blocks.h"

#include <stdlib.h>

static void paint_disc(canvas *c, int32_t x, int32_t y, int32_t z, double radius, int material) {
    for (int dz = -TREE_RADIUS; dz <= TREE_RADIUS; dz++) {
        for (int dx = -TREE_RADIUS; dx <= TREE_RADIUS; dx++) {
            if (dx * dx + dz * dz <= radius * radius - 2 * random_at(x + dx, y, z + dz) ||
                !(dx | dz))
                canvas_set(c, x + dx, y, z + dz, material);
        }
    }
}

void paint_oak(canvas *c, int32_t x, int32_t y, int32_t z, double size) {
    static const double radii[] = {2.6, 3.4, 3.4, 2.8, 1.9};
    const int trunk = 4 + (int)(3 * size);
    for (int up = 0; up < 5; up++) paint_disc(c, x, y + trunk + up, z, radii[up], LEAVES);
    for (int up = 0; up < trunk; up++) canvas_set(c, x, y + up, z, LOG);
}

void paint_fir(canvas *c, int32_t x, int32_t y, int32_t z, double size) {
    const int crown = 7 + (int)(4 * size);
    for (int down = 0; down < crown; down++)
        paint_disc(c, x, y + 2 + crown - down, z, 0.6 + 0.24 * down + 0.8 * (down % 2), NEEDLES);
    for (int up = 0; up < 3; up++) canvas_set(c, x, y + up, z, LOG);
}

/* The material at an offset from the middle of the cottage's floor. */
static int cottage_cell(int x, int y, int z) {
    const int roof = 8 - abs(z);
    if (y == roof) return z == 0 ? SLAB : z > 0 ? ROOF + 1 : ROOF + 3;
    if (y == 0 && z == 4 && abs(x) <= 1) return STAIRS + 1;
    if (y == 1 && z == 2 && abs(x) == 3) return POST;
    if (y == 2 && z == 2 && abs(x) == 3) return LANTERN;
    if (y > roof || abs(x) > 4 || abs(z) > 3) return ASHLAR_AIR;
    const int walls = (abs(x) == 4) + (abs(z) == 3);
    if (y == 0) return walls ? BRICKS : PLANKS;
    if (walls == 0 || (x == 0 && z == 3 && y <= 2)) return ASHLAR_AIR;
    if (walls == 2 || y == 4) return LOG;
    if (y > 4) return PLANKS;
    return y >= 2 && (abs(x) == 2 || abs(z) <= 1) ? GLASS : PLASTER;
}

void paint_cottage(canvas *c, int32_t x, int32_t y, int32_t z) {
    for (int i = 0; i < 11 * 9 * 9; i++) {
        const int dx = i % 11 - 5;
        const int dz = i / 11 % 9 - 4;
        const int material = cottage_cell(dx, i / 99, dz);
        if (material != ASHLAR_AIR) canvas_set(c, x + dx, y + i / 99, z + dz, material);
    }
    for (int up = 5; up < 10; up++) canvas_set(c, x - 2, y + up, z - 1, BRICKS);
    const int door = canvas_index(c, x, y + 1, z + 3);
    if (door < 0) return;
    c->has_door = true;
    c->door = (door_record){.cell = {door & 15, door >> 4 & 15, (uint8_t)(door >> 8)}};
}

static void paint_lamp_post(canvas *c, int32_t x, int32_t y, int32_t z, int height, int lamp) {
    for (int up = 0; up < height; up++) canvas_set(c, x, y + up, z, POST);
    canvas_set(c, x, y + height, z, lamp);
}

/* Stairs lead down into it from the east. */
static void paint_pond(canvas *c, int32_t x, int32_t y, int32_t z) {
    for (int i = 0; i < 7 * 7; i++) {
        const int dx = i % 7 - 3;
        const int dz = i / 7 - 3;
        const int ring = dx * dx + dz * dz;
        if (ring > 13) continue;
        const bool is_stair = dx >= 2 && abs(dz) <= 1;
        const bool has_kelp = random_at(x + dx, y, z + dz) < 0.3;
        const int depth = ring > 8 ? 1 : 2;
        canvas_set(c, x + dx, y, z + dz, ASHLAR_AIR);
        canvas_set(c, x + dx, y - 1, z + dz, WATER);
        canvas_set(c, x + dx, y - depth, z + dz, is_stair ? WET_STAIRS : has_kelp ? KELP : WATER);
        canvas_set(c, x + dx, y - depth - 1, z + dz, PAVING);
    }
    canvas_set(c, x - 1, y - 2, z, PAVING);
    canvas_set(c, x - 1, y - 1, z, PAVING);
    canvas_set(c, x - 1, y, z, BLUE_LAMP);
}

static void paint_flower_bed(canvas *c, int32_t x, int32_t y, int32_t z) {
    static const int corner_turns[2][2] = {{0, 3}, {1, 2}}; /* By z > 0 and x > 0. */
    for (int i = 0; i < 5 * 9; i++) {
        const int dx = i % 5 - 2;
        const int dz = i / 5 - 4;
        const int flower = (dx + dz) % 2 ? POPPY : DAISY;
        const int side = abs(dx) == 2 ? FENCE : abs(dz) == 4 ? FENCE + 1 : flower;
        const bool is_corner = abs(dx) == 2 && abs(dz) == 4;
        canvas_set(c, x + dx, y, z + dz,
                   is_corner ? FENCE_CORNER + corner_turns[dz > 0][dx > 0] : side);
    }
    paint_lamp_post(c, x, y, z + 2, 1, RED_LAMP);
}

void paint_garden(canvas *c, int32_t x, int32_t y, int32_t z) {
    for (int i = 0; i < 3 * 11; i++) {
        canvas_set(c, x + i % 3 - 1, y - 1, z + 4 + i / 3, PAVING);
        canvas_set(c, x + i % 3 - 1, y, z + 4 + i / 3, ASHLAR_AIR);
    }
    paint_lamp_post(c, x + 3, y, z + 6, 2, LANTERN);
    paint_lamp_post(c, x - 9, y, z - 6, 2, GREEN_LAMP);
    paint_pond(c, x - 11, y, z + 7);
    paint_flower_bed(c, x + 11, y, z + 1);
}
