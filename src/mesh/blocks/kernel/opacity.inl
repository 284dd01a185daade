/* Kernel part: the opaque cubes of a chunk and of one cell of padding around it, for shading.
 *
 * Eighteen bits do not fit in a row. So the padding is kept apart, as six border slices and twelve
 * edges that include the corners, and padding_of() puts together what surrounds one slice.
 *
 * A `padded_slice` is a slice's coordinate plus one, from 0 to 17. In an 18-bit line, bit 0 is
 * likewise the cell at -1. */
#ifndef ASHLARI_MESH_BLOCKS_KERNEL_OPACITY_INL
#define ASHLARI_MESH_BLOCKS_KERNEL_OPACITY_INL

#include "mesh/blocks/kernel/reach.inl"

typedef struct padded_opacity {
    const bordered_slices *opaque; /* Transposed to each axis. */
    uint16_t borders[6][16];       /* Slices 0 and 17 of those, by face. */
    /* The four edges along each axis, as 18-bit lines. See edge_index(). A cell that no face reads
     * may be given as opaque. */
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
    /* A brick has four bits of the line, 1, 4 or 16 apart. A multiply moves them to the top. */
    static const uint64_t picks[3] = {0xF, 0x1111, 0x0001000100010001U};
    static const uint64_t gathers[3] = {0x1000000000000000U, 0x1248000000000000U,
                                        0x1000200040008000U};
    uint64_t line = 0;
    ASHLARI_UNROLL
    for (uint32_t i = 0; i < 4; i++)
        line |= (bricks[i << 2 * axis] >> within & picks[axis]) * gathers[axis] >> 60 << 4 * i;
    /* Occupancy is enough unless the chunk has something other than opaque cubes. */
    if (line == 0 || ashlari_view_looks(view, materials) == ASHLARI_LOOK_OPAQUE)
        return (uint16_t)line;
    for (uint64_t bits = line; bits; bits &= bits - 1) {
        const uint32_t at = ashlari_lowest_bit(bits);
        if (!is_opaque_cell(view, materials, first + (at << 4 * axis))) line ^= ashlari_bit(at);
    }
    return (uint16_t)line;
}

/* Bit 4 * axis + edge_index() is set for each edge that is read, not counting its two corners. */
ASHLARI_INLINE uint32_t edges_in_reach(const uint32_t layers[REGIONS]) {
    uint32_t edges = 0;
    ASHLARI_UNROLL
    for (size_t i = 0; i < 4; i++) {
        edges |= (layers[side_region(2, i / 2)] >> 17 * (i % 2) & 1) << i;
        edges |= (uint32_t)((layers[corner_region(i % 2, i / 2)] & 0xFFFF << 1) != 0) << (4 + i);
        edges |= (layers[side_region(0, i % 2)] >> 17 * (i / 2) & 1) << (8 + i);
    }
    return edges;
}

/* Bit x + 2 * y + 4 * z is set if the corner on those sides is read. */
ASHLARI_INLINE uint32_t corners_in_reach(const uint32_t layers[REGIONS]) {
    uint32_t corners = 0;
    ASHLARI_UNROLL
    for (size_t i = 0; i < 8; i++)
        corners |= (layers[corner_region(i % 2, i / 4)] >> 17 * (i / 2 % 2) & 1) << i;
    return corners;
}

static void load_padded_opacity(const ashlar_halo *halo, const bordered_slices opaque[3],
                                const shading_reach *reach, padded_opacity *out) {
    static const int8_t first_cells[12][3] = {{0, -1, -1}, {0, 16, -1}, {0, -1, 16}, {0, 16, 16},
                                              {-1, 0, -1}, {16, 0, -1}, {-1, 0, 16}, {16, 0, 16},
                                              {-1, -1, 0}, {16, -1, 0}, {-1, 16, 0}, {16, 16, 0}};
    out->opaque = opaque;
    for (size_t face = 0; face < 6; face++)
        rows_store(out->borders[face], opaque[face / 2].slices[17 * (face & 1)]);
    for (size_t i = 0; i < 12; i++) out->edges[i / 4][i % 4] = 0x3FFFF;
    for (uint32_t edges = edges_in_reach(reach->by_any); edges; edges &= edges - 1) {
        const uint32_t i = ashlari_lowest_bit(edges);
        const int32_t cell[3] = {first_cells[i][0], first_cells[i][1], first_cells[i][2]};
        const uint32_t line = opaque_line(ashlari_view_around(halo, cell), halo->materials,
                                          ashlari_cell_index(cell), (int)i / 4);
        out->edges[i / 4][i % 4] = 0x20001 | line << 1;
    }
    for (uint32_t corners = corners_in_reach(reach->by_any); corners; corners &= corners - 1) {
        const uint32_t i = ashlari_lowest_bit(corners);
        const int32_t cell[3] = {i & 1 ? 16 : -1, i & 2 ? 16 : -1, i & 4 ? 16 : -1};
        const uint32_t is_open = !is_opaque_cell(ashlari_view_around(halo, cell), halo->materials,
                                                 ashlari_cell_index(cell));
        out->edges[0][i >> 1] ^= is_open << 17 * (i & 1);
        out->edges[1][(i & 1) | (i >> 2) << 1] ^= is_open << 17 * (i >> 1 & 1);
        out->edges[2][i & 3] ^= is_open << 17 * (i >> 2);
    }
}

/* The sixteen cells of one layer of constant y that lie beyond a face across x or z. */
ASHLARI_INLINE uint16_t opaque_beside_layer(const padded_opacity *from, int axis, size_t side,
                                            size_t padded_slice) {
    if (padded_slice - 1 < 16) return from->borders[2 * axis + (int)side][padded_slice - 1];
    return (uint16_t)(from->edges[bit_axis(axis)][edge_index(1, padded_slice != 0, axis, side)] >>
                      1);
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
