/* The vertex at each crossing: its position, normal, material and shading.
 *
 * One vertex is a long chain of dependent steps, with two divisions and a square root. So they are
 * made a batch at a time, with an array for each component, and the arithmetic is in loops of a
 * fixed length with no branches, which compilers vectorise. */
#include "mesh/light/reader.h"
#include "mesh/smooth/surface.h"

enum { BATCH = 16 };

typedef struct point_batch {
    int32_t at[3][BATCH];
    int32_t along[BATCH];
    int32_t samples[2][BATCH];   /* At the low and the high end of the edge. */
    int32_t slopes[2][3][BATCH]; /* The negated central differences at both ends. */
    float position[3][BATCH];
    float normal[3][BATCH];
    int32_t faces[BATCH];
} point_batch;

static uint16_t light_of(const ashlari_surface *surface, const int32_t cell[3]) {
    int32_t at[3];
    for (int axis = 0; axis < 3; axis++) at[axis] = 16 * surface->offset[axis] + cell[axis];
    return ashlari_light_value(surface->halo, surface->flags, at);
}

/* The world's light at a crossing, whose edge ends outside in `cell`. On a long edge, bisection may
 * have found a sealed cave that this LOD does not show. So the light where the whole edge ends
 * counts too, since the triangles face that. */
static uint16_t world_light_of(const ashlari_surface *surface, const ashlari_crossing *crossing,
                               const int32_t cell[3]) {
    const uint16_t near = light_of(surface, cell);
    if (surface->contours->stride == 1) return near;
    const int axis = crossing->axis;
    const int32_t length = ashlari_crossing_edge_length(surface->contours, crossing);
    int32_t end[3] = {cell[0], cell[1], cell[2]};
    end[axis] = (crossing->at[axis] & -length) + (cell[axis] > crossing->at[axis] ? length : 0);
    ASHLARI_ASSERT(!ashlari_field_is_inside(surface->contours->field, end));
    return ashlari_light_max(surface->flags, near, light_of(surface, end));
}

/* Shades a vertex from `cell`, the outside end of its edge. Occlusion counts the inside cells among
 * the 27 around that one. A flat surface has at most ten, so only those above ten darken it. */
