/* Where a ray enters smooth terrain.
 *
 * The ray is followed slab by slab along the axis on which it moves fastest, so in each slab it can
 * reach a rectangle of two by two parts at most. That is done for chunks, for the bricks of a chunk
 * and for the cubes of a brick, and each time the rectangles are ANDed with a mask of where the
 * surface may be (surface/query/samples.h). They are grown by a margin, so rounding loses no cube,
 * and dual contouring needs only a wider one. The triangles then decide (surface/query/pierce.h).
 */
#ifndef ASHLARI_RAY_SMOOTH_GROUND_H
#define ASHLARI_RAY_SMOOTH_GROUND_H

#include "ray/exact/cast.h"
#include "surface/query/pierce.h"

/* A ray in cells, and how far it has been followed. Times here are the caller's divided by `scale`,
 * which brings the direction to an ordinary size. */
typedef struct ashlari_ground_cast {
    ashlari_sheared_line line;
    double scale;
    double tolerance; /* A time: an end of the ray that is this near the surface lies on it. */
    double after;     /* Entries count if they are later than this, */
    double until;     /* and no later than this. */
    double clear;     /* There is none before this. */
    int32_t slab;     /* The next slab of chunks, if `is_resuming`. */
    bool is_resuming;
    bool has_started;
    bool is_outside; /* It started outside, and has passed no entry. */
    bool is_point;   /* It is too short to have a direction. */
    bool closed_start;
    bool met_boxes; /* It has passed a chunk in which something else may stop it. */
} ashlari_ground_cast;

void ashlari_ground_cast_begin(ashlari_ground_cast *cast, const ashlar_ray *ray,
                               const ashlari_policy *policy);

/* What the next step found. */
typedef struct ashlari_ground_hit {
    ashlar_outcome outcome; /* A hit, a miss, or unfinished. */
    double t;               /* The caller's. */
    double own_t;           /* The cast's. */
    bool started_inside;
    int32_t cube[3];
    uint32_t signs;
    double area[3]; /* Along the triangle's normal. */
    ashlari_triangle solid;
} ashlari_ground_hit;

/* Tests the triangles of a cube. True if the ray enters one before `hit`, which it then replaces.
 */
bool ashlari_ground_enter_cube(const ashlari_ground_cast *cast, ashlari_terrain *terrain,
                               const ashlari_octet *octet, const int32_t cube[3], uint32_t signs,
                               ashlari_ground_hit *hit);

/* Finds the next entry, if it is no later than the caller's time `limit`. It changes only what it
 * has learned about the way, so it finds the same one again until ashlari_ground_cast_pass().
 * `grid` gives the scene's bounds. */
void ashlari_ground_cast_next(ashlari_ground_cast *cast, ashlari_terrain *terrain,
                              const ashlari_grid *grid, double limit, uint32_t budget,
                              ashlari_ground_hit *out_hit);

void ashlari_ground_cast_pass(ashlari_ground_cast *cast, const ashlari_ground_hit *hit);

#endif
