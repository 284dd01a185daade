#include "collide/query/convex_checks.h"

#include <string.h>

#define TOUCH 0x1p-20     /* The deepest penetration that is only a touch. */
#define ROUNDING 1e-9     /* What a length may be off by. */
#define FAR_ROUNDING 2e-8 /* The same for a point, which at 2^24 is a multiple of 2^-28. */

#ifndef expect
#define expect(run, condition)                                                                     \
    do {                                                                                           \
        if (!(condition)) fail_msg("seed %d: %s", (int)(run)->seed, #condition);                   \
    } while (0)
#endif

static bool passes_unknown(const trial *run) {
    return run->options.flags & ASHLAR_SWEEP_PASS_UNKNOWN;
}

/* The least distances from the body at `position`, or infinity where they exceed `limit`. */
typedef struct clearance {
    double solid;
    double unknown; /* Infinity too if the body passes through it. */
    double any;
} clearance;

static double distance_within(const trial *run, vec position, const solid *to, double limit) {
    double apart = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double at = position.at[axis];
        const double separation = fmax(to->box.min.at[axis] - at - run->body.reach.max.at[axis],
                                       at + run->body.reach.min.at[axis] - to->box.max.at[axis]);
        if (separation > limit) return INFINITY;
        if (separation > 0) apart += separation * separation;
    }
    if (apart > 0 && sqrt(apart) > limit) return INFINITY;
    return convex_distance(&run->body, position, &to->box, NULL);
}

static clearance measure(const trial *run, vec position, double limit) {
    clearance min_distance = {INFINITY, INFINITY, INFINITY};
    for (size_t i = 0; i < run->solid_count; i++) {
        const solid *to = &run->solids[i];
        if (to->unknown && passes_unknown(run)) continue;
        double *distance = to->unknown ? &min_distance.unknown : &min_distance.solid;
        *distance = fmin(*distance, distance_within(run, position, to, fmin(limit, *distance)));
    }
    min_distance.any = fmin(min_distance.solid, min_distance.unknown);
    return min_distance;
}

/* Within rounding of the depth of a touch, either answer is right. */
static bool is_inside(double distance) {
    return distance < -TOUCH - ROUNDING;
}

static bool is_outside(double distance) {
    return distance > -TOUCH + ROUNDING;
}

/* A touch in the reference's terms. */
typedef struct contact {
    solid on;
    vec point;
    vec normal;
    double distance;
} contact;

static contact read_touch(const trial *run, const ashlar_touch *touch) {
    contact met = {.distance = touch->distance / run->cell_size};
    int32_t cell[3];
    for (int axis = 0; axis < 3; axis++) {
        cell[axis] = touch->cell[axis] - run->center[axis];
        met.point.at[axis] = touch->point[axis] / run->cell_size - run->center[axis];
        met.normal.at[axis] = touch->normal[axis];
    }
    solid boxes[ASHLAR_MAX_MATERIAL_BOXES];
    expect(run, touch->material == model_get(run->scene.dense, touch->cell));
    expect(run, touch->box < trial_solids_in(run, cell, boxes));
    met.on = boxes[touch->box];
    expect(run, !(met.on.unknown && passes_unknown(run)));
    return met;
}

static bool holds(const bounds *box, vec point, double margin) {
    for (int axis = 0; axis < 3; axis++) {
        if (!(point.at[axis] >= box->min.at[axis] - margin &&
              point.at[axis] <= box->max.at[axis] + margin))
            return false;
    }
    return true;
}

static bool is_filled(const trial *run, vec point, bool by_unknown_too) {
    int32_t cell[3];
    for (int axis = 0; axis < 3; axis++) cell[axis] = (int32_t)floor(point.at[axis]);
    solid boxes[ASHLAR_MAX_MATERIAL_BOXES];
    for (uint32_t i = trial_solids_in(run, cell, boxes); i-- > 0;) {
        if (holds(&boxes[i].box, point, 0) && (by_unknown_too || !boxes[i].unknown)) return true;
    }
    return false;
}

