/* Levels and spans as a world keeps them: chosen for viewers, swapped whole, and kept current. */
#include "mesh/buffers/mesh.h"
#include "mesh/lod_octants.h"
#include "mesh/triangle_mesh.h"

#include <math.h>
#include <string.h>

#define VIEWER(x, y, z, ...) SIZED(ashlar_viewer, .position = {x, y, z}, __VA_ARGS__)

static ashlar_world *world_with(const ashlar_mesh_options *mesh) {
    return new_air_world(SIZED(ashlar_world_options, .mesh = mesh));
}

static ashlar_viewer_id add_viewer(ashlar_world *world, const ashlar_viewer *viewer) {
    ashlar_viewer_id id;
    assert_ok(ashlar_world_add_viewer(world, viewer, &id));
    return id;
}

static uint8_t lod_at(const ashlar_world *world, const ashlar_mesh_options *options,
                      const int32_t chunk[3]) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    uint8_t lods[27];
    assert_ok(ashlar_snapshot_get_levels(snapshot, chunk, options, lods));
    ashlar_snapshot_release(snapshot);
    return lods[13];
}

/* One digit for each chunk from 0 along x. */
static void assert_lods(const ashlar_world *world, const ashlar_mesh_options *options,
                        const char *expected) {
    char found[64] = "";
    for (size_t x = 0; x < strlen(expected); x++)
        found[x] = (char)('0' + lod_at(world, options, AT((int32_t)x, 0, 0)));
    assert_string_equal(found, expected);
}

TEST(levels_double_with_distance_and_linger_on_the_way_out) {
    const ashlar_mesh_options *options = SIZED(ashlar_mesh_options, .coarsest_level = 3);
    ashlar_world *world = world_with(options);
    assert_lods(world, options, "3333333333333333");
    const ashlar_viewer_id id = add_viewer(world, VIEWER(8, 8, 8, .detail_distance = 32));
    assert_lods(world, options, "0001122223333333");
    assert_ok(ashlar_world_set_viewer(world, id, VIEWER(-20, 8, 8, .detail_distance = 32)));
    assert_lods(world, options, "0001122223333333");
    assert_ok(ashlar_world_set_viewer(world, id, VIEWER(-40, 8, 8, .detail_distance = 32)));
    assert_lods(world, options, "0011222233333333");
    const ashlar_viewer_id other = add_viewer(world, VIEWER(250, 8, 8, .detail_distance = 16));
    assert_lods(world, options, "0011222233322100");
    assert_ok(ashlar_world_remove_viewer(world, id));
    assert_lods(world, options, "3333333333322100");
    assert_ok(ashlar_world_remove_viewer(world, other));
    assert_lods(world, options, "3333333333333333");
    ashlar_world_destroy(world);
}

/* At 4 pixels and a focal length of 64, errors of 1, 3 and 7 cells fit from 16, 48 and 112 on. */
TEST(screen_error_chooses_within_the_range) {
    const ashlar_mesh_options *options =
        SIZED(ashlar_mesh_options, .level = 1, .coarsest_level = 4);
    ashlar_world *world =
        new_air_world(SIZED(ashlar_world_options, .mesh = options, .cell_size = 0.25));
    add_viewer(world, VIEWER(1, 1, 1, .pixel_error = 4, .focal_length = 64));
    assert_lods(world, options, "111122223333333344");
    ashlar_viewer_id id;
    assert_refused(ashlar_world_add_viewer(world, VIEWER(0, 0, 0, .pixel_error = 4), &id));
    assert_refused(ashlar_world_add_viewer(world, VIEWER(0, 0, 0, .detail_distance = -1), &id));
    assert_refused(ashlar_world_add_viewer(
        world, VIEWER(0, 0, 0, .pixel_error = 1, .focal_length = NAN), &id));
    ashlar_world_destroy(world);
}

/* Far levels end on whole blocks, so a mesh may be finer than its distance asks, by a block's
 * diagonal and the margin at most. It is never coarser. */
