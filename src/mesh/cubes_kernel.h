/* Kernel: greedy meshing of opaque cubes, in bit masks. See base/simd.h.
 *
 * Within a slice, faces of one material merge into runs along the bits, and equal runs merge along
 * the rows. No two of the rectangles that result can merge again. Single bits are touched only to
 * write a quad. */
#include "mesh/mesh.h"
#include "mesh/slices.h"

/* Up to this many quads, reading each one's material beats unpacking the chunk. */
enum { FEW_QUADS = 96 };

/* Marks in the slices that have faces; the other slices are never written. */
typedef struct marks {
    ashlari_mask mask;
    uint64_t words; /* A bit for each 64 bits of the mask that hold any mark. */
} marks;

/* The quads of one face direction. Each is marked at the last bit of its first row. */
typedef struct direction {
    marks singles; /* Quads of one face, which need no measuring. */
    marks larger;
    ashlari_mask starts; /* The first bit of every run. */
    ashlari_mask joins;  /* The last bit of every run that continues the row before. */
    uint32_t count;
} direction;

/* Where a quad's material comes from. */
typedef struct materials {
    ashlari_view view;
    const uint16_t *palette; /* This and `indices` are set once the chunk is unpacked. */
    uint16_t indices[ASHLAR_CHUNK_CELLS]; /* At y + 16 * x + 256 * z. */
} materials;

ASHLARI_INLINE void set_marks(marks *to, size_t slice, ashlari_rows rows) {
    rows_store(to->mask.rows + 16 * slice, rows);
    to->words |= (uint64_t)rows_used_words(rows) << 4 * slice;
}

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

    const ashlari_rows quads = rows_without(ends, joins);
    const ashlari_rows singles = rows_without(rows_and(quads, starts), rows_next(joins));
    to->count += rows_count_bits(quads);
    set_marks(&to->singles, slice, singles);
    set_marks(&to->larger, slice, rows_without(quads, singles));
    rows_store(to->starts.rows + 16 * slice, starts);
    rows_store(to->joins.rows + 16 * slice, joins);
}

/* `opaque` has the two borders around the chunk's sixteen slices. */
static void find_quads(direction *to, const ashlari_rows opaque[18], int side,
                       const ashlari_rows bit_seams[16], const ashlari_rows row_seams[16]) {
    const ashlari_rows *own = opaque + 1;
    const ashlari_rows *beyond = side ? opaque + 2 : opaque;
    to->singles.words = to->larger.words = to->count = 0;
    uint32_t slices = 0;
    for (int i = 0; i < 16; i++) slices |= (uint32_t)rows_any(rows_without(own[i], beyond[i])) << i;
    for (uint32_t rest = slices; rest; rest &= rest - 1) {
        const size_t i = ashlari_lowest_bit(rest);
        merge_slice(to, i, rows_without(own[i], beyond[i]), bit_seams[i], row_seams[i]);
    }
}

/* Lists the marks as bit + 16 * row + 256 * slice, and may write four entries more. */
ASHLARI_INLINE size_t list_marks(const marks *from, uint16_t *out) {
    uint16_t *to = out;
    for (uint64_t rest = from->words; rest; rest &= rest - 1) {
        const uint32_t base = 64 * ashlari_lowest_bit(rest);
        uint64_t bits = ashlari_load64(from->mask.rows + base / 16);
        uint16_t *const end = to + ashlari_count_bits(bits);
        /* Four at a time, needed or not, since a loop over single bits mispredicts. */
        do {
            ASHLARI_UNROLL
            for (int k = 0; k < 4; k++) {
                *to++ = (uint16_t)(base + ashlari_lowest_bit_or_any(bits));
                bits &= bits - 1;
            }
        } while (bits);
        to = end;
    }
    return (size_t)(to - out);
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

ASHLARI_INLINE void write_direction(const direction *found, const materials *from, int face,
                                    bool unpacked, ashlar_quad *out) {
    uint16_t places[ASHLAR_CHUNK_CELLS / 2 + 4];
    size_t count = list_marks(&found->singles, places);
    for (size_t i = 0; i < count; i++)
        ashlari_store64(out++, pack_quad(from, face, places[i], 1, 1, unpacked));

    count = list_marks(&found->larger, places);
    for (size_t i = 0; i < count; i++) {
        const uint32_t place = places[i];
        const uint32_t last = place & 15;
        const uint32_t back =
            31 - ashlari_highest_bit((uint32_t)found->starts.rows[place >> 4] << (31 - last));
        const uint64_t joins =
            rows_column(rows_load(found->joins.rows + (place >> 4 & 0xF0)), last);
        const uint32_t more_rows = ashlari_lowest_bit(~(joins >> ((place >> 3 & 30) + 2))) / 2;
        ashlari_store64(out++,
                        pack_quad(from, face, place - back, back + 1, more_rows + 1, unpacked));
    }
}

/* Every case is a loop of its own, with the axes and the source of materials as constants. */
ASHLARI_INLINE void write_quads(const direction found[6], const materials *from, bool unpacked,
                                ashlar_mesh *mesh) {
    ASHLARI_UNROLL
    for (int face = 0; face < 6; face++) {
        if (found[face].count == 0) continue;
        write_direction(&found[face], from, face, unpacked,
                        mesh->quads + mesh->info.face_starts[face]);
    }
}

static void write_mesh(const direction found[6], ashlari_view view, ashlar_mesh *mesh) {
    materials from;
    from.view = view;
    const ashlar_chunk *chunk = ashlari_view_chunk(view);
    if (mesh->info.face_starts[6] <= FEW_QUADS || !chunk || chunk->palette_size == 0) {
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

    ashlari_rows seams[3][16];
    if (mesher == ASHLAR_MESHER_FACES) {
        memset(seams, 0xFF, sizeof seams);
    } else {
        find_seams(uniform ? NULL : ashlari_view_chunk(view), seams);
    }
    for (int axis = 0; axis < 3; axis++) {
        ashlari_rows opaque[18];
        ashlari_rows bit_seams[16];
        ashlari_rows row_seams[16];
        opaque[0] = borders[(size_t)2 * (size_t)axis];
        opaque[17] = borders[2 * axis + 1];
        turn_slices(stored, axis, opaque + 1);
        turn_slices(seams[bit_axis(axis)], axis, bit_seams);
        turn_slices(seams[row_axis(axis)], axis, row_seams);
        for (int side = 0; side < 2; side++)
            find_quads(&found[2 * axis + side], opaque, side, bit_seams, row_seams);
    }
    return true;
}

ashlar_status ASHLARI_KERNEL(ashlari_mesh_cubes)(const ashlar_halo *halo, ashlar_mesher mesher,
                                                 ashlar_mesh **out_mesh) {
    direction found[6];
    if (!find_directions(halo, mesher, found)) return ASHLAR_OK;
    uint32_t counts[6];
    uint32_t any = 0;
    for (int face = 0; face < 6; face++) any |= counts[face] = found[face].count;
    if (any == 0) return ASHLAR_OK;

    *out_mesh = ashlari_mesh_allocate(halo, mesher, counts);
    if (!*out_mesh) return ASHLAR_ERROR_MEMORY;
    write_mesh(found, ashlari_halo_view(halo, 0, 0, 0), *out_mesh);
    return ASHLAR_OK;
}
