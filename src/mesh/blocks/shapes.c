/* Culling and shading the facets of partial shapes, and listing custom cells. */
#include "mesh/blocks/shapes.h"

#include "base/error.h"
#include "mesh/blocks/kernel/cull.h"
#include "mesh/buffers/corners.h"

/* A cell with a partial shape. */
typedef struct shaped_cell {
    const ashlar_halo *halo;
    ashlari_block_draft *draft;
    int32_t at[3];
    ashlar_material_id material;
    bool sampled;
    uint16_t samples[27]; /* Of the 3^3 cells around it, x fastest; valid if `sampled`. */
} shaped_cell;

static uint8_t light_at(const ashlar_halo *halo, uint32_t flags, const int32_t at[3]) {
    if (!(flags & ASHLAR_MESH_LIGHT)) return ASHLARI_FULL_LIGHT;
    return ashlari_channel_get(
        ashlari_view_extra(ashlari_view_around(halo, at), ASHLAR_CHANNEL_LIGHT),
        ashlari_cell_index(at));
}

static bool is_opaque_at(const ashlar_halo *halo, const int32_t at[3]) {
    return ashlari_traits_of(halo->materials, ashlari_material_around(halo, at))->look ==
           ASHLARI_LOOK_OPAQUE;
}

static void take_samples(shaped_cell *cell) {
    for (int i = 0; i < 27; i++) {
        const int32_t at[3] = {cell->at[0] + i % 3 - 1, cell->at[1] + i / 3 % 3 - 1,
                               cell->at[2] + i / 9 - 1};
        cell->samples[i] = is_opaque_at(cell->halo, at)
                               ? 0
                               : ASHLARI_OPEN | light_at(cell->halo, cell->draft->info.flags, at);
    }
    cell->sampled = true;
}

/* Interpolates bilinearly between the values at the four corners of a cell's face. `u` and `v` are
 * in sixteenths, along the face's first and last edges. */
static int blend(const int values[4], int u, int v) {
    ASHLARI_ASSERT(u >= 0 && u <= 16 && v >= 0 && v <= 16);
    return ((values[0] * (16 - u) + values[1] * u) * (16 - v) +
            (values[3] * (16 - u) + values[2] * u) * v + 128) /
           256;
}

/* Shades a whole face of the cell as a cube's would be, and interpolates that at the rectangle's
 * corners. A rectangle on the cell's boundary is lit from the neighbour in front of it, and any
 * other from the cell itself. */
static ashlar_shade shade_rectangle(shaped_cell *cell, const ashlari_rectangle *rectangle) {
    static const int strides[3] = {1, 3, 9};
    if (!cell->sampled) take_samples(cell);
    const int face = rectangle->face;
    const int first = ashlari_first_edge_axis(face);
    const int last = ashlari_last_edge_axis(face);
    const ashlar_material_box *box = &rectangle->box;
    const int depth = box->min[face / 2];
    const uint16_t *front = cell->samples + 13 + strides[face / 2] * ((depth == 16) - (depth == 0));
    ASHLARI_ASSERT(front[0] & ASHLARI_OPEN);
    int lights[4];
    int occlusions[4];
    for (int corner = 0; corner < 4; corner++) {
        const int a =
            ashlari_corner_is_high(face, corner, first) ? strides[first] : -strides[first];
        const int b = ashlari_corner_is_high(face, corner, last) ? strides[last] : -strides[last];
        const int sides = front[a] + front[b];
        const int sum = front[0] + sides + (sides ? front[a + b] : 0);
        lights[corner] = ashlari_mean_light((uint16_t)sum);
        occlusions[corner] =
            cell->draft->info.flags & ASHLAR_MESH_OCCLUSION ? 4 - (sum >> ASHLARI_OPEN_SHIFT) : 0;
    }
    ashlar_shade shade = {0};
    int darker_from_first = 0;
    for (int corner = 0; corner < 4; corner++) {
        const int u =
            ashlari_corner_is_high(face, corner, first) ? box->max[first] : box->min[first];
        const int v = ashlari_corner_is_high(face, corner, last) ? box->max[last] : box->min[last];
        const int occlusion = blend(occlusions, u, v);
        ASHLARI_ASSERT(occlusion >= 0 && occlusion <= 3);
        shade.light[corner] = (uint8_t)blend(lights, u, v);
        shade.occlusion |= (uint8_t)(occlusion << 2 * corner);
        darker_from_first +=
            (occlusion * ASHLARI_OPEN - shade.light[corner]) * (corner & 1 ? -1 : 1);
    }
    shade.diagonal = darker_from_first > 0;
    return shade;
}

static void grow_bounds(ashlar_mesh_info *info, const int32_t at[3],
                        const ashlar_material_box *box) {
    for (int axis = 0; axis < 3; axis++) {
        ASHLARI_ASSERT(box->min[axis] <= box->max[axis] && box->max[axis] <= 16);
        const float low = (float)(16 * at[axis] + box->min[axis]) / 16;
        const float high = (float)(16 * at[axis] + box->max[axis]) / 16;
        if (low < info->bounds_min[axis]) info->bounds_min[axis] = low;
        if (high > info->bounds_max[axis]) info->bounds_max[axis] = high;
    }
}

