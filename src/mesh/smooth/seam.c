/* The extra vertices of segments, and the skirts of smooth meshes. */
#include "mesh/smooth/seam.h"

ashlari_bend ashlari_segment_bend(const ashlari_surface *surface,
                                  const ashlari_hermite_data *points,
                                  const ashlari_contour_segment *segment, uint32_t end,
                                  ashlar_vertex *out_vertex) {
    float position[3];
    const ashlari_bend bend = ashlari_find_bend(points, segment, end, position);
    if (bend == ASHLARI_STRAIGHT) return bend;
    const ashlar_vertex *a = &points->vertices[segment->crossing];
    const ashlar_vertex *b = &points->vertices[end];
    *out_vertex = ashlari_comes_first(b, a) ? *b : *a;
    memcpy(out_vertex->position, position, sizeof position);
    ashlari_vertex_set_normal(surface, out_vertex,
                              vec3_add(vec3_of_floats(a->normal), vec3_of_floats(b->normal)));
    return bend;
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
