/* Kernel: meshing a chunk of opaque cubes without shade. See base/simd.h.
 *
 * All of its quads are counted before one is written, so they go straight into the mesh. */
#include "mesh/blocks.h"
#include "mesh/runs.h"

/* From here in a direction, it pays to take the single faces apart. */
enum { DENSE_QUADS = 384 };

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

ASHLARI_INLINE void merge_slice(direction *to, size_t slice, ashlari_rows faces,
                                ashlari_rows bit_seams, ashlari_rows row_seams) {
    const runs merged = find_runs(faces, bit_seams, row_seams);
    uint16_t quads[16];
    rows_store(quads, merged.marks);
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
    rows_store(to->starts.rows + 16 * slice, merged.starts);
    rows_store(to->joins.rows + 16 * slice, merged.joins);
}

/* Finds both directions of an axis. `stored` is the opaque cubes. */
static void find_quads(direction found[2], int axis, const ashlari_rows stored[16],
                       const ashlari_rows borders[6], const ashlari_rows *stored_seams,
                       extent *used) {
    bordered_slices turned;
    turn_with_borders(stored, borders, axis, &turned);
    const ashlari_rows *opaque = turned.slices;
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
        ashlari_rows shadow = rows_repeat(0);
        for (int i = 0; i < 16; i++) {
            const ashlari_rows faces = rows_without(own[i], beyond[i]);
            slices |= (uint32_t)rows_any(faces) << i;
            shadow = rows_or(shadow, faces);
        }
        note_faces(used, axis, slices << side, shadow);
        for (; slices; slices &= slices - 1) {
            const size_t i = ashlari_lowest_bit(slices);
            merge_slice(&found[side], i, rows_without(own[i], beyond[i]), bit_seams[i],
                        row_seams[i]);
        }
        found[side].marks[found[side].word_count] = 0;
    }
}

ASHLARI_INLINE uint64_t quad_at(const direction *found, const materials *from, int face,
                                uint32_t place, bool unpacked) {
    return measure_quad(found->starts.rows[place >> 4],
                        rows_load(found->joins.rows + (place >> 4 & 0xF0)), from, face, place,
                        unpacked);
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
        ashlari_store64(out, quad_at(found, from, face, place, unpacked));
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
            ashlari_store64(out++,
                            quad_at(found, from, face, 64 * word + ashlari_lowest_bit(bits), true));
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
    _Alignas(32) uint16_t indices[ASHLAR_CHUNK_CELLS];
    materials from = {view, NULL, indices};
    if (unpack_materials(&from, mesh->info.quad_starts[6])) {
        write_quads(found, &from, true, mesh);
    } else {
        write_quads(found, &from, false, mesh);
    }
}

/* False if it is plain from the start that there are no faces. */
static bool find_directions(const ashlar_halo *halo, ashlar_mesher mesher, direction found[6],
                            extent *used) {
    const ashlari_view view = ashlari_halo_view(halo, 0, 0, 0);
    ashlari_rows stored[16];
    ashlari_rows borders[6];
    load_opaque(view, halo->rules, stored);
    load_borders(halo, borders);
    if (is_buried(stored, borders)) return false;

    ashlari_rows seams[48];
    if (mesher == ASHLAR_MESHER_FACES) {
        memset(seams, 0xFF, sizeof seams);
    } else {
        find_seams(ashlari_view_is_uniform(view) ? NULL : ashlari_view_chunk(view), seams);
    }
    clear_extent(used);
    for (size_t axis = 0; axis < 3; axis++)
        find_quads(found + 2 * axis, (int)axis, stored, borders, seams, used);
    return true;
}

ashlar_status ASHLARI_KERNEL(ashlari_mesh_cubes)(const ashlar_halo *halo,
                                                 const ashlar_mesh_options *options,
                                                 ashlar_mesh **out_mesh) {
    direction found[6];
    extent used;
    if (!find_directions(halo, options->mesher, found, &used)) return ASHLAR_OK;
    ashlar_mesh_info info;
    ashlari_mesh_describe(halo, options, &info);
    for (int range = 0; range < ASHLARI_QUAD_RANGES; range++)
        info.quad_starts[range + 1] =
            info.quad_starts[range] + (range < 6 ? found[range].count : 0);
    if (info.quad_starts[6] == 0) return ASHLAR_OK;
    set_bounds(&used, &info);

    *out_mesh = ashlari_mesh_allocate(halo, &info);
    if (!*out_mesh) return ASHLAR_ERROR_MEMORY;
    write_mesh(found, ashlari_halo_view(halo, 0, 0, 0), *out_mesh);
    return ASHLAR_OK;
}
