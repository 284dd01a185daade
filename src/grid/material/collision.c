/* Working out a material's collision shape from its fields. */
#include "grid/material/collision.h"

#include <math.h>
#include <string.h>

static const ashlar_material_box cube = {{0, 0, 0}, {16, 16, 16}};

bool ashlari_is_whole_cell(const ashlar_material_box *boxes, uint32_t count) {
    return count == 0 || (count == 1 && !memcmp(boxes, &cube, sizeof cube));
}

/* The smallest box of whole sixteenths that holds the part of a model inside its cell. A flat model
 * gets a thickness of one. */
static ashlar_material_box bounds_of(const ashlar_material *material) {
    ashlar_material_box bounds;
    for (int axis = 0; axis < 3; axis++) {
        float low = 15;
        float high = 1;
        for (uint32_t i = 0; i < 4U * material->model_quad_count; i++) {
            const float at = 16 * material->model[i / 4].corners[i % 4][axis];
            if (at < low) low = at;
            if (at > high) high = at;
        }
        bounds.min[axis] = low < 0 ? 0 : (uint8_t)floor((double)low);
        bounds.max[axis] = high > 16 ? 16 : (uint8_t)ceil((double)high);
        if (bounds.max[axis] == bounds.min[axis]) bounds.max[axis]++;
    }
    return bounds;
}

static void choose_boxes(const ashlar_material *material, ashlari_collision *collision) {
    const bool has_own = material->collision_box_count > 0;
    const uint32_t count = has_own ? material->collision_box_count : material->box_count;
    collision->boxes[0] = material->model_quad_count ? bounds_of(material) : cube;
    memcpy(collision->boxes, has_own ? material->collision_boxes : material->boxes,
           count * sizeof collision->boxes[0]);
    collision->box_count = (uint8_t)(count ? count : 1);
    for (uint32_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            const int overhang = collision->boxes[i].max[axis] - 16;
            if (overhang > collision->overhang) collision->overhang = (uint8_t)overhang;
        }
    }
}

void ashlari_collision_resolve(const ashlar_material *material, const ashlar_material *liquid,
                               ashlari_collision *out_collision) {
    const ashlar_layers real_layers = ~(ashlar_layers)ASHLAR_LAYER_NONE;
    *out_collision = (ashlari_collision){.layers = material->layers & real_layers};
    choose_boxes(material, out_collision);
    if (material->liquid_level % 16 != 0 && material->collision_box_count == 0) {
        liquid = material;
        out_collision->layers = 0;
    }
    if (liquid) {
        out_collision->liquid_layers = liquid->layers & real_layers;
        out_collision->level = liquid->liquid_level ? liquid->liquid_level : 16;
    } else if (ashlari_is_whole_cell(out_collision->boxes, out_collision->box_count)) {
        out_collision->box_count = 0;
    }
}
