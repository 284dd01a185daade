/* Kernel part: face culling for the full cubes of every pass (step 3 of kernel.h).
 *
 * Masks decide every face that meets air, an opaque cube or its own material. The few that remain,
 * such as water against glass or a cube against a slab, are tested one by one with cull.h. */
#ifndef ASHLARI_MESH_BLOCKS_KERNEL_VISIBLE_INL
#define ASHLARI_MESH_BLOCKS_KERNEL_VISIBLE_INL

#include "mesh/blocks/kernel/kernel.h"
#include "mesh/blocks/kernel/runs.inl"

/* The result of culling. A range is one direction of one pass, at 6 * pass + face. */
typedef struct visible_faces {
    bordered_slices opaque[3];                   /* Transposed to each axis. */
    ashlari_rows breaks[48];                     /* See find_material_breaks(). */
    ashlari_rows faces[ASHLARI_QUAD_RANGES][16]; /* Like `rows`, set only for passes in use. */
    uint32_t slices[ASHLARI_QUAD_RANGES];        /* A bit for each slice with faces. */
    uint16_t rows[ASHLARI_QUAD_RANGES][16]; /* For each slice, a bit for each row with faces. */
    uint32_t row_count;                     /* Of rows with faces, over all ranges. */
    uint32_t outward_rows[6]; /* For each direction, the rows with faces on the chunk's surface. */
    uint32_t looks;           /* Of the chunk's materials. */
    face_bounds bounds;
} visible_faces;

/* The view's only material with OTHER_LOOKS, or air if it has none or several. A uniform view gives
 * its material, whatever that is. */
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

