/* The clipped velocity is the projection of the desired one on a plane, or on the crease of two.
 * There are so few planes that every candidate is tried. */
#include "collide/mover/planes.h"

#include <math.h>
#include <string.h>

bool ashlari_normals_match(const double a[3], const double b[3]) {
    return fabs(a[0] - b[0]) + fabs(a[1] - b[1]) + fabs(a[2] - b[2]) <= ASHLARI_NORMAL_EPSILON;
}

bool ashlari_normal_flatten(const double normal[3], int up, double out_normal[3]) {
    ASHLARI_ASSERT(up == 1 || up == 2);
    memcpy(out_normal, normal, 3 * sizeof(double));
    out_normal[up] = 0;
    const double length = sqrt(ashlari_mover_dot(out_normal, out_normal));
    if (length <= ASHLARI_NORMAL_EPSILON) return false;
    for (int axis = 0; axis < 3; axis++) out_normal[axis] /= length;
    return true;
}

static void remove_part_along(const double normal[3], double velocity[3]) {
    const double part = ashlari_mover_dot(velocity, normal);
    for (int axis = 0; axis < 3; axis++) velocity[axis] -= part * normal[axis];
}

void ashlari_clip_horizontal(const double normal[3], int up, double velocity[3]) {
    double wall[3];
    if (ashlari_normal_flatten(normal, up, wall) && ashlari_mover_dot(velocity, wall) < 0)
        remove_part_along(wall, velocity);
}

bool ashlari_planes_add(ashlari_planes *planes, const double normal[3]) {
    ASHLARI_ASSERT(planes->count >= 0 && planes->count <= ASHLARI_MAX_PLANES);
    if (planes->count == ASHLARI_MAX_PLANES) return false;
    for (int i = 0; i < planes->count; i++) {
        if (ashlari_normals_match(planes->normals[i], normal)) return false;
    }
    memcpy(planes->normals[planes->count++], normal, 3 * sizeof(double));
    return true;
}

/* Keeps the part of `velocity` along the line where two planes meet. False if they do not. */
static bool keep_part_along_crease(const double a[3], const double b[3], double velocity[3]) {
    double crease[3];
    ashlari_mover_cross(a, b, crease);
    const double square = ashlari_mover_dot(crease, crease);
    if (square <= ASHLARI_NORMAL_EPSILON * ASHLARI_NORMAL_EPSILON) return false;
    const double part = ashlari_mover_dot(velocity, crease) / square;
    for (int axis = 0; axis < 3; axis++) velocity[axis] = part * crease[axis];
    return true;
}

static bool enters_any(const ashlari_planes *planes, const double velocity[3], double slack) {
    for (int i = 0; i < planes->count; i++) {
        if (ashlari_mover_dot(velocity, planes->normals[i]) < -slack) return true;
    }
    return false;
}

void ashlari_planes_clip(const ashlari_planes *planes, const double desired[3],
                         double out_velocity[3]) {
    ASHLARI_ASSERT(desired != out_velocity);
    const double slack = ASHLARI_NORMAL_EPSILON * sqrt(ashlari_mover_dot(desired, desired));
    memcpy(out_velocity, desired, 3 * sizeof(double));
    if (!enters_any(planes, desired, 0)) return;

    /* Every candidate is a projection of the desired velocity, so the longest is the nearest. */
    memset(out_velocity, 0, 3 * sizeof(double));
    double longest = slack * slack;
    for (int i = 0; i < planes->count; i++) {
        for (int j = i; j < planes->count; j++) {
            double candidate[3] = {desired[0], desired[1], desired[2]};
            if (i == j) {
                remove_part_along(planes->normals[i], candidate);
            } else if (!keep_part_along_crease(planes->normals[i], planes->normals[j], candidate)) {
                continue;
            }
            const double square = ashlari_mover_dot(candidate, candidate);
            if (square <= longest || enters_any(planes, candidate, slack)) continue;
            longest = square;
            memcpy(out_velocity, candidate, sizeof candidate);
        }
    }
}

void ashlari_planes_clip_without_lift(const ashlari_planes *planes, int up, const double desired[3],
                                      double out_velocity[3]) {
    ashlari_planes_clip(planes, desired, out_velocity);
    const double slack = ASHLARI_NORMAL_EPSILON * sqrt(ashlari_mover_dot(desired, desired));
    if (out_velocity[up] <= ashlari_fmax(desired[up], 0) + slack) return;
    ashlari_planes upright = *planes;
    for (int i = 0; i < planes->count; i++) {
        double wall[3];
        if (planes->normals[i][up] > 0 && ashlari_normal_flatten(planes->normals[i], up, wall))
            memcpy(upright.normals[i], wall, sizeof wall);
    }
    ashlari_planes_clip(&upright, desired, out_velocity);
}
