/* Kernel: greedy meshing of opaque cubes, in bit masks. See base/simd.h.
 *
 * Within a slice, faces of one material merge into runs along the bits, and equal runs merge along
 * the rows. No two of the rectangles that result can merge again. Single bits are touched only to
 * write a quad. */
#include "mesh/blocks.h"
#include "mesh/slices.h"

enum {
    FEW_QUADS = 24,   /* Up to here in a mesh, reading each material beats unpacking the chunk. */
    DENSE_QUADS = 384 /* From here in a direction, it pays to take the single faces apart. */
};

/* The quads of one face direction. Only the slices that have faces are written. */
typedef struct direction {
    _Alignas(32) ashlari_mask starts; /* The first bit of every run. */
    ashlari_mask joins;               /* The last bit of every run that continues the row before. */
    /* A quad is marked at the last bit of its first row. These are the 64-bit words of that mask
     * that are not zero, and which word each is. The entry after the last is read, but not used. */
    uint64_t marks[65];
    uint8_t words[65];
    uint32_t word_count;
    uint32_t count;
} direction;

/* Where a quad's material comes from. */
typedef struct materials {
    ashlari_view view;
    const uint16_t *palette; /* This and `indices` are set once the chunk is unpacked. */
    _Alignas(32) uint16_t indices[ASHLAR_CHUNK_CELLS]; /* At y + 16 * x + 256 * z. */
} materials;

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

    uint16_t quads[16];
    rows_store(quads, rows_without(ends, joins));
    size_t listed = to->word_count;
    uint32_t count = to->count;
    for (size_t word = 0; word < 4; word++) {
        const uint64_t marks = ashlari_load64(quads + 4 * word);
        to->marks[listed] = marks;
        to->words[listed] = (uint8_t)(4 * slice + word);
        listed += marks != 0;
        count += ashlari_count_bits(marks);
    }
    to->word_count = (uint32_t)listed;
    to->count = count;
    rows_store(to->starts.rows + 16 * slice, starts);
    rows_store(to->joins.rows + 16 * slice, joins);
}