/* The side of a box that a normal comes from along one axis: -1, 1, or 0 for neither. */
static int side_of(vec normal, int axis) {
    return (normal.at[axis] > 1e-6) - (normal.at[axis] < -1e-6);
}

/* Whether the sixteenth around `inner` has nothing next to it on any side that `normal` leans to.
 */
static bool is_open(const trial *run, vec inner, vec normal, bool unknown_buries) {
    for (int axis = 0; axis < 3; axis++) {
        vec outer = inner;
        outer.at[axis] += side_of(normal, axis) / 16.0;
        if (side_of(normal, axis) && is_filled(run, outer, unknown_buries)) return false;
    }
    return true;
}

/* How many sixteenths of the face, edge or corner that `normal` comes from are open and buried. */
typedef struct exposure {
    int open;
    int buried;
} exposure;

static exposure expose(const trial *run, const bounds *box, vec normal, bool unknown_buries) {
    ashlar_box feature;
    for (int axis = 0; axis < 3; axis++) {
        const int32_t first = (int32_t)(16 * box->min.at[axis]);
        const int32_t last = (int32_t)(16 * box->max.at[axis]) - 1;
        feature.min[axis] = side_of(normal, axis) > 0 ? last : first;
        feature.max[axis] = side_of(normal, axis) < 0 ? first : last;
    }
    exposure found = {0};
    EACH_POINT (at, &feature) {
        const vec inner = {{(at[0] + 0.5) / 16, (at[1] + 0.5) / 16, (at[2] + 0.5) / 16}};
        const bool open = is_open(run, inner, normal, unknown_buries);
        found.open += open;
        found.buried += !open;
        if (found.open && found.buried) break;
    }
    return found;
}

/* Whether the surface is open at the very point, in one of the sixteenths that meet there. */
static bool is_open_at_point(const trial *run, const contact *met) {
    for (int corner = 0; corner < 8; corner++) {
        vec inner = met->point;
        for (int axis = 0; axis < 3; axis++) {
            const int side = side_of(met->normal, axis);
            const double toward = side ? -side : (corner >> axis & 1) * 2 - 1;
            inner.at[axis] = (floor(16 * (inner.at[axis] + 4 * TOUCH * toward)) + 0.5) / 16;
        }
        if (is_filled(run, inner, met->on.unknown) &&
            is_open(run, inner, met->normal, met->on.unknown))
            return true;
    }
    return false;
}

/* For a body that is not inside the solid. `give` allows for the depth of a touch. */
static void check_contact(const trial *run, vec position, const contact *met, double give) {
    const bounds *box = &met->on.box;
    const bounds point = {met->point, met->point};
    expect(run, fabs(vec_length(met->normal) - 1) < 1e-12);
    const double separation = convex_separation(&run->body, position, box, met->normal);
    expect(run, fabs(separation - met->distance) <= give + ROUNDING);
    expect(run, holds(box, met->point, FAR_ROUNDING));
    const double separation_at_point = convex_separation(&run->body, position, &point, met->normal);
    expect(run, separation_at_point - separation <= give + FAR_ROUNDING);
    const vec across = vec_step(met->point, met->normal, met->distance);
    const double off_body = convex_distance(&run->body, position, &(bounds){across, across}, NULL);
    expect(run, off_body <= give + FAR_ROUNDING);
    expect(run, expose(run, box, met->normal, met->on.unknown).open > 0);
}

static void check_overlap_outcome(const trial *run, ashlar_outcome outcome,
                                  clearance min_distance) {
    if (outcome == ASHLAR_OUTCOME_OVERLAP) {
        expect(run, !is_outside(min_distance.solid));
    } else if (outcome == ASHLAR_OUTCOME_UNKNOWN) {
        expect(run, !is_inside(min_distance.solid) && !is_outside(min_distance.unknown));
    } else {
        expect(run, outcome == ASHLAR_OUTCOME_MISS && !is_inside(min_distance.any));
    }
}

