#include "collide/query/smooth_checks.h"

#define TOUCH 0x1p-20     /* The deepest penetration that is only a touch. */
#define ROUNDING 1e-9     /* What a length may be off by. */
#define FAR_ROUNDING 2e-8 /* The same for a point, which at 2^24 is a multiple of 2^-28. */

#ifndef expect
#define expect(smooth, condition)                                                                  \
    do {                                                                                           \
        if (!(condition)) fail_msg("seed %d: %s", (int)(smooth)->run.seed, #condition);            \
    } while (0)
#endif

#define EACH_PART(part, smooth)                                                                    \
    for (const drawn *(part) = (smooth)->parts; (part) < (smooth)->parts + (smooth)->part_count;   \
         (part)++)

static const convex a_point = {.point_count = 1};

/* Infinity if it is certainly above `limit`. */
static double distance_to(const convex *body, vec position, const drawn *part, double limit,
                          vec *out_normal) {
    double square = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double at = position.at[axis];
        const double below = part->box.min.at[axis] - at - body->reach.max.at[axis];
        const double above = at + body->reach.min.at[axis] - part->box.max.at[axis];
        if (below > limit + ROUNDING && below > 0) return INFINITY;
        if (above > limit + ROUNDING && above > 0) return INFINITY;
        square += below > 0 ? below * below : above > 0 ? above * above : 0;
    }
    if (square > 0 && sqrt(square) > limit + ROUNDING) return INFINITY;
    if (part->is_block) return convex_distance(body, position, &part->box, out_normal);
    if (convex_triangle_separation(body, position, &part->face, part->normal) > limit + ROUNDING)
        return INFINITY;
    return convex_triangle_distance(body, position, &part->face, out_normal);
}

static vec center_of(const convex *body, vec position) {
    for (int i = 0; i < body->point_count; i++)
        position = vec_step(position, body->points[i], 1.0 / body->point_count);
    return position;
}

/* The distance to the nearest part, or infinity past `limit`. It is exact only down to twice the
 * depth of a touch, and negative for a body under ground. */
static double clearance(const smooth_trial *smooth, vec position, double limit) {
    const convex *body = &smooth->run.body;
    const bool is_under = smooth_trial_is_under_ground(smooth, center_of(body, position));
    if (is_under && smooth->run.shape.kind) return -1;
    double least = INFINITY;
    EACH_PART(part, smooth) {
        least = fmin(least, distance_to(body, position, part, fmin(least, limit), NULL));
        if (least < -2 * TOUCH) break;
    }
    return is_under ? -fmin(fabs(least), 1) : least;
}

/* Within rounding of the depth of a touch, either answer is right. */
static bool is_inside(double distance) {
    return distance < -TOUCH - ROUNDING;
}

static bool is_outside(double distance) {
    return distance > -TOUCH + ROUNDING;
}

static void check_overlap_outcome(const smooth_trial *smooth, const ashlar_sweep_hit *hit,
                                  double distance) {
    const bool overlaps = hit->outcome == ASHLAR_OUTCOME_OVERLAP;
    expect(smooth, overlaps ? !is_outside(distance) : !is_inside(distance));
    expect(smooth, hit->flags == (overlaps ? ASHLAR_HIT_STARTED_INSIDE : 0U));
    expect(smooth, !overlaps || hit->touch.distance < 0);
}

/* A touch in the reference's terms. */
typedef struct contact {
    vec point;
    vec normal;
    double distance;
} contact;

static contact read_touch(const smooth_trial *smooth, const ashlar_touch *touch) {
    const trial *run = &smooth->run;
    contact met = {.distance = touch->distance / run->cell_size};
    for (int axis = 0; axis < 3; axis++) {
        met.point.at[axis] = touch->point[axis] / run->cell_size - run->center[axis];
        met.normal.at[axis] = touch->normal[axis];
    }
    ashlar_material_id material;
    assert_ok(ashlar_snapshot_get_cell(run->snapshot, touch->cell, &material));
    expect(smooth, touch->material == material && material != ASHLAR_AIR);
    expect(smooth, (touch->box == ASHLAR_TOUCH_TRIANGLE) == (material == STONE));
    return met;
}

