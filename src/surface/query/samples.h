/* Reading the samples of smooth terrain for a query, and finding the cubes that the surface
 * crosses.
 *
 * A cube has the coordinates of its lowest sample's cell, and lies from 0.5 to 1.5 beyond them. Its
 * other corners may be in the next brick or chunk along each axis. So the same step is taken twice:
 * eight masks of 4 x 4 x 4 bits are shifted onto one another, first to find the bricks of a chunk
 * that may have a change of sign, and then the cubes of a brick that have one. */
#ifndef ASHLARI_SURFACE_QUERY_SAMPLES_H
#define ASHLARI_SURFACE_QUERY_SAMPLES_H

#include "surface/reader.h"

/* A chunk and the seven after it, which have the corners of its cubes: x + 2 * y + 4 * z. */
typedef struct ashlari_octet {
    const ashlari_terrain_chunk *chunks[8];
    uint32_t flags; /* Of all of them. */
} ashlari_octet;

/* A mask as seen from one step further along an axis, where `next` continues it. */
ASHLARI_INLINE uint64_t ashlari_mask_step(uint64_t mask, uint64_t next, int axis) {
    const uint64_t last = ashlari_children_between(axis, 3, 3);
    const int step = 1 << 2 * axis;
    return (mask >> step & ~last) | (next << 3 * step & last);
}

/* Given the masks of eight neighbours, gives for each bit of the first those at its eight corners.
 */
ASHLARI_INLINE void ashlari_masks_to_corners(uint64_t masks[8]) {
    ASHLARI_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        ASHLARI_UNROLL
        for (int i = 0; i < 8; i++) {
            if (i >> axis & 1) masks[i] = ashlari_mask_step(masks[i ^ 1 << axis], masks[i], axis);
        }
    }
}

/* The OR of those corners. */
ASHLARI_INLINE uint64_t ashlari_masks_dilate(uint64_t masks[8]) {
    ASHLARI_UNROLL
    for (int axis = 2; axis >= 0; axis--) {
        ASHLARI_UNROLL
        for (int i = 0; i < 1 << axis; i++)
            masks[i] |= ashlari_mask_step(masks[i], masks[i + (1 << axis)], axis);
    }
    return masks[0];
}

/* Opens the chunks that the cubes in the `wanted` bricks of `chunk` read. Returns those of the
 * bricks that the surface may cross. */
ASHLARI_INLINE uint64_t ashlari_octet_open(ashlari_terrain *terrain, const int32_t chunk[3],
                                           uint64_t wanted, ashlari_octet *out_octet) {
    int32_t crosses = 0;
    ASHLARI_UNROLL
    for (int axis = 0; axis < 3; axis++)
        crosses |= ((wanted & ashlari_children_between(axis, 3, 3)) != 0) << axis;
    uint64_t inside[8];
    uint64_t outside[8];
    out_octet->flags = 0;
    ASHLARI_UNROLL
    for (int32_t i = 0; i < 8; i++) {
        const ashlari_terrain_chunk *part =
            i & ~crosses ? out_octet->chunks[i & crosses]
                         : ashlari_terrain_chunk_at(terrain, chunk[0] + (i & 1),
                                                    chunk[1] + (i >> 1 & 1), chunk[2] + (i >> 2));
        out_octet->chunks[i] = part;
        out_octet->flags |= part->flags;
        inside[i] = part->any;
        outside[i] = ~part->all;
    }
    return wanted & ashlari_masks_dilate(inside) & ashlari_masks_dilate(outside);
}

uint64_t ashlari_brick_decode(const ashlari_terrain *terrain, const ashlari_terrain_chunk *chunk,
                              uint32_t brick);

/* The inside samples of a brick. */
ASHLARI_INLINE uint64_t ashlari_brick_signs(const ashlari_terrain *terrain,
                                            const ashlari_terrain_chunk *chunk, uint32_t brick) {
    if (chunk->bricks) return chunk->bricks[brick];
    return chunk->any == chunk->all ? chunk->all : ashlari_brick_decode(terrain, chunk, brick);
}

/* Reads the signs at each corner of a brick's cubes, and returns the cubes in which they differ. */
ASHLARI_INLINE uint64_t ashlari_brick_read(const ashlari_terrain *terrain,
                                           const ashlari_octet *octet, uint32_t brick,
                                           uint64_t out_corners[8]) {
    const uint32_t at[3] = {brick & 3, brick >> 2 & 3, brick >> 4};
    const uint32_t crosses =
        (at[0] == 3) | (uint32_t)(at[1] == 3) << 1 | (uint32_t)(at[2] == 3) << 2;
    ASHLARI_UNROLL
    for (uint32_t i = 0; i < 8; i++) {
        out_corners[i] = ashlari_brick_signs(
            terrain, octet->chunks[i & crosses],
            ashlari_child_index(at[0] + (i & 1), at[1] + (i >> 1 & 1), at[2] + (i >> 2)));
    }
    ashlari_masks_to_corners(out_corners);
    uint64_t differing = 0;
    ASHLARI_UNROLL
    for (int i = 1; i < 8; i++) differing |= out_corners[i] ^ out_corners[0];
    return differing;
}

/* The marching cubes case of one of them. */
ASHLARI_INLINE uint32_t ashlari_corner_signs(const uint64_t corners[8], uint32_t cube) {
    uint32_t signs = 0;
    ASHLARI_UNROLL
    for (int i = 0; i < 8; i++) signs |= (uint32_t)(corners[i] >> cube & 1) << i;
    return signs;
}

/* The sample of one cell. */
int32_t ashlari_terrain_sample(ashlari_terrain *terrain, const int32_t cell[3]);

/* Makes `chunk` the one in focus. */
void ashlari_focus_on(ashlari_terrain *terrain, const int32_t chunk[3]);

/* Fills in a box of the samples around the chunk in focus. It is an ashlari_hermite_data::load. */
void ashlari_focus_load(void *terrain, const ashlar_box *samples);

ASHLARI_INLINE int8_t *ashlari_focus_sample(ashlari_focus *focus, const int32_t at[3]) {
    return focus->values + (ptrdiff_t)ashlari_field_row_index(at[1], at[2]) * ASHLARI_FIELD_SIDE +
           at[0] + ASHLARI_FIELD_MARGIN;
}

#endif
