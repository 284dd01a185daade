/* Kernel part: loading masks from a chunk's bit planes, and transposing them (steps 1 and 2 of
 * kernel.h).
 *
 * A mask is sixteen slices. This table gives the coordinate that each index stands for, once the
 * mask is transposed to an axis:
 *
 *   axis   slice   row   bit
 *    z       z      y     x     (the stored order)
 *    y       y      z     x
 *    x       x      y     z */
#ifndef ASHLARI_MESH_BLOCKS_KERNEL_SLICES_INL
#define ASHLARI_MESH_BLOCKS_KERNEL_SLICES_INL

#include "base/simd/rows.inl"
#include "mesh/blocks/kernel/cull.h"

ASHLARI_INLINE int row_axis(int axis) {
    return axis == 1 ? 2 : 1;
}

ASHLARI_INLINE int bit_axis(int axis) {
    return axis == 0 ? 2 : 0;
}

/* Transposes a mask from the stored order to `axis`. */
static void transpose_slices(const ashlari_rows stored[16], int axis, ashlari_rows out[16]) {
    ASHLARI_ASSERT(axis >= 0 && axis < 3);
    ASHLARI_ASSERT(stored != out);
    if (axis == 1) {
        rows_swap_rows_and_matrices(stored, out);
        return;
    }
    if (axis == 2) {
        memcpy(out, stored, 16 * sizeof *out);
        return;
    }
    /* Sixteen slices at once would not fit in the registers. So the first round of the transpose is
     * done apart, and the rest on eight slices at a time. */
    ASHLARI_UNROLL
    for (size_t i = 0; i < 8; i++) {
        ashlari_rows low = stored[i];
        ashlari_rows high = stored[i + 8];
        rows_exchange_bits(&low, &high, 8);
        out[i] = low;
        out[i + 8] = high;
    }
    for (size_t half = 0; half < 16; half += 8) {
        ashlari_rows slices[8];
        ASHLARI_UNROLL
        for (size_t i = 0; i < 8; i++) slices[i] = out[half + i];
        rows_swap_bits_and_matrices(slices, 8);
        ASHLARI_UNROLL
        for (size_t i = 0; i < 8; i++) out[half + i] = slices[i];
    }
}

/* Like transpose_slices(), but returns `stored` itself for the z axis, which saves a copy. */
ASHLARI_INLINE const ashlari_rows *transposed_slices(const ashlari_rows stored[16], int axis,
                                                     ashlari_rows scratch[16]) {
    if (axis == 2) return stored;
    transpose_slices(stored, axis, scratch);
    return scratch;
}

/* A chunk's slices at 1 to 16, between the nearest slices of its two neighbours at 0 and 17. */
typedef struct bordered_slices {
    ashlari_rows slices[18];
} bordered_slices;

ASHLARI_INLINE void transpose_with_borders(const ashlari_rows stored[16],
                                           const ashlari_rows borders[6], int axis,
                                           bordered_slices *out) {
    out->slices[0] = borders[2 * axis];
    out->slices[17] = borders[2 * axis + 1];
    transpose_slices(stored, axis, out->slices + 1);
}

/* The looks of everything but air and opaque cubes. */
enum { OTHER_LOOKS = 0xFF & ~ASHLARI_LOOK_OPAQUE };

typedef struct look_test {
    const ashlari_material_table *materials;
    uint32_t looks;
} look_test;

static bool has_look(const void *user, ashlar_material_id material) {
    const look_test *test = user;
    return ashlari_traits_of(test->materials, material)->look & test->looks;
}

/* Adds the cells whose palette index is `index` to a mask in stored order. A cell matches if every
 * plane has the corresponding bit of `index`. */
ASHLARI_INLINE void add_entry(const ashlar_chunk *chunk, uint32_t index, ashlari_rows out[16]) {
    ASHLARI_ASSERT(index < chunk->palette_size);
    ashlari_rows match[16];
    for (uint32_t z = 0; z < 16; z++) match[z] = rows_repeat(0xFFFF);
    for (size_t plane = 0; plane < chunk->bits; plane++) {
        const ashlari_rows wanted = rows_repeat(index >> plane & 1 ? 0xFFFF : 0);
        ASHLARI_UNROLL
        for (uint32_t z = 0; z < 16; z++)
            match[z] = rows_without(
                match[z], rows_xor(rows_load(ashlari_chunk_slice(chunk, z) + 16 * plane), wanted));
    }
    for (uint32_t z = 0; z < 16; z++) out[z] = rows_or(out[z], match[z]);
}