/* How far the body has to go along `direction` to be clear, or infinity past `limit`. */
static double way_along(const trial *run, vec direction, double limit) {
    const double far = limit + 1;
    const vec end = vec_step(run->position, direction, far);
    double way = 0;
    for (size_t i = 0; i < run->solid_count; i++) {
        const solid *in = &run->solids[i];
        if (in->unknown && passes_unknown(run)) continue;
        if (distance_within(run, vec_step(run->position, direction, way), in, 0) >= -ROUNDING)
            continue;
        const vec back = vec_scale(direction, -far);
        way = far * (1 - convex_reach_time(&run->body, end, back, &in->box, -ROUNDING / 2));
        if (way > limit) return INFINITY;
        i = (size_t)-1; /* It may have entered one that it was clear of. */
    }
    return way;
}

static bool is_exact(const trial *run) {
    return run->friendly && run->cell_size != 0.3 && run->shape.kind == ASHLAR_SHAPE_BOX &&
           vec_length((vec){
               {run->shape.rotation[0], run->shape.rotation[1], run->shape.rotation[2]}}) == 0;
}

/* Half the body's least width, or more. Grazes and nudges are shares of it. */
static double half_width(const trial *run) {
    const vec size = vec_step(run->body.reach.max, run->body.reach.min, -1);
    return fmin(fmin(size.at[0], size.at[1]), size.at[2]) / 2;
}

static bool is_cube(const solid *other) {
    const vec size = vec_step(other->box.max, other->box.min, -1);
    return !other->unknown && size.at[0] == 1 && size.at[1] == 1 && size.at[2] == 1;
}

/* Whether `cube` has another just behind it on the main axis of `motion`, and reaches no further on
 * that axis than the body does. */
static bool continues_a_solid(const trial *run, const solid *cube, vec motion) {
    int axis = 0;
    for (int i = 1; i < 3; i++) axis = fabs(motion.at[i]) > fabs(motion.at[axis]) ? i : axis;
    const bool forward = motion.at[axis] > 0;
    const double at = run->position.at[axis];
    const double beyond = forward ? cube->box.max.at[axis] - at - run->body.reach.max.at[axis]
                                  : at + run->body.reach.min.at[axis] - cube->box.min.at[axis];
    if (!is_cube(cube) || beyond > 2 * TOUCH) return false;
    vec behind = cube->box.min;
    behind.at[axis] -= forward ? 1 : -1;
    for (size_t i = 0; i < run->solid_count; i++) {
        const solid *other = &run->solids[i];
        if (is_cube(other) && vec_length(vec_step(other->box.min, behind, -1)) == 0) return true;
    }
    return false;
}

/* Whether `motion` takes the body `depth` into a solid that it starts less than `overlap` deep in.
 */
static bool enters_another(const trial *run, vec motion, double overlap, double depth,
                           bool may_continue) {
    for (size_t i = 0; i < run->solid_count; i++) {
        const solid *other = &run->solids[i];
        if (other->unknown && passes_unknown(run)) continue;
        if (distance_within(run, run->position, other, 0) > -overlap &&
            convex_reach_time(&run->body, run->position, motion, &other->box, -depth) <= 1 &&
            !(may_continue && continues_a_solid(run, other, motion)))
            return true;
    }
    return false;
}

/* The deepest overlap that is no deeper than `limit`, or 0. */
static double deepest_overlap(const trial *run, double limit) {
    double deepest = 0;
    for (size_t i = 0; i < run->solid_count; i++) {
        const double distance = distance_within(run, run->position, &run->solids[i], 0);
        if (!is_outside(distance) && distance >= -limit - ROUNDING)
            deepest = fmax(deepest, -distance);
    }
    return deepest;
}

