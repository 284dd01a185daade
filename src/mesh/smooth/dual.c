/* Meshing a chunk by dual contouring, by the rules of surface/dual_vertex.h. */
#include "mesh/smooth/dual.h"

#include "mesh/smooth/seam.h"
#include "surface/crease.h"
#include "surface/dual_vertex.h"

#define NOT_ADDED UINT32_MAX

/* The vertex of a loop. */
typedef struct dual_vertex {
    ashlar_vertex vertex;
    uint32_t index; /* In the mesh, or NOT_ADDED. */
    bool is_sharp;
} dual_vertex;

/* The loops that meet at a crossing. Both arrays are indexed by the face of its cube through which
 * a loop arrives. */
typedef struct junction {
    uint32_t index; /* Of the crossing's own vertex in the mesh, or NOT_ADDED. */
    uint16_t loops[6];
    ashlar_face leaves[6]; /* The face through which that loop goes on. */
    uint8_t joins; /* Faces that are joined across. With four, a quad replaces the crossing. */
    bool is_done;
} junction;

typedef struct dual {
    ashlari_surface *surface;
    ashlari_hermite_data points;
    dual_vertex *duals;
    junction *junctions;
} dual;

static dual_vertex place_dual_vertex(const dual *work, const ashlari_loop *loop) {
    const ashlari_surface *surface = work->surface;
    const ashlari_loop_view view = ashlari_loop_view_of(surface->contours, loop);
    ashlari_vec3 position;
    const bool is_sharp = ashlari_place_dual_vertex(&work->points, &view, &position);
    position = vec3_add(position, vec3_of_floats(surface->origin));
    return (dual_vertex){ashlari_loop_vertex(surface, work->points.vertices, loop, position),
                         NOT_ADDED, is_sharp};
}

static bool joins_across(const dual *work, const ashlari_contour_segment *segment) {
    return ashlari_joins_across(segment, &work->surface->contours->crossings[segment->crossing]);
}

/* Places a loop's vertex, and records the loop at each of its crossings. */
static void register_loop(const dual *work, uint32_t index) {
    const ashlari_contours *contours = work->surface->contours;
    const ashlari_loop *loop = &contours->loops[index];
    work->duals[index] = place_dual_vertex(work, loop);
    for (uint32_t i = 0; i < loop->count; i++) {
        const ashlar_face arrives = contours->segments[loop->first + i].face;
        const ashlari_contour_segment *next = ashlari_segment_after(contours, loop, i);
        junction *around = &work->junctions[next->crossing];
        around->loops[arrives] = (uint16_t)index;
        around->leaves[arrives] = next->face;
        around->joins += joins_across(work, next);
        ASHLARI_ASSERT(around->joins <= 4);
    }
}

static uint32_t add_once(const dual *work, uint32_t *index, const ashlar_vertex *vertex) {
    if (*index == NOT_ADDED) *index = ashlari_surface_add_vertex(work->surface, vertex);
    return *index;
}

/* Adds a copy of a crease's vertex for one of its sides, with the normal of the crossing on that
 * side. */
static uint32_t add_facing(const dual *work, ashlar_vertex vertex, uint32_t crossing) {
    ashlari_vertex_set_normal(work->surface, &vertex,
                              vec3_of_floats(work->points.vertices[crossing].normal));
    return ashlari_surface_add_vertex(work->surface, &vertex);
}

static uint32_t add_dual_vertex(const dual *work, uint32_t loop, uint32_t crossing) {
    ASHLARI_ASSERT(loop < work->surface->contours->loop_count);
    dual_vertex *own = &work->duals[loop];
    return own->is_sharp ? add_facing(work, own->vertex, crossing)
                         : add_once(work, &own->index, &own->vertex);
}

static uint32_t add_point(const dual *work, uint32_t crossing) {
    return add_once(work, &work->junctions[crossing].index, &work->points.vertices[crossing]);
}

/* Adds a triangle unless two of its corners coincide, as they do when two loops find the same sharp
 * corner. The remaining triangles still meet. */
static void add_triangle(const dual *work, uint32_t a, uint32_t b, uint32_t c) {
    ashlari_surface *surface = work->surface;
    if (surface->status != ASHLAR_OK) return;
    const ashlar_vertex *vertices = surface->vertices.items;
    const uint32_t corners[4] = {a, b, c, a};
    for (int i = 0; i < 3; i++) {
        const ashlari_vec3 side = vec3_sub(vec3_of_floats(vertices[corners[i]].position),
                                           vec3_of_floats(vertices[corners[i + 1]].position));
        if (vec3_dot(side, side) == 0) return;
    }
    ashlari_surface_add_triangle(surface, &surface->indices, a, b, c);
}