/* The mask, in stored order, of the cells that have any of `looks`. */
static void select_looks(ashlari_view view, const ashlari_material_table *materials, uint32_t looks,
                         ashlari_rows out[16]) {
    enum { SMALL_PALETTE = 256 }; /* Up to here, matching whole planes beats reading each cell. */
    const look_test test = {materials, looks};
    const ashlar_chunk *chunk = ashlari_view_chunk(view);
    if (!chunk || chunk->palette_size == 0 || chunk->palette_size > SMALL_PALETTE) {
        ashlari_mask mask;
        ashlari_view_select(view, has_look, &test, &mask);
        for (size_t z = 0; z < 16; z++) out[z] = rows_load(mask.rows + 16 * z);
        return;
    }
    for (uint32_t z = 0; z < 16; z++) out[z] = rows_repeat(0);
    for (uint32_t i = 0; i < chunk->palette_size; i++) {
        if (has_look(&test, ashlari_chunk_palette(chunk)[i])) add_entry(chunk, i, out);
    }
}

/* The mask, in stored order, of the opaque cubes: all filled cells, less those of other looks. */
static void load_opaque(ashlari_view view, const ashlari_material_table *materials,
                        ashlari_rows out[16]) {
    const uint32_t looks = ashlari_view_looks(view, materials);
    if (ashlari_view_is_uniform(view)) {
        for (uint32_t z = 0; z < 16; z++)
            out[z] = rows_repeat(looks == ASHLARI_LOOK_OPAQUE ? 0xFFFF : 0);
        return;
    }
    const ashlar_chunk *chunk = ashlari_view_chunk(view);
    const bool has_air = chunk->palette_size == 0 || ashlari_chunk_palette(chunk)[0] == ASHLAR_AIR;
    for (uint32_t z = 0; z < 16; z++) out[z] = rows_repeat(has_air ? 0 : 0xFFFF);
    for (size_t plane = 0; plane < chunk->bits && has_air; plane++) {
        ASHLARI_UNROLL
        for (uint32_t z = 0; z < 16; z++)
            out[z] = rows_or(out[z], rows_load(ashlari_chunk_slice(chunk, z) + 16 * plane));
    }
    if (!(looks & OTHER_LOOKS)) return;
    ashlari_rows others[16];
    select_looks(view, materials, OTHER_LOOKS, others);
    for (uint32_t z = 0; z < 16; z++) out[z] = rows_without(out[z], others[z]);
}

/* One 4x4 slice of a brick, which is 4^3 bits of a chunk's occupancy. The slice is at `depth` on
 * `axis`, and is returned as the low four bits of four 16-bit rows. */
ASHLARI_INLINE uint64_t side_of_brick(uint64_t brick, int axis, uint32_t depth) {
    const uint64_t nibbles = 0x000F000F000F000FU;
    if (axis == 1) return brick >> 4 * depth & nibbles;
    uint64_t side = brick >> 16 * depth & 0xFFFF;
    if (axis == 0) {
        side = brick >> depth & 0x1111111111111111U;
        side = (side | side >> 15 | side >> 30 | side >> 45) & 0xFFFF;
    }
    return (side | side << 12 | side << 24 | side << 36) & nibbles;
}

/* The first (`depth` 0) or last (`depth` 3) slice of a chunk's occupancy, transposed to `axis`. It
 * reads only the sixteen bricks on that side. */
ASHLARI_INLINE ashlari_rows side_of_bricks(const uint64_t bricks[64], int axis, uint32_t depth) {
    ASHLARI_ASSERT(depth == 0 || depth == 3);
    uint16_t rows[16];
    ASHLARI_UNROLL
    for (uint32_t row = 0; row < 4; row++) {
        uint64_t word = 0;
        ASHLARI_UNROLL
        for (uint32_t bit = 0; bit < 4; bit++) {
            const uint32_t index =
                depth << 2 * axis | row << 2 * row_axis(axis) | bit << 2 * bit_axis(axis);
            /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a mixed view has a chunk. */
            word |= side_of_brick(bricks[index], axis, depth) << 4 * bit;
        }
        ashlari_store64(rows + (size_t)4 * row, word);
    }
    return rows_load(rows);
}

/* The filled cells of the slice just outside `face`, transposed to the face's axis. `beyond` is the
 * chunk that holds that slice. */
ASHLARI_INLINE ashlari_rows load_filled_border(ashlari_view beyond, int face) {
    if (ashlari_view_is_uniform(beyond))
        return rows_repeat(ashlari_view_material(beyond, 0) == ASHLAR_AIR ? 0 : 0xFFFF);
    return side_of_bricks(ashlari_view_chunk(beyond)->payload, face / 2, face & 1 ? 0 : 3);
}

/* The cells of that slice that have OTHER_LOOKS. */
static ashlari_rows load_other_border(ashlari_view beyond, const ashlari_material_table *materials,
                                      int face) {
    ashlari_rows stored[16];
    ashlari_rows transposed[16];
    select_looks(beyond, materials, OTHER_LOOKS, stored);
    transpose_slices(stored, face / 2, transposed);
    return transposed[face & 1 ? 0 : 15];
}

