/* One iteration of collide-and-slide. */
#include "collide/mover/slide.h"

#include "collide/mover/cast.h"
#include "collide/mover/slope.h"

#include <math.h>
#include <string.h>

void ashlari_slide_begin(ashlari_slide *slide, const double desired[3], double time,
                         double max_length, bool horizontal) {
    ASHLARI_ASSERT(max_length > 0);
    memcpy(slide->desired, desired, sizeof slide->desired);
    memcpy(slide->velocity, desired, sizeof slide->velocity);
    memset(slide->ramp, 0, sizeof slide->ramp);
    slide->time = time;
    slide->max_length = max_length;
    slide->horizontal = horizontal;
    slide->time_taken = time;
    slide->stopped = false;
    slide->max_plane_count = 0;
    slide->planes.count = 0;
}

static void add_blockers_to_contacts(ashlari_mover *mover, const ashlari_slide *slide) {
    for (int i = 0; i < slide->planes.count; i++) {
        if (!slide->horizontal && ashlari_mover_is_walkable(mover, &slide->blockers[i])) {
            mover->state.met_solid = true;
        } else {
            ashlari_mover_add_contact(mover, &slide->blockers[i]);
        }
    }
}

static bool is_along_an_axis(const double normal[3]) {
    return (normal[0] != 0) + (normal[1] != 0) + (normal[2] != 0) == 1;
}

/* Follows the velocity as far as it can. False if that is no further than a touch is deep. */
static bool advance(ashlari_mover *mover, ashlari_slide *slide, const double velocity[3],
                    ashlar_touch *out_blocker) {
    const double speed = sqrt(ashlari_mover_dot(velocity, velocity));
    const double time =
        speed * slide->time > slide->max_length ? slide->max_length / speed : slide->time;
    double motion[3];
    for (int axis = 0; axis < 3; axis++) motion[axis] = time * velocity[axis];
    const double rise = ashlari_mover_dot(motion, slide->ramp);
    if (rise > 0) motion[mover->up] = rise;
    ashlar_sweep_hit hit;
    const bool blocked = ashlari_mover_cast(mover, motion, &hit);
    ashlari_mover_shift(mover, motion, hit.t);
    if (blocked && hit.t * time * speed <= mover->slop) {
        *out_blocker = hit.touch;
        return false;
    }
    slide->time_taken = hit.t * time;
    return true;
}

/* The tangents of two edges close a gap that a round body just fits, however near it is to the
 * middle. Such a gap runs along an axis. */
static bool slip_through(ashlari_mover *mover, ashlari_slide *slide) {
    bool curved = false;
    for (int i = 0; i < slide->planes.count; i++)
        curved |= !is_along_an_axis(slide->planes.normals[i]);
    if (!curved || slide->planes.count < 2) return false;
    for (int axis = 0; axis < 3; axis++) {
        double velocity[3] = {0};
        velocity[axis] = slide->desired[axis];
        ashlar_touch blocker;
        /* Less than this could pass for free by sinking into an edge. */
        if (fabs(velocity[axis]) * slide->time > ASHLARI_MIN_SLIP_SLOPS * mover->slop &&
            advance(mover, slide, velocity, &blocker)) {
            memcpy(slide->velocity, velocity, sizeof velocity);
            return true;
        }
    }
    return false;
}

bool ashlari_slide_next_blocker(ashlari_mover *mover, ashlari_slide *slide,
                                ashlar_touch *out_blocker) {
    if (slide->stopped || mover->query_failed ||
        ashlari_mover_dot(slide->velocity, slide->velocity) == 0) {
        slide->stopped = !slip_through(mover, slide);
    } else if (!advance(mover, slide, slide->velocity, out_blocker)) {
        return true;
    }
    /* Planes are forgotten once the body has moved: the wall that it slid along may have ended. */
    add_blockers_to_contacts(mover, slide);
    return false;
}

/* A plane was found by a velocity that later planes have changed, and may be that of a corner which
 * the body now clears, such as a door post in line with a wall. If it is real it is found again. */
static void drop_oldest_plane(ashlari_slide *slide) {
    ASHLARI_ASSERT(slide->planes.count >= 1 && slide->planes.count <= ASHLARI_MAX_PLANES);
    if (slide->planes.count <= slide->max_plane_count) return;
    slide->max_plane_count = slide->planes.count;
    if (slide->planes.count == 1) return;
    const size_t kept = (size_t)--slide->planes.count;
    memmove(slide->planes.normals, slide->planes.normals + 1,
            kept * sizeof slide->planes.normals[0]);
    memmove(slide->blockers, slide->blockers + 1, kept * sizeof slide->blockers[0]);
}