/* Finds both directions of an axis. `stored` is the opaque cubes. */
static void find_quads(direction found[2], int axis, const ashlari_rows stored[16],
                       const ashlari_rows borders[2], const ashlari_rows *stored_seams) {
    ashlari_rows opaque[18];
    opaque[0] = borders[0];
    opaque[17] = borders[1];
    turn_slices(stored, axis, opaque + 1);
    ashlari_rows steps = rows_repeat(0);
    for (int i = 0; i < 17; i++) steps = rows_or(steps, rows_xor(opaque[i], opaque[i + 1]));
    for (int side = 0; side < 2; side++)
        found[side].marks[0] = found[side].word_count = found[side].count = 0;
    if (!rows_any(steps)) return;

    ashlari_rows bit_seams[16];
    ashlari_rows row_seams[16];
    turn_slices(stored_seams + (size_t)16 * (size_t)bit_axis(axis), axis, bit_seams);
    turn_slices(stored_seams + (size_t)16 * (size_t)row_axis(axis), axis, row_seams);
    for (size_t side = 0; side < 2; side++) {
        const ashlari_rows *own = opaque + 1;
        const ashlari_rows *beyond = opaque + 2 * side;
        uint32_t slices = 0;
        for (int i = 0; i < 16; i++)
            slices |= (uint32_t)rows_any(rows_without(own[i], beyond[i])) << i;
        for (; slices; slices &= slices - 1) {
            const size_t i = ashlari_lowest_bit(slices);
            merge_slice(&found[side], i, rows_without(own[i], beyond[i]), bit_seams[i],
                        row_seams[i]);
        }
        found[side].marks[found[side].word_count] = 0;
    }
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

/* The quad that is marked at `place`, which is bit + 16 * row + 256 * slice. */
ASHLARI_INLINE uint64_t measure_quad(const direction *found, const materials *from, int face,
                                     uint32_t place, bool unpacked) {
    const uint32_t last = place & 15;
    const uint32_t back =
        31 - ashlari_highest_bit((uint32_t)found->starts.rows[place >> 4] << (31 - last));
    const uint64_t joins = rows_column(rows_load(found->joins.rows + (place >> 4 & 0xF0)), last);
    const uint32_t more_rows = ashlari_lowest_bit(~(joins >> ((place >> 3 & 30) + 2))) / 2;
    return pack_quad(from, face, place - back, back + 1, more_rows + 1, unpacked);
}

/* One loop over all quads. A loop for each word would end unpredictably every few of them. */
ASHLARI_INLINE void write_sparse(const direction *found, const materials *from, int face,
                                 bool unpacked, ashlar_quad *out) {
    size_t listed = 0;
    uint64_t bits = found->marks[0];
    for (const ashlar_quad *end = out + found->count; out < end; out++) {
        const uint32_t place = 64U * found->words[listed] + ashlari_lowest_bit(bits);
        const uint64_t next = found->marks[listed + 1];
        const uint64_t rest = bits & (bits - 1);
        bits = ashlari_if_zero(rest, next, rest);
        listed += rest == 0;
        ashlari_store64(out, measure_quad(found, from, face, place, unpacked));
    }
}

ASHLARI_INLINE void write_dense(const direction *found, const materials *from, int face,
                                ashlar_quad *out) {
    for (size_t listed = 0; listed < found->word_count; listed++) {
        const uint32_t word = found->words[listed];
        const size_t row = (size_t)4 * word;
        const uint64_t quads = found->marks[listed];
        const uint64_t row_after = word % 4 < 3 ? found->joins.rows[row + 4] : 0;
        const uint64_t continued = ashlari_load64(found->joins.rows + row) >> 16 | row_after << 48;
        const uint64_t singles = quads & ashlari_load64(found->starts.rows + row) & ~continued;
        for (uint64_t bits = singles; bits; bits &= bits - 1) {
            ashlari_store64(
                out++, pack_quad(from, face, 64 * word + ashlari_lowest_bit(bits), 1, 1, true));
        }
        for (uint64_t bits = quads & ~singles; bits; bits &= bits - 1) {
            ashlari_store64(
                out++, measure_quad(found, from, face, 64 * word + ashlari_lowest_bit(bits), true));
        }
    }
}

/* Every case is a loop of its own, with the axes and the source of materials as constants. */
ASHLARI_INLINE void write_quads(const direction found[6], const materials *from, bool unpacked,
                                ashlar_mesh *mesh) {
    ASHLARI_UNROLL
    for (int face = 0; face < 6; face++) {
        ashlar_quad *out = mesh->quads + mesh->info.quad_starts[face];
        if (unpacked && found[face].count >= DENSE_QUADS) {
            write_dense(&found[face], from, face, out);
        } else {
            write_sparse(&found[face], from, face, unpacked, out);
        }
    }
}

static void write_mesh(const direction found[6], ashlari_view view, ashlar_mesh *mesh) {
    materials from;
    from.view = view;
    const ashlar_chunk *chunk = ashlari_view_chunk(view);
    if (mesh->info.quad_starts[6] <= FEW_QUADS || !chunk || chunk->palette_size == 0) {
        write_quads(found, &from, false, mesh);
        return;
    }
    from.palette = ashlari_chunk_palette(chunk);
    for (uint32_t z = 0; z < 16; z++) {
        if (chunk->bits <= 4) {
            unpack_slice(chunk, z, 4, from.indices + (size_t)256 * z);
        } else {
            unpack_slice(chunk, z, 16, from.indices + (size_t)256 * z);
        }
    }
    write_quads(found, &from, true, mesh);
}

static bool is_buried(const ashlari_rows opaque[16], const ashlari_rows borders[6]) {
    ashlari_rows all = rows_repeat(0xFFFF);
    for (int z = 0; z < 16; z++) all = rows_and(all, opaque[z]);
    for (int face = 0; face < 6; face++) all = rows_and(all, borders[face]);
    return !rows_any(rows_xor(all, rows_repeat(0xFFFF)));
}

/* False if it is plain from the start that there are no faces. */
static bool find_directions(const ashlar_halo *halo, ashlar_mesher mesher, direction found[6]) {
    const ashlari_view view = ashlari_halo_view(halo, 0, 0, 0);
    const bool uniform = ashlari_view_is_uniform(view);
    ashlari_rows stored[16];
    if (!uniform) {
        load_opaque(view, halo->rules, stored);
    } else if (is_opaque_cube(halo->rules, ashlari_view_material(view, 0))) {
        for (int z = 0; z < 16; z++) stored[z] = rows_repeat(0xFFFF);
    } else {
        return false;
    }
    ashlari_rows borders[6];
    ASHLARI_UNROLL
    for (int face = 0; face < 6; face++) borders[face] = load_border(halo, face);
    if (is_buried(stored, borders)) return false;

    ashlari_rows seams[48];
    if (mesher == ASHLAR_MESHER_FACES) {
        memset(seams, 0xFF, sizeof seams);
    } else {
        find_seams(uniform ? NULL : ashlari_view_chunk(view), seams);
    }
    for (size_t axis = 0; axis < 3; axis++)
        find_quads(found + 2 * axis, (int)axis, stored, borders + 2 * axis, seams);
    return true;
}

ashlar_status ASHLARI_KERNEL(ashlari_mesh_cubes)(const ashlar_halo *halo,
                                                 const ashlar_mesh_options *options,
                                                 ashlar_mesh **out_mesh) {
    direction found[6];
    if (!find_directions(halo, options->mesher, found)) return ASHLAR_OK;
    ashlar_mesh_info info;
    ashlari_mesh_describe(halo, options, &info);
    for (int range = 0; range < ASHLARI_QUAD_RANGES; range++)
        info.quad_starts[range + 1] =
            info.quad_starts[range] + (range < 6 ? found[range].count : 0);
    if (info.quad_starts[6] == 0) return ASHLAR_OK;

    *out_mesh = ashlari_mesh_allocate(halo, &info);
    if (!*out_mesh) return ASHLAR_ERROR_MEMORY;
    write_mesh(found, ashlari_halo_view(halo, 0, 0, 0), *out_mesh);
    return ASHLAR_OK;
}
