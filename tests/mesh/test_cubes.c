/* Block meshes against a rule for each cell, on every set of kernels. */
#include "mesh/block_reference.h"

#include <stdlib.h>
#include <string.h>

enum { SHADED = ASHLAR_MESH_OCCLUSION | ASHLAR_MESH_LIGHT };

static uint32_t span_rounds = 2;

/* The meshes take the meshers and the kinds of shading in turn. */
static void check_spans(const block_model *blocks, const ashlar_box *chunks, uint32_t span,
                        uint32_t turn) {
    ashlar_simd simds[3];
    ashlar_snapshot *snapshots[3] = {0};
    const size_t simd_count = available_simds(simds);
    for (size_t i = 0; i < simd_count; i++) {
        ashlar_world *world =
            block_model_world(blocks, SIZED(ashlar_world_options, .simd = simds[i]));
        snapshots[i] = take_snapshot(world);
        ashlar_world_destroy(world);
    }
    EACH_POINT (chunk, chunks) {
        if ((chunk[0] | chunk[1] | chunk[2]) & (span / 16 - 1)) continue;
        const uint32_t flags[] = {
            0, SHADED, ASHLAR_MESH_LIGHT, SHADED, 0, ASHLAR_MESH_OCCLUSION, SHADED};
        const ashlar_mesh_options *options =
            SIZED(ashlar_mesh_options,
                  .mesher = turn % 5 == 4 ? ASHLAR_MESHER_FACES : ASHLAR_MESHER_GREEDY,
                  .flags = flags[turn % COUNT_OF(flags)], .span = span);
        turn++;
        ashlar_mesh *portable = build_mesh(snapshots[0], chunk, options);
        check_block_mesh(blocks, chunk, portable, options);
        for (size_t i = 1; i < simd_count; i++) {
            ashlar_mesh *other = build_mesh(snapshots[i], chunk, options);
            assert_same_blocks(portable, other);
            ashlar_mesh_release(other);
        }
        ashlar_mesh_release(portable);
    }
    for (size_t i = 0; i < simd_count; i++) ashlar_snapshot_release(snapshots[i]);
}

static void check_model(const block_model *blocks, const ashlar_box *chunks, uint32_t turn) {
    check_spans(blocks, chunks, 16, turn);
}

/* Partial shapes are slow to check, so where `many` cells are wanted, cubes stand in for them. */
static ashlar_material_id pick_material(const block_model *blocks, test_random *random,
                                        int32_t max_material, bool many) {
    ashlar_material_id id = random_int(
        random, 1,
        random_int(random, 0, 3) || max_material < BLOCK_KINDS ? max_material : BLOCK_KINDS);
    while (many && id < BLOCK_KINDS && blocks->kinds[id].box_count) id--;
    return id;
}

static void scatter_cells(block_model *blocks, test_random *random, int32_t max_material) {
    for (int i = 0; i < 400; i++) {
        const bool noise = (i >= 20 && i < 26) || i % 16 == 15;
        const ashlar_box box = model_random_box(blocks->dense, random,
                                                i < 20   ? 48
                                                : i < 26 ? 24
                                                         : 6);
        const ashlar_material_id material =
            i % 3 ? pick_material(blocks, random, max_material, i < 340) : ASHLAR_AIR;
        EACH_POINT (cell, &box) {
            *model_at(blocks->dense, cell) =
                !noise                     ? material
                : random_int(random, 0, 3) ? pick_material(blocks, random, max_material, i < 26)
                                           : ASHLAR_AIR;
        }
    }
}

/* Even light, slopes along one axis, and noise. */
static void scatter_light(block_model *blocks, test_random *random) {
    for (int i = 0; i < 24; i++) {
        const ashlar_box box = model_random_box(blocks->dense, random, i < 6 ? 64 : 20);
        const int32_t lod = i % 2 ? 255 : random_int(random, 0, 255);
        EACH_POINT (cell, &box)
            *block_model_light(blocks, cell) = i < 12   ? lod
                                               : i < 20 ? 17 * (cell[i % 3] & 15)
                                                        : random_int(random, 0, 255);
    }
}