static void shade(const ashlari_surface *surface, const ashlari_crossing *crossing,
                  const int32_t cell[3], ashlar_vertex *vertex) {
    const ashlari_field *field = surface->contours->field;
    if (surface->flags & ASHLAR_MESH_WORLD_LIGHT) {
        ashlari_vertex_set_channels(
            vertex, ashlari_light_widen(surface->flags, world_light_of(surface, crossing, cell)));
    } else if (surface->flags & ASHLAR_MESH_LIGHT) {
        vertex->light = (uint8_t)light_of(surface, cell);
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

ASHLARI_INLINE void read_samples(const ashlari_field *field, const ashlari_crossing *crossing,
                                 size_t i, point_batch *restrict batch) {
    static const ptrdiff_t steps[3] = {1, ASHLARI_FIELD_SIDE, ASHLARI_FIELD_ROWS};
    const int32_t at[3] = {crossing->at[0], crossing->at[1], crossing->at[2]};
    const int8_t *sample = ashlari_field_sample(field, at);
    batch->along[i] = crossing->axis;
    ASHLARI_UNROLL
    for (int axis = 0; axis < 3; axis++) batch->at[axis][i] = at[axis];
    ASHLARI_UNROLL
    for (int end = 0; end < 2; end++) {
        const int8_t *here = sample + end * steps[crossing->axis];
        batch->samples[end][i] = (int32_t)*here;
        ASHLARI_UNROLL
        for (int axis = 0; axis < 3; axis++)
            batch->slopes[end][axis][i] = here[-steps[axis]] - here[steps[axis]];
    }
    ASHLARI_ASSERT(batch->samples[0][i] * batch->samples[1][i] < 0);
}

/* Sets the positions, and the normals to the negated gradient. */
static void interpolate(const float *restrict origin, point_batch *restrict batch) {
    for (size_t i = 0; i < BATCH; i++) {
        const int32_t drop = batch->samples[0][i] - batch->samples[1][i];
        const float fraction =
            ashlari_crossing_fraction(batch->samples[0][i], batch->samples[1][i]);
        const int32_t snapped = ashlari_crossing_steps(fraction);
        ASHLARI_UNROLL
        for (int axis = 0; axis < 3; axis++) {
            const int32_t is_along = -(batch->along[i] == axis);
            batch->normal[axis][i] = ashlari_crossing_slope(
                batch->slopes[0][axis][i], batch->slopes[1][axis][i], fraction, drop, is_along);
            batch->position[axis][i] = origin[axis] + (float)batch->at[axis][i] +
                                       (float)(snapped & is_along) / ASHLARI_VERTEX_GRID;
        }
    }
}

static void blur_coarse_points(const ashlari_field *field, const ashlari_crossing *crossings,
                               size_t count, point_batch *batch) {
    for (size_t i = 0; i < count; i++) {
        if (!crossings[i].is_coarse || batch->samples[0][i] * batch->samples[1][i] !=
                                           -ASHLARI_MAX_DENSITY * ASHLARI_MAX_DENSITY)
            continue;
        const int32_t at[3] = {batch->at[0][i], batch->at[1][i], batch->at[2][i]};
        float gradient[3] = {batch->normal[0][i], batch->normal[1][i], batch->normal[2][i]};
        blur_gradient(field, at, batch->along[i], gradient);
        for (int axis = 0; axis < 3; axis++) batch->normal[axis][i] = gradient[axis];
    }
}

static void normalize(point_batch *batch) {
    for (size_t i = 0; i < BATCH; i++) {
        const float x = batch->normal[0][i];
        const float y = batch->normal[1][i];
        const float z = batch->normal[2][i];
        const float scale = ashlari_inverse_length(x, y, z);
        batch->normal[0][i] = x * scale;
        batch->normal[1][i] = y * scale;
        batch->normal[2][i] = z * scale;
        batch->faces[i] = ashlari_nearest_face(x * scale, y * scale, z * scale);
    }
}

/* The cell at the inside end of a point's edge, or else at the outside end. */
ASHLARI_INLINE void end_of_edge(const point_batch *batch, size_t i, bool inside,
                                int32_t out_cell[3]) {
    const int32_t step = ((batch->samples[1][i] > 0) == inside) << batch->along[i];
    ASHLARI_UNROLL
    for (int axis = 0; axis < 3; axis++) out_cell[axis] = batch->at[axis][i] + (step >> axis & 1);
}

static void write_vertices(const ashlari_surface *surface, const ashlari_crossing *crossings,
                           const point_batch *restrict batch, size_t count,
                           ashlar_vertex *restrict out_vertices) {
    const ashlari_field *field = surface->contours->field;
    int32_t cell[3];
    for (size_t i = 0; i < count; i++) {
        ashlar_vertex *vertex = out_vertices + i;
        ASHLARI_UNROLL
        for (int axis = 0; axis < 3; axis++) {
            vertex->position[axis] = batch->position[axis][i];
            vertex->normal[axis] = batch->normal[axis][i];
        }
        end_of_edge(batch, i, true, cell);
        vertex->material =
            ashlari_view_material(ashlari_field_view(field, cell), ashlari_cell_index(cell));
        vertex->ambient = vertex->light = 255;
        ashlari_vertex_map_texture(surface, vertex, batch->faces[i]);
    }
    for (size_t i = 0; surface->flags & ASHLARI_MESH_SHADED && i < count; i++) {
        int32_t outside[3];
        end_of_edge(batch, i, false, outside);
        shade(surface, crossings + i, outside, out_vertices + i);
    }
}

void ashlari_surface_place_points(const ashlari_surface *surface, ashlar_vertex *out_vertices) {
    const ashlari_contours *contours = surface->contours;
    for (size_t first = 0; first < contours->crossing_count; first += BATCH) {
        const ashlari_crossing *crossings = contours->crossings + first;
        const size_t left = contours->crossing_count - first;
        const size_t count = left < BATCH ? left : BATCH;
        point_batch batch;
        /* A short batch is filled up with its first crossing. */
        for (size_t i = 0; i < BATCH; i++)
            read_samples(contours->field, crossings + (i < count ? i : 0), i, &batch);
        interpolate(surface->origin, &batch);
        if (contours->stride > 1) blur_coarse_points(contours->field, crossings, count, &batch);
        normalize(&batch);
        write_vertices(surface, crossings, &batch, count, out_vertices + first);
    }
}
