#include "sandbox/game/blocks.h"

#include "sandbox/engine/view.h"

#include <stdio.h>

static ashlar_material cube(const char *name, uint32_t rgba, uint32_t texture) {
    ashlar_material m = {.struct_size = sizeof m};
    snprintf(m.name, sizeof m.name, "%s", name);
    for (int i = 0; i < 4; i++) m.color[i] = (uint8_t)(rgba >> (24 - 8 * i));
    for (int face = 0; face < 6; face++) m.textures[face] = texture;
    return m;
}

static ashlar_material with_box(ashlar_material m, ashlar_material_box box) {
    m.boxes[m.box_count++] = box;
    return m;
}

static ashlar_material in_pass(ashlar_material m, ashlar_pass pass) {
    m.pass = pass;
    return m;
}

static ashlar_material slab(const char *name, uint32_t rgba, uint32_t texture) {
    return with_box(cube(name, rgba, texture), (ashlar_material_box){{0, 0, 0}, {16, 8, 16}});
}

static ashlar_material stairs(const char *name, uint32_t rgba, uint32_t texture) {
    return with_box(slab(name, rgba, texture), (ashlar_material_box){{8, 8, 0}, {16, 16, 16}});
}

/* Raycasts hit a flower, but bodies pass through it. */
static ashlar_material flower(const char *name, uint32_t rgba) {
    ashlar_material m = cube(name, rgba, TEXTURE_FLOWER);
    m.layers = ASHLAR_LAYER_RAY;
    m = with_box(m, (ashlar_material_box){{7, 0, 7}, {8, 6, 8}});
    return with_box(m, (ashlar_material_box){{6, 6, 6}, {9, 8, 9}});
}

void blocks_define(ashlar_edit *edit) {
    ashlar_material table[] = {
        [STONE] = cube("stone", 0x8A8A8EFF, TEXTURE_GRAIN),
        [SOIL] = cube("soil", 0x7D5F43FF, TEXTURE_GRAIN),
        [GRASS] = cube("grass", 0x70A046FF, TEXTURE_TURF),
        [SAND] = cube("sand", 0xD6C594FF, TEXTURE_GRAIN),
        [SNOW] = cube("snow", 0xE6EBF2FF, TEXTURE_PLAIN),
        [ORE] = cube("ore", 0x4FB3B0FF, TEXTURE_FOLIAGE),
        [WATER] = in_pass(cube("water", 0x1C6CB0C0, TEXTURE_RIPPLES), ASHLAR_PASS_LIQUID),
        [LOG] = cube("log", 0x664A30FF, TEXTURE_BARK),
        [LEAVES] = cube("leaves", 0x5A9438FF, TEXTURE_FOLIAGE),
        [NEEDLES] = cube("needles", 0x387048FF, TEXTURE_FOLIAGE),
        [POPPY] = flower("poppy", 0xE0483AFF),
        [DAISY] = flower("daisy", 0xF5E9A8FF),
        [PLANKS] = cube("planks", 0xB58D58FF, TEXTURE_BOARDS),
        [BRICKS] = cube("bricks", 0xA8A398FF, TEXTURE_BRICKS),
        [PLASTER] = cube("plaster", 0xFFF0D0FF, TEXTURE_PLAIN),
        [GLASS] = in_pass(cube("glass", 0xA8D8F050, TEXTURE_PANE), ASHLAR_PASS_TRANSLUCENT),
        [SLAB] = slab("slab", 0xA8A398FF, TEXTURE_BRICKS),
        [DOOR] = with_box(cube("door", 0x3E6E8CFF, TEXTURE_BARK),
                          (ashlar_material_box){{0, 0, 6}, {16, 16, 9}})};
    table[GRASS].textures[ASHLAR_FACE_POS_Y] = TEXTURE_GRAIN;
    table[WATER].nav_flags = ASHLAR_NAV_SWIM;
    for (int id = STONE; id <= DOOR; id++)
        ashlar_edit_set_material(edit, (ashlar_material_id)id, &table[id]);

    const ashlar_material steps = stairs("stairs", 0xB58D58FF, TEXTURE_BOARDS);
    const ashlar_material roof = stairs("roof", 0xB85440FF, TEXTURE_BRICKS);
    ashlar_edit_set_rotated_materials(edit, STAIRS, 4, &steps);
    ashlar_edit_set_rotated_materials(edit, ROOF, 4, &roof);
}
