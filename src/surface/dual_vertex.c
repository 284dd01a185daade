/* The vertex that dual contouring puts in a loop. It minimises a quadratic error function (QEF) of
 * the loop's tangent planes (Ju and others, "Dual Contouring of Hermite Data", 2002). */
#include "surface/dual_vertex.h"

#include "surface/bank.h"
#include "surface/crease.h"

/* Finds the offset from `mean` with the least squared distance to the loop's tangent planes, by
 * solving the 3x3 normal equations. Each iteration is regularized towards the previous one, which
 * keeps the vertex near `mean` in the directions that the planes leave free. */
static ashlari_vec3 solve_qef(const ashlari_hermite_data *points, const ashlari_loop_view *loop,
                              ashlari_vec3 mean, int iterations) {
    const double pull = ASHLARI_QEF_REGULARIZATION;
    ashlari_vec3 rows[3] = {vec3_along(0, pull), vec3_along(1, pull), vec3_along(2, pull)};
    ashlari_vec3 target = {{0}};
    for (uint32_t i = 0; i < loop->count; i++) {
        const uint32_t crossing = loop->segments[i].crossing;
        const ashlar_vertex *point = &points->vertices[crossing];
        const ashlari_vec3 normal = vec3_of_floats(point->normal);
        const double weight = points->is_planar[crossing] ? 1 : ASHLARI_QEF_UNRELIABLE_WEIGHT;
        const double height = vec3_dot(normal, vec3_sub(ashlari_point_at(points, crossing), mean));
        for (int axis = 0; axis < 3; axis++)
            rows[axis] = vec3_move(rows[axis], normal, weight * normal.at[axis]);
        target = vec3_move(target, normal, weight * height);
    }
    const ashlari_vec3 cofactors[3] = {vec3_cross(rows[1], rows[2]), vec3_cross(rows[2], rows[0]),
                                       vec3_cross(rows[0], rows[1])};
    const double determinant = vec3_dot(rows[0], cofactors[0]);
    ASHLARI_ASSERT(determinant > 0);
    ashlari_vec3 offset = {{0}};
    for (int iteration = 0; iteration < iterations; iteration++) {
        const ashlari_vec3 pulled = vec3_move(target, offset, pull);
        for (int axis = 0; axis < 3; axis++)
            offset.at[axis] = vec3_dot(cofactors[axis], pulled) / determinant;
    }
    return offset;
}

/* The offset from `mean` of a vertex that is not sharp. It is only along the mean normal, since
 * moving sideways could fold the vertex's quads. At a coarse LOD it is halved: the tangent planes
 * meet as far above a curved surface as the mean lies below it. */
static ashlari_vec3 bulge(const ashlari_hermite_data *points, const ashlari_loop_view *loop,
                          ashlari_vec3 mean) {
    ashlari_vec3 normal = {{0}};
    for (uint32_t i = 0; i < loop->count; i++) {
        const uint32_t crossing = loop->segments[i].crossing;
        normal = vec3_add(normal, vec3_of_floats(points->vertices[crossing].normal));
    }
    normal = vec3_normalize(normal);
    const double rise = vec3_dot(solve_qef(points, loop, mean, 1), normal);
    return vec3_scale(normal, points->stride > 1 ? rise / 2 : rise);
}

/* Finds the direction of a crease between two of the loop's reliable planes. False if there is
 * none. */
static bool find_crease(const ashlari_hermite_data *points, const ashlari_loop_view *loop,
                        ashlari_vec3 *out_direction) {
    const ashlari_contour_segment *segments = loop->segments;
    const ashlar_vertex *first = NULL;
    for (uint32_t i = 0; i < loop->count; i++) {
        if (!points->is_planar[segments[i].crossing]) continue;
        const ashlar_vertex *point = &points->vertices[segments[i].crossing];
        if (!first) first = point;
        const ashlari_vec3 normals[2] = {vec3_of_floats(first->normal),
                                         vec3_of_floats(point->normal)};
        if (!ashlari_is_crease(normals[0], normals[1])) continue;
        *out_direction = vec3_normalize(vec3_cross(normals[0], normals[1]));
        return true;
    }
    return false;
}

/* Whether a third plane ends the crease in a corner. */
static bool has_corner(const ashlari_hermite_data *points, const ashlari_loop_view *loop,
                       ashlari_vec3 direction) {
    const ashlari_contour_segment *segments = loop->segments;
    for (uint32_t i = 0; i < loop->count; i++) {
        const ashlar_vertex *point = &points->vertices[segments[i].crossing];
        if (points->is_planar[segments[i].crossing] &&
            fabs(vec3_dot(vec3_of_floats(point->normal), direction)) > ASHLARI_MIN_CORNER_SINE)
            return true;
    }
    return false;
}

