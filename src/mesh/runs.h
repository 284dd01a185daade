/* Kernel part: merging the faces of a slice into quads, in bit masks.
 *
 * Faces of one kind merge into runs along the bits, and equal runs merge along the rows. No two of
 * the rectangles that result can merge again. Single bits are touched only to write a quad. */
#ifndef ASHLARI_MESH_RUNS_H
#define ASHLARI_MESH_RUNS_H

#include "mesh/lanes.h"
#include "mesh/slices.h"

typedef struct runs {
    ashlari_rows starts; /* The first bit of every run. */
    ashlari_rows joins;  /* The last bit of every run that continues the row before. */
    ashlari_rows marks;  /* The last bit of the first row of every quad. */
} runs;

/* A seam parts a face from the one before it. */
ASHLARI_INLINE runs find_runs(ashlari_rows faces, ashlari_rows bit_seams, ashlari_rows row_seams) {
    const ashlari_rows continues =
        rows_without(rows_and(faces, rows_shift_left(faces, 1)), bit_seams);
    const ashlari_rows starts = rows_without(faces, continues);
    const ashlari_rows ends = rows_without(faces, rows_shift_right(continues, 1));

    const ashlari_rows unlike = rows_or(row_seams, rows_or(rows_xor(starts, rows_previous(starts)),
                                                           rows_xor(ends, rows_previous(ends))));
    const ashlari_rows alike = rows_without(rows_and(faces, rows_previous(faces)), unlike);
    /* A carry from a run's first bit reaches its last only if every cell on the way is alike. */
    const ashlari_rows carried = rows_add(rows_without(alike, ends), rows_and(alike, starts));
    const ashlari_rows joins = rows_and(carried, rows_and(alike, ends));
    return (runs){starts, joins, rows_without(ends, joins)};
}

/* Where a quad's material comes from. */
typedef struct materials {
    ashlari_view view;
    const uint16_t *palette; /* This and `indices` are set once the chunk is unpacked. */
    uint16_t *indices;       /* At y + 16 * x + 256 * z. */
} materials;

/* False if the view has no palette, or too few cells are `wanted` for unpacking it to pay. */
static bool unpack_materials(materials *from, size_t wanted) {
    enum { FEW_QUADS = 24 };
    const ashlar_chunk *chunk = ashlari_view_chunk(from->view);
    if (wanted <= FEW_QUADS || !chunk || chunk->palette_size == 0) return false;
    from->palette = ashlari_chunk_palette(chunk);
    for (uint32_t z = 0; z < 16; z++) {
        if (chunk->bits <= 4) {
            unpack_slice(chunk, z, 4, from->indices + (size_t)256 * z);
        } else {
            unpack_slice(chunk, z, 16, from->indices + (size_t)256 * z);
        }
    }
    return true;
}

/* The quad with its lowest cell at `place`, as its eight bytes. */
ASHLARI_INLINE uint64_t pack_quad(const materials *from, int face, uint32_t place,
                                  uint32_t along_bits, uint32_t along_rows, bool unpacked) {
    const int axis = face / 2;
    uint32_t cell[3];
    cell[axis] = place >> 8;
    cell[row_axis(axis)] = place >> 4 & 15;
    cell[bit_axis(axis)] = place & 15;
    const uint64_t material =
        unpacked ? from->palette[from->indices[cell[1] + 16 * cell[0] + 256 * cell[2]]]
                 : ashlari_view_material(from->view, cell[0] + 16 * cell[1] + 256 * cell[2]);
    const bool bits_are_width = bit_axis(axis) == (axis + 1) % 3;
    const uint64_t size =
        bits_are_width ? along_bits | along_rows << 8 : along_rows | along_bits << 8;
    return (cell[0] | cell[1] << 8 | cell[2] << 16 | (uint32_t)face << 24) | size << 32 |
           material << 48;
}

/* The quad that is marked at `place`, which is bit + 16 * row + 256 * slice. It takes the `starts`
 * of its row and the `joins` of its slice. */
ASHLARI_INLINE uint64_t measure_quad(uint32_t starts, ashlari_rows joins, const materials *from,
                                     int face, uint32_t place, bool unpacked) {
    const uint32_t last = place & 15;
    const uint32_t back = 31 - ashlari_highest_bit(starts << (31 - last));
    const uint64_t column = rows_column(joins, last);
    const uint32_t more_rows = ashlari_lowest_bit(~(column >> ((place >> 3 & 30) + 2))) / 2;
    return pack_quad(from, face, place - back, back + 1, more_rows + 1, unpacked);
}

/* Where the faces across each axis are. */
typedef struct extent {
    ashlari_rows shadows[3]; /* All of their slices in one. */
    uint32_t planes[3];      /* Bits 0 to 16. */
} extent;

ASHLARI_INLINE void clear_extent(extent *used) {
    for (int axis = 0; axis < 3; axis++) {
        used->shadows[axis] = rows_repeat(0);
        used->planes[axis] = 0;
    }
}

ASHLARI_INLINE void note_faces(extent *used, int axis, uint32_t planes, ashlari_rows shadow) {
    used->shadows[axis] = rows_or(used->shadows[axis], shadow);
    used->planes[axis] |= planes;
}

/* `used` is not empty. */
ASHLARI_INLINE void set_bounds(const extent *used, ashlar_mesh_info *info) {
    const ashlari_rows *shadows = used->shadows;
    const uint32_t cells[3] = {rows_bits_in_use(rows_or(shadows[1], shadows[2])),
                               rows_in_use(rows_or(shadows[0], shadows[2])),
                               rows_bits_in_use(shadows[0]) | rows_in_use(shadows[1])};
    for (int axis = 0; axis < 3; axis++) {
        const uint32_t planes = used->planes[axis] | cells[axis] | cells[axis] << 1;
        info->bounds_min[axis] = (float)ashlari_lowest_bit(planes);
        info->bounds_max[axis] = (float)ashlari_highest_bit(planes);
    }
}

#endif
