/* Marching cubes (Lorensen and Cline, 1987): the vertices are the crossings themselves. */
#include "mesh/smooth/surface.h"

/* A loop beside a finer chunk may wind anywhere on its cube. A cone from a point within the cube
 * fills it all the same, and lays no edge in a face. */
static void fill_cut_loop(ashlari_surface *surface, const ashlari_points *points, uint32_t base,
                          const ashlari_loop *loop) {
    const ashlari_contours *contours = surface->contours;
    const ashlari_vec3 mean = ashlari_loop_mean(surface, points->vertices, loop);
    const ashlar_vertex middle = ashlari_loop_vertex(
        surface, points->vertices, loop, ashlari_loop_clamp(surface, loop, mean, -0x1p-6));
    const uint32_t apex = ashlari_surface_add_vertex(surface, &middle);
    for (uint32_t i = 0; i < loop->count; i++) {
        const ashlari_step *step = &contours->steps[loop->first + i];
        const uint32_t end = ashlari_step_after(contours, loop, i)->crossing;
        uint32_t from = base + step->crossing;
        ashlar_vertex bend;
        if (ashlari_step_bend(surface, points, step, end, &bend) != ASHLARI_STRAIGHT) {
            const uint32_t via = ashlari_surface_add_vertex(surface, &bend);
            ashlari_surface_add_triangle(surface, &surface->indices, apex, from, via);
            from = via;
        }
        ashlari_surface_add_triangle(surface, &surface->indices, apex, from, base + end);
    }
}

static void fill_regular_loops(ashlari_surface *surface, uint32_t base) {
    const ashlari_contours *contours = surface->contours;
    uint32_t *next = (uint32_t *)surface->indices.items + surface->indices.count;
    for (const ashlari_loop *loop = contours->loops, *end = loop + contours->loop_count; loop < end;
         loop++) {
        const ashlari_step *steps = contours->steps + loop->first;
        for (uint32_t i = 2; loop->is_regular && i < loop->count; i++) {
            *next++ = base + steps[0].crossing;
            *next++ = base + steps[i - 1].crossing;
            *next++ = base + steps[i].crossing;
        }
    }
    surface->indices.count = (size_t)(next - (uint32_t *)surface->indices.items);
}

void ashlari_march_cubes(ashlari_surface *surface) {
    const ashlari_contours *contours = surface->contours;
    /* The points are read in place while more is added, so all of that gets its room first. */
    size_t vertex_room = contours->crossing_count;
    if (contours->stride > 1) vertex_room += contours->loop_count + contours->step_count;
    if (surface->skirt_depth > 0) vertex_room += (size_t)4 * contours->step_count;
    surface->status = ashlari_array_reserve(&surface->vertices, vertex_room);
    if (surface->status == ASHLAR_OK) {
        surface->status = ashlari_array_reserve(
            &surface->indices, (size_t)3 * (contours->step_count - 2 * contours->loop_count) + 1);
    }
    if (surface->status != ASHLAR_OK) return;

    const uint32_t base = (uint32_t)surface->vertices.count;
    const ashlari_points points = {(ashlar_vertex *)surface->vertices.items + base, NULL};
    ashlari_surface_place_points(surface, points.vertices);
    surface->vertices.count += contours->crossing_count;
    fill_regular_loops(surface, base);
    for (uint32_t i = 0; contours->stride > 1 && i < contours->loop_count; i++) {
        if (!contours->loops[i].is_regular)
            fill_cut_loop(surface, &points, base, &contours->loops[i]);
    }
    ashlari_surface_add_skirts(surface, &points);
}