static void check_random_world(uint64_t seed, int32_t max_material, bool plain) {
    test_random random = {seed};
    block_model *blocks = block_model_create(AT(-2, -1, 1000), &random, plain);
    scatter_cells(blocks, &random, max_material);
    scatter_light(blocks, &random);
    check_model(blocks, &blocks->dense->chunks, (uint32_t)seed);
    block_model_destroy(blocks);
}

TEST(random_opaque_cubes_give_exactly_the_visible_faces_and_their_shades) {
    const int32_t max_material[] = {1, 3, 9, 300};
    for (size_t round = 0; round < COUNT_OF(max_material); round++)
        check_random_world(round, max_material[round], true);
}

TEST(so_do_all_passes_groups_shapes_and_custom_cells_together) {
    const int32_t max_material[] = {GLASS, WATER, BLUE_GLASS, VINES, 30, 600, ASHLAR_LAST_MATERIAL};
    for (size_t round = 0; round < COUNT_OF(max_material); round++)
        check_random_world(10 + round, max_material[round], false);
}

TEST(quads_merge_across_the_chunks_of_a_span) {
    for (uint32_t round = 0; round < span_rounds; round++) {
        test_random random = {20 + round};
        block_model *blocks = block_model_create(AT(-4, 0, 1000), &random, round % 3 == 2);
        scatter_cells(blocks, &random, round % 2 ? WATER : VINES);
        scatter_light(blocks, &random);
        check_spans(blocks, &blocks->dense->chunks, 32U << round % 2, round);
        block_model_destroy(blocks);
    }
}

TEST(a_world_publishes_a_floor_as_wide_as_its_span_as_six_quads) {
    for (uint32_t round = 0; round < 6; round++) {
        /* The last rounds have a span of 64 at level 1, which is 32 coarse cells. */
        const ashlar_mesh_options *options = SIZED(ashlar_mesh_options, .flags = round % 2 * SHADED,
                                                   .span = round < 2 ? 32 : 64, .level = round / 4);
        const int32_t last = (int32_t)options->span - 1;
        ashlar_world *world = new_air_world(SIZED(ashlar_world_options, .mesh = options));
        fill_box(world, BOX(0, 14, 0, last, 17, last), STONE);
        update_world(world);
        ashlar_snapshot *snapshot = take_snapshot(world);
        const ashlar_mesh *mesh;
        const ashlar_quad *quads;
        size_t count;
        assert_ok(ashlar_snapshot_get_mesh(snapshot, AT(0, 0, 0), &mesh));
        assert_ok(ashlar_mesh_get_quads(mesh, &quads, &count));
        assert_int_equal(count, 6);
        const uint8_t side = (uint8_t)(options->span >> options->level);
        const ashlar_quad top = {
            {0, 17 >> options->level, 0}, ASHLAR_FACE_POS_Y, side, side, STONE};
        assert_memory_equal(&quads[ASHLAR_FACE_POS_Y], &top, sizeof top);
        ashlar_snapshot_release(snapshot);
        ashlar_world_destroy(world);
    }
}

TEST(whole_chunks_of_one_material_meet_every_other) {
    const ashlar_material_id cubes[] = {ASHLAR_AIR, STONE,      GLASS,  DIRT,   WATER,
                                        RED_GLASS,  BLUE_GLASS, FLOWER, BARRIER};
    test_random random = {5};
    block_model *blocks = block_model_create(AT(0, 0, 0), &random, false);
    EACH_POINT (chunk, &blocks->dense->chunks) {
        const ashlar_material_id material = cubes[random_int(&random, 0, COUNT_OF(cubes) - 1)];
        const int32_t light = random_int(&random, 0, 2) * 120;
        EACH_POINT (at, BOX(0, 0, 0, 15, 15, 15)) {
            const int32_t *cell =
                AT(16 * chunk[0] + at[0], 16 * chunk[1] + at[1], 16 * chunk[2] + at[2]);
            *model_at(blocks->dense, cell) = material;
            *block_model_light(blocks, cell) = light;
        }
    }
    check_model(blocks, &blocks->dense->chunks, 0);
    check_spans(blocks, BOX(0, 0, 0, 3, 0, 0), 32, 0);
    block_model_destroy(blocks);
}

