#include "sandbox/game/blocks.h"

#include "sandbox/engine/textures.h"

#include <stdio.h>

#define BOX(x0, y0, z0, x1, y1, z1) ((ashlar_material_box){{x0, y0, z0}, {x1, y1, z1}})

/* Two quads that cross on the cell's diagonals. */
#define CROSS(picture)                                                                             \
    {                                                                                              \
        {{{0.1F, 0, 0.1F}, {0.9F, 0, 0.9F}, {0.9F, 1, 0.9F}, {0.1F, 1, 0.1F}},                     \
         {{0, 1}, {1, 1}, {1, 0}, {0, 0}},                                                         \
         .texture = (picture),                                                                     \
         .flags = ASHLAR_MODEL_TWO_SIDED},                                                         \
        {                                                                                          \
            {{0.1F, 0, 0.9F}, {0.9F, 0, 0.1F}, {0.9F, 1, 0.1F}, {0.1F, 1, 0.9F}},                  \
                {{0, 1}, {1, 1}, {1, 0}, {0, 0}}, .texture = (picture),                            \
                .flags = ASHLAR_MODEL_TWO_SIDED                                                    \
        }                                                                                          \
    }

static const ashlar_model_quad FLOWER_MODEL[2] = CROSS(TEXTURE_FLOWER);
static const ashlar_model_quad BLADES_MODEL[2] = CROSS(TEXTURE_BLADES + TEXTURE_TINTED);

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

static ashlar_material in_water(ashlar_material m) {
    m.liquid = WATER;
    return m;
}

/* `rgb` has a hexadecimal digit for each colour. */
static ashlar_material glowing(ashlar_material m, uint32_t rgb) {
    for (int i = 0; i < 3; i++) m.emission[i] = rgb >> (8 - 4 * i) & 15;
    return m;
}

static ashlar_material slab(const char *name, uint32_t rgba, uint32_t texture) {
    return with_box(cube(name, rgba, texture), BOX(0, 0, 0, 16, 8, 16));
}

static ashlar_material stairs(const char *name, uint32_t rgba, uint32_t texture) {
    return with_box(slab(name, rgba, texture), BOX(8, 8, 0, 16, 16, 16));
}

/* By default, raycasts hit a model and bodies pass through it. */
static ashlar_material plant(const char *name, uint32_t rgba, const ashlar_model_quad cross[2]) {
    ashlar_material m = in_pass(cube(name, rgba, TEXTURE_PLAIN), ASHLAR_PASS_CUTOUT);
    m.model = cross;
    m.model_quad_count = 2;
    return m;
}

static ashlar_material post(const char *name) {
    return with_box(cube(name, 0x8C6A42FF, TEXTURE_BARK), BOX(6, 0, 6, 10, 16, 10));
}

static ashlar_material fence_post(const char *name) {
    ashlar_material m = post(name);
    m.collision_boxes[m.collision_box_count++] = BOX(6, 0, 6, 10, ASHLAR_MAX_COLLISION_HEIGHT, 10);
    return m;
}

/* Adds two rails over a strip of the cell. To a body they are a wall, too high to jump. */
static ashlar_material with_rails(ashlar_material m, uint8_t x0, uint8_t z0, uint8_t x1,
                                  uint8_t z1) {
    m.collision_boxes[m.collision_box_count++] =
        BOX(x0, 0, z0, x1, ASHLAR_MAX_COLLISION_HEIGHT, z1);
    return with_box(with_box(m, BOX(x0, 5, z0, x1, 8, z1)), BOX(x0, 11, z0, x1, 14, z1));
}

static ashlar_material lamp(const char *name, uint32_t rgba, uint32_t emission) {
    return glowing(with_box(cube(name, rgba, TEXTURE_LAMP), BOX(4, 0, 4, 12, 8, 12)), emission);
}

static ashlar_material crystal(const char *name, uint32_t rgba, uint32_t emission) {
    ashlar_material m = with_box(cube(name, rgba, TEXTURE_LAMP), BOX(6, 0, 6, 10, 13, 10));
    m.layers = ASHLAR_LAYER_RAY;
    m = with_box(with_box(m, BOX(2, 0, 8, 5, 6, 11)), BOX(10, 0, 3, 13, 8, 6));
    return glowing(m, emission);
}

static void define_turns(ashlar_edit *edit, ashlar_material_id first, ashlar_material m) {
    ashlar_edit_set_rotated_materials(edit, first, 4, &m);
}

