/* The sky index, against a walk down each column of a dense array. `test_sky SEEDS` runs more. */
#include "grid/sky/diff.h"
#include "grid/sky/sky.h"
#include "grid/sky/validate.h"
#include "support/support.h"
#include "world/state/world.h"

#include <stdlib.h>
#include <string.h>

enum { STONE = 1, GLASS, WATER, LOW_SLAB, LEFT_POST, RIGHT_POST, CHANGING, MATERIALS };

/* The model is indexed by x, the other horizontal axis and height, and begins at the origin. */
enum { STACKS = 2, LAYERS = 6, WIDTH = 16 * STACKS, HEIGHT = 16 * LAYERS };

enum { USUAL_SEEDS = 4 };

static uint64_t seed_count = USUAL_SEEDS;

typedef struct game {
    test_random random;
    ashlar_world *world;
    ashlar_up up;
    int32_t sky_height;
    uint16_t cells[WIDTH][WIDTH][HEIGHT];
    bool is_loaded[STACKS][STACKS][LAYERS];
    int like; /* The material that CHANGING is defined as. */
    ashlar_overlay_id door;
    ashlar_box door_cells; /* In the model's coordinates. */
    bool door_is_shut;
    ashlar_snapshot *last;
    ashlar_box reported[4096];
    size_t reported_count;
} game;

static ashlar_box in_world(ashlar_up up, const ashlar_box *box) {
    if (up == ASHLAR_UP_Z) return *box;
    return *BOX(box->min[0], box->min[2], box->min[1], box->max[0], box->max[2], box->max[1]);
}

static ashlar_world *new_lit_world(ashlar_up up, int32_t sky_height) {
    return new_world(SIZED(ashlar_world_options, .up = up, .artifacts = ASHLAR_ARTIFACT_LIGHT,
                           .light = SIZED(ashlar_light_options, .sky_height = sky_height)));
}

static void define(ashlar_world *world, ashlar_up up, ashlar_material_id id, int like) {
    ashlar_material material = {.struct_size = sizeof material};
    if (like == GLASS) material.pass = ASHLAR_PASS_TRANSLUCENT;
    if (like == WATER) material.pass = ASHLAR_PASS_LIQUID;
    if (like >= LOW_SLAB) {
        const ashlar_box box =
            in_world(up, BOX(like == RIGHT_POST ? 8 : 0, 0, 0, like == LEFT_POST ? 8 : 16, 16,
                             like == LOW_SLAB ? 8 : 16));
        material.box_count = 1;
        for (int axis = 0; axis < 3; axis++) {
            material.boxes[0].min[axis] = (uint8_t)box.min[axis];
            material.boxes[0].max[axis] = (uint8_t)box.max[axis];
        }
    }
    set_material(world, id, &material);
}

static int seen_at(const game *play, int32_t x, int32_t v, int32_t height) {
    const bool in_door =
        play->door_is_shut && ashlari_box_contains(&play->door_cells, AT(x, v, height));
    const int material = in_door ? STONE : play->cells[x][v][height];
    return material == CHANGING ? play->like : material;
}

static bool passes(int above, int below) {
    return below != STONE && below != WATER && above != LOW_SLAB &&
           !(above == LEFT_POST && below == RIGHT_POST) &&
           !(above == RIGHT_POST && below == LEFT_POST);
}

/* The lowest cell of a column that the sun reaches. With `loaded_only`, the rest counts as air. */
static int32_t lowest_sunlit(const game *play, int32_t x, int32_t v, bool loaded_only) {
    int32_t height = play->sky_height < HEIGHT ? play->sky_height : HEIGHT;
    for (int above = ASHLAR_AIR; height > 0; height--) {
        const bool counts = !loaded_only || play->is_loaded[x / 16][v / 16][(height - 1) / 16];
        const int below = counts ? seen_at(play, x, v, height - 1) : ASHLAR_AIR;
        if (!passes(above, below)) break;
        above = below;
    }
    return height;
}

static ashlar_box chunk_at(const game *play, const int32_t at[3]) {
    return in_world(play->up, BOX(at[0], at[1], at[2], at[0], at[1], at[2]));
}

