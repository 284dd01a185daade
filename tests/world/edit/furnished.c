#include "world/edit/furnished.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const ashlar_box room = {{-ROOM, -ROOM, -ROOM}, {ROOM - 1, ROOM - 1, ROOM - 1}};
static const ashlar_material_box cube = {{0, 0, 0}, {16, 16, 16}};
static const ashlar_material_box lower_half = {{0, 0, 0}, {16, 8, 16}};

static bool holds(const ashlar_box *box, const int32_t cell[3]) {
    for (int axis = 0; axis < 3; axis++) {
        if (cell[axis] < box->min[axis] || cell[axis] > box->max[axis]) return false;
    }
    return true;
}

static size_t index_of(const int32_t cell[3]) {
    const int32_t index =
        cell[0] + ROOM + 2 * ROOM * (cell[1] + ROOM + 2 * ROOM * (cell[2] + ROOM));
    return (size_t)index;
}

ashlar_world *furnished_new_world(ashlar_simd simd) {
    ashlar_world *world =
        new_air_world(SIZED(ashlar_world_options, .simd = simd, .artifacts = MESH_AND_COLLIDER));
    set_material(world, GLASS, SIZED(ashlar_material, .pass = ASHLAR_PASS_TRANSLUCENT));
    set_material(world, SLAB, SIZED(ashlar_material, .box_count = 1, .boxes = {lower_half}));
    return world;
}

furnished *furnished_create(uint64_t seed, ashlar_simd simd) {
    furnished *scene = calloc(1, sizeof *scene);
    assert_non_null(scene);
    scene->random.state = seed;
    scene->world = furnished_new_world(simd);
    return scene;
}

void furnished_destroy(furnished *scene) {
    ashlar_world_destroy(scene->world);
    free(scene);
}

/* Counted in `steps` to a cell. */
static ashlar_box random_box(test_random *random, int32_t steps, int32_t longest) {
    ashlar_box box;
    for (int axis = 0; axis < 3; axis++) {
        const int32_t extra = random_int(random, 0, longest * steps - 1);
        box.min[axis] = random_int(random, -ROOM * steps, ROOM * steps - 1 - extra);
        box.max[axis] = box.min[axis] + extra;
    }
    return box;
}

static ashlar_overlay random_overlay(test_random *random) {
    ashlar_overlay overlay = {.struct_size = sizeof overlay};
    if (random_int(random, 0, 1)) {
        overlay.kind = ASHLAR_OVERLAY_CELLS;
        overlay.material = (ashlar_material_id)(random_int(random, 0, WOOD + 2) % (WOOD + 1));
        overlay.cells = random_box(random, 1, overlay.material == ASHLAR_AIR ? 14 : 7);
        return overlay;
    }
    const int32_t steps = random_int(random, 0, 2) ? 16 : 1;
    const ashlar_box box = random_box(random, steps, 6);
    overlay.kind = ASHLAR_OVERLAY_OBJECT;
    overlay.material = (ashlar_material_id)random_int(random, STONE, WOOD);
    for (int axis = 0; axis < 3; axis++) {
        overlay.min[axis] = (double)box.min[axis] / steps;
        overlay.max[axis] = (double)(box.max[axis] + 1) / steps;
    }
    return overlay;
}

static void change_overlay(furnished *scene, ashlar_edit *edit, size_t i) {
    const int32_t choice = random_int(&scene->random, 0, 7);
    if (!scene->ids[i]) {
        scene->overlays[i] = random_overlay(&scene->random);
        ashlar_edit_add_overlay(edit, &scene->overlays[i], &scene->ids[i]);
    } else if (choice == 0) {
        ashlar_edit_remove_overlay(edit, scene->ids[i]);
        scene->ids[i] = 0;
    } else if (choice <= 2) {
        if (choice == 1) scene->overlays[i] = random_overlay(&scene->random);
        if (choice == 2) scene->overlays[i].flags ^= ASHLAR_OVERLAY_OFF;
        ashlar_edit_set_overlay(edit, scene->ids[i], &scene->overlays[i]);
    }
}

