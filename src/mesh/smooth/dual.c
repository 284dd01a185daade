/* Dual contouring (Ju and others, 2002), with one vertex for each loop rather than for each cube
 * (Nielson, 2004), so that sheets which share a cube stay apart.
 *
 * The vertices of two loops are joined across a face only if it has one step, and lies within the
 * chunk. On any other face the step itself stays in the mesh. That keeps every edge between two
 * triangles, and leaves a chunk's border to the contours alone. */
#include "mesh/smooth/surface.h"

#define NOT_ADDED UINT32_MAX

/* The vertex of a loop. */
typedef struct hub {
    ashlar_vertex vertex;
    uint32_t index;
    bool is_sharp;
} hub;

/* The loops around a crossing, by the face of their cube through which they arrive. */
typedef struct junction {
    uint32_t index;
    uint16_t loops[6];
    ashlar_face leaves[6];
    uint8_t joins; /* With four, the crossing gives way to a quad. */
    bool is_done;
} junction;

typedef struct dual {
    ashlari_surface *surface;
    ashlari_points points;
    hub *hubs;
    junction *junctions;
} dual;

/* The offset from `mean` that is nearest to the loop's tangent planes. Each round is pulled towards
 * the last, which holds the directions that the planes leave free. */
static ashlari_vec3 fit_planes(const dual *work, const ashlari_loop *loop, ashlari_vec3 mean,
                               int rounds) {
    const double pull = 0.125;
    ashlari_vec3 rows[3] = {vec3_along(0, pull), vec3_along(1, pull), vec3_along(2, pull)};
    ashlari_vec3 target = {{0}};
    for (uint32_t i = 0; i < loop->count; i++) {
        const uint32_t crossing = work->surface->contours->steps[loop->first + i].crossing;
        const ashlar_vertex *point = &work->points.vertices[crossing];
        const ashlari_vec3 normal = vec3_of_floats(point->normal);
        const double weight = work->points.is_flat[crossing] ? 1 : 0x1p-6;
        const double height = vec3_dot(normal, vec3_sub(vec3_of_floats(point->position), mean));
        for (int axis = 0; axis < 3; axis++)
            rows[axis] = vec3_move(rows[axis], normal, weight * normal.at[axis]);
        target = vec3_move(target, normal, weight * height);
    }
    const ashlari_vec3 cofactors[3] = {vec3_cross(rows[1], rows[2]), vec3_cross(rows[2], rows[0]),
                                       vec3_cross(rows[0], rows[1])};
    const double determinant = vec3_dot(rows[0], cofactors[0]);
    ashlari_vec3 offset = {{0}};
    for (int round = 0; round < rounds; round++) {
        const ashlari_vec3 pulled = vec3_move(target, offset, pull);
        for (int axis = 0; axis < 3; axis++)
            offset.at[axis] = vec3_dot(cofactors[axis], pulled) / determinant;
    }
    return offset;
}

/* On a curve the vertex only rises from the mean, since sliding sideways would fold its quads. The
 * planes of a coarse loop meet as far above the surface as the mean lies below. */
static ashlari_vec3 bulge(const dual *work, const ashlari_loop *loop, ashlari_vec3 mean) {
    const ashlari_contours *contours = work->surface->contours;
    ashlari_vec3 normal = {{0}};
    for (uint32_t i = 0; i < loop->count; i++) {
        const uint32_t crossing = contours->steps[loop->first + i].crossing;
        normal = vec3_add(normal, vec3_of_floats(work->points.vertices[crossing].normal));
    }
    normal = vec3_normalize(normal);
    const double rise = vec3_dot(fit_planes(work, loop, mean, 1), normal);
    return vec3_scale(normal, contours->stride > 1 ? rise / 2 : rise);
}

/* The direction of a crease between two of the loop's planes. False if they have none. */
static bool find_crease(const dual *work, const ashlari_loop *loop, ashlari_vec3 *out_direction) {
    const ashlari_step *steps = work->surface->contours->steps + loop->first;
    const ashlar_vertex *first = NULL;
    for (uint32_t i = 0; i < loop->count; i++) {
        if (!work->points.is_flat[steps[i].crossing]) continue;
        const ashlar_vertex *point = &work->points.vertices[steps[i].crossing];
        if (!first) first = point;
        const ashlari_vec3 normals[2] = {vec3_of_floats(first->normal),
                                         vec3_of_floats(point->normal)};
        if (!ashlari_is_crease(normals[0], normals[1])) continue;
        *out_direction = vec3_normalize(vec3_cross(normals[0], normals[1]));
        return true;
    }
    return false;
}

/* Whether a third plane ends the crease. */
static bool has_corner(const dual *work, const ashlari_loop *loop, ashlari_vec3 direction) {
    const ashlari_step *steps = work->surface->contours->steps + loop->first;
    for (uint32_t i = 0; i < loop->count; i++) {
        const ashlar_vertex *point = &work->points.vertices[steps[i].crossing];
        if (work->points.is_flat[steps[i].crossing] &&
            fabs(vec3_dot(vec3_of_floats(point->normal), direction)) > 0.125)
            return true;
    }
    return false;
}