static void check_stack(const game *play, const ashlar_snapshot *root, int32_t u, int32_t w) {
    int32_t lowest[16][16];
    for (int32_t i = 0; i < 256; i++)
        lowest[i / 16][i % 16] = lowest_sunlit(play, 16 * u + i % 16, 16 * w + i / 16, false);
    bool has_gap = false;
    for (int32_t layer = LAYERS - 1; layer >= 0; layer--) {
        const bool is_loaded = play->is_loaded[u][w][layer];
        has_gap |= !is_loaded && 16 * layer < play->sky_height;
        if (!is_loaded) continue;
        const ashlar_box chunk = chunk_at(play, AT(u, w, layer));
        ashlari_mask cells;
        int32_t missing[3];
        const bool is_known = ashlari_sky_cells(root, chunk.min, &cells) != ASHLARI_SKY_UNKNOWN;
        assert_int_equal(ashlari_sky_find_missing(root, &chunk, missing), !is_known);
        if (!is_known) {
            bool may_be_sunlit = false;
            for (int32_t i = 0; i < 256 && !may_be_sunlit; i++)
                may_be_sunlit =
                    lowest_sunlit(play, 16 * u + i % 16, 16 * w + i / 16, true) < 16 * layer + 16;
            assert_true(has_gap && may_be_sunlit);
            assert_false(play->is_loaded[u][w][missing[play->up == ASHLAR_UP_Z ? 2 : 1]]);
            continue;
        }
        ashlari_mask expected = {{0}};
        for (int32_t i = 0; i < 256; i++) {
            for (int32_t h = ashlari_max(lowest[i / 16][i % 16] - 16 * layer, 0); h < 16; h++)
                expected.rows[play->up == ASHLAR_UP_Z ? i / 16 + 16 * h : h + i / 16 * 16] |=
                    (uint16_t)(1 << i % 16);
        }
        assert_true(memcmp(&cells, &expected, sizeof cells) == 0);
    }
}

static ashlar_status note_stacks(void *user, const ashlar_box *stacks,
                                 const ashlari_sky_profile profiles[2]) {
    game *play = user;
    assert_false(ashlari_sky_profiles_equal(&profiles[0], &profiles[1]));
    assert_true(play->reported_count < COUNT_OF(play->reported));
    play->reported[play->reported_count++] = *stacks;
    return ASHLAR_OK;
}

static void check_diff(game *play, const ashlar_snapshot *root) {
    play->reported_count = 0;
    assert_ok(ashlari_sky_diff(play->last, root, note_stacks, play));
    EACH_POINT (at, BOX(0, 0, 0, STACKS - 1, STACKS - 1, LAYERS - 1)) {
        const ashlar_box chunk = chunk_at(play, at);
        ashlari_columns open[2];
        bool is_told = ashlari_sky_at(play->last, chunk.min, &open[0]) ==
                       ashlari_sky_at(root, chunk.min, &open[1]);
        is_told &= ashlari_columns_equal(&open[0], &open[1]);
        const ashlar_box stack = ashlari_stacks_of(root, &chunk);
        for (size_t i = 0; i < play->reported_count; i++)
            is_told |= ashlari_box_covers(&play->reported[i], &stack);
        assert_true(is_told);
    }
}

static void check(game *play) {
    ashlar_snapshot *root = take_snapshot(play->world);
    assert_valid(ashlari_sky_validate(root));
    for (int32_t i = 0; i < STACKS * STACKS; i++) check_stack(play, root, i % STACKS, i / STACKS);
    check_diff(play, root);
    ashlar_snapshot_release(play->last);
    play->last = root;
}

/* Mostly whole layers of chunks or of cells, since those are what shade a stack. */
static ashlar_box random_cells(game *play) {
    ashlar_box box;
    const int32_t sort = random_int(&play->random, 0, 3);
    for (int axis = 0; axis < 3; axis++) {
        const int32_t unit = sort == 0 || (sort == 1 && axis < 2) ? 16 : 1;
        const int32_t last = (axis < 2 ? WIDTH : HEIGHT) / unit - 1;
        int32_t low = random_int(&play->random, 0, last);
        if (axis == 2 && unit == 1 && random_int(&play->random, 0, 1))
            low = low / 16 * 16 + 15 * random_int(&play->random, 0, 1);
        const int32_t size = random_int(&play->random, 1, axis < 2 ? 24 : 2);
        box.min[axis] = low * unit;
        box.max[axis] = ashlari_min(low + size, last + 1) * unit - 1;
    }
    return box;
}

