/* Working out what follows from a material's fields. */
#include "grid/material/definition.h"

#include "base/assertion.h"

#include <math.h>
#include <string.h>

/* Twice the area, in square cells, below which rounding would decide a quad's normal. */
#define MIN_QUAD_AREA 1e-9

bool ashlari_quad_normal(const float corners[4][3], float out_normal[3]) {
    double diagonals[2][3];
    for (int axis = 0; axis < 3; axis++) {
        diagonals[0][axis] = (double)corners[2][axis] - (double)corners[0][axis];
        diagonals[1][axis] = (double)corners[3][axis] - (double)corners[1][axis];
    }
    double cross[3];
    double squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int u = (axis + 1) % 3;
        const int v = (axis + 2) % 3;
        cross[axis] = diagonals[0][u] * diagonals[1][v] - diagonals[0][v] * diagonals[1][u];
        squared += cross[axis] * cross[axis];
    }
    const double length = sqrt(squared);
    const bool has_area = length >= MIN_QUAD_AREA;
    for (int axis = 0; axis < 3; axis++)
        out_normal[axis] = has_area ? (float)(cross[axis] / length + 0.0) : 0;
    return has_area;
}

bool ashlari_material_is_cube(const ashlar_material *material) {
    return material->model_quad_count == 0 &&
           ashlari_is_whole_cell(material->boxes, material->box_count);
}

bool ashlari_is_liquid(const ashlari_definition *definition) {
    return definition &&
           (definition->look == 1 << ASHLAR_PASS_LIQUID || definition->material.liquid_level > 0);
}

bool ashlari_materials_are_equal(const ashlar_material *a, const ashlar_material *b) {
    /* NOLINTBEGIN(bugprone-suspicious-memory-comparison,cert-*): no float is NaN or -0. */
    return memcmp(a, b, offsetof(ashlar_material, model)) == 0 &&
           (a->model_quad_count == 0 ||
            memcmp(a->model, b->model, a->model_quad_count * sizeof *a->model) == 0);
    /* NOLINTEND(bugprone-suspicious-memory-comparison,cert-*) */
}

uint8_t ashlari_material_look(const ashlar_material *material) {
    if (material->flags & ASHLAR_MATERIAL_CUSTOM) return ASHLARI_LOOK_CUSTOM;
    if (material->liquid_level || (material->model_quad_count && !material->box_count) ||
        (material->pass == ASHLAR_PASS_NONE && material->liquid))
        return ASHLARI_LOOK_FREE;
    return material->pass == ASHLAR_PASS_NONE || ashlari_material_is_cube(material)
               ? (uint8_t)(1 << material->pass)
               : ASHLARI_LOOK_SHAPE;
}

bool ashlari_material_is_liquid(const ashlar_material *material) {
    return ashlari_material_look(material) == 1 << ASHLAR_PASS_LIQUID || material->liquid_level > 0;
}

static uint8_t opacity_of(const ashlari_definition *definition) {
    const ashlar_material *material = &definition->material;
    if (material->opacity) return material->opacity & ASHLARI_MAX_LIGHT_LEVEL;
    if (definition->look == ASHLARI_LOOK_OPAQUE) return ASHLARI_MAX_LIGHT_LEVEL;
    const uint8_t own =
        material->pass == ASHLAR_PASS_LIQUID || definition->look == 1 << ASHLAR_PASS_CUTOUT;
    return definition->liquid && definition->liquid->opacity > own ? definition->liquid->opacity
                                                                   : own;
}

static void resolve_light(ashlari_definition *definition) {
    definition->opacity = opacity_of(definition);
    for (int color = 0; color < 3; color++) {
        const uint8_t own = definition->material.emission[color];
        const uint8_t around = definition->liquid ? definition->liquid->emission[color] : 0;
        definition->emission[color] = own > around ? own : around;
        if (definition->emission[color]) definition->features |= ASHLARI_HAS_EMITTERS;
    }
}

static void resolve_turns(ashlari_definition *definition) {
    uint8_t turns[6] = {0};
    if (definition->material.variant)
        ashlari_variant_turns(definition->up, definition->material.variant, turns);
    for (int face = 0; face < 6; face++) {
        definition->texture_turns[face] =
            (turns[face] + definition->material.texture_turns[face]) & 3;
        if (definition->texture_turns[face]) definition->features |= ASHLARI_HAS_TURNS;
    }
}

static void drop_definition(void *object) {
    ashlari_release(((const ashlari_definition *)object)->liquid);
}

ashlari_definition *ashlari_definition_create(ashlari_heap *heap, const ashlar_material *material,
                                              ashlar_up up, const ashlari_definition *liquid) {
    ASHLARI_ASSERT(!liquid || (material->liquid && ashlari_is_liquid(liquid)));
    const uint8_t look = ashlari_material_look(material);
    const size_t outline_size =
        look == ASHLARI_LOOK_SHAPE ? ashlari_outline_trace(material, NULL) : 0;
    const size_t align = _Alignof(ashlar_model_quad);
    const size_t model_at = sizeof(ashlari_definition) + (outline_size + align - 1) / align * align;
    const size_t model_size = material->model_quad_count * sizeof *material->model;
    const size_t normals_size = material->model_quad_count * sizeof(float[3]);
    ashlari_definition *definition =
        ashlari_object_create(heap, model_at + model_size + normals_size, drop_definition);
    if (!definition) return NULL;
    definition->material = *material;
    if (outline_size) ashlari_outline_trace(material, (ashlari_outline *)(void *)(definition + 1));
    if (model_size)
        definition->material.model =
            memcpy((char *)definition + model_at, material->model, model_size);
    /* As normals.h reads them. */
    float *normals = (float *)(void *)((char *)definition + model_at + model_size);
    for (size_t i = 0; i < material->model_quad_count; i++)
        (void)ashlari_quad_normal(material->model[i].corners, normals + 3 * i);
    ashlari_retain(liquid);
    definition->liquid = liquid;
    definition->up = up;
    definition->look = look;
    definition->features = 0;
    if (model_size) definition->features |= ASHLARI_HAS_MODELS;
    if (liquid) definition->features |= ASHLARI_HAS_WATERLOGGED;
    if ((liquid ? &liquid->material : material)->liquid_level)
        definition->features |= ASHLARI_HAS_LEVELS;
    ashlari_collision_resolve(material, liquid ? &liquid->material : NULL, &definition->collision);
    if (definition->collision.overhang) definition->features |= ASHLARI_HAS_TALL_BOXES;
    resolve_light(definition);
    resolve_turns(definition);
    return definition;
}
