/* Kernel: the quads of full cubes in every pass, with or without shade. See base/simd/dispatch.h.
 */
#include "mesh/blocks/kernel/occlusion.inl"
#include "mesh/blocks/kernel/quads.inl"
#include "mesh/blocks/kernel/shading.inl"
#include "mesh/blocks/kernel/visible.inl"

/* A copy of the loops for each direction is too large where a row is more than one register. */
#ifdef ASHLARI_USE_AVX2
#define UNROLL_DIRECTIONS ASHLARI_UNROLL
#else
#define UNROLL_DIRECTIONS
#endif

/* Out of doors and deep below, the light is the same on every face, and shade is all in the bits.
 */
typedef enum shading { UNSHADED, EVENLY_LIT, UNEVENLY_LIT } shading;

/* What is too large for the stack. The quads and their shades follow it. */
typedef struct workspace {
    _Alignas(64) uint64_t face_shades[ASHLAR_CHUNK_CELLS];
    uint8_t indices[ASHLAR_CHUNK_CELLS];
    samples around;
    even_faces even;
    occluders near;
    walls solid;
    shading way;
    uint8_t even_light;
} workspace;

/* `seams` is those along the bits and along the rows. `even` is NULL without shade. */
static void merge_direction(const visible_faces *found, int range, ashlari_rows seams[2][16],
                            const even_faces *even, direction *out) {
    clear_direction(out);
    for (uint32_t slices = found->slices[range]; slices; slices &= slices - 1) {
        const size_t slice = ashlari_lowest_bit(slices);
        const ashlari_rows faces = found->faces[range][slice];
        ashlari_rows bit_seams = seams[0][slice];
        ashlari_rows row_seams = seams[1][slice];
        if (even) {
            const ashlari_rows even_bits = rows_load(even->along_bits + 16 * slice);
            const ashlari_rows even_rows = rows_load(even->along_rows + 16 * slice);
            bit_seams = rows_or(
                bit_seams, rows_without(faces, rows_and(even_bits, rows_shift_left(even_bits, 1))));
            row_seams = rows_or(row_seams,
                                rows_without(faces, rows_and(even_rows, rows_previous(even_rows))));
        }
        merge_slice(out, slice, faces, bit_seams, row_seams);
    }
}

/* Writes both directions of `axis` in one pass. */
ASHLARI_INLINE void write_axis(const visible_faces *found, workspace *work, const materials *from,
                               int pass, int axis, quad_sink *sink, ashlar_mesh_info *info) {
    const int first = 6 * pass + 2 * axis;
    info->quad_starts[first + 2] = info->quad_starts[first + 1] = info->quad_starts[first];
    if (!(found->slices[first] | found->slices[first + 1])) return;
    ashlari_rows seams[2][16];
    if (info->mesher == ASHLAR_MESHER_FACES) {
        memset(seams, 0xFF, sizeof seams);
    } else {
        turn_slices(found->seams + (size_t)16 * (size_t)bit_axis(axis), axis, seams[0]);
        turn_slices(found->seams + (size_t)16 * (size_t)row_axis(axis), axis, seams[1]);
    }
    UNROLL_DIRECTIONS
    for (int side = 0; side < 2; side++) {
        const int range = first + side;
        const int face = 2 * axis + side;
        if (work->way == UNEVENLY_LIT) {
            shade_direction(&work->around, info->flags, face, found->rows[range], work->face_shades,
                            &work->even);
        } else if (work->way == EVENLY_LIT) {
            occlude_direction(&work->solid, info->flags, face, found->slices[range], &work->near,
                              &work->even);
        }
        direction merged;
        merge_direction(found, range, seams, work->way == UNSHADED ? NULL : &work->even, &merged);
        const uint32_t count = merged.quads.count;
        info->quad_starts[range + 1] = info->quad_starts[range] + count;
        if (work->way == UNEVENLY_LIT) {
            write_direction(&merged, from, face, true, sink);
            continue;
        }
        write_direction(&merged, from, face, false, sink);
        if (work->way == EVENLY_LIT)
            write_occlusion(&work->near, work->even_light, face, sink->quads - count, count,
                            sink->shades);
        sink->shades += count;
    }
}

static void prepare_shading(const ashlar_halo *halo, uint32_t flags, const visible_faces *found,
                            workspace *work) {
    work->way = flags & ASHLARI_MESH_SHADED ? EVENLY_LIT : UNSHADED;
    work->even_light = ASHLARI_FULL_LIGHT;
    if (work->way == UNSHADED) return;
    find_walls(halo, found->opaque, &work->solid);
    if (!(flags & ASHLAR_MESH_LIGHT)) return;

    /* The level layers that any face looks into or past, counted from -1. */
    const uint32_t across_x = rows_in_use(found->used.shadows[0]);
    const uint32_t upright = across_x | rows_in_use(found->used.shadows[2]);
    uint32_t layers = upright | upright << 1 | upright << 2;
    for (int pass = 0; pass < ASHLAR_MESH_PASSES; pass++)
        layers |= found->slices[6 * pass + ASHLAR_FACE_NEG_Y] |
                  found->slices[6 * pass + ASHLAR_FACE_POS_Y] << 2;
    storey storeys[3];
    open_storeys(halo, layers, storeys);
    if (find_even_light(storeys, &work->solid, layers, &work->even_light)) return;

    work->way = UNEVENLY_LIT;
    memset(&work->even, 0, sizeof work->even);
    take_samples(storeys, &work->solid, layers, across_x | across_x << 1 | across_x << 2,
                 &work->around);
}

ashlar_status ASHLARI_KERNEL(ashlari_draft_quads)(const ashlar_halo *halo,
                                                  ashlari_block_draft *draft) {
    visible_faces found;
    if (!find_visible(halo, draft->looks, &found)) return ASHLAR_OK;
    const size_t most = (size_t)ashlari_min(16 * (int32_t)found.row_count, 6 * ASHLAR_CHUNK_CELLS);
    draft->scratch_size = _Alignof(workspace) + sizeof(workspace) +
                          most * (sizeof(ashlar_quad) + sizeof(ashlar_shade));
    draft->scratch = ashlari_allocate(halo->heap, draft->scratch_size);
    if (!draft->scratch) return ASHLAR_ERROR_MEMORY;
    workspace *work = (workspace *)(void *)((char *)draft->scratch +
                                            (0 - (uintptr_t)draft->scratch) % _Alignof(workspace));
    draft->quads = (ashlar_quad *)(work + 1);
    draft->shades = (ashlar_shade *)(draft->quads + most);

    prepare_shading(halo, draft->info.flags, &found, work);
    quad_sink sink = {draft->quads, draft->shades, work->face_shades};
    const materials from =
        open_materials(ashlari_halo_view(halo, 0, 0, 0), found.row_count, work->indices);
    for (int pass = 0; pass < ASHLAR_MESH_PASSES; pass++) {
        UNROLL_DIRECTIONS
        for (int axis = 0; axis < 3; axis++)
            write_axis(&found, work, &from, pass, axis, &sink, &draft->info);
    }
    set_bounds(&found.used, &draft->info);
    return ASHLAR_OK;
}
