/* The exact ray cast: a 3D DDA (Amanatides and Woo, "A Fast Voxel Traversal Algorithm for Ray
 * Tracing") in which every comparison is exact.
 *
 * line.h orders the times at which a ray crosses planes, with no rounding error. walk.h uses that
 * to list the cells along the ray. touch.h tests the ray against each obstacle of a cell.
 * cast_steps.inl puts them together, and jumps over chunks in which nothing can block the ray.
 *
 * This cast handles every tie policy and every kind of space. The fast paths of ray/kernel hand it
 * whatever they cannot be sure of. */
#ifndef ASHLARI_RAY_EXACT_CAST_H
#define ASHLARI_RAY_EXACT_CAST_H

#include "grid/snapshot/obstacles.h"
#include "ray/exact/walk.h"

#include <ashlar/ray.h>

/* What all the rays of one call share. */
typedef struct ashlari_ray_query {
    union {
        const ashlar_snapshot *snapshot;
        const void *scene; /* A frozen image. The filter then has no material table. */
    };
    double unit; /* The size of a cell, in the units of the caller's rays. */
    const struct ashlari_smooth_scene *smooth; /* NULL unless the ground is triangles. */
    ashlari_policy policy;
    ashlari_filter filter;
    uint32_t visit_budget;
    bool pass_unknown;
    /* The up axis if the filter's layers have tall boxes, and else 0. See ray/overhang.h. */
    uint8_t tall_axis;
    /* Only for lines of sight: the call's rays, and the rounding error of each one's direction. */
    const ashlar_ray *sights;
    const double *residues;
} ashlari_ray_query;

/* A candidate hit: a cell that blocks the ray. Candidates are totally ordered, so a cast can resume
 * after any of them. */
typedef struct ashlari_ray_candidate {
    ashlari_time time;
    int32_t cell[3];
    ashlari_cell_obstacle obstacle;
    ashlar_face face;
    bool internal; /* `face` lies against a solid neighbour. */
    bool exists;
} ashlari_ray_candidate;

typedef struct ashlari_cast {
    ashlari_ray_query query;
    ashlari_line line;
    ashlari_walk walk;
    ashlari_walk resume; /* At the first cell with an unreported candidate, if `best` exists. */
    ashlari_ray_candidate best;
    ashlari_ray_candidate reported; /* The last hit that was returned. */
    ashlari_ray_candidate passed;   /* The first unknown cell, if the query passes them. */
} ashlari_cast;

/* `ray` is in cells. */
void ashlari_cast_begin(ashlari_cast *cast, const ashlari_ray_query *query, const ashlar_ray *ray);

typedef void ashlari_cast_stepper(ashlari_cast *cast, ashlar_ray_hit *out_hit);
ashlari_cast_stepper ashlari_cast_next;

/* Casts a ray, in the caller's units, to its first result. The caller knows that nothing blocks it
 * before `clear_until`. False if the ray is invalid. */
bool ashlari_cast_once(const ashlari_ray_query *query, const ashlar_ray *ray, double clear_until,
                       ashlar_ray_hit *out_hit);

#endif