static int choose_diagonal(const dual *work, const uint32_t ring[4], uint32_t crossing) {
    const ashlari_vec3 normal = vec3_of_floats(work->points.vertices[crossing].normal);
    ashlari_vec3 corners[4];
    for (int i = 0; i < 4; i++) corners[i] = vec3_of_floats(work->duals[ring[i]].vertex.position);
    return ashlari_choose_diagonal(corners, normal);
}

/* Adds the quad around a segment's first crossing, unless another of its four loops already has. */
static void add_quad(const dual *work, const ashlari_contour_segment *segment) {
    junction *around = &work->junctions[segment->crossing];
    if (around->is_done) return;
    around->is_done = true;
    uint32_t ring[4];
    uint32_t corners[4];
    ashlar_face leaves = segment->face;
    for (int i = 3; i >= 0; i--) {
        ring[i] = around->loops[leaves ^ 1];
        leaves = around->leaves[leaves ^ 1];
        corners[i] = add_dual_vertex(work, ring[i], segment->crossing);
    }
    ASHLARI_ASSERT(leaves == segment->face);
    const int first = choose_diagonal(work, ring, segment->crossing);
    add_triangle(work, corners[first], corners[first + 1], corners[first + 2]);
    add_triangle(work, corners[first], corners[first + 2], corners[(first + 3) % 4]);
}

/* Adds the triangles between a loop's vertex and one of its segments, which ends at `end`. */
static void fill_segment(const dual *work, uint32_t loop, const ashlari_contour_segment *segment,
                         uint32_t end) {
    const uint32_t start = segment->crossing;
    const junction *around = &work->junctions[start];
    if (around->joins == 4) {
        add_quad(work, segment);
        return;
    }
    const uint32_t own = add_dual_vertex(work, loop, start);
    const uint32_t from = add_point(work, start);
    if (joins_across(work, segment)) {
        add_triangle(work, own, from,
                     add_dual_vertex(work, around->loops[segment->face ^ 1], start));
        return;
    }
    const uint32_t to = add_point(work, end);
    ashlar_vertex via;
    const ashlari_bend bend =
        ashlari_segment_bend(work->surface, &work->points, segment, end, &via);
    if (bend == ASHLARI_STRAIGHT) {
        add_triangle(work, own, from, to);
        return;
    }
    const bool creased = bend == ASHLARI_CREASED;
    const uint32_t before =
        creased ? add_facing(work, via, start) : ashlari_surface_add_vertex(work->surface, &via);
    const uint32_t after = creased ? add_facing(work, via, end) : before;
    add_triangle(work, own, from, before);
    add_triangle(work, add_dual_vertex(work, loop, end), after, to);
}

void ashlari_dual_contour(ashlari_surface *surface) {
    const ashlari_contours *contours = surface->contours;
    const size_t count = contours->crossing_count;
    const size_t size = contours->loop_count * sizeof(dual_vertex) +
                        count * (sizeof(junction) + sizeof(ashlar_vertex) + sizeof(bool));
    dual work = {.surface = surface, .duals = ashlari_allocate(surface->vertices.heap, size)};
    if (!work.duals) {
        surface->status = ASHLAR_ERROR_MEMORY;
        return;
    }
    work.junctions = (junction *)(work.duals + contours->loop_count);
    work.points = ashlari_surface_hermite_data(surface, (ashlar_vertex *)(work.junctions + count));
    work.points.is_planar = (bool *)(work.points.vertices + count);
    for (size_t i = 0; i < count; i++) work.junctions[i] = (junction){.index = NOT_ADDED};
    ashlari_surface_place_points(surface, work.points.vertices);
    for (uint32_t i = 0; i < count; i++) {
        if (ashlari_sharpen_point(&work.points, contours->crossings[i], i))
            ashlari_vertex_remap_texture(surface, &work.points.vertices[i]);
    }
    ashlari_surface_raise_to_blocks(surface, &work.points);

    for (uint32_t k = 0; k < contours->loop_count; k++) register_loop(&work, k);
    for (uint32_t k = 0; k < contours->loop_count; k++) {
        const ashlari_loop *loop = &contours->loops[k];
        for (uint32_t i = 0; i < loop->count; i++) {
            fill_segment(&work, k, &contours->segments[loop->first + i],
                         ashlari_segment_after(contours, loop, i)->crossing);
        }
    }
    ashlari_surface_add_skirts(surface, &work.points);
    ashlari_free(surface->vertices.heap, work.duals, size);
}
