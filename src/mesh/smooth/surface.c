/* Smooth vertices: their positions, normals, texture coordinates and shading. */
#include "mesh/smooth/surface.h"

uint32_t ashlari_surface_add_vertex(ashlari_surface *surface, const ashlar_vertex *vertex) {
    if (surface->status == ASHLAR_OK)
        surface->status = ashlari_array_push(&surface->vertices, vertex);
    return (uint32_t)surface->vertices.count - 1;
}

void ashlari_surface_add_triangle(ashlari_surface *surface, ashlari_array *indices, uint32_t a,
                                  uint32_t b, uint32_t c) {
    if (surface->status == ASHLAR_OK) surface->status = ashlari_array_reserve(indices, 3);
    if (surface->status != ASHLAR_OK) return;
    ASHLARI_ASSERT(a < surface->vertices.count && b < surface->vertices.count &&
                   c < surface->vertices.count);
    const uint32_t corners[3] = {a, b, c};
    memcpy((uint32_t *)indices->items + indices->count, corners, sizeof corners);
    indices->count += 3;
}

/* As on blocks: seen from the front, u runs right and v runs down. On horizontal faces, u is x. */
void ashlari_surface_set_frames(ashlari_surface *surface, int up) {
    for (int face = 0; face < 6; face++) {
        const ashlari_vec3 normal = vec3_along(face / 2, face & 1 ? 1 : -1);
        const ashlari_vec3 right =
            face / 2 == up ? vec3_along(0, 1) : vec3_cross(vec3_along(up, 1), normal);
        const ashlari_vec3 down = vec3_cross(right, normal);
        for (int axis = 0; axis < 3; axis++) {
            surface->frames[face][axis][0] = (float)right.at[axis];
            surface->frames[face][axis][1] = (float)down.at[axis];
        }
    }
}

/* Box mapping: the vertex takes the texture and the projection of the block face that its normal is
 * nearest to. */
ASHLARI_INLINE void map_texture(const ashlari_surface *surface, ashlar_vertex *restrict vertex) {
    const float *normal = vertex->normal;
    const float x = fabsf(normal[0]);
    const float y = fabsf(normal[1]);
    const float z = fabsf(normal[2]);
    const int by_y = (y >= x) & (y >= z);
    const int axis = by_y + 2 * ((z > x) & !by_y);
    const int positive = (normal[0] > 0) | (normal[1] > 0) << 1 | (normal[2] > 0) << 2;
    const int face = 2 * axis + (positive >> axis & 1);
    const float(*frame)[2] = surface->frames[face];
    for (int i = 0; i < 2; i++) {
        vertex->uv[i] = vertex->position[0] * frame[0][i] + vertex->position[1] * frame[1][i] +
                        vertex->position[2] * frame[2][i];
    }
    const ashlari_definition *known =
        ashlari_traits_of(surface->contours->field->materials, vertex->material)->definition;
    vertex->texture = known ? known->material.textures[face] : 0;
}

void ashlari_vertex_set_normal(const ashlari_surface *surface, ashlar_vertex *vertex,
                               ashlari_vec3 direction) {
    const double length = vec3_length(direction);
    for (int axis = 0; length > ASHLARI_MIN_NORMAL_LENGTH && axis < 3; axis++)
        vertex->normal[axis] = (float)(direction.at[axis] / length);
    map_texture(surface, vertex);
}

/* Shades a vertex from `cell`, the outside end of its edge. Occlusion counts the inside cells among
 * the 27 around that one. A flat surface has at most ten, so only those above ten darken it. */
static void shade(const ashlari_surface *surface, const int32_t cell[3], ashlar_vertex *vertex) {
    const ashlari_field *field = surface->contours->field;
    if (surface->flags & ASHLAR_MESH_LIGHT) {
        vertex->light = ashlari_channel_get(
            ashlari_view_extra(ashlari_field_view(field, cell), ASHLAR_CHANNEL_LIGHT),
            ashlari_cell_index(cell));
    }
    if (!(surface->flags & ASHLAR_MESH_OCCLUSION)) return;
    uint64_t around = 0;
    for (int32_t i = 0; i < 9; i++) {
        const uint32_t row =
            field->inside[ashlari_field_row_index(cell[1] + i % 3 - 1, cell[2] + i / 3 - 1)];
        around = around << 3 | (row >> (cell[0] + ASHLARI_FIELD_MARGIN - 1) & 7);
    }
    vertex->ambient =
        (uint8_t)(255 - 15 * ashlari_max((int32_t)ashlari_count_bits(around) - 10, 0));
}

