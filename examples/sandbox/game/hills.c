/* A generator of smooth terrain gives each cell a material, and the signed distance from the cell's
 * centre to the surface. */
#include "sandbox/game/hills.h"

#include "sandbox/game/blocks.h"
#include "sandbox/game/canvas.h"
#include "sandbox/game/noise.h"

#include <ashlar/terrain.h>

enum { LOWEST = -16, HIGHEST = 80, TREE_LINE = 22, SNOW_LINE = 40, TREE_SPACING = 16 };

/* In cells. Farther from the surface, a density of 0 says "far", and costs no memory. */
static const double BAND = 3.9;

double hills_height(double x, double z) {
    const double continent = noise_2d(x / 120 + 0.3, 21, z / 120);
    const double rolling = noise_2d(x / 41, 22, z / 41) + 0.15 * noise_2d(x / 13, 23, z / 13);
    const double ridge = 1 - fabs(2 * noise_2d(x / 57, 24, z / 57) - 1);
    const double wild = 30 * continent - 16 + 11 * rolling +
                        44 * smoothstep(0.55, 0.95, continent) * (0.3 + 0.7 * ridge * ridge);
    /* The player starts on a dry and gentle knoll. */
    return mix(3 + 7 * rolling, fmax(wild, -9), smoothstep(24, 110, hypot(x, z))) +
           3.5 * (noise_2d(x / 15 + 0.5, 20, z / 15) - 0.5);
}

static double slope_at(double x, double z) {
    return hypot(hills_height(x + 0.5, z) - hills_height(x - 0.5, z),
                 hills_height(x, z + 0.5) - hills_height(x, z - 0.5));
}

static ashlar_material_id ground_at(double height, double slope, double depth) {
    if (depth > 4 || slope > 0.85) return ROCK;
    if (height > SNOW_LINE) return FROST;
    if (height < 1.5) return BEACH;
    return depth > 1.5 || slope > 0.7 ? EARTH : MEADOW;
}

/* `depths` are positive under the surface. */
static void paint_column(canvas *c, double *depths, int32_t x, int32_t z) {
    const double height = hills_height(x + 0.5, z + 0.5);
    const double slope = slope_at(x + 0.5, z + 0.5);
    for (int32_t y = c->origin[1]; y < c->origin[1] + 16; y++) {
        const int index = canvas_index(c, x, y, z);
        const double depth = depths[index] = (height - y - 0.5) / hypot(1, slope);
        c->cells[index] = depth > 0 ? ground_at(height, slope, depth) : y < 0 ? WATER : ASHLAR_AIR;
    }
}

/* A crown is part of the surface. A trunk is a partial shape, and so stays a block. */
static void plant_tree(canvas *c, double *depths, int32_t x, int32_t z) {
    if (random_at(x, 25, z) > 1.6 * noise_2d(x / 70.0, 26, z / 70.0) - 0.3) return;
    const double radius = 2.2 + random_at(x, 27, z);
    x += (int32_t)(9 * random_at(x, 28, z));
    z += (int32_t)(9 * random_at(x, 29, z));
    const double ground = hills_height(x + 0.5, z + 0.5);
    if (ground < 2 || ground > TREE_LINE || slope_at(x, z) > 0.5 || hypot(x, z) < 12) return;
    const double middle = ground + 2.5 + radius;
    if (middle + radius + BAND < c->origin[1] || ground - 1 > c->origin[1] + 16) return;
    for (int32_t y = (int32_t)ceil(ground - 0.5); y < middle; y++) canvas_set(c, x, y, z, POST);
    for (int i = 0; i < ASHLAR_CHUNK_CELLS; i++) {
        const int32_t at[3] = {c->origin[0] + i % 16, c->origin[1] + i / 16 % 16,
                               c->origin[2] + i / 256};
        const double dx = at[0] - x, dy = at[1] + 0.5 - middle, dz = at[2] - z;
        const double depth = radius - sqrt(dx * dx + dy * dy + dz * dz);
        if (depth <= depths[i]) continue;
        depths[i] = depth;
        if (depth > 0) c->cells[i] = CROWN;
    }
}

static int8_t density_of(double depth) {
    if (fabs(depth) > BAND) return 0;
    const int density = (int)fmax(round(fabs(depth) * ASHLAR_DENSITY_PER_CELL), 1);
    return (int8_t)(depth > 0 ? density : -density);
}

ashlar_status hills_make_chunk(const ashlar_world *world, const int32_t chunk[3],
                               ashlar_chunk **out_chunk) {
    canvas c = {.origin = {16 * chunk[0], 16 * chunk[1], 16 * chunk[2]}};
    int8_t densities[ASHLAR_CHUNK_CELLS] = {0};
    if (c.origin[1] < LOWEST) {
        for (int i = 0; i < ASHLAR_CHUNK_CELLS; i++) c.cells[i] = ROCK;
    } else if (c.origin[1] < HIGHEST) {
        double depths[ASHLAR_CHUNK_CELLS];
        for (int i = 0; i < 256; i++)
            paint_column(&c, depths, c.origin[0] + i % 16, c.origin[2] + i / 16);
        for (int i = 0; i < 9; i++)
            plant_tree(&c, depths, c.origin[0] + (i % 3 - 1) * TREE_SPACING,
                       c.origin[2] + (i / 3 - 1) * TREE_SPACING);
        for (int i = 0; i < ASHLAR_CHUNK_CELLS; i++) densities[i] = density_of(depths[i]);
    }
    const ashlar_chunk_content content = {
        .struct_size = sizeof content, .cells = c.cells, .density = densities};
    return ashlar_chunk_create(world, &content, out_chunk);
}
