/* Chunks that are saved but not loaded. The simulation tries them in every order of calls. */
#include "world/disk.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static ashlar_material_id cell_now(const ashlar_world *world, const int32_t cell[3]) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    const ashlar_material_id material = cell_in(snapshot, cell);
    ashlar_snapshot_release(snapshot);
    return material;
}

static ashlar_world *new_streaming_world(uint64_t byte_budget) {
    return new_air_world(SIZED(ashlar_world_options, .byte_budget = byte_budget,
                               .stream = SIZED(ashlar_stream_options, .retry_delay = 0)));
}

static uint64_t hash_of(const ashlar_snapshot *snapshot) {
    uint64_t hash;
    assert_ok(ashlar_snapshot_hash(snapshot, NULL, &hash));
    return hash;
}

static void assert_same_images(ashlar_snapshot *const snapshots[2]) {
    void *images[2];
    size_t sizes[2];
    for (int i = 0; i < 2; i++) {
        assert_ok(ashlar_snapshot_freeze(snapshots[i], NULL, NULL, 0, &sizes[i], NULL));
        images[i] = malloc(sizes[i]);
        assert_ok(ashlar_snapshot_freeze(snapshots[i], NULL, images[i], sizes[i], &sizes[i], NULL));
    }
    ashlar_frozen *frozen[2];
    for (int i = 0; i < 2; i++)
        assert_ok(ashlar_frozen_open(images[i], sizes[i], NULL, &frozen[i], NULL));
    EACH_POINT (chunk, BOX(-9, -9, -9, 9, 9, 9)) {
        ashlar_material_id cells[2];
        const int32_t *cell = AT(16 * chunk[0], 16 * chunk[1], 16 * chunk[2]);
        for (int i = 0; i < 2; i++) assert_ok(ashlar_frozen_get_cell(frozen[i], cell, &cells[i]));
        assert_int_equal(cells[0], cells[1]);
    }
    for (int i = 0; i < 2; i++) {
        ashlar_frozen_close(frozen[i]);
        free(images[i]);
    }
}

static void assert_same_casts(ashlar_snapshot *const snapshots[2], test_random *random) {
    ashlar_ray rays[64] = {0};
    ashlar_ray_hit hits[2][64];
    for (size_t i = 0; i < COUNT_OF(rays); i++) {
        for (int axis = 0; axis < 3; axis++) {
            rays[i].origin[axis] = random_real(random, -150, 150);
            rays[i].direction[axis] = random_real(random, -1, 1);
        }
        /* Some run along the border of a chunk, which they only touch. */
        if (i % 8 == 0) rays[i].origin[i % 3] = 16 * random_int(random, -8, 8);
        if (i % 8 == 0) rays[i].direction[i % 3] = 0;
        rays[i].end = i % 2 ? 12 : i % 3 ? 900 : INFINITY;
    }
    for (int i = 0; i < 2; i++)
        assert_ok(ashlar_snapshot_cast_ray_batch(snapshots[i], rays, 64, NULL, hits[i]));
    for (size_t i = 0; i < COUNT_OF(rays); i++) {
        ashlar_ray_hit alone;
        assert_ok(ashlar_snapshot_cast_ray(snapshots[0], &rays[i], NULL, &alone));
        assert_int_equal(alone.outcome, hits[1][i].outcome);
        assert_int_equal(hits[0][i].outcome, hits[1][i].outcome);
        assert_memory_equal(hits[0][i].point, hits[1][i].point, sizeof hits[0][i].point);
    }
}

static void send_delta(const ashlar_snapshot *before, const ashlar_snapshot *after,
                       ashlar_world *client) {
    ashlar_delta *delta;
    const void *bytes;
    size_t size;
    assert_ok(ashlar_delta_create(before, after, NULL, &delta, NULL));
    assert_ok(ashlar_delta_get_bytes(delta, &bytes, &size));
    ashlar_edit *edit = begin_edit(client);
    ashlar_edit_apply_delta(edit, bytes, size, NULL, NULL);
    commit_edit(edit);
    ashlar_delta_destroy(delta);
    ashlar_snapshot *received = take_snapshot(client);
    assert_int_equal(hash_of(received), hash_of(after));
    ashlar_snapshot_release(received);
}

