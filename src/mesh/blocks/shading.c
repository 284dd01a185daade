/* Shading the corners of a cell's face, and interpolating between them. */
#include "mesh/blocks/shading.h"

static int channel_count(const ashlari_cell_shading *cell) {
    return cell->flags & ASHLAR_MESH_WORLD_LIGHT ? ASHLARI_LIGHT_CHANNELS : 1;
}

static void take_samples(ashlari_cell_shading *cell, uint32_t wanted) {
    for (wanted &= ~cell->sampled; wanted; wanted &= wanted - 1) {
        const int i = (int)ashlari_lowest_bit(wanted);
        const int32_t at[3] = {cell->at[0] + i % 3 - 1, cell->at[1] + i / 3 % 3 - 1,
                               cell->at[2] + i / 9 - 1};
        const bool is_open = !ashlari_is_opaque_around(cell->halo, at);
        ashlari_cell_shading_set(cell, i, is_open,
                                 is_open ? ashlari_cell_light(cell->halo, cell->flags, at)
                                         : (ashlar_vertex_light){{0}});
    }
}

/* `depth` is the height of the geometry on the axis of `face`, in sixteenths. */
ASHLARI_INLINE const ashlari_face_shading *shade_face(ashlari_cell_shading *cell, int face,
                                                      int depth) {
    static const int strides[3] = {1, 3, 9};
    /* The samples of the lowest layer across each axis. */
    static const uint32_t layers[3] = {0x1249249, 0x1C0E07, 0x1FF};
    /* A lily pad lies on the cell's boundary too, but looks into its own cell. */
    int step = face & 1 ? depth == 16 : -(depth == 0);
    ashlari_face_shading *out = &cell->last;
    if (cell->last_plane == 2 * face + (step != 0)) return out;
    cell->last_plane = 2 * face + (step != 0);
    const int stride = strides[face / 2];
    take_samples(cell, 1U << (13 + step * stride));
    /* A model may touch an opaque cube without being hidden by it. */
    if (!cell->samples[0][13 + step * stride]) step = 0;
    take_samples(cell, layers[face / 2] << (1 + step) * stride);
    const int front = 13 + step * stride;
    const int first = strides[ashlari_first_edge_axis(face)];
    const int last = strides[ashlari_last_edge_axis(face)];
    for (int channel = 0; channel < channel_count(cell); channel++) {
        const uint16_t *near = cell->samples[channel] + front;
        ASHLARI_ASSERT(near[0] & ASHLARI_OPEN);
        ASHLARI_UNROLL
        for (int corner = 0; corner < 4; corner++) {
            const int a = corner == 1 || corner == 2 ? first : -first;
            const int b = corner >= 2 ? last : -last;
            const int sides = near[a] + near[b];
            const int sum = near[0] + sides + (sides ? near[a + b] : 0);
            out->lights[channel][corner] = ashlari_mean_light((uint16_t)sum);
            out->occlusions[corner] =
                cell->flags & ASHLAR_MESH_OCCLUSION ? 4 - (sum >> ASHLARI_OPEN_SHIFT) : 0;
        }
    }
    return out;
}

/* Interpolates bilinearly between the values at the four corners of a cell's face. `u` and `v` are
 * in sixteenths, along the face's first and last edges. */
ASHLARI_INLINE int blend(const int values[4], int u, int v) {
    ASHLARI_ASSERT(u >= 0 && u <= 16 && v >= 0 && v <= 16);
    return ((values[0] * (16 - u) + values[1] * u) * (16 - v) +
            (values[3] * (16 - u) + values[2] * u) * v + 128) /
           256;
}

/* Returns the brightest channel. */
ASHLARI_INLINE uint8_t blend_light(const ashlari_cell_shading *cell,
                                   const ashlari_face_shading *whole, int u, int v,
                                   ashlar_vertex_light *out_light) {
    int32_t brightest = 0;
    *out_light = (ashlar_vertex_light){{0}};
    for (int channel = 0; channel < channel_count(cell); channel++) {
        const int light = blend(whole->lights[channel], u, v);
        out_light->channels[channel] = (uint8_t)light;
        brightest = ashlari_max(brightest, light);
    }
    return (uint8_t)brightest;
}

ashlar_shade ashlari_shade_rectangle(ashlari_cell_shading *cell, const ashlari_rectangle *rectangle,
                                     ashlar_vertex_light out_lights[4]) {
    const int face = rectangle->face;
    const int first = ashlari_first_edge_axis(face);
    const int last = ashlari_last_edge_axis(face);
    const ashlar_material_box *box = &rectangle->box;
    const ashlari_face_shading *whole = shade_face(cell, face, box->min[face / 2]);
    ashlar_shade shade = {0};
    int darker_from_first = 0;
    for (int corner = 0; corner < 4; corner++) {
        const int u = corner == 1 || corner == 2 ? box->max[first] : box->min[first];
        const int v = corner >= 2 ? box->max[last] : box->min[last];
        const int occlusion = blend(whole->occlusions, u, v);
        ASHLARI_ASSERT(occlusion >= 0 && occlusion <= 3);
        shade.light[corner] = blend_light(cell, whole, u, v, &out_lights[corner]);
        shade.occlusion |= (uint8_t)(occlusion << 2 * corner);
        darker_from_first +=
            (occlusion * ASHLARI_OPEN - shade.light[corner]) * (corner & 1 ? -1 : 1);
    }
    shade.diagonal = darker_from_first > 0;
    return shade;
}

static int to_sixteenths(float length) {
    return length <= 0 ? 0 : length >= 1 ? 16 : (int)(16 * length + 0.5F);
}

ashlari_point_shade ashlari_shade_point(ashlari_cell_shading *cell, int face,
                                        const float point[3]) {
    ashlari_point_shade shade = {.ambient = 255};
    if (face == ASHLAR_FACE_NONE || !(cell->flags & ASHLARI_MESH_SHADED)) {
        shade.channels = ashlari_cell_light(cell->halo, cell->flags, cell->at);
        shade.light = ashlari_brightest(shade.channels);
        return shade;
    }
    const ashlari_face_shading *whole = shade_face(cell, face, to_sixteenths(point[face / 2]));
    const int u = to_sixteenths(point[ashlari_first_edge_axis(face)]);
    const int v = to_sixteenths(point[ashlari_last_edge_axis(face)]);
    int ambients[4];
    for (int corner = 0; corner < 4; corner++)
        ambients[corner] = 255 - 85 * whole->occlusions[corner];
    shade.ambient = (uint8_t)blend(ambients, u, v);
    shade.light = blend_light(cell, whole, u, v, &shade.channels);
    return shade;
}