void blocks_define(ashlar_edit *edit) {
    const uint32_t foliage = TEXTURE_FOLIAGE + TEXTURE_TINTED;
    const uint32_t ground = TEXTURE_GROUND + TEXTURE_TINTED;
    ashlar_material table[] = {
        [STONE] = cube("stone", 0x8A8A8EFF, TEXTURE_GRAIN),
        [SOIL] = cube("soil", 0x7D5F43FF, TEXTURE_GRAIN),
        [GRASS] = cube("grass", 0x70A046FF, TEXTURE_TURF + TEXTURE_TINTED),
        [SAND] = cube("sand", 0xD6C594FF, TEXTURE_GRAIN),
        [SNOW] = cube("snow", 0xE6EBF2FF, TEXTURE_PLAIN),
        [ORE] = cube("ore", 0x4FB3B0FF, TEXTURE_FOLIAGE),
        [WATER] = in_pass(cube("water", 0x4890B888, TEXTURE_RIPPLES), ASHLAR_PASS_LIQUID),
        [LOG] = cube("log", 0x664A30FF, TEXTURE_BARK),
        [LEAVES] = cube("leaves", 0x5A9438FF, foliage),
        [NEEDLES] = cube("needles", 0x387048FF, TEXTURE_FOLIAGE),
        [POPPY] = plant("poppy", 0xE0483AFF, FLOWER_MODEL),
        [DAISY] = plant("daisy", 0xF5F0E0FF, FLOWER_MODEL),
        [PLANKS] = cube("planks", 0xB58D58FF, TEXTURE_BOARDS),
        [BRICKS] = cube("bricks", 0xA8A398FF, TEXTURE_BRICKS),
        [PLASTER] = cube("plaster", 0xFFF0D0FF, TEXTURE_PLAIN),
        [GLASS] = in_pass(cube("glass", 0xA8D8F038, TEXTURE_PANE), ASHLAR_PASS_TRANSLUCENT),
        [SLAB] = slab("slab", 0xA8A398FF, TEXTURE_BRICKS),
        [DOOR] = with_box(cube("door", 0x3E6E8CFF, TEXTURE_BARK), BOX(0, 0, 6, 16, 16, 9)),
        [TALL_GRASS] = plant("tall grass", 0x70A046FF, BLADES_MODEL),
        [KELP] = in_water(plant("kelp", 0x3C8050FF, BLADES_MODEL)),
        [POST] = post("post"),
        [PAVING] = cube("paving", 0xA09488FF, TEXTURE_BRICKS),
        [LANTERN] = lamp("lantern", 0xFFC878FF, 0xFC8),
        [RED_LAMP] = lamp("red lamp", 0xFF5868FF, 0xF68),
        [GREEN_LAMP] = lamp("green lamp", 0x70FF80FF, 0x6E8),
        [BLUE_LAMP] = lamp("blue lamp", 0x58B0FFFF, 0x5CF),
        [AMETHYST] = crystal("amethyst", 0xC070FFFF, 0xB7E),
        [BERYL] = crystal("beryl", 0x60F0E0FF, 0x5CC),
        [MEADOW] = cube("meadow", 0x70A046FF, ground),
        [EARTH] = cube("earth", 0x7D5F43FF, ground),
        [ROCK] = cube("rock", 0x8A8688FF, ground),
        [BEACH] = cube("beach", 0xD6C594FF, ground),
        [FROST] = cube("frost", 0xE6EBF2FF, ground),
        [CROWN] = cube("crown", 0x487C34FF, ground)};
    table[GRASS].textures[ASHLAR_FACE_POS_Y] = TEXTURE_GRAIN + TEXTURE_TINTED;
    table[WATER].nav_flags = ASHLAR_NAV_SWIM;
    table[WATER].liquid_level = 14;
    table[LEAVES].opacity = table[NEEDLES].opacity = 1; /* A wood is shady, and not a cave. */
    for (size_t id = 1; id < sizeof table / sizeof *table; id++) {
        if (table[id].struct_size)
            ashlar_edit_set_material(edit, (ashlar_material_id)id, &table[id]);
    }

    define_turns(edit, STAIRS, stairs("stairs", 0xB58D58FF, TEXTURE_BOARDS));
    define_turns(edit, ROOF, stairs("roof", 0xB85440FF, TEXTURE_BRICKS));
    define_turns(edit, WET_STAIRS, in_water(stairs("wet stairs", 0xB58D58FF, TEXTURE_BOARDS)));
    define_turns(edit, FENCE, with_rails(fence_post("fence"), 7, 0, 9, 16));
    define_turns(edit, FENCE_CORNER,
                 with_rails(with_rails(fence_post("fence corner"), 7, 7, 16, 9), 7, 7, 9, 16));
}