/* Slides a vertex along its crease into the loop's cube, if the crease passes through that. The
 * vertices of one crease then keep the order of their cubes, so their triangles do not fold. */
static ashlari_vec3 slide_into_cube(const ashlari_hermite_data *points,
                                    const ashlari_loop_view *loop, ashlari_vec3 position,
                                    ashlari_vec3 direction) {
    double first = -DBL_MAX;
    double last = DBL_MAX;
    for (int axis = 0; axis < 3; axis++) {
        if (fabs(direction.at[axis]) < ASHLARI_MIN_SLIDE_COMPONENT) continue;
        const double low = loop->cube[axis] - position.at[axis];
        const double enters = low / direction.at[axis];
        const double leaves = (low + points->stride) / direction.at[axis];
        first = ashlari_fmax(first, ashlari_fmin(enters, leaves));
        last = ashlari_fmin(last, ashlari_fmax(enters, leaves));
    }
    if (first > last || (first < 0 && last > 0)) return position;
    return vec3_move(position, direction, (first + last) / 2);
}

/* Nudges a sharp vertex towards the centre of its cube, unless it is well inside already. That
 * keeps it off the segments in the cube's faces, and apart from the vertex of another cube that
 * found the same corner. */
static ashlari_vec3 nudge_into_cube(const ashlari_hermite_data *points,
                                    const ashlari_loop_view *loop, ashlari_vec3 position) {
    const double side = points->stride;
    const ashlari_vec3 inner =
        ashlari_loop_clamp(points, loop, position, -ASHLARI_SHARP_VERTEX_INSET / side);
    if (vec3_length(vec3_sub(inner, position)) == 0) return position;
    const ashlari_vec3 middle = ashlari_loop_clamp(points, loop, position, -0.5);
    position = vec3_move(position, vec3_sub(middle, position), ASHLARI_NUDGE / side);
    for (int axis = 0; axis < 3; axis++) {
        const double outside = fabs(position.at[axis] - middle.at[axis]) - side / 2;
        if (fabs(outside) < ASHLARI_FACE_CLEARANCE) position.at[axis] = inner.at[axis];
    }
    return position;
}

static bool find_sharp_vertex(const ashlari_hermite_data *points, const ashlari_loop_view *loop,
                              ashlari_vec3 mean, ashlari_vec3 *out_position) {
    ashlari_vec3 direction;
    const ashlar_box corners = {{loop->cube[0], loop->cube[1], loop->cube[2]},
                                {loop->cube[0] + 1, loop->cube[1] + 1, loop->cube[2] + 1}};
    if (!find_crease(points, loop, &direction) ||
        (points->stride == 1 && !ashlari_may_have_crease(points, &corners)))
        return false;
    ashlari_vec3 position =
        vec3_add(mean, solve_qef(points, loop, mean, ASHLARI_QEF_SHARP_ITERATIONS));
    if (!has_corner(points, loop, direction))
        position = slide_into_cube(points, loop, position, direction);
    const ashlari_vec3 allowed = ashlari_loop_clamp(points, loop, position, 1);
    if (vec3_length(vec3_sub(allowed, position)) != 0 || !ashlari_has_kink(points, position))
        return false;
    *out_position = nudge_into_cube(points, loop, position);
    return true;
}

bool ashlari_place_dual_vertex(const ashlari_hermite_data *points, const ashlari_loop_view *loop,
                               ashlari_vec3 *out_position) {
    if (ashlari_loop_has_bank(loop)) {
        *out_position = ashlari_loop_apex(points, loop);
        return false;
    }
    const ashlari_vec3 mean = ashlari_loop_mean(points, loop);
    if (find_sharp_vertex(points, loop, mean, out_position)) return true;
    *out_position = ashlari_loop_clamp(points, loop, vec3_add(mean, bulge(points, loop, mean)),
                                       -ASHLARI_SMOOTH_VERTEX_INSET);
    return false;
}

int ashlari_choose_diagonal(const ashlari_vec3 corners[4], ashlari_vec3 normal) {
    double fits[4];
    for (int i = 0; i < 4; i++) {
        const ashlari_vec3 area = vec3_cross(vec3_sub(corners[(i + 1) % 4], corners[i]),
                                             vec3_sub(corners[(i + 3) % 4], corners[i]));
        fits[i] = vec3_dot(vec3_normalize(area), normal);
    }
    return ashlari_fmin(fits[0], fits[2]) > ashlari_fmin(fits[1], fits[3]);
}
