/* Clients that follow a server: whole, through a window, or with what they choose to hold. */
#include "io/delta/replica.h"

#include <stdlib.h>
#include <string.h>

static void assert_follows(const ashlar_world *client, const ashlar_snapshot *sent,
                           const ashlar_box *chunks) {
    ashlar_snapshot *held = take_snapshot(client);
    assert_same_worlds(held, sent, chunks);
    ashlar_snapshot_release(held);
}

TEST(a_client_that_applies_ten_thousand_deltas_has_the_servers_hash) {
    mixed server = mixed_begin(1, AT(-1, -1, -1), NULL);
    mixed_furnish(&server, 10);
    ashlar_world *client = new_client();
    ashlar_snapshot *sent = NULL;
    for (int applied = 0; applied < 10000;) {
        ashlar_edit *edit = mixed_edit(&server);
        /* Now and then all noise is cleared, which would slow each later edit. */
        const ashlar_box box = applied % 400 == 399 ? server.cells : mixed_random_box(&server, 3);
        ashlar_edit_fill_box(edit, &box, random_int(&server.random, 0, 3));
        commit_edit(edit);
        if (random_int(&server.random, 0, 7) == 0) mixed_change(&server);
        if (send_changes(server.world, &sent, client, NULL, 0).result.changes_applied == 0)
            continue;
        if (++applied % 20 == 0)
            assert_int_equal(hash_world(client, NULL), hash_world(server.world, NULL));
        if (applied % 1000 == 0) assert_follows(client, sent, &server.chunks);
    }
    ashlar_snapshot_release(sent);
    ashlar_world_destroy(client);
    ashlar_world_destroy(server.world);
}

TEST(a_delta_leads_between_any_two_snapshots_in_either_order) {
    static const int32_t corners[][3] = {{0, 0, 0},
                                         {ASHLAR_CHUNK_LIMIT - 3, -ASHLAR_CHUNK_LIMIT, 2}};
    for (uint64_t seed = 0; seed < 4; seed++) {
        mixed server = mixed_begin(seed, corners[seed % 2], NULL);
        ashlar_snapshot *history[8] = {take_snapshot(server.world)};
        mixed_furnish(&server, 5);
        for (size_t i = 1; i < COUNT_OF(history); i++) {
            for (int k = 0; k < 20; k++) mixed_change(&server);
            history[i] = take_snapshot(server.world);
        }
        ashlar_world *client = new_client();
        const ashlar_snapshot *held = NULL;
        for (int i = 0; i < 12; i++) {
            const ashlar_snapshot *next = history[random_int(&server.random, 0, 7)];
            const packet made =
                packet_create(held, next, SIZED(ashlar_delta_options, .compression_level = i % 4));
            assert_ok(receive(client, made.bytes, made.size, 0).status);
            assert_follows(client, next, &server.chunks);
            free(made.bytes);
            held = next;
        }
        for (size_t i = 0; i < COUNT_OF(history); i++) ashlar_snapshot_release(history[i]);
        ashlar_world_destroy(client);
        ashlar_world_destroy(server.world);
    }
}

/* All that the client knows is the window, as the server has it. */
static void check_window(const ashlar_world *client, const ashlar_snapshot *sent,
                         const ashlar_box *window) {
    ashlar_snapshot *held = take_snapshot(client);
    uint64_t hashes[2];
    assert_ok(ashlar_snapshot_hash(sent, SIZED(ashlar_hash_options, .chunks = window), &hashes[0]));
    assert_ok(ashlar_snapshot_hash(held, NULL, &hashes[1]));
    assert_int_equal(hashes[0], hashes[1]);
    ashlar_snapshot_release(held);
}

TEST(a_client_holds_just_its_window_as_that_moves) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        mixed server = mixed_begin(seed, AT(-1, -1, -1), NULL);
        mixed_furnish(&server, 20);
        ashlar_world *client = new_client();
        ashlar_snapshot *sent = NULL;
        ashlar_box window = {{0, 0, 0}, {0, 0, 0}};
        for (int step = 0; step < 200; step++) {
            const ashlar_box before = window;
            const int axis = random_int(&server.random, 0, 5);
            if (axis < 3) {
                window.min[axis] = random_int(&server.random, -3, 1);
                window.max[axis] = window.min[axis] + random_int(&server.random, 0, 5);
            }
            mixed_change(&server);
            send_changes(server.world, &sent, client,
                         SIZED(ashlar_delta_options, .chunks = &window,
                               .chunks_before = axis < 3 ? &before : NULL),
                         0);
            check_window(client, sent, &window);
        }
        ashlar_snapshot *held = take_snapshot(client);
        assert_same_chunks(held, sent, &window);
        ashlar_snapshot_release(held);
        ashlar_snapshot_release(sent);
        ashlar_world_destroy(client);
        ashlar_world_destroy(server.world);
    }
}

