#include "support/block_set.h"

#include <string.h>

enum { WATER_GROUP = 7, CUTOUT = ASHLAR_PASS_CUTOUT, LIQUID = ASHLAR_PASS_LIQUID };

static const ashlar_model_quad CROSS[2] = {{.corners = {{0.125F, 0, 0.125F},
                                                        {0.875F, 0, 0.875F},
                                                        {0.875F, 0.75F, 0.875F},
                                                        {0.125F, 0.75F, 0.125F}},
                                            .uv = {{0, 1}, {1, 1}, {1, 0}, {0, 0}},
                                            .texture = 300,
                                            .flags = ASHLAR_MODEL_TWO_SIDED},
                                           {.corners = {{0.125F, 0, 0.875F},
                                                        {0.875F, 0, 0.125F},
                                                        {0.875F, 0.75F, 0.125F},
                                                        {0.125F, 0.75F, 0.875F}},
                                            .uv = {{0, 1}, {1, 1}, {1, 0}, {0, 0}},
                                            .texture = 301,
                                            .flags = ASHLAR_MODEL_TWO_SIDED}};

static const ashlar_model_quad RUG[2] = {
    {.corners = {{0, 0.0625F, 0}, {0, 0.0625F, 1}, {1, 0.0625F, 1}, {1, 0.0625F, 0}},
     .uv = {{0, 0}, {0, 1}, {1, 1}, {1, 0}},
     .texture = 5},
    {.corners = {{0, 0, 0}, {1, 0, 0}, {1, 0, 1}, {0, 0, 1}},
     .uv = {{0, 0}, {1, 0}, {1, 1}, {0, 1}},
     .texture = 6,
     .hidden_by = 1 << ASHLAR_FACE_NEG_Y}};

static const ashlar_material SET[SET_WET_STAIR + 1] = {
    {.name = "rock"},
    {.name = "pane", .pass = ASHLAR_PASS_TRANSLUCENT},
    {.name = "kelp", .pass = CUTOUT, .liquid = SET_WATER, .model_quad_count = 2, .model = CROSS},
    {.name = "sea",
     .pass = LIQUID,
     .cull_group = WATER_GROUP,
     .liquid_level = 14,
     .opacity = 2,
     .textures = {40, 41, 42, 43, 44, 45}},
    {.name = "stream", .pass = LIQUID, .cull_group = WATER_GROUP, .liquid_level = 9},
    {.name = "trickle", .pass = LIQUID, .cull_group = WATER_GROUP, .liquid_level = 2},
    {.name = "deep", .pass = LIQUID, .cull_group = WATER_GROUP},
    {.name = "magma", .pass = LIQUID, .liquid_level = 12, .emission = {15, 7, 1}},
    {.name = "flower", .pass = CUTOUT, .model_quad_count = 2, .model = CROSS},
    {.name = "rug", .model_quad_count = 2, .model = RUG},
    {.name = "wet slab", .liquid = SET_WATER, .box_count = 1, .boxes = {{{0, 0, 0}, {16, 8, 16}}}},
    {.name = "wet leaves", .pass = CUTOUT, .liquid = SET_FULL_WATER},
    {.name = "fence",
     .box_count = 1,
     .boxes = {{{6, 0, 6}, {10, 16, 10}}},
     .collision_box_count = 1,
     .collision_boxes = {{{6, 0, 6}, {10, 24, 10}}},
     .opacity = ASHLAR_OPACITY_NONE,
     .texture_turns = {1, 0, 2, 0, 3, 0}},
    {.name = "wet stair",
     .liquid = SET_WATER,
     .box_count = 2,
     .boxes = {{{0, 0, 0}, {16, 8, 16}}, {{8, 8, 0}, {16, 16, 16}}}}};

static ashlar_material_box stand_box(ashlar_material_box box, ashlar_up up) {
    ashlar_material_box result;
    for (int axis = 0; axis < 3; axis++) {
        result.min[set_axis(up, axis)] = box.min[axis];
        result.max[set_axis(up, axis)] = box.max[axis];
    }
    return result;
}

static ashlar_model_quad stand_quad(const ashlar_model_quad *quad, ashlar_up up) {
    ashlar_model_quad result = *quad;
    result.hidden_by = 0;
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < 4; i++) result.corners[i][set_axis(up, axis)] = quad->corners[i][axis];
        result.hidden_by |= (quad->hidden_by >> 2 * axis & 3) << 2 * set_axis(up, axis);
    }
    return result;
}

void define_block_set(ashlar_world *world, ashlar_material_id first) {
    const ashlar_up up = world_info(world).up;
    ashlar_edit *edit = begin_edit(world);
    for (int i = 0; i <= SET_WET_STAIR; i++) {
        ashlar_material material = SET[i];
        ashlar_model_quad model[2];
        material.struct_size = sizeof material;
        if (material.liquid) material.liquid += first;
        for (int k = 0; k < 2; k++) {
            material.boxes[k] = stand_box(material.boxes[k], up);
            material.collision_boxes[k] = stand_box(material.collision_boxes[k], up);
            if (material.model) model[k] = stand_quad(&SET[i].model[k], up);
        }
        if (material.model) material.model = model;
        assert_ok(i == SET_WET_STAIR
                      ? ashlar_edit_set_rotated_materials(edit, first + i, 4, &material)
                      : ashlar_edit_set_material(edit, first + i, &material));
    }
    commit_edit(edit);
}

bool materials_match(const ashlar_material *a, const ashlar_material *b) {
    ashlar_material other = *b;
    other.model = a->model;
    other.liquid = b->liquid ? a->liquid : 0;
    /* NOLINTBEGIN(bugprone-suspicious-memory-comparison,cert-*): equal bits are meant. */
    return memcmp(a, &other, sizeof other) == 0 && !a->liquid == !b->liquid &&
           (!a->model || memcmp(a->model, b->model, a->model_quad_count * sizeof *a->model) == 0);
    /* NOLINTEND(bugprone-suspicious-memory-comparison,cert-*) */
}
