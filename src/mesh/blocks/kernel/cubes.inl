/* Kernel: the fast path, for a chunk of opaque cubes without shading. See kernel.h.
 *
 * All six directions are merged, and so counted, before any quad is written. The mesh is then
 * allocated at its exact size, and the quads go straight into it. */
#include "mesh/blocks/kernel/kernel.h"
#include "mesh/blocks/kernel/quads.inl"

/* Culls and merges the faces of both directions of `axis`. `opaque` is transposed to that axis. */
ASHLARI_INLINE void find_quads(merged_faces found[2], int axis, const bordered_slices *opaque,
                               const ashlari_rows *stored_breaks, face_bounds *bounds) {
    const ashlari_rows *own = opaque->slices + 1;
    uint32_t slices[2];
    ASHLARI_UNROLL
    for (size_t side = 0; side < 2; side++) {
        ashlari_rows faces[16];
        ashlari_rows projection = rows_repeat(0);
        ASHLARI_UNROLL
        for (size_t i = 0; i < 16; i++) {
            faces[i] = rows_without(own[i], opaque->slices[i + 2 * side]);
            projection = rows_or(projection, faces[i]);
        }
        slices[side] = slices_in_use(faces);
        grow_face_bounds(bounds, axis, slices[side] << side, projection);
        clear_merged_faces(&found[side]);
    }
    if (!(slices[0] | slices[1])) return;

    ashlari_rows scratch[2][16];
    const ashlari_rows *bit_breaks =
        transposed_slices(stored_breaks + (size_t)16 * (size_t)bit_axis(axis), axis, scratch[0]);
    const ashlari_rows *row_breaks =
        transposed_slices(stored_breaks + (size_t)16 * (size_t)row_axis(axis), axis, scratch[1]);
    ASHLARI_UNROLL
    for (size_t side = 0; side < 2; side++) {
        for (uint32_t left = slices[side]; left; left &= left - 1) {
            const size_t i = ashlari_lowest_bit(left);
            merge_slice(&found[side], i, rows_without(own[i], opaque->slices[i + 2 * side]),
                        bit_breaks[i], row_breaks[i]);
        }
    }
}

static void write_mesh(merged_faces found[6], ashlari_view view, ashlar_mesh *mesh) {
    _Alignas(32) uint16_t indices[ASHLAR_CHUNK_CELLS / 2];
    const material_reader from =
        open_material_reader(view, mesh->info.quad_starts[6], (uint8_t *)indices);
    quad_sink sink = {mesh->quads, NULL, NULL};
    ASHLARI_UNROLL
    for (int face = 0; face < 6; face++) write_direction(&found[face], &from, face, false, &sink);
    ASHLARI_ASSERT(sink.quads == mesh->quads + mesh->info.quad_starts[6]);
}

/* Merges the faces of all six directions. False, with nothing set, if the chunk is buried. */
static bool find_directions(const ashlar_halo *halo, ashlar_mesher mesher, merged_faces found[6],
                            face_bounds *bounds) {
    const ashlari_view view = ashlari_halo_view(halo, 0, 0, 0);
    bordered_slices opaque[2]; /* As stored, and transposed. */
    ashlari_rows *stored = opaque[0].slices + 1;
    ashlari_rows borders[6];
    load_opaque(view, halo->materials, stored);
    load_borders(halo, borders);
    if (is_buried(stored, borders)) return false;

    ashlari_rows breaks[48];
    if (mesher == ASHLAR_MESHER_FACES) {
        /* A break at every cell gives one quad for each face. */
        memset(breaks, 0xFF, sizeof breaks);
    } else {
        find_material_breaks(ashlari_view_is_uniform(view) ? NULL : ashlari_view_chunk(view),
                             breaks);
    }
    clear_face_bounds(bounds);
    ASHLARI_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        bordered_slices *transposed = &opaque[axis != 2];
        transposed->slices[0] = borders[2 * axis];
        transposed->slices[17] = borders[2 * axis + 1];
        (void)transposed_slices(stored, axis, transposed->slices + 1);
        find_quads(found + 2 * axis, axis, transposed, breaks, bounds);
    }
    return true;
}

ashlar_status ASHLARI_KERNEL(ashlari_mesh_cubes)(const ashlar_halo *halo,
                                                 const ashlar_mesh_options *options,
                                                 ashlar_mesh **out_mesh) {
    ASHLARI_ASSERT(!(options->flags & ASHLARI_MESH_SHADED));
    merged_faces found[6];
    face_bounds bounds;
    if (!find_directions(halo, options->mesher, found, &bounds)) return ASHLAR_OK;
    ashlar_mesh_info info;
    ashlari_mesh_describe(halo, options, &info);
    for (int range = 0; range < ASHLARI_QUAD_RANGES; range++)
        info.quad_starts[range + 1] =
            info.quad_starts[range] + (range < 6 ? found[range].quads.count : 0);
    if (info.quad_starts[6] == 0) return ASHLAR_OK;
    set_bounds(&bounds, &info);

    *out_mesh = ashlari_mesh_allocate(halo, &info);
    if (!*out_mesh) return ASHLAR_ERROR_MEMORY;
    write_mesh(found, ashlari_halo_view(halo, 0, 0, 0), *out_mesh);
    return ASHLAR_OK;
}