static bool is_known(const ashlar_world *world, const int32_t chunk[3]) {
    return chunk_info(world, chunk).form != ASHLAR_CHUNK_UNKNOWN;
}

/* Fetches one chunk from the server, or drops it. */
static void choose_a_chunk(mixed *server, const ashlar_snapshot *sent, ashlar_world *client) {
    int32_t at[3];
    for (int axis = 0; axis < 3; axis++) at[axis] = random_int(&server->random, -1, 1);
    ashlar_chunk *content;
    assert_ok(ashlar_snapshot_take_chunk(sent, at, &content));
    ashlar_edit *edit = begin_edit(client);
    if (content && random_int(&server->random, 0, 2)) {
        ashlar_edit_load_chunk(edit, at, content);
    } else {
        ashlar_edit_unload(edit, BOX(at[0], at[1], at[2], at[0], at[1], at[2]));
    }
    commit_edit(edit);
    ashlar_chunk_release(content);
}

TEST(a_partial_client_follows_what_it_holds_and_loads_nothing) {
    mixed server = mixed_begin(5, AT(-1, -1, -1), NULL);
    mixed_furnish(&server, 20);
    ashlar_world *client = new_client();
    ashlar_snapshot *sent = NULL;
    uint32_t applied = 0;
    uint32_t skipped = 0;
    for (int step = 0; step < 600; step++) {
        bool held[27] = {0};
        size_t i = 0;
        EACH_POINT (chunk, &server.chunks) held[i++] = is_known(client, chunk);
        mixed_change(&server);
        const receipt got = send_changes(server.world, &sent, client, NULL, ASHLAR_APPLY_PARTIAL);
        applied += got.result.changes_applied;
        skipped += got.result.changes_skipped;
        i = 0;
        EACH_POINT (at, &server.chunks) {
            const bool stays = held[i++] && is_known(server.world, at);
            assert_int_equal(is_known(client, at), stays);
            const ashlar_box *single = BOX(at[0], at[1], at[2], at[0], at[1], at[2]);
            if (stays && step % 10 == 0)
                assert_int_equal(hash_world(client, single), hash_world(server.world, single));
        }
        assert_false(is_known(client, AT(9, 9, 9)));
        choose_a_chunk(&server, sent, client);
    }
    assert_true(applied > 200 && skipped > 200);
    ashlar_snapshot_release(sent);
    ashlar_world_destroy(client);
    ashlar_world_destroy(server.world);
}

TEST(a_partial_client_takes_a_chunk_that_the_server_loaded_anew) {
    ashlar_world *server = new_client();
    ashlar_world *client = new_client();
    load_air(client, BOX(0, 0, 0, 0, 0, 0));
    ashlar_snapshot *sent = take_snapshot(server);
    load_air(server, BOX(0, 0, 0, 1, 0, 0));
    set_cell(server, AT(1, 2, 3), 4);
    const receipt got = send_changes(server, &sent, client, NULL, ASHLAR_APPLY_PARTIAL);
    assert_int_equal(got.result.changes_applied, 1);
    assert_int_equal(got.result.changes_skipped, 1);
    assert_int_equal(chunk_info(client, AT(0, 0, 0)).material_count, 2);
    ashlar_snapshot_release(sent);
    ashlar_world_destroy(client);
    ashlar_world_destroy(server);
}

