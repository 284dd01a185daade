/* Running out of memory is an ordinary error. */
#include "support/support.h"

static ashlar_status edit_everything(ashlar_world *world, const ashlar_chunk *chunk) {
    ashlar_edit *edit;
    const ashlar_status status = ashlar_edit_begin(world, NULL, &edit);
    if (status != ASHLAR_OK) return status;
    ashlar_edit_set_rotated_materials(edit, 3, 4, SIZED(ashlar_material, .name = "stair"));
    ashlar_edit_fill_sphere(edit, POINT(0, 0, 0), 6, 2);
    ashlar_edit_write_channel(edit, BOX(-1, 0, 0, 0, 0, 0), ASHLAR_CHANNEL_LIGHT, "ab", NULL);
    ashlar_edit_set_game_bytes(edit, AT(0, 0, 0), "abc", 3);
    ashlar_edit_load_chunk(edit, AT(300, 0, 0), chunk);
    ashlar_edit_unload(edit, BOX(5, 5, 5, 9, 9, 9));
    ashlar_edit_load_box(edit, BOX(5, 5, 5, 6, 6, 6), 1);
    return ashlar_edit_commit(edit, NULL, NULL);
}

static ashlar_status derive_by_hand(const ashlar_snapshot *snapshot) {
    ashlar_footprint footprint;
    ashlar_halo *halo = NULL;
    ashlar_mesh *mesh = NULL;
    ashlar_diff *diff = NULL;
    ashlar_chunk *chunk = NULL;
    ashlar_status status = ashlar_mesh_get_footprint(NULL, &footprint);
    if (status == ASHLAR_OK) status = ashlar_halo_create(snapshot, AT(0, 0, 0), &footprint, &halo);
    if (status == ASHLAR_OK) status = ashlar_mesh_build(halo, NULL, &mesh);
    if (status == ASHLAR_OK)
        status = ashlar_diff_create(NULL, snapshot, ASHLAR_SUBJECT_CHUNKS, &diff);
    if (status == ASHLAR_OK) status = ashlar_snapshot_take_chunk(snapshot, AT(50, 0, 0), &chunk);
    ashlar_chunk_release(chunk);
    ashlar_diff_destroy(diff);
    ashlar_mesh_release(mesh);
    ashlar_halo_destroy(halo);
    return status;
}

static ashlar_status add_air(ashlar_world *world) {
    ashlar_edit *edit;
    const ashlar_status status = ashlar_edit_begin(world, NULL, &edit);
    if (status != ASHLAR_OK) return status;
    ashlar_edit_add_background(edit, NULL, ASHLAR_AIR);
    return ashlar_edit_commit(edit, NULL, NULL);
}

/* Repeats a call once if it ran out of memory, which must have left the cells as they were. */
#define RETRY(world, call)                                                                         \
    do {                                                                                           \
        const uint64_t version = chunk_info(world, AT(0, 0, 0)).version;                           \
        const ashlar_status first = (call);                                                        \
        if (first == ASHLAR_OK) break;                                                             \
        assert_int_equal(first, ASHLAR_ERROR_MEMORY);                                              \
        assert_int_equal(chunk_info(world, AT(0, 0, 0)).version, version);                         \
        assert_ok(call);                                                                           \
    } while (0)

static size_t run_refusing(test_allocator *counter) {
    const ashlar_world_options *options =
        SIZED(ashlar_world_options, .allocator = &counter->allocator);
    ashlar_world *world;
    if (ashlar_world_create(options, &world, NULL) != ASHLAR_OK) {
        assert_int_equal(counter->live_bytes, 0);
        world = new_world(options);
    }
    static const ashlar_material_id cells[ASHLAR_CHUNK_CELLS] = {1, 2, 3};
    static const uint8_t light[ASHLAR_CHUNK_CELLS] = {1};
    const ashlar_chunk_content *content =
        SIZED(ashlar_chunk_content, .cells = cells, .light = light, .game_bytes = "a",
              .game_byte_count = 1);
    ashlar_chunk *chunk;
    RETRY(world, ashlar_chunk_create(world, content, &chunk));
    RETRY(world, add_air(world));
    RETRY(world, edit_everything(world, chunk));
    RETRY(world, ashlar_world_update(world, NULL, NULL));
    ashlar_snapshot *snapshot = take_snapshot(world);
    RETRY(world, derive_by_hand(snapshot));

    const int64_t requests = counter->requests;
    counter->refuse = 0;
    const size_t faces = count_faces(snapshot);
    counter->requests = requests;
    ashlar_snapshot_release(snapshot);
    ashlar_chunk_release(chunk);
    ashlar_world_destroy(world);
    assert_int_equal(counter->live_bytes, 0);
    return faces;
}

