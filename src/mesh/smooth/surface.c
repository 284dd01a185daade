/* Smooth vertices: adding them, making those inside loops, and mending their normals. */
#include "mesh/smooth/surface.h"

#include "mesh/buffers/corners.h"
#include "surface/bank.h"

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

void ashlari_vertex_set_normal(const ashlari_surface *surface, ashlar_vertex *vertex,
                               ashlari_vec3 direction) {
    ashlari_point_set_normal(vertex, direction);
    ashlari_vertex_remap_texture(surface, vertex);
}

void ashlari_surface_raise_to_blocks(const ashlari_surface *surface,
                                     const ashlari_hermite_data *points) {
    const ashlari_contours *contours = surface->contours;
    const ashlari_field *field = contours->field;
    for (uint32_t i = 0; field->has_blocks && i < contours->crossing_count; i++) {
        const ashlari_crossing *crossing = &contours->crossings[i];
        const int axis = crossing->axis;
        int32_t outside[3] = {crossing->at[0], crossing->at[1], crossing->at[2]};
        const bool is_high_end = ashlari_field_is_inside(field, outside);
        outside[axis] += is_high_end;
        if (!(field->blocks[outside[1] + 17 * outside[2]] >> outside[0] & 1)) continue;
        ashlar_vertex *point = &points->vertices[i];
        point->position[axis] = ashlari_raise_to_block(
            point->position[axis], surface->origin[axis] + (float)crossing->at[axis] + 0.5F,
            is_high_end);
        ashlari_vertex_remap_texture(surface, point);
    }
}

static ashlar_vertex_light mean_channels(const ashlar_vertex *points,
                                         const ashlari_contour_segment *segments, uint32_t count) {
    uint32_t sums[4] = {0};
    for (uint32_t i = 0; i < count; i++) {
        const ashlar_vertex_light light =
            ashlari_vertex_get_channels(&points[segments[i].crossing]);
        for (int channel = 0; channel < 4; channel++) sums[channel] += light.channels[channel];
    }
    ashlar_vertex_light mean;
    for (int channel = 0; channel < 4; channel++)
        mean.channels[channel] = (uint8_t)((double)sums[channel] / count);
    return mean;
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
    if (surface->flags & ASHLAR_MESH_WORLD_LIGHT)
        ashlari_vertex_set_channels(&vertex, mean_channels(points, segments, loop->count));
    for (int axis = 0; axis < 3; axis++) vertex.position[axis] = ashlari_snap(position.at[axis]);
    ashlari_vertex_set_normal(surface, &vertex, normals);
    return vertex;
}

void ashlari_surface_extract_lights(const ashlari_surface *surface, ashlar_vertex *vertices,
                                    ashlar_vertex_light *out_lights) {
    for (size_t i = 0; i < surface->vertices.count; i++) {
        ashlar_vertex *vertex = &vertices[i];
        const float *normal = vertex->normal;
        out_lights[i] = ashlari_vertex_get_channels(vertex);
        vertex->light = ashlari_brightest(out_lights[i]);
        vertex->texture = ashlari_texture_of(surface->halo->materials, vertex->material,
                                             ashlari_nearest_face(normal[0], normal[1], normal[2]));
    }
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
