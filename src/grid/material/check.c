/* Checking a caller's material, and putting it in canonical form. */
#include "base/error.h"
#include "base/sized.h"
#include "grid/material/definition.h"

#include <float.h>
#include <math.h>
#include <string.h>

static ashlar_layers default_layers(const ashlar_material *material) {
    if (material->pass == ASHLAR_PASS_LIQUID) return ASHLAR_LAYER_LIQUID;
    if (material->model_quad_count && !material->box_count && !material->collision_box_count)
        return ASHLAR_LAYER_RAY;
    if (material->pass == ASHLAR_PASS_OPAQUE) return ASHLARI_OPAQUE_LAYERS;
    if (material->pass == ASHLAR_PASS_NONE) return ASHLAR_LAYER_BODY;
    return ASHLAR_LAYER_RAY | ASHLAR_LAYER_BODY;
}

static const char *find_value_fault(const ashlar_material *material) {
    if (material->pass > ASHLAR_PASS_NONE) return "its pass is not an ASHLAR_PASS value";
    if (!ashlari_layers_are_valid(material->layers)) return "it sets a reserved layer";
    if (material->nav_flags & ~(uint32_t)(ASHLAR_NAV_SWIM | ASHLAR_NAV_CLIMB))
        return "it sets an unknown navigation flag";
    if (material->flags & ~(uint32_t)ASHLAR_MATERIAL_CUSTOM) return "it sets an unknown flag";
    if (!(material->nav_cost >= 0 && material->nav_cost <= FLT_MAX))
        return "its navigation cost is negative or not finite";
    for (int color = 0; color < 3; color++) {
        if (material->emission[color] > ASHLARI_MAX_LIGHT_LEVEL) return "its emission is above 15";
    }
    if (material->opacity > ASHLARI_MAX_LIGHT_LEVEL && material->opacity != ASHLAR_OPACITY_NONE)
        return "its opacity is above 15, and is not ASHLAR_OPACITY_NONE";
    if (material->variant >= ASHLARI_VARIANTS) return "its variant is above 23";
    for (int face = 0; face < 6; face++) {
        if (material->texture_turns[face] > 3) return "a texture has more than 3 quarter turns";
    }
    return NULL;
}

static bool are_in_range(const ashlar_material_box *boxes, uint32_t count, const uint8_t max[3]) {
    for (const ashlar_material_box *box = boxes; box < boxes + count; box++) {
        for (int axis = 0; axis < 3; axis++) {
            if (box->min[axis] >= 16 || box->min[axis] >= box->max[axis] ||
                box->max[axis] > max[axis])
                return false;
        }
    }
    return true;
}

static const char *find_box_fault(const ashlar_material *material, ashlar_up up) {
    uint8_t max[3] = {16, 16, 16};
    if (material->box_count > ASHLAR_MAX_MATERIAL_BOXES) return "it has more than 32 boxes";
    if (!are_in_range(material->boxes, material->box_count, max))
        return "a box is empty or leaves the cell (0 <= min < max <= 16)";
    if (material->collision_box_count > ASHLAR_MAX_MATERIAL_BOXES)
        return "it has more than 32 collision boxes";
    max[up == ASHLAR_UP_Z ? 2 : 1] = ASHLAR_MAX_COLLISION_HEIGHT;
    if (!are_in_range(material->collision_boxes, material->collision_box_count, max))
        return "a collision box is empty or out of range (min < max <= 16, or min < 16 and max "
               "<= 24 on the up axis)";
    return NULL;
}

