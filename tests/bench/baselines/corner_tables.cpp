#include "baselines/corner_tables.h"

namespace {

// Where each corner lies in the quad's box: 0 at its lowest on an axis, and 1 at its highest.
constexpr int corners[6][4][3] = {{{0, 0, 0}, {0, 0, 1}, {0, 1, 1}, {0, 1, 0}},  // -X
                                  {{1, 0, 0}, {1, 1, 0}, {1, 1, 1}, {1, 0, 1}},  // +X
                                  {{0, 0, 0}, {1, 0, 0}, {1, 0, 1}, {0, 0, 1}},  // -Y
                                  {{0, 1, 0}, {0, 1, 1}, {1, 1, 1}, {1, 1, 0}},  // +Y
                                  {{0, 0, 0}, {0, 1, 0}, {1, 1, 0}, {1, 0, 0}},  // -Z
                                  {{0, 0, 1}, {1, 0, 1}, {1, 1, 1}, {0, 1, 1}}}; // +Z
constexpr int uv_axes[6][2] = {{2, 1}, {2, 1}, {0, 2}, {0, 2}, {0, 1}, {0, 1}};
constexpr float uv_signs[6][2] = {{1, -1}, {-1, -1}, {1, -1}, {1, 1}, {-1, -1}, {1, -1}};

// With the face as a constant, the compiler folds the tables away.
template <int face> void write_vertices(ashlar_quad quad, uint32_t texture, ashlar_vertex *to) {
    constexpr int axis = face / 2;
    float box[2][3];
#pragma GCC unroll 3
    for (int a = 0; a < 3; a++) {
        const int size = a == axis ? 1 : a == (axis + 1) % 3 ? quad.width : quad.height;
        box[0][a] = float(quad.cell[a]);
        box[1][a] = float(quad.cell[a] + size);
    }
#pragma GCC unroll 4
    for (int corner = 0; corner < 4; corner++) {
        ashlar_vertex &vertex = to[corner];
#pragma GCC unroll 3
        for (int a = 0; a < 3; a++) {
            vertex.position[a] = box[corners[face][corner][a]][a];
            vertex.normal[a] = a != axis ? 0.0F : face % 2 ? 1.0F : -1.0F;
        }
#pragma GCC unroll 2
        for (int i = 0; i < 2; i++) {
            const int a = uv_axes[face][i];
            vertex.uv[i] = uv_signs[face][i] * box[corners[face][corner][a]][a];
        }
        vertex.texture = texture;
        vertex.material = quad.material;
        vertex.ambient = vertex.light = 255;
    }
}

} // namespace

void write_by_tables(const ashlar_quad *quads, size_t count, const uint32_t *textures,
                     ashlar_vertex *vertices, uint32_t *indices) {
    for (size_t i = 0; i < count; i++, vertices += 4, indices += 6) {
        const ashlar_quad quad = quads[i];
        const uint32_t texture = textures[6 * quad.material + quad.face];
        switch (quad.face) {
        case 0:
            write_vertices<0>(quad, texture, vertices);
            break;
        case 1:
            write_vertices<1>(quad, texture, vertices);
            break;
        case 2:
            write_vertices<2>(quad, texture, vertices);
            break;
        case 3:
            write_vertices<3>(quad, texture, vertices);
            break;
        case 4:
            write_vertices<4>(quad, texture, vertices);
            break;
        default:
            write_vertices<5>(quad, texture, vertices);
            break;
        }
        constexpr uint32_t triangles[6] = {0, 1, 2, 2, 3, 0};
#pragma GCC unroll 6
        for (int k = 0; k < 6; k++) indices[k] = 4 * uint32_t(i) + triangles[k];
    }
}
