/* A random sculpted world with some blocks in it, known to the reference by the triangles of its
 * published meshes. */
#ifndef TESTS_COLLIDE_SMOOTH_TRIAL_H
#define TESTS_COLLIDE_SMOOTH_TRIAL_H

#include "collide/query/convex_trial.h"

/* A triangle of the mesh, or the box of a block. */
typedef struct drawn {
    bounds box;
    bool is_block;
    triangle face;
    vec normal;
} drawn;

typedef struct smooth_trial {
    trial run; /* Its body, its place and its snapshot. It has no jumble. */
    ashlar_world *world;
    drawn *parts;
    size_t part_count;
} smooth_trial;

/* The seed also chooses the mesher, the cell size, how far from the origin it is, and whether its
 * numbers are friendly. The centre is a corner of eight chunks. */
smooth_trial *smooth_trial_create(uint64_t seed);
void smooth_trial_destroy(smooth_trial *smooth);

/* The triangles that a segment leaves through, less those that it enters through. It also counts
 * the latter. */
int smooth_trial_cross(const smooth_trial *smooth, vec from, vec motion, int *out_entries);
bool smooth_trial_is_under_ground(const smooth_trial *smooth, vec point);

#endif
