#include "collide/jumble.h"

#include <stdlib.h>
#include <string.h>

static const ashlar_material usual_materials[FIRST_ORE + 1] = {
    [ASHLAR_AIR] = {.layers = ASHLAR_LAYER_NONE},
    [GLASS] = {.pass = ASHLAR_PASS_TRANSLUCENT, .layers = ASHLAR_LAYER_RAY | ASHLAR_LAYER_BODY},
    [WATER] = {.pass = ASHLAR_PASS_LIQUID, .layers = ASHLAR_LAYER_LIQUID},
    [FORCE_FIELD] = {.layers = FIELD_LAYER},
    [SLAB] = {.box_count = 1, .boxes = {{{0, 0, 0}, {16, 8, 16}}}},
    [WOODEN_SLAB] = {.box_count = 1, .boxes = {{{0, 0, 0}, {16, 8, 16}}}},
    [TOP_SLAB] = {.box_count = 1, .boxes = {{{0, 8, 0}, {16, 16, 16}}}},
    [STAIR] = {.box_count = 2, .boxes = {{{8, 8, 0}, {16, 16, 16}}, {{0, 0, 0}, {16, 8, 16}}}},
    [PLATE] = {.box_count = 1, .boxes = {{{0, 0, 0}, {16, 1, 16}}}},
    [POST] = {.box_count = 1, .boxes = {{{6, 0, 6}, {10, 16, 10}}}},
    [HALVES] = {.box_count = 2, .boxes = {{{0, 0, 0}, {16, 16, 5}}, {{0, 0, 5}, {16, 16, 16}}}},
};

static void shape_randomly(ashlar_material *material, test_random *random) {
    material->box_count = (uint32_t)random_int(random, 1, 4);
    for (uint32_t i = 0; i < material->box_count; i++) {
        ashlar_material_box *box = &material->boxes[i];
        for (int axis = 0; axis < 3; axis++) {
            box->min[axis] = (uint8_t)(random_int(random, 0, 1) ? 0 : random_int(random, 0, 15));
            box->max[axis] =
                (uint8_t)(random_int(random, 0, 1) ? 16
                                                   : random_int(random, box->min[axis] + 1, 16));
        }
    }
}

void jumble_init(jumble *scene, test_random *random, const int32_t first_chunk[3],
                 ashlar_material_id outside, const ashlar_world_options *options) {
    scene->world = new_world(options);
    scene->dense = model_create(first_chunk, ASHLAR_AIR);
    scene->dense->outside = outside;
    memcpy(scene->materials, usual_materials, sizeof usual_materials);
    shape_randomly(&scene->materials[ODD_BOXES], random);

    ashlar_edit *edit = begin_edit(scene->world);
    if (outside != ASHLAR_UNKNOWN) ashlar_edit_add_background(edit, NULL, outside);
    for (int id = STONE; id <= FIRST_ORE; id++) {
        ashlar_material *material = &scene->materials[id];
        material->struct_size = sizeof *material;
        if (!material->layers)
            material->layers = ASHLAR_LAYER_RAY | ASHLAR_LAYER_SIGHT | ASHLAR_LAYER_BODY;
        if (id != FIRST_ORE) ashlar_edit_set_material(edit, (ashlar_material_id)id, material);
    }
    commit_edit(edit);
}

void jumble_destroy(jumble *scene) {
    ashlar_world_destroy(scene->world);
    free(scene->dense);
}

ashlar_material_id jumble_random_material(test_random *random) {
    return (ashlar_material_id)random_int(random, STONE, FIRST_ORE);
}

void jumble_fill(jumble *scene, const ashlar_box *cells, ashlar_material_id material) {
    EACH_POINT (cell, cells) *model_at(scene->dense, cell) = material;
}

void jumble_scatter(jumble *scene, test_random *random, const ashlar_box *cells, int32_t percent) {
    EACH_POINT (cell, cells) {
        if (random_int(random, 0, 99) < percent)
            *model_at(scene->dense, cell) = jumble_random_material(random);
    }
}

void jumble_forget(jumble *scene, const int32_t chunk[3]) {
    ashlar_box cells;
    for (int axis = 0; axis < 3; axis++) {
        cells.min[axis] = 16 * chunk[axis];
        cells.max[axis] = 16 * chunk[axis] + 15;
    }
    jumble_fill(scene, &cells, ASHLAR_UNKNOWN);
}

ashlar_snapshot *jumble_publish(jumble *scene) {
    model *dense = scene->dense;
    ashlar_edit *edit = begin_edit(scene->world);
    ashlar_edit_load_box(edit, &dense->chunks, ASHLAR_AIR);
    ashlar_edit_write_cells(edit, &dense->cells, dense->materials, NULL);
    EACH_POINT (at, &dense->chunks) {
        if (model_get(dense, AT(16 * at[0], 16 * at[1], 16 * at[2])) == ASHLAR_UNKNOWN)
            ashlar_edit_unload(edit, BOX(at[0], at[1], at[2], at[0], at[1], at[2]));
    }
    commit_edit(edit);
    return take_snapshot(scene->world);
}

uint32_t jumble_boxes(const jumble *scene, ashlar_material_id material, ashlar_layers layers,
                      const ashlar_material_box **out_boxes) {
    static const ashlar_material_box cube = {{0, 0, 0}, {16, 16, 16}};
    const ashlar_material *entry = &scene->materials[material < FIRST_ORE ? material : FIRST_ORE];
    *out_boxes = entry->box_count ? entry->boxes : &cube;
    if (material == ASHLAR_UNKNOWN) return 1;
    if (material == ASHLAR_AIR || !(entry->layers & layers)) return 0;
    return entry->box_count ? entry->box_count : 1;
}
