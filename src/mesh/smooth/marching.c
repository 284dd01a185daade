/* Marching cubes: each loop is filled with a triangle fan, whose vertices are the crossings. */
#include "mesh/smooth/marching.h"

#include "mesh/smooth/seam.h"
#include "surface/bank.h"

/* Fills a loop of a cube that is not regular, with a fan from a new vertex. */
static void fill_from_apex(ashlari_surface *surface, const ashlari_hermite_data *points,
                           uint32_t base, const ashlari_loop *loop) {
    const ashlari_contours *contours = surface->contours;
    const ashlari_loop_view view = ashlari_loop_view_of(contours, loop);
    const ashlar_vertex middle = ashlari_loop_vertex(
        surface, points->vertices, loop,
        vec3_add(ashlari_loop_apex(points, &view), vec3_of_floats(surface->origin)));
    const uint32_t apex = ashlari_surface_add_vertex(surface, &middle);
    for (uint32_t i = 0; i < loop->count; i++) {
        const ashlari_contour_segment *segment = &contours->segments[loop->first + i];
        const uint32_t end = ashlari_segment_after(contours, loop, i)->crossing;
        uint32_t from = base + segment->crossing;
        ashlar_vertex bend;
        if (ashlari_segment_bend(surface, points, segment, end, &bend) != ASHLARI_STRAIGHT) {
            const uint32_t via = ashlari_surface_add_vertex(surface, &bend);
            ashlari_surface_add_triangle(surface, &surface->indices, apex, from, via);
            from = via;
        }
        ashlari_surface_add_triangle(surface, &surface->indices, apex, from, base + end);
    }
}

/* The caller has reserved the indices. `base` is the vertex index of crossing 0. */
static void fill_regular_loops(ashlari_surface *surface, uint32_t base) {
    const ashlari_contours *contours = surface->contours;
    uint32_t *next = (uint32_t *)surface->indices.items + surface->indices.count;
    for (const ashlari_loop *loop = contours->loops, *end = loop + contours->loop_count; loop < end;
         loop++) {
        const ashlari_contour_segment *segments = contours->segments + loop->first;
        for (uint32_t i = 2; loop->is_regular && i < loop->count; i++) {
            *next++ = base + segments[0].crossing;
            *next++ = base + segments[i - 1].crossing;
            *next++ = base + segments[i].crossing;
        }
    }
    surface->indices.count = (size_t)(next - (uint32_t *)surface->indices.items);
    ASHLARI_ASSERT(surface->indices.count <= surface->indices.capacity);
}

/* The same at LOD 0, straight from the cases. Few cubes have more than three triangles, so that
 * many are always written, to save a loop whose end would be mispredicted. The caller has reserved
 * ASHLARI_MAX_CUBE_CORNERS indices more than are kept. */
static void fill_unit_cubes(ashlari_surface *surface, uint32_t base) {
    enum { USUAL_CORNERS = 3 * 3 };
    const ashlari_contours *contours = surface->contours;
    uint32_t *restrict next = (uint32_t *)surface->indices.items + surface->indices.count;
    for (const ashlari_mixed_cube *cube = contours->cubes, *end = cube + contours->cube_count;
         cube < end; cube++) {
        const ashlari_cube_case *known = &contours->cases[cube->signs];
        const uint16_t *crossings = contours->crossing_on + cube->first_edge;
        ASHLARI_UNROLL
        for (size_t i = 0; i < USUAL_CORNERS; i++) next[i] = base + crossings[known->corners[i]];
        if (known->corner_count > USUAL_CORNERS) {
            ASHLARI_UNROLL
            for (size_t i = USUAL_CORNERS; i < ASHLARI_MAX_CUBE_CORNERS; i++)
                next[i] = base + crossings[known->corners[i]];
        }
        next += known->corner_count;
    }
    surface->indices.count += contours->corner_count;
    ASHLARI_ASSERT(next == (uint32_t *)surface->indices.items + surface->indices.count);
}

void ashlari_march_cubes(ashlari_surface *surface) {
    ASHLARI_ASSERT(surface->status == ASHLAR_OK);
    const ashlari_contours *contours = surface->contours;
    /* The points are read in place while more vertices are added. So room for all of them is
     * reserved first, and the array never moves. */
    size_t max_vertices = contours->crossing_count + contours->loop_count + contours->segment_count;
    if (surface->skirt_depth > 0) max_vertices += (size_t)4 * contours->segment_count;
    surface->status = ashlari_array_reserve(&surface->vertices, max_vertices);
    const size_t fan_indices = contours->stride == 1
                                   ? contours->corner_count + ASHLARI_MAX_CUBE_CORNERS
                                   : 3 * (contours->segment_count - 2 * contours->loop_count) + 1;
    if (surface->status == ASHLAR_OK)
        surface->status = ashlari_array_reserve(&surface->indices, fan_indices);
    if (surface->status != ASHLAR_OK) return;

    const uint32_t base = (uint32_t)surface->vertices.count;
    const ashlari_hermite_data points =
        ashlari_surface_hermite_data(surface, (ashlar_vertex *)surface->vertices.items + base);
    ashlari_surface_place_points(surface, points.vertices);
    ashlari_surface_raise_to_blocks(surface, &points);
    surface->vertices.count += contours->crossing_count;
    (contours->stride == 1 ? fill_unit_cubes : fill_regular_loops)(surface, base);
    for (uint32_t i = 0; i < contours->loop_count; i++) {
        if (!contours->loops[i].is_regular)
            fill_from_apex(surface, &points, base, &contours->loops[i]);
    }
    ashlari_surface_add_skirts(surface, &points);
    ASHLARI_ASSERT(points.vertices == (ashlar_vertex *)surface->vertices.items + base);
}