TEST(any_one_allocation_may_fail_and_the_call_can_be_repeated) {
    test_allocator counter;
    test_allocator_init(&counter);
    const size_t faces = run_refusing(&counter);
    const int64_t requests = counter.requests;
    assert_true(faces > 0 && requests > 100);
    for (int64_t n = 1; n <= requests; n++) {
        test_allocator_init(&counter);
        counter.refuse = n;
        assert_int_equal(run_refusing(&counter), faces);
    }
}

TEST(a_world_at_its_byte_budget_refuses_more_and_can_still_unload) {
    test_allocator counter;
    test_allocator_init(&counter);
    ashlar_world *world = new_air_world(
        SIZED(ashlar_world_options, .allocator = &counter.allocator, .byte_budget = 400000));
    ashlar_status status = ASHLAR_OK;
    int32_t placed = 0;
    for (; status == ASHLAR_OK && placed < 1000; placed++) {
        ashlar_edit *edit = begin_edit(world);
        ashlar_edit_set_cell(edit, AT(16 * placed, 0, 0), 1);
        status = ashlar_edit_commit(edit, NULL, NULL);
    }
    assert_int_equal(status, ASHLAR_ERROR_MEMORY);
    assert_in_range(counter.live_bytes, 330000, 400000);
    ashlar_world_metrics metrics = {.struct_size = sizeof metrics};
    assert_ok(ashlar_world_get_metrics(world, &metrics));
    assert_int_equal(metrics.resident_bytes, counter.live_bytes);
    unload(world, BOX(0, 0, 0, 31, 0, 0));
    set_cell(world, AT(-1, 0, 0), 1);
    ashlar_world_destroy(world);
}

TEST(a_world_that_is_full_of_tiles_can_unload_too) {
    ashlar_world *world = new_world(SIZED(ashlar_world_options, .byte_budget = 1 << 20));
    ashlar_status status = ASHLAR_OK;
    for (int32_t x = 0; status == ASHLAR_OK; x += 16) {
        ashlar_edit *edit = begin_edit(world);
        ashlar_edit_load_box(edit, BOX(x, 0, 0, x, 0, 0), 1);
        status = ashlar_edit_commit(edit, NULL, NULL);
    }
    assert_int_equal(status, ASHLAR_ERROR_MEMORY);
    unload(world, BOX(0, 0, 0, 500, 0, 0));
    unload(world, BOX(0, 0, 0, 999, 0, 0));
    load_air(world, BOX(0, 0, 0, 0, 0, 0));
    ashlar_world_destroy(world);
}

TEST(an_update_that_ran_out_of_memory_recovers_after_an_unload) {
    ashlar_world *world = new_air_world(SIZED(ashlar_world_options, .byte_budget = 1 << 20));
    ashlar_edit *edit = begin_edit(world);
    EACH_POINT (at, BOX(0, 0, 0, 319, 15, 15))
        ashlar_edit_set_cell(edit, at, (at[0] + at[1] + at[2]) & 1);
    commit_edit(edit);
    assert_int_equal(ashlar_world_update(world, NULL, NULL), ASHLAR_ERROR_MEMORY);
    unload(world, BOX(3, 0, 0, 19, 0, 0));
    assert_int_equal(update_world(world).meshes_published, 2);
    ashlar_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_one_allocation_may_fail_and_the_call_can_be_repeated),
        cmocka_unit_test(a_world_at_its_byte_budget_refuses_more_and_can_still_unload),
        cmocka_unit_test(a_world_that_is_full_of_tiles_can_unload_too),
        cmocka_unit_test(an_update_that_ran_out_of_memory_recovers_after_an_unload),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
