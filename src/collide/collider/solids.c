/* Masks of solid cells, and the tests for buried faces. */
#include "collide/collider/solids.h"

static bool is_solid(const void *user, ashlar_material_id material) {
    const ashlari_collider_filter *filter = user;
    return material != ASHLAR_UNKNOWN &&
           (ashlari_traits_of(filter->materials, material)->layers & filter->layers);
}

static bool is_cube(const void *user, ashlar_material_id material) {
    const ashlari_collider_filter *filter = user;
    return is_solid(user, material) &&
           ashlari_traits_of(filter->materials, material)->box_count == 0;
}

static bool is_no_cube(const void *user, ashlar_material_id material) {
    return !is_cube(user, material);
}

static bool is_shape(const void *user, ashlar_material_id material) {
    return is_solid(user, material) && !is_cube(user, material);
}

bool ashlari_collider_any_solid(const ashlari_collider_filter *filter, ashlari_view view) {
    return ashlari_view_any(view, is_solid, filter);
}

bool ashlari_collider_all_cubes(const ashlari_collider_filter *filter, ashlari_view view) {
    return !ashlari_view_any(view, is_no_cube, filter);
}

void ashlari_collider_solids_find(ashlari_collider_solids *solids,
                                  const ashlari_collider_filter *filter) {
    if (solids->found) return;
    solids->found = true;
    ashlari_view_select(solids->view, is_cube, filter, &solids->cubes);
    solids->has_shapes = ashlari_view_any(solids->view, is_shape, filter);
    if (solids->has_shapes) ashlari_view_select(solids->view, is_shape, filter, &solids->shapes);
}

/* Whether the boxes of a partial shape together fill `layer`, which is in sixteenths of its
 * cell. */
static bool shape_fills(const ashlar_material *shape, const ashlar_box *layer, int axis) {
    const int along = (axis + 1) % 3;
    const int across = (axis + 2) % 3;
    uint32_t filled[16] = {0};
    for (uint32_t i = 0; i < shape->box_count; i++) {
        const ashlar_material_box *box = &shape->boxes[i];
        if (layer->min[axis] < box->min[axis] || layer->min[axis] >= box->max[axis]) continue;
        const uint32_t span = ashlari_bit_span(box->min[along], box->max[along] - 1);
        for (int32_t row = box->min[across]; row < box->max[across]; row++) filled[row] |= span;
    }
    uint32_t open = 0;
    for (int32_t row = layer->min[across]; row <= layer->max[across]; row++) open |= ~filled[row];
    return !(open & ashlari_bit_span(layer->min[along], layer->max[along]));
}

/* Whether the cells `bits` of a row all hold partial shapes that fill their part of `layer`. */
static bool shapes_fill(const ashlari_collider_solids *solids,
                        const ashlari_collider_filter *filter, const ashlar_box *layer, int axis,
                        int32_t row, uint32_t bits) {
    ASHLARI_ASSERT(solids->found && solids->has_shapes && row >= 0 && row < 256);
    if (bits & ~(uint32_t)solids->shapes.rows[row]) return false;
    for (; bits; bits &= bits - 1) {
        const int32_t cell[3] = {(int32_t)ashlari_lowest_bit(bits), row & 15, row >> 4};
        const ashlar_material_id material =
            ashlari_view_material(solids->view, ashlari_cell_index(cell));
        /* A cell has 16 sixteenths as a chunk has 16 cells, so the same clipping serves. */
        const ashlar_box portion = ashlari_box_in_chunk(layer, cell);
        if (!shape_fills(ashlari_collider_shape(filter, material), &portion, axis)) return false;
    }
    return true;
}

