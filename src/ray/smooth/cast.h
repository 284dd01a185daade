/* Casts in a world with a smooth surface. Two casts run along the same ray: ground.h finds the
 * triangles, and the exact cast, which is told to skip the ground, finds all the boxes. The earlier
 * result wins, and a box wins a tie. */
#ifndef ASHLARI_RAY_SMOOTH_CAST_H
#define ASHLARI_RAY_SMOOTH_CAST_H

#include "ray/kernel/trace.h"
#include "ray/smooth/ground.h"

/* A snapshot or a frozen image. */
typedef struct ashlari_smooth_scene {
    /* Starts a reader, and returns the grid that has the scene's backgrounds and bounds. */
    const ashlari_grid *(*open)(const ashlari_ray_query *query, ashlari_terrain *terrain,
                                double *out_cell_size);
    bool (*cast_once)(const ashlari_ray_query *query, const ashlar_ray *ray, double clear_until,
                      ashlar_ray_hit *out_hit);
    bool has_versions; /* The reader's views are those of a snapshot. */
} ashlari_smooth_scene;

extern const ashlari_smooth_scene ashlari_smooth_snapshot;

/* What a resumable cast needs beside the exact one. */
typedef struct ashlari_smooth_cast {
    ashlari_ground_cast ground;
    double next_box; /* The t of the next box, if that has been found and not reported. Else -1. */
    double first_unknown; /* The t at which the ray first passes into unknown space, or infinity. */
} ashlari_smooth_cast;

/* `ray` is in cells. */
void ashlari_smooth_cast_begin(ashlari_smooth_cast *cast, const ashlari_ray_query *query,
                               const ashlar_ray *ray);

/* `boxes` has begun on the same ray, and `next_box` is the scene's stepper for it. */
void ashlari_smooth_cast_next(ashlari_smooth_cast *cast, ashlari_cast *boxes,
                              ashlari_cast_stepper *next_box, ashlar_ray_hit *out_hit);

/* Casts each ray to its first result. False if any is invalid. */
bool ashlari_smooth_cast_all(const ashlari_ray_query *query, ashlari_cast_stepper *next_box,
                             const ashlar_ray *rays, size_t count, ashlar_ray_hit *out_hits);

#endif
