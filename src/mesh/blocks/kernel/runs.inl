/* Kernel part: greedy merging of the faces of a slice, all in bit masks (step 4 of kernel.h).
 *
 * Faces merge into runs along the bits, and equal runs merge along the rows. No two of the quads
 * that result could merge again. */
#ifndef ASHLARI_MESH_BLOCKS_KERNEL_RUNS_INL
#define ASHLARI_MESH_BLOCKS_KERNEL_RUNS_INL

#include "mesh/blocks/kernel/lanes.inl"
#include "mesh/blocks/kernel/slices.inl"

/* The marks of one direction's quads: one bit each, at the last bit of the quad's first row. The
 * mask has 64 words of four rows, and only those that are not zero are listed. write_listed() reads
 * one entry past the last, and does not use it. */
typedef struct quad_list {
    uint64_t marks[65];
    uint8_t words[65]; /* The index of each in the whole mask: 4 * slice + row / 4. */
    uint32_t word_count;
    uint32_t count; /* Of quads. */
} quad_list;

/* The merged faces of one direction. Rows are at 16 * slice + row, and are set only for slices that
 * have faces. */
typedef struct merged_faces {
    _Alignas(32) uint16_t starts[256]; /* The first bit of every run. */
    uint16_t joins[256 + 16]; /* The last bit of every run that continues the row before. */
    quad_list quads;
} merged_faces;

/* The faces of one direction whose shade is constant along the bits, and along the rows. Two
 * visible faces side by side have the same shade at the corners that they share. So they can merge
 * exactly when both are constant in that direction, and no two faces' shades need comparing. */
typedef struct flat_shades {
    _Alignas(32) uint16_t along_bits[256];
    uint16_t along_rows[256];
} flat_shades;

ASHLARI_INLINE void clear_merged_faces(merged_faces *found) {
    found->quads.word_count = found->quads.count = 0;
}

/* Merges the visible `faces` of one slice. A bit of `bit_breaks` or `row_breaks` keeps a face from
 * merging with the one at the previous bit, or in the previous row. Slices must be added in
 * increasing order. */
ASHLARI_INLINE void merge_slice(merged_faces *to, size_t slice, ashlari_rows faces,
                                ashlari_rows bit_breaks, ashlari_rows row_breaks) {
    ASHLARI_ASSERT(slice < 16);
    ASHLARI_ASSERT(to->quads.word_count == 0 ||
                   to->quads.words[to->quads.word_count - 1] < 4 * slice);
    const ashlari_rows continues =
        rows_without(rows_and(faces, rows_shift_left(faces, 1)), bit_breaks);
    const ashlari_rows starts = rows_without(faces, continues);
    const ashlari_rows ends = rows_without(faces, rows_shift_right(continues, 1));

    /* A face is the `same` as the one in the previous row if it has the same role in its run
     * (first, last or neither), and no break lies between them. */
    const ashlari_rows differs =
        rows_or(row_breaks, rows_or(rows_xor(starts, rows_previous(starts)),
                                    rows_xor(ends, rows_previous(ends))));
    const ashlari_rows same = rows_without(rows_and(faces, rows_previous(faces)), differs);
    /* A run joins if all of its faces are the same. Addition tests every run at once: a 1 added at
     * the first bit carries as far as the last bit only through unbroken ones. The last bit is
     * cleared beforehand, so no carry reaches the next run. */
    const ashlari_rows carried = rows_add(rows_without(same, ends), rows_and(same, starts));
    const ashlari_rows joins = rows_and(carried, rows_and(same, ends));
    rows_store(to->starts + 16 * slice, starts);
    rows_store(to->joins + 16 * slice, joins);
    rows_store(to->joins + 16 * slice + 16, rows_repeat(0)); /* Ends the quads of the last row. */

    uint16_t quads[16];
    rows_store(quads, rows_without(ends, joins));
    /* Branchless append: every word is stored, but the list grows only if the word has marks. */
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

/* Where the faces that point along each axis lie, for the mesh's bounding box. */
typedef struct face_bounds {
    ashlari_rows projections[3]; /* The OR of all their slices. */
    uint32_t planes[3];          /* Bit n, from 0 to 16, is set if a face lies in plane n. */
} face_bounds;

ASHLARI_INLINE void clear_face_bounds(face_bounds *bounds) {
    for (int axis = 0; axis < 3; axis++) {
        bounds->projections[axis] = rows_repeat(0);
        bounds->planes[axis] = 0;
    }
}

ASHLARI_INLINE void grow_face_bounds(face_bounds *bounds, int axis, uint32_t planes,
                                     ashlari_rows projection) {
    bounds->projections[axis] = rows_or(bounds->projections[axis], projection);
    bounds->planes[axis] |= planes;
}

/* Sets the bounding box of a mesh that has at least one face. */
ASHLARI_INLINE void set_bounds(const face_bounds *bounds, ashlar_mesh_info *info) {
    const ashlari_rows *projections = bounds->projections;
    const uint32_t cells[3] = {rows_bits_in_use(rows_or(projections[1], projections[2])),
                               rows_in_use(rows_or(projections[0], projections[2])),
                               rows_bits_in_use(projections[0]) | rows_in_use(projections[1])};
    for (int axis = 0; axis < 3; axis++) {
        const uint32_t planes = bounds->planes[axis] | cells[axis] | cells[axis] << 1;
        ASHLARI_ASSERT(planes != 0 && planes >> 17 == 0);
        info->bounds_min[axis] = (float)ashlari_lowest_bit(planes);
        info->bounds_max[axis] = (float)ashlari_highest_bit(planes);
    }
}

#endif
