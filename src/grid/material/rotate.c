/* Rotated variants of a material.
 *
 * A rotation of the cube is kept as the face that each face goes to. A face also stands for the
 * direction of its normal, so that is all it takes to rotate boxes, points and textures. */
#include "base/assertion.h"
#include "grid/material/definition.h"

#include <stdio.h>
#include <string.h>

typedef struct rotation {
    uint8_t faces[6];
} rotation;

/* Adds the quarter turn that takes the positive direction of axis `from` to that of `to`. */
static void add_turn(rotation *by, uint32_t from, uint32_t to) {
    for (int face = 0; face < 6; face++) {
        const uint32_t axis = by->faces[face] / 2;
        const uint32_t side = by->faces[face] & 1;
        if (axis == from) by->faces[face] = (uint8_t)(2 * to + side);
        if (axis == to) by->faces[face] = (uint8_t)(2 * from + 1 - side);
    }
}

static rotation rotation_of(ashlar_up up, uint32_t variant) {
    ASHLARI_ASSERT(variant < ASHLARI_VARIANTS);
    rotation by = {{0, 1, 2, 3, 4, 5}};
    const uint32_t vertical = up == ASHLAR_UP_Z ? 2 : 1;
    for (uint32_t i = 0; i < variant % 4; i++)
        add_turn(&by, (vertical + 1) % 3, (vertical + 2) % 3);
    const uint32_t tilt = variant / 4;
    const uint32_t quarters[6] = {0, 2, 1, 3, 1, 3};
    for (uint32_t i = 0; i < quarters[tilt]; i++)
        add_turn(&by, vertical, tilt < 4 ? 0 : 3 - vertical);
    return by;
}

void ashlari_variant_turns(ashlar_up up, uint32_t variant, uint8_t out_turns[6]) {
    const rotation by = rotation_of(up, variant);
    for (uint32_t face = 0; face < 6; face++) {
        const uint32_t to = by.faces[face];
        const uint32_t u =
            by.faces[ashlari_texture_direction(face, ashlari_upright_turn(up, face), 0)];
        uint8_t turn = 0;
        while (ashlari_texture_direction(to, ashlari_upright_turn(up, to) + turn, 0) != u) turn++;
        ASHLARI_ASSERT(turn < 4);
        out_turns[to] = turn;
    }
}

/* The variant that is `first` followed by `then`. */
static uint8_t compose(ashlar_up up, uint32_t first, const rotation *then) {
    rotation both = rotation_of(up, first);
    for (int face = 0; face < 6; face++) both.faces[face] = then->faces[both.faces[face]];
    for (uint8_t variant = 0;; variant++) {
        const rotation candidate = rotation_of(up, variant);
        if (memcmp(&candidate, &both, sizeof both) == 0) return variant;
    }
}

/* What rises above the cell is kept only if it still points up afterwards. */
static ashlar_material_box rotate_box(const ashlar_material_box *box, const rotation *by) {
    ashlar_material_box result;
    for (int axis = 0; axis < 3; axis++) {
        const int to = by->faces[2 * axis + 1];
        const uint8_t max = box->max[axis] > 16 && to != 2 * axis + 1 ? 16 : box->max[axis];
        result.min[to / 2] = to & 1 ? box->min[axis] : (uint8_t)(16 - max);
        result.max[to / 2] = to & 1 ? max : (uint8_t)(16 - box->min[axis]);
    }
    return result;
}

/* Adding zero makes -0 into 0, so that equal models have equal bytes. */
static ashlar_model_quad rotate_quad(const ashlar_model_quad *quad, const rotation *by) {
    ashlar_model_quad result = {.texture = quad->texture, .flags = quad->flags};
    for (int corner = 0; corner < 4; corner++) {
        for (int axis = 0; axis < 3; axis++) {
            const int to = by->faces[2 * axis + 1];
            const float at = quad->corners[corner][axis];
            result.corners[corner][to / 2] = to & 1 ? at + 0.0F : 1 - at;
        }
        for (int i = 0; i < 2; i++) result.uv[corner][i] = quad->uv[corner][i] + 0.0F;
    }
    for (int face = 0; face < 6; face++)
        result.hidden_by |= (uint8_t)((quad->hidden_by >> face & 1) << by->faces[face]);
    return result;
}

bool ashlari_material_rotate(const ashlar_material *material, ashlar_up up, uint32_t variant,
                             ashlar_material *out_material, ashlar_model_quad *out_model) {
    const rotation by = rotation_of(up, variant);
    *out_material = *material;
    for (uint32_t i = 0; i < material->box_count; i++)
        out_material->boxes[i] = rotate_box(&material->boxes[i], &by);
    for (uint32_t i = 0; i < material->collision_box_count; i++)
        out_material->collision_boxes[i] = rotate_box(&material->collision_boxes[i], &by);
    for (uint32_t i = 0; i < material->model_quad_count; i++)
        out_model[i] = rotate_quad(&material->model[i], &by);
    if (material->model_quad_count) out_material->model = out_model;
    for (int face = 0; face < 6; face++) {
        out_material->textures[by.faces[face]] = material->textures[face];
        out_material->texture_turns[by.faces[face]] = material->texture_turns[face];
    }
    if (variant == 0) return true;
    out_material->variant = compose(up, material->variant, &by);
    const size_t capacity = sizeof out_material->name;
    return !material->name[0] || (size_t)snprintf(out_material->name, capacity, "%s#%u",
                                                  material->name, (unsigned)variant) < capacity;
}