/* Replaces a gradient by one that points away from all the inside samples nearby. Where the field
 * is saturated, the nearest samples show only the stair step that a crossing is on, and that normal
 * would be a blotch on a large triangle. The gradient is kept if the new one would point to the
 * inside end of the edge. */
static ASHLARI_NOINLINE void blur_gradient(const ashlari_field *field, const int32_t at[3],
                                           int along, float gradient[3]) {
    ASHLARI_ASSERT(field->reach >= ASHLARI_MAX_SMOOTH_REACH);
    ashlar_box near = ashlari_box_cube(-ASHLARI_MAX_SMOOTH_REACH, ASHLARI_MAX_SMOOTH_REACH);
    near.min[along]++;
    int32_t sums[3] = {0};
    ASHLARI_EACH_IN_BOX (offset, &near) {
        const uint32_t row =
            field->inside[ashlari_field_row_index(at[1] + offset[1], at[2] + offset[2])];
        const int32_t inside = (int32_t)(row >> (at[0] + offset[0] + ASHLARI_FIELD_MARGIN) & 1);
        for (int axis = 0; axis < 3; axis++)
            sums[axis] += inside * ((axis == along) - 2 * offset[axis]);
    }
    if ((float)sums[along] * gradient[along] <= 0) return;
    for (int axis = 0; axis < 3; axis++) gradient[axis] = (float)sums[axis];
}

/* Makes the vertex of one crossing. `gradient` is negated, so that it points outwards. Along the
 * edge it is the difference between the two ends, so a normal always points to the outside end.
 * Across the edge, the central differences at both ends are interpolated. */
ASHLARI_INLINE void place_point(const ashlari_surface *surface, const ashlari_field *field,
                                ashlari_crossing crossing, ashlar_vertex *restrict vertex) {
    const int along = crossing.axis;
    const int32_t at[3] = {crossing.at[0], crossing.at[1], crossing.at[2]};
    const int8_t *low = ashlari_field_sample(field, at);
    const int8_t *high = low + ashlari_field_step(along);
    ASHLARI_ASSERT(*low * *high < 0);
    const float fraction = (float)*low / (float)(*low - *high);
    float gradient[3];
    ASHLARI_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const ptrdiff_t step = ashlari_field_step(axis);
        gradient[axis] = (float)(low[-step] - low[step]) * (1 - fraction) +
                         (float)(high[-step] - high[step]) * fraction;
        vertex->position[axis] = surface->origin[axis] + (float)at[axis];
    }
    gradient[along] = (float)(2 * (*low - *high));
    if (crossing.is_coarse && *low * *high == -ASHLARI_MAX_DENSITY * ASHLARI_MAX_DENSITY)
        blur_gradient(field, at, along, gradient);
    vertex->position[along] +=
        (float)(int32_t)(fraction * ASHLARI_VERTEX_GRID + 0.5F) / ASHLARI_VERTEX_GRID;
    const float scale = 1 / sqrtf(gradient[0] * gradient[0] + gradient[1] * gradient[1] +
                                  gradient[2] * gradient[2]);
    for (int axis = 0; axis < 3; axis++) vertex->normal[axis] = gradient[axis] * scale;

    const int32_t rises = *high > 0;
    const int32_t in[3] = {at[0] + (rises & (along == 0)), at[1] + (rises & (along == 1)),
                           at[2] + (rises & (along == 2))};
    vertex->material = ashlari_view_material(ashlari_field_view(field, in), ashlari_cell_index(in));
    vertex->ambient = vertex->light = 255;
    map_texture(surface, vertex);
    if (!surface->flags) return;
    int32_t out[3] = {at[0], at[1], at[2]};
    out[along] += !rises;
    shade(surface, out, vertex);
}

void ashlari_surface_place_points(const ashlari_surface *surface, ashlar_vertex *out_vertices) {
    const ashlari_contours *contours = surface->contours;
    for (uint32_t i = 0; i < contours->crossing_count; i++)
        place_point(surface, contours->field, contours->crossings[i], out_vertices + i);
}