/* One side has entries of air where the other has only its background. */
TEST(backgrounds_change_alike_whichever_side_has_entries) {
    for (int side = 0; side < 2; side++) {
        ashlar_world *worlds[2] = {new_air_world(NULL), new_air_world(NULL)};
        set_cell(worlds[side], AT(1, 1, 1), 1);
        set_cell(worlds[side], AT(1, 1, 1), ASHLAR_AIR);
        ashlar_snapshot *sent = take_snapshot(worlds[0]);
        ashlar_edit *edit = begin_edit(worlds[0]);
        ashlar_edit_add_background(edit, BOX(-999999, -999999, -999999, 999999, 2, 999999), 2);
        commit_edit(edit);
        send_changes(worlds[0], &sent, worlds[1], NULL, 0);
        assert_int_equal(chunk_info(worlds[1], AT(0, 0, 0)).material, side ? 2 : ASHLAR_AIR);
        assert_int_equal(hash_world(worlds[0], NULL), hash_world(worlds[1], NULL));
        ashlar_snapshot_release(sent);
        for (int i = 0; i < 2; i++) ashlar_world_destroy(worlds[i]);
    }
}

static size_t size_of_change(const ashlar_world *server, ashlar_snapshot **sent) {
    ashlar_snapshot *now = take_snapshot(server);
    const packet made = packet_create(*sent, now, NULL);
    free(made.bytes);
    ashlar_snapshot_release(*sent);
    *sent = now;
    return made.size;
}

TEST(a_delta_is_as_small_as_its_change) {
    static uint8_t noise[100000];
    mixed server = mixed_begin(2, AT(0, 0, 0), NULL);
    for (size_t i = 0; i < sizeof noise; i++) noise[i] = (uint8_t)random_bits(&server.random);
    load_air(server.world, BOX(0, 0, 0, 255, 255, 255));
    ashlar_edit *edit = begin_edit(server.world);
    for (int i = 0; i < 2000; i++)
        ashlar_edit_set_cell(edit, AT(noise[i] % 16, noise[i] / 16, i % 16), i % 50);
    ashlar_edit_write_channel(edit, BOX(0, 0, 0, 15, 15, 15), ASHLAR_CHANNEL_LIGHT, noise, NULL);
    ashlar_edit_set_game_bytes(edit, AT(0, 0, 0), noise, sizeof noise);
    commit_edit(edit);
    ashlar_snapshot *sent = take_snapshot(server.world);
    assert_int_equal(size_of_change(server.world, &sent), ASHLAR_EMPTY_DELTA_SIZE);

    set_cell(server.world, AT(3, 4, 5), 60);
    assert_int_equal(size_of_change(server.world, &sent), 27);
    set_cell(server.world, AT(3, 4, 5), 61);
    set_cell(server.world, AT(3, 4, 5), 60);
    assert_int_equal(size_of_change(server.world, &sent), ASHLAR_EMPTY_DELTA_SIZE);

    noise[50000]++;
    noise[0]++;
    edit = begin_edit(server.world);
    ashlar_edit_write_channel(edit, BOX(0, 0, 0, 0, 0, 0), ASHLAR_CHANNEL_LIGHT, noise, NULL);
    noise[0]--;
    ashlar_edit_set_game_bytes(edit, AT(0, 0, 0), noise, sizeof noise);
    commit_edit(edit);
    assert_in_range(size_of_change(server.world, &sent), 20, 40);

    fill_box(server.world, BOX(1024, 0, 0, 2047, 1023, 1023), 1);
    assert_in_range(size_of_change(server.world, &sent), 20, 40);
    ashlar_snapshot_release(sent);
    ashlar_world_destroy(server.world);
}

TEST(a_clients_own_overlays_keep_clear_of_the_servers) {
    ashlar_world *worlds[2] = {new_air_world(NULL), new_client()};
    ashlar_snapshot *sent = NULL;
    send_changes(worlds[0], &sent, worlds[1], NULL, 0);
    ashlar_overlay_id ids[2];
    for (int i = 0; i < 2; i++) {
        ashlar_edit *edit = begin_edit(worlds[i]);
        ashlar_edit_add_overlay(
            edit, SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_CELLS, .user = 5 + i), &ids[i]);
        commit_edit(edit);
    }
    send_changes(worlds[0], &sent, worlds[1], NULL, 0);
    ashlar_snapshot *held = take_snapshot(worlds[1]);
    for (int i = 0; i < 2; i++) {
        ashlar_overlay overlay = {.struct_size = sizeof overlay};
        assert_ok(ashlar_snapshot_get_overlay(held, ids[i], &overlay));
        assert_int_equal(overlay.user, 5 + i);
        ashlar_world_destroy(worlds[i]);
    }
    ashlar_snapshot_release(held);
    ashlar_snapshot_release(sent);
}

