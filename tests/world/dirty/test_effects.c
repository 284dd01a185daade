/* A change outdates the derived data that can tell it, and no other.
 *
 * `test_effects SEEDS [FIRST]` runs more seeds. */
#include "world/host.h"

#include <stdlib.h>
#include <string.h>

enum { NAVIGATION = ASHLAR_ARTIFACT_NAVIGATION, ALL = MESH | COLLIDER | NAVIGATION };
enum {
    STONE = 1,
    DIRT,
    SPROUT,
    WHEAT,
    WATER,
    SHALLOWS,
    SLAB,
    TILES,
    MUD,
    MARKER,
    WALL,
    GLASS,
    IDS
};

static uint64_t seed_count = 6;
static uint64_t first_seed = 5; /* These six have every mesher, gait and kind of background. */

static ashlar_material definition_of(int id) {
    const ashlar_material plant = {.flags = ASHLAR_MATERIAL_CUSTOM, .layers = ASHLAR_LAYER_RAY};
    const ashlar_material water = {
        .pass = ASHLAR_PASS_LIQUID, .cull_group = 1, .nav_flags = ASHLAR_NAV_SWIM};
    const ashlar_material slab = {.box_count = 1, .boxes = {{{0, 0, 0}, {16, 8, 16}}}};
    const ashlar_material all[IDS] = {
        [SPROUT] = plant,
        [WHEAT] = plant,
        [WATER] = water,
        [SHALLOWS] = water,
        [SLAB] = slab,
        [TILES] = slab,
        [MUD] = {.nav_cost = 3},
        [MARKER] = {.pass = ASHLAR_PASS_NONE, .layers = ASHLAR_LAYER_NONE},
        [WALL] = {.pass = ASHLAR_PASS_NONE},
        [GLASS] = {.pass = ASHLAR_PASS_TRANSLUCENT}};
    ashlar_material material = all[id];
    material.struct_size = sizeof material;
    if (id == SPROUT) {
        material.box_count = 1;
        material.boxes[0] = slab.boxes[0];
    }
    return material;
}

static void define_all(ashlar_edit *edit) {
    for (int id = 1; id < IDS; id++) {
        const ashlar_material material = definition_of(id);
        ashlar_edit_set_material(edit, (ashlar_material_id)id, &material);
    }
}

/* Stone up to y = 7, with a sprout, a pool and a slab on it at the side of chunk 0. */
static ashlar_world *new_farm(uint16_t door_keys) {
    ashlar_world *world = new_air_world(SIZED(ashlar_world_options, .artifacts = ALL));
    ashlar_edit *edit = begin_edit(world);
    define_all(edit);
    ashlar_edit_set_profile(
        edit, 0, SIZED(ashlar_profile, .radius = 0.3, .height = 1.8, .door_keys = door_keys));
    ashlar_edit_fill_box(edit, BOX(0, -32, 0, 31, 7, 15), STONE);
    ashlar_edit_set_cell(edit, AT(15, 8, 8), SPROUT);
    ashlar_edit_set_cell(edit, AT(15, 8, 6), WATER);
    ashlar_edit_set_cell(edit, AT(15, 8, 4), SLAB);
    commit_edit(edit);
    update_world(world);
    return world;
}

/* The artifacts that wait for a rebuild in chunk 0, and in all others together. */
#define assert_outdated(world, own, others)                                                        \
    assert_int_equal(take_outdated(world, AT(0, 0, 0)), (own) | (others) << 8)

static uint32_t take_outdated(ashlar_world *world, const int32_t own[3]) {
    ashlar_dirty_chunk dirty[128];
    size_t count;
    assert_ok(ashlar_world_list_dirty(world, dirty, COUNT_OF(dirty), &count));
    uint32_t found = 0;
    for (size_t i = 0; i < count; i++)
        found |= dirty[i].artifacts << (memcmp(dirty[i].chunk, own, sizeof dirty[i].chunk) ? 8 : 0);
    update_world(world);
    return found;
}

