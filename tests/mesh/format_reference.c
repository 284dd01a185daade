/* Shares no code with the library's writers or its GLSL. */
#include "mesh/format_reference.h"

#include "support/model.h"

/* The fields that both formats have. */
typedef struct fields {
    uint32_t sixteenths[3];
    uint32_t face, turn, corner, occlusion, material, light, exact;
} fields;

static uint32_t bits(uint32_t word, uint32_t first, uint32_t last) {
    return word >> first & ((2U << (last - first)) - 1);
}

static fields read_packed(const ashlar_packed_vertex *vertex) {
    const uint16_t *p = vertex->position;
    assert_int_equal(bits(p[2], 11, 15), 0);
    assert_int_equal(vertex->light[1] | vertex->light[2] | vertex->light[3], 0);
    return (fields){.sixteenths = {bits(p[0], 0, 10), bits(p[1], 0, 10), bits(p[2], 0, 10)},
                    .face = bits(p[0], 11, 13),
                    .turn = bits(p[0], 14, 15),
                    .occlusion = bits(p[1], 11, 12),
                    .corner = bits(p[1], 13, 14),
                    .material = vertex->material,
                    .light = vertex->light[0],
                    .exact = bits(p[1], 15, 15)};
}

static fields read_pulled(uint32_t encoding, const uint32_t *words, uint32_t vertex) {
    const uint32_t *record = words + vertex / 4 * bits(encoding, 8, 15);
    const uint32_t channels = bits(encoding, 16, 18);
    const uint32_t has_insets = bits(encoding, 19, 19);
    const uint32_t insets = has_insets ? record[2] : 0;
    assert_int_equal(bits(encoding, 8, 15), 2 + has_insets + channels);
    assert_int_equal(bits(record[1], 15, 15) | bits(insets, 24, 31), 0);
    const uint32_t corner = (vertex + bits(record[0], 29, 29)) % 4;
    fields f = {.face = bits(record[0], 24, 26),
                .turn = bits(record[0], 27, 28),
                .corner = corner,
                .exact = bits(record[1], 7, 7),
                .occlusion = bits(record[0], 8 * corner + 6, 8 * corner + 7),
                .material = bits(record[1], 16, 31),
                .light = channels ? bits(record[2 + has_insets], 8 * corner, 8 * corner + 7) : 255};

    /* Along the normal, the width and the height. */
    static const uint32_t is_high[2][4][3] = {{{0, 0, 0}, {0, 0, 1}, {0, 1, 1}, {0, 1, 0}},
                                              {{1, 0, 0}, {1, 1, 0}, {1, 1, 1}, {1, 0, 1}}};
    const uint32_t sizes[3] = {1, bits(record[1], 0, 6), bits(record[1], 8, 14)};
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t axis = (f.face / 2 + i) % 3;
        const uint32_t cell = bits(record[0], 8 * axis, 8 * axis + 5);
        f.sixteenths[axis] =
            is_high[f.face % 2][corner][i]
                ? 16 * (cell + sizes[i]) - bits(insets, 12 + 4 * axis, 15 + 4 * axis)
                : 16 * cell + bits(insets, 4 * axis, 3 + 4 * axis);
    }
    return f;
}

ashlar_vertex decode_vertex(ashlar_buffer_format format, uint32_t encoding, const void *quads,
                            uint32_t vertex, uint32_t *out_face, uint32_t *out_corner,
                            bool *out_grows) {
    assert_int_equal(bits(encoding, 5, 7) | bits(encoding, 20, 31), 0);
    const fields f = format == ASHLAR_BUFFERS_PACKED
                         ? read_packed((const ashlar_packed_vertex *)quads + vertex)
                         : read_pulled(encoding, quads, vertex);
    assert_true(f.face < 6);
    ashlar_vertex v = {.material = f.material, .ambient = 255 - 85 * f.occlusion, .light = f.light};
    for (int axis = 0; axis < 3; axis++)
        v.position[axis] = (float)(f.sixteenths[axis] << bits(encoding, 0, 4)) / 16;
    v.normal[f.face / 2] = f.face % 2 ? 1 : -1;
    const float x = v.position[0], y = v.position[1], z = v.position[2];
    const float unturned[6][2] = {{z, -y}, {-z, -y}, {x, -z}, {x, z}, {-x, -y}, {x, -y}};
    const float s = unturned[f.face][0], t = unturned[f.face][1];
    const float turned[4][2] = {{s, t}, {t, -s}, {-s, -t}, {-t, s}};
    for (int i = 0; i < 2; i++) v.uv[i] = turned[f.turn][i] + 0.0F; /* Never -0. */
    *out_face = f.face;
    *out_corner = f.corner;
    *out_grows = !f.exact;
    return v;
}