static bool holds(const drawn *part, vec point) {
    return !part->is_block && distance_to(&a_point, point, part, TOUCH, NULL) <= 2 * FAR_ROUNDING;
}

/* Whether no triangle at `point` rises from it along `normal`, and not all face the other way. */
static bool is_convex_at(const smooth_trial *smooth, vec point, vec normal) {
    bool faces_it = false;
    EACH_PART(part, smooth) {
        if (!holds(part, point)) continue;
        if (convex_triangle_separation(&a_point, point, &part->face, normal) < -2 * TOUCH)
            return false;
        faces_it |= vec_dot(part->normal, normal) > 0;
    }
    return faces_it;
}

/* Whether `normal` belongs to a face, a convex edge or a convex corner at `point`. A face or an
 * edge has its normal right up to its end, even if that is in a valley. */
static bool is_true_normal(const smooth_trial *smooth, vec point, vec normal) {
    EACH_PART(part, smooth) {
        if (!holds(part, point)) continue;
        if (vec_length(vec_step(normal, part->normal, -1)) < ROUNDING) return true;
        for (int i = 0; i < 3; i++) {
            const vec from = part->face.corners[i];
            const vec edge = vec_step(part->face.corners[(i + 1) % 3], from, -1);
            if (fabs(vec_dot(edge, normal)) < TOUCH &&
                fabs(vec_dot(vec_step(point, from, -1), normal)) < TOUCH &&
                is_convex_at(smooth, vec_step(from, edge, 0.5), normal))
                return true;
        }
    }
    return is_convex_at(smooth, point, normal);
}

/* For a body that is inside nothing. `give` allows for the depth of a touch. */
static void check_contact(const smooth_trial *smooth, vec position, const ashlar_touch *touch,
                          double give) {
    const convex *body = &smooth->run.body;
    const contact met = read_touch(smooth, touch);
    expect(smooth, fabs(vec_length(met.normal) - 1) < 1e-12);
    const double separation =
        convex_separation(body, position, &(bounds){met.point, met.point}, met.normal);
    expect(smooth, fabs(separation - met.distance) <= give + FAR_ROUNDING);
    const vec across = vec_step(met.point, met.normal, met.distance);
    expect(smooth,
           convex_distance(body, position, &(bounds){across, across}, NULL) <= give + FAR_ROUNDING);
    if (touch->box == ASHLAR_TOUCH_TRIANGLE)
        expect(smooth, is_true_normal(smooth, met.point, met.normal));
}

/* The way must lead out, and never take the body's centre into the ground. */
static bool check_way_out(const smooth_trial *smooth, const ashlar_touch *touch) {
    const trial *run = &smooth->run;
    const contact met = read_touch(smooth, touch);
    if (vec_length(met.normal) == 0) return false;
    expect(smooth, fabs(vec_length(met.normal) - 1) < 1e-12);
    const vec way = vec_scale(met.normal, -met.distance);
    const double left = clearance(smooth, vec_step(run->position, way, 1), 0.25);
    expect(smooth, !is_inside(left));
    int entries;
    (void)smooth_trial_cross(smooth, center_of(&run->body, run->position), way, &entries);
    expect(smooth, entries == 0);
    return true;
}

static double reach_time(const trial *run, vec motion, const drawn *part, double target) {
    return part->is_block
               ? convex_reach_time(&run->body, run->position, motion, &part->box, target)
               : convex_triangle_reach_time(&run->body, run->position, motion, &part->face, target);
}