TEST(a_cell_outdates_the_kinds_that_can_tell_its_new_material_from_the_old) {
    const struct {
        int32_t y, z;
        ashlar_material_id material;
        uint32_t own, others;
    } cases[] = {{8, 8, WHEAT, MESH, 0},
                 {8, 8, ASHLAR_AIR, MESH, 0},
                 {8, 8, MARKER, 0, 0},
                 {8, 8, WALL, COLLIDER | NAVIGATION, COLLIDER | NAVIGATION},
                 {8, 6, SHALLOWS, MESH, 0},
                 {8, 6, ASHLAR_AIR, MESH | NAVIGATION, MESH | NAVIGATION},
                 {8, 4, TILES, MESH | COLLIDER, 0},
                 {8, 4, STONE, ALL, ALL},
                 {7, 8, DIRT, MESH | COLLIDER, 0},
                 {7, 8, MUD, ALL, NAVIGATION},
                 {7, 9, GLASS, MESH | COLLIDER, MESH}};
    ashlar_world *world = new_farm(0);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        set_cell(world, AT(15, cases[i].y, cases[i].z), cases[i].material);
        assert_outdated(world, cases[i].own, cases[i].others);
    }
    fill_box(world, BOX(0, -16, 0, 15, -1, 15), DIRT);
    assert_int_equal(take_outdated(world, AT(0, -1, 0)), MESH | COLLIDER);
    /* The first plant in a chunk of the background. */
    fill_box(world, BOX(0, 0, 0, 31, 15, 15), STONE);
    update_world(world);
    set_cell(world, AT(8, 16, 8), SPROUT);
    assert_int_equal(take_outdated(world, AT(0, 1, 0)), MESH);
    ashlar_world_destroy(world);
}

TEST(a_definition_outdates_the_kinds_that_read_what_is_new_in_it) {
    ashlar_world *world = new_farm(0);
    ashlar_material slab = definition_of(SLAB);
    slab.textures[2] = 7;
    set_material(world, SLAB, &slab);
    assert_outdated(world, MESH, 0);
    slab.name[0] = 's';
    slab.layers = ASHLAR_LAYER_BODY;
    set_material(world, SLAB, &slab);
    assert_outdated(world, 0, 0);
    slab.nav_cost = 2;
    set_material(world, SLAB, &slab);
    assert_outdated(world, NAVIGATION, NAVIGATION);
    slab.layers = ASHLAR_LAYER_RAY;
    set_material(world, SLAB, &slab);
    assert_outdated(world, COLLIDER | NAVIGATION, COLLIDER | NAVIGATION);
    ashlar_world_destroy(world);

    world = new_solid_world(SIZED(ashlar_world_options, .artifacts = ALL));
    set_cell(world, AT(8, 8, 8), ASHLAR_AIR);
    update_world(world);
    set_material(world, STONE, SIZED(ashlar_material, .color = {1}));
    assert_outdated(world, MESH, MESH);
    ashlar_world_destroy(world);
}

TEST(an_overlay_outdates_the_kinds_that_it_matters_to) {
    for (uint16_t keys = 0; keys < 2; keys++) {
        ashlar_world *world = new_farm(keys);
        ashlar_overlay object = *OBJECT(WHEAT, 15.2, 8, 2, 15.8, 9, 3);
        const ashlar_overlay_id id = add_overlay(world, &object);
        assert_outdated(world, 0, 0);
        object.material = STONE;
        set_overlay(world, id, &object);
        assert_outdated(world, COLLIDER | NAVIGATION, NAVIGATION);
        object.user = 1;
        set_overlay(world, id, &object);
        assert_outdated(world, 0, 0);
        object.material = DIRT;
        set_overlay(world, id, &object);
        assert_outdated(world, COLLIDER, 0);
        add_overlay(world, DOOR(WHEAT, 4, 8, 4, 5, 8, 5));
        assert_outdated(world, MESH, 0);

        ashlar_overlay door = *DOOR(STONE, 8, 8, 8, 8, 9, 8);
        door.door_keys = 1;
        const ashlar_overlay_id door_id = add_overlay(world, &door);
        assert_outdated(world, keys ? MESH | COLLIDER : ALL, 0);
        set_cell(world, AT(8, 8, 8), STONE);
        assert_outdated(world, keys ? NAVIGATION : 0, 0);
        switch_overlay(world, door_id, false);
        assert_outdated(world, keys ? MESH | COLLIDER : ALL, 0);
        ashlar_world_destroy(world);
    }
}