static void fill_randomly(game *play) {
    ashlar_edit *edit = begin_edit_with(play->world, ASHLAR_EDIT_SKIP_UNKNOWN);
    for (int32_t i = random_int(&play->random, 1, 3); i > 0; i--) {
        const ashlar_box box = random_cells(play);
        const uint16_t material =
            (uint16_t)ashlari_max(random_int(&play->random, -3, MATERIALS - 1), ASHLAR_AIR);
        const ashlar_box cells = in_world(play->up, &box);
        assert_ok(ashlar_edit_fill_box(edit, &cells, material));
        EACH_POINT (at, &box) {
            if (play->is_loaded[at[0] / 16][at[1] / 16][at[2] / 16])
                play->cells[at[0]][at[1]][at[2]] = material;
        }
    }
    commit_edit(edit);
}

static void load(game *play, ashlar_edit *edit, const int32_t at[3]) {
    const ashlar_box chunk = chunk_at(play, at);
    const ashlar_box cells = ashlari_cells_of(&chunk);
    const int64_t across = HEIGHT;
    const int64_t strides[2][3] = {{WIDTH * across, 1, across}, {WIDTH * across, across, 1}};
    assert_ok(ashlar_edit_load_box(edit, &chunk, ASHLAR_AIR));
    assert_ok(ashlar_edit_write_cells(
        edit, &cells, &play->cells[16 * at[0]][16 * at[1]][16 * at[2]], strides[play->up]));
    play->is_loaded[at[0]][at[1]][at[2]] = true;
}

static void page_randomly(game *play, bool loads) {
    const ashlar_box cells = random_cells(play);
    const ashlar_box box = ashlari_chunks_of(&cells);
    const ashlar_box chunks = in_world(play->up, &box);
    ashlar_edit *edit = begin_edit(play->world);
    if (!loads) assert_ok(ashlar_edit_unload(edit, &chunks));
    EACH_POINT (at, &box) {
        play->is_loaded[at[0]][at[1]][at[2]] = false;
        if (loads) load(play, edit, at);
    }
    commit_edit(edit);
    /* No chunk that stays can tell that another has gone. */
    ashlar_snapshot *root = take_snapshot(play->world);
    EACH_POINT (at, BOX(0, 0, 0, STACKS - 1, STACKS - 1, LAYERS - 1)) {
        const ashlar_box chunk = chunk_at(play, at);
        if (!loads && play->is_loaded[at[0]][at[1]][at[2]])
            assert_int_equal(ashlari_sky_at(root, chunk.min, NULL),
                             ashlari_sky_at(play->last, chunk.min, NULL));
    }
    ashlar_snapshot_release(root);
}

static void move_door(game *play) {
    play->door_cells = random_cells(play);
    play->door_is_shut = random_int(&play->random, 0, 1);
    const ashlar_overlay door = {.struct_size = sizeof door,
                                 .kind = ASHLAR_OVERLAY_CELLS,
                                 .flags = play->door_is_shut ? 0 : ASHLAR_OVERLAY_OFF,
                                 .material = STONE,
                                 .cells = in_world(play->up, &play->door_cells)};
    ashlar_edit *edit = begin_edit(play->world);
    assert_ok(play->door ? ashlar_edit_set_overlay(edit, play->door, &door)
                         : ashlar_edit_add_overlay(edit, &door, &play->door));
    commit_edit(edit);
}