/* The way must lead out through nothing new, and be no longer than any such way along an axis. */
static bool check_way_out(trial *run, const ashlar_touch *touch, double limit) {
    const vec normal = {{touch->normal[0], touch->normal[1], touch->normal[2]}};
    const bool found = vec_length(normal) != 0;
    const double way = found ? -touch->distance / run->cell_size : limit;
    expect(run, way >= 0);
    if (found) {
        expect(run, fabs(vec_length(normal) - 1) < 1e-12);
        trial_gather(run, vec_scale(normal, way), 0);
        expect(run, !is_inside(measure(run, vec_step(run->position, normal, way), 0).any));
        /* The straight line is off the real path by no more than the nudge. */
        const double nudge = sqrt(3) * deepest_overlap(run, half_width(run) / 4);
        expect(run, !enters_another(run, vec_scale(normal, way), TOUCH / 2,
                                    nudge + TOUCH + ROUNDING, true));
    }
    for (int face = 0; face < 6; face++) {
        vec direction = {0};
        direction.at[face / 2] = face & 1 ? 1 : -1;
        trial_gather(run, vec_scale(direction, way), 0);
        const double other_way = way_along(run, direction, way);
        if (other_way == INFINITY ||
            enters_another(run, vec_scale(direction, other_way), half_width(run) / 8 + ROUNDING,
                           TOUCH / 2, false))
            continue;
        expect(run, other_way >= fmin(way, limit) - 2 * TOUCH);
        const bool leads_up =
            face == (run->up == ASHLAR_UP_Z ? ASHLAR_FACE_POS_Z : ASHLAR_FACE_POS_Y);
        /* Only on exact coordinates can the reference tell a tie from a near one. */
        if (found && leads_up && other_way <= way && is_exact(run))
            expect(run, normal.at[face / 2] == 1);
    }
    return found;
}

/* The first times at which the body touches, and is inside, what it may or must enter. */
typedef struct entry {
    double touches;
    double inside;
} entry;

static entry find_entry(const trial *run, vec motion, bool unknown) {
    entry first = {INFINITY, INFINITY};
    for (size_t i = 0; i < run->solid_count; i++) {
        const bounds *box = &run->solids[i].box;
        if (run->solids[i].unknown != unknown) continue;
        const convex *body = &run->body;
        /* Only what it touches before the earliest entry so far can matter. */
        const double span = fmin(first.inside, 1);
        const double touches =
            span * convex_reach_time(body, run->position, vec_scale(motion, span), box, ROUNDING);
        if (!(touches <= 1) ||
            convex_reach_time(body, run->position, motion, box, -TOUCH + ROUNDING) > 1)
            continue;
        first.touches = fmin(first.touches, touches);
        first.inside = fmin(first.inside,
                            convex_reach_time(body, run->position, motion, box, -TOUCH - ROUNDING));
    }
    return first;
}

static void check_impact(const trial *run, vec motion, const ashlar_sweep_hit *hit) {
    const contact met = read_touch(run, &hit->touch);
    const vec position = vec_step(run->position, motion, hit->t);
    expect(run, met.on.unknown == (hit->outcome == ASHLAR_OUTCOME_UNKNOWN));
    expect(run, met.distance == 0);
    expect(run, vec_dot(met.normal, motion) < 0);
    /* Only a body that was sunk in something from the start may be so when it stops. */
    expect(run,
           hit->t == 0 || convex_distance(&run->body, position, &met.on.box, NULL) >= -ROUNDING);
    check_contact(run, position, &met, TOUCH);
    expect(run, is_open_at_point(run, &met));
}

static void check_stop(const trial *run, vec motion, const ashlar_sweep_hit *hit) {
    const entry known = find_entry(run, motion, false);
    const entry unknown = find_entry(run, motion, true);
    expect(run, hit->t >= 0 && hit->t <= 1 && hit->t <= known.inside);
    if (passes_unknown(run)) {
        const bool provisional = hit->flags & ASHLAR_HIT_PROVISIONAL;
        expect(run, provisional ? unknown.touches <= 1 : hit->t <= unknown.inside);
    } else {
        expect(run, hit->t <= unknown.inside && !(hit->flags & ASHLAR_HIT_PROVISIONAL));
    }
    if (hit->outcome == ASHLAR_OUTCOME_MISS) {
        expect(run, hit->t == 1);
        return;
    }
    expect(run, hit->outcome == ASHLAR_OUTCOME_HIT || hit->outcome == ASHLAR_OUTCOME_UNKNOWN);
    expect(run, hit->t >= (hit->outcome == ASHLAR_OUTCOME_HIT ? known : unknown).touches);
    check_impact(run, motion, hit);
}