/* Moves along a crease into the loop's cube, if the crease gets there. The vertices of one crease
 * so keep the order of their cubes, and their triangles do not fold. */
static ashlari_vec3 slide_home(const ashlari_surface *surface, const ashlari_loop *loop,
                               ashlari_vec3 position, ashlari_vec3 direction) {
    double first = -DBL_MAX;
    double last = DBL_MAX;
    for (int axis = 0; axis < 3; axis++) {
        if (fabs(direction.at[axis]) < 0x1p-4) continue;
        const double low = (double)surface->origin[axis] + loop->cube[axis] - position.at[axis];
        const double enters = low / direction.at[axis];
        const double leaves = (low + surface->contours->stride) / direction.at[axis];
        first = ashlari_fmax(first, ashlari_fmin(enters, leaves));
        last = ashlari_fmin(last, ashlari_fmax(enters, leaves));
    }
    if (first > last || (first < 0 && last > 0)) return position;
    return vec3_move(position, direction, (first + last) / 2);
}

/* A sharp vertex that is not well within its cube is drawn a hair towards the middle. That keeps it
 * off the steps in the cube's faces, and apart from the vertex of a cube with the same corner. */
static ashlari_vec3 lean_home(const ashlari_surface *surface, const ashlari_loop *loop,
                              ashlari_vec3 position) {
    const double side = surface->contours->stride;
    const ashlari_vec3 inner = ashlari_loop_clamp(surface, loop, position, -0x1p-8 / side);
    if (vec3_length(vec3_sub(inner, position)) == 0) return position;
    const ashlari_vec3 middle = ashlari_loop_clamp(surface, loop, position, -0.5);
    position = vec3_move(position, vec3_sub(middle, position), 0x1p-7 / side);
    for (int axis = 0; axis < 3; axis++) {
        const double outside = fabs(position.at[axis] - middle.at[axis]) - side / 2;
        if (fabs(outside) < 0x1p-9) position.at[axis] = inner.at[axis];
    }
    return position;
}

/* A corner can reach into a cube without crossing any of its edges, so the vertex of a crease may
 * leave its own by one. Any other stays within. */
static hub place_hub(const dual *work, const ashlari_loop *loop) {
    const ashlari_surface *surface = work->surface;
    const ashlari_vec3 mean = ashlari_loop_mean(surface, work->points.vertices, loop);
    ashlari_vec3 direction;
    bool is_sharp = find_crease(work, loop, &direction);
    ashlari_vec3 position = mean;
    if (is_sharp) {
        position = vec3_add(mean, fit_planes(work, loop, mean, 4));
        if (!has_corner(work, loop, direction))
            position = slide_home(surface, loop, position, direction);
        const ashlari_vec3 allowed = ashlari_loop_clamp(surface, loop, position, 1);
        is_sharp = vec3_length(vec3_sub(allowed, position)) == 0 &&
                   ashlari_field_bends_at(surface, position);
    }
    if (is_sharp) {
        position = lean_home(surface, loop, position);
    } else {
        position = vec3_add(mean, bulge(work, loop, mean));
        position = ashlari_loop_clamp(surface, loop, position, -0x1p-8);
    }
    return (hub){ashlari_loop_vertex(surface, work->points.vertices, loop, position), NOT_ADDED,
                 is_sharp};
}

static bool joins_across(const dual *work, const ashlari_step *step) {
    return !step->flags && !ashlari_step_is_on_border(work->surface->contours, step);
}

static void note_loop(const dual *work, uint32_t index) {
    const ashlari_contours *contours = work->surface->contours;
    const ashlari_loop *loop = &contours->loops[index];
    work->hubs[index] = place_hub(work, loop);
    for (uint32_t i = 0; i < loop->count; i++) {
        const ashlar_face arrives = contours->steps[loop->first + i].face;
        const ashlari_step *next = ashlari_step_after(contours, loop, i);
        junction *around = &work->junctions[next->crossing];
        around->loops[arrives] = (uint16_t)index;
        around->leaves[arrives] = next->face;
        around->joins += joins_across(work, next);
    }
}

static uint32_t add_once(const dual *work, uint32_t *index, const ashlar_vertex *vertex) {
    if (*index == NOT_ADDED) *index = ashlari_surface_add_vertex(work->surface, vertex);
    return *index;
}

/* A vertex on a crease has a copy for each side, shaded as the crossing on that side is. */
static uint32_t add_facing(const dual *work, ashlar_vertex vertex, uint32_t crossing) {
    ashlari_vertex_turn(work->surface, &vertex,
                        vec3_of_floats(work->points.vertices[crossing].normal));
    return ashlari_surface_add_vertex(work->surface, &vertex);
}