TEST(levels_stay_between_their_bounds_as_two_viewers_roam) {
    test_random random = {8};
    const ashlar_mesh_options *options =
        SIZED(ashlar_mesh_options, .span = 32, .coarsest_level = 4);
    ashlar_world *world = world_with(options);
    ashlar_viewer viewers[2] = {*VIEWER(0, 0, 0, .detail_distance = 100),
                                *VIEWER(0, 0, 0, .detail_distance = 40)};
    const ashlar_viewer_id ids[2] = {add_viewer(world, &viewers[0]),
                                     add_viewer(world, &viewers[1])};
    for (int round = 0; round < 12; round++) {
        for (int axis = 0; axis < 3; axis++)
            viewers[round % 2].position[axis] += random_real(&random, -200, 200);
        assert_ok(ashlar_world_set_viewer(world, ids[round % 2], &viewers[round % 2]));
        for (int trial = 0; trial < 2000; trial++) {
            int32_t chunk[3];
            for (int axis = 0; axis < 3; axis++)
                chunk[axis] = 2 * random_int(&random, -10 - trial / 50, 10 + trial / 50);
            const int lod = lod_at(world, options, chunk);
            bool is_needed = lod == 4;
            for (int i = 0; i < 2; i++) {
                double square = 0;
                for (int axis = 0; axis < 3; axis++)
                    square += pow(
                        fmax(fabs(viewers[i].position[axis] - 16 * chunk[axis] - 16) - 16, 0), 2);
                const double ends = viewers[i].detail_distance * (1 << lod);
                assert_true(lod == 0 || sqrt(square) >= ends / 2);
                is_needed |= sqrt(square) < ends + 32 +
                                                sqrt(3) * (ends >= 768   ? 240
                                                           : ends >= 192 ? 48
                                                                         : 16);
            }
            assert_true(is_needed);
        }
    }
    ashlar_world_destroy(world);
}

TEST(a_wavering_viewer_rebuilds_nothing_and_a_dig_only_its_readers) {
    ashlar_world *world = world_with(SIZED(ashlar_mesh_options, .coarsest_level = 4));
    fill_box(world, BOX(-90, -5, -90, 90, 12, 90), 1);
    const ashlar_viewer_id id = add_viewer(world, VIEWER(1, 1, 1, .detail_distance = 20));
    for (int round = 0; round < 2; round++) {
        EACH_POINT (at, BOX(-1, -1, -1, 0, 0, 0)) {
            assert_ok(ashlar_world_set_viewer(world, id,
                                              VIEWER(at[0], at[1], at[2], .detail_distance = 20)));
            const uint32_t jobs = update_world(world).jobs_run;
            assert_true(round == 0 || jobs == 0);
        }
    }
    set_cell(world, AT(5, 12, 5), ASHLAR_AIR);
    assert_int_equal(update_world(world).jobs_run, 1);
    ashlar_world_destroy(world);
}

TEST(a_swap_leaves_deep_rock_alone) {
    for (uint32_t mesher = 0; mesher < 4; mesher += 2) {
        ashlar_world *world =
            world_with(SIZED(ashlar_mesh_options, .mesher = mesher, .coarsest_level = 1));
        fill_box(world, BOX(-160, -160, -160, 159, 159, 159), 1);
        fill_box(world, BOX(-20, 3, 3, 20, 5, 5), 2);
        update_world(world);
        const ashlar_viewer_id id = add_viewer(world, VIEWER(8, 8, 8, .detail_distance = 64));
        assert_int_equal(update_world(world).jobs_run, 0);
        fill_box(world, BOX(4, 4, 4, 7, 7, 7), ASHLAR_AIR);
        update_world(world);
        assert_ok(ashlar_world_remove_viewer(world, id));
        assert_int_equal(update_world(world).meshes_published, 1);
        ashlar_world_destroy(world);
    }
}

TEST(a_dig_goes_ahead_of_swaps_elsewhere) {
    ashlar_world *world = world_with(SIZED(ashlar_mesh_options, .coarsest_level = 1));
    fill_box(world, BOX(-200, 2, 2, 200, 9, 9), 1);
    const ashlar_viewer_id id = add_viewer(world, VIEWER(8, 8, 8, .detail_distance = 96));
    update_world(world);
    assert_ok(ashlar_world_set_viewer(world, id, VIEWER(24, 8, 8, .detail_distance = 96)));
    set_cell(world, AT(24, 9, 8), ASHLAR_AIR);
    ashlar_update_result result = {.struct_size = sizeof result};
    assert_ok(ashlar_world_update(world, SIZED(ashlar_update_options, .max_jobs = 1), &result));
    assert_true(result.meshes_published == 1 && result.jobs_left == 3);
    ashlar_world_destroy(world);
}

