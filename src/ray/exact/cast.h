/* The exact cast: a walk that tests each cell, and jumps over what cannot stop it.
 *
 * It handles every policy and every kind of space. The fast paths hand it what they cannot be sure
 * of. */
#ifndef ASHLARI_RAY_EXACT_CAST_H
#define ASHLARI_RAY_EXACT_CAST_H

#include "grid/overlay/obstacles.h"
#include "grid/snapshot/root.h"
#include "ray/exact/walk.h"

#include <ashlar/ray.h>

/* What all the rays of one call share. */
typedef struct ashlari_ray_query {
    union {
        const ashlar_snapshot *snapshot;
        const void *scene; /* Of another kind, for which the filter has no rules. */
    };
    double unit; /* The length of a cell in the rays as they are given. */
    ashlari_policy policy;
    ashlari_filter filter;
    uint32_t visit_budget;
    bool pass_unknown;
    /* For lines of sight, else NULL: the rays of the call, and the residue of each direction. */
    const ashlar_ray *sights;
    const double *residues;
} ashlari_ray_query;

/* A cell that stops the ray. Stops have a total order, so a cast can go on after any. */
typedef struct ashlari_stop {
    ashlari_time time;
    int32_t cell[3];
    ashlari_cell_obstacle piece;
    ashlar_face face;
    bool buried;
    bool exists;
} ashlari_stop;

typedef struct ashlari_cast {
    ashlari_ray_query query;
    ashlari_line line;
    ashlari_walk walk;
    ashlari_walk resume; /* At the first cell whose stop has not been given, once `best` exists. */
    ashlari_stop best;
    ashlari_stop given;
    ashlari_stop passed; /* The first unknown cell, if the query passes them. */
} ashlari_cast;

/* `ray` is in cells. */
void ashlari_cast_begin(ashlari_cast *cast, const ashlari_ray_query *query, const ashlar_ray *ray);

typedef void ashlari_cast_stepper(ashlari_cast *cast, ashlar_ray_hit *out_hit);
ashlari_cast_stepper ashlari_cast_next;

/* The first result for a ray as it is given, which nothing stops before `clear_until`. False if the
 * ray is invalid. */
bool ashlari_cast_once(const ashlari_ray_query *query, const ashlar_ray *ray, double clear_until,
                       ashlar_ray_hit *out_hit);

#endif
