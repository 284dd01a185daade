/* Culling and shading the facets of partial shapes, and listing custom cells. */
#include "mesh/blocks/shapes.h"

#include "base/error.h"
#include "mesh/blocks/kernel/cull.h"
#include "mesh/blocks/shading.h"

/* A cell with a partial shape. */
typedef struct shaped_cell {
    const ashlar_halo *halo;
    ashlari_block_draft *draft;
    int32_t at[3];
    ashlar_material_id material;
    ashlari_cell_shading shading;
} shaped_cell;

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
    const uint32_t pass = ashlari_traits_of(cell->halo->materials, cell->material)->pass;
    ashlari_array *facets = &draft->facets[pass];
    ASHLARI_TRY(ashlari_array_reserve(facets, count));
    for (const ashlari_rectangle *from = rectangles; from < rectangles + count; from++) {
        ashlar_vertex_light lights[4];
        const ashlar_shade shade = draft->info.flags & ASHLARI_MESH_SHADED
                                       ? ashlari_shade_rectangle(&cell->shading, from, lights)
                                       : ASHLARI_NO_SHADE;
        if (draft->info.flags & ASHLAR_MESH_WORLD_LIGHT)
            ASHLARI_TRY(ashlari_array_push(&draft->facet_lights[pass], lights));
        ((ashlar_facet *)facets->items)[facets->count++] =
            (ashlar_facet){{(uint8_t)cell->at[0], (uint8_t)cell->at[1], (uint8_t)cell->at[2]},
                           from->face,
                           from->box,
                           cell->material,
                           shade};
        grow_bounds(&draft->info, cell->at, &from->box);
    }
    return ASHLAR_OK;
}

/* Adds the facets of one side of a shape. `exposed` is where the shape touches that side; whatever
 * the neighbour covers is removed from it. */
static ashlar_status add_side(shaped_cell *cell, int face, ashlari_stencil exposed) {
    const ashlari_material_table *materials = cell->halo->materials;
    const ashlar_material_id other = ashlari_material_beyond(cell->halo, cell->at, face);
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
    const ashlar_vertex_light light = ashlari_cell_light(halo, draft->info.flags, at);
    if (draft->info.flags & ASHLAR_MESH_WORLD_LIGHT)
        ASHLARI_TRY(ashlari_array_push(&draft->custom_lights, &light));
    ashlar_custom_cell custom = {.cell = {(uint8_t)at[0], (uint8_t)at[1], (uint8_t)at[2]},
                                 .material = material,
                                 .light = ashlari_brightest(light)};
    for (int face = 0; face < 6; face++) {
        int32_t beyond[3] = {at[0], at[1], at[2]};
        beyond[face / 2] += face & 1 ? 1 : -1;
        if (!ashlari_is_opaque_around(halo, beyond)) custom.open_faces |= (uint8_t)(1 << face);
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
            shaped_cell cell; /* No initialiser, which would clear all its samples. */
            cell.halo = halo;
            cell.draft = draft;
            for (int axis = 0; axis < 3; axis++) cell.at[axis] = (int32_t)(index >> 4 * axis & 15);
            cell.material = ashlari_view_material(view, index);
            ashlari_cell_shading_open(&cell.shading, halo, draft->info.flags, cell.at);
            const ashlari_traits *traits = ashlari_traits_of(halo->materials, cell.material);
            ASHLARI_TRY(traits->look == ASHLARI_LOOK_SHAPE
                            ? add_shape(&cell, ashlari_outline_of(traits))
                            : add_custom(halo, draft, cell.at, cell.material));
        }
    }
    return ASHLAR_OK;
}
