/* One straight leg of a move, turned along whatever blocks it where it starts. */
#include "collide/mover/mover.h"

#include <math.h>
#include <string.h>

void ashlari_leg_begin(ashlari_leg *leg, const double wish[3], double time, double reach,
                       bool level) {
    memcpy(leg->wish, wish, sizeof leg->wish);
    memcpy(leg->velocity, wish, sizeof leg->velocity);
    leg->time = time;
    leg->reach = reach;
    leg->level = level;
    leg->time_taken = time;
    leg->stopped = false;
    leg->most_planes = 0;
    leg->planes.count = 0;
}

static void note_blockers(ashlari_mover *mover, const ashlari_leg *leg) {
    for (int i = 0; i < leg->planes.count; i++) {
        if (!leg->level && ashlari_mover_is_ground(mover, &leg->blockers[i])) {
            mover->state.met_solid = true;
        } else {
            ashlari_mover_note_contact(mover, &leg->blockers[i]);
        }
    }
}

static bool is_along_an_axis(const double normal[3]) {
    return (normal[0] != 0) + (normal[1] != 0) + (normal[2] != 0) == 1;
}

/* Follows the velocity as far as it can. False if that is no further than a touch is deep. */
static bool advance(ashlari_mover *mover, ashlari_leg *leg, const double velocity[3],
                    ashlar_touch *out_blocker) {
    const double speed = sqrt(ashlari_mover_dot(velocity, velocity));
    const double time = speed * leg->time > leg->reach ? leg->reach / speed : leg->time;
    double motion[3];
    for (int axis = 0; axis < 3; axis++) motion[axis] = time * velocity[axis];
    ashlar_sweep_hit hit;
    const bool blocked = ashlari_mover_cast(mover, motion, &hit);
    ashlari_mover_shift(mover, motion, hit.t);
    if (blocked && hit.t * time * speed <= mover->tolerance) {
        *out_blocker = hit.touch;
        return false;
    }
    leg->time_taken = hit.t * time;
    return true;
}

/* The tangents of two edges close a gap that a round body just fits, however near it is to the
 * middle. Such a gap runs along an axis. */
static bool slip_through(ashlari_mover *mover, ashlari_leg *leg) {
    bool curved = false;
    for (int i = 0; i < leg->planes.count; i++) curved |= !is_along_an_axis(leg->planes.normals[i]);
    if (!curved || leg->planes.count < 2) return false;
    for (int axis = 0; axis < 3; axis++) {
        double velocity[3] = {0};
        velocity[axis] = leg->wish[axis];
        ashlar_touch blocker;
        /* Less than this could pass for free by sinking into an edge. */
        if (fabs(velocity[axis]) * leg->time > 16 * mover->tolerance &&
            advance(mover, leg, velocity, &blocker)) {
            memcpy(leg->velocity, velocity, sizeof velocity);
            return true;
        }
    }
    return false;
}

bool ashlari_leg_next_blocker(ashlari_mover *mover, ashlari_leg *leg, ashlar_touch *out_blocker) {
    if (leg->stopped || mover->refused || ashlari_mover_dot(leg->velocity, leg->velocity) == 0) {
        leg->stopped = !slip_through(mover, leg);
    } else if (!advance(mover, leg, leg->velocity, out_blocker)) {
        return true;
    }
    /* Planes are forgotten once the body has moved: the wall that it slid along may have ended. */
    note_blockers(mover, leg);
    return false;
}

/* A plane was found by a velocity that later planes have changed, and may be that of a corner which
 * the body now clears, such as a door post in line with a wall. If it is real it is found again. */
static void doubt_oldest_plane(ashlari_leg *leg) {
    if (leg->planes.count <= leg->most_planes) return;
    leg->most_planes = leg->planes.count;
    if (leg->planes.count == 1) return;
    const size_t kept = (size_t)--leg->planes.count;
    memmove(leg->planes.normals, leg->planes.normals + 1, kept * sizeof leg->planes.normals[0]);
    memmove(leg->blockers, leg->blockers + 1, kept * sizeof leg->blockers[0]);
}

void ashlari_leg_deflect(const ashlari_mover *mover, ashlari_leg *leg,
                         const ashlar_touch *blocker) {
    double normal[3];
    memcpy(normal, blocker->normal, sizeof normal);
    if ((leg->level && !ashlari_normal_flatten(blocker->normal, mover->up, normal)) ||
        !ashlari_planes_add(&leg->planes, normal)) {
        leg->stopped = true;
        return;
    }
    leg->blockers[leg->planes.count - 1] = *blocker;
    doubt_oldest_plane(leg);
    /* Pushing at a steep edge must neither lift the body nor keep it from sliding off. */
    if (!ashlari_mover_is_ground(mover, blocker) && normal[mover->up] > 0)
        ashlari_clip_level(normal, mover->up, leg->wish);
    /* A tangent soon leaves the curve that it belongs to. */
    if (!is_along_an_axis(normal))
        leg->reach = fmin(leg->reach, fmax(mover->radius / 4, mover->least_leg));
    ashlari_planes_clip(&leg->planes, leg->wish, leg->velocity);
}

void ashlari_leg_run(ashlari_mover *mover, ashlari_leg *leg) {
    ashlar_touch blocker;
    while (ashlari_leg_next_blocker(mover, leg, &blocker))
        ashlari_leg_deflect(mover, leg, &blocker);
}
