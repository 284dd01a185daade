/* The benchmark scenes, as pure integer functions: the same cells on every platform.
 * Y is up and material 0 is air. Published figures depend on every constant here. */
#ifndef BENCH_SCENES_H
#define BENCH_SCENES_H

#include <cstdint>

static inline uint32_t scene_hash(int x, int y, int z, uint32_t seed) {
    uint32_t h = seed * 0x9E3779B1u + (uint32_t)x * 0x85EBCA77u + (uint32_t)y * 0xC2B2AE3Du +
                 (uint32_t)z * 0x27D4EB2Fu;
    h = (h ^ (h >> 15)) * 0x2C1B3C6Du;
    h = (h ^ (h >> 12)) * 0x297A2D39u;
    return h ^ (h >> 15);
}

/* Smooth value noise in [0, 65535] with one lattice point every 2^shift cells. */
static inline int scene_noise(int x, int y, int z, int shift, uint32_t seed) {
    const int at[3] = {x, y, z};
    int64_t weight[3], sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        int64_t f = (int64_t)(at[axis] & ((1 << shift) - 1)) << (10 - shift);
        weight[axis] = f * f * (3072 - 2 * f) >> 20;
    }
    for (int corner = 0; corner < 8; corner++) {
        int i = corner & 1, j = corner >> 1 & 1, k = corner >> 2;
        int64_t value =
            scene_hash((x >> shift) + i, (y >> shift) + j, (z >> shift) + k, seed) >> 16;
        sum += value * (i ? weight[0] : 1024 - weight[0]) * (j ? weight[1] : 1024 - weight[1]) *
               (k ? weight[2] : 1024 - weight[2]);
    }
    return (int)(sum >> 30);
}

static inline int scene_height(int x, int z) {
    return 24 + ((scene_noise(x, 0, z, 7, 1) * 56 + scene_noise(x, 0, z, 5, 2) * 16 +
                  scene_noise(x, 0, z, 3, 3) * 3) >>
                 16);
}

/* Rolling ground in four layers: stone, dirt, and grass or snow on top. */
static inline uint8_t scene_hills(int x, int y, int z) {
    int depth = scene_height(x, z) - y;
    if (depth < 0) return 0;
    if (depth == 0) return y > 76 ? 4 : 3;
    return depth < 4 ? 2 : 1;
}

/* The hills, tunnelled, with four ores scattered through the stone. */
static inline uint8_t scene_caves(int x, int y, int z) {
    uint8_t ground = scene_hills(x, y, z);
    if (ground == 0 || y < 2) return ground;
    int a = scene_noise(x, 2 * y, z, 5, 4) - 32768, b = scene_noise(x, 2 * y, z, 5, 5) - 32768;
    if ((int64_t)a * a + (int64_t)b * b < 6500 * 6500) return 0;
    uint32_t ore = scene_hash(x >> 1, y >> 1, z >> 1, 6);
    return ground == 1 && ore % 24 == 0 ? (uint8_t)(5 + (ore >> 8) % 4) : ground;
}

/* Flat streets and buildings of one to six storeys, with doors, windows and stairs. */
static inline uint8_t scene_town(int x, int y, int z) {
    if (y < 8) return y == 7 ? 2 : 1;
    uint32_t lot = scene_hash(x >> 5, 0, z >> 5, 7);
    int u = (x & 31) - 5, v = (z & 31) - 5, storeys = 1 + (int)(lot % 6);
    int storey = (y - 7) / 5, above_floor = (y - 7) % 5;
    if ((lot >> 8) % 5 == 0 || u < 0 || u > 21 || v < 0 || v > 21 || y - 7 > storeys * 5) return 0;
    if (u == 0 || u == 21 || v == 0 || v == 21) {
        int along = u == 0 || u == 21 ? v : u;
        if (storey == 0 && above_floor <= 3 && along >= 9 && along <= 12) return 0;
        if (above_floor == 3 && along % 4 == 2) return 0;
        return (uint8_t)(3 + (lot >> 16) % 3);
    }
    int on_stairs = v >= 1 && v <= 3 && u >= 5 && u <= 12;
    if (above_floor == 0) return on_stairs ? 0 : 6;
    return on_stairs && above_floor == (u - 3) / 2 ? 7 : 0;
}

/* Worst cases: half the cells at random in four materials, and a 3D checkerboard. */
static inline uint8_t scene_static(int x, int y, int z) {
    uint32_t h = scene_hash(x, y, z, 8);
    return h & 1 ? (uint8_t)(1 + (h >> 8) % 4) : 0;
}

static inline uint8_t scene_checker(int x, int y, int z) {
    return (uint8_t)((x + y + z) & 1);
}

#endif