static void play_game(uint64_t seed) {
    game *play = calloc(1, sizeof *play);
    assert_non_null(play);
    play->random.state = seed;
    play->up = seed % 2;
    play->sky_height = seed / 2 % 2 ? HEIGHT - 16 : 1 << 20;
    play->world = new_lit_world(play->up, play->sky_height);
    play->like = STONE;
    for (int id = STONE; id < CHANGING; id++)
        define(play->world, play->up, (ashlar_material_id)id, id);
    play->last = take_snapshot(play->world);
    ashlar_edit *edit = begin_edit(play->world);
    const ashlar_box above = in_world(play->up, BOX(-9, -9, LAYERS, 9, 9, 1 << 20));
    assert_ok(ashlar_edit_add_background(edit, &above, ASHLAR_AIR));
    EACH_POINT (at, BOX(0, 0, 0, STACKS - 1, STACKS - 1, LAYERS - 1)) load(play, edit, at);
    commit_edit(edit);
    for (int step = 0; step < (seed_count > USUAL_SEEDS ? 60 : 24); step++) {
        check(play);
        const int32_t act = random_int(&play->random, 0, 11);
        if (act < 6) {
            fill_randomly(play);
        } else if (act < 10) {
            page_randomly(play, act < 8);
        } else if (act == 10) {
            move_door(play);
        } else {
            play->like = random_int(&play->random, STONE, RIGHT_POST);
            define(play->world, play->up, CHANGING, play->like);
        }
    }
    ashlar_snapshot_release(play->last);
    ashlar_world_destroy(play->world);
    free(play);
}

TEST(the_sun_falls_as_in_a_dense_array) {
    for (uint64_t seed = 0; seed < seed_count; seed++) play_game(seed);
}

static ashlari_sky_reach sky_now(const ashlar_world *world, const int32_t chunk[3]) {
    assert_valid(ashlari_sky_validate(world->root));
    return ashlari_sky_at(world->root, chunk, NULL);
}

TEST(backgrounds_and_uniform_fills_take_no_memory) {
    ashlar_world *world = new_lit_world(ASHLAR_UP_Y, 1 << 29);
    assert_int_equal(sky_now(world, AT(5, 0, 5)), ASHLARI_SKY_UNKNOWN);
    ashlar_edit *edit = begin_edit(world);
    assert_ok(ashlar_edit_add_background(edit, NULL, ASHLAR_AIR));
    commit_edit(edit);
    assert_int_equal(sky_now(world, AT(5, -9999999, 5)), ASHLARI_SKY_ALL);
    /* Far too many chunks to mark one by one. */
    unload(world, BOX(1 << 16, 0, 0, (2 << 16) - 1, (1 << 16) - 1, (1 << 16) - 1));
    assert_int_equal(sky_now(world, AT(1 << 16, -1, 5)), ASHLARI_SKY_UNKNOWN);
    load_air(world, BOX(1 << 16, 0, 0, (2 << 16) - 1, (1 << 16) - 1, (1 << 16) - 1));
    assert_int_equal(sky_now(world, AT(1 << 16, -1, 5)), ASHLARI_SKY_ALL);
    const int32_t size = 256;
    fill_box(world, BOX(0, size, 0, size - 1, 2 * size - 1, size - 1), STONE);
    assert_int_equal(sky_now(world, AT(5, 0, 5)), ASHLARI_SKY_NONE);
    assert_int_equal(sky_now(world, AT(-1, 0, 5)), ASHLARI_SKY_ALL);
    assert_int_equal(sky_now(world, AT(5, 2 * size / 16, 5)), ASHLARI_SKY_ALL);
    assert_null(world->root->sky.profiles.top);
    ashlar_world_destroy(world);
}

TEST(a_tick_lands_with_its_shadow_far_below) {
    ashlar_world *world = new_air_world(
        SIZED(ashlar_world_options, .light = SIZED(ashlar_light_options, .sky_height = 1 << 20)));
    fill_box(world, BOX(0, 0, 0, 15, 3, 15), STONE);
    update_world(world);
    const ashlari_tree *meshes = &world->root->derived[ASHLARI_MESHES].results;
    ashlar_snapshot *sunny = take_snapshot(world);
    const ashlari_slot ground = ashlari_tree_get(meshes, AT(0, 0, 0));
    ashlar_edit *edit = begin_edit_with(world, ASHLAR_EDIT_TICK);
    ashlar_edit_set_cell(edit, AT(8, 16000, 8), STONE);
    commit_edit(edit);
    bool has_roof = false;
    for (ashlar_job *job; ashlar_world_take_job(world, &job) == ASHLAR_OK && job;) {
        assert_ok(ashlar_job_run(job));
        assert_ok(ashlar_job_finish(job, NULL));
        meshes = &world->root->derived[ASHLARI_MESHES].results;
        has_roof = ashlari_tree_get(meshes, AT(0, 1000, 0)) != ASHLARI_ABSENT;
        assert_int_equal(has_roof, ashlari_tree_get(meshes, AT(0, 0, 0)) != ground);
    }
    assert_true(has_roof);
    ashlar_snapshot_release(sunny);
    ashlar_world_destroy(world);
}

