/* Random sculpted terrain in a hollow of rock, both as a world and as the triangles of its meshes.
 * The tests of those share no code with the library's queries. They are in cells from the hollow's
 * corner, along the world's axes. */
#ifndef TESTS_COLLIDE_MOVER_HILLS_H
#define TESTS_COLLIDE_MOVER_HILLS_H

#include "collide/mover/mover_scene.h"

enum { HILLS_SIZE = 32 };

typedef struct test_hills {
    int up;
    int32_t corner;
    double cell_size;
    ashlar_snapshot *snapshot;
    struct hills_triangle *triangles;
    size_t triangle_count;
    /* The triangles that reach into cell n are listed from `firsts[n]` to `firsts[n + 1]`. */
    uint32_t firsts[HILLS_SIZE * HILLS_SIZE * HILLS_SIZE + 1];
    uint32_t *lists;
    uint32_t visit; /* Counts queries, so that each tests a triangle once. */
} test_hills;

/* The seed also picks the up axis, the cell size and how far out the hollow lies. */
test_hills *new_hills(test_random *random, ashlar_mesher mesher);
void free_hills(test_hills *hills);

/* Whether the body ever cuts a triangle by more than `depth` on the straight way between two
 * points. A negative depth finds what is that near. */
bool hills_block(test_hills *hills, const test_body *body, const double from[3], const double to[3],
                 double depth);

/* Whether a point that is not near the surface is under it. */
bool hills_contain(test_hills *hills, const double point[3]);

#endif