static void gradient_of(const ashlar_touch *slope, int up, double out_gradient[3]) {
    ASHLARI_ASSERT(slope->normal[up] > 0);
    for (int axis = 0; axis < 3; axis++)
        out_gradient[axis] = axis == up ? 0 : -slope->normal[axis] / slope->normal[up];
}

bool ashlari_slide_take_ramp(const ashlari_mover *mover, ashlari_slide *slide,
                             const ashlar_touch *slope, bool is_held) {
    ASHLARI_ASSERT(slide->horizontal);
    const bool is_ramp = ashlari_mover_is_walkable(mover, slope) ||
                         (is_held && slope->normal[mover->up] >= ASHLARI_STEEPEST_RAMP);
    if (!ashlari_touch_is_terrain(slope) || !is_ramp) return false;
    double gradient[3];
    gradient_of(slope, mover->up, gradient);
    if (ashlari_mover_dot(gradient, slide->velocity) <=
        ashlari_fmax(ashlari_mover_dot(slide->ramp, slide->velocity), 0))
        return false;
    memcpy(slide->ramp, gradient, sizeof gradient);
    return true;
}

/* The upright wall that stands for a blocker in a horizontal slide. For a ceiling over a ramp, it
 * runs along the line where the two meet. False if there is none. */
static bool wall_of(const ashlari_slide *slide, int up, const double normal[3],
                    double out_wall[3]) {
    const bool squeezed = normal[up] < 0 && ashlari_mover_dot(slide->ramp, slide->velocity) > 0;
    double facing[3];
    for (int axis = 0; axis < 3; axis++)
        facing[axis] = normal[axis] + (squeezed ? normal[up] * slide->ramp[axis] : 0);
    return ashlari_normal_flatten(facing, up, out_wall);
}

/* Changes what a body in the air asks for, when it meets a surface that faces up. `contact` gets
 * the normal of the slope that the surface is part of. */
static void meet_from_above(const ashlari_mover *mover, ashlari_slide *slide,
                            ashlar_touch *contact) {
    const int up = mover->up;
    double *desired = slide->desired;
    const bool walkable = ashlari_mover_is_walkable(mover, contact);
    const bool sheds = walkable && ashlari_mover_sheds_body(mover, contact, contact->normal);
    if (walkable && !sheds && desired[up] < 0) return;
    if (walkable && !sheds && ashlari_touch_is_terrain(contact)) {
        /* The ground rises faster than the body jumps, so the body runs up it. */
        double gradient[3];
        gradient_of(contact, up, gradient);
        desired[up] = ashlari_fmax(desired[up], ashlari_mover_dot(gradient, desired));
        return;
    }
    /* Pushing at an edge or a steep slope must neither lift the body nor keep it from sliding. */
    ashlari_clip_horizontal(contact->normal, up, desired);
    if (!sheds) return;
    /* The tread stops the fall, and leaves the part of a slide down the slope that goes outward. */
    const double into = ashlari_fmin(ashlari_mover_dot(desired, contact->normal), 0);
    for (int axis = 0; axis < 3; axis++) desired[axis] -= into * contact->normal[axis];
}

void ashlari_slide_deflect(const ashlari_mover *mover, ashlari_slide *slide,
                           const ashlar_touch *blocker) {
    ASHLARI_ASSERT(!slide->stopped);
    const int up = mover->up;
    double normal[3];
    memcpy(normal, blocker->normal, sizeof normal);
    if ((slide->horizontal && !wall_of(slide, up, blocker->normal, normal)) ||
        !ashlari_planes_add(&slide->planes, normal)) {
        slide->stopped = true;
        return;
    }
    ashlar_touch *contact = &slide->blockers[slide->planes.count - 1];
    *contact = *blocker;
    if (normal[up] > 0) meet_from_above(mover, slide, contact);
    /* A tangent soon leaves the curve that it belongs to, and a body the tread that sheds it. */
    if (!is_along_an_axis(slide->horizontal ? normal : contact->normal)) {
        const double reach = ashlari_fmin(mover->half_size[0], mover->half_size[3 - up]);
        slide->max_length =
            ashlari_fmin(slide->max_length,
                         ashlari_fmax(reach * ASHLARI_TANGENT_SHARE, mover->min_slide_length));
    }
    drop_oldest_plane(slide);
    ashlari_planes_clip_without_lift(&slide->planes, up, slide->desired, slide->velocity);
}

void ashlari_slide_run(ashlari_mover *mover, ashlari_slide *slide) {
    ashlar_touch blocker;
    while (ashlari_slide_next_blocker(mover, slide, &blocker))
        ashlari_slide_deflect(mover, slide, &blocker);
}
