/* What lies in the faces of cubes: the bends of steps, and skirts. */
#include "mesh/smooth/surface.h"

/* An order that is the same from every chunk. */
static bool comes_first(const ashlar_vertex *a, const ashlar_vertex *b) {
    int axis = 0;
    while (axis < 2 && a->position[axis] == b->position[axis]) axis++;
    return a->position[axis] < b->position[axis];
}

/* Where the tangents at both ends meet in the plane of axes u and v, counted from `a`. */
static bool meet_tangents(const ashlar_vertex *a, const ashlar_vertex *b, int u, int v,
                          ashlari_vec3 *out_offset) {
    const ashlari_vec3 n = vec3_of_floats(a->normal);
    const ashlari_vec3 m = vec3_of_floats(b->normal);
    const double sine = n.at[u] * m.at[v] - n.at[v] * m.at[u];
    if (!ashlari_is_crease(n, m) || fabs(sine) < 0.1) return false;
    const ashlari_vec3 gap = vec3_sub(vec3_of_floats(b->position), vec3_of_floats(a->position));
    const double along = vec3_dot(m, gap) / sine;
    *out_offset = vec3_add(vec3_along(u, -n.at[v] * along), vec3_along(v, n.at[u] * along));
    return vec3_length(*out_offset) > 0x1p-6 && vec3_length(vec3_sub(*out_offset, gap)) > 0x1p-6;
}

/* Clamps an offset from `from` to a step's square, grown by `margin` cells. */
static ashlari_vec3 clamp_to_square(const ashlari_surface *surface, const ashlari_step *step,
                                    const ashlar_vertex *from, ashlari_vec3 offset, double margin) {
    for (int axis = 0; axis < 3; axis++) {
        if (axis == step->face / 2) continue;
        const double low =
            (double)surface->origin[axis] + step->corner[axis] - from->position[axis];
        offset.at[axis] =
            ashlari_fmin(ashlari_fmax(offset.at[axis], low - margin), low + step->size + margin);
    }
    return offset;
}

/* Whether the way from a crossing to `to` starts into a step's square. Else it would fold back over
 * the step before. */
static bool leads_in(const ashlari_surface *surface, const ashlari_step *step,
                     const ashlar_vertex *from, ashlari_vec3 to) {
    for (int axis = 0; axis < 3; axis++) {
        if (axis == step->face / 2) continue;
        const double low = (double)surface->origin[axis] + step->corner[axis];
        const double at = from->position[axis];
        if ((at == low && to.at[axis] <= at) || (at == low + step->size && to.at[axis] >= at))
            return false;
    }
    return true;
}

/* Sums with a position are then exact, and so the same from every chunk. */
static ashlari_vec3 snapped(ashlari_vec3 offset) {
    for (int axis = 0; axis < 3; axis++) offset.at[axis] = ashlari_snap(offset.at[axis]);
    return offset;
}

/* Where a crease meets the plane of a step, counted from `a`. */
static bool find_crease(const ashlari_surface *surface, const ashlari_step *step,
                        const ashlar_vertex *a, const ashlar_vertex *b, ashlari_vec3 *out_offset) {
    const int axis = step->face / 2;
    if (!meet_tangents(a, b, (axis + 1) % 3, (axis + 2) % 3, out_offset)) return false;
    const ashlari_vec3 allowed = clamp_to_square(surface, step, a, *out_offset, step->size);
    if (vec3_length(vec3_sub(allowed, *out_offset)) != 0) return false;
    const ashlari_vec3 crease = vec3_add(vec3_of_floats(a->position), snapped(*out_offset));
    if (!leads_in(surface, step, a, crease) || !leads_in(surface, step, b, crease) ||
        !ashlari_field_bends_at(surface, crease))
        return false;
    /* Beyond its square, it is drawn a hair towards the middle, and so off the steps there. */
    const ashlari_vec3 inner = clamp_to_square(surface, step, a, *out_offset, -0x1p-9);
    const ashlari_vec3 middle = clamp_to_square(surface, step, a, *out_offset, -0.5 * step->size);
    if (vec3_length(vec3_sub(inner, *out_offset)) != 0)
        *out_offset = vec3_move(*out_offset, vec3_sub(middle, *out_offset), 0x1p-7 / step->size);
    return true;
}