/* The opaque cubes of the slice just outside each of the six faces. */
ASHLARI_INLINE void load_borders(const ashlar_halo *halo, ashlari_rows out[6]) {
    ASHLARI_UNROLL
    for (int face = 0; face < 6; face++)
        out[face] = load_filled_border(ashlari_view_beyond(halo, face), face);
    for (int face = 0; face < 6 && halo->materials->looks & OTHER_LOOKS; face++) {
        const ashlari_view beyond = ashlari_view_beyond(halo, face);
        if (rows_any(out[face]) && ashlari_view_looks(beyond, halo->materials) & OTHER_LOOKS)
            out[face] = rows_without(out[face], load_other_border(beyond, halo->materials, face));
    }
}

/* Whether the chunk and all six borders are opaque throughout, so that no face can show. */
static bool is_buried(const ashlari_rows opaque[16], const ashlari_rows borders[6]) {
    ashlari_rows all = rows_repeat(0xFFFF);
    for (int z = 0; z < 16; z++) all = rows_and(all, opaque[z]);
    for (int face = 0; face < 6; face++) all = rows_and(all, borders[face]);
    return !rows_any(rows_xor(all, rows_repeat(0xFFFF)));
}

ASHLARI_INLINE void find_breaks_in_planes(const ashlar_chunk *chunk, size_t bits,
                                          ashlari_rows breaks[48]) {
    const uint16_t *before = ashlari_chunk_slice(chunk, 0);
    const uint16_t *planes = before;
    for (uint32_t z = 0; z < 16; z++, before = planes, planes += 16 * bits) {
        ashlari_rows along[3] = {rows_repeat(0), rows_repeat(0), rows_repeat(0)};
        for (size_t at = 0; at < 16 * bits; at += 16) {
            const ashlari_rows rows = rows_load(planes + at);
            along[0] = rows_or(along[0], rows_xor(rows, rows_shift_left(rows, 1)));
            /* Loading one row early shifts along y. What precedes row 0 is the last row of another
             * plane, or the end of the palette: safe to read, and never used. */
            along[1] = rows_or(along[1], rows_xor(rows, rows_load(planes + at - 1)));
            along[2] = rows_or(along[2], rows_xor(rows, rows_load(before + at)));
        }
        for (uint32_t axis = 0; axis < 3; axis++) breaks[16 * axis + z] = along[axis];
    }
}

/* Finds three masks in stored order, at 16 * axis: the cells whose material differs from that of
 * the previous cell along that axis. The bit of the first cell of each line is meaningless. `chunk`
 * is NULL if it is uniform. Small numbers of planes are passed as constants, so that their loops
 * unroll. */
static void find_material_breaks(const ashlar_chunk *chunk, ashlari_rows breaks[48]) {
    const size_t bits = chunk ? chunk->bits : 0;
    if (bits == 0) {
        memset(breaks, 0, 48 * sizeof *breaks);
    } else if (bits == 1) {
        find_breaks_in_planes(chunk, 1, breaks);
    } else if (bits == 2) {
        find_breaks_in_planes(chunk, 2, breaks);
    } else if (bits == 3) {
        find_breaks_in_planes(chunk, 3, breaks);
    } else {
        find_breaks_in_planes(chunk, bits, breaks);
    }
}

/* Where a cell's palette index is among the unpacked bytes. The order is the one that the bit
 * transpose gives with no further shuffle. */
#define UNPACKED_AT(x, y, z) ((x) / 8 + 2 * (y) + 32 * ((x) % 8) + 256 * (z))

/* Converts stored slice `z` from bit planes to one byte for each cell, at UNPACKED_AT(x, y, 0).
 * `count` is the number of planes to transpose. */
ASHLARI_INLINE void unpack_slice(const ashlar_chunk *chunk, uint32_t z, int count, uint8_t *out) {
    ASHLARI_ASSERT(count == 2 || count == 4 || count == 8);
    ASHLARI_ASSERT(chunk->bits <= count);
    ashlari_rows planes[8];
    ASHLARI_UNROLL
    for (int plane = 0; plane < count; plane++) {
        planes[plane] = plane < chunk->bits
                            ? rows_load(ashlari_chunk_slice(chunk, z) + (size_t)16 * (size_t)plane)
                            : rows_repeat(0);
    }
    rows_swap_bits_and_matrices(planes, count);
    const ashlari_rows field = rows_repeat((uint16_t)(((1 << count) - 1) * 0x0101));
    ASHLARI_UNROLL
    for (int x = 0; x < 8; x++) {
        rows_store((uint16_t *)(void *)(out + (size_t)32 * (size_t)x),
                   rows_and(rows_shift_right(planes[x % count], x - x % count), field));
    }
}

#endif
