/* A random body in a random world, known both to the library and to the reference. */
#ifndef TESTS_COLLIDE_CONVEX_TRIAL_H
#define TESTS_COLLIDE_CONVEX_TRIAL_H

#include "collide/jumble.h"
#include "collide/narrow/convex_reference.h"

typedef enum body_kind { ALIGNED_BOX, ORIENTED_BOX, SPHERE, CAPSULE, HULL, BODY_KINDS } body_kind;

/* One box of one cell. */
typedef struct solid {
    bounds box;
    bool unknown;
} solid;

/* The reference counts cells from `center`. */
typedef struct trial {
    uint64_t seed;
    test_random random;
    bool friendly; /* Lengths are multiples of a quarter or a sixteenth, so ties are common. */
    double cell_size;
    ashlar_up up;
    int32_t center[3];
    jumble scene;
    ashlar_snapshot *snapshot;

    ashlar_shape shape;
    ashlar_hull hull;
    convex body;
    ashlar_sweep_options options;
    double world_position[3];
    vec position;

    solid *solids; /* Those that trial_gather() found. */
    size_t solid_count;
} trial;

/* The seed also chooses the cell size, how far from the origin it is, and whether it is friendly.
 */
trial *trial_create(uint64_t seed);
void trial_destroy(trial *run);

/* Chooses a new body, and new options. */
void trial_choose_body(trial *run, body_kind kind);
vec trial_random_vec(trial *run, double max_component);

/* Puts the body as near to `position` as world units allow. */
void trial_place(trial *run, vec position);

/* Finds all that stops the body within `margin` of the bounds of its `motion`. */
void trial_gather(trial *run, vec motion, double margin);

/* The boxes of a cell that stop the body; unknown space is one whatever the options. */
uint32_t trial_solids_in(const trial *run, const int32_t cell[3],
                         solid out_solids[ASHLAR_MAX_MATERIAL_BOXES]);

#endif