TEST(checkerboards_give_the_most_quads_there_can_be) {
    for (int clear = 0; clear < 2; clear++) {
        block_model *blocks = block_model_create(AT(0, 0, 0), &(test_random){1}, false);
        EACH_POINT (cell, BOX(0, 0, 0, 31, 31, 31))
            *model_at(blocks->dense, cell) = (cell[0] + cell[1] + cell[2]) & 1
                                                 ? clear ? GLASS : STONE
                                             : clear ? WATER
                                                     : ASHLAR_AIR;
        check_model(blocks, BOX(0, 0, 0, 1, 1, 1), 0);
        block_model_destroy(blocks);
    }
}

/* Even light takes a path of its own, which one odd cell anywhere in reach must turn away. */
TEST(one_cell_of_other_light_shows_wherever_it_lies) {
    test_random random = {8};
    block_model *blocks = block_model_create(AT(-1, -1, -1), &random, false);
    EACH_POINT (cell, BOX(-16, -16, -16, 31, 31, 31)) {
        const bool solid = random_int(&random, 0, 3) == 0;
        *model_at(blocks->dense, cell) = solid ? STONE : ASHLAR_AIR;
        *block_model_light(blocks, cell) = solid ? 0 : 200;
    }
    const ashlar_mesh_options *options = SIZED(ashlar_mesh_options, .flags = SHADED);
    ashlar_simd simds[3];
    const size_t simd_count = available_simds(simds);
    for (size_t i = 0; i < simd_count; i++) {
        ashlar_world *world =
            block_model_world(blocks, SIZED(ashlar_world_options, .simd = simds[i]));
        EACH_POINT (place, BOX(-1, -1, -1, 1, 1, 1)) {
            int32_t odd[3];
            int32_t seer[3]; /* A cube in the chunk with a vertex that the odd cell lights. */
            for (int axis = 0; axis < 3; axis++) {
                odd[axis] = place[axis] < 0 ? -1 : place[axis] ? 16 : random_int(&random, 1, 15);
                seer[axis] = place[axis] < 0 ? 0 : odd[axis] - 1;
            }
            const ashlar_box cleared = {{odd[0] - 1, odd[1] - 1, odd[2] - 1},
                                        {odd[0] + 1, odd[1] + 1, odd[2] + 1}};
            EACH_POINT (cell, &cleared) {
                *model_at(blocks->dense, cell) =
                    memcmp(cell, seer, sizeof seer) ? ASHLAR_AIR : STONE;
                *block_model_light(blocks, cell) = 200;
            }
            for (int lit = 0; lit < 2; lit++) {
                *block_model_light(blocks, odd) = lit ? 200 : 40;
                ashlar_edit *edit = begin_edit(world);
                const int64_t strides[3] = {1, MODEL_SIZE, MODEL_SIZE * MODEL_SIZE};
                ashlar_edit_write_cells(edit, &cleared, model_at(blocks->dense, cleared.min),
                                        strides);
                ashlar_edit_write_channel(edit, &cleared, ASHLAR_CHANNEL_LIGHT,
                                          block_model_light(blocks, cleared.min), strides);
                commit_edit(edit);
                ashlar_snapshot *snapshot = take_snapshot(world);
                ashlar_mesh *mesh = build_mesh(snapshot, AT(0, 0, 0), options);
                check_block_mesh(blocks, AT(0, 0, 0), mesh, options);
                ashlar_mesh_release(mesh);
                ashlar_snapshot_release(snapshot);
            }
        }
        ashlar_world_destroy(world);
    }
    block_model_destroy(blocks);
}

/* Shading fetches only the cells around a chunk that its faces read. A lone cube reads the fewest.
 */
