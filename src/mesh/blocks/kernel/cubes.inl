/* Kernel: meshing a chunk of opaque cubes without shade. See base/simd/dispatch.h.
 *
 * All of its quads are counted before one is written, so they go straight into the mesh. */
#include "mesh/blocks/kernel/kernel.h"
#include "mesh/blocks/kernel/quads.inl"

/* Finds both directions of an axis. */
ASHLARI_INLINE void find_quads(direction found[2], int axis, const bordered_slices *opaque,
                               const ashlari_rows *stored_seams, extent *used) {
    const ashlari_rows *own = opaque->slices + 1;
    uint32_t slices[2];
    ASHLARI_UNROLL
    for (size_t side = 0; side < 2; side++) {
        ashlari_rows faces[16];
        ashlari_rows shadow = rows_repeat(0);
        ASHLARI_UNROLL
        for (size_t i = 0; i < 16; i++) {
            faces[i] = rows_without(own[i], opaque->slices[i + 2 * side]);
            shadow = rows_or(shadow, faces[i]);
        }
        slices[side] = slices_in_use(faces);
        note_faces(used, axis, slices[side] << side, shadow);
        clear_direction(&found[side]);
    }
    if (!(slices[0] | slices[1])) return;

    ashlari_rows room[2][16];
    const ashlari_rows *bit_seams =
        turned_slices(stored_seams + (size_t)16 * (size_t)bit_axis(axis), axis, room[0]);
    const ashlari_rows *row_seams =
        turned_slices(stored_seams + (size_t)16 * (size_t)row_axis(axis), axis, room[1]);
    ASHLARI_UNROLL
    for (size_t side = 0; side < 2; side++) {
        for (uint32_t left = slices[side]; left; left &= left - 1) {
            const size_t i = ashlari_lowest_bit(left);
            merge_slice(&found[side], i, rows_without(own[i], opaque->slices[i + 2 * side]),
                        bit_seams[i], row_seams[i]);
        }
    }
}

static void write_mesh(direction found[6], ashlari_view view, ashlar_mesh *mesh) {
    _Alignas(32) uint16_t indices[ASHLAR_CHUNK_CELLS / 2];
    const materials from = open_materials(view, mesh->info.quad_starts[6], (uint8_t *)indices);
    quad_sink sink = {mesh->quads, NULL, NULL};
    ASHLARI_UNROLL
    for (int face = 0; face < 6; face++) write_direction(&found[face], &from, face, false, &sink);
}

/* False if it is plain from the start that there are no faces. */
static bool find_directions(const ashlar_halo *halo, ashlar_mesher mesher, direction found[6],
                            extent *used) {
    const ashlari_view view = ashlari_halo_view(halo, 0, 0, 0);
    bordered_slices opaque[2]; /* As stored, and turned. */
    ashlari_rows *stored = opaque[0].slices + 1;
    ashlari_rows borders[6];
    load_opaque(view, halo->materials, stored);
    load_borders(halo, borders);
    if (is_buried(stored, borders)) return false;

    ashlari_rows seams[48];
    if (mesher == ASHLAR_MESHER_FACES) {
        memset(seams, 0xFF, sizeof seams);
    } else {
        find_seams(ashlari_view_is_uniform(view) ? NULL : ashlari_view_chunk(view), seams);
    }
    clear_extent(used);
    ASHLARI_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        bordered_slices *turned = &opaque[axis != 2];
        turned->slices[0] = borders[2 * axis];
        turned->slices[17] = borders[2 * axis + 1];
        (void)turned_slices(stored, axis, turned->slices + 1);
        find_quads(found + 2 * axis, axis, turned, seams, used);
    }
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
            info.quad_starts[range] + (range < 6 ? found[range].quads.count : 0);
    if (info.quad_starts[6] == 0) return ASHLAR_OK;
    set_bounds(&used, &info);

    *out_mesh = ashlari_mesh_allocate(halo, &info);
    if (!*out_mesh) return ASHLAR_ERROR_MEMORY;
    write_mesh(found, ashlari_halo_view(halo, 0, 0, 0), *out_mesh);
    return ASHLAR_OK;
}
