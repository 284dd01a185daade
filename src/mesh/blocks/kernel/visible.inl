/* Kernel part: the visible faces of a chunk's full cubes, for each pass and direction.
 *
 * Masks settle a face that meets air, an opaque cube or its own material. The few that are left
 * are put to the rules of cull.h one by one. */
#ifndef ASHLARI_MESH_BLOCKS_KERNEL_VISIBLE_INL
#define ASHLARI_MESH_BLOCKS_KERNEL_VISIBLE_INL

#include "mesh/blocks/kernel/kernel.h"
#include "mesh/blocks/kernel/runs.inl"

typedef struct visible_faces {
    bordered_slices opaque[3];                   /* Turned to each axis. */
    ashlari_rows seams[48];                      /* See find_seams(). */
    ashlari_rows faces[ASHLARI_QUAD_RANGES][16]; /* Set, like `rows`, for the passes in use. */
    uint32_t slices[ASHLARI_QUAD_RANGES];
    uint16_t rows[ASHLARI_QUAD_RANGES][16]; /* For each slice, a bit for each row with faces. */
    uint32_t row_count;
    extent used;
} visible_faces;

/* The material of a view that is neither air nor an opaque cube, if it has just one; else air. */
static ashlar_material_id sole_other(ashlari_view view, const ashlari_material_table *table) {
    if (ashlari_view_is_uniform(view)) return ashlari_view_material(view, 0);
    const ashlar_chunk *chunk = ashlari_view_chunk(view);
    ashlar_material_id sole = ASHLAR_AIR;
    for (uint32_t i = 0; i < chunk->palette_size; i++) {
        const ashlar_material_id material = ashlari_chunk_palette(chunk)[i];
        if (!(ashlari_traits_of(table, material)->look & OTHER_LOOKS)) continue;
        if (sole != ASHLAR_AIR) return ASHLAR_AIR;
        sole = material;
    }
    return sole;
}

/* Drops those of `doubtful` that the cell beyond hides. */
static ashlari_rows settle_faces(const ashlar_halo *halo, int face, int slice, ashlari_rows faces,
                                 ashlari_rows doubtful) {
    const int axis = face / 2;
    uint16_t kept[16];
    uint16_t asked[16];
    rows_store(kept, faces);
    rows_store(asked, doubtful);
    for (int row = 0; row < 16; row++) {
        for (uint32_t bits = asked[row]; bits; bits &= bits - 1) {
            const uint32_t bit = ashlari_lowest_bit(bits);
            int32_t cell[3];
            cell[axis] = slice;
            cell[row_axis(axis)] = row;
            cell[bit_axis(axis)] = (int32_t)bit;
            const ashlar_material_id own = ashlari_material_around(halo, cell);
            cell[axis] += face & 1 ? 1 : -1;
            if (ashlari_hides_face(halo->materials, ashlari_material_around(halo, cell), own, face))
                kept[row] ^= (uint16_t)(1U << bit);
        }
    }
    return rows_load(kept);
}

/* What may hide a face besides opaque cubes, turned to one axis. */
typedef struct hiders {
    bordered_slices cells;
    ashlari_rows same[17]; /* Where a slice of `cells` is known to have the material of the next. */
} hiders;

/* Finds the cells with any of `looks`. False if there are none in or beside the chunk. */
static bool find_hiders(const ashlar_halo *halo, const visible_faces *found, uint32_t looks,
                        int axis, hiders *out) {
    const ashlari_view view = ashlari_halo_view(halo, 0, 0, 0);
    uint32_t present = ashlari_view_looks(view, halo->materials);
    for (int side = 0; side < 2; side++)
        present |= ashlari_view_looks(ashlari_view_beyond(halo, 2 * axis + side), halo->materials);
    if (!(present & looks)) return false;

    ashlari_rows stored[16];
    select_looks(view, halo->materials, looks, stored);
    turn_slices(stored, axis, out->cells.slices + 1);
    turn_slices(found->seams + (size_t)16 * (size_t)axis, axis, out->same);
    for (int i = 1; i < 16; i++) out->same[i] = rows_xor(out->same[i], rows_repeat(0xFFFF));
    const ashlar_material_id sole = sole_other(view, halo->materials);
    for (int side = 0; side < 2; side++) {
        const ashlari_view beyond = ashlari_view_beyond(halo, 2 * axis + side);
        const ashlari_rows others = rows_without(load_filled_border(beyond, 2 * axis + side),
                                                 found->opaque[axis].slices[17 * side]);
        const bool shared = sole != ASHLAR_AIR && sole == sole_other(beyond, halo->materials);
        out->cells.slices[17 * side] = others;
        out->same[16 * side] = shared && looks != ASHLARI_LOOK_SHAPE ? others : rows_repeat(0);
    }
    return true;
}