static ashlar_status add_facets(shaped_cell *cell, const ashlari_rectangle *rectangles,
                                size_t count) {
    ashlari_block_draft *draft = cell->draft;
    ashlari_array *facets =
        &draft->facets[ashlari_traits_of(cell->halo->materials, cell->material)->pass];
    ASHLARI_TRY(ashlari_array_reserve(facets, count));
    for (const ashlari_rectangle *from = rectangles; from < rectangles + count; from++) {
        ((ashlar_facet *)facets->items)[facets->count++] =
            (ashlar_facet){{(uint8_t)cell->at[0], (uint8_t)cell->at[1], (uint8_t)cell->at[2]},
                           from->face,
                           from->box,
                           cell->material,
                           draft->info.flags & ASHLARI_MESH_SHADED ? shade_rectangle(cell, from)
                                                                   : ASHLARI_NO_SHADE};
        grow_bounds(&draft->info, cell->at, &from->box);
    }
    return ASHLAR_OK;
}

/* Adds the facets of one side of a shape. `exposed` is where the shape touches that side; whatever
 * the neighbour covers is removed from it. */
static ashlar_status add_side(shaped_cell *cell, int face, ashlari_stencil exposed) {
    const ashlari_material_table *materials = cell->halo->materials;
    int32_t beyond[3] = {cell->at[0], cell->at[1], cell->at[2]};
    beyond[face / 2] += face & 1 ? 1 : -1;
    const ashlar_material_id other = ashlari_material_around(cell->halo, beyond);
    if (ashlari_hides(materials, other, cell->material)) {
        const ashlari_traits *traits = ashlari_traits_of(materials, other);
        if (traits->look != ASHLARI_LOOK_SHAPE) return ASHLAR_OK;
        const ashlari_stencil *cover = &ashlari_outline_of(traits)->sides[face ^ 1];
        for (int row = 0; row < 16; row++) exposed.rows[row] &= (uint16_t)~cover->rows[row];
    }
    ashlari_rectangle rectangles[ASHLARI_MAX_STENCIL_RECTANGLES];
    return add_facets(cell, rectangles,
                      ashlari_stencil_cut(exposed, face, face & 1 ? 16 : 0, rectangles));
}

static ashlar_status add_shape(shaped_cell *cell, const ashlari_outline *outline) {
    for (int face = 0; face < 6; face++) ASHLARI_TRY(add_side(cell, face, outline->sides[face]));
    return add_facets(cell, outline->inner, outline->inner_count);
}

static ashlar_status add_custom(const ashlar_halo *halo, ashlari_block_draft *draft,
                                const int32_t at[3], ashlar_material_id material) {
    ashlar_custom_cell custom = {.cell = {(uint8_t)at[0], (uint8_t)at[1], (uint8_t)at[2]},
                                 .material = material,
                                 .light = light_at(halo, draft->info.flags, at)};
    for (int face = 0; face < 6; face++) {
        int32_t beyond[3] = {at[0], at[1], at[2]};
        beyond[face / 2] += face & 1 ? 1 : -1;
        if (!is_opaque_at(halo, beyond)) custom.open_faces |= (uint8_t)(1 << face);
    }
    grow_bounds(&draft->info, at, &(ashlar_material_box){{0, 0, 0}, {16, 16, 16}});
    return ashlari_array_push(&draft->customs, &custom);
}

static bool is_shape_or_custom(const void *materials, ashlar_material_id material) {
    return ashlari_traits_of(materials, material)->look & ASHLARI_LOOKS_PER_CELL;
}

ashlar_status ashlari_draft_shapes(const ashlar_halo *halo, ashlari_block_draft *draft) {
    const ashlari_view view = ashlari_halo_view(halo, 0, 0, 0);
    ashlari_mask mask;
    ashlari_view_select(view, is_shape_or_custom, halo->materials, &mask);
    for (uint32_t row = 0; row < 256; row += 4) {
        for (uint64_t bits = ashlari_load64(mask.rows + row); bits; bits &= bits - 1) {
            const uint32_t index = 16 * row + ashlari_lowest_bit(bits);
            shaped_cell cell = {
                .halo = halo,
                .draft = draft,
                .at = {(int32_t)(index & 15), (int32_t)(index >> 4 & 15), (int32_t)(index >> 8)},
                .material = ashlari_view_material(view, index)};
            const ashlari_traits *traits = ashlari_traits_of(halo->materials, cell.material);
            ASHLARI_TRY(traits->look == ASHLARI_LOOK_SHAPE
                            ? add_shape(&cell, ashlari_outline_of(traits))
                            : add_custom(halo, draft, cell.at, cell.material));
        }
    }
    return ASHLAR_OK;
}
