/* Culling and shading the quads of models. */
#include "base/error.h"
#include "grid/material/normals.h"
#include "mesh/blocks/free.h"

typedef struct model_cell {
    const ashlari_free_chunk *chunk;
    ashlari_cell_shading shading;
    ashlar_material_id material;
    const ashlari_definition *definition;
    ashlari_point_shade own_shade; /* For the quads that take the light of their cell. */
} model_cell;

/* Which of `faces` a neighbour covers. Smooth ground fills only a part of its cells, so it covers
 * none. */
static uint32_t find_covered(const model_cell *cell, uint32_t faces, bool ground_is_smooth) {
    const ashlar_halo *halo = cell->chunk->halo;
    uint32_t covered = 0;
    for (; faces; faces &= faces - 1) {
        const int face = (int)ashlari_lowest_bit(faces);
        const ashlar_material_id other = ashlari_material_beyond(halo, cell->shading.at, face);
        if (ground_is_smooth && ashlari_traits_of(halo->materials, other)->opaque_cube) continue;
        covered |= (uint32_t)ashlari_hides_face(halo->materials, other, cell->material, face)
                   << face;
    }
    return covered;
}

/* A quad that looks along an axis is shaded as a facet is. Any other, and all of a lamp, takes the
 * light of its cell: a plant would look wrong with one bright side and one dark. */
static int face_to_shade(const model_cell *cell, const ashlar_model_quad *quad,
                         const float normal[3]) {
    if (quad->flags & ASHLAR_MODEL_TWO_SIDED || cell->definition->features & ASHLARI_HAS_EMITTERS)
        return ASHLAR_FACE_NONE;
    for (int axis = 0; axis < 3; axis++) {
        if (normal[axis] == 1 || normal[axis] == -1) return 2 * axis + (normal[axis] > 0);
    }
    return ASHLAR_FACE_NONE;
}

static ashlar_status add_quad(ashlari_free_geometry *geometry, model_cell *cell, uint32_t index) {
    const ashlar_model_quad *quad = &cell->definition->material.model[index];
    ashlari_polygon polygon;
    polygon.count = 4;
    polygon.texture = quad->texture;
    polygon.material = cell->material;
    polygon.pass = cell->definition->material.pass;
    memcpy(polygon.normal, ashlari_model_normal(cell->definition, index), sizeof polygon.normal);
    memcpy(polygon.uv, quad->uv, sizeof quad->uv);
    const int face = face_to_shade(cell, quad, polygon.normal);
    for (int i = 0; i < 4; i++) {
        ashlari_place_point(cell->chunk, cell->shading.at, quad->corners[i], polygon.corners[i]);
        polygon.shades[i] = face == ASHLAR_FACE_NONE
                                ? cell->own_shade
                                : ashlari_shade_point(&cell->shading, face, quad->corners[i]);
    }
    ASHLARI_TRY(ashlari_add_polygon(geometry, &polygon, false));
    return quad->flags & ASHLAR_MODEL_TWO_SIDED ? ashlari_add_polygon(geometry, &polygon, true)
                                                : ASHLAR_OK;
}

static ashlar_status add_model(ashlari_free_geometry *geometry, model_cell *cell) {
    const ashlar_model_quad *quads = cell->definition->material.model;
    const uint32_t count = cell->definition->material.model_quad_count;
    uint32_t named = 0;
    for (uint32_t i = 0; i < count; i++) named |= quads[i].hidden_by;
    const uint32_t covered =
        find_covered(cell, named, ashlari_mesher_is_smooth(geometry->options->mesher));
    for (uint32_t i = 0; i < count; i++) {
        if (!quads[i].hidden_by || quads[i].hidden_by & ~covered)
            ASHLARI_TRY(add_quad(geometry, cell, i));
    }
    return ASHLAR_OK;
}

/* Counts only the quads that nothing can hide, so that it never takes more than is needed. */
static ashlar_status reserve_models(ashlari_free_geometry *geometry, const ashlar_halo *halo,
                                    const ashlari_mask *cells) {
    const ashlari_view view = ashlari_halo_view(halo, 0, 0, 0);
    size_t counts[ASHLAR_MESH_PASSES] = {0};
    for (uint32_t row = 0; row < 256; row += 4) {
        for (uint64_t bits = ashlari_load64(cells->rows + row); bits; bits &= bits - 1) {
            const ashlar_material_id id =
                ashlari_view_material(view, 16 * row + ashlari_lowest_bit(bits));
            const ashlar_material *material =
                &ashlari_traits_of(halo->materials, id)->definition->material;
            for (uint32_t i = 0; i < material->model_quad_count; i++) {
                const ashlar_model_quad *quad = &material->model[i];
                if (!quad->hidden_by)
                    counts[material->pass] += quad->flags & ASHLAR_MODEL_TWO_SIDED ? 2 : 1;
            }
        }
    }
    return ashlari_reserve_quads(geometry, counts);
}

ashlar_status ashlari_add_models(ashlari_free_geometry *geometry, const ashlari_free_chunk *chunk) {
    const ashlar_halo *halo = chunk->halo;
    ashlari_mask cells;
    if (!ashlari_select_features(chunk, ASHLARI_HAS_MODELS, &cells)) return ASHLAR_OK;
    ASHLARI_TRY(reserve_models(geometry, halo, &cells));
    for (uint32_t row = 0; row < 256; row += 4) {
        for (uint64_t bits = ashlari_load64(cells.rows + row); bits; bits &= bits - 1) {
            const int32_t index = (int32_t)(16 * row + ashlari_lowest_bit(bits));
            const int32_t at[3] = {index & 15, index >> 4 & 15, index >> 8};
            model_cell cell;
            cell.chunk = chunk;
            cell.material = ashlari_material_around(halo, at);
            cell.definition = ashlari_traits_of(halo->materials, cell.material)->definition;
            ashlari_cell_shading_open(&cell.shading, halo, geometry->options->flags, at);
            cell.own_shade =
                ashlari_shade_point(&cell.shading, ASHLAR_FACE_NONE, (const float[3]){0});
            ASHLARI_TRY(add_model(geometry, &cell));
        }
    }
    return ASHLAR_OK;
}
