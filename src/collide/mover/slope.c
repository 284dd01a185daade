/* Measures slopes in a vertical plane through a contact, with a few casts up and down the slope. */
#include "collide/mover/slope.h"

#include "collide/mover/near.h"
#include "collide/query/touch.h"

#include <math.h>
#include <stddef.h>
#include <string.h>

/* A riser of triangles leans, so the treads beside it are looked for at this many distances. */
enum { TREAD_SAMPLES = 4 };

/* A footprint is moved back over no more boxes than this. */
enum { MAX_TREADS = 32 };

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

/* From the edge of a flight's first step to that of its last. */
typedef struct flight {
    double rise;
    double run;
} flight;

/* False if the steps end first. A last riser that is too high to climb is a wall, and the treads
 * before it are ledges. */
static bool find_flight(const section *cut, double foot, flight *out) {
    const double step = cut->mover->options.step_height + ashlari_mover_height_slack(cut->mover);
    const double edge = cut->edge[cut->mover->up];
    const double beyond = foot + step + cut->offset;
    const double max_rise = foot + 2 * cut->mover->options.step_height - edge;
    double top, base;
    if (edge >= beyond || !find_riser(cut, beyond, max_rise, &out->run) ||
        !find_tread(cut, out->run + cut->offset, beyond + step, beyond - cut->offset, &top))
        return false;
    out->rise = top - edge;
    return find_tread(cut, out->run - cut->offset, beyond, top - step, &base);
}

static bool exceeds_limit(const section *cut, flight steps) {
    return steps.run < run_at_limit(cut, steps.rise - ashlari_mover_height_slack(cut->mover));
}

/* The square of the least gradient that the flight may stand for, as a share of the limit's. Cells
 * can shorten the run of a slope by up to one cell. */
static double steepness_of(const section *cut, flight steps) {
    const double share = run_at_limit(cut, steps.rise - ashlari_mover_height_slack(cut->mover)) /
                         (steps.run + cut->mover->cell_size);
    return share * share;
}

/* The section at right angles to `cut` through the same tread, if that has an edge on this side. It
 * is sought as far as a step of `height` reaches on a slope of half the limit. */
static bool turn_section(const section *cut, double direction, double height, section *out) {
    const int up = cut->mover->up, across = cut->uphill[0] != 0 ? 3 - up : 0;
    *out = *cut;
    for (int axis = 0; axis < 3; axis++) {
        out->edge[axis] += cut->offset * cut->uphill[axis];
        out->uphill[axis] = axis == across ? direction : 0;
    }
    const double reach = run_at_limit(cut, 2 * height) + cut->mover->cell_size;
    ashlar_sweep_hit hit;
    if (probe(out, -reach, cut->edge[up] - cut->offset, reach, 0, &hit) != ASHLAR_OUTCOME_HIT ||
        ashlari_touch_is_terrain(&hit.touch))
        return false;
    out->edge[across] = hit.touch.point[across];
    return fabs(ashlari_mover_edge_height(cut->mover, &hit.touch) - cut->edge[up]) <= cut->offset;
}

/* Whether another riser follows a flight. A path may run right along the rim of the treads that the
 * planner has closed, so the mover lets a body onto the highest of those. */
static bool goes_on(const section *cut, flight steps) {
    double run;
    return find_riser(cut, cut->edge[cut->mover->up] + steps.rise + cut->offset, 2 * steps.rise,
                      &run);
}

/* Whether the body could move both down and up a flight. Beside a wall it cannot, and the planner,
 * which knows only where the body fits, sees no flight there. */
static bool has_room_on(const section *cut, flight steps) {
    const int axis = cut->uphill[0] != 0 ? 0 : 3 - cut->mover->up;
    double center[3];
    ashlari_mover_position(cut->mover, center);
    const double ahead = (cut->edge[axis] - center[axis]) * cut->uphill[axis] + steps.run;
    return ahead > cut->mover->half_size[axis] + cut->offset && !spans_gully(cut);
}

/* Whether a flight along the other axis makes one that is within the limit too steep. If so, its
 * gradient is added to `gradient`. */
static bool is_steep_diagonally(const section *cut, double foot, flight steps, double gradient[3]) {
    const double step = cut->mover->options.step_height;
    const double spare = 1 - steepness_of(cut, steps);
    if (steepness_of(cut, (flight){2 * step, run_at_limit(cut, 2 * step)}) <= spare) return false;
    for (int direction = -1; direction <= 1; direction += 2) {
        section turned;
        double other_foot;
        flight other;
        if (!turn_section(cut, direction, cut->edge[cut->mover->up] - foot, &turned) ||
            !find_foot(&turned, step, &other_foot) || !find_flight(&turned, other_foot, &other) ||
            steepness_of(cut, other) <= spare || !goes_on(cut, steps) || !goes_on(&turned, other) ||
            !has_room_on(&turned, other))
            continue;
        for (int axis = 0; axis < 3; axis++)
            gradient[axis] += turned.uphill[axis] * other.rise / other.run;
        return true;
    }
    return false;
}

