#include "sandbox/game/terrain.h"

#include "sandbox/game/blocks.h"
#include "sandbox/game/landmarks.h"
#include "sandbox/game/noise.h"

#include <stdlib.h>

enum { SEA_BED = -7, PEAKS = 72, TREE_LINE = 30, SNOW_LINE = 42, TREE_SPACING = 8, YARD = 14 };

static int32_t round_down(int32_t value, int32_t step) {
    return value - (value % step + step) % step;
}

static int32_t nearest_cottage(int32_t x_or_z) {
    return round_down(x_or_z, COTTAGE_SPACING) + COTTAGE_PLACE;
}

static double distance_to_cottage(int32_t x, int32_t z) {
    const int32_t dx = x - nearest_cottage(x);
    const int32_t dz = z - nearest_cottage(z);
    return sqrt(dx * dx + dz * dz);
}

int32_t terrain_height(int32_t x, int32_t z) {
    const double continent = noise_2d(x / 110.0, 3, z / 110.0);
    const double hills = noise_2d(x / 37.0, 11, z / 37.0) + 0.3 * noise_2d(x / 13.0, 12, z / 13.0);
    const double height = 26 * continent - 15 + hills * (9 + 36 * smoothstep(0.55, 1, continent));
    const double wild = smoothstep(YARD, 6 * YARD, distance_to_cottage(x, z));
    return (int32_t)floor(mix(2.5, fmax(height, SEA_BED), wild));
}

/* Positive inside a cave. Caves lie where two noise fields are both near 0.5, which makes winding
 * tubes. One system opens in the hillsides, and a wider one lies deep under the sea bed. */
static double cave_density(int32_t x, int32_t y, int32_t z) {
    const double width =
        0.14 * smoothstep(-18, -26, y) * smoothstep(-66, -56, y) + 0.08 * smoothstep(4, 10, y);
    const double a = noise_3d(x / 23.0, y / 14.0 + 100, z / 23.0) - 0.5;
    const double b = noise_3d(x / 19.0 + 0.5, y / 17.0 + 200, z / 19.0 + 0.5) - 0.5;
    return width - 0.02 - sqrt(a * a + b * b);
}

static int ground_at(int32_t x, int32_t y, int32_t z, int32_t height) {
    const int32_t depth = height - 1 - y;
    if (depth < 0) return y < 0 ? WATER : ASHLAR_AIR;
    if (depth > 3) return random_at(x >> 1, y >> 1, z >> 1) < 0.012 ? ORE : STONE;
    const double altitude = height + 5 * random_at(x, 0, z);
    if (altitude > TREE_LINE + 5) return depth == 0 && altitude > SNOW_LINE ? SNOW : STONE;
    if (height <= 1) return SAND;
    return depth == 0 ? GRASS : SOIL;
}

static void paint_column(canvas *c, int32_t x, int32_t z) {
    const bool deep = c->origin[1] + 32 < SEA_BED;
    const int32_t height = deep ? SEA_BED : terrain_height(x, z);
    for (int32_t y = c->origin[1]; y < c->origin[1] + 16; y++)
        canvas_set(c, x, y, z, ground_at(x, y, z, height));
    const double roll = random_at(x, 1, z);
    if (roll > 0.16 || canvas_index(c, x, height, z) < 0 || cave_density(x, height - 1, z) > -0.03)
        return;
    if (height < -1 && roll < 0.08) canvas_set(c, x, height, z, KELP);
    if (ground_at(x, height - 1, z, height) == GRASS)
        canvas_set(c, x, height, z, roll < 0.015 ? POPPY : roll < 0.035 ? DAISY : TALL_GRASS);
}

