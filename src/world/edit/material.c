/* Edits of the material table. */
#include "base/error.h"
#include "world/edit/edit.h"
#include "world/state/world.h"

static ashlar_status define_variants(ashlar_edit *edit, ashlar_material_id first, uint32_t count,
                                     const ashlar_material *given) {
    if (first == ASHLAR_AIR || first + count - 1 > ASHLAR_LAST_MATERIAL) {
        return ashlari_edit_fail(edit, ASHLAR_ERROR_ARGUMENT, "material ids run from 1 to %d",
                                 ASHLAR_LAST_MATERIAL);
    }
    ashlar_material material;
    ASHLARI_TRY(ashlari_material_read(given, &material, &edit->state->error));
    for (uint32_t i = 0; i < count; i++) {
        ashlar_material variant;
        if (!ashlari_material_rotate(&material, ashlari_edit_up(edit), i, &variant)) {
            return ashlari_edit_fail(edit, ASHLAR_ERROR_LIMIT,
                                     "the name \"%s\" leaves no room for a variant's number",
                                     material.name);
        }
        ASHLARI_TRY(ashlari_edit_fail_on(
            edit, ashlari_materials_define(&edit->root->materials, (ashlar_material_id)(first + i),
                                           &variant, edit->world->root->materials->version + 1)));
    }
    return ASHLAR_OK;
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