TEST(a_restore_brings_back_the_shade_and_a_deletion_leaves_none) {
    ashlar_world *world = new_lit_world(ASHLAR_UP_Y, 160);
    load_air(world, BOX(0, 0, 0, 0, 9, 0));
    set_cell(world, AT(3, 100, 3), STONE);
    ashlar_snapshot *shaded = take_snapshot(world);
    set_cell(world, AT(3, 100, 3), ASHLAR_AIR);
    assert_int_equal(sky_now(world, AT(0, 0, 0)), ASHLARI_SKY_ALL);
    ashlar_edit *edit = begin_edit(world);
    assert_ok(ashlar_edit_restore_world(edit, shaded));
    commit_edit(edit);
    assert_int_equal(sky_now(world, AT(0, 0, 0)), ASHLARI_SKY_SOME);
    edit = begin_edit_with(world, ASHLAR_EDIT_IGNORE_SAVED);
    assert_ok(ashlar_edit_unload(edit, BOX(0, 6, 0, 0, 6, 0)));
    commit_edit(edit);
    assert_int_equal(sky_now(world, AT(0, 0, 0)), ASHLARI_SKY_UNKNOWN);
    unload(world, BOX(0, 5, 0, 0, 9, 0));
    assert_non_null(world->root->sky.covers.top);
    unload(world, BOX(0, 0, 0, 0, 4, 0));
    assert_true(!world->root->sky.covers.top && !world->root->sky.profiles.top);
    ashlar_snapshot_release(shaded);
    ashlar_world_destroy(world);
}

TEST(an_island_that_is_unloaded_still_shades_a_background) {
    ashlar_world *world = new_lit_world(ASHLAR_UP_Y, 160);
    ashlar_edit *edit = begin_edit(world);
    assert_ok(ashlar_edit_add_background(edit, NULL, ASHLAR_AIR));
    commit_edit(edit);
    set_cell(world, AT(3, 100, 3), STONE);
    set_cell(world, AT(19, 3, 3), STONE);
    unload(world, BOX(0, 5, 0, 0, 7, 0));
    assert_int_equal(sky_now(world, AT(0, 0, 0)), ASHLARI_SKY_SOME);
    unload(world, BOX(1, 0, 0, 1, 0, 0));
    assert_true(!world->root->sky.covers.top && !world->root->sky.profiles.top);
    ashlar_world_destroy(world);
}

TEST(the_sun_passes_what_was_unloaded_in_the_shade_once_the_roof_is_gone) {
    ashlar_world *world = new_lit_world(ASHLAR_UP_Y, 160);
    load_air(world, BOX(0, 0, 0, 0, 9, 0));
    fill_box(world, BOX(0, 150, 0, 15, 150, 15), STONE);
    unload(world, BOX(0, 3, 0, 0, 6, 0));
    set_cell(world, AT(3, 150, 3), ASHLAR_AIR);
    assert_int_equal(sky_now(world, AT(0, 0, 0)), ASHLARI_SKY_SOME);
    ashlar_world_destroy(world);
}

TEST(a_restore_brings_back_the_shade_of_a_roof_that_was_unloaded) {
    ashlar_world *world = new_lit_world(ASHLAR_UP_Y, 160);
    load_air(world, BOX(0, 0, 0, 0, 9, 0));
    set_cell(world, AT(3, 100, 3), STONE);
    unload(world, BOX(0, 6, 0, 0, 6, 0));
    ashlar_snapshot *shaded = take_snapshot(world);
    for (int round = 0; round < 3; round++) {
        load_air(world, BOX(0, 6, 0, 0, 6, 0));
        if (round == 1) unload(world, BOX(0, 6, 0, 0, 6, 0));
        if (round == 2) define(world, ASHLAR_UP_Y, STONE, GLASS);
        ashlar_edit *edit = begin_edit(world);
        assert_ok(ashlar_edit_restore_world(edit, shaded));
        commit_edit(edit);
        assert_int_equal(sky_now(world, AT(0, 0, 0)), ASHLARI_SKY_SOME);
    }
    ashlar_snapshot_release(shaded);
    ashlar_world_destroy(world);
}