/* Each mesh that is shown was built for the levels that are shown beside it. */
static void assert_seams_agree(const ashlar_snapshot *snapshot, const ashlar_box *chunks,
                               const ashlar_mesh_options *options) {
    EACH_POINT (chunk, chunks) {
        const ashlar_mesh *mesh;
        assert_ok(ashlar_snapshot_get_mesh(snapshot, chunk, &mesh));
        for (int face = 0; mesh && face < 6; face++) {
            int32_t next[3] = {chunk[0], chunk[1], chunk[2]};
            next[face / 2] += (face & 1 ? 1 : -1) * (int32_t)options->span / 16;
            const ashlar_mesh *other;
            assert_ok(ashlar_snapshot_get_mesh(snapshot, next, &other));
            const int step = face / 2 == 0 ? 1 : face / 2 == 1 ? 3 : 9;
            if (other)
                assert_int_equal(mesh->lods[13 + (face & 1 ? step : -step)], other->info.level);
        }
    }
}

static void assert_whole(const ashlar_world *world, const ashlar_box *chunks,
                         const ashlar_mesh_options *options) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    triangle_mesh all = {0};
    triangle_mesh_add_published(&all, snapshot);
    if (options->skirt_depth == 0) {
        assert_int_equal(triangle_mesh_match_edges(&all).unmatched, 0);
        assert_seams_agree(snapshot, chunks, options);
    }
    triangle_mesh_clear(&all);
    ashlar_snapshot_release(snapshot);
}

/* Returns the levels that are shown, as bits. */
static uint32_t assert_as_if_new(const ashlar_world *world, const ashlar_box *chunks,
                                 const ashlar_mesh_options *options) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    uint32_t seen = 0;
    EACH_POINT (chunk, chunks) {
        const ashlar_mesh *shown;
        assert_ok(ashlar_snapshot_get_mesh(snapshot, chunk, &shown));
        uint8_t lods[27];
        assert_ok(ashlar_snapshot_get_levels(snapshot, chunk, options, lods));
        const bool begins = !((chunk[0] | chunk[1] | chunk[2]) & (int32_t)(options->span / 16 - 1));
        ashlar_mesh *fresh = begins ? build_at(snapshot, chunk, options, lods) : NULL;
        assert_same_mesh(shown, fresh);
        if (fresh) seen |= 1U << info_of(fresh).level;
        ashlar_mesh_release(fresh);
    }
    ashlar_snapshot_release(snapshot);
    return seen;
}

static void random_edit(ashlar_world *world, test_random *random) {
    const double center[3] = {random_real(random, -80, 80), random_real(random, -4, 4),
                              random_real(random, -4, 4)};
    const int32_t cell[3] = {(int32_t)center[0], (int32_t)center[1], (int32_t)center[2]};
    const ashlar_material_id material = (ashlar_material_id)random_int(random, 0, 2);
    ashlar_edit *edit = begin_edit(world);
    assert_ok(random_int(random, 0, 2)
                  ? ashlar_edit_sculpt_sphere(edit, center, random_real(random, 1, 6), material)
                  : ashlar_edit_set_cell(edit, cell, material));
    commit_edit(edit);
}

/* Jobs are taken several at a time and finished in any order, between moves and edits. */
static void wander(const ashlar_mesh_options *options, uint64_t seed) {
    test_random random = {seed};
    const ashlar_box *chunks = BOX(-8, -4, -4, 7, 1, 1);
    ashlar_world *world = world_with(options);
    set_material(world, 2, SIZED(ashlar_material, .pass = seed % 2 ? ASHLAR_PASS_LIQUID : 0));
    fill_box(world, BOX(-85, -3, -3, 85, 1, 2), 1);
    const ashlar_viewer_id id = add_viewer(world, VIEWER(0, 0, 0, .detail_distance = 12));
    ashlar_job *out[3] = {NULL};
    uint32_t seen = 0;
    for (int tick = 1; tick <= 36; tick++) {
        if (tick % 2) random_edit(world, &random);
        const double x = random_real(&random, -150, 150);
        if (tick % 3 == 0)
            assert_ok(ashlar_world_set_viewer(world, id, VIEWER(x, 0, 0, .detail_distance = 12)));
        const bool drains = tick % 12 == 0;
        for (int i = random_int(&random, 0, 40); i > 0 || (drains && (out[0] || out[1] || out[2]));
             i--) {
            ashlar_job **job = &out[random_int(&random, 0, 2)];
            ashlar_ending ending = ASHLAR_ENDING_WAITING;
            if (*job) {
                assert_ok(ashlar_job_run(*job));
                assert_ok(ashlar_job_finish(*job, &ending));
                *job = NULL;
            }
            if (ending != ASHLAR_ENDING_WAITING) assert_whole(world, chunks, options);
            if (i > 0) assert_ok(ashlar_world_take_job(world, job));
        }
        if (!drains) continue;
        update_world(world);
        assert_whole(world, chunks, options);
        seen |= assert_as_if_new(world, chunks, options);
    }
    assert_true(seen & (seen - 1));
    ashlar_world_destroy(world);
}

