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
           ashlari_traits_of(filter->materials, material)->box_count == 0 &&
           !(filter->skips_ground && ashlari_is_ground(filter->materials, material));
}

static bool is_no_cube(const void *user, ashlar_material_id material) {
    return !is_cube(user, material);
}

static bool is_shape(const void *user, ashlar_material_id material) {
    const ashlari_collider_filter *filter = user;
    return is_solid(user, material) &&
           ashlari_traits_of(filter->materials, material)->box_count > 0;
}

static bool has_boxes(const void *user, ashlar_material_id material) {
    return is_cube(user, material) || is_shape(user, material);
}

bool ashlari_collider_any_solid(const ashlari_collider_filter *filter, ashlari_view view) {
    /* An object is a box even if it is made of ground. */
    const bool cells_decide = filter->skips_ground && !ashlari_view_patch(view);
    return ashlari_view_any(view, cells_decide ? has_boxes : is_solid, filter);
}

bool ashlari_collider_all_cubes(const ashlari_collider_filter *filter, ashlari_view view) {
    return !ashlari_view_any(view, is_no_cube, filter);
}

/* Makes a cube of each cell that a solid liquid fills to the top. */
static void find_full_liquids(ashlari_collider_solids *solids,
                              const ashlari_collider_filter *filter) {
    const uint32_t up_stride = 1U << 4 * ashlari_vertical(filter->up);
    for (uint32_t row = 0; row < 256; row++) {
        for (uint32_t bits = solids->shapes.rows[row]; bits; bits &= bits - 1) {
            const uint32_t index = 16 * row + ashlari_lowest_bit(bits);
            const ashlar_material_id material = ashlari_view_material(solids->view, index);
            if (ashlari_collider_shape_of(filter, material, true).count == 0) continue;
            const ashlar_material_id above =
                index / up_stride % 16 == 15
                    ? ashlari_view_material(solids->above, index - 15 * up_stride)
                    : ashlari_view_material(solids->view, index + up_stride);
            if (ashlari_liquid_height(filter->materials, material, above) == 16)
                solids->cubes.rows[row] |= (uint16_t)(1U << index % 16);
        }
    }
}

void ashlari_collider_solids_find(ashlari_collider_solids *solids,
                                  const ashlari_collider_filter *filter) {
    if (solids->found) return;
    solids->found = true;
    ashlari_view_select(solids->view, is_cube, filter, &solids->cubes);
    solids->has_shapes = ashlari_view_any(solids->view, is_shape, filter);
    if (!solids->has_shapes) return;
    ashlari_view_select(solids->view, is_shape, filter, &solids->shapes);
    if (ashlari_collider_meets_liquids(filter)) find_full_liquids(solids, filter);
}

/* One cell's part of a layer, in sixteenths from that cell's corner, and how much of it is full. */
typedef struct coverage {
    ashlar_box layer;
    int axis;
    uint32_t filled[16];
} coverage;

/* Adds the boxes of a partial shape, which lies `depth` cells below. */
static void cover_with_shape(coverage *part, const ashlari_collider_solids *solids,
                             const ashlari_collider_filter *filter, const int32_t cell[3],
                             int32_t depth) {
    const int up = ashlari_vertical(filter->up);
    int32_t at[3] = {cell[0], cell[1], cell[2]};
    at[up] -= depth;
    if (at[up] & ~15 || !ashlari_mask_get(&solids->shapes, ashlari_cell_index(at))) return;
    const ashlar_material_id material = ashlari_view_material(solids->view, ashlari_cell_index(at));
    const int along = (part->axis + 1) % 3;
    const int across = (part->axis + 2) % 3;
    for (int of_liquid = 0; of_liquid < 2; of_liquid++) {
        const ashlari_collider_shape shape = ashlari_collider_shape_of(filter, material, of_liquid);
        for (uint32_t i = 0; i < shape.count; i++) {
            const ashlar_material_box *box = ashlari_collider_shape_box(&shape, i);
            ashlar_box solid = {{box->min[0], box->min[1], box->min[2]},
                                {box->max[0] - 1, box->max[1] - 1, box->max[2] - 1}};
            solid.min[up] -= 16 * depth;
            solid.max[up] -= 16 * depth;
            solid = ashlari_box_intersection(&solid, &part->layer);
            if (ashlari_box_is_empty(&solid)) continue;
            for (int32_t row = solid.min[across]; row <= solid.max[across]; row++)
                part->filled[row] |= ashlari_bit_span(solid.min[along], solid.max[along]);
        }
    }
}

/* Whether partial shapes fill one cell's part of `layer`. */
static bool shapes_fill(const ashlari_collider_solids *solids,
                        const ashlari_collider_filter *filter, const ashlar_box *layer, int axis,
                        const int32_t cell[3]) {
    ASHLARI_ASSERT(solids->found && solids->has_shapes);
    /* A cell has 16 sixteenths as a chunk has 16 cells, so the same clipping serves. */
    coverage part = {ashlari_box_in_chunk(layer, cell), axis, {0}};
    cover_with_shape(&part, solids, filter, cell, 0);
    if (filter->overhang) cover_with_shape(&part, solids, filter, cell, 1);
    const int along = (axis + 1) % 3;
    const int across = (axis + 2) % 3;
    uint32_t open = 0;
    for (int32_t row = part.layer.min[across]; row <= part.layer.max[across]; row++)
        open |= ~part.filled[row];
    return !(open & ashlari_bit_span(part.layer.min[along], part.layer.max[along]));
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
        for (int32_t y = cells.min[1]; y <= cells.max[1]; y++) {
            const uint32_t cubes = (y | z) < 16 ? solids->cubes.rows[y + 16 * z] : 0;
            for (uint32_t rest = span & ~cubes; rest; rest &= rest - 1) {
                const int32_t cell[3] = {(int32_t)ashlari_lowest_bit(rest), y, z};
                if (!solids->has_shapes || !shapes_fill(solids, filter, layer, axis, cell))
                    return false;
            }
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
