#include "light/borders.h"

static bool is_shape(const void *materials, ashlar_material_id material) {
    return ashlari_shape_stops_light(ashlari_traits_of(materials, material));
}

static bool covers_any(const ashlari_stencil *side) {
    return ashlari_load64(side->rows) | ashlari_load64(side->rows + 4) |
           ashlari_load64(side->rows + 8) | ashlari_load64(side->rows + 12);
}

static bool cover_all(const ashlari_stencil *a, const ashlari_stencil *b) {
    uint16_t covered = UINT16_MAX;
    for (int row = 0; row < 16; row++) covered &= a->rows[row] | b->rows[row];
    return covered == UINT16_MAX;
}

static void shut(ashlari_flooded *own, uint32_t face, uint32_t cell) {
    if (!own->has_shut) memset(own->planes->shut, 0, sizeof own->planes->shut);
    own->has_shut = true;
    own->planes->shut[face].rows[cell >> 4] |= (uint16_t)(1U << (cell & 15));
}

/* The cell beyond a face, as an index into its chunk. */
static uint32_t cell_beyond(uint32_t cell, uint32_t face, bool *out_is_outside) {
    const uint32_t shift = 4 * (face / 2);
    const uint32_t next = (cell >> shift & 15) + (face & 1 ? 1 : UINT32_MAX);
    *out_is_outside = next > 15;
    return (cell & ~(15U << shift)) | (next & 15) << shift;
}

static void shut_around(const ashlari_material_table *materials, ashlari_flooded *own,
                        uint32_t cell) {
    const ashlari_traits *traits =
        ashlari_traits_of(materials, ashlari_view_material(own->cells, cell));
    const ashlari_outline *outline = ashlari_outline_of(traits);
    for (uint32_t face = 0; face < 6; face++) {
        bool is_outside;
        const uint32_t next = cell_beyond(cell, face, &is_outside);
        if (!(outline->full_sides >> face & 1)) {
            const ashlari_view view = is_outside ? own->beside[face]->view : own->cells;
            if (view == ASHLARI_UNKNOWN_TILE || !covers_any(&outline->sides[face])) continue;
            const ashlari_traits *other =
                ashlari_traits_of(materials, ashlari_view_material(view, next));
            if (!ashlari_shape_stops_light(other) ||
                !cover_all(&outline->sides[face], &ashlari_outline_of(other)->sides[face ^ 1]))
                continue;
        }
        shut(own, face, cell);
        if (!is_outside) shut(own, face ^ 1, next);
    }
}

typedef struct side_test {
    const ashlari_material_table *materials;
    uint32_t face;
} side_test;

static bool covers_side(const void *user, ashlar_material_id material) {
    const side_test *test = user;
    const ashlari_traits *traits = ashlari_traits_of(test->materials, material);
    return ashlari_shape_stops_light(traits) &&
           ashlari_outline_of(traits)->full_sides >> test->face & 1;
}

/* For the shapes of the next chunk that cover a border by themselves. */
static void shut_from_beside(const ashlari_material_table *materials, ashlari_flooded *own,
                             uint32_t face) {
    const ashlari_view view = ashlari_view_cells(own->beside[face]->view);
    const side_test test = {materials, face ^ 1};
    if (view == ASHLARI_UNKNOWN_TILE || !ashlari_view_any(view, covers_side, &test)) return;
    ashlari_mask covered;
    ashlari_view_select(view, covers_side, &test, &covered);
    ashlar_box layer = ashlari_box_cube(0, 15);
    layer.min[face / 2] = layer.max[face / 2] = face & 1 ? 0 : 15;
    const uint32_t columns = ashlari_bit_span(layer.min[0], layer.max[0]);
    for (int32_t z = layer.min[2]; z <= layer.max[2]; z++) {
        for (int32_t y = layer.min[1]; y <= layer.max[1]; y++) {
            const uint32_t row = (uint32_t)(y + 16 * z);
            for (uint32_t bits = covered.rows[row] & columns; bits; bits &= bits - 1)
                shut(own, face, (16 * row + ashlari_lowest_bit(bits)) ^ 15U << 4 * (face / 2));
        }
    }
}

void ashlari_light_find_shut(const ashlari_material_table *materials, ashlari_flooded *own) {
    own->has_shut = false;
    if (!(materials->looks & ASHLARI_LOOK_SHAPE)) return;
    for (uint32_t face = 0; face < 6; face++) shut_from_beside(materials, own, face);
    if (!ashlari_view_any(own->cells, is_shape, materials)) return;
    ashlari_mask shapes;
    ashlari_view_select(own->cells, is_shape, materials, &shapes);
    for (uint32_t row = 0; row < 256; row++) {
        for (uint32_t bits = shapes.rows[row]; bits; bits &= bits - 1)
            shut_around(materials, own, 16 * row + ashlari_lowest_bit(bits));
    }
}
