/* One scripted workload, whose every result goes into a hash. It uses the public API alone.
 *
 * C leaves the order of arguments and initialisers open, so each random number is drawn in a
 * statement of its own. */
#ifndef TESTS_PLATFORM_WORKLOAD_H
#define TESTS_PLATFORM_WORKLOAD_H

#include <ashlar/ashlar.h>

enum { STONE = 1, SOIL, ORE, SAND, GRASS, GLASS, WATER, SLAB, STAIR /* And three more turns. */ };
enum { WIDTH = 64, HEIGHT = 32, CORNER = -32 /* The lowest cell along X and Z. */ };
enum { DOOR_KEY = 1 };
#define CELL_SIZE 0.3

typedef struct workload {
    ashlar_simd simd;
    uint32_t workers; /* With 0 there is no pool. */
    uint64_t random;
    uint64_t hash;
} workload;

/* Ends the program unless a call succeeds. */
#define MUST(call) workload_require((call) == ASHLAR_OK, #call)
void workload_require(int holds, const char *what);

#define ABSORB(run, value) workload_absorb(run, &(value), sizeof(value))
void workload_absorb(workload *run, const void *bytes, size_t size);

uint32_t workload_below(workload *run, uint32_t limit);
/* Three numbers from -`reach` to `reach`, which are multiples of a half one time in four. */
void workload_vector(workload *run, double reach, double out_vector[3]);
/* Somewhere in the terrain's box, in world units. */
void workload_point(workload *run, double out_point[3]);

/* A world with hills, caves, partial shapes, light, density, a door and an object. */
ashlar_world *workload_create_terrain(workload *run, ashlar_world_options options);
void workload_dig(workload *run, ashlar_world *world);
void workload_update(const workload *run, ashlar_world *world);

void workload_mesh(workload *run);
void workload_shade(workload *run);
void workload_find_paths(workload *run);
void workload_cast_rays(workload *run, const ashlar_snapshot *snapshot);
void workload_cast_smooth_rays(workload *run);
void workload_sweep(workload *run, const ashlar_snapshot *snapshot);
void workload_meet_surface(workload *run);
void workload_walk(workload *run, const ashlar_snapshot *snapshot);
void workload_walk_on_surface(workload *run);
void workload_save(workload *run, ashlar_world *world);

#endif