TEST(a_predicting_client_rolls_back_and_catches_up_in_one_edit) {
    ashlar_world *server = new_air_world(NULL);
    ashlar_world *client = new_world(NULL);
    fill_box(server, BOX(0, 0, 0, 19, 0, 0), 1);
    ashlar_snapshot *sent = NULL;
    send_changes(server, &sent, client, NULL, 0);
    ashlar_snapshot *confirmed = take_snapshot(client);
    set_cell(client, AT(3, 5, 0), 1);
    update_world(client);

    set_cell(server, AT(10, 0, 0), ASHLAR_AIR);
    ashlar_snapshot *now = take_snapshot(server);
    const packet made = packet_create(sent, now, NULL);
    assert_int_equal(receive(client, made.bytes, made.size, 0).status, ASHLAR_ERROR_WRONG_BASE);
    ashlar_edit *edit = begin_edit(client);
    ashlar_edit_set_cell(edit, AT(4, 5, 0), 1);
    ashlar_edit_restore_world(edit, confirmed);
    ashlar_edit_apply_delta(edit, made.bytes, made.size, NULL, NULL);
    const ashlar_edit_result result = commit_edit(edit);
    assert_memory_equal(&result.changed_cells, BOX(3, 0, 0, 10, 5, 0), sizeof(ashlar_box));
    assert_int_equal(hash_world(client, NULL), hash_world(server, NULL));
    update_world(client);
    ashlar_snapshot *shown = take_snapshot(client);
    assert_int_equal(count_faces(shown), 4 * 19 + 4);

    free(made.bytes);
    ashlar_snapshot *const taken[] = {sent, confirmed, now, shown};
    for (size_t i = 0; i < COUNT_OF(taken); i++) ashlar_snapshot_release(taken[i]);
    ashlar_world_destroy(client);
    ashlar_world_destroy(server);
}

TEST(a_streaming_client_follows_the_chunks_that_it_has_loaded) {
    ashlar_world *server = new_air_world(NULL);
    ashlar_world *client = new_world(
        SIZED(ashlar_world_options, .stream = SIZED(ashlar_stream_options, .retry_delay = 0)));
    ashlar_ticket_id ticket;
    ashlar_request request;
    assert_ok(ashlar_world_add_ticket(client, BOX(0, 0, 0, 0, 0, 0), 0, &ticket));
    assert_ok(ashlar_world_stream(client));
    assert_ok(ashlar_world_take_request(client, &request));
    assert_ok(ashlar_world_complete_request(client, request.id, NULL, NULL));
    assert_ok(ashlar_world_stream(client));

    ashlar_snapshot *sent = NULL;
    send_changes(server, &sent, client, NULL, ASHLAR_APPLY_PARTIAL);
    fill_box(server, BOX(10, 0, 0, 20, 0, 0), 3);
    send_changes(server, &sent, client, NULL, ASHLAR_APPLY_PARTIAL);
    check_window(client, sent, BOX(0, 0, 0, 0, 0, 0));
    assert_int_equal(chunk_info(client, AT(0, 0, 0)).material_count, 2);
    ashlar_snapshot_release(sent);
    ashlar_world_destroy(client);
    ashlar_world_destroy(server);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_client_that_applies_ten_thousand_deltas_has_the_servers_hash),
        cmocka_unit_test(a_delta_leads_between_any_two_snapshots_in_either_order),
        cmocka_unit_test(a_client_holds_just_its_window_as_that_moves),
        cmocka_unit_test(a_partial_client_follows_what_it_holds_and_loads_nothing),
        cmocka_unit_test(a_partial_client_takes_a_chunk_that_the_server_loaded_anew),
        cmocka_unit_test(backgrounds_change_alike_whichever_side_has_entries),
        cmocka_unit_test(a_delta_is_as_small_as_its_change),
        cmocka_unit_test(a_clients_own_overlays_keep_clear_of_the_servers),
        cmocka_unit_test(a_predicting_client_rolls_back_and_catches_up_in_one_edit),
        cmocka_unit_test(a_streaming_client_follows_the_chunks_that_it_has_loaded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
