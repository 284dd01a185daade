/* Kernel part: the opaque cubes of a chunk and of one cell of padding around it, for shading.
 *
 * Eighteen bits do not fit in a row. So the padding is kept apart, as six border slices and twelve
 * edges that include the corners, and padding_of() puts together what surrounds one slice.
 *
 * A `padded_slice` is a slice's coordinate plus one, from 0 to 17. In an 18-bit line, bit 0 is
 * likewise the cell at -1. */
#ifndef ASHLARI_MESH_BLOCKS_KERNEL_OPACITY_INL
#define ASHLARI_MESH_BLOCKS_KERNEL_OPACITY_INL

#include "mesh/blocks/kernel/lanes.inl"
#include "mesh/blocks/kernel/slices.inl"

typedef struct padded_opacity {
    const bordered_slices *opaque; /* Transposed to each axis. */
    uint16_t borders[6][16];       /* Slices 0 and 17 of those, by face. */
    /* The four edges along each axis, as 18-bit lines. See edge_index(). */
    uint32_t edges[3][4];
} padded_opacity;

/* The ring of padding cells around one slice. */
typedef struct slice_padding {
    uint32_t rows[2];    /* Rows -1 and 16, as 18-bit lines. */
    uint32_t columns[2]; /* Columns -1 and 16, with a bit for each of rows 0 to 15. */
} slice_padding;

/* The edge that is on side `side_a` of axis `a`, and on side `side_b` of axis `b`. */
ASHLARI_INLINE size_t edge_index(int a, size_t side_a, int b, size_t side_b) {
    ASHLARI_ASSERT(a != b && side_a < 2 && side_b < 2);
    return a < b ? side_a + 2 * side_b : side_b + 2 * side_a;
}

ASHLARI_INLINE bool is_opaque_cell(ashlari_view view, const ashlari_material_table *materials,
                                   uint32_t index) {
    return ashlari_traits_of(materials, ashlari_view_material(view, index))->look ==
           ASHLARI_LOOK_OPAQUE;
}

/* The opaque cubes among sixteen cells along `axis`, from the cell `first` of a view. */
ASHLARI_INLINE uint16_t opaque_line(ashlari_view view, const ashlari_material_table *materials,
                                    uint32_t first, int axis) {
    if (ashlari_view_is_uniform(view)) return is_opaque_cell(view, materials, 0) ? 0xFFFF : 0;
    const uint64_t *bricks = ashlari_view_chunk(view)->payload +
                             ashlari_child_index(first >> 2, first >> 6, first >> 10);
    const uint32_t within = ashlari_child_index(first, first >> 4, first >> 8);
    uint64_t line = 0;
    ASHLARI_UNROLL
    for (uint32_t i = 0; i < 4; i++) {
        const uint64_t bits = bricks[i << 2 * axis] >> within;
        /* Along y and z the four bits are 4 and 16 apart. A multiply moves them together. */
        const uint64_t gathered = axis == 0 ? bits
                                  : axis == 1
                                      ? (bits & 0x1111) * 0x1248 >> 12
                                      : (bits & 0x0001000100010001U) * 0x0001000200040008U >> 48;
        line |= (gathered & 15) << 4 * i;
    }
    /* Occupancy is enough unless the chunk has something other than opaque cubes. */
    if (line == 0 || ashlari_view_looks(view, materials) == ASHLARI_LOOK_OPAQUE)
        return (uint16_t)line;
    for (uint64_t bits = line; bits; bits &= bits - 1) {
        const uint32_t at = ashlari_lowest_bit(bits);
        if (!is_opaque_cell(view, materials, first + (at << 4 * axis))) line ^= ashlari_bit(at);
    }
    return (uint16_t)line;
}

static void load_padded_opacity(const ashlar_halo *halo, const bordered_slices opaque[3],
                                padded_opacity *out) {
    out->opaque = opaque;
    for (size_t face = 0; face < 6; face++)
        rows_store(out->borders[face], opaque[face / 2].slices[17 * (face & 1)]);
    ASHLARI_UNROLL
    for (int i = 0; i < 12; i++) {
        const int axis = i / 4;
        int32_t cell[3] = {0, 0, 0};
        cell[axis == 0] = i & 1 ? 16 : -1;
        cell[axis == 2 ? 1 : 2] = i & 2 ? 16 : -1;
        out->edges[axis][i % 4] =
            (uint32_t)opaque_line(ashlari_view_around(halo, cell), halo->materials,
                                  ashlari_cell_index(cell), axis)
            << 1;
    }
    ASHLARI_UNROLL
    for (uint32_t i = 0; i < 8; i++) {
        const int32_t cell[3] = {i & 1 ? 16 : -1, i & 2 ? 16 : -1, i & 4 ? 16 : -1};
        const uint32_t is_opaque = is_opaque_cell(ashlari_view_around(halo, cell), halo->materials,
                                                  ashlari_cell_index(cell));
        out->edges[0][i >> 1] |= is_opaque << 17 * (i & 1);
        out->edges[1][(i & 1) | (i >> 2) << 1] |= is_opaque << 17 * (i >> 1 & 1);
        out->edges[2][i & 3] |= is_opaque << 17 * (i >> 2);
    }
}

/* The two lines where the borders of axis `across` meet `slice` of `axis`. The low border's line is
 * in bits 0 to 15, and the high one's in bits 16 to 31. */
ASHLARI_INLINE uint32_t cross_borders(const padded_opacity *from, int across, int axis,
                                      size_t slice) {
    ASHLARI_ASSERT(across != axis && slice < 16);
    const uint16_t *low = from->borders[2 * across];
    const uint16_t *high = from->borders[2 * across + 1];
    if (row_axis(across) == axis) return low[slice] | (uint32_t)high[slice] << 16;
    const ashlari_rows bit = rows_repeat((uint16_t)(1U << slice));
    return lanes_zero_bits(rows_without(bit, rows_load(low)), rows_without(bit, rows_load(high)));
}

ASHLARI_INLINE slice_padding padding_of(const padded_opacity *from, int axis, size_t padded_slice) {
    ASHLARI_ASSERT(padded_slice < 18);
    const int bits = bit_axis(axis);
    const int rows = row_axis(axis);
    slice_padding padding;
    if (padded_slice == 0 || padded_slice == 17) {
        for (size_t side = 0; side < 2; side++) {
            padding.rows[side] = from->edges[bits][edge_index(axis, padded_slice != 0, rows, side)];
            padding.columns[side] =
                from->edges[rows][edge_index(axis, padded_slice != 0, bits, side)] >> 1 & 0xFFFF;
        }
        return padding;
    }
    const uint32_t both_rows = cross_borders(from, rows, axis, padded_slice - 1);
    const uint32_t both_columns = cross_borders(from, bits, axis, padded_slice - 1);
    for (size_t side = 0; side < 2; side++) {
        padding.rows[side] =
            (from->edges[axis][edge_index(bits, 0, rows, side)] >> padded_slice & 1) |
            (both_rows >> 16 * side & 0xFFFF) << 1 |
            (from->edges[axis][edge_index(bits, 1, rows, side)] >> padded_slice & 1) << 17;
        padding.columns[side] = both_columns >> 16 * side & 0xFFFF;
    }
    return padding;
}

#endif