TEST(a_lone_cube_is_shaded_by_the_chunks_around_it) {
    test_random random = {9};
    block_model *blocks = block_model_create(AT(-1, -1, -1), &random, false);
    EACH_POINT (cell, BOX(-1, -1, -1, 16, 16, 16)) {
        const bool outside = (cell[0] | cell[1] | cell[2]) & 16;
        *model_at(blocks->dense, cell) = outside ? random_int(&random, 0, GLASS) : ASHLAR_AIR;
        *block_model_light(blocks, cell) = random_int(&random, 0, 255);
    }
    ashlar_world *world = block_model_world(blocks, NULL);
    for (int round = 0; round < 4 * 27; round++) {
        int32_t cell[3];
        for (int axis = 0, place = round; axis < 3; axis++, place /= 3)
            cell[axis] = place % 3 == 1 ? random_int(&random, 1, 14) : place % 3 / 2 * 15;
        set_cell(world, cell, *model_at(blocks->dense, cell) = round < 2 * 27 ? STONE : WATER);
        ashlar_snapshot *snapshot = take_snapshot(world);
        const ashlar_mesh_options *options =
            SIZED(ashlar_mesh_options, .flags = round % 2 ? SHADED : ASHLAR_MESH_OCCLUSION);
        ashlar_mesh *mesh = build_mesh(snapshot, AT(0, 0, 0), options);
        check_block_mesh(blocks, AT(0, 0, 0), mesh, options);
        ashlar_mesh_release(mesh);
        ashlar_snapshot_release(snapshot);
        set_cell(world, cell, *model_at(blocks->dense, cell) = ASHLAR_AIR);
    }
    ashlar_world_destroy(world);
    block_model_destroy(blocks);
}

/* Every count of open cells at a corner, with every sum of their light. */
TEST(mean_light_is_rounded_exactly) {
    block_model *blocks = block_model_create(AT(0, 0, 0), &(test_random){1}, true);
    EACH_POINT (at, BOX(0, 0, 0, 31, 3, 31)) {
        const int32_t open = at[1] + 1;
        int32_t left = at[0] + 32 * at[2];
        for (int i = 0; i < 4; i++) {
            const int32_t cell[3] = {2 * at[0] + i % 2, 2 * at[1] + 1, 2 * at[2] + i / 2};
            *model_at(blocks->dense, AT(cell[0], cell[1] - 1, cell[2])) = STONE;
            *model_at(blocks->dense, cell) = i < open ? ASHLAR_AIR : STONE;
            left -= *block_model_light(blocks, cell) = left < 255 ? left : 255;
        }
    }
    for (uint32_t turn = 0; turn < 7; turn += 2) check_model(blocks, BOX(0, 0, 0, 3, 0, 3), turn);
    block_model_destroy(blocks);
}

static void edit_at_random(block_model *blocks, ashlar_edit *edit, test_random *random) {
    /* Mostly at the corner where eight chunks meet. */
    ashlar_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.min[axis] =
            random_int(random, 0, 4) ? random_int(random, 14, 17) : random_int(random, 1, 28);
        box.max[axis] = box.min[axis] + (random_int(random, 0, 3) ? 0 : 2);
    }
    const int32_t choice = random_int(random, 0, 19);
    if (choice == 0) {
        blocks->kinds[GLASS].pass = random_int(random, ASHLAR_PASS_OPAQUE, ASHLAR_PASS_NONE);
        ashlar_edit_set_material(edit, GLASS, &blocks->kinds[GLASS]);
    } else if (choice < 7) {
        const uint8_t light = random_int(random, 0, 255);
        ashlar_edit_write_channel(edit, &box, ASHLAR_CHANNEL_LIGHT, &light, (const int64_t[3]){0});
        EACH_POINT (cell, &box) *block_model_light(blocks, cell) = light;
    } else {
        const ashlar_material_id material = choice < 12   ? ASHLAR_AIR
                                            : choice < 16 ? random_int(random, STONE, GLASS)
                                                          : random_int(random, 1, VINES);
        ashlar_edit_fill_box(edit, &box, material);
        EACH_POINT (cell, &box) *model_at(blocks->dense, cell) = material;
    }
}

