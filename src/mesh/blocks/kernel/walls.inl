/* Kernel part: the opaque cubes among the 18^3 cells in and around a chunk, in any slice. */
#ifndef ASHLARI_MESH_BLOCKS_KERNEL_WALLS_INL
#define ASHLARI_MESH_BLOCKS_KERNEL_WALLS_INL

#include "mesh/blocks/kernel/lanes.inl"
#include "mesh/blocks/kernel/slices.inl"

typedef struct walls {
    const bordered_slices *opaque; /* For each axis. */
    uint16_t borders[6][16];       /* Its outer slices. */
    /* The four edges along each axis, with bits from -1 to 16. See edge_index(). */
    uint32_t edges[3][4];
} walls;

/* What lies around a slice. */
typedef struct slice_rim {
    uint32_t rows[2];    /* Rows -1 and 16, with bits from -1 to 16. */
    uint32_t columns[2]; /* Bits -1 and 16 of the rows from 0 to 15. */
} slice_rim;

/* The edge that is on side `side_a` of axis `a`, and on side `side_b` of axis `b`. */
ASHLARI_INLINE size_t edge_index(int a, size_t side_a, int b, size_t side_b) {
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
        const uint64_t gathered = axis == 0 ? bits
                                  : axis == 1
                                      ? (bits & 0x1111) * 0x1248 >> 12
                                      : (bits & 0x0001000100010001U) * 0x0001000200040008U >> 48;
        line |= (gathered & 15) << 4 * i;
    }
    if (line == 0 || ashlari_view_looks(view, materials) == ASHLARI_LOOK_OPAQUE)
        return (uint16_t)line;
    for (uint64_t bits = line; bits; bits &= bits - 1) {
        const uint32_t at = ashlari_lowest_bit(bits);
        if (!is_opaque_cell(view, materials, first + (at << 4 * axis))) line ^= ashlari_bit(at);
    }
    return (uint16_t)line;
}

static void find_walls(const ashlar_halo *halo, const bordered_slices opaque[3], walls *out) {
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
        const uint32_t wall = is_opaque_cell(ashlari_view_around(halo, cell), halo->materials,
                                             ashlari_cell_index(cell));
        out->edges[0][i >> 1] |= wall << 17 * (i & 1);
        out->edges[1][(i & 1) | (i >> 2) << 1] |= wall << 17 * (i >> 1 & 1);
        out->edges[2][i & 3] |= wall << 17 * (i >> 2);
    }
}

/* Where the borders across `across` meet `slice` of `axis`: the low one, and the high one above. */
ASHLARI_INLINE uint32_t cross_borders(const walls *from, int across, int axis, size_t slice) {
    const uint16_t *low = from->borders[2 * across];
    const uint16_t *high = from->borders[2 * across + 1];
    if (row_axis(across) == axis) return low[slice] | (uint32_t)high[slice] << 16;
    const ashlari_rows bit = rows_repeat((uint16_t)(1U << slice));
    return lanes_zero_bits(rows_without(bit, rows_load(low)), rows_without(bit, rows_load(high)));
}

/* `place` counts the slices of `axis` from -1. */
ASHLARI_INLINE slice_rim rim_of(const walls *from, int axis, size_t place) {
    const int bits = bit_axis(axis);
    const int rows = row_axis(axis);
    slice_rim rim;
    if (place == 0 || place == 17) {
        for (size_t side = 0; side < 2; side++) {
            rim.rows[side] = from->edges[bits][edge_index(axis, place != 0, rows, side)];
            rim.columns[side] =
                from->edges[rows][edge_index(axis, place != 0, bits, side)] >> 1 & 0xFFFF;
        }
        return rim;
    }
    const uint32_t both_rows = cross_borders(from, rows, axis, place - 1);
    const uint32_t both_columns = cross_borders(from, bits, axis, place - 1);
    for (size_t side = 0; side < 2; side++) {
        rim.rows[side] = (from->edges[axis][edge_index(bits, 0, rows, side)] >> place & 1) |
                         (both_rows >> 16 * side & 0xFFFF) << 1 |
                         (from->edges[axis][edge_index(bits, 1, rows, side)] >> place & 1) << 17;
        rim.columns[side] = both_columns >> 16 * side & 0xFFFF;
    }
    return rim;
}

#endif
