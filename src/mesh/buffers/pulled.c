/* Writing quads and facets as records for vertex pulling.
 *
 * The first two words of a record are an ashlar_quad, whose spare bits hold the turn of the texture
 * and the ambient occlusion. A facet is a quad of one cell, with a third word of insets that shrink
 * it. The light comes last. */
#include "mesh/buffers/corners.h"
#include "mesh/buffers/formats.h"

/* Bits of the first two words. The occlusion of corner i is in the top two bits of byte i. */
enum { TURN_BIT = 27, DIAGONAL_BIT = 29, OCCLUSION_BIT = 6, EXACT_BIT = 39 };

/* Transposes the 4 x 4 bytes of a quad's lights, to give a word for each channel. */
ASHLARI_INLINE uint32_t *write_channels(uint32_t *to, const ashlar_vertex_light lights[4]) {
    uint64_t halves[2];
    for (size_t i = 0; i < 2; i++) {
        /* Interleaves the bytes of two corners, by swapping the middle halves and then quarters. */
        uint64_t pair = ashlari_load64(lights + 2 * i);
        uint64_t swap = (pair ^ pair >> 16) & 0x00000000FFFF0000U;
        pair ^= swap | swap << 16;
        swap = (pair ^ pair >> 8) & 0x0000FF000000FF00U;
        halves[i] = pair ^ (swap | swap << 8);
    }
    ASHLARI_UNROLL
    for (uint32_t channel = 0; channel < 4; channel++)
        *to++ = (uint32_t)(uint16_t)(halves[0] >> 16 * channel) |
                (uint32_t)(halves[1] >> 16 * channel) << 16;
    return to;
}

/* `lights` is NULL unless the mesh has four channels. */
ASHLARI_INLINE uint32_t *write_record(uint32_t *to, ashlari_pulled_parts parts, uint64_t exact,
                                      uint32_t turn, const ashlar_quad *quad, uint32_t insets,
                                      ashlar_shade shade, const ashlar_vertex_light *lights) {
    ASHLARI_ASSERT((quad->cell[0] | quad->cell[1] | quad->cell[2]) < 64);
    ASHLARI_ASSERT(quad->width <= 64 && quad->height <= 64 && shade.diagonal <= 1);
    /* Spreads four pairs of bits over four bytes, in two steps. */
    uint32_t occlusion = shade.occlusion;
    occlusion = (occlusion | occlusion << 12) & 0x000F000FU;
    occlusion = (occlusion | occlusion << 6) & 0x03030303U;
    ashlari_store64(to, ashlari_load64(quad) | exact | turn << TURN_BIT |
                            (uint32_t)shade.diagonal << DIAGONAL_BIT | occlusion << OCCLUSION_BIT);
    to += 2;
    if (parts.has_insets) *to++ = insets;
    if (lights) return write_channels(to, lights);
    if (parts.light_channels) memcpy(to++, shade.light, sizeof shade.light);
    return to;
}

/* Four bits each: how far the facet's box lies inside its cell from -X, -Y, -Z, +X, +Y and +Z. On
 * the axis of the normal, only the side that it faces counts. */
static uint32_t insets_of(const ashlar_facet *facet) {
    uint32_t insets = 0;
    for (int side = 0; side < 6; side++) {
        if (side == (facet->face ^ 1)) continue;
        const int axis = side / 2;
        const uint32_t inset = side & 1 ? 16U - facet->box.max[axis] : facet->box.min[axis];
        ASHLARI_ASSERT(inset < 16);
        insets |= inset << (4 * axis + 12 * (side & 1));
    }
    return insets;
}

static uint32_t *write_facet(uint32_t *to, ashlari_pulled_parts parts, uint64_t exact,
                             ashlari_turns turns, const ashlar_facet *facet,
                             const ashlar_vertex_light *lights) {
    const ashlar_quad cell = {
        {facet->cell[0], facet->cell[1], facet->cell[2]}, facet->face, 1, 1, facet->material};
    return write_record(to, parts, exact, ashlari_texture_turn(turns, facet->material, facet->face),
                        &cell, insets_of(facet), facet->shade, lights);
}

void ashlari_write_pulled(const ashlar_mesh *mesh, ashlari_turns turns,
                          const ashlar_buffers *buffers) {
    uint32_t *to = buffers->quads;
    const ashlar_mesh_info *info = &mesh->info;
    const ashlar_quad *quads = mesh->quads;
    const ashlar_shade *shades = mesh->shades;
    const ashlar_vertex_light *lights = mesh->lights[ASHLAR_MESH_PART_QUADS];
    const ashlari_pulled_parts parts = ashlari_pulled_parts_of(mesh);
    const uint32_t first_exact = ashlari_first_exact_pass(buffers);
    uint32_t pass = 0;
    if (!shades && !parts.has_insets && turns.up != ASHLAR_UP_Z && !turns.materials) {
        /* In the passes that grow, every spare bit is zero, so the quads are their own records. */
        const size_t count = info->quad_starts[6 * first_exact];
        memcpy(to, quads, count * sizeof *quads);
        if (count == info->quad_starts[ASHLARI_QUAD_RANGES]) return;
        to += 2 * count;
        pass = first_exact;
    }
    for (; pass < ASHLAR_MESH_PASSES; pass++) {
        const uint64_t exact = (uint64_t)(pass >= first_exact) << EXACT_BIT;
        for (uint32_t face = 0; face < 6; face++) {
            const uint32_t end = info->quad_starts[6 * pass + face + 1];
            uint32_t i = info->quad_starts[6 * pass + face];
            for (; lights && shades && i < end; i++)
                to = write_record(to, parts, exact,
                                  ashlari_texture_turn(turns, quads[i].material, face), &quads[i],
                                  0, shades[i], lights + (size_t)4 * i);
            for (; i < end; i++)
                to = write_record(to, parts, exact,
                                  ashlari_texture_turn(turns, quads[i].material, face), &quads[i],
                                  0, shades ? shades[i] : ASHLARI_NO_SHADE, NULL);
        }
        for (uint32_t i = info->facet_starts[pass]; i < info->facet_starts[pass + 1]; i++)
            to = write_facet(to, parts, exact, turns, &mesh->facets[i],
                             ashlari_corner_lights(mesh, ASHLAR_MESH_PART_FACETS, i));
    }
}
