#include "demo/landscape.h"

#include "common/random.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

/* In cells. The land runs from -HALF_SIDE up to HALF_SIDE, and the castle stands at its centre. */
enum { HALF_SIDE = 56, WATER_HEIGHT = 16, COURT_HEIGHT = 22, WALL_REACH = 17, MAX_HEIGHT = 48 };

enum { ROCK = 1, SOIL, SAND, GRASS, MEADOW, WATER, BARK, LEAVES, AUTUMN, STONE, OLD_STONE, ROOF };

static const uint8_t colors[][4] = {
    [ROCK] = {122, 118, 120, 255},      [SOIL] = {134, 96, 66, 255},
    [SAND] = {226, 208, 156, 255},      [GRASS] = {112, 164, 72, 255},
    [MEADOW] = {126, 174, 78, 255},     [WATER] = {56, 164, 220, 140},
    [BARK] = {96, 68, 48, 255},         [LEAVES] = {58, 124, 66, 255},
    [AUTUMN] = {222, 150, 52, 255},     [STONE] = {222, 212, 192, 255},
    [OLD_STONE] = {198, 188, 170, 255}, [ROOF] = {186, 78, 60, 255},
};

static void define_materials(ashlar_edit *edit) {
    for (int id = ROCK; id <= ROOF; id++) {
        const uint8_t *color = colors[id];
        const ashlar_material material = {
            .struct_size = sizeof material,
            .pass = color[3] < 255 ? ASHLAR_PASS_TRANSLUCENT : ASHLAR_PASS_OPAQUE,
            .nav_flags = id == WATER ? ASHLAR_NAV_SWIM : 0,
            .layers = id == WATER ? ASHLAR_LAYER_RAY | ASHLAR_LAYER_LIQUID : 0,
            .color = {color[0], color[1], color[2], color[3]}};
        ashlar_edit_set_material(edit, (ashlar_material_id)id, &material);
    }
}

/* 1 at the centre, fading to nothing at about twice the radius. */
static double mound(int32_t x, int32_t z, double radius) {
    return exp(-(x * x + z * z) / (radius * radius));
}

/* The number of solid cells in a column. */
static int32_t height_at(int32_t x, int32_t z) {
    const double ripples = 1.4 * sin(x * 0.13 + 1) * cos(z * 0.11) + 0.8 * sin(x * 0.07 + z * 0.19);
    const double hills = 17 * mound(x + 44, z + 42, 24) + 9 * mound(x - 30, z + 52, 20);
    const double lake = 12 * mound(x - 46, z - 40, 25) + 7 * mound(x - 8, z - 58, 18);
    const double wild = 20 + ripples + hills - lake;
    const double court = fmin(1, 2.6 * mound(x, z, 26));
    return (int32_t)lround(wild + (COURT_HEIGHT - wild) * court);
}

static ashlar_material_id ground_at(int32_t x, int32_t y, int32_t z, int32_t height) {
    const int32_t depth = height - 1 - y;
    if (depth < 0) return y < WATER_HEIGHT ? WATER : ASHLAR_AIR;
    if (depth > 4 + (random_at(x, 0, z) < 0.4)) return ROCK;
    if (height <= WATER_HEIGHT + 1) return SAND;
    if (depth > 0) return SOIL;
    return random_at(x / 2, 1, z / 2) < 0.3 ? MEADOW : GRASS;
}

static void build_ground(ashlar_edit *edit) {
    for (int32_t z = -HALF_SIDE; z < HALF_SIDE; z++) {
        for (int32_t x = -HALF_SIDE; x < HALF_SIDE; x++) {
            const int32_t height = height_at(x, z);
            ashlar_material_id column[MAX_HEIGHT];
            for (int32_t y = 0; y < MAX_HEIGHT; y++) column[y] = ground_at(x, y, z, height);
            const ashlar_box cells = {{x, 0, z}, {x, MAX_HEIGHT - 1, z}};
            ashlar_edit_write_cells(edit, &cells, column, NULL);
        }
    }
}

