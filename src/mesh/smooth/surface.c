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
    const uint32_t corners[3] = {a, b, c};
    memcpy((uint32_t *)indices->items + indices->count, corners, sizeof corners);
    indices->count += 3;
}

/* As on blocks: seen from the front, u runs right and v down, and on level faces u is x. */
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

/* Projects as the face that the normal is nearest to does. */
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

void ashlari_vertex_turn(const ashlari_surface *surface, ashlar_vertex *vertex,
                         ashlari_vec3 direction) {
    const double length = vec3_length(direction);
    for (int axis = 0; length > 0x1p-10 && axis < 3; axis++)
        vertex->normal[axis] = (float)(direction.at[axis] / length);
    map_texture(surface, vertex);
}

/* Shade is that of the outside cell. On a plane, ten of the 27 cells around it are inside at most.
 */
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

/* Without density the nearest samples show only the stair that a crossing is on, which on a large
 * triangle is a blotch. This points away from all the inside samples within reach. */
static ASHLARI_NOINLINE void blur_slopes(const ashlari_field *field, const int32_t at[3], int along,
                                         float slopes[3]) {
    ashlar_box near = ashlari_box_cube(-ASHLARI_WIDEST_REACH, ASHLARI_WIDEST_REACH);
    near.min[along]++;
    int32_t sums[3] = {0};
    ASHLARI_EACH_IN_BOX (offset, &near) {
        const uint32_t row =
            field->inside[ashlari_field_row_index(at[1] + offset[1], at[2] + offset[2])];
        const int32_t inside = (int32_t)(row >> (at[0] + offset[0] + ASHLARI_FIELD_MARGIN) & 1);
        for (int axis = 0; axis < 3; axis++)
            sums[axis] += inside * ((axis == along) - 2 * offset[axis]);
    }
    if ((float)sums[along] * slopes[along] <= 0) return;
    for (int axis = 0; axis < 3; axis++) slopes[axis] = (float)sums[axis];
}

/* Along the edge the slope is that between its ends, so a normal always points to the outside end.
 * Across it, the slopes at both ends are blended. */
ASHLARI_INLINE void place_point(const ashlari_surface *surface, const ashlari_field *field,
                                ashlari_crossing crossing, ashlar_vertex *restrict vertex) {
    const int along = crossing.axis;
    const int32_t at[3] = {crossing.at[0], crossing.at[1], crossing.at[2]};
    const int8_t *low = ashlari_field_sample(field, at);
    const int8_t *high = low + ashlari_field_step(along);
    const float share = (float)*low / (float)(*low - *high);
    float slopes[3];
    ASHLARI_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const ptrdiff_t step = ashlari_field_step(axis);
        slopes[axis] = (float)(low[-step] - low[step]) * (1 - share) +
                       (float)(high[-step] - high[step]) * share;
        vertex->position[axis] = surface->origin[axis] + (float)at[axis];
    }
    slopes[along] = (float)(2 * (*low - *high));
    if (crossing.is_coarse && *low * *high == -ASHLARI_MAX_DENSITY * ASHLARI_MAX_DENSITY)
        blur_slopes(field, at, along, slopes);
    vertex->position[along] += (float)(int32_t)(share * 1024 + 0.5F) / 1024;
    const float scale =
        1 / sqrtf(slopes[0] * slopes[0] + slopes[1] * slopes[1] + slopes[2] * slopes[2]);
    for (int axis = 0; axis < 3; axis++) vertex->normal[axis] = slopes[axis] * scale;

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
    const ashlari_step *steps = surface->contours->steps + loop->first;
    ashlari_vec3 sum = {{0}};
    for (uint32_t i = 0; i < loop->count; i++)
        sum = vec3_add(sum, vec3_of_floats(points[steps[i].crossing].position));
    return vec3_divide(sum, loop->count);
}

ashlari_vec3 ashlari_loop_clamp(const ashlari_surface *surface, const ashlari_loop *loop,
                                ashlari_vec3 position, double margin) {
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
    const ashlari_step *steps = surface->contours->steps + loop->first;
    const ashlar_vertex *nearest = &points[steps[0].crossing];
    double least = DBL_MAX;
    ashlari_vec3 normals = {{0}};
    uint32_t ambient = 0;
    uint32_t light = 0;
    for (uint32_t i = 0; i < loop->count; i++) {
        const ashlar_vertex *point = &points[steps[i].crossing];
        const ashlari_vec3 gap = vec3_sub(vec3_of_floats(point->position), position);
        if (vec3_dot(gap, gap) < least) nearest = point;
        least = ashlari_fmin(least, vec3_dot(gap, gap));
        normals = vec3_add(normals, vec3_of_floats(point->normal));
        ambient += point->ambient;
        light += point->light;
    }
    ashlar_vertex vertex = *nearest;
    vertex.ambient = (uint8_t)((double)ambient / loop->count);
    vertex.light = (uint8_t)((double)light / loop->count);
    for (int axis = 0; axis < 3; axis++) vertex.position[axis] = ashlari_snap(position.at[axis]);
    ashlari_vertex_turn(surface, &vertex, normals);
    return vertex;
}

static void mend_triangle(ashlari_surface *surface, uint32_t corners[3], ashlari_vec3 area) {
    const ashlari_vec3 facing = vec3_normalize(area);
    for (int i = 0; i < 3 && surface->status == ASHLAR_OK; i++) {
        ashlar_vertex vertex = ((const ashlar_vertex *)surface->vertices.items)[corners[i]];
        if (vec3_dot(vec3_of_floats(vertex.normal), facing) > 0x1p-6) continue;
        ashlari_vertex_turn(surface, &vertex, facing);
        corners[i] = ashlari_surface_add_vertex(surface, &vertex);
    }
}

void ashlari_surface_mend_normals(ashlari_surface *surface, size_t first) {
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
        if (ASHLARI_UNLIKELY(agreement < 0x1p-12F))
            mend_triangle(surface, indices + i, vec3_of_floats(area));
    }
}