static uint32_t add_hub(const dual *work, uint32_t loop, uint32_t crossing) {
    hub *own = &work->hubs[loop];
    return own->is_sharp ? add_facing(work, own->vertex, crossing)
                         : add_once(work, &own->index, &own->vertex);
}

static uint32_t add_point(const dual *work, uint32_t crossing) {
    return add_once(work, &work->junctions[crossing].index, &work->points.vertices[crossing]);
}

/* Two loops may find the same corner. The triangles between them are left out, and the rest meet.
 */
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

/* Of a quad's two diagonals, the one whose worse triangle is nearer to the crossing's plane. */
static int choose_diagonal(const dual *work, const uint32_t ring[4], uint32_t crossing) {
    const ashlari_vec3 normal = vec3_of_floats(work->points.vertices[crossing].normal);
    ashlari_vec3 corners[4];
    for (int i = 0; i < 4; i++) corners[i] = vec3_of_floats(work->hubs[ring[i]].vertex.position);
    double fits[4];
    for (int i = 0; i < 4; i++) {
        const ashlari_vec3 area = vec3_cross(vec3_sub(corners[(i + 1) % 4], corners[i]),
                                             vec3_sub(corners[(i + 3) % 4], corners[i]));
        fits[i] = vec3_dot(vec3_normalize(area), normal);
    }
    return ashlari_fmin(fits[0], fits[2]) > ashlari_fmin(fits[1], fits[3]);
}

static void add_quad(const dual *work, const ashlari_step *step) {
    junction *around = &work->junctions[step->crossing];
    if (around->is_done) return;
    around->is_done = true;
    uint32_t ring[4];
    uint32_t corners[4];
    ashlar_face leaves = step->face;
    for (int i = 3; i >= 0; i--) {
        ring[i] = around->loops[leaves ^ 1];
        leaves = around->leaves[leaves ^ 1];
        corners[i] = add_hub(work, ring[i], step->crossing);
    }
    const int first = choose_diagonal(work, ring, step->crossing);
    add_triangle(work, corners[first], corners[first + 1], corners[first + 2]);
    add_triangle(work, corners[first], corners[first + 2], corners[(first + 3) % 4]);
}

static void fill_step(const dual *work, uint32_t loop, const ashlari_step *step, uint32_t end) {
    const uint32_t start = step->crossing;
    const junction *around = &work->junctions[start];
    if (around->joins == 4) {
        add_quad(work, step);
        return;
    }
    const uint32_t own = add_hub(work, loop, start);
    const uint32_t from = add_point(work, start);
    if (joins_across(work, step)) {
        add_triangle(work, own, from, add_hub(work, around->loops[step->face ^ 1], start));
        return;
    }
    const uint32_t to = add_point(work, end);
    ashlar_vertex via;
    const ashlari_bend bend = ashlari_step_bend(work->surface, &work->points, step, end, &via);
    if (bend == ASHLARI_STRAIGHT) {
        add_triangle(work, own, from, to);
        return;
    }
    const bool creased = bend == ASHLARI_CREASED;
    const uint32_t before =
        creased ? add_facing(work, via, start) : ashlari_surface_add_vertex(work->surface, &via);
    const uint32_t after = creased ? add_facing(work, via, end) : before;
    add_triangle(work, own, from, before);
    add_triangle(work, add_hub(work, loop, end), after, to);
}

void ashlari_contour_dually(ashlari_surface *surface) {
    const ashlari_contours *contours = surface->contours;
    const size_t count = contours->crossing_count;
    const size_t size = contours->loop_count * sizeof(hub) +
                        count * (sizeof(junction) + sizeof(ashlar_vertex) + sizeof(bool));
    dual work = {.surface = surface, .hubs = ashlari_allocate(surface->vertices.heap, size)};
    if (!work.hubs) {
        surface->status = ASHLAR_ERROR_MEMORY;
        return;
    }
    work.junctions = (junction *)(work.hubs + contours->loop_count);
    work.points.vertices = (ashlar_vertex *)(work.junctions + count);
    work.points.is_flat = (bool *)(work.points.vertices + count);
    for (size_t i = 0; i < count; i++) work.junctions[i] = (junction){.index = NOT_ADDED};
    ashlari_surface_place_points(surface, work.points.vertices);
    ashlari_sharpen_points(surface, &work.points);

    for (uint32_t k = 0; k < contours->loop_count; k++) note_loop(&work, k);
    for (uint32_t k = 0; k < contours->loop_count; k++) {
        const ashlari_loop *loop = &contours->loops[k];
        for (uint32_t i = 0; i < loop->count; i++) {
            fill_step(&work, k, &contours->steps[loop->first + i],
                      ashlari_step_after(contours, loop, i)->crossing);
        }
    }
    ashlari_surface_add_skirts(surface, &work.points);
    ashlari_free(surface->vertices.heap, work.hubs, size);
}
