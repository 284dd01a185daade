/* The workload's edits. */
#include "platform/workload.h"

#include <stdlib.h>

static void define_materials(ashlar_edit *edit) {
    static const ashlar_material defined[] = {
        [SAND] = {.name = "sand", .nav_cost = 3},
        [GLASS] = {.name = "glass", .pass = ASHLAR_PASS_TRANSLUCENT},
        [WATER] = {.name = "water", .pass = ASHLAR_PASS_LIQUID, .nav_flags = ASHLAR_NAV_SWIM},
        [SLAB] = {.name = "slab", .box_count = 1, .boxes = {{{0, 0, 0}, {16, 8, 16}}}},
        [STAIR] = {.name = "stair",
                   .box_count = 2,
                   .boxes = {{{0, 0, 0}, {16, 8, 16}}, {{8, 8, 0}, {16, 16, 16}}}}};
    for (uint32_t id = STONE; id <= STAIR; id++) {
        ashlar_material material = defined[id];
        material.struct_size = sizeof material;
        for (uint32_t face = 0; face < 6; face++) material.textures[face] = 8U * id + face;
        MUST(id == STAIR ? ashlar_edit_set_rotated_materials(edit, STAIR, 4, &material)
                         : ashlar_edit_set_material(edit, (ashlar_material_id)id, &material));
    }
}

static int32_t wave(int32_t at, int32_t period) {
    return abs(at % period - period / 2);
}

static void raise_column(workload *run, ashlar_edit *edit, int32_t x, int32_t z) {
    const int32_t top = 8 + (wave(x, 38) + wave(z + x / 3, 26)) / 3;
    const ashlar_material_id cover = (x / 7 + z / 9) % 4 == 0 ? SAND : GRASS;
    ashlar_material_id cells[HEIGHT];
    uint8_t light[HEIGHT];
    for (int32_t y = 0; y < HEIGHT; y++) {
        const uint32_t roll = workload_below(run, 64);
        cells[y] = y < top - 3 ? (roll == 0 ? ORE : STONE)
                   : y < top   ? SOIL
                   : y == top  ? cover
                   : y < 11    ? WATER
                               : ASHLAR_AIR;
        if (y == top + 1 && roll <= STAIR + 3 && roll >= GLASS && roll != WATER)
            cells[y] = (ashlar_material_id)roll;
        light[y] = (uint8_t)(y <= top ? 0 : x < WIDTH / 2 ? 255 : 4 * roll);
    }
    const ashlar_box column = {{CORNER + x, 0, CORNER + z}, {CORNER + x, HEIGHT - 1, CORNER + z}};
    MUST(ashlar_edit_write_cells(edit, &column, cells, NULL));
    MUST(ashlar_edit_write_channel(edit, &column, ASHLAR_CHANNEL_LIGHT, light, NULL));
}

static void furnish(workload *run, ashlar_edit *edit) {
    double corners[4][3];
    for (int i = 0; i < 4; i++) workload_point(run, corners[i]);
    const ashlar_triangle_soup sail = {.struct_size = sizeof sail,
                                       .position_type = ASHLAR_POSITION_DOUBLE,
                                       .positions = corners,
                                       .vertex_count = 3,
                                       .triangle_count = 1};
    MUST(ashlar_edit_voxelize(edit, &sail, GLASS, NULL));
    const ashlar_overlay overlays[] = {{.struct_size = sizeof overlays[0],
                                        .kind = ASHLAR_OVERLAY_CELLS,
                                        .cells = {{-1, 8, -9}, {0, 22, 9}},
                                        .door_keys = DOOR_KEY,
                                        .material = ORE},
                                       {.struct_size = sizeof overlays[0],
                                        .kind = ASHLAR_OVERLAY_OBJECT,
                                        .min = {2.1, 3.3, -4.7},
                                        .max = {4.9, 6.1, -3.2},
                                        .material = STONE}};
    for (int i = 0; i < 2; i++) {
        ashlar_overlay_id id;
        MUST(ashlar_edit_add_overlay(edit, &overlays[i], &id));
    }
    MUST(ashlar_edit_set_game_bytes(edit, (int32_t[]){0, 0, 0}, corners[3], sizeof corners[3]));
}

void workload_dig(workload *run, ashlar_world *world) {
    ashlar_edit *edit;
    MUST(ashlar_edit_begin(world, NULL, &edit));
    for (int i = 0; i < 4; i++) {
        double centre[3];
        double rotation[4] = {0, 0, 0, 1};
        workload_point(run, centre);
        workload_vector(run, 1, rotation);
        const double radius = (2 + workload_below(run, 40) / 13.0) * CELL_SIZE;
        const double half_extents[3] = {radius, radius / 2, radius};
        MUST(i == 0   ? ashlar_edit_fill_sphere(edit, centre, radius, ASHLAR_AIR)
             : i == 1 ? ashlar_edit_sculpt_box(edit, centre, half_extents, rotation, STONE)
                      : ashlar_edit_sculpt_sphere(edit, centre, radius, ASHLAR_AIR));
    }
    ashlar_edit_result result = {.struct_size = sizeof result};
    MUST(ashlar_edit_commit(edit, &result, NULL));
    ABSORB(run, result.changed_cells);
}

ashlar_world *workload_create_terrain(workload *run, ashlar_world_options options) {
    options.struct_size = sizeof options;
    options.cell_size = CELL_SIZE;
    options.simd = run->simd;
    ashlar_world *world;
    ashlar_edit *edit;
    MUST(ashlar_world_create(&options, &world, NULL));
    MUST(ashlar_edit_begin(world, NULL, &edit));
    define_materials(edit);
    MUST(ashlar_edit_add_background(edit, &(ashlar_box){{-8, -8, -8}, {7, 7, 7}}, ASHLAR_AIR));
    for (int32_t z = 0; z < WIDTH; z++) {
        for (int32_t x = 0; x < WIDTH; x++) raise_column(run, edit, x, z);
    }
    furnish(run, edit);
    MUST(ashlar_edit_commit(edit, NULL, NULL));
    for (int i = 0; i < 4; i++) workload_dig(run, world);
    return world;
}

void workload_update(const workload *run, ashlar_world *world) {
    if (run->workers == 0) {
        MUST(ashlar_world_update(world, NULL, NULL));
        return;
    }
    const ashlar_pool_options options = {.struct_size = sizeof options,
                                         .thread_count = run->workers};
    ashlar_pool *pool;
    MUST(ashlar_pool_create(world, &options, &pool, NULL));
    MUST(ashlar_pool_update(pool, NULL, NULL));
    ashlar_pool_destroy(pool);
}