static void plant_tree(ashlar_edit *edit, int32_t x, int32_t z) {
    const int32_t foot = height_at(x, z);
    const int32_t crown = foot + 5 + (int32_t)(3 * random_at(x, 2, z));
    const double radius = 3.1 + 1.3 * random_at(x, 3, z);
    ashlar_edit_fill_box(edit, &(ashlar_box){{x, foot, z}, {x, crown, z}}, BARK);
    ashlar_edit_fill_sphere(edit, (double[]){x + 0.5, crown + 1, z + 0.5}, radius,
                            random_at(x, 4, z) < 0.25 ? AUTUMN : LEAVES);
}

static void plant_woods(ashlar_edit *edit) {
    enum { PLOT = 12, MARGIN = 5 };
    for (int32_t row = MARGIN - HALF_SIDE; row < HALF_SIDE - 2 * MARGIN; row += PLOT) {
        for (int32_t column = MARGIN - HALF_SIDE; column < HALF_SIDE - 2 * MARGIN; column += PLOT) {
            const int32_t x = column + (int32_t)(6 * random_at(column, 5, row));
            const int32_t z = row + (int32_t)(6 * random_at(column, 6, row));
            const bool hides_castle = x > -28 && z > -28 && x + z < 70 && abs(x - z) < 56;
            if (!hides_castle && height_at(x, z) > WATER_HEIGHT + 1 && random_at(x, 7, z) < 0.75) {
                plant_tree(edit, x, z);
            }
        }
    }
}

/* Brickwork: each block is two cells long, and each row is offset by half a block. */
static void lay_stone(ashlar_edit *edit, int32_t x, int32_t y, int32_t z) {
    const bool old = random_at((x + y + 256) / 2, y, (z + y + 256) / 2) < 0.35;
    ashlar_edit_set_cell(edit, (int32_t[]){x, y, z}, old ? OLD_STONE : STONE);
}

/* A hollow square of walls around (cx, cz), with battlements and rows of windows. */
static void build_walls(ashlar_edit *edit, int32_t cx, int32_t cz, int32_t reach, int32_t height) {
    for (int32_t z = -reach; z <= reach; z++) {
        for (int32_t x = -reach; x <= reach; x++) {
            const int32_t out = abs(x) > abs(z) ? abs(x) : abs(z);
            const int32_t along = abs(x) + abs(z) - out;
            if (out < reach - 2) continue;
            const bool merlon = out == reach && (reach - along) % 4 < 2;
            for (int32_t y = -4; y < height + 2 * merlon; y++) {
                const bool window =
                    y > 10 && y < height - 2 && y % 7 > 3 && along % 4 == 0 && along < reach - 2;
                if (!window) lay_stone(edit, cx + x, COURT_HEIGHT + y, cz + z);
            }
        }
    }
}

static void build_roof(ashlar_edit *edit, int32_t x, int32_t z, int32_t reach, int32_t height) {
    for (int32_t y = COURT_HEIGHT + height; reach >= 0; reach--, y += 2) {
        const ashlar_box tier = {{x - reach, y, z - reach}, {x + reach, y + 1, z + reach}};
        ashlar_edit_fill_box(edit, &tier, ROOF);
    }
}

static void build_castle(ashlar_edit *edit) {
    build_walls(edit, 0, 0, WALL_REACH, 10);
    build_walls(edit, -3, -3, 8, 24);
    build_roof(edit, -3, -3, 6, 23);
    for (int corner = 0; corner < 4; corner++) {
        const int32_t x = corner & 1 ? WALL_REACH : -WALL_REACH;
        const int32_t z = corner & 2 ? WALL_REACH : -WALL_REACH;
        build_walls(edit, x, z, 4, 17);
        build_roof(edit, x, z, 5, 17);
    }
    for (int32_t x = -3; x <= 3; x++) {
        const ashlar_box arch = {{x, COURT_HEIGHT, WALL_REACH - 2},
                                 {x, COURT_HEIGHT + 6 - x * x / 4, WALL_REACH}};
        ashlar_edit_fill_box(edit, &arch, ASHLAR_AIR);
    }
}

void landscape_build(ashlar_edit *edit) {
    define_materials(edit);
    build_ground(edit);
    plant_woods(edit);
    build_castle(edit);
}
