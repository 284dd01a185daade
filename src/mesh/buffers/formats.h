/* The three formats of ashlar_mesh_write_buffers(), and what their writers share.
 *
 * docs/buffers.md specifies the bits of the compact two, and include/ashlar/buffers.glsl decodes
 * them. Each writer takes the passes in order, and in each pass the quads and then the facets. The
 * buffers have been checked. They may be write-combined GPU memory, so no writer reads them.
 *
 * The formats are permanent. What only some meshes need, such as a height for each corner, goes
 * into a word that is appended to their pulled quads, with a new bit in the layout's `encoding`.
 * Older decoders step over it. A packed vertex has a free position, and five spare bits. */
#ifndef ASHLARI_MESH_BUFFERS_FORMATS_H
#define ASHLARI_MESH_BUFFERS_FORMATS_H

#include "base/platform/bits.h"
#include "mesh/buffers/mesh.h"

#include <ashlar/buffers.h>

/* What decides how textures are turned. */
typedef struct ashlari_turns {
    ashlar_up up;
    const ashlari_material_table *materials; /* NULL if no material turns a texture. */
} ashlari_turns;

static inline ashlari_turns ashlari_turns_of(const ashlar_snapshot *snapshot) {
    const ashlari_material_table *materials = snapshot->materials;
    return (ashlari_turns){snapshot->settings.up,
                           materials->features & ASHLARI_HAS_TURNS ? materials : NULL};
}

/* The clockwise quarter turns of a face's texture, from how it lies unrotated when Y is up. Since
 * the formats carry this, a shader needs neither the up axis nor the material's rotation. */
ASHLARI_INLINE uint32_t ashlari_texture_turn(ashlari_turns turns, ashlar_material_id material,
                                             uint32_t face) {
    const uint32_t upright = ashlari_upright_turn(turns.up, face);
    if (!turns.materials) return upright;
    const ashlari_definition *definition = ashlari_traits_of(turns.materials, material)->definition;
    return (upright + (definition ? definition->texture_turns[face] : 0U)) & 3;
}

/* Writes the free geometry, and the quads too if `to->format` is ASHLAR_BUFFERS_WIDE. */
void ashlari_write_wide(const ashlar_mesh *mesh, const ashlar_snapshot *snapshot,
                        const ashlar_buffers *to);

/* These write the arrays that are parallel to those vertices. */
void ashlari_write_lights(const ashlar_mesh *mesh, const ashlar_buffers *buffers);
void ashlari_write_blends(const ashlar_mesh *mesh, const ashlar_buffers *buffers);

void ashlari_write_packed(const ashlar_mesh *mesh, ashlari_turns turns,
                          const ashlar_buffers *buffers);
void ashlari_write_pulled(const ashlar_mesh *mesh, ashlari_turns turns,
                          const ashlar_buffers *buffers);

/* The quads of the passes before this one grow, to close cracks. Blended quads never do, since
 * their overlaps would show as darker lines. */
static inline uint32_t ashlari_first_exact_pass(const ashlar_buffers *buffers) {
    return buffers->flags & ASHLAR_BUFFERS_EXACT ? 0 : ASHLAR_PASS_TRANSLUCENT;
}

/* What follows the first two words of a pulled quad. It is the same for all quads of a mesh. */
typedef struct ashlari_pulled_parts {
    bool has_insets;
    uint32_t light_channels;
} ashlari_pulled_parts;

static inline ashlari_pulled_parts ashlari_pulled_parts_of(const ashlar_mesh *mesh) {
    return (ashlari_pulled_parts){mesh->info.facet_starts[ASHLAR_MESH_PASSES] > 0,
                                  ashlari_light_channels(mesh->info.flags)};
}

static inline uint32_t ashlari_pulled_words(ashlari_pulled_parts parts) {
    return 2 + parts.has_insets + parts.light_channels;
}

static inline bool ashlari_is_index_size(uint32_t size) {
    return size == sizeof(uint16_t) || size == sizeof(uint32_t);
}

ASHLARI_INLINE void ashlari_copy_indices(void *to, uint32_t index_size, const uint32_t *indices,
                                         size_t count) {
    if (index_size == sizeof(uint16_t)) {
        for (size_t i = 0; i < count; i++) ((uint16_t *)to)[i] = (uint16_t)indices[i];
    } else {
        memcpy(to, indices, count * sizeof *indices);
    }
}

/* Writes the two triangles of the quad whose vertices begin at `first`. They share the edge from
 * corner `diagonal`, 0 or 1, to the opposite corner. */
ASHLARI_INLINE void ashlari_write_quad_indices(void *to, uint32_t index_size, uint32_t first,
                                               uint32_t diagonal) {
    static const uint32_t corners[2][6] = {{0, 1, 2, 2, 3, 0}, {1, 2, 3, 3, 0, 1}};
    static const uint16_t short_corners[2][6] = {{0, 1, 2, 2, 3, 0}, {1, 2, 3, 3, 0, 1}};
    ASHLARI_ASSERT(diagonal <= 1);
    if (index_size == sizeof(uint16_t)) {
        for (int i = 0; i < 6; i++)
            ((uint16_t *)to)[i] = (uint16_t)(first + short_corners[diagonal][i]);
    } else {
        for (int i = 0; i < 6; i++) ((uint32_t *)to)[i] = first + corners[diagonal][i];
    }
}

#endif