ashlari_bend ashlari_step_bend(const ashlari_surface *surface, const ashlari_points *points,
                               const ashlari_step *step, uint32_t end, ashlar_vertex *out_vertex) {
    const ashlar_vertex *ends[2] = {&points->vertices[step->crossing], &points->vertices[end]};
    const bool swap = comes_first(ends[1], ends[0]);
    const ashlar_vertex *a = ends[swap];
    const ashlar_vertex *b = ends[!swap];
    ashlari_vec3 offset;
    const bool creased = points->is_flat && points->is_flat[step->crossing] &&
                         points->is_flat[end] && find_crease(surface, step, a, b, &offset);
    if (!creased) {
        if (!(step->flags & ASHLARI_STEP_GRAZES)) return ASHLARI_STRAIGHT;
        /* Longer steps bow further, so that one clears those that it spans. */
        const ashlari_vec3 gap = vec3_sub(vec3_of_floats(b->position), vec3_of_floats(a->position));
        offset = clamp_to_square(surface, step, a, vec3_scale(gap, 0.5), -vec3_length(gap) / 8);
    }
    *out_vertex = *a;
    for (int i = 0; i < 3; i++) out_vertex->position[i] += ashlari_snap(offset.at[i]);
    ashlari_vertex_turn(surface, out_vertex,
                        vec3_add(vec3_of_floats(a->normal), vec3_of_floats(b->normal)));
    return creased ? ASHLARI_CREASED : ASHLARI_BOWED;
}

/* A skirt lies in the border's plane and runs into the solid. It is shaded as its top is. */
static void hang(ashlari_surface *surface, int axis, const ashlar_vertex *from,
                 const ashlar_vertex *to) {
    uint32_t tops[2];
    uint32_t hems[2];
    for (int i = 0; i < 2; i++) {
        ashlar_vertex vertex = i ? *to : *from;
        tops[i] = ashlari_surface_add_vertex(surface, &vertex);
        ashlari_vec3 out = vec3_of_floats(vertex.normal);
        out.at[axis] = 0;
        out = vec3_normalize(out);
        for (int k = 0; k < 3; k++)
            vertex.position[k] -= ashlari_snap(out.at[k] * surface->skirt_depth);
        hems[i] = ashlari_surface_add_vertex(surface, &vertex);
    }
    ashlari_surface_add_triangle(surface, &surface->skirt_indices, tops[1], tops[0], hems[0]);
    ashlari_surface_add_triangle(surface, &surface->skirt_indices, tops[1], hems[0], hems[1]);
}

void ashlari_surface_add_skirts(ashlari_surface *surface, const ashlari_points *points) {
    const ashlari_contours *contours = surface->contours;
    for (uint32_t k = 0; surface->skirt_depth > 0 && k < contours->loop_count; k++) {
        const ashlari_loop *loop = &contours->loops[k];
        for (uint32_t i = 0; i < loop->count; i++) {
            const ashlari_step *step = &contours->steps[loop->first + i];
            const int axis = step->face / 2;
            const ashlar_vertex *start = &points->vertices[step->crossing];
            if (start->position[axis] != 0.5F && start->position[axis] != surface->span + 0.5F)
                continue;
            const uint32_t end = ashlari_step_after(contours, loop, i)->crossing;
            ashlar_vertex bend;
            if (ashlari_step_bend(surface, points, step, end, &bend) != ASHLARI_STRAIGHT) {
                hang(surface, axis, start, &bend);
                start = &bend;
            }
            hang(surface, axis, start, &points->vertices[end]);
        }
    }
}