TEST(every_root_is_closed_and_idle_equals_built_from_nothing) {
    for (uint32_t round = 0; round < 16; round++) {
        wander(SIZED(ashlar_mesh_options, .mesher = round % 4, .span = 16U << round / 4 % 3,
                     .flags = round % 5 == 1 ? ASHLAR_MESH_OCCLUSION : 0,
                     .coarsest_level = 2 + round % 3,
                     .skirt_depth = round >= 14 || round == 12 ? 3 : 0),
               100 + round + round / 4);
    }
}

/* Around a viewer in rough rock, meshes meet levels that touch them at an edge or a corner alone.
 */
TEST(a_swap_rebuilds_diagonal_neighbours) {
    const ashlar_box *chunks = BOX(-1, -1, -1, 2, 2, 2);
    for (uint32_t round = 0; round < 2; round++) {
        test_random random = {10};
        const ashlar_mesh_options *options =
            SIZED(ashlar_mesh_options, .mesher = round ? ASHLAR_MESHER_MARCHING_CUBES : 0,
                  .flags = round ? 0 : ASHLAR_MESH_OCCLUSION, .span = 16, .coarsest_level = 1);
        ashlar_world *world = world_with(options);
        EACH_POINT (at, BOX(13, 13, 13, 18, 18, 18))
            set_cell(world, at, (ashlar_material_id)(random_int(&random, 0, 2) > 0));
        update_world(world);
        EACH_POINT (at, BOX(0, 0, 0, 1, 1, 1)) {
            const ashlar_viewer_id id =
                add_viewer(world, VIEWER(48 * at[0] - 8, 48 * at[1] - 8, 48 * at[2] - 8,
                                         .detail_distance = 8));
            update_world(world);
            assert_whole(world, chunks, options);
            assert_int_equal(assert_as_if_new(world, chunks, options), 3);
            assert_ok(ashlar_world_remove_viewer(world, id));
            update_world(world);
        }
        ashlar_world_destroy(world);
    }
}

TEST(one_level_for_a_whole_world_needs_no_viewer) {
    for (uint32_t mesher = 0; mesher < 4; mesher++) {
        const ashlar_mesh_options *options =
            SIZED(ashlar_mesh_options, .mesher = mesher, .span = 32, .level = 2);
        ashlar_world *world = world_with(options);
        fill_box(world, BOX(0, 0, 0, 47, 31, 15), 1);
        update_world(world);
        assert_int_equal(assert_as_if_new(world, BOX(-2, -2, -2, 4, 2, 2), options), 1 << 2);
        fill_box(world, BOX(0, 0, 0, 47, 31, 15), ASHLAR_AIR);
        update_world(world);
        assert_int_equal(assert_as_if_new(world, BOX(-2, -2, -2, 4, 2, 2), options), 0);
        ashlar_world_destroy(world);
    }
}

static bool has_mesh(const ashlar_world *world, const int32_t chunk[3]) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    const ashlar_mesh *mesh;
    assert_ok(ashlar_snapshot_get_mesh(snapshot, chunk, &mesh));
    ashlar_snapshot_release(snapshot);
    return mesh != NULL;
}

static uint32_t waiting_in(const ashlar_world *world, const ashlar_box *chunks) {
    uint32_t waiting;
    assert_ok(ashlar_world_check_ready(world, chunks, ASHLAR_ARTIFACT_MESH, &waiting));
    return waiting;
}

TEST(a_coarse_mesh_is_shown_only_while_all_that_it_reads_is_known) {
    for (uint32_t mesher = 0; mesher < 4; mesher += 2) {
        ashlar_world *world =
            world_with(SIZED(ashlar_mesh_options, .mesher = mesher, .span = 64, .level = 3));
        fill_box(world, BOX(20, 20, 20, 40, 40, 40), 1);
        assert_int_equal(waiting_in(world, BOX(2, 2, 2, 2, 2, 2)), 1);
        update_world(world);
        assert_true(has_mesh(world, AT(0, 0, 0)));
        assert_int_equal(waiting_in(world, BOX(0, 0, 0, 3, 3, 3)), 0);
        EACH_POINT (far, BOX(3, 4, 4, 4, 4, 4)) {
            const ashlar_box *chunk = BOX(far[0], far[1], far[2], far[0], far[1], far[2]);
            unload(world, chunk);
            update_world(world);
            assert_false(has_mesh(world, AT(0, 0, 0)));
            assert_int_equal(waiting_in(world, BOX(0, 0, 0, 3, 3, 3)), 64);
            load_air(world, chunk);
            update_world(world);
            assert_true(has_mesh(world, AT(0, 0, 0)));
        }
        ashlar_world_destroy(world);
    }
}

