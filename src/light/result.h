/* How the light of one chunk is stored: four channels of four bits, as bit planes.
 *
 * Uniform light is a tile. Anything else is a leaf, which leaves out the planes that are all zeros
 * or all ones, and stores equal planes once. So a chunk with no lamp near it has no planes for its
 * colours, and one that is partly in full sun and partly dark has a single plane for the sky. */
#ifndef ASHLARI_LIGHT_RESULT_H
#define ASHLARI_LIGHT_RESULT_H

#include "base/simd/dispatch.h"
#include "grid/chunk/mask.h"
#include "grid/tree/slot.h"

enum {
    ASHLARI_SKY_CHANNEL = 0, /* Red, green and blue follow. */
    ASHLARI_LIGHT_CHANNELS = 4,
    /* Plane 4 * c + b has bit b of channel c. A *packed* value has its bits in the same order. */
    ASHLARI_LIGHT_PLANES = 16,
    ASHLARI_BRIGHTEST = 15,
    ASHLARI_LIGHT_REACH = 14 /* The steps after which the brightest light is down to 1. */
};

/* In `sources` of a leaf: a constant plane, or the first that it stores. */
enum { ASHLARI_PLANE_OF_ZEROS, ASHLARI_PLANE_OF_ONES, ASHLARI_FIRST_STORED_PLANE };

typedef struct ashlari_light_leaf {
    ashlari_branch branch;
    uint8_t sources[ASHLARI_LIGHT_PLANES];
    ashlari_mask stored[]; /* In the order of their first use, so equal light has equal bytes. */
} ashlari_light_leaf;

/* Which cells of a chunk's light are outdated, as six bytes with a bit for each two coordinates.
 * Each channel has one for its z, and all share one for x and one for y. A cell is outdated if all
 * three of its coordinates are. A root keeps this as a tile in light's safety tree. */
typedef uint64_t ashlari_outdated;
#define ASHLARI_ALL_OUTDATED (((uint64_t)1 << 48) - 1)
enum { ASHLARI_OUTDATED_X = ASHLARI_LIGHT_CHANNELS, ASHLARI_OUTDATED_Y };

/* The coordinates from `first` to `last` in one of those bytes. They may lie outside the chunk. */
static inline ashlari_outdated ashlari_outdate(uint32_t byte, int32_t first, int32_t last) {
    first = ashlari_max(first, 0);
    last = ashlari_min(last, 15);
    return first <= last ? (uint64_t)ashlari_bit_span(first / 2, last / 2) << 8 * byte : 0;
}

/* A bit for each outdated coordinate in one of those bytes. */
ASHLARI_INLINE uint32_t ashlari_outdated_along(ashlari_outdated outdated, uint32_t byte) {
    uint32_t bits = (uint32_t)(outdated >> 8 * byte) & 0xFF;
    bits = (bits | bits << 4) & 0x0F0F;
    bits = (bits | bits << 2) & 0x3333;
    return ((bits | bits << 1) & 0x5555) * 3;
}

/* A mask of zeros, and one of ones. */
extern const ashlari_mask ashlari_constant_planes[2];

static inline ashlari_slot ashlari_light_tile(uint32_t packed) {
    return ashlari_tile(packed);
}

/* One plane of a tile or a leaf. */
ASHLARI_INLINE const ashlari_mask *ashlari_light_mask(ashlari_slot light, uint32_t channel,
                                                      uint32_t bit) {
    ASHLARI_ASSERT(light != ASHLARI_ABSENT && channel < ASHLARI_LIGHT_CHANNELS && bit < 4);
    const uint32_t plane = 4 * channel + bit;
    if (ashlari_is_tile(light))
        return &ashlari_constant_planes[ashlari_tile_value(light) >> plane & 1];
    const ashlari_light_leaf *leaf = ashlari_branch_of(light);
    const uint32_t source = leaf->sources[plane];
    return source < ASHLARI_FIRST_STORED_PLANE ? &ashlari_constant_planes[source]
                                               : &leaf->stored[source - ASHLARI_FIRST_STORED_PLANE];
}

/* Its 256 rows. */
ASHLARI_INLINE const uint16_t *ashlari_light_plane(ashlari_slot light, uint32_t channel,
                                                   uint32_t bit) {
    return ashlari_light_mask(light, channel, bit)->rows;
}

/* The level that a channel has in all cells, or -1 if they differ. */
static inline int32_t ashlari_light_uniform_level(ashlari_slot light, uint32_t channel) {
    if (ashlari_is_tile(light)) return (int32_t)(ashlari_tile_value(light) >> 4 * channel & 15);
    const uint8_t *sources = ((const ashlari_light_leaf *)ashlari_branch_of(light))->sources;
    sources += (size_t)4 * channel;
    if ((sources[0] | sources[1] | sources[2] | sources[3]) > ASHLARI_PLANE_OF_ONES) return -1;
    return sources[0] | sources[1] << 1 | sources[2] << 2 | sources[3] << 3;
}

/* The packed light of one cell. */
uint16_t ashlari_light_at(ashlari_slot light, uint32_t cell_index);

/* The packed light of the 16 cells of row y + 16 * z. */
void ashlari_light_row(ashlari_slot light, uint32_t row, uint16_t out_values[16]);

/* A tile, or a leaf with one reference. That is `old` if it has the same light, so that nothing is
 * published; `old` may be absent. Absent if memory ran out. */
typedef ashlari_slot ashlari_encode_kernel(ashlari_heap *heap,
                                           const ashlari_mask *const planes[ASHLARI_LIGHT_PLANES],
                                           ashlari_slot old);
ASHLARI_DECLARE_KERNEL(ashlari_encode_kernel, ashlari_light_encode);

/* The bounds, from 0 to 15, of the cells whose light differs. */
ashlar_box ashlari_light_compare(ashlari_slot a, ashlari_slot b);

#endif