/* Drops the faces that something other than an opaque cube hides. */
static void hide_faces(const ashlar_halo *halo, visible_faces *found, int pass, int axis) {
    const uint32_t looks = pass == ASHLAR_PASS_OPAQUE ? ASHLARI_LOOK_SHAPE : OTHER_LOOKS;
    hiders more;
    if (!(halo->materials->looks & looks) || !find_hiders(halo, found, looks, axis, &more)) return;
    for (int side = 0; side < 2; side++) {
        ashlari_rows *faces = found->faces[6 * pass + 2 * axis + side];
        for (int i = 0; i < 16; i++) {
            faces[i] = rows_without(faces[i], more.same[i + side]);
            const ashlari_rows doubtful = rows_and(faces[i], more.cells.slices[i + 2 * side]);
            if (rows_any(doubtful))
                faces[i] = settle_faces(halo, 2 * axis + side, i, faces[i], doubtful);
        }
    }
}

/* `own` is the cubes of `pass`, turned to `axis`. */
static void find_axis(const ashlar_halo *halo, visible_faces *found, int pass, int axis,
                      const ashlari_rows own[16]) {
    const int first = 6 * pass + 2 * axis;
    ASHLARI_UNROLL
    for (int i = 0; i < 16; i++) {
        found->faces[first][i] = rows_without(own[i], found->opaque[axis].slices[i]);
        found->faces[first + 1][i] = rows_without(own[i], found->opaque[axis].slices[i + 2]);
    }
    hide_faces(halo, found, pass, axis);
    for (int side = 0; side < 2; side++) {
        const ashlari_rows *faces = found->faces[first + side];
        uint16_t *rows = found->rows[first + side];
        ashlari_rows shadow = rows_repeat(0);
        uint32_t row_count = 0;
        ASHLARI_UNROLL
        for (int i = 0; i < 16; i += 2) {
            const uint32_t two = ~lanes_zero_bits(faces[i], faces[i + 1]);
            memcpy(rows + i, &two, sizeof two);
            row_count += ashlari_count_bits(two);
            shadow = rows_or(shadow, rows_or(faces[i], faces[i + 1]));
        }
        const uint32_t slices = rows_in_use(rows_load(rows));
        found->slices[first + side] = slices;
        found->row_count += row_count;
        note_faces(&found->used, axis, slices << side, shadow);
    }
}

/* False if there are none. */
static bool find_visible(const ashlar_halo *halo, uint32_t looks, visible_faces *found) {
    const ashlari_view view = ashlari_halo_view(halo, 0, 0, 0);
    ashlari_rows stored[16];
    ashlari_rows borders[6];
    load_opaque(view, halo->materials, stored);
    load_borders(halo, borders);
    if (is_buried(stored, borders)) return false;

    find_seams(ashlari_view_is_uniform(view) ? NULL : ashlari_view_chunk(view), found->seams);
    memset(found->slices, 0, sizeof found->slices);
    found->row_count = 0;
    clear_extent(&found->used);
    for (int axis = 0; axis < 3; axis++) {
        turn_with_borders(stored, borders, axis, &found->opaque[axis]);
        find_axis(halo, found, ASHLAR_PASS_OPAQUE, axis, found->opaque[axis].slices + 1);
    }
    for (int pass = 1; pass < ASHLAR_MESH_PASSES; pass++) {
        if (!(looks >> pass & 1)) continue;
        select_looks(view, halo->materials, 1U << pass, stored);
        for (int axis = 0; axis < 3; axis++) {
            ashlari_rows own[16];
            turn_slices(stored, axis, own);
            find_axis(halo, found, pass, axis, own);
        }
    }
    return found->row_count != 0;
}

#endif
