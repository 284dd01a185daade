/* Edits of the material table. */
#include "base/error.h"
#include "world/edit/edit.h"
#include "world/state/world.h"

static ashlar_status define_variant(ashlar_edit *edit, ashlar_material_id first, uint32_t variant,
                                    const ashlar_material *material, ashlar_model_quad *scratch) {
    const ashlar_up up = ashlari_edit_up(edit);
    ashlar_material rotated;
    if (!ashlari_material_rotate(material, up, variant, &rotated, scratch)) {
        return ashlari_edit_fail(edit, ASHLAR_ERROR_LIMIT,
                                 "the name \"%s\" leaves no room for a variant's number",
                                 material->name);
    }
    /* Rounding can flatten a quad of the model that had barely any area. */
    const ashlar_material_id id = (ashlar_material_id)(first + variant);
    ashlar_material checked;
    ASHLARI_TRY(ashlari_material_read(&rotated, id, up, &checked, &edit->state->error));
    return ashlari_edit_fail_on(
        edit, ashlari_materials_define(&edit->root->materials, id, &checked, up,
                                       edit->world->root->materials->version + 1));
}

static ashlar_status define_variants(ashlar_edit *edit, ashlar_material_id first, uint32_t count,
                                     const ashlar_material *given) {
    if (first == ASHLAR_AIR || first + count - 1 > ASHLAR_LAST_MATERIAL) {
        return ashlari_edit_fail(edit, ASHLAR_ERROR_ARGUMENT, "material ids run from 1 to %d",
                                 ASHLAR_LAST_MATERIAL);
    }
    ashlar_material material;
    ASHLARI_TRY(
        ashlari_material_read(given, first, ashlari_edit_up(edit), &material, &edit->state->error));
    /* The first half is a copy of the model, which may belong to a definition that is about to be
     * replaced. The second is for each variant's. */
    const size_t size = material.model_quad_count * sizeof *material.model;
    ashlar_model_quad *quads = size ? ashlari_allocate(ashlari_edit_heap(edit), 2 * size) : NULL;
    if (size && !quads) return ashlari_edit_fail_on(edit, ASHLAR_ERROR_MEMORY);
    if (size) material.model = memcpy(quads, material.model, size);
    ashlar_status status = ASHLAR_OK;
    for (uint32_t i = 0; i < count && status == ASHLAR_OK; i++)
        status = define_variant(edit, first, i, &material,
                                quads ? quads + material.model_quad_count : NULL);
    ashlari_free(ashlari_edit_heap(edit), quads, 2 * size);
    return status;
}

ashlar_status ashlar_edit_set_material(ashlar_edit *edit, ashlar_material_id id,
                                       const ashlar_material *material) {
    ASHLARI_TRY(ashlari_edit_check(edit));
    return define_variants(edit, id, 1, material);
}

ashlar_status ashlar_edit_set_rotated_materials(ashlar_edit *edit, ashlar_material_id first,
                                                uint32_t count, const ashlar_material *material) {
    ASHLARI_TRY(ashlari_edit_check(edit));
    if (count != 4 && count != 24)
        return ashlari_edit_reject(edit, __func__, "count is neither 4 nor 24");
    return define_variants(edit, first, count, material);
}