/* One edit that brings `to` from the state `before`, or from nothing, to the state `after`. */
static void send(const ashlar_snapshot *before, const ashlar_snapshot *after, ashlar_world *to) {
    ashlar_delta *delta;
    const void *bytes;
    size_t size;
    assert_ok(ashlar_delta_create(before, after, NULL, &delta, NULL));
    assert_ok(ashlar_delta_get_bytes(delta, &bytes, &size));
    ashlar_edit *edit = begin_edit(to);
    assert_ok(ashlar_edit_apply_delta(edit, bytes, size, NULL, NULL));
    commit_edit(edit);
    ashlar_delta_destroy(delta);
}

TEST(a_restore_a_delta_and_a_load_outdate_no_more_than_the_edit_would) {
    ashlar_world *world = new_farm(0);
    ashlar_world *replica = new_farm(0);
    ashlar_snapshot *young = take_snapshot(world);
    set_cell(world, AT(15, 8, 8), WHEAT);
    update_world(world);
    ashlar_snapshot *ripe = take_snapshot(world);
    send(young, ripe, replica);
    assert_outdated(replica, MESH, 0);

    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_restore_world(edit, young);
    commit_edit(edit);
    assert_outdated(world, MESH, 0);

    ashlar_chunk *chunk;
    assert_ok(ashlar_snapshot_take_chunk(ripe, AT(0, 0, 0), &chunk));
    edit = begin_edit(world);
    ashlar_edit_load_chunk(edit, AT(0, 0, 0), chunk);
    ashlar_edit_write_channel(edit, BOX(0, 8, 0, 31, 8, 15), ASHLAR_CHANNEL_LIGHT, &(uint8_t){9},
                              (const int64_t[3]){0});
    commit_edit(edit);
    assert_outdated(world, MESH, 0);
    ashlar_chunk_release(chunk);
    ashlar_snapshot_release(young);
    ashlar_snapshot_release(ripe);
    ashlar_world_destroy(world);
    ashlar_world_destroy(replica);
}

/* Random changes, after each of which a world must have what a new one derives from its state. */

enum { MAX_OVERLAYS = 6, CHECKED_COUNT = 6 * 6 * 6 };

#define CHECKED BOX(-3, -3, -3, 2, 2, 2)

typedef struct game {
    test_random random;
    uint64_t seed;
    ashlar_world *world;
    ashlar_snapshot *earlier;
    ashlar_overlay_id overlays[MAX_OVERLAYS];
    /* As a renderer has them: a mesh's buffers are written once, when it appears. */
    uint64_t generations[CHECKED_COUNT];
    uint64_t uploads[CHECKED_COUNT];
} game;

static ashlar_world *new_game_world(uint64_t seed) {
    const uint32_t size = sizeof(ashlar_mesh_options);
    const ashlar_mesh_options meshes[] = {
        {size, .flags = ASHLAR_MESH_OCCLUSION | ASHLAR_MESH_LIGHT},
        {size, .span = 16},
        {size, .mesher = ASHLAR_MESHER_MARCHING_CUBES},
        {size, .span = 32},
        {size, .level = 1}};
    const ashlar_profile profiles[] = {
        {sizeof *profiles, .radius = 0.3, .height = 1.8, .step_height = 0.6, .drop_height = 2,
         .flags = ASHLAR_PROFILE_SWIMS, .door_keys = 1, .material_cost_count = 1,
         .material_costs = {{TILES, 0, 2}}},
        {sizeof *profiles, .gait = ASHLAR_GAIT_FLY, .radius = 0.4},
        {sizeof *profiles, .gait = ASHLAR_GAIT_DIVE, .radius = 0.4}};
    ashlar_world *world = new_world(
        SIZED(ashlar_world_options, .artifacts = ALL, .mesh = &meshes[seed % COUNT_OF(meshes)],
              .collider = SIZED(ashlar_collider_options, .flags = seed / 2 % 2)));
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_set_profile(edit, 0, &profiles[seed % COUNT_OF(profiles)]);
    commit_edit(edit);
    return world;
}

