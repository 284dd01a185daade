/* Measures slopes in a vertical plane through a contact, with a few casts up and down the slope. */
#include "collide/mover/slope.h"

#include "collide/mover/near.h"
#include "collide/query/touch.h"

#include <math.h>
#include <stddef.h>
#include <string.h>

/* A riser of triangles leans, so the treads beside it are looked for at this many distances. */
enum { TREAD_SAMPLES = 4 };

/* A vertical plane through an edge. Places in it are a run, uphill from the edge, and a height. */
typedef struct section {
    const ashlari_mover *mover;
    const ashlari_shape_query *probe;
    double edge[3];
    double uphill[3]; /* Horizontal, and of length 1. */
    double offset;    /* ASHLARI_PROBE_OFFSET in world units. */
    bool on_terrain;
} section;

/* The sections that matter for one contact: one for each side of a box that the body overhangs, or
 * one along a triangle's gradient. */
typedef struct survey {
    int count;
    section sections[2];
    ashlari_shape_query probe;
} survey;

double ashlari_mover_edge_height(const ashlari_mover *mover, const ashlar_touch *touch) {
    /* An upright triangle may touch the body's side anywhere, but it stops the feet too. */
    if (ashlari_touch_is_terrain(touch) && touch->normal[mover->up] >= 0)
        return ashlari_fmin(touch->point[mover->up], ashlari_mover_feet(mover) + mover->radius);
    return ashlari_touch_bound(mover->query->snapshot, touch, mover->up, true);
}

static section *add_section(survey *found, const ashlari_mover *mover, const ashlar_touch *touch) {
    section *cut = &found->sections[found->count++];
    *cut = (section){.mover = mover,
                     .probe = &found->probe,
                     .offset = ASHLARI_PROBE_OFFSET * mover->cell_size,
                     .on_terrain = ashlari_touch_is_terrain(touch)};
    memcpy(cut->edge, touch->point, sizeof cut->edge);
    cut->edge[mover->up] = ashlari_mover_edge_height(mover, touch);
    return cut;
}

static void add_box_sections(survey *found, const ashlari_mover *mover, const ashlar_touch *touch,
                             const double outward[3]) {
    const int axes[2] = {0, 3 - mover->up};
    for (int i = 0; i < 2; i++) {
        if (fabs(outward[axes[i]]) <= mover->slop) continue;
        section *cut = add_section(found, mover, touch);
        cut->uphill[axes[i]] = outward[axes[i]] > 0 ? -1 : 1;
        /* At a corner, the section must pass over the box and not beside it. */
        const int across = axes[1 - i];
        if (fabs(outward[across]) > mover->slop)
            cut->edge[across] -= copysign(cut->offset, outward[across]);
    }
}

/* False if there is nothing to measure, as when the body's centre is over the tread. */
static bool begin_survey(survey *found, const ashlari_mover *mover, const ashlar_touch *touch) {
    double outward[3], wall[3];
    ashlari_mover_position(mover, outward);
    for (int axis = 0; axis < 3; axis++) outward[axis] -= touch->point[axis];
    found->count = 0;
    if (!ashlari_touch_is_terrain(touch)) {
        add_box_sections(found, mover, touch, outward);
    } else if (ashlari_normal_flatten(touch->normal, mover->up, wall) ||
               (fabs(outward[0]) + fabs(outward[3 - mover->up]) > mover->slop &&
                ashlari_normal_flatten(outward, mover->up, wall))) {
        section *cut = add_section(found, mover, touch);
        for (int axis = 0; axis < 3; axis++) cut->uphill[axis] = -wall[axis];
    }
    if (found->count == 0) return false;
    memcpy(&found->probe, mover->query, offsetof(ashlari_shape_query, body));
    found->probe.is_above_ground = false;
    ashlari_body_init_cube(&found->probe.body, ASHLARI_PROBE_SIZE);
    return true;
}

/* Casts the cube from where its bottom is at `height`. A cast that leaves the range of cells has no
 * outcome, and so finds nothing. */
static ashlar_outcome probe(const section *cut, double run, double height, double ahead,
                            double down, ashlar_sweep_hit *out_hit) {
    double start[3], motion[3];
    for (int axis = 0; axis < 3; axis++) {
        start[axis] = cut->edge[axis] + run * cut->uphill[axis];
        motion[axis] = ahead * cut->uphill[axis];
    }
    start[cut->mover->up] = height + ASHLARI_PROBE_SIZE * cut->mover->cell_size;
    motion[cut->mover->up] = -down;
    (void)ashlari_cast(cut->probe, start, motion, out_hit);
    return out_hit->outcome;
}