/* The cave density is sampled every four cells, and interpolated trilinearly. */
static void carve_caves(canvas *c) {
    double samples[125];
    bool any = false;
    for (int i = 0; i < 125; i++) {
        samples[i] = cave_density(c->origin[0] + i % 5 * 4, c->origin[1] + i / 5 % 5 * 4,
                                  c->origin[2] + i / 25 * 4);
        any |= samples[i] > 0;
    }
    for (int i = 0; any && i < ASHLAR_CHUNK_CELLS; i++) {
        const double *s = &samples[(i >> 2 & 3) + 5 * (i >> 6 & 3) + 25 * (i >> 10)];
        const double u = (i & 3) / 4.0;
        const double v = (i >> 4 & 3) / 4.0;
        const double front = mix(mix(s[0], s[1], u), mix(s[5], s[6], u), v);
        const double back = mix(mix(s[25], s[26], u), mix(s[30], s[31], u), v);
        if (mix(front, back, (i >> 8 & 3) / 4.0) > 0) c->cells[i] = ASHLAR_AIR;
    }
}

/* They grow on the floors of deep caves, and light them. */
static void grow_crystals(canvas *c) {
    const int32_t *o = c->origin;
    const ashlar_material_id kind = random_at(o[0], o[1], o[2]) < 0.5 ? AMETHYST : BERYL;
    for (int i = 0; i < ASHLAR_CHUNK_CELLS; i++) {
        if (i / 16 % 16 > 0 && c->cells[i] == ASHLAR_AIR && c->cells[i - 16] == STONE &&
            random_at(o[0] + i, o[1], o[2]) < 0.015)
            c->cells[i] = kind;
    }
}

/* The ground is divided into squares of TREE_SPACING cells, each with at most one tree. */
static void plant_tree(canvas *c, int32_t x, int32_t z) {
    if (random_at(x, 2, z) > 1.5 * noise_2d(x / 50.0, 4, z / 50.0) - 0.25) return;
    const double size = random_at(x, 5, z);
    x += (int32_t)(5 * random_at(x, 6, z));
    z += (int32_t)(5 * random_at(x, 7, z));
    const int32_t y = terrain_height(x, z);
    if (y < 2 || y > TREE_LINE || y > c->origin[1] + 16 || y + LANDMARK_HEIGHT < c->origin[1] ||
        distance_to_cottage(x, z) < YARD + 10 || cave_density(x, y - 1, z) > -0.03)
        return;
    (y + 12 * size > 15 ? paint_fir : paint_oak)(c, x, y, z, size);
}

static void paint_landmarks(canvas *c) {
    const int32_t *o = c->origin;
    for (int32_t z = o[2] - TREE_SPACING; z < o[2] + 16 + TREE_RADIUS; z += TREE_SPACING) {
        for (int32_t x = o[0] - TREE_SPACING; x < o[0] + 16 + TREE_RADIUS; x += TREE_SPACING)
            plant_tree(c, x, z);
    }
    const int32_t x = nearest_cottage(o[0]);
    const int32_t z = nearest_cottage(o[2]);
    if (abs(x - o[0]) < 32 && abs(z - o[2]) < 32) {
        paint_garden(c, x, terrain_height(x, z), z);
        paint_cottage(c, x, terrain_height(x, z), z);
    }
}

ashlar_status terrain_make_chunk(const ashlar_world *world, const int32_t chunk[3],
                                 ashlar_chunk **out_chunk) {
    canvas c = {.origin = {16 * chunk[0], 16 * chunk[1], 16 * chunk[2]}};
    for (int i = 0; i < 256; i++) paint_column(&c, c.origin[0] + i % 16, c.origin[2] + i / 16);
    if (c.origin[1] < PEAKS) carve_caves(&c);
    if (c.origin[1] < -16) grow_crystals(&c);
    if (c.origin[1] >= -16 && c.origin[1] < PEAKS) paint_landmarks(&c);
    const ashlar_chunk_content content = {.struct_size = sizeof content,
                                          .cells = c.cells,
                                          .game_bytes = &c.door,
                                          .game_byte_count = c.has_door ? sizeof c.door : 0};
    return ashlar_chunk_create(world, &content, out_chunk);
}