/* The body enters nothing before `t`, and at `t` it has reached something that it would enter. */
static void check_stop(const smooth_trial *smooth, vec motion, const ashlar_sweep_hit *hit) {
    const trial *run = &smooth->run;
    const vec way = vec_scale(motion, hit->t);
    const vec end = vec_step(run->position, way, 1);
    bool is_blocked = false;
    EACH_PART(part, smooth) {
        if (!convex_may_reach(&run->body, run->position, way, &part->box, TOUCH)) continue;
        expect(smooth, reach_time(run, way, part, -TOUCH - ROUNDING) > 1);
        is_blocked =
            is_blocked || (distance_to(&run->body, end, part, TOUCH, NULL) <= FAR_ROUNDING &&
                           reach_time(run, motion, part, -TOUCH + ROUNDING) <= 1);
    }
    if (hit->outcome == ASHLAR_OUTCOME_MISS) {
        expect(smooth, hit->t == 1);
        return;
    }
    expect(smooth, hit->outcome == ASHLAR_OUTCOME_HIT && is_blocked && hit->touch.distance == 0);
    expect(smooth, vec_dot(read_touch(smooth, &hit->touch).normal, motion) < 0);
    check_contact(smooth, end, &hit->touch, TOUCH);
}

ashlar_sweep_hit check_smooth_sweep(const smooth_trial *smooth, vec motion) {
    const trial *run = &smooth->run;
    ashlar_sweep_hit hit;
    assert_ok(ashlar_snapshot_sweep(run->snapshot, &run->shape, run->world_position,
                                    vec_scale(motion, run->cell_size).at, &run->options, &hit));
    check_overlap_outcome(smooth, &hit, clearance(smooth, run->position, 0));
    if (hit.outcome == ASHLAR_OUTCOME_OVERLAP) {
        expect(smooth, hit.t == 0);
        (void)check_way_out(smooth, &hit.touch);
    } else {
        check_stop(smooth, motion, &hit);
    }
    return hit;
}

/* A sphere has one depth: how far its centre is from the surface, on the side that it is on. */
static void check_depth_of_sphere(const smooth_trial *smooth, const ashlar_touch *touch) {
    const trial *run = &smooth->run;
    if (run->body.point_count > 1 || touch->box != ASHLAR_TOUCH_TRIANGLE) return;
    const contact met = read_touch(smooth, touch);
    double nearest = INFINITY;
    EACH_PART(part, smooth) {
        if (part->is_block) continue;
        nearest = fmin(nearest, distance_to(&a_point, run->position, part, fmin(nearest, 8), NULL));
    }
    if (nearest < TOUCH || nearest >= 8) return;
    const double height = smooth_trial_is_under_ground(smooth, run->position) ? -nearest : nearest;
    expect(smooth, fabs(met.distance - (height - run->body.radius)) <= FAR_ROUNDING);
    expect(smooth, is_true_normal(smooth, met.point, met.normal));
}

ashlar_outcome check_smooth_overlap(const smooth_trial *smooth) {
    const trial *run = &smooth->run;
    ashlar_sweep_hit hit;
    assert_ok(ashlar_snapshot_overlap(run->snapshot, &run->shape, run->world_position,
                                      &run->options, &hit));
    check_overlap_outcome(smooth, &hit, clearance(smooth, run->position, 0));
    if (hit.outcome == ASHLAR_OUTCOME_OVERLAP) check_depth_of_sphere(smooth, &hit.touch);
    return hit.outcome;
}