static void edit_alike(ashlar_world *world, bool saves, test_random random) {
    const int32_t choice = random_int(&random, 0, 5);
    ashlar_box chunks;
    for (int axis = 0; axis < 3; axis++) {
        chunks.min[axis] = random_int(&random, -8, 6);
        chunks.max[axis] = chunks.min[axis] + random_int(&random, 0, 2);
    }
    const int32_t x = 16 * chunks.min[0], y = 16 * chunks.min[1], z = 16 * chunks.min[2];
    ashlar_edit *edit =
        begin_edit_with(world, choice == 2 ? ASHLAR_EDIT_IGNORE_SAVED : ASHLAR_EDIT_SKIP_UNKNOWN);
    ashlar_overlay_id id;
    if (choice < 2 && saves) ashlar_edit_mark_saved(edit, &chunks);
    if (choice < 2) ashlar_edit_unload(edit, &chunks);
    if (choice == 2) ashlar_edit_load_box(edit, &chunks, 2);
    if (choice == 3) ashlar_edit_add_overlay(edit, DOOR(1, x, y, z, x + 40, y + 1, z + 40), &id);
    if (choice > 3) ashlar_edit_fill_box(edit, BOX(x, y, z, x + 30, y + 3, z + 30), 1);
    commit_edit(edit);
    update_world(world);
}

/* A chunk that is unloaded unsaved has an entry in the tree, and an evicted one has none. */
TEST(an_evicted_chunk_in_a_background_looks_like_any_unloaded_one) {
    test_random random = {5};
    ashlar_world *worlds[2] = {new_air_world(NULL), new_air_world(NULL)};
    ashlar_world *client =
        new_world(SIZED(ashlar_world_options, .artifacts = ASHLAR_ARTIFACT_NONE));
    ashlar_snapshot *before[2] = {NULL, NULL};
    for (int round = 0; round < 150; round++) {
        const test_random shared = {random_bits(&random)};
        ashlar_snapshot *now[2];
        for (int i = 0; i < 2; i++) {
            edit_alike(worlds[i], i == 0, shared);
            now[i] = take_snapshot(worlds[i]);
        }
        assert_int_equal(hash_of(now[0]), hash_of(now[1]));
        assert_int_equal(count_faces(now[0]), count_faces(now[1]));
        for (ashlar_change_kind kind = ASHLAR_CHANGE_EDITED;
             round && kind <= ASHLAR_CHANGE_UNLOADED; kind++) {
            assert_int_equal(count_changes(before[0], now[0], ASHLAR_SUBJECT_CHUNKS, kind),
                             count_changes(before[1], now[1], ASHLAR_SUBJECT_CHUNKS, kind));
        }
        assert_same_casts(now, &random);
        if (round % 50 == 49) assert_same_images(now);
        send_delta(before[0], now[0], client);
        for (int i = 0; i < 2; i++) {
            ashlar_snapshot_release(before[i]);
            before[i] = now[i];
        }
    }
    for (int i = 0; i < 2; i++) {
        ashlar_snapshot_release(before[i]);
        ashlar_world_destroy(worlds[i]);
    }
    ashlar_world_destroy(client);
}

TEST(a_saved_chunk_is_given_up_only_on_purpose) {
    ashlar_world *world = new_world(NULL);
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_mark_saved(edit, BOX(0, 0, 0, 1, 0, 0));
    ashlar_edit_load_box(edit, BOX(-1, 0, 0, 2, 0, 0), 1);
    ashlar_edit_add_background(edit, NULL, 2);
    commit_edit(edit);
    assert_int_equal(cell_now(world, AT(-1, 0, 0)), 1);
    assert_int_equal(cell_now(world, AT(0, 0, 0)), ASHLAR_UNKNOWN);
    ashlar_error error;
    edit = begin_edit(world);
    ashlar_edit_set_cell(edit, AT(0, 0, 0), 1);
    assert_int_equal(ashlar_edit_commit(edit, NULL, &error), ASHLAR_ERROR_UNKNOWN_SPACE);
    assert_non_null(strstr(error.message, "chunk (0, 0, 0) is saved but not loaded"));

    edit = begin_edit_with(world, ASHLAR_EDIT_IGNORE_SAVED);
    ashlar_edit_load_box(edit, ONLY(0, 0, 0), 3);
    ashlar_edit_unload(edit, ONLY(1, 0, 0));
    commit_edit(edit);
    load_air(world, ONLY(1, 0, 0));
    assert_int_equal(cell_now(world, AT(0, 0, 0)), 3);
    assert_int_equal(cell_now(world, AT(16, 0, 0)), ASHLAR_AIR);
    ashlar_world_destroy(world);
}

