/* Kernel: the quads of full cubes in every pass, with or without shade. See base/simd.h. */
#include "mesh/shading.h"
#include "mesh/visible.h"

/* From here in a slice, it pays to take the single faces apart. */
enum { DENSE_QUADS = 32 };

/* What is too large for the stack. The quads and their shades follow it. */
typedef struct workspace {
    _Alignas(64) slice_shades slice;
    uint16_t indices[ASHLAR_CHUNK_CELLS];
    samples around;
} workspace;

typedef struct quad_writer {
    materials from;
    bool unpacked;
    const uint64_t *slice_shades;
    ashlar_quad *quads;
    ashlar_shade *shades;
    size_t count;
} quad_writer;

/* One loop over all `marks`. A loop for each word would end unpredictably every few of them. */
ASHLARI_INLINE void write_marked(quad_writer *to, const runs *found, ashlari_rows marks, int face,
                                 uint32_t slice, bool unpacked, bool singles) {
    uint16_t rows[16];
    uint16_t starts[16];
    rows_store(rows, marks);
    rows_store(starts, found->starts);
    uint64_t words[5] = {0};
    uint32_t firsts[5];
    size_t listed = 0;
    size_t count = 0;
    ASHLARI_UNROLL
    for (uint32_t word = 0; word < 4; word++) {
        const uint64_t bits = words[listed] = ashlari_load64(rows + 4 * word);
        firsts[listed] = 64 * word;
        listed += bits != 0;
        count += ashlari_count_bits(bits);
    }
    const quad_writer w = *to;
    uint64_t bits = words[listed = 0];
    for (size_t i = w.count; i < w.count + count; i++) {
        const uint32_t at = (firsts[listed] + ashlari_lowest_bit(bits)) & 255;
        const uint64_t rest = bits & (bits - 1);
        bits = ashlari_if_zero(rest, words[listed + 1], rest);
        listed += rest == 0;
        const uint32_t place = slice << 8 | at;
        ashlari_store64(w.quads + i, singles ? pack_quad(&w.from, face, place, 1, 1, unpacked)
                                             : measure_quad(starts[at >> 4], found->joins, &w.from,
                                                            face, place, unpacked));
        ashlari_store64(w.shades + i, w.slice_shades[at]);
    }
    to->count += count;
}

ASHLARI_INLINE size_t count_faces(ashlari_rows faces) {
    uint16_t rows[16];
    rows_store(rows, faces);
    size_t count = 0;
    for (size_t word = 0; word < 4; word++)
        count += ashlari_count_bits(ashlari_load64(rows + 4 * word));
    return count;
}

ASHLARI_INLINE void write_slice(quad_writer *to, const runs *found, int face, uint32_t slice) {
    ashlari_rows marks = found->marks;
    if (!to->unpacked) {
        write_marked(to, found, marks, face, slice, false, false);
        return;
    }
    const ashlari_rows singles =
        rows_without(rows_and(marks, found->starts), rows_next(found->joins));
    if (count_faces(singles) >= DENSE_QUADS) {
        write_marked(to, found, singles, face, slice, true, true);
        marks = rows_without(marks, singles);
    }
    write_marked(to, found, marks, face, slice, true, false);
}