/* Returns `faces` without those of `undecided` that the cell in front hides. */
static ashlari_rows cull_one_by_one(const ashlar_halo *halo, int face, int slice,
                                    ashlari_rows faces, ashlari_rows undecided) {
    ASHLARI_ASSERT(!rows_any(rows_without(undecided, faces)));
    const int axis = face / 2;
    uint16_t kept[16];
    uint16_t pending[16];
    rows_store(kept, faces);
    rows_store(pending, undecided);
    for (int row = 0; row < 16; row++) {
        for (uint32_t bits = pending[row]; bits; bits &= bits - 1) {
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

/* The cells other than opaque cubes that may hide a face, transposed to one axis. */
typedef struct cullers {
    bordered_slices cells;
    ashlari_rows same[17]; /* Where slices n and n + 1 of `cells` are known to be one material. */
} cullers;

/* Finds the cells that have any of `looks`. The two border slices may include other cells too.
 * False if there are none in the chunk or in its two neighbours on `axis`. `known` is the chunk's
 * own such cells, or NULL if they are still to be found. */
static bool find_cullers(const ashlar_halo *halo, const visible_faces *found, uint32_t looks,
                         int axis, const ashlari_rows *known, cullers *out) {
    const ashlari_view view = ashlari_halo_view(halo, 0, 0, 0);
    uint32_t present = found->looks;
    for (int side = 0; side < 2 && !(present & looks); side++)
        present |= ashlari_view_looks(ashlari_view_beyond(halo, 2 * axis + side), halo->materials);
    if (!(present & looks)) return false;

    if (known) {
        memcpy(out->cells.slices + 1, known, 16 * sizeof *known);
    } else {
        ashlari_rows stored[16];
        select_looks(view, halo->materials, looks, stored);
        transpose_slices(stored, axis, out->cells.slices + 1);
    }
    transpose_slices(found->breaks + (size_t)16 * (size_t)axis, axis, out->same);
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

/* Culls the faces that something other than an opaque cube hides. In the opaque pass, only a
 * partial shape can do that. */
static void cull_by_other_looks(const ashlar_halo *halo, visible_faces *found, int pass, int axis,
                                const ashlari_rows own[16]) {
    const uint32_t looks = pass == ASHLAR_PASS_OPAQUE ? ASHLARI_LOOK_SHAPE : OTHER_LOOKS;
    if (!(halo->materials->looks & looks)) return;
    const bool only_own = (found->looks & looks) == 1U << pass;
    cullers more;
    if (!find_cullers(halo, found, looks, axis, only_own ? own : NULL, &more)) return;
    for (int side = 0; side < 2; side++) {
        ashlari_rows *faces = found->faces[6 * pass + 2 * axis + side];
        for (int i = 0; i < 16; i++) {
            faces[i] = rows_without(faces[i], more.same[i + side]);
            const ashlari_rows undecided = rows_and(faces[i], more.cells.slices[i + 2 * side]);
            if (rows_any(undecided))
                faces[i] = cull_one_by_one(halo, 2 * axis + side, i, faces[i], undecided);
        }
    }
}

/* Finds the visible faces of both directions of `axis`. `own` is the mask of the cubes of `pass`,
 * transposed to that axis. */
static void find_axis(const ashlar_halo *halo, visible_faces *found, int pass, int axis,
                      const ashlari_rows own[16]) {
    const int first = 6 * pass + 2 * axis;
    ASHLARI_UNROLL
    for (int i = 0; i < 16; i++) {
        found->faces[first][i] = rows_without(own[i], found->opaque[axis].slices[i]);
        found->faces[first + 1][i] = rows_without(own[i], found->opaque[axis].slices[i + 2]);
    }
    cull_by_other_looks(halo, found, pass, axis, own);
    for (int side = 0; side < 2; side++) {
        const ashlari_rows *faces = found->faces[first + side];
        uint16_t *rows = found->rows[first + side];
        ashlari_rows projection = rows_repeat(0);
        uint32_t row_count = 0;
        ASHLARI_UNROLL
        for (int i = 0; i < 16; i += 2) {
            const uint32_t two = ~lanes_zero_bits(faces[i], faces[i + 1]);
            memcpy(rows + i, &two, sizeof two);
            row_count += ashlari_count_bits(two);
            projection = rows_or(projection, rows_or(faces[i], faces[i + 1]));
        }
        const uint32_t slices = rows_in_use(rows_load(rows));
        found->slices[first + side] = slices;
        found->row_count += row_count;
        found->outward_rows[2 * axis + side] |= rows[15 * side];
        grow_face_bounds(&found->bounds, axis, slices << side, projection);
    }
}

/* Finds the visible faces of a chunk whose materials have `looks`. False if there are none. */
static bool find_visible(const ashlar_halo *halo, uint32_t looks, visible_faces *found) {
    const ashlari_view view = ashlari_halo_view(halo, 0, 0, 0);
    ashlari_rows stored[16];
    ashlari_rows borders[6];
    load_opaque(view, halo->materials, stored);
    load_borders(halo, borders);
    if (is_buried(stored, borders)) return false;

    find_material_breaks(ashlari_view_is_uniform(view) ? NULL : ashlari_view_chunk(view),
                         found->breaks);
    memset(found->slices, 0, sizeof found->slices);
    memset(found->outward_rows, 0, sizeof found->outward_rows);
    found->row_count = 0;
    found->looks = looks;
    clear_face_bounds(&found->bounds);
    for (int axis = 0; axis < 3; axis++) {
        transpose_with_borders(stored, borders, axis, &found->opaque[axis]);
        find_axis(halo, found, ASHLAR_PASS_OPAQUE, axis, found->opaque[axis].slices + 1);
    }
    for (int pass = 1; pass < ASHLAR_MESH_PASSES; pass++) {
        if (!(looks >> pass & 1)) continue;
        select_looks(view, halo->materials, 1U << pass, stored);
        for (int axis = 0; axis < 3; axis++) {
            ashlari_rows own[16];
            transpose_slices(stored, axis, own);
            find_axis(halo, found, pass, axis, own);
        }
    }
    return found->row_count != 0;
}

#endif