TEST(a_save_that_is_confirmed_after_its_chunk_was_unloaded_still_counts) {
    ashlar_world *world = new_streaming_world(0);
    set_cell(world, AT(0, 0, 0), 1);
    ashlar_snapshot *saved = take_snapshot(world);
    unload(world, ONLY(0, 0, 0));
    assert_ok(ashlar_world_confirm_saved(world, saved));
    load_air(world, ONLY(0, 0, 0));
    assert_int_equal(cell_now(world, AT(0, 0, 0)), ASHLAR_UNKNOWN);
    ashlar_snapshot_release(saved);
    ashlar_world_destroy(world);
}

static void discard_saves(ashlar_world *world) {
    assert_ok(ashlar_world_stream(world));
    for (ashlar_request request; (request = take_request(world)).kind;) {
        assert_ok(ashlar_world_complete_request(world, request.id, NULL, NULL));
        ashlar_chunk_release(request.content);
    }
    assert_ok(ashlar_world_stream(world));
}

/* The second flight is through space that was unloaded, so that a generator fills it. */
TEST(the_budgeted_memory_of_a_flight_that_builds_is_flat) {
    for (int generates = 0; generates < 2; generates++) {
        ashlar_world *world = new_streaming_world(1 << 20);
        if (generates) unload(world, BOX(-65536, -65536, -65536, 65535, 65535, 65535));
        uint64_t early = 0;
        for (int32_t step = 0; step <= 4096; step++) {
            const ashlar_ticket_id ticket =
                add_ticket(world, BOX(4 * step, 0, 0, 4 * step + 1, 0, 0), 0);
            discard_saves(world);
            set_cell(world, AT(64 * step, 8, 8), 1);
            assert_ok(ashlar_world_remove_ticket(world, ticket));
            update_world(world);
            if (step == 64) early = metrics_of(world).resident_bytes;
        }
        assert_in_range(metrics_of(world).resident_bytes, 1, early + 8192);
        assert_int_equal(cell_now(world, AT(64 * 77, 8, 8)), ASHLAR_UNKNOWN);
        ashlar_world_destroy(world);
    }
}

TEST(a_write_past_the_limit_of_a_streaming_world_is_refused_before_the_work) {
    for (int form = 0; form < 5; form++) {
        ashlar_world *world = new_streaming_world(4 << 20);
        if (form == 4) unload(world, BOX(0, 0, 0, 255, 255, 255));
        ashlar_edit *edit = begin_edit(world);
        if (form == 0) ashlar_edit_fill_box(edit, BOX(0, 0, 0, 3007, 3007, 3007), 1);
        if (form == 1) ashlar_edit_fill_box(edit, BOX(1, 1, 1, 2590, 2590, 2590), 1);
        if (form == 2) ashlar_edit_fill_sphere(edit, POINT(0, 0, 0), 1700, 1);
        if (form == 3) ashlar_edit_sculpt_sphere(edit, POINT(0, 0, 0), 1700, 1);
        if (form == 4) ashlar_edit_load_box(edit, BOX(0, 0, 0, 191, 191, 191), 1);
        /* Had it begun, it would have run out of memory. */
        assert_int_equal(ashlar_edit_commit(edit, NULL, NULL), ASHLAR_ERROR_LIMIT);
        ashlar_world_destroy(world);
    }
}

TEST(a_call_on_an_edit_that_has_ended_leaves_the_next_255_alone) {
    ashlar_world *world = new_streaming_world(0);
    ashlar_edit *ended = begin_edit(world);
    commit_edit(ended);
    for (int32_t i = 1; i <= 255; i++) {
        ashlar_edit *edit = begin_edit(world);
        ashlar_edit_set_cell(edit, AT(16 * i, 0, 0), 1);
        assert_int_equal(ashlar_edit_set_cell(ended, AT(16 * i, 0, 0), 2), ASHLAR_ERROR_STATE);
        assert_int_equal(ashlar_edit_commit(ended, NULL, NULL), ASHLAR_ERROR_STATE);
        ashlar_edit_cancel(ended);
        commit_edit(edit);
        assert_int_equal(cell_now(world, AT(16 * i, 0, 0)), 1);
        discard_saves(world); /* Evicting is an edit too, but not one of the 255. */
    }
    ashlar_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_evicted_chunk_in_a_background_looks_like_any_unloaded_one),
        cmocka_unit_test(a_saved_chunk_is_given_up_only_on_purpose),
        cmocka_unit_test(a_save_that_is_confirmed_after_its_chunk_was_unloaded_still_counts),
        cmocka_unit_test(the_budgeted_memory_of_a_flight_that_builds_is_flat),
        cmocka_unit_test(a_write_past_the_limit_of_a_streaming_world_is_refused_before_the_work),
        cmocka_unit_test(a_call_on_an_edit_that_has_ended_leaves_the_next_255_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