TEST(after_any_edits_incremental_meshes_equal_meshes_built_from_nothing) {
    for (uint32_t flags = 0; flags <= SHADED; flags++) {
        test_random random = {flags};
        block_model *blocks = block_model_create(AT(0, 0, 0), &random, false);
        const ashlar_mesh_options *options = SIZED(ashlar_mesh_options, .flags = flags);
        ashlar_world *world =
            block_model_world(blocks, SIZED(ashlar_world_options, .artifacts = ASHLAR_ARTIFACT_MESH,
                                            .mesh = options));
        for (int step = 1; step <= 200; step++) {
            ashlar_edit *edit = begin_edit(world);
            edit_at_random(blocks, edit, &random);
            commit_edit(edit);
            update_world(world);
            ashlar_snapshot *snapshot = take_snapshot(world);
            EACH_POINT (chunk, BOX(0, 0, 0, 1, 1, 1)) {
                const ashlar_mesh *published;
                assert_ok(ashlar_snapshot_get_mesh(snapshot, chunk, &published));
                ashlar_mesh *fresh = build_mesh(snapshot, chunk, options);
                assert_same_blocks(published, fresh);
                if (step == 200) check_block_mesh(blocks, chunk, published, options);
                ashlar_mesh_release(fresh);
            }
            ashlar_snapshot_release(snapshot);
        }
        ashlar_world_destroy(world);
        block_model_destroy(blocks);
    }
}

static void check_refusals(uint32_t span) {
    test_allocator counter;
    test_allocator_init(&counter);
    block_model *blocks = block_model_create(AT(0, 0, 0), &(test_random){2}, false);
    for (int id = 1; id < BLOCK_KINDS; id++) *model_at(blocks->dense, AT(id, 3, 3)) = id;
    *model_at(blocks->dense, AT(20, 3, 3)) = STONE;
    const ashlar_mesh_options *options = SIZED(ashlar_mesh_options, .flags = SHADED, .span = span);
    ashlar_world *world =
        block_model_world(blocks, SIZED(ashlar_world_options, .allocator = &counter.allocator));
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_footprint footprint;
    ashlar_halo *halo;
    assert_ok(ashlar_mesh_get_footprint(options, &footprint));
    assert_ok(ashlar_halo_create(snapshot, AT(0, 0, 0), &footprint, &halo));
    const int64_t live = counter.live_bytes;
    ashlar_mesh *mesh;
    int refusals = 0;
    for (;; refusals++) {
        counter.refuse = counter.requests + refusals + 1;
        const ashlar_status status = ashlar_mesh_build(halo, options, &mesh);
        if (status == ASHLAR_OK) break;
        assert_int_equal(status, ASHLAR_ERROR_MEMORY);
        assert_null(mesh);
        assert_int_equal(counter.live_bytes, live);
    }
    assert_true(refusals >=
                7); /* The scratch, four passes of facets, the custom cells, the mesh. */
    check_block_mesh(blocks, AT(0, 0, 0), mesh, options);
    ashlar_mesh_release(mesh);
    ashlar_halo_destroy(halo);
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
    block_model_destroy(blocks);
}

TEST(running_out_of_memory_at_any_point_gives_no_mesh_and_leaks_nothing) {
    check_refusals(16);
    check_refusals(32);
}