/* Ground that rolls about y = 0. */
static void answer_requests(ashlar_world *world, int max_count) {
    static ashlar_material_id cells[ASHLAR_CHUNK_CELLS];
    for (ashlar_request request; max_count-- > 0;) {
        assert_ok(ashlar_world_take_request(world, &request));
        if (request.kind == ASHLAR_REQUEST_NONE) break;
        ashlar_chunk *chunk = NULL;
        if (request.chunk[1] == 0 || request.chunk[1] == -1) {
            for (int32_t i = 0; i < ASHLAR_CHUNK_CELLS; i++) {
                const int32_t x = (16 * request.chunk[0] + i % 16) & 31;
                cells[i] = 16 * request.chunk[1] + i / 16 % 16 < (x < 16 ? x : 31 - x) / 2 - 4;
            }
            assert_ok(
                ashlar_chunk_create(world, SIZED(ashlar_chunk_content, .cells = cells), &chunk));
        }
        assert_ok(ashlar_world_complete_request(world, request.id, chunk, NULL));
        ashlar_chunk_release(chunk);
    }
}

TEST(a_streamed_world_loads_what_wide_meshes_read_and_keeps_their_seams) {
    for (uint32_t round = 0; round < 6; round++) {
        const ashlar_mesh_options *options =
            SIZED(ashlar_mesh_options, .mesher = round % 2 * 2, .span = 32U << round / 2 % 2,
                  .coarsest_level = 3);
        /* In the last rounds a time budget spreads each change of LODs over several frames. */
        double ticks = 0;
        const ashlar_clock clock = {count_ticks, &ticks};
        ashlar_world *world = new_world(
            SIZED(ashlar_world_options, .mesh = options, .clock = &clock,
                  .stream = SIZED(ashlar_stream_options, .max_seconds = round < 4 ? 0 : 4)));
        ashlar_viewer viewer = {.struct_size = sizeof viewer,
                                .position = {60, 8, 60},
                                .mesh_radius = 48,
                                .vertical_radius = 1,
                                .detail_distance = 8};
        const ashlar_viewer_id id = add_viewer(world, &viewer);
        for (int tick = 0; tick < 60; tick++) {
            viewer.position[0] = 60 + 6 * (tick < 20 ? tick : 20);
            assert_ok(ashlar_world_set_viewer(world, id, &viewer));
            assert_ok(ashlar_world_stream(world));
            answer_requests(world, 200);
            assert_ok(
                ashlar_world_update(world, SIZED(ashlar_update_options, .max_jobs = 25), NULL));
            ashlar_snapshot *snapshot = take_snapshot(world);
            assert_seams_agree(snapshot, BOX(-4, -4, -4, 16, 0, 8), options);
            ashlar_snapshot_release(snapshot);
        }
        assert_int_equal(waiting_in(world, BOX(9, -1, 2, 13, 0, 5)), 0);
        assert_true(
            assert_as_if_new(world, BOX(8, -(int32_t)options->span / 16, 0, 12, 0, 4), options) &
            1);
        assert_false(has_mesh(world, AT(0, 0, 0)));
        ashlar_world_destroy(world);
    }
}

static ashlar_bundle *bundle_at(const ashlar_world *world, const int32_t chunk[3],
                                const ashlar_mesh_options *options, const uint8_t *lods) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_footprint footprint;
    ashlar_halo *halo;
    ashlar_bundle *bundle;
    assert_ok(ashlar_world_get_footprint(world, ASHLAR_ARTIFACT_MESH, &footprint));
    assert_ok(ashlar_halo_create(snapshot, chunk, &footprint, &halo));
    ashlar_mesh *mesh = build_at(snapshot, chunk, options, lods);
    assert_ok(ashlar_bundle_create(
        halo, SIZED(ashlar_bundle_content, .artifacts = ASHLAR_ARTIFACT_MESH, .mesh = mesh),
        &bundle));
    ashlar_mesh_release(mesh);
    ashlar_snapshot_release(snapshot);
    return bundle;
}