/* Nothing loads the chunks above, so nothing may wait for them. */
TEST(under_a_sky_that_stays_unknown_an_update_ends_and_no_mesh_hides_an_edit) {
    ashlar_world *world = new_world(
        SIZED(ashlar_world_options, .light = SIZED(ashlar_light_options, .sky_height = 160)));
    const ashlar_box *loaded = BOX(-2, -2, -2, 2, 3, 2);
    load_air(world, loaded);
    fill_box(world, BOX(-32, 50, -32, 47, 50, 47), STONE);
    fill_box(world, BOX(0, 0, 0, 15, 3, 15), STONE);
    update_world(world);
    const ashlari_slot dark =
        ashlari_tree_get(&world->root->derived[ASHLARI_MESHES].results, AT(0, 0, 0));
    assert_true(dark != ASHLARI_ABSENT);
    for (int round = 0; round < 2; round++) {
        set_cell(world, AT(8, round == 0 ? 50 : 3, 8), ASHLAR_AIR);
        ashlar_update_result result = {.struct_size = sizeof result};
        assert_ok(ashlar_world_update(world, SIZED(ashlar_update_options, .until_current = loaded),
                                      &result));
        assert_int_equal(result.jobs_left, 0);
        assert_true(ashlari_tree_get(&world->root->derived[ASHLARI_MESHES].results, AT(0, 0, 0)) ==
                    (round == 0 ? dark : ASHLARI_ABSENT));
    }
    load_air(world, BOX(0, 4, 0, 0, 9, 0));
    update_world(world);
    assert_true(ashlari_tree_get(&world->root->derived[ASHLARI_MESHES].results, AT(0, 0, 0)) !=
                ASHLARI_ABSENT);
    ashlar_world_destroy(world);
}

TEST(only_a_material_that_an_unloaded_roof_may_have_makes_the_sky_unknown) {
    for (int is_defined = 0; is_defined < 2; is_defined++) {
        ashlar_world *world = new_lit_world(ASHLAR_UP_Y, 160);
        const ashlar_material stone = {.struct_size = sizeof stone, .name = "stone"};
        if (is_defined) set_material(world, STONE, &stone);
        load_air(world, BOX(0, 0, 0, 0, 9, 0));
        set_cell(world, AT(3, 100, 3), STONE);
        unload(world, BOX(0, 6, 0, 0, 6, 0));
        set_material(world, STONE, &stone);
        for (ashlar_material_id id = GLASS; is_defined && id < 200; id++)
            define(world, ASHLAR_UP_Y, id, GLASS);
        assert_int_equal(sky_now(world, AT(0, 0, 0)), ASHLARI_SKY_SOME);
        define(world, ASHLAR_UP_Y, STONE, GLASS);
        assert_int_equal(sky_now(world, AT(0, 0, 0)), ASHLARI_SKY_UNKNOWN);
        ashlar_world_destroy(world);
    }
}

int main(int argc, char **argv) {
    if (argc > 1) seed_count = strtoull(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sun_falls_as_in_a_dense_array),
        cmocka_unit_test(backgrounds_and_uniform_fills_take_no_memory),
        cmocka_unit_test(a_tick_lands_with_its_shadow_far_below),
        cmocka_unit_test(a_restore_brings_back_the_shade_and_a_deletion_leaves_none),
        cmocka_unit_test(an_island_that_is_unloaded_still_shades_a_background),
        cmocka_unit_test(the_sun_passes_what_was_unloaded_in_the_shade_once_the_roof_is_gone),
        cmocka_unit_test(a_restore_brings_back_the_shade_of_a_roof_that_was_unloaded),
        cmocka_unit_test(under_a_sky_that_stays_unknown_an_update_ends_and_no_mesh_hides_an_edit),
        cmocka_unit_test(only_a_material_that_an_unloaded_roof_may_have_makes_the_sky_unknown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