ashlar_sweep_hit check_sweep(trial *run, vec motion) {
    const vec world_motion = vec_scale(motion, run->cell_size);
    ashlar_sweep_hit hit;
    assert_ok(ashlar_snapshot_sweep(run->snapshot, &run->shape, run->world_position,
                                    world_motion.at, &run->options, &hit));
    trial_gather(run, motion, 0);
    const clearance min_distance = measure(run, run->position, 0);
    if (hit.outcome == ASHLAR_OUTCOME_OVERLAP || is_inside(min_distance.any)) {
        check_overlap_outcome(run, hit.outcome, min_distance);
        expect(run, hit.t == 0);
        /* It seeks within its own width and two cells more. */
        if (hit.outcome == ASHLAR_OUTCOME_OVERLAP) check_way_out(run, &hit.touch, 2);
    } else if (is_outside(min_distance.any)) {
        check_stop(run, motion, &hit);
    }
    return hit;
}

/* For a body inside the solid that it names. It has no normal if the way out of that is buried. */
static void check_depth(const trial *run, const contact *met) {
    const bounds *box = &met->on.box;
    vec shortest;
    const double distance = convex_distance(&run->body, run->position, box, &shortest);
    expect(run, !is_outside(distance));
    expect(run, holds(box, met->point, FAR_ROUNDING));
    if (vec_length(met->normal) == 0) {
        expect(run, fabs(distance - met->distance) <= ROUNDING);
        expect(run, expose(run, box, shortest, true).buried > 0);
        return;
    }
    expect(run, fabs(vec_length(met->normal) - 1) < 1e-12);
    const double separation = convex_separation(&run->body, run->position, box, met->normal);
    expect(run, fabs(separation - met->distance) <= ROUNDING);
    expect(run, expose(run, box, met->normal, met->on.unknown).open > 0);
}

ashlar_outcome check_overlap(trial *run) {
    ashlar_sweep_hit hit;
    assert_ok(ashlar_snapshot_overlap(run->snapshot, &run->shape, run->world_position,
                                      &run->options, &hit));
    trial_gather(run, (vec){0}, 0);
    const clearance min_distance = measure(run, run->position, 0);
    check_overlap_outcome(run, hit.outcome, min_distance);
    if (hit.outcome == ASHLAR_OUTCOME_MISS) return hit.outcome;
    const contact met = read_touch(run, &hit.touch);
    expect(run, met.on.unknown == (hit.outcome == ASHLAR_OUTCOME_UNKNOWN));
    check_depth(run, &met);
    expect(run,
           met.distance <= (met.on.unknown ? min_distance.unknown : min_distance.solid) + ROUNDING);
    return hit.outcome;
}

ashlar_outcome check_nearest(trial *run, double max_distance) {
    ashlar_sweep_hit hit;
    assert_ok(ashlar_snapshot_find_nearest(run->snapshot, run->shape.kind ? &run->shape : NULL,
                                           run->world_position, max_distance * run->cell_size,
                                           &run->options, &hit));
    trial_gather(run, (vec){0}, max_distance);
    const clearance min_distance = measure(run, run->position, max_distance + TOUCH);
    if (hit.outcome == ASHLAR_OUTCOME_MISS) {
        expect(run, min_distance.any > max_distance - ROUNDING);
        return hit.outcome;
    }
    const contact met = read_touch(run, &hit.touch);
    expect(run, met.on.unknown == (hit.outcome == ASHLAR_OUTCOME_UNKNOWN));
    if (hit.outcome == ASHLAR_OUTCOME_OVERLAP || is_inside(min_distance.any)) {
        check_overlap_outcome(run, hit.outcome, min_distance);
        check_depth(run, &met);
    } else if (is_outside(min_distance.any)) {
        expect(run, met.distance <= max_distance + ROUNDING);
        expect(run, fabs(met.distance - min_distance.any) <=
                        (min_distance.any < ROUNDING ? TOUCH : ROUNDING));
        /* A point has no width, so between two solids it touches both, and neither is open. */
        if (run->shape.kind || min_distance.any > ROUNDING)
            check_contact(run, run->position, &met, min_distance.any < ROUNDING ? TOUCH : 0);
    }
    return hit.outcome;
}

