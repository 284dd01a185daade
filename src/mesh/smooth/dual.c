/* Dual contouring. Each loop gets one vertex, placed by minimising a quadratic error function (QEF)
 * of its tangent planes, and the four vertices around a crossing form a quad. One vertex for each
 * loop, rather than for each cube, keeps apart two sheets that share a cube (Nielson, "Dual
 * Marching Cubes", 2004).
 *
 * Two loops' vertices are joined across a face only if that face has a single segment and is inside
 * the chunk. On any other face the segment itself stays in the mesh, and triangles join it to the
 * vertex. So every edge has exactly two triangles, and a chunk's border depends only on the
 * contours. */
#include "mesh/smooth/dual.h"

#include "mesh/smooth/crease.h"
#include "mesh/smooth/seam.h"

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

/* Finds the offset from `mean` with the least squared distance to the loop's tangent planes, by
 * solving the 3x3 normal equations. Each iteration is regularized towards the previous one, which
 * keeps the vertex near `mean` in the directions that the planes leave free. */
static ashlari_vec3 solve_qef(const dual *work, const ashlari_loop *loop, ashlari_vec3 mean,
                              int iterations) {
    const double pull = ASHLARI_QEF_REGULARIZATION;
    ashlari_vec3 rows[3] = {vec3_along(0, pull), vec3_along(1, pull), vec3_along(2, pull)};
    ashlari_vec3 target = {{0}};
    for (uint32_t i = 0; i < loop->count; i++) {
        const uint32_t crossing = work->surface->contours->segments[loop->first + i].crossing;
        const ashlar_vertex *point = &work->points.vertices[crossing];
        const ashlari_vec3 normal = vec3_of_floats(point->normal);
        const double weight = work->points.is_planar[crossing] ? 1 : ASHLARI_QEF_UNRELIABLE_WEIGHT;
        const double height = vec3_dot(normal, vec3_sub(vec3_of_floats(point->position), mean));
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
static ashlari_vec3 bulge(const dual *work, const ashlari_loop *loop, ashlari_vec3 mean) {
    const ashlari_contours *contours = work->surface->contours;
    ashlari_vec3 normal = {{0}};
    for (uint32_t i = 0; i < loop->count; i++) {
        const uint32_t crossing = contours->segments[loop->first + i].crossing;
        normal = vec3_add(normal, vec3_of_floats(work->points.vertices[crossing].normal));
    }
    normal = vec3_normalize(normal);
    const double rise = vec3_dot(solve_qef(work, loop, mean, 1), normal);
    return vec3_scale(normal, contours->stride > 1 ? rise / 2 : rise);
}

/* Finds the direction of a crease between two of the loop's reliable planes. False if there is
 * none. */
static bool find_crease(const dual *work, const ashlari_loop *loop, ashlari_vec3 *out_direction) {
    const ashlari_contour_segment *segments = work->surface->contours->segments + loop->first;
    const ashlar_vertex *first = NULL;
    for (uint32_t i = 0; i < loop->count; i++) {
        if (!work->points.is_planar[segments[i].crossing]) continue;
        const ashlar_vertex *point = &work->points.vertices[segments[i].crossing];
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
static bool has_corner(const dual *work, const ashlari_loop *loop, ashlari_vec3 direction) {
    const ashlari_contour_segment *segments = work->surface->contours->segments + loop->first;
    for (uint32_t i = 0; i < loop->count; i++) {
        const ashlar_vertex *point = &work->points.vertices[segments[i].crossing];
        if (work->points.is_planar[segments[i].crossing] &&
            fabs(vec3_dot(vec3_of_floats(point->normal), direction)) > ASHLARI_MIN_CORNER_SINE)
            return true;
    }
    return false;
}

/* Slides a vertex along its crease into the loop's cube, if the crease passes through that. The
 * vertices of one crease then keep the order of their cubes, so their triangles do not fold. */
static ashlari_vec3 slide_into_cube(const ashlari_surface *surface, const ashlari_loop *loop,
                                    ashlari_vec3 position, ashlari_vec3 direction) {
    double first = -DBL_MAX;
    double last = DBL_MAX;
    for (int axis = 0; axis < 3; axis++) {
        if (fabs(direction.at[axis]) < ASHLARI_MIN_SLIDE_COMPONENT) continue;
        const double low = (double)surface->origin[axis] + loop->cube[axis] - position.at[axis];
        const double enters = low / direction.at[axis];
        const double leaves = (low + surface->contours->stride) / direction.at[axis];
        first = ashlari_fmax(first, ashlari_fmin(enters, leaves));
        last = ashlari_fmin(last, ashlari_fmax(enters, leaves));
    }
    if (first > last || (first < 0 && last > 0)) return position;
    return vec3_move(position, direction, (first + last) / 2);
}

/* Nudges a sharp vertex towards the centre of its cube, unless it is well inside already. That
 * keeps it off the segments in the cube's faces, and apart from the vertex of another cube that
 * found the same corner. */
static ashlari_vec3 nudge_into_cube(const ashlari_surface *surface, const ashlari_loop *loop,
                                    ashlari_vec3 position) {
    const double side = surface->contours->stride;
    const ashlari_vec3 inner =
        ashlari_loop_clamp(surface, loop, position, -ASHLARI_SHARP_VERTEX_INSET / side);
    if (vec3_length(vec3_sub(inner, position)) == 0) return position;
    const ashlari_vec3 middle = ashlari_loop_clamp(surface, loop, position, -0.5);
    position = vec3_move(position, vec3_sub(middle, position), ASHLARI_NUDGE / side);
    for (int axis = 0; axis < 3; axis++) {
        const double outside = fabs(position.at[axis] - middle.at[axis]) - side / 2;
        if (fabs(outside) < ASHLARI_FACE_CLEARANCE) position.at[axis] = inner.at[axis];
    }
    return position;
}

/* Places a loop's vertex. A sharp corner can reach into a cube without crossing any of its edges,
 * so a sharp vertex may lie up to one cube outside its own. Any other stays inside. */
static dual_vertex place_dual_vertex(const dual *work, const ashlari_loop *loop) {
    const ashlari_surface *surface = work->surface;
    const ashlari_vec3 mean = ashlari_loop_mean(surface, work->points.vertices, loop);
    ashlari_vec3 direction;
    bool is_sharp = find_crease(work, loop, &direction);
    ashlari_vec3 position = mean;
    if (is_sharp) {
        position = vec3_add(mean, solve_qef(work, loop, mean, ASHLARI_QEF_SHARP_ITERATIONS));
        if (!has_corner(work, loop, direction))
            position = slide_into_cube(surface, loop, position, direction);
        const ashlari_vec3 allowed = ashlari_loop_clamp(surface, loop, position, 1);
        is_sharp = vec3_length(vec3_sub(allowed, position)) == 0 &&
                   ashlari_surface_has_kink(surface, position);
    }
    if (is_sharp) {
        position = nudge_into_cube(surface, loop, position);
    } else {
        position = vec3_add(mean, bulge(work, loop, mean));
        position = ashlari_loop_clamp(surface, loop, position, -ASHLARI_SMOOTH_VERTEX_INSET);
    }
    return (dual_vertex){ashlari_loop_vertex(surface, work->points.vertices, loop, position),
                         NOT_ADDED, is_sharp};
}

/* Whether the vertices on the two sides of a segment's face are joined by an edge. */
static bool joins_across(const dual *work, const ashlari_contour_segment *segment) {
    return !segment->flags && !ashlari_segment_is_on_border(work->surface->contours, segment);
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

/* Chooses the diagonal of a quad whose worse triangle is nearer to the crossing's tangent plane.
 * Returns the corner where it starts, 0 or 1. */
static int choose_diagonal(const dual *work, const uint32_t ring[4], uint32_t crossing) {
    const ashlari_vec3 normal = vec3_of_floats(work->points.vertices[crossing].normal);
    ashlari_vec3 corners[4];
    for (int i = 0; i < 4; i++) corners[i] = vec3_of_floats(work->duals[ring[i]].vertex.position);
    double fits[4];
    for (int i = 0; i < 4; i++) {
        const ashlari_vec3 area = vec3_cross(vec3_sub(corners[(i + 1) % 4], corners[i]),
                                             vec3_sub(corners[(i + 3) % 4], corners[i]));
        fits[i] = vec3_dot(vec3_normalize(area), normal);
    }
    return ashlari_fmin(fits[0], fits[2]) > ashlari_fmin(fits[1], fits[3]);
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
    work.points.vertices = (ashlar_vertex *)(work.junctions + count);
    work.points.is_planar = (bool *)(work.points.vertices + count);
    for (size_t i = 0; i < count; i++) work.junctions[i] = (junction){.index = NOT_ADDED};
    ashlari_surface_place_points(surface, work.points.vertices);
    ashlari_sharpen_points(surface, &work.points);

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