static ashlar_ending publish(ashlar_world *world, ashlar_bundle *bundle) {
    ashlar_ending ending;
    assert_ok(ashlar_world_publish_bundles(world, &bundle, 1, &ending));
    return ending;
}

TEST(bundles_are_published_only_at_the_current_levels) {
    ashlar_mesh_options options =
        *SIZED(ashlar_mesh_options, .mesher = ASHLAR_MESHER_MARCHING_CUBES, .span = 32,
               .coarsest_level = 2);
    ashlar_world *world = world_with(&options);
    fill_box(world, BOX(4, 4, 4, 50, 12, 12), 1);
    ashlar_bundle *early = bundle_at(world, AT(0, 0, 0), &options, NULL);
    add_viewer(world, VIEWER(90, 0, 0, .detail_distance = 20));
    assert_int_equal(publish(world, early), ASHLAR_ENDING_STALE);
    assert_int_equal(
        publish(world, bundle_at(world, AT(0, 0, 0), &options, (const uint8_t[27]){0})),
        ASHLAR_ENDING_INCOMPATIBLE);
    options.skirt_depth = 1;
    assert_int_equal(publish(world, bundle_at(world, AT(0, 0, 0), &options, NULL)),
                     ASHLAR_ENDING_INCOMPATIBLE);
    options.skirt_depth = 0;

    ashlar_dirty_chunk dirty[64];
    size_t count;
    assert_ok(ashlar_world_list_dirty(world, dirty, COUNT_OF(dirty), &count));
    for (size_t i = 0; i < count; i++)
        assert_int_equal(publish(world, bundle_at(world, dirty[i].chunk, &options, NULL)),
                         ASHLAR_ENDING_PUBLISHED);
    assert_int_equal(update_world(world).jobs_run, 0);
    assert_int_equal(assert_as_if_new(world, BOX(-2, -2, -2, 4, 2, 2), &options), 1 << 0 | 1 << 2);
    assert_whole(world, BOX(0, 0, 0, 2, 0, 0), &options);
    ashlar_world_destroy(world);
}

TEST(a_move_without_memory_leaves_the_levels_alone) {
    test_allocator counter;
    test_allocator_init(&counter);
    const ashlar_mesh_options *options =
        SIZED(ashlar_mesh_options, .mesher = ASHLAR_MESHER_MARCHING_CUBES, .span = 16,
              .coarsest_level = 1);
    ashlar_world *world = new_air_world(
        SIZED(ashlar_world_options, .mesh = options, .allocator = &counter.allocator));
    fill_box(world, BOX(2, 2, 2, 120, 5, 5), 1);
    const ashlar_viewer_id id = add_viewer(world, VIEWER(0, 0, 0, .detail_distance = 16));
    int64_t nth = 1;
    for (ashlar_status status = ASHLAR_ERROR_MEMORY; status != ASHLAR_OK; nth++) {
        assert_lods(world, options, "00111111");
        counter.refuse = counter.requests + nth;
        status = ashlar_world_set_viewer(world, id, VIEWER(120, 0, 0, .detail_distance = 16));
        counter.refuse = 0;
        update_world(world);
        assert_as_if_new(world, BOX(-1, 0, 0, 8, 0, 0), options);
    }
    assert_true(nth > 3);
    assert_lods(world, options, "11111100");
    ashlar_world_destroy(world);
    assert_int_equal(counter.live_bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(levels_double_with_distance_and_linger_on_the_way_out),
        cmocka_unit_test(screen_error_chooses_within_the_range),
        cmocka_unit_test(levels_stay_between_their_bounds_as_two_viewers_roam),
        cmocka_unit_test(a_wavering_viewer_rebuilds_nothing_and_a_dig_only_its_readers),
        cmocka_unit_test(a_swap_leaves_deep_rock_alone),
        cmocka_unit_test(a_dig_goes_ahead_of_swaps_elsewhere),
        cmocka_unit_test(every_root_is_closed_and_idle_equals_built_from_nothing),
        cmocka_unit_test(a_swap_rebuilds_diagonal_neighbours),
        cmocka_unit_test(one_level_for_a_whole_world_needs_no_viewer),
        cmocka_unit_test(a_coarse_mesh_is_shown_only_while_all_that_it_reads_is_known),
        cmocka_unit_test(a_streamed_world_loads_what_wide_meshes_read_and_keeps_their_seams),
        cmocka_unit_test(bundles_are_published_only_at_the_current_levels),
        cmocka_unit_test(a_move_without_memory_leaves_the_levels_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