ashlari_vec3 ashlari_loop_mean(const ashlari_surface *surface, const ashlar_vertex *points,
                               const ashlari_loop *loop) {
    const ashlari_contour_segment *segments = surface->contours->segments + loop->first;
    ashlari_vec3 sum = {{0}};
    for (uint32_t i = 0; i < loop->count; i++)
        sum = vec3_add(sum, vec3_of_floats(points[segments[i].crossing].position));
    return vec3_divide(sum, loop->count);
}

ashlari_vec3 ashlari_loop_clamp(const ashlari_surface *surface, const ashlari_loop *loop,
                                ashlari_vec3 position, double margin) {
    ASHLARI_ASSERT(margin >= -0.5);
    const double side = surface->contours->stride;
    for (int axis = 0; axis < 3; axis++) {
        const double low = (double)surface->origin[axis] + loop->cube[axis];
        position.at[axis] = ashlari_fmin(ashlari_fmax(position.at[axis], low - margin * side),
                                         low + side + margin * side);
    }
    return position;
}

ashlar_vertex ashlari_loop_vertex(const ashlari_surface *surface, const ashlar_vertex *points,
                                  const ashlari_loop *loop, ashlari_vec3 position) {
    const ashlari_contour_segment *segments = surface->contours->segments + loop->first;
    const ashlar_vertex *nearest = &points[segments[0].crossing];
    double min_square = DBL_MAX;
    ashlari_vec3 normals = {{0}};
    uint32_t ambient = 0;
    uint32_t light = 0;
    for (uint32_t i = 0; i < loop->count; i++) {
        const ashlar_vertex *point = &points[segments[i].crossing];
        const ashlari_vec3 delta = vec3_sub(vec3_of_floats(point->position), position);
        if (vec3_dot(delta, delta) < min_square) nearest = point;
        min_square = ashlari_fmin(min_square, vec3_dot(delta, delta));
        normals = vec3_add(normals, vec3_of_floats(point->normal));
        ambient += point->ambient;
        light += point->light;
    }
    ashlar_vertex vertex = *nearest;
    vertex.ambient = (uint8_t)((double)ambient / loop->count);
    vertex.light = (uint8_t)((double)light / loop->count);
    for (int axis = 0; axis < 3; axis++) vertex.position[axis] = ashlari_snap(position.at[axis]);
    ashlari_vertex_set_normal(surface, &vertex, normals);
    return vertex;
}

static void fix_triangle_normals(ashlari_surface *surface, uint32_t corners[3], ashlari_vec3 area) {
    const ashlari_vec3 facing = vec3_normalize(area);
    for (int i = 0; i < 3 && surface->status == ASHLAR_OK; i++) {
        ashlar_vertex vertex = ((const ashlar_vertex *)surface->vertices.items)[corners[i]];
        if (vec3_dot(vec3_of_floats(vertex.normal), facing) > ASHLARI_MIN_FACING_COSINE) continue;
        ashlari_vertex_set_normal(surface, &vertex, facing);
        corners[i] = ashlari_surface_add_vertex(surface, &vertex);
    }
}

void ashlari_surface_fix_normals(ashlari_surface *surface, size_t first) {
    ASHLARI_ASSERT(first % 3 == 0 && surface->indices.count % 3 == 0);
    uint32_t *indices = surface->indices.items;
    for (size_t i = first; i < surface->indices.count && surface->status == ASHLAR_OK; i += 3) {
        const ashlar_vertex *vertices = surface->vertices.items;
        const ashlar_vertex *a = &vertices[indices[i]];
        const ashlar_vertex *b = &vertices[indices[i + 1]];
        const ashlar_vertex *c = &vertices[indices[i + 2]];
        float area[3];
        float agreement = 0;
        ASHLARI_UNROLL
        for (int axis = 0; axis < 3; axis++) {
            const int u = (axis + 1) % 3;
            const int v = (axis + 2) % 3;
            area[axis] = (b->position[u] - a->position[u]) * (c->position[v] - a->position[v]) -
                         (b->position[v] - a->position[v]) * (c->position[u] - a->position[u]);
            agreement += area[axis] * (a->normal[axis] + b->normal[axis] + c->normal[axis]);
        }
        if (ASHLARI_UNLIKELY(agreement < ASHLARI_MIN_NORMAL_AGREEMENT))
            fix_triangle_normals(surface, indices + i, vec3_of_floats(area));
    }
}
