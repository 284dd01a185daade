/* Kernel part: which cells of the padded chunk the shading of its visible faces reads.
 *
 * Most of the padding is in other chunks, and fetching it costs more than shading does. A surface
 * meets few of a chunk's sides and edges, so only those are fetched.
 *
 * Seen from above, the padded chunk has nine *regions*: the middle, four sides and four corners.
 * Each has 18 layers of constant y. */
#ifndef ASHLARI_MESH_BLOCKS_KERNEL_REACH_INL
#define ASHLARI_MESH_BLOCKS_KERNEL_REACH_INL

#include "mesh/blocks/kernel/visible.inl"

/* The region at offsets x and z, from -1 to 1, is MIDDLE + x + 3 * z. */
enum { MIDDLE = 4, REGIONS = 9 };

/* For each region, bit y + 1 is set if layer y may be read. */
typedef struct shading_reach {
    uint32_t by_any[REGIONS];
    uint32_t by_x_faces[REGIONS];
    uint32_t by_other_faces[REGIONS];
} shading_reach;

/* The region beyond a face across x or z. */
ASHLARI_INLINE size_t side_region(int axis, size_t side) {
    return axis == 0 ? 3 + 2 * side : 1 + 6 * side;
}

ASHLARI_INLINE size_t corner_region(size_t x_side, size_t z_side) {
    return 2 * x_side + 6 * z_side;
}

/* A face across x or z reads its own layer, and the two beside it. `layers` has bit y. */
ASHLARI_INLINE uint32_t layers_around(uint32_t layers) {
    return layers | layers << 1 | layers << 2;
}

/* Adds what the faces across x or z read. Those at the end of a row read the side beyond it, and
 * those on the chunk's surface read the side that they look into. */
ASHLARI_INLINE void reach_from_walls(const visible_faces *found, int axis, uint32_t out[REGIONS]) {
    const ashlari_rows faces = found->bounds.projections[axis];
    const uint32_t at_ends =
        ~lanes_zero_bits(rows_shift_left(faces, 15), rows_shift_right(faces, 15));
    out[MIDDLE] |= layers_around(rows_in_use(faces));
    for (size_t side = 0; side < 2; side++) {
        out[side_region(bit_axis(axis), side)] |= layers_around(at_ends >> 16 * side & 0xFFFF);
        out[side_region(axis, side)] |= layers_around(found->outward_rows[2 * axis + (int)side]);
    }
}

/* A face across y reads the layer in front of it. If any reaches a side, all are taken to. */
ASHLARI_INLINE void reach_from_floors(const visible_faces *found, uint32_t out[REGIONS]) {
    uint32_t layers = 0;
    for (int pass = 0; pass < ASHLAR_MESH_PASSES; pass++)
        layers |= found->slices[6 * pass + ASHLAR_FACE_NEG_Y] |
                  found->slices[6 * pass + ASHLAR_FACE_POS_Y] << 2;
    const uint32_t along_x = rows_bits_in_use(found->bounds.projections[1]);
    const uint32_t along_z = rows_in_use(found->bounds.projections[1]);
    out[MIDDLE] |= layers;
    for (size_t side = 0; side < 2; side++) {
        out[side_region(0, side)] |= layers * (along_x >> 15 * side & 1);
        out[side_region(2, side)] |= layers * (along_z >> 15 * side & 1);
    }
}

/* A face that reads a corner has been counted for both sides that meet there. */
ASHLARI_INLINE void reach_corners(uint32_t layers[REGIONS]) {
    ASHLARI_UNROLL
    for (size_t i = 0; i < 4; i++)
        layers[corner_region(i % 2, i / 2)] =
            layers[side_region(0, i % 2)] & layers[side_region(2, i / 2)];
}

ASHLARI_INLINE void find_reach(const visible_faces *found, shading_reach *out) {
    uint32_t by_x[REGIONS] = {0};
    uint32_t by_others[REGIONS] = {0};
    reach_from_walls(found, 0, by_x);
    reach_from_walls(found, 2, by_others);
    reach_from_floors(found, by_others);
    reach_corners(by_x);
    reach_corners(by_others);
    ASHLARI_UNROLL
    for (size_t region = 0; region < REGIONS; region++) {
        out->by_x_faces[region] = by_x[region];
        out->by_other_faces[region] = by_others[region];
        out->by_any[region] = by_x[region] | by_others[region];
    }
}

#endif