static const char *find_quad_fault(const ashlar_model_quad *quad) {
    if (quad->hidden_by >> 6) return "a quad of its model is hidden by a face above 5";
    if (quad->flags & ~ASHLAR_MODEL_TWO_SIDED || quad->reserved)
        return "a quad of its model sets an unknown flag or a reserved field";
    for (int corner = 0; corner < 4; corner++) {
        for (int axis = 0; axis < 3; axis++) {
            if (!(quad->corners[corner][axis] >= -0.5F && quad->corners[corner][axis] <= 1.5F))
                return "a corner of its model is out of range (-0.5 to 1.5, in cells)";
        }
        if (!isfinite(quad->uv[corner][0]) || !isfinite(quad->uv[corner][1]))
            return "a texture coordinate of its model is not finite";
    }
    float normal[3];
    return ashlari_quad_normal(quad->corners, normal) ? NULL : "a quad of its model has no area";
}

static const char *find_model_fault(const ashlar_material *material) {
    if (material->model_quad_count == 0) return NULL;
    if (material->model_quad_count > ASHLAR_MAX_MODEL_QUADS)
        return "its model has more than 256 quads";
    if (!material->model) return "its model has quads, but is NULL";
    if (material->pass == ASHLAR_PASS_NONE || material->flags & ASHLAR_MATERIAL_CUSTOM)
        return "it has a model, but is invisible or custom";
    const char *fault = NULL;
    for (uint32_t i = 0; i < material->model_quad_count && !fault; i++)
        fault = find_quad_fault(&material->model[i]);
    return fault;
}

static const char *find_liquid_fault(const ashlar_material *material) {
    const bool is_cube =
        ashlari_material_is_cube(material) && !(material->flags & ASHLAR_MATERIAL_CUSTOM);
    if (material->liquid_level > 16) return "its liquid level is above 16";
    if (material->liquid_level &&
        (material->pass != ASHLAR_PASS_LIQUID || !is_cube || material->collision_box_count))
        return "only a liquid with no boxes or model can have a level";
    if (material->liquid == ASHLAR_AIR) return NULL;
    if (material->liquid == ASHLAR_UNKNOWN) return "it stands in ASHLAR_UNKNOWN";
    if (material->pass == ASHLAR_PASS_LIQUID || (material->pass == ASHLAR_PASS_OPAQUE && is_cube))
        return "neither a liquid nor an opaque cube can stand in a liquid";
    return NULL;
}

static void clear_from(ashlar_material_box *boxes, uint32_t count) {
    memset(boxes + count, 0, (ASHLAR_MAX_MATERIAL_BOXES - count) * sizeof *boxes);
}

ashlar_status ashlari_material_read(const ashlar_material *given, ashlar_material_id id,
                                    ashlar_up up, ashlar_material *out_material,
                                    ashlar_error *error) {
    ashlar_material *material = out_material;
    if (!given || !ASHLARI_READ_SIZED(ashlar_material, material, given))
        return ashlari_material_fail(error, id, "", "it is NULL, or its struct_size is wrong");
    if (!memchr(material->name, 0, sizeof material->name))
        return ashlari_material_fail(error, id, "", "its name has no NUL");
    const char *fault = find_value_fault(material);
    if (!fault) fault = find_box_fault(material, up);
    if (!fault) fault = find_model_fault(material);
    if (!fault) fault = find_liquid_fault(material);
    if (fault) return ashlari_material_fail(error, id, material->name, fault);

    material->struct_size = sizeof *material;
    if (material->layers == 0) material->layers = default_layers(material);
    if (material->nav_cost == 0) material->nav_cost = 1;
    /* Zero the unused bytes, so that equal materials compare equal with memcmp(). */
    const size_t length = strlen(material->name);
    memset(material->name + length, 0, sizeof material->name - length);
    clear_from(material->boxes, material->box_count);
    clear_from(material->collision_boxes, material->collision_box_count);
    if (material->model_quad_count == 0) material->model = NULL;
    return ASHLAR_OK;
}

ashlar_status ashlari_material_fail(ashlar_error *error, ashlar_material_id id, const char *name,
                                    const char *fault) {
    return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT, "invalid material %u%s%s%s: %s", (unsigned)id,
                        *name ? " \"" : "", name, *name ? "\"" : "", fault);
}
