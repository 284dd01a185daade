/* Kernel part: merging the faces of a slice into quads, in bit masks.
 *
 * Faces of one kind merge into runs along the bits, and equal runs merge along the rows. No two of
 * the rectangles that result can merge again. Single bits are touched only to write a quad. */
#ifndef ASHLARI_MESH_BLOCKS_KERNEL_RUNS_INL
#define ASHLARI_MESH_BLOCKS_KERNEL_RUNS_INL

#include "mesh/blocks/kernel/lanes.inl"
#include "mesh/blocks/kernel/slices.inl"

/* Quads, each marked at the last bit of its first row: those 64-bit words of the mask that are not
 * zero, and which word each is. The entry after the last is read, but not used. */
typedef struct mark_list {
    uint64_t marks[65];
    uint8_t words[65];
    uint32_t word_count;
    uint32_t count;
} mark_list;

/* The quads of one direction, in rows 16 * slice + row. Only slices with faces are written. */
typedef struct direction {
    _Alignas(32) uint16_t starts[256]; /* The first bit of every run. */
    uint16_t joins[256 + 16]; /* The last bit of every run that continues the row before. */
    mark_list quads;
} direction;

/* The faces of a direction whose shade does not change along the bits, and along the rows. Two
 * visible faces side by side agree at the corners that they share. So they can merge exactly when
 * both are even that way, and no shade is compared with another. */
typedef struct even_faces {
    _Alignas(32) uint16_t along_bits[256];
    uint16_t along_rows[256];
} even_faces;

ASHLARI_INLINE void clear_direction(direction *found) {
    found->quads.word_count = found->quads.count = 0;
}

/* Slices are added in rising order. A seam parts a face from the one before it. */
ASHLARI_INLINE void merge_slice(direction *to, size_t slice, ashlari_rows faces,
                                ashlari_rows bit_seams, ashlari_rows row_seams) {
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
    rows_store(to->starts + 16 * slice, starts);
    rows_store(to->joins + 16 * slice, joins);
    rows_store(to->joins + 16 * slice + 16, rows_repeat(0)); /* Ends the quads of the last row. */

    uint16_t quads[16];
    rows_store(quads, rows_without(ends, joins));
    size_t listed = to->quads.word_count;
    uint32_t count = to->quads.count;
    for (size_t word = 0; word < 4; word++) {
        const uint64_t marks = ashlari_load64(quads + 4 * word);
        to->quads.marks[listed] = marks;
        to->quads.words[listed] = (uint8_t)(4 * slice + word);
        listed += marks != 0;
        count += ashlari_count_bits(marks);
    }
    to->quads.word_count = (uint32_t)listed;
    to->quads.count = count;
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
