#include "surface/bend.h"

#include "surface/bank.h"
#include "surface/crease.h"

/* Intersects the tangent lines at `a` and `b` in the plane of axes `u` and `v`, and gives the point
 * relative to `a`. False if they make no usable crease. */
static bool intersect_tangents(const ashlar_vertex *a, const ashlar_vertex *b, int u, int v,
                               ashlari_vec3 *out_offset) {
    const ashlari_vec3 n = vec3_of_floats(a->normal);
    const ashlari_vec3 m = vec3_of_floats(b->normal);
    const double sine = n.at[u] * m.at[v] - n.at[v] * m.at[u];
    if (!ashlari_is_crease(n, m) || fabs(sine) < ASHLARI_MIN_TANGENT_SINE) return false;
    const ashlari_vec3 delta = vec3_sub(vec3_of_floats(b->position), vec3_of_floats(a->position));
    const double along = vec3_dot(m, delta) / sine;
    *out_offset = vec3_add(vec3_along(u, -n.at[v] * along), vec3_along(v, n.at[u] * along));
    return vec3_length(*out_offset) > ASHLARI_MIN_CREASE_DISTANCE &&
           vec3_length(vec3_sub(*out_offset, delta)) > ASHLARI_MIN_CREASE_DISTANCE;
}

/* Clamps a point to a segment's square, grown by `margin` cells. The point is given and returned as
 * an offset from `from`. */
static ashlari_vec3 clamp_to_square(const ashlari_hermite_data *points,
                                    const ashlari_contour_segment *segment,
                                    const ashlar_vertex *from, ashlari_vec3 offset, double margin) {
    for (int axis = 0; axis < 3; axis++) {
        if (axis == segment->face / 2) continue;
        const double low =
            (double)points->origin[axis] + segment->corner[axis] - from->position[axis];
        offset.at[axis] =
            ashlari_fmin(ashlari_fmax(offset.at[axis], low - margin), low + segment->size + margin);
    }
    return offset;
}

/* Whether the line from the crossing `from` to `to` sets out into the segment's square. If not, it
 * would fold back over the neighbouring segment. */
static bool leads_in(const ashlari_hermite_data *points, const ashlari_contour_segment *segment,
                     const ashlar_vertex *from, ashlari_vec3 to) {
    for (int axis = 0; axis < 3; axis++) {
        if (axis == segment->face / 2) continue;
        const double low = (double)points->origin[axis] + segment->corner[axis];
        const double at = from->position[axis];
        if ((at == low && to.at[axis] <= at) || (at == low + segment->size && to.at[axis] >= at))
            return false;
    }
    return true;
}

/* Snaps an offset to the vertex grid. Adding it to a position is then exact, and so gives the same
 * result in every chunk. */
static ashlari_vec3 snapped(ashlari_vec3 offset) {
    for (int axis = 0; axis < 3; axis++) offset.at[axis] = ashlari_snap(offset.at[axis]);
    return offset;
}

/* Finds where a crease meets the plane of a segment, relative to `a`. The point may lie outside the
 * square by up to the square's size. */
static bool find_crease(const ashlari_hermite_data *points, const ashlari_contour_segment *segment,
                        const ashlar_vertex *a, const ashlar_vertex *b, ashlari_vec3 *out_offset) {
    const int axis = segment->face / 2;
    if (!intersect_tangents(a, b, (axis + 1) % 3, (axis + 2) % 3, out_offset)) return false;
    ashlar_box corners;
    for (int i = 0; i < 3; i++) {
        corners.min[i] =
            i == axis ? (int32_t)(a->position[i] - points->origin[i]) : segment->corner[i];
        corners.max[i] = corners.min[i] + (i != axis);
    }
    if (segment->size == 1 && !ashlari_may_have_crease(points, &corners)) return false;
    const ashlari_vec3 allowed = clamp_to_square(points, segment, a, *out_offset, segment->size);
    if (vec3_length(vec3_sub(allowed, *out_offset)) != 0) return false;
    const ashlari_vec3 crease = vec3_add(vec3_of_floats(a->position), snapped(*out_offset));
    if (!leads_in(points, segment, a, crease) || !leads_in(points, segment, b, crease) ||
        !ashlari_has_kink(points, vec3_sub(crease, vec3_of_floats(points->origin))))
        return false;
    /* A point on or beyond the square's perimeter is nudged towards the centre, which keeps it off
     * the segments there. */
    const ashlari_vec3 inner =
        clamp_to_square(points, segment, a, *out_offset, -ASHLARI_FACE_CLEARANCE);
    const ashlari_vec3 middle =
        clamp_to_square(points, segment, a, *out_offset, -0.5 * segment->size);
    if (vec3_length(vec3_sub(inner, *out_offset)) != 0)
        *out_offset =
            vec3_move(*out_offset, vec3_sub(middle, *out_offset), ASHLARI_NUDGE / segment->size);
    return true;
}

ashlari_bend ashlari_find_bend(const ashlari_hermite_data *points,
                               const ashlari_contour_segment *segment, uint32_t end,
                               float out_position[3]) {
    ASHLARI_ASSERT(end != segment->crossing);
    if (segment->flags & ASHLARI_SEGMENT_BANK) {
        ashlari_vec3 center;
        if (!ashlari_bank_falls_short(points, segment, end, &center)) return ASHLARI_STRAIGHT;
        ashlari_position_store(points, center, out_position);
        return ASHLARI_CREASED;
    }
    const ashlar_vertex *ends[2] = {&points->vertices[segment->crossing], &points->vertices[end]};
    const bool swap = ashlari_comes_first(ends[1], ends[0]);
    const ashlar_vertex *a = ends[swap];
    const ashlar_vertex *b = ends[!swap];
    ashlari_vec3 offset;
    const bool creased = points->is_planar && points->is_planar[segment->crossing] &&
                         points->is_planar[end] && find_crease(points, segment, a, b, &offset);
    if (!creased) {
        if (!(segment->flags & ASHLARI_SEGMENT_SAME_SIDE)) return ASHLARI_STRAIGHT;
        const ashlari_vec3 delta =
            vec3_sub(vec3_of_floats(b->position), vec3_of_floats(a->position));
        offset = clamp_to_square(points, segment, a, vec3_scale(delta, 0.5),
                                 -vec3_length(delta) * ASHLARI_BOW_DEPTH);
    }
    for (int i = 0; i < 3; i++) out_position[i] = a->position[i] + ashlari_snap(offset.at[i]);
    return creased ? ASHLARI_CREASED : ASHLARI_BOWED;
}