/* Writes both directions of `axis` in one pass. */
ASHLARI_INLINE void write_axis(const visible_faces *found, workspace *work, int pass, int axis,
                               quad_writer *to, ashlar_mesh_info *info) {
    const int first = 6 * pass + 2 * axis;
    ashlari_rows seams[2][16];
    if (info->mesher == ASHLAR_MESHER_FACES) {
        memset(seams, 0xFF, sizeof seams);
    } else if (found->slices[first] | found->slices[first + 1]) {
        turn_slices(found->seams + (size_t)16 * (size_t)bit_axis(axis), axis, seams[0]);
        turn_slices(found->seams + (size_t)16 * (size_t)row_axis(axis), axis, seams[1]);
    }
    ASHLARI_UNROLL
    for (int side = 0; side < 2; side++) {
        for (uint32_t slices = found->slices[first + side]; slices; slices &= slices - 1) {
            const uint32_t slice = ashlari_lowest_bit(slices);
            const ashlari_rows faces = found->faces[first + side][slice];
            ashlari_rows bit_seams = seams[0][slice];
            ashlari_rows row_seams = seams[1][slice];
            if (info->flags & ASHLARI_MESH_SHADED) {
                shade_slice(&work->around, info->flags, 2 * axis + side, slice, faces,
                            &work->slice);
                const ashlari_rows even_bits = rows_load(work->slice.even_bits);
                const ashlari_rows even_rows = rows_load(work->slice.even_rows);
                bit_seams = rows_or(
                    bit_seams,
                    rows_without(faces, rows_and(even_bits, rows_shift_left(even_bits, 1))));
                row_seams = rows_or(
                    row_seams, rows_without(faces, rows_and(even_rows, rows_previous(even_rows))));
            }
            const runs merged = find_runs(faces, bit_seams, row_seams);
            write_slice(to, &merged, 2 * axis + side, slice);
        }
        info->quad_starts[first + side + 1] = (uint32_t)to->count;
    }
}

static size_t count_visible(const visible_faces *found) {
    size_t count = 0;
    for (int range = 0; range < ASHLARI_QUAD_RANGES; range++) {
        for (int slice = 0; found->slices[range] && slice < 16; slice++)
            count += count_faces(found->faces[range][slice]);
    }
    return count;
}

static void sample_near_faces(const ashlar_halo *halo, uint32_t flags, const visible_faces *found,
                              samples *out) {
    uint32_t fronts = 0;
    for (int pass = 0; pass < ASHLAR_MESH_PASSES; pass++)
        fronts |= found->slices[6 * pass + ASHLAR_FACE_NEG_Y] |
                  found->slices[6 * pass + ASHLAR_FACE_POS_Y] << 2;
    const uint32_t across_x = rows_in_use(found->used.shadows[0]);
    const uint32_t upright = across_x | rows_in_use(found->used.shadows[2]);
    take_samples(halo, flags, found->opaque, fronts | upright | upright << 1 | upright << 2,
                 across_x | across_x << 1 | across_x << 2, out);
}

ashlar_status ASHLARI_KERNEL(ashlari_draft_quads)(const ashlar_halo *halo,
                                                  ashlari_block_draft *draft) {
    visible_faces found;
    if (!find_visible(halo, draft->looks, &found)) return ASHLAR_OK;
    const size_t most = count_visible(&found);
    draft->scratch_size = _Alignof(workspace) + sizeof(workspace) +
                          most * (sizeof(ashlar_quad) + sizeof(ashlar_shade));
    draft->scratch = ashlari_allocate(halo->heap, draft->scratch_size);
    if (!draft->scratch) return ASHLAR_ERROR_MEMORY;
    workspace *work = (workspace *)(void *)((char *)draft->scratch +
                                            (0 - (uintptr_t)draft->scratch) % _Alignof(workspace));
    draft->quads = (ashlar_quad *)(work + 1);
    draft->shades = (ashlar_shade *)(draft->quads + most);

    if (draft->info.flags & ASHLARI_MESH_SHADED) {
        sample_near_faces(halo, draft->info.flags, &found, &work->around);
    } else {
        memset(&work->slice, 0, sizeof work->slice);
    }
    quad_writer to = {.from = {ashlari_halo_view(halo, 0, 0, 0), NULL, work->indices},
                      .slice_shades = work->slice.shades,
                      .quads = draft->quads,
                      .shades = draft->shades};
    to.unpacked = unpack_materials(&to.from, most);
    for (int pass = 0; pass < ASHLAR_MESH_PASSES; pass++) {
        ASHLARI_UNROLL
        for (int axis = 0; axis < 3; axis++)
            write_axis(&found, work, pass, axis, &to, &draft->info);
    }
    set_bounds(&found.used, &draft->info);
    return ASHLAR_OK;
}