bool ashlari_collider_solids_fill(ashlari_collider_solids *solids,
                                  const ashlari_collider_filter *filter, const ashlar_box *layer,
                                  int axis) {
    ASHLARI_ASSERT(layer->min[axis] == layer->max[axis]);
    ASHLARI_ASSERT(layer->min[axis] >= 0 && layer->max[axis] < 256);
    ashlari_collider_solids_find(solids, filter);
    const ashlar_box cells = ashlari_box_coarsen(layer, 4);
    const uint32_t span = ashlari_bit_span(cells.min[0], cells.max[0]);
    for (int32_t z = cells.min[2]; z <= cells.max[2]; z++) {
        for (int32_t row = cells.min[1] + 16 * z; row <= cells.max[1] + 16 * z; row++) {
            const uint32_t no_cubes = span & ~(uint32_t)solids->cubes.rows[row];
            if (!no_cubes) continue;
            if (!solids->has_shapes || !shapes_fill(solids, filter, layer, axis, row, no_cubes))
                return false;
        }
    }
    return true;
}

uint8_t ashlari_collider_buried_faces(ashlari_collider_neighborhood *neighborhood,
                                      const ashlar_box *box) {
    uint32_t buried = 0;
    ASHLARI_UNROLL
    for (int face = 0; face < 6; face++) {
        const int axis = face / 2;
        ashlar_box layer = ashlari_collider_face_layer(box, face);
        ashlari_collider_solids *solids =
            layer.min[axis] & ~255 ? &neighborhood->neighbors[face] : &neighborhood->own;
        layer.min[axis] = layer.max[axis] &= 255;
        buried |=
            (uint32_t)ashlari_collider_solids_fill(solids, &neighborhood->filter, &layer, axis)
            << face;
    }
    return (uint8_t)buried;
}

/* Whether `mask` has every cell of `cells`. It tests a 16x16 slice at a time, without branching on
 * the bits. */
ASHLARI_INLINE bool mask_covers(const ashlari_mask *mask, const ashlar_box *cells) {
    ASHLARI_ASSERT(cells->min[1] >= 0 && cells->max[1] < 16 && cells->min[2] >= 0 &&
                   cells->max[2] < 16);
    /* The 16 entries from index 16 - y on are a mask of the rows from y on. */
    static const uint16_t step[32] = {
        0,      0,      0,      0,      0,      0,      0,      0,      0,      0,      0,
        0,      0,      0,      0,      0,      0xFFFF, 0xFFFF, 0xFFFF, 0xFFFF, 0xFFFF, 0xFFFF,
        0xFFFF, 0xFFFF, 0xFFFF, 0xFFFF, 0xFFFF, 0xFFFF, 0xFFFF, 0xFFFF, 0xFFFF, 0xFFFF};
    uint64_t common[4] = {UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX};
    for (int32_t z = cells->min[2]; z <= cells->max[2]; z++) {
        for (int32_t word = 0; word < 4; word++)
            common[word] &= ashlari_load64(&mask->rows[16 * z + 4 * word]);
    }
    uint64_t missing = 0;
    for (int32_t word = 0; word < 4; word++) {
        const uint64_t from_first_row = ashlari_load64(&step[16 - cells->min[1] + 4 * word]);
        const uint64_t past_last_row = ashlari_load64(&step[15 - cells->max[1] + 4 * word]);
        missing |= from_first_row & ~past_last_row & ~common[word];
    }
    return !(missing & ashlari_bit_span(cells->min[0], cells->max[0]) * 0x0001000100010001U);
}

uint8_t ashlari_collider_buried_cube_faces(ashlari_collider_neighborhood *neighborhood,
                                           const ashlar_box *cells) {
    uint32_t buried = 0;
    bool shapes_near = false;
    ASHLARI_UNROLL
    for (int face = 0; face < 6; face++) {
        const int axis = face / 2;
        ashlar_box layer = ashlari_collider_face_layer(cells, face);
        ashlari_collider_solids *solids =
            layer.min[axis] & ~15 ? &neighborhood->neighbors[face] : &neighborhood->own;
        layer.min[axis] = layer.max[axis] &= 15;
        if (!solids->found) ashlari_collider_solids_find(solids, &neighborhood->filter);
        buried |= (uint32_t)mask_covers(&solids->cubes, &layer) << face;
        shapes_near |= solids->has_shapes;
    }
    if (!shapes_near) return (uint8_t)buried;
    const ashlar_box sixteenths = ashlari_box_refine(cells, 4);
    return ashlari_collider_buried_faces(neighborhood, &sixteenths);
}