static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i += 4) {
        uint32_t word;
        memcpy(&word, (const char *)bytes + i, 4);
        hash = (hash ^ word ^ hash >> 32) * 0x100000001B3U;
    }
    return hash;
}

static uint64_t upload(const ashlar_snapshot *snapshot, const ashlar_mesh *mesh) {
    ashlar_buffer_layout layout = {.struct_size = sizeof layout};
    assert_ok(ashlar_mesh_get_layout(mesh, &layout));
    ashlar_vertex *vertices = calloc(layout.vertex_count + 1, sizeof *vertices);
    uint32_t *indices = calloc(layout.index_count + 1, sizeof *indices);
    assert_ok(ashlar_mesh_write_buffers(
        mesh, snapshot,
        SIZED(ashlar_buffers, .vertices = vertices, .indices = indices,
              .vertex_capacity = layout.vertex_count, .index_capacity = layout.index_count),
        NULL));
    uint64_t hash = hash_bytes(1, vertices, layout.vertex_count * sizeof *vertices);
    hash = hash_bytes(hash, layout.index_starts, sizeof layout.index_starts);
    free(vertices);
    free(indices);
    const ashlar_custom_cell *cells;
    size_t count;
    assert_ok(ashlar_mesh_get_custom_cells(mesh, &cells, &count));
    return hash_bytes(hash, cells, count * sizeof *cells);
}

static uint64_t hash_collider(const ashlar_snapshot *snapshot, const int32_t chunk[3]) {
    const ashlar_collider *collider;
    const ashlar_collider_box *boxes;
    size_t count;
    assert_ok(ashlar_snapshot_get_collider(snapshot, chunk, &collider));
    assert_ok(ashlar_collider_get_boxes(collider, &boxes, &count));
    return hash_bytes(1, boxes, count * sizeof *boxes);
}

static uint64_t hash_tile(const ashlar_snapshot *snapshot, const int32_t chunk[3]) {
    const ashlar_nav_tile *tile;
    ashlar_tile_state state;
    size_t count;
    assert_ok(ashlar_snapshot_get_nav_tile(snapshot, 0, chunk, &tile, &state));
    (void)ashlar_nav_tile_list_polygons(tile, NULL, 0, &count);
    ashlar_nav_polygon *polygons = calloc(count + 1, sizeof *polygons);
    assert_ok(ashlar_nav_tile_list_polygons(tile, polygons, count, &count));
    const uint64_t hash = hash_bytes(state, polygons, count * sizeof *polygons);
    free(polygons);
    return hash;
}

static void compare_with_a_new_world(game *play, int step) {
    ashlar_snapshot *kept = take_snapshot(play->world);
    ashlar_world *world = new_game_world(play->seed);
    send(NULL, kept, world);
    update_world(world);
    ashlar_snapshot *fresh = take_snapshot(world);
    size_t index = 0;
    EACH_POINT (chunk, CHECKED) {
        const ashlar_mesh *mesh;
        const uint64_t generation = 1 + mesh_generation(play->world, chunk);
        assert_ok(ashlar_snapshot_get_mesh(kept, chunk, &mesh));
        if (generation != play->generations[index]) play->uploads[index] = upload(kept, mesh);
        play->generations[index] = generation;
        assert_ok(ashlar_snapshot_get_mesh(fresh, chunk, &mesh));
        const char *stale = play->uploads[index++] != upload(fresh, mesh)               ? "mesh"
                            : hash_collider(kept, chunk) != hash_collider(fresh, chunk) ? "collider"
                            : hash_tile(kept, chunk) != hash_tile(fresh, chunk)         ? "tile"
                                                                                        : NULL;
        if (stale) {
            fail_msg("seed %d, step %d: the %s of (%d, %d, %d) is stale", (int)play->seed, step,
                     stale, chunk[0], chunk[1], chunk[2]);
        }
    }
    ashlar_snapshot_release(kept);
    ashlar_snapshot_release(fresh);
    ashlar_world_destroy(world);
}

