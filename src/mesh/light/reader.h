/* The light that a mesh is shaded with. Every mesher reads it here, wherever it comes from:
 *
 *   the game's    one channel: a byte for each cell, in ASHLAR_CHANNEL_LIGHT of the halo's chunks
 *   the world's   four channels of four bits (light/result.h), with ASHLAR_MESH_WORLD_LIGHT
 *
 * A cell's *value* is 16 bits: that byte, or the packed channels. A vertex gets a byte for each
 * channel. */
#ifndef ASHLARI_MESH_LIGHT_READER_H
#define ASHLARI_MESH_LIGHT_READER_H

#include "light/result.h"
#include "mesh/buffers/corners.h"
#include "mesh/buffers/mesh.h"

/* The world's light around one build. A surface meets few of a halo's chunks, so the light of each
 * is taken when it is first read. */
typedef struct ashlari_light_reader {
    const ashlar_snapshot *root;
    /* NULL in a job, whose light is known and current. Else the chunks whose light the mesh depends
     * on. The first read checks that it is known, and each works out what is behind. */
    const ashlar_box *by_hand;
    bool is_checked;
    ashlar_status status; /* A read that fails gives darkness, so the build must check this. */
    ashlari_slot *slots;  /* Parallel to the halo's views, and absent until they are read. */
} ashlari_light_reader;

/* Sets up a reader over `slots`, with `count` entries. */
void ashlari_light_reader_open(ashlari_light_reader *reader, const ashlar_snapshot *root,
                               const ashlar_box *by_hand, ashlari_slot *slots, size_t count);

/* Releases the slots, and returns the status. */
ashlar_status ashlari_light_reader_close(ashlari_light_reader *reader, size_t count);

/* A copy of a halo, for one build, that has a reader. It borrows the halo's chunks. NULL if memory
 * ran out. */
ashlar_halo *ashlari_lit_halo_create(const ashlar_halo *halo, const ashlar_snapshot *root,
                                     const ashlar_box *by_hand);

/* Returns the reader's status. */
ashlar_status ashlari_lit_halo_destroy(ashlar_halo *lit);

/* Only for ashlari_halo_light(). */
ashlari_slot ashlari_light_reader_take(const ashlar_halo *halo, int32_t x, int32_t y, int32_t z);

/* The world's light in the chunk at an offset from the central one. */
ASHLARI_INLINE ashlari_slot ashlari_halo_light(const ashlar_halo *halo, int32_t x, int32_t y,
                                               int32_t z) {
    ASHLARI_ASSERT(ashlari_box_contains(&halo->offsets, (const int32_t[3]){x, y, z}));
    ashlari_slot *slot =
        &halo->light->slots[halo->own + x + y * halo->strides[1] + z * halo->strides[2]];
    if (*slot == ASHLARI_ABSENT) *slot = ashlari_light_reader_take(halo, x, y, z);
    return *slot;
}

/* The value of a cell, relative to the halo's chunk. `flags` has ASHLAR_MESH_LIGHT. */
ASHLARI_INLINE uint16_t ashlari_light_value(const ashlar_halo *halo, uint32_t flags,
                                            const int32_t at[3]) {
    const uint32_t index = ashlari_cell_index(at);
    if (flags & ASHLAR_MESH_WORLD_LIGHT)
        return ashlari_light_at(ashlari_halo_light(halo, at[0] >> 4, at[1] >> 4, at[2] >> 4),
                                index);
    const ashlari_view view = ashlari_halo_view(halo, at[0] >> 4, at[1] >> 4, at[2] >> 4);
    return ashlari_channel_get(ashlari_view_extra(view, ASHLAR_CHANNEL_LIGHT), index);
}

/* The greater of two values in each channel. */
ASHLARI_INLINE uint16_t ashlari_light_max(uint32_t flags, uint16_t a, uint16_t b) {
    if (!(flags & ASHLAR_MESH_WORLD_LIGHT)) return a > b ? a : b;
    int32_t max = 0;
    for (int32_t channel = 0xF; channel <= 0xF000; channel <<= 4)
        max |= ashlari_max(a & channel, b & channel);
    return (uint16_t)max;
}

ASHLARI_INLINE ashlar_vertex_light ashlari_light_widen(uint32_t flags, uint16_t value) {
    if (!(flags & ASHLAR_MESH_WORLD_LIGHT)) return (ashlar_vertex_light){{(uint8_t)value}};
    ashlar_vertex_light light;
    for (int channel = 0; channel < 4; channel++)
        light.channels[channel] = (uint8_t)(17 * (value >> 4 * channel & 15));
    return light;
}

/* The light of a cell, relative to the halo's chunk, for a mesh with any flags. */
ASHLARI_INLINE ashlar_vertex_light ashlari_cell_light(const ashlar_halo *halo, uint32_t flags,
                                                      const int32_t at[3]) {
    if (!(flags & ASHLAR_MESH_LIGHT)) return (ashlar_vertex_light){{ASHLARI_FULL_LIGHT}};
    return ashlari_light_widen(flags, ashlari_light_value(halo, flags, at));
}

#endif