void furnished_change(furnished *scene) {
    ashlar_edit *edit = begin_edit(scene->world);
    for (size_t i = 0; i < FURNITURE; i++) change_overlay(scene, edit, i);
    for (int32_t n = random_int(&scene->random, 0, 3); n > 0; n--) {
        const ashlar_box cells = random_box(&scene->random, 1, 7);
        const ashlar_material_id material = (ashlar_material_id)random_int(&scene->random, 0, WOOD);
        ashlar_edit_fill_box(edit, &cells, material);
        EACH_POINT (cell, &cells) scene->stored[index_of(cell)] = material;
    }
    commit_edit(edit);
}

void furnished_ignore_some(furnished *scene) {
    scene->ignored_count = (size_t)random_int(&scene->random, 0, COUNT_OF(scene->ignored));
    for (size_t i = 0; i < scene->ignored_count; i++)
        scene->ignored[i] = scene->ids[random_int(&scene->random, 0, FURNITURE - 1)];
}

static bool counts(const furnished *scene, size_t i, ashlar_overlay_kind kind) {
    for (size_t k = 0; k < scene->ignored_count; k++) {
        if (scene->ignored[k] == scene->ids[i]) return false;
    }
    return scene->ids[i] && scene->overlays[i].kind == kind && !scene->overlays[i].flags;
}

ashlar_material_id furnished_cell(const furnished *scene, const int32_t cell[3],
                                  ashlar_overlay_id *out_door) {
    ashlar_material_id material = holds(&room, cell) ? scene->stored[index_of(cell)] : ASHLAR_AIR;
    ashlar_overlay_id latest = 0;
    for (size_t i = 0; i < FURNITURE; i++) {
        if (scene->ids[i] < latest || !holds(&scene->overlays[i].cells, cell) ||
            !counts(scene, i, ASHLAR_OVERLAY_CELLS))
            continue;
        latest = scene->ids[i];
        material = scene->overlays[i].material;
    }
    if (out_door) *out_door = latest;
    return material;
}

static void add_part(furnished *scene, ashlar_layers layers, const int32_t cell[3], part solid) {
    if (solid.material == ASHLAR_AIR || (solid.material == GLASS && layers == ASHLAR_LAYER_SIGHT))
        return;
    assert_true(scene->part_count < COUNT_OF(scene->parts));
    memcpy(solid.cell, cell, sizeof solid.cell);
    scene->parts[scene->part_count++] = solid;
}

static void add_object(furnished *scene, ashlar_layers layers, size_t i) {
    const ashlar_overlay *object = &scene->overlays[i];
    ashlar_box cells;
    for (int axis = 0; axis < 3; axis++) {
        cells.min[axis] = (int32_t)floor(object->min[axis]);
        cells.max[axis] = (int32_t)ceil(object->max[axis]) - 1;
    }
    EACH_POINT (cell, &cells) {
        part solid = {.material = object->material, .overlay = scene->ids[i], .of_object = true};
        for (int axis = 0; axis < 3; axis++) {
            solid.box.min[axis] = (uint8_t)(16 * fmax(object->min[axis] - cell[axis], 0));
            solid.box.max[axis] = (uint8_t)(16 * fmin(object->max[axis] - cell[axis], 1));
        }
        add_part(scene, layers, cell, solid);
    }
}

void furnished_list_parts(furnished *scene, ashlar_layers layers) {
    scene->part_count = 0;
    EACH_POINT (cell, &room) {
        part solid = {0};
        solid.material = furnished_cell(scene, cell, &solid.overlay);
        solid.box = solid.material == SLAB ? lower_half : cube;
        add_part(scene, layers, cell, solid);
    }
    for (size_t i = 0; i < FURNITURE; i++) {
        if (counts(scene, i, ASHLAR_OVERLAY_OBJECT)) add_object(scene, layers, i);
    }
}