/* A few cells where eight chunks meet, so that changes pile up there. Or now and then one chunk. */
static ashlar_box random_cells(game *play, bool whole) {
    ashlar_box cells;
    for (int axis = 0; axis < 3; axis++) {
        cells.min[axis] =
            whole ? 16 * random_int(&play->random, -1, 0) : random_int(&play->random, -2, 1);
        cells.max[axis] = cells.min[axis] + (whole ? 15 : random_int(&play->random, 0, 1));
    }
    return cells;
}

static ashlar_material_id random_material(game *play) {
    return (ashlar_material_id)random_int(&play->random, 0, IDS - 1);
}

static void redefine_randomly(game *play, ashlar_edit *edit) {
    const ashlar_material_id id = (ashlar_material_id)random_int(&play->random, 1, IDS - 1);
    ashlar_material material = material_in(play->world, id);
    const ashlar_material other = definition_of(random_int(&play->random, 1, IDS - 1));
    const uint64_t bits = random_bits(&play->random);
    const uint64_t fields = bits & bits >> 32;
    if (fields & 1) material.textures[random_int(&play->random, 0, 5)]++;
    if (fields & 2) material.pass = other.pass;
    if (fields & 4) material.layers = other.layers;
    if (fields & 8) material.nav_flags = other.nav_flags;
    if (fields & 16) material.nav_cost = other.nav_cost;
    if (fields & 32) material.cull_group ^= 1;
    if (fields & 64) material.flags = other.flags;
    if (fields & 128) material.box_count = !material.box_count;
    material.boxes[0] = (ashlar_material_box){{0, 0, 0}, {16, fields & 256 ? 12 : 8, 16}};
    /* A background of single cells would take long to draw. */
    if (id == STONE) material.flags = material.box_count = 0;
    ashlar_edit_set_material(edit, id, &material);
}

static void change_an_overlay(game *play, ashlar_edit *edit) {
    ashlar_overlay_id *id = &play->overlays[random_int(&play->random, 0, MAX_OVERLAYS - 1)];
    ashlar_snapshot *snapshot = take_snapshot(play->world);
    ashlar_overlay overlay = {.struct_size = sizeof overlay};
    assert_ok(ashlar_snapshot_get_overlay(snapshot, *id, &overlay));
    ashlar_snapshot_release(snapshot);
    const ashlar_box cells = random_cells(play, false);
    const ashlar_material_id material = random_material(play);
    const int choice = random_int(&play->random, 0, 3);
    if (overlay.kind == 0 && (choice < 2 || material == ASHLAR_AIR)) {
        ashlar_edit_add_overlay(edit,
                                SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_CELLS, .cells = cells,
                                      .material = material, .door_keys = (uint16_t)choice),
                                id);
    } else if (overlay.kind == 0) {
        ashlar_edit_add_overlay(edit,
                                OBJECT(material, cells.min[0] + 0.25, cells.min[1], cells.min[2],
                                       cells.max[0] + 1, cells.max[1] + 0.5, cells.max[2] + 1),
                                id);
    } else if (choice == 0) {
        ashlar_edit_remove_overlay(edit, *id);
        *id = 0;
    } else {
        if (choice == 1) overlay.flags ^= ASHLAR_OVERLAY_OFF;
        if (choice == 2 && material != ASHLAR_AIR) overlay.material = material;
        if (choice == 3 && overlay.kind == ASHLAR_OVERLAY_CELLS) overlay.door_keys ^= 1;
        if (choice == 3 && overlay.kind == ASHLAR_OVERLAY_OBJECT) overlay.max[1] += 0.25;
        ashlar_edit_set_overlay(edit, *id, &overlay);
    }
}