/* Whether the edge is the first of a flight of steps that is too steep. */
static bool is_steep_flight(const section *cut, double foot, double out_normal[3]) {
    flight steps;
    if (!find_flight(cut, foot, &steps)) return false;
    if (exceeds_limit(cut, steps))
        return !spans_gully(cut) && set_normal(cut, steps.rise, steps.run, out_normal);
    double gradient[3];
    for (int axis = 0; axis < 3; axis++)
        gradient[axis] = cut->uphill[axis] * steps.rise / steps.run;
    if (!is_steep_diagonally(cut, foot, steps, gradient) || spans_gully(cut)) return false;
    const double steepest = sqrt(ashlari_mover_dot(gradient, gradient));
    section fall_line = *cut;
    for (int axis = 0; axis < 3; axis++) fall_line.uphill[axis] = gradient[axis] / steepest;
    return set_normal(&fall_line, steepest, 1, out_normal);
}

/* Whether a footprint that rests at `height` has ground within a step under its centre. */
static bool is_centered(const section *cut, const section *plate, double height) {
    section center = *plate;
    center.probe = cut->probe;
    const double step = cut->mover->options.step_height + ashlari_mover_height_slack(cut->mover);
    double ground;
    return find_tread(&center, 0, height + cut->offset, height - step, &ground);
}

/* Moves a footprint of half length `half` back down the steps that lead to the `tread` on which it
 * rests. True if one of them, within a step of that, begins a flight that is too steep. */
static bool follows_steep_step(section plate, double half, ashlar_touch tread) {
    const ashlari_mover *mover = plate.mover;
    const int up = mover->up, along = plate.uphill[0] != 0 ? 0 : 3 - up;
    const double step = mover->options.step_height + ashlari_mover_height_slack(mover);
    const double lowest = tread.point[up] - step;
    const double start = plate.edge[along];
    const double uphill = plate.uphill[along];
    for (int i = 0; i < MAX_TREADS; i++) {
        const double height = tread.point[up];
        plate.edge[along] =
            ashlari_touch_bound(mover->query->snapshot, &tread, along, uphill < 0) - uphill * half;
        plate.edge[up] = height;
        ashlar_sweep_hit hit;
        if (fabs(start - plate.edge[along]) > run_at_limit(&plate, 2 * step) ||
            probe(&plate, -plate.offset, height + plate.offset, 0, height + plate.offset - lowest,
                  &hit) != ASHLAR_OUTCOME_HIT)
            return false;
        tread = hit.touch;
        flight steps;
        if (ashlari_touch_is_terrain(&tread)) return true;
        if (tread.point[up] < height - plate.offset &&
            find_flight(&plate, tread.point[up], &steps) && exceeds_limit(&plate, steps))
            return true;
    }
    return true;
}

/* Whether the planner would let the body be just beyond where it is, and `aside` from there. It
 * measures flights with the body's whole footprint, which spans grooves and rests on what is beside
 * the section. */
static bool suits_footprint(const section *cut, double foot, double aside) {
    const ashlari_mover *mover = cut->mover;
    const int up = mover->up, along = cut->uphill[0] != 0 ? 0 : 3 - up, across = 3 - up - along;
    const double slack = ashlari_mover_height_slack(mover);
    /* It is lengthened at the back, as the planner rounds sizes up, and narrowed to clear a wall.
     */
    ashlar_shape footprint = {.kind = ASHLAR_SHAPE_BOX};
    footprint.half_extents[along] = mover->half_size[along] + 2 * slack;
    footprint.half_extents[across] = mover->half_size[across] - cut->offset;
    footprint.half_extents[up] = ASHLARI_PROBE_SIZE * mover->cell_size;
    ashlari_shape_query query;
    memcpy(&query, cut->probe, offsetof(ashlari_shape_query, body));
    if (!ashlari_body_init(&query.body, &footprint, mover->cell_size)) return false;

    section plate = *cut;
    plate.probe = &query;
    ashlari_mover_position(mover, plate.edge);
    plate.edge[across] += aside;
    const double head = plate.edge[up] + mover->half_size[up] - slack;
    ashlar_sweep_hit hit;
    if (probe(&plate, cut->offset - 2 * slack, head, 0, head - cut->edge[up] + slack, &hit) !=
            ASHLAR_OUTCOME_HIT ||
        ashlari_touch_is_terrain(&hit.touch))
        return false;
    const double tread = hit.touch.point[up];
    return (tread - foot <= mover->options.step_height + slack ||
            is_centered(cut, &plate, tread)) &&
           !follows_steep_step(plate, footprint.half_extents[along], hit.touch);
}

/* Every path must be walkable, so a flight along an axis is too steep only if the planner agrees.
 */
static bool is_steep_for_body(const section *cut, double foot, double out_normal[3]) {
    double normal[3];
    if (!is_steep_flight(cut, foot, normal)) return false;
    const bool is_diagonal = normal[0] != 0 && normal[3 - cut->mover->up] != 0;
    /* A taut path grazes what is beside it, and the planner may count that as under the body. */
    const double graze = 3 * ashlari_mover_height_slack(cut->mover);
    if (!is_diagonal && (suits_footprint(cut, foot, 0) || suits_footprint(cut, foot, graze) ||
                         suits_footprint(cut, foot, -graze)))
        return false;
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
