/* One iteration of collide-and-slide. */
#include "collide/mover/slide.h"

#include "collide/mover/cast.h"

#include <math.h>
#include <string.h>

void ashlari_slide_begin(ashlari_slide *slide, const double desired[3], double time,
                         double max_length, bool horizontal) {
    ASHLARI_ASSERT(max_length > 0);
    memcpy(slide->desired, desired, sizeof slide->desired);
    memcpy(slide->velocity, desired, sizeof slide->velocity);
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
        if (!slide->horizontal && ashlari_mover_is_ground(mover, &slide->blockers[i])) {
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

void ashlari_slide_deflect(const ashlari_mover *mover, ashlari_slide *slide,
                           const ashlar_touch *blocker) {
    ASHLARI_ASSERT(!slide->stopped);
    double normal[3];
    memcpy(normal, blocker->normal, sizeof normal);
    if ((slide->horizontal && !ashlari_normal_flatten(blocker->normal, mover->up, normal)) ||
        !ashlari_planes_add(&slide->planes, normal)) {
        slide->stopped = true;
        return;
    }
    slide->blockers[slide->planes.count - 1] = *blocker;
    drop_oldest_plane(slide);
    /* Pushing at a steep edge must neither lift the body nor keep it from sliding off. */
    if (!ashlari_mover_is_ground(mover, blocker) && normal[mover->up] > 0)
        ashlari_clip_horizontal(normal, mover->up, slide->desired);
    /* A tangent soon leaves the curve that it belongs to. */
    if (!is_along_an_axis(normal))
        slide->max_length = fmin(slide->max_length, fmax(mover->radius * ASHLARI_TANGENT_SHARE,
                                                         mover->min_slide_length));
    ashlari_planes_clip(&slide->planes, slide->desired, slide->velocity);
}

void ashlari_slide_run(ashlari_mover *mover, ashlari_slide *slide) {
    ashlar_touch blocker;
    while (ashlari_slide_next_blocker(mover, slide, &blocker))
        ashlari_slide_deflect(mover, slide, &blocker);
}