static void change_randomly(game *play, ashlar_edit *edit, bool is_last) {
    const int choice = random_int(&play->random, 0, 19);
    const ashlar_box cells = random_cells(play, choice < 3);
    const uint8_t value = (uint8_t)random_int(&play->random, 0, 255);
    if (choice < 8) {
        const ashlar_material_id material = random_material(play);
        const bool is_slow =
            choice < 3 && (material == SPROUT || material == SLAB || material == TILES);
        ashlar_edit_fill_box(edit, &cells, is_slow ? ASHLAR_AIR : material);
    } else if (choice < 10) {
        const ashlar_material_id from = random_material(play);
        ashlar_edit_replace(edit, BOX(-16, -16, -16, 15, 15, 15), from,
                            from ? ((from - 1) ^ 1) + 1 : ASHLAR_AIR);
    } else if (choice < 11) {
        ashlar_edit_write_channel(edit, &cells, value & 1, &value, (const int64_t[3]){0});
    } else if (choice < 14) {
        redefine_randomly(play, edit);
    } else if (choice < 19) {
        change_an_overlay(play, edit);
    } else if (is_last) {
        ashlar_edit_restore_world(edit, play->earlier);
    }
}

static void play_game(uint64_t seed) {
    game *play = calloc(1, sizeof *play);
    *play = (game){.random = {seed}, .seed = seed, .world = new_game_world(seed)};
    ashlar_edit *edit = begin_edit(play->world);
    define_all(edit);
    ashlar_edit_add_background(edit, NULL, seed / 4 % 2 ? STONE : ASHLAR_AIR);
    if (seed / 8 % 2) ashlar_edit_load_box(edit, BOX(-2, -2, -2, 1, 1, 1), seed % 2 ? WATER : DIRT);
    commit_edit(edit);
    play->earlier = take_snapshot(play->world);
    for (int step = 0; step < 24; step++) {
        edit = begin_edit_with(play->world, step % 2 ? ASHLAR_EDIT_TICK : 0);
        for (int left = random_int(&play->random, 1, 2); left-- > 0;)
            change_randomly(play, edit, left == 0);
        commit_edit(edit);
        if (step % 5 == 4) {
            /* Some changes come while others are half rebuilt. */
            assert_ok(ashlar_world_update(play->world, SIZED(ashlar_update_options, .max_jobs = 2),
                                          NULL));
            ashlar_snapshot_release(play->earlier);
            play->earlier = take_snapshot(play->world);
            continue;
        }
        update_world(play->world);
        compare_with_a_new_world(play, step);
    }
    ashlar_snapshot_release(play->earlier);
    ashlar_world_destroy(play->world);
    free(play);
}

TEST(after_any_change_a_world_has_what_a_new_one_would_derive) {
    for (uint64_t seed = first_seed; seed < first_seed + seed_count; seed++) play_game(seed);
}

int main(int argc, char **argv) {
    if (argc > 1) seed_count = strtoull(argv[1], NULL, 10);
    if (argc > 2) first_seed = strtoull(argv[2], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cell_outdates_the_kinds_that_can_tell_its_new_material_from_the_old),
        cmocka_unit_test(a_definition_outdates_the_kinds_that_read_what_is_new_in_it),
        cmocka_unit_test(an_overlay_outdates_the_kinds_that_it_matters_to),
        cmocka_unit_test(a_restore_a_delta_and_a_load_outdate_no_more_than_the_edit_would),
        cmocka_unit_test(after_any_change_a_world_has_what_a_new_one_would_derive),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