/* Whether one of the touches is on the plane, line or corner of `box` that `normal` comes from. */
static bool is_listed(const trial *run, const ashlar_touch *touches, size_t count,
                      const bounds *box, vec normal, double distance) {
    for (size_t i = 0; i < count; i++) {
        const contact met = read_touch(run, &touches[i]);
        bool same = met.distance <= distance + ROUNDING;
        for (int axis = 0; axis < 3; axis++) {
            const double side = (normal.at[axis] > 0 ? box->max : box->min).at[axis];
            if (side_of(normal, axis)) same &= fabs(met.point.at[axis] - side) <= FAR_ROUNDING;
        }
        if (same) return true;
    }
    return false;
}

static void check_none_left_out(const trial *run, const ashlar_touch *touches, size_t count,
                                double margin) {
    for (size_t i = 0; i < run->solid_count; i++) {
        const solid *near = &run->solids[i];
        if (near->unknown && passes_unknown(run)) continue;
        const double distance = distance_within(run, run->position, near, margin);
        if (distance < 1e-3 || distance > margin - ROUNDING) continue;
        vec normal;
        convex_distance(&run->body, run->position, &near->box, &normal);
        /* However little the normal leans to a side, a solid there is nearer and hides this one. */
        if (expose(run, &near->box, vec_scale(normal, 1e7), true).buried == 0)
            expect(run, is_listed(run, touches, count, &near->box, normal, distance));
    }
}

static size_t list_touches(const trial *run, double margin, ashlar_touch *touches,
                           size_t capacity) {
    size_t count;
    assert_ok(ashlar_snapshot_find_touches(run->snapshot, &run->shape, run->world_position,
                                           margin * run->cell_size, &run->options, touches,
                                           capacity, &count));
    return count;
}

size_t check_touches(trial *run, double margin) {
    static ashlar_touch touches[2048];
    const size_t count = list_touches(run, margin, touches, COUNT_OF(touches));
    expect(run, count < COUNT_OF(touches));
    trial_gather(run, (vec){0}, margin);
    const clearance min_distance = measure(run, run->position, margin + TOUCH);
    for (size_t i = 0; i < count; i++) {
        const contact met = read_touch(run, &touches[i]);
        expect(run, met.distance <= margin + ROUNDING && vec_length(met.normal) > 0);
        expect(run, i == 0 || touches[i - 1].distance <= touches[i].distance);
        for (size_t j = 0; j < i; j++) expect(run, touches[j].surface != touches[i].surface);
        if (is_inside(met.distance)) {
            check_depth(run, &met);
        } else if (is_outside(min_distance.any)) {
            check_contact(run, run->position, &met, met.distance < ROUNDING ? TOUCH : 0);
        }
    }
    if (is_outside(min_distance.any) && min_distance.any < margin - ROUNDING) {
        expect(run, count > 0);
        expect(run, fabs(touches[0].distance / run->cell_size - min_distance.any) <= TOUCH);
        check_none_left_out(run, touches, count, margin);
    }
    ashlar_touch nearest[2];
    const size_t kept = list_touches(run, margin, nearest, COUNT_OF(nearest));
    expect(run, kept == (count < COUNT_OF(nearest) ? count : COUNT_OF(nearest)));
    for (size_t i = 0; i < kept; i++) expect(run, nearest[i].distance == touches[i].distance);
    return count;
}

bool check_push_out(trial *run, double max_distance) {
    ashlar_sweep_hit hit;
    assert_ok(ashlar_snapshot_push_out(run->snapshot, &run->shape, run->world_position,
                                       max_distance * run->cell_size, &run->options, &hit));
    trial_gather(run, (vec){0}, 0);
    check_overlap_outcome(run, hit.outcome, measure(run, run->position, 0));
    if (hit.outcome == ASHLAR_OUTCOME_MISS) return false;
    const bool found = check_way_out(run, &hit.touch, max_distance);
    expect(run, !found || -hit.touch.distance / run->cell_size <= max_distance + ROUNDING);
    return found;
}