TEST(a_box_is_six_quads_that_wind_outward_and_the_mesh_records_its_inputs) {
    ashlar_world *world = new_air_world(NULL);
    fill_box(world, BOX(-15, 2, 3, -12, 8, 4), 7);
    update_world(world);
    ashlar_snapshot *snapshot = take_snapshot(world);
    const ashlar_mesh *mesh;
    const ashlar_quad *quads;
    size_t count;
    assert_ok(ashlar_snapshot_get_mesh(snapshot, AT(-1, 0, 0), &mesh));
    assert_ok(ashlar_mesh_get_quads(mesh, &quads, &count));
    assert_int_equal(count, 6);
    ashlar_mesh_info info = {.struct_size = sizeof info};
    assert_ok(ashlar_mesh_get_info(mesh, &info));
    assert_triple(info.origin, -16, 0, 0);
    assert_int_equal(info.source_version, chunk_info(world, AT(-1, 0, 0)).version);

    const float low[3] = {1, 2, 3};
    const float high[3] = {5, 9, 5};
    for (int face = 0; face < 6; face++) {
        float corners[12];
        float p[4][3];
        assert_int_equal(info.quad_starts[face], face);
        assert_ok(ashlar_quad_get_corners(&quads[face], corners));
        memcpy(p, corners, sizeof p);
        const int a = face / 2;
        const int b = (a + 1) % 3;
        const int c = (a + 2) % 3;
        float twice_area = 0;
        for (int i = 0; i < 4; i++) {
            assert_true(p[i][a] == (face & 1 ? high[a] : low[a]));
            assert_true((p[i][b] == low[b] || p[i][b] == high[b]) &&
                        (p[i][c] == low[c] || p[i][c] == high[c]));
            twice_area += p[i][b] * p[(i + 1) % 4][c] - p[i][c] * p[(i + 1) % 4][b];
        }
        assert_true(twice_area ==
                    (face & 1 ? 2.0F : -2.0F) * (high[b] - low[b]) * (high[c] - low[c]));
    }
    const ashlar_lease *inputs;
    assert_ok(ashlar_mesh_get_inputs(mesh, &inputs, &count));
    assert_int_equal(count, 7);
    for (size_t i = 0; i < count; i++)
        assert_int_equal(inputs[i].version, chunk_info(world, inputs[i].chunk).version);
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}

TEST(a_halo_that_is_too_small_or_incomplete_is_refused) {
    ashlar_world *world = new_world(NULL);
    load_air(world, BOX(0, 0, 0, 0, 0, 0));
    ashlar_snapshot *snapshot = take_snapshot(world);
    const ashlar_footprint footprints[2] = {{{1, 0, 1}, {1, 1, 1}, 26, 0, 0, 0},
                                            {{1, 1, 1}, {1, 1, 1}, 6, 0, 0, 0}};
    for (int i = 0; i < 2; i++) {
        ashlar_halo *halo;
        ashlar_mesh *mesh;
        assert_ok(ashlar_halo_create(snapshot, AT(0, 0, 0), &footprints[i], &halo));
        assert_int_equal(ashlar_mesh_build(halo, NULL, &mesh),
                         i ? ASHLAR_ERROR_UNKNOWN_SPACE : ASHLAR_ERROR_ARGUMENT);
        ashlar_halo_destroy(halo);
    }
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}

/* An argument sets the number of random worlds with wide spans. */
int main(int argc, char **argv) {
    if (argc > 1) span_rounds = (uint32_t)strtoul(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_opaque_cubes_give_exactly_the_visible_faces_and_their_shades),
        cmocka_unit_test(so_do_all_passes_groups_shapes_and_custom_cells_together),
        cmocka_unit_test(quads_merge_across_the_chunks_of_a_span),
        cmocka_unit_test(a_world_publishes_a_floor_as_wide_as_its_span_as_six_quads),
        cmocka_unit_test(whole_chunks_of_one_material_meet_every_other),
        cmocka_unit_test(checkerboards_give_the_most_quads_there_can_be),
        cmocka_unit_test(one_cell_of_other_light_shows_wherever_it_lies),
        cmocka_unit_test(a_lone_cube_is_shaded_by_the_chunks_around_it),
        cmocka_unit_test(mean_light_is_rounded_exactly),
        cmocka_unit_test(after_any_edits_incremental_meshes_equal_meshes_built_from_nothing),
        cmocka_unit_test(running_out_of_memory_at_any_point_gives_no_mesh_and_leaks_nothing),
        cmocka_unit_test(a_box_is_six_quads_that_wind_outward_and_the_mesh_records_its_inputs),
        cmocka_unit_test(a_halo_that_is_too_small_or_incomplete_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