ashlar_outcome check_smooth_nearest(const smooth_trial *smooth, double max_distance) {
    const trial *run = &smooth->run;
    ashlar_sweep_hit hit;
    assert_ok(ashlar_snapshot_find_nearest(run->snapshot, run->shape.kind ? &run->shape : NULL,
                                           run->world_position, max_distance * run->cell_size,
                                           &run->options, &hit));
    const double distance = clearance(smooth, run->position, max_distance + 2 * TOUCH);
    check_overlap_outcome(smooth, &hit, distance);
    if (hit.outcome == ASHLAR_OUTCOME_MISS) {
        expect(smooth, distance > max_distance - ROUNDING);
    } else if (hit.outcome == ASHLAR_OUTCOME_OVERLAP) {
        check_depth_of_sphere(smooth, &hit.touch);
    } else {
        const double give = distance < ROUNDING ? TOUCH : 0;
        expect(smooth, distance <= max_distance + ROUNDING);
        expect(smooth, fabs(hit.touch.distance / run->cell_size - distance) <= give + ROUNDING);
        if (run->shape.kind || distance > ROUNDING)
            check_contact(smooth, run->position, &hit.touch, give);
    }
    return hit.outcome;
}

/* Every face that the body is straight in front of must be listed, unless a block hides it. */
static void check_faces_are_listed(const smooth_trial *smooth, const ashlar_touch *touches,
                                   size_t count, double margin) {
    const trial *run = &smooth->run;
    double to_a_block = margin;
    EACH_PART(part, smooth) {
        vec normal;
        const double distance = distance_to(&run->body, run->position, part, to_a_block, &normal);
        if (part->is_block) to_a_block = fmin(to_a_block, distance);
        if (distance > to_a_block - FAR_ROUNDING || part->is_block ||
            vec_length(vec_step(normal, part->normal, -1)) > 1e-12)
            continue;
        bool is_listed = false;
        for (size_t i = 0; i < count; i++) {
            const contact met = read_touch(smooth, &touches[i]);
            is_listed |= fabs(met.distance - distance) <= ROUNDING &&
                         vec_length(vec_step(met.normal, normal, -1)) <= ROUNDING;
        }
        expect(smooth, is_listed);
    }
}

size_t check_smooth_touches(const smooth_trial *smooth, double margin) {
    const trial *run = &smooth->run;
    static ashlar_touch touches[2048];
    size_t count;
    assert_ok(ashlar_snapshot_find_touches(run->snapshot, &run->shape, run->world_position,
                                           margin * run->cell_size, &run->options, touches,
                                           COUNT_OF(touches), &count));
    const double distance = clearance(smooth, run->position, margin + 2 * TOUCH);
    for (size_t i = 0; i < count; i++) {
        const contact met = read_touch(smooth, &touches[i]);
        expect(smooth, met.distance <= margin + ROUNDING && vec_length(met.normal) > 0);
        expect(smooth, i == 0 || touches[i - 1].distance <= touches[i].distance);
        for (size_t j = 0; j < i; j++) expect(smooth, touches[j].surface != touches[i].surface);
        if (is_outside(distance)) {
            check_contact(smooth, run->position, &touches[i], met.distance < ROUNDING ? TOUCH : 0);
        } else if (touches[i].box == ASHLAR_TOUCH_TRIANGLE) {
            expect(smooth, is_true_normal(smooth, met.point, met.normal));
        }
    }
    if (is_outside(distance) && distance < margin - ROUNDING) {
        expect(smooth, count > 0 && fabs(touches[0].distance / run->cell_size - distance) <= TOUCH);
        check_faces_are_listed(smooth, touches, count, margin);
    }
    return count;
}

ashlar_outcome check_smooth_push_out(const smooth_trial *smooth, double max_distance) {
    const trial *run = &smooth->run;
    ashlar_sweep_hit hit;
    assert_ok(ashlar_snapshot_push_out(run->snapshot, &run->shape, run->world_position,
                                       max_distance * run->cell_size, &run->options, &hit));
    check_overlap_outcome(smooth, &hit, clearance(smooth, run->position, 0));
    if (hit.outcome == ASHLAR_OUTCOME_MISS) return hit.outcome;
    if (!check_way_out(smooth, &hit.touch)) return ASHLAR_OUTCOME_NONE;
    expect(smooth, -hit.touch.distance / run->cell_size <= max_distance + ROUNDING);
    return hit.outcome;
}
