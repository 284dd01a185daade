#include "sandbox/game/weather.h"

#include "sandbox/game/noise.h"

static const double FIRST_HOUR = 9;
static const double ADAPTATION_SECONDS = 0.5; /* Of the eye, to a cave. */

/* It rises in +X at six, and passes on the side of +Z. */
static void place_sun(double hours, view *v) {
    const double angle = (FIRST_HOUR + hours - 6) / 12 * acos(-1);
    v->sun[0] = (float)cos(angle);
    v->sun[1] = (float)(0.866 * sin(angle));
    v->sun[2] = (float)(0.5 * sin(angle));
}

/* From cool and lush, through temperate, to dry and autumnal. */
static void tint_at(double x, double z, uint8_t out_tint[4]) {
    static const double tints[3][3] = {{80, 120, 170}, {128, 128, 128}, {290, 120, 80}};
    const double warmth = 2 * smoothstep(0.15, 0.85, noise_2d(x / 170, 31, z / 170));
    const int low = warmth >= 1;
    for (int i = 0; i < 3; i++)
        out_tint[i] = (uint8_t)fmin(mix(tints[low][i], tints[low + 1][i], warmth - low), 255);
}

static void map_biomes(view *v) {
    biome_map *map = &v->biomes;
    const int32_t x = (int32_t)floor(v->eye[0] / BIOME_SPACING) - BIOME_MAP_SIZE / 2;
    const int32_t z = (int32_t)floor(v->eye[2] / BIOME_SPACING) - BIOME_MAP_SIZE / 2;
    if (map->version > 0 && map->corner[0] == x && map->corner[1] == z) return;
    for (int32_t row = z; row < z + BIOME_MAP_SIZE; row++) {
        for (int32_t column = x; column < x + BIOME_MAP_SIZE; column++)
            tint_at(BIOME_SPACING * (column + 0.5), BIOME_SPACING * (row + 0.5),
                    map->tints[row & (BIOME_MAP_SIZE - 1)][column & (BIOME_MAP_SIZE - 1)]);
    }
    map->corner[0] = x;
    map->corner[1] = z;
    map->version++;
}

/* The brighter of a point's cell and the one above, since smooth ground may hold the point in a
 * solid cell. Light that is a little behind will do for a picture. */
static void read_light(const ashlar_snapshot *now, const double point[3], float out_light[4]) {
    for (int up = 0; up < 2; up++) {
        const int32_t cell[3] = {(int32_t)floor(point[0]), (int32_t)floor(point[1]) + up,
                                 (int32_t)floor(point[2])};
        ashlar_light light;
        ashlar_light_state state;
        ashlar_snapshot_get_light(now, cell, &light, &state);
        const float levels[4] = {light.sky, light.red, light.green, light.blue};
        for (int i = 0; i < 4; i++) out_light[i] = fmaxf(up ? out_light[i] : 0, levels[i] / 15);
    }
}

void weather_show(const ashlar_snapshot *now, double hours, double seconds, view *v) {
    place_sun(hours, v);
    map_biomes(v);
    float at_eye[4];
    read_light(now, v->eye, at_eye);
    v->darkness =
        (float)mix(smoothstep(0.3, 0, at_eye[0]), v->darkness, exp(-seconds / ADAPTATION_SECONDS));
    for (prop *p = v->props; p < v->props + v->prop_count; p++)
        read_light(now, p->center, p->light);
}