/* The height of the first surface from `top` down to `bottom`, if it is a tread. */
static bool find_tread(const section *cut, double run, double top, double bottom,
                       double *out_height) {
    ashlar_sweep_hit hit;
    if (probe(cut, run, top, 0, top - bottom, &hit) != ASHLAR_OUTCOME_HIT) return false;
    *out_height = hit.touch.point[cut->mover->up];
    return ashlari_mover_is_walkable(cut->mover, &hit.touch);
}

/* The run over which a slope at the limit gains `rise`. */
static double run_at_limit(const section *cut, double rise) {
    return ashlari_fmin(rise / cut->mover->max_gradient,
                        ASHLAR_MAX_SHAPE_REACH * cut->mover->cell_size);
}

/* The run at which the ground first reaches `height`, if it gains `rise` too soon for the limit. */
static bool find_riser(const section *cut, double height, double rise, double *out_run) {
    const double longest = run_at_limit(cut, rise - ashlari_mover_height_slack(cut->mover));
    ashlar_sweep_hit hit;
    if (longest <= 0 || probe(cut, 0, height, longest, 0, &hit) != ASHLAR_OUTCOME_HIT) return false;
    *out_run = hit.t * longest + ASHLARI_PROBE_SIZE * cut->mover->cell_size;
    return true;
}

static bool find_foot(const section *cut, double depth, double *out_foot) {
    const double edge = cut->edge[cut->mover->up];
    const double deepest = edge - depth - ashlari_mover_height_slack(cut->mover);
    if (!cut->on_terrain) return find_tread(cut, -cut->offset, edge, deepest, out_foot);
    for (int i = 1; i <= TREAD_SAMPLES; i++) {
        const double run = cut->offset + run_at_limit(cut, depth) * i / TREAD_SAMPLES;
        if (find_tread(cut, -run, edge + cut->offset, deepest, out_foot)) return true;
    }
    return false;
}

static bool set_normal(const section *cut, double rise, double run, double out_normal[3]) {
    const double length = sqrt(rise * rise + run * run);
    for (int axis = 0; axis < 3; axis++) out_normal[axis] = 0 - cut->uphill[axis] * rise / length;
    out_normal[cut->mover->up] = run / length;
    return true;
}

/* Whether the body spans a gully or a groove, so that it would slide off the edge only to rest on
 * the other side, at the same height or above. */
static bool spans_gully(const section *cut) {
    const ashlari_mover *mover = cut->mover;
    double center[3], aside[3], down[3] = {0};
    ashlari_mover_position(mover, center);
    for (int axis = 0; axis < 3; axis++) {
        const double clear =
            cut->edge[axis] - cut->uphill[axis] * (mover->half_size[axis] + cut->offset);
        aside[axis] = cut->uphill[axis] != 0 ? clear - center[axis] : 0;
    }
    ashlar_sweep_hit hit;
    if (!ashlari_cast(mover->query, center, aside, &hit)) return false;
    for (int axis = 0; axis < 3; axis++) center[axis] += hit.t * aside[axis];
    down[mover->up] = -mover->radius - cut->offset; /* A round foot sinks between the two. */
    if (hit.outcome == ASHLAR_OUTCOME_MISS && !ashlari_cast(mover->query, center, down, &hit))
        return false;
    double outward[3];
    for (int axis = 0; axis < 3; axis++) outward[axis] = center[axis] - hit.touch.point[axis];
    return hit.outcome == ASHLAR_OUTCOME_HIT && ashlari_mover_dot(outward, cut->uphill) >= 0 &&
           hit.touch.point[mover->up] >= cut->edge[mover->up] - cut->offset;
}

/* Whether the edge is the first of a flight of steps that is too steep. */
static bool is_steep_flight(const section *cut, double foot, double out_normal[3]) {
    const double step = cut->mover->options.step_height + ashlari_mover_height_slack(cut->mover);
    const double edge = cut->edge[cut->mover->up];
    const double beyond = foot + step + cut->offset;
    const double max_rise = foot + 2 * cut->mover->options.step_height - edge;
    double run, top, base;
    /* A last riser that is too high to climb is a wall, and the treads before it are ledges. */
    return edge < beyond && find_riser(cut, beyond, max_rise, &run) &&
           find_tread(cut, run + cut->offset, beyond + step, beyond - cut->offset, &top) &&
           run < run_at_limit(cut, top - edge - ashlari_mover_height_slack(cut->mover)) &&
           find_tread(cut, run - cut->offset, beyond, top - step, &base) && !spans_gully(cut) &&
           set_normal(cut, top - edge, run, out_normal);
}

/* The highest top within the body's width before the edge, if that is above `foot`. Anything that
 * reaches higher than the edge counts as level with it. */
