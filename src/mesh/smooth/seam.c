/* The extra vertices of segments, and the skirts of smooth meshes. */
#include "mesh/smooth/seam.h"

#include "mesh/smooth/crease.h"

/* Orders vertices by position, so that both chunks take a segment's ends in the same order. */
static bool comes_first(const ashlar_vertex *a, const ashlar_vertex *b) {
    int axis = 0;
    while (axis < 2 && a->position[axis] == b->position[axis]) axis++;
    return a->position[axis] < b->position[axis];
}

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
static ashlari_vec3 clamp_to_square(const ashlari_surface *surface,
                                    const ashlari_contour_segment *segment,
                                    const ashlar_vertex *from, ashlari_vec3 offset, double margin) {
    for (int axis = 0; axis < 3; axis++) {
        if (axis == segment->face / 2) continue;
        const double low =
            (double)surface->origin[axis] + segment->corner[axis] - from->position[axis];
        offset.at[axis] =
            ashlari_fmin(ashlari_fmax(offset.at[axis], low - margin), low + segment->size + margin);
    }
    return offset;
}

/* Whether the line from the crossing `from` to `to` sets out into the segment's square. If not, it
 * would fold back over the neighbouring segment. */
static bool leads_in(const ashlari_surface *surface, const ashlari_contour_segment *segment,
                     const ashlar_vertex *from, ashlari_vec3 to) {
    for (int axis = 0; axis < 3; axis++) {
        if (axis == segment->face / 2) continue;
        const double low = (double)surface->origin[axis] + segment->corner[axis];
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
static bool find_crease(const ashlari_surface *surface, const ashlari_contour_segment *segment,
                        const ashlar_vertex *a, const ashlar_vertex *b, ashlari_vec3 *out_offset) {
    const int axis = segment->face / 2;
    if (!intersect_tangents(a, b, (axis + 1) % 3, (axis + 2) % 3, out_offset)) return false;
    const ashlari_vec3 allowed = clamp_to_square(surface, segment, a, *out_offset, segment->size);
    if (vec3_length(vec3_sub(allowed, *out_offset)) != 0) return false;
    const ashlari_vec3 crease = vec3_add(vec3_of_floats(a->position), snapped(*out_offset));
    if (!leads_in(surface, segment, a, crease) || !leads_in(surface, segment, b, crease) ||
        !ashlari_surface_has_kink(surface, crease))
        return false;
    /* A point on or beyond the square's perimeter is nudged towards the centre, which keeps it off
     * the segments there. */
    const ashlari_vec3 inner =
        clamp_to_square(surface, segment, a, *out_offset, -ASHLARI_FACE_CLEARANCE);
    const ashlari_vec3 middle =
        clamp_to_square(surface, segment, a, *out_offset, -0.5 * segment->size);
    if (vec3_length(vec3_sub(inner, *out_offset)) != 0)
        *out_offset =
            vec3_move(*out_offset, vec3_sub(middle, *out_offset), ASHLARI_NUDGE / segment->size);
    return true;
}

ashlari_bend ashlari_segment_bend(const ashlari_surface *surface,
                                  const ashlari_hermite_data *points,
                                  const ashlari_contour_segment *segment, uint32_t end,
                                  ashlar_vertex *out_vertex) {
    ASHLARI_ASSERT(end != segment->crossing && end < surface->contours->crossing_count);
    const ashlar_vertex *ends[2] = {&points->vertices[segment->crossing], &points->vertices[end]};
    const bool swap = comes_first(ends[1], ends[0]);
    const ashlar_vertex *a = ends[swap];
    const ashlar_vertex *b = ends[!swap];
    ashlari_vec3 offset;
    const bool creased = points->is_planar && points->is_planar[segment->crossing] &&
                         points->is_planar[end] && find_crease(surface, segment, a, b, &offset);
    if (!creased) {
        if (!(segment->flags & ASHLARI_SEGMENT_SAME_SIDE)) return ASHLARI_STRAIGHT;
        const ashlari_vec3 delta =
            vec3_sub(vec3_of_floats(b->position), vec3_of_floats(a->position));
        offset = clamp_to_square(surface, segment, a, vec3_scale(delta, 0.5),
                                 -vec3_length(delta) * ASHLARI_BOW_DEPTH);
    }
    *out_vertex = *a;
    for (int i = 0; i < 3; i++) out_vertex->position[i] += ashlari_snap(offset.at[i]);
    ashlari_vertex_set_normal(surface, out_vertex,
                              vec3_add(vec3_of_floats(a->normal), vec3_of_floats(b->normal)));
    return creased ? ASHLARI_CREASED : ASHLARI_BOWED;
}

/* Adds the skirt below one edge. It lies in the border plane across `axis`, extends into the solid,
 * and is shaded like its top. */
static void add_skirt_quad(ashlari_surface *surface, int axis, const ashlar_vertex *from,
                           const ashlar_vertex *to) {
    ASHLARI_ASSERT(from->position[axis] == to->position[axis]);
    uint32_t tops[2];
    uint32_t bottoms[2];
    for (int i = 0; i < 2; i++) {
        ashlar_vertex vertex = i ? *to : *from;
        tops[i] = ashlari_surface_add_vertex(surface, &vertex);
        ashlari_vec3 out = vec3_of_floats(vertex.normal);
        out.at[axis] = 0;
        out = vec3_normalize(out);
        for (int k = 0; k < 3; k++)
            vertex.position[k] -= ashlari_snap(out.at[k] * surface->skirt_depth);
        bottoms[i] = ashlari_surface_add_vertex(surface, &vertex);
    }
    ashlari_surface_add_triangle(surface, &surface->skirt_indices, tops[1], tops[0], bottoms[0]);
    ashlari_surface_add_triangle(surface, &surface->skirt_indices, tops[1], bottoms[0], bottoms[1]);
}

void ashlari_surface_add_skirts(ashlari_surface *surface, const ashlari_hermite_data *points) {
    const ashlari_contours *contours = surface->contours;
    for (uint32_t k = 0; surface->skirt_depth > 0 && k < contours->loop_count; k++) {
        const ashlari_loop *loop = &contours->loops[k];
        for (uint32_t i = 0; i < loop->count; i++) {
            const ashlari_contour_segment *segment = &contours->segments[loop->first + i];
            const int axis = segment->face / 2;
            const ashlar_vertex *start = &points->vertices[segment->crossing];
            if (start->position[axis] != 0.5F && start->position[axis] != surface->span + 0.5F)
                continue;
            const uint32_t end = ashlari_segment_after(contours, loop, i)->crossing;
            ashlar_vertex bend;
            if (ashlari_segment_bend(surface, points, segment, end, &bend) != ASHLARI_STRAIGHT) {
                add_skirt_quad(surface, axis, start, &bend);
                start = &bend;
            }
            add_skirt_quad(surface, axis, start, &points->vertices[end]);
        }
    }
}
