/* Expanding quads and facets into 12-byte vertices for a shared index buffer.
 *
 * That buffer splits every quad from its first vertex to its third. A quad whose shading needs the
 * other diagonal is written from its corner 1 on, which gives the same triangles as the wide
 * format.
 *
 * A vertex's position and material are handled as one 64-bit integer, with 16 bits for each axis.
 */
#include "mesh/buffers/corners.h"
#include "mesh/buffers/formats.h"

/* Where the fields that share ashlar_packed_vertex::position begin in that integer. */
enum {
    FACE_BIT = 11,
    TURN_BIT = 14,
    OCCLUSION_BIT = 27,
    CORNER_BIT = 29,
    EXACT_BIT = 31,
    MATERIAL_BIT = 48
};

ASHLARI_INLINE uint64_t pack_axes(const uint8_t values[3]) {
    return values[0] | (uint64_t)values[1] << 16 | (uint64_t)values[2] << 32;
}

ASHLARI_INLINE uint64_t pack_surface(ashlari_turns turns, ashlar_material_id material,
                                     uint32_t face) {
    return face << FACE_BIT | ashlari_texture_turn(turns, material, face) << TURN_BIT |
           (uint64_t)material << MATERIAL_BIT;
}

/* `low` is corner 0 without its shading. `first` and `last` are the edges from it. `lights` may be
 * NULL. */
ASHLARI_INLINE void write_rectangle(ashlar_packed_vertex to[4], uint64_t low, uint64_t first,
                                    uint64_t last, ashlar_shade shade,
                                    const ashlar_vertex_light *lights) {
    const uint64_t corners[4] = {low, low + first, low + first + last, low + last};
    ASHLARI_ASSERT(shade.diagonal <= 1);
    ASHLARI_UNROLL
    for (uint32_t corner = 0; corner < 4; corner++) {
        ashlar_packed_vertex *vertex = &to[(corner - shade.diagonal) & 3];
        const uint32_t occlusion = (uint32_t)shade.occlusion >> 2 * corner & 3;
        const uint32_t light = shade.light[corner];
        ashlari_store64(vertex,
                        corners[corner] | occlusion << OCCLUSION_BIT | corner << CORNER_BIT);
        memcpy(vertex->light, lights ? &lights[corner] : (const void *)&light, sizeof light);
    }
}

/* The quads have one direction. `shades` and `lights` may be NULL. */
ASHLARI_INLINE void write_quads(ashlar_packed_vertex *to, ashlari_turns turns, uint64_t exact,
                                const ashlar_quad *quads, const ashlar_shade *shades,
                                const ashlar_vertex_light *lights, uint32_t count) {
    const int face = quads->face;
    const bool is_positive = face & 1;
    const uint64_t lift = (uint64_t)(is_positive ? 16 : 0) << 16 * (face / 2);
    const uint64_t shared = lift + exact;
    const uint64_t first_cell = (uint64_t)16 << 16 * ashlari_first_edge_axis(face);
    const uint64_t last_cell = (uint64_t)16 << 16 * ashlari_last_edge_axis(face);
    for (uint32_t i = 0; i < count; i++, to += 4) {
        const ashlar_quad *quad = &quads[i];
        ASHLARI_ASSERT(quad->face == face);
        write_rectangle(to,
                        shared + 16 * pack_axes(quad->cell) +
                            pack_surface(turns, quad->material, (uint32_t)face),
                        first_cell * (is_positive ? quad->width : quad->height),
                        last_cell * (is_positive ? quad->height : quad->width),
                        shades ? shades[i] : ASHLARI_NO_SHADE,
                        lights ? lights + (size_t)4 * i : NULL);
    }
}

static void write_facet(ashlar_packed_vertex to[4], ashlari_turns turns, uint64_t exact,
                        const ashlar_facet *facet, const ashlar_vertex_light *lights) {
    const uint64_t min = pack_axes(facet->box.min);
    const uint64_t size = pack_axes(facet->box.max) - min;
    const uint64_t first = size & (uint64_t)UINT16_MAX << 16 * ashlari_first_edge_axis(facet->face);
    write_rectangle(to,
                    pack_surface(turns, facet->material, facet->face) + exact +
                        16 * pack_axes(facet->cell) + min,
                    first, size - first, facet->shade, lights);
}

void ashlari_write_packed(const ashlar_mesh *mesh, ashlari_turns turns,
                          const ashlar_buffers *buffers) {
    ashlar_packed_vertex *to = buffers->quads;
    const ashlar_mesh_info *info = &mesh->info;
    ASHLARI_ASSERT(info->span >> info->level <= 64);
    for (uint32_t pass = 0; pass < ASHLAR_MESH_PASSES; pass++) {
        const uint64_t exact = (uint64_t)(pass >= ashlari_first_exact_pass(buffers)) << EXACT_BIT;
        for (uint32_t range = 6 * pass; range < 6 * pass + 6; range++) {
            const uint32_t first = info->quad_starts[range];
            const uint32_t count = info->quad_starts[range + 1] - first;
            if (count == 0) continue;
            /* Four calls, so that the loops for the common cases are compiled by themselves. */
            const ashlari_turns upright = {turns.up, NULL};
            const ashlar_vertex_light *lights =
                ashlari_corner_lights(mesh, ASHLAR_MESH_PART_QUADS, first);
            if (lights) {
                write_quads(to, turns, exact, mesh->quads + first, mesh->shades + first, lights,
                            count);
            } else if (turns.materials) {
                write_quads(to, turns, exact, mesh->quads + first,
                            mesh->shades ? mesh->shades + first : NULL, NULL, count);
            } else if (mesh->shades) {
                write_quads(to, upright, exact, mesh->quads + first, mesh->shades + first, NULL,
                            count);
            } else {
                write_quads(to, upright, exact, mesh->quads + first, NULL, NULL, count);
            }
            to += (size_t)4 * count;
        }
        for (uint32_t i = info->facet_starts[pass]; i < info->facet_starts[pass + 1]; i++, to += 4)
            write_facet(to, turns, exact, &mesh->facets[i],
                        ashlari_corner_lights(mesh, ASHLAR_MESH_PART_FACETS, i));
    }
}