static bool find_higher_foot(const section *cut, double foot, double *out_foot) {
    const ashlari_mover *mover = cut->mover;
    const int along = cut->uphill[0] != 0 ? 0 : 3 - mover->up;
    const double thin = ASHLARI_PROBE_SIZE * mover->cell_size;
    /* The planner rounds the body's size up. */
    const double half_width = mover->half_size[along] + 2 * ashlari_mover_height_slack(mover);
    ashlar_shape rod = {.kind = ASHLAR_SHAPE_BOX, .half_extents = {thin, thin, thin}};
    rod.half_extents[along] = half_width;
    ashlari_shape_query query;
    memcpy(&query, cut->probe, offsetof(ashlari_shape_query, body));
    if (!ashlari_body_init(&query.body, &rod, mover->cell_size)) return false;
    section behind = *cut;
    behind.probe = &query;
    const double edge = cut->edge[mover->up];
    ashlar_sweep_hit hit;
    const ashlar_outcome outcome =
        probe(&behind, -half_width - cut->offset, edge + cut->offset, 0, edge - foot, &hit);
    *out_foot = outcome == ASHLAR_OUTCOME_HIT ? hit.touch.point[mover->up] : edge;
    return outcome == ASHLAR_OUTCOME_HIT || outcome == ASHLAR_OUTCOME_OVERLAP;
}

/* A groove that is too narrow for the body adds nothing to a flight, which starts from its rim. */
static bool is_steep_for_body(const section *cut, double foot, double out_normal[3]) {
    double normal[3], rim;
    if (!is_steep_flight(cut, foot, normal)) return false;
    if (find_higher_foot(cut, foot, &rim))
        return rim < cut->edge[cut->mover->up] - cut->offset &&
               is_steep_flight(cut, rim, out_normal);
    memcpy(out_normal, normal, sizeof normal);
    return true;
}

/* Whether a walkable triangle is a mere facet of a rough cliff: the ground is too steep for half a
 * step both above and below it, and has another tread above. */
static bool is_facet_of_cliff(const section *cut, double out_normal[3]) {
    const double edge = cut->edge[cut->mover->up];
    const double rise = cut->mover->options.step_height / 2;
    ashlar_sweep_hit below;
    double run, tread;
    if (!find_riser(cut, edge + rise, rise, &run) ||
        probe(cut, -run_at_limit(cut, rise), edge, 0, rise, &below) != ASHLAR_OUTCOME_MISS)
        return false;
    for (int i = 1; i <= TREAD_SAMPLES; i++) {
        const double ahead = 2 * run * i / TREAD_SAMPLES;
        const double at_limit = edge + ahead * cut->mover->max_gradient;
        if (at_limit < edge + 2 * rise && find_tread(cut, ahead, edge + 2 * rise, at_limit, &tread))
            return set_normal(cut, rise, run, out_normal);
    }
    return false;
}

bool ashlari_mover_find_foot(const ashlari_mover *mover, const ashlar_touch *touch, double depth,
                             double *out_foot) {
    survey around;
    if (!begin_survey(&around, mover, touch)) return false;
    for (int i = 0; i < around.count; i++) {
        if (find_foot(&around.sections[i], depth, out_foot)) return true;
    }
    return false;
}

bool ashlari_mover_starts_steep_slope(const ashlari_mover *mover, const ashlar_touch *touch,
                                      double foot) {
    const double step = mover->options.step_height;
    const double height = ashlari_mover_edge_height(mover, touch) - foot;
    const bool is_whole = height >= mover->cell_size - mover->slop;
    survey around;
    if (step == 0 || (is_whole && ashlari_near_has_no_steep_flight(mover)) ||
        !begin_survey(&around, mover, touch))
        return false;
    for (int i = 0; i < around.count; i++) {
        const section *cut = &around.sections[i];
        const double edge = cut->edge[mover->up];
        double run, normal[3], own_foot;
        if (cut->on_terrain) {
            const double beyond = foot + step + 2 * ashlari_mover_height_slack(mover);
            return edge >= beyond || find_riser(cut, beyond, beyond - edge, &run);
        }
        /* The body may come from another side, or across a gap. */
        if (find_foot(cut, step, &own_foot)
                ? is_steep_for_body(cut, own_foot, normal)
                : height > mover->slop && is_steep_for_body(cut, foot, normal))
            return true;
    }
    return false;
}

bool ashlari_mover_sheds_body(const ashlari_mover *mover, const ashlar_touch *touch,
                              double out_normal[3]) {
    ASHLARI_ASSERT(ashlari_mover_is_walkable(mover, touch));
    survey around;
    if (mover->options.step_height == 0 || ashlari_near_has_no_steep_flight(mover) ||
        !begin_survey(&around, mover, touch))
        return false;
    for (int i = 0; i < around.count; i++) {
        const section *cut = &around.sections[i];
        if (cut->on_terrain) return is_facet_of_cliff(cut, out_normal);
        double foot;
        if (find_foot(cut, mover->options.step_height, &foot) &&
            is_steep_for_body(cut, foot, out_normal))
            return true;
    }
    return false;
}
