/* Kernel: meshing a chunk of opaque cubes without shade. See base/simd.h.
 *
 * All of its quads are counted before one is written, so they go straight into the mesh. */
#include "mesh/blocks.h"
#include "mesh/quads.h"

/* Finds both directions of an axis. `stored` is the opaque cubes. */
static void find_quads(direction found[2], int axis, const ashlari_rows stored[16],
                       const ashlari_rows borders[6], const ashlari_rows *stored_seams,
                       extent *used) {
    bordered_slices turned;
    turn_with_borders(stored, borders, axis, &turned);
    const ashlari_rows *opaque = turned.slices;
    ashlari_rows steps = rows_repeat(0);
    for (int i = 0; i < 17; i++) steps = rows_or(steps, rows_xor(opaque[i], opaque[i + 1]));
    for (int side = 0; side < 2; side++) clear_direction(&found[side]);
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
            info.quad_starts[range] + (range < 6 ? found[range].quads.count : 0);
    if (info.quad_starts[6] == 0) return ASHLAR_OK;
    set_bounds(&used, &info);

    *out_mesh = ashlari_mesh_allocate(halo, &info);
    if (!*out_mesh) return ASHLAR_ERROR_MEMORY;
    write_mesh(found, ashlari_halo_view(halo, 0, 0, 0), *out_mesh);
    return ASHLAR_OK;
}
