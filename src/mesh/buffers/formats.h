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

/* Writes the free geometry, and the quads too if `to->format` is ASHLAR_BUFFERS_WIDE. */
void ashlari_write_wide(const ashlar_mesh *mesh, const ashlar_snapshot *snapshot,
                        const ashlar_buffers *to);

void ashlari_write_packed(const ashlar_mesh *mesh, ashlar_up up, const ashlar_buffers *buffers);
void ashlari_write_pulled(const ashlar_mesh *mesh, ashlar_up up, const ashlar_buffers *buffers);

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
                                  mesh->info.flags & ASHLAR_MESH_LIGHT ? 1 : 0};
}

static inline uint32_t ashlari_pulled_words(ashlari_pulled_parts parts) {
    return 2 + parts.has_insets + parts.light_channels;
}

/* The clockwise quarter turns of a face's texture, from how it lies when Y is up. Since the formats
 * carry this, a shader needs no up axis. */
static inline uint32_t ashlari_texture_turn(ashlar_up up, uint32_t face) {
    static const uint8_t with_z_up[6] = {1, 3, 0, 2, 2, 0};
    return up == ASHLAR_UP_Z ? with_z_up[face] : 0;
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
