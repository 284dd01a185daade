/* Predicted edits, and the deltas that take them back. */
#include "io/delta/replica.h"

#include <stdlib.h>

enum { LAST = 3, MAX_FETCHES = 8 };
#define AREA BOX(0, 0, 0, LAST, 1, LAST)

typedef struct client {
    ashlar_world *world;
    bool streams;
    ashlar_ticket_id ticket;
    ashlar_request_id fetches[MAX_FETCHES];
    int32_t fetched[MAX_FETCHES][3];
} client;

typedef struct tally {
    int predictions;
    int compared;
    int saves;
} tally;

static uint64_t hash_chunk(const ashlar_snapshot *snapshot, const int32_t chunk[3]) {
    ashlar_chunk *content;
    uint64_t hash = 0;
    assert_ok(ashlar_snapshot_take_chunk(snapshot, chunk, &content));
    if (content) assert_ok(ashlar_chunk_hash(content, &hash));
    ashlar_chunk_release(content);
    return hash;
}

static ashlar_box random_chunks(test_random *random) {
    ashlar_box chunks;
    for (int axis = 0; axis < 3; axis++) {
        chunks.min[axis] = random_int(random, 0, AREA->max[axis]);
        chunks.max[axis] = random_int(random, chunks.min[axis], AREA->max[axis]);
    }
    return chunks;
}

static void change_overlay(ashlar_edit *edit, const ashlar_world *world, test_random *random) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_overlay_id ids[256];
    size_t count;
    assert_ok(ashlar_snapshot_list_overlays(snapshot, NULL, ids, COUNT_OF(ids), &count));
    ashlar_snapshot_release(snapshot);
    const ashlar_overlay door = *SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_CELLS,
                                       .cells = random_chunks(random), .user = random_bits(random));
    const int32_t choice = count ? random_int(random, 0, 2) : 0;
    const ashlar_overlay_id old = count ? ids[random_bits(random) % count] : 0;
    assert_ok(choice == 0   ? ashlar_edit_add_overlay(edit, &door, ids)
              : choice == 1 ? ashlar_edit_set_overlay(edit, old, &door)
                            : ashlar_edit_remove_overlay(edit, old));
}

/* A server builds with materials below 5, and a client predicts with 9, so none is right by luck.
 */
static void play(ashlar_world *world, uint32_t flags, test_random *random) {
    const ashlar_material_id material = flags ? 9 : (ashlar_material_id)random_int(random, 0, 4);
    const ashlar_box chunks = random_chunks(random);
    const int32_t inset = random_int(random, 0, 2) * 3;
    ashlar_box cells;
    for (int axis = 0; axis < 3; axis++) {
        cells.min[axis] = 16 * chunks.min[axis] + inset;
        cells.max[axis] = 16 * chunks.max[axis] + 15 - inset;
    }
    ashlar_edit *edit = begin_edit_with(world, flags | ASHLAR_EDIT_SKIP_UNKNOWN);
    if (inset < 6) ashlar_edit_fill_box(edit, &cells, material);
    if (inset == 6) ashlar_edit_set_cell(edit, cells.min, material);
    if (random_int(random, 0, 3) == 0) ashlar_edit_set_game_bytes(edit, chunks.min, &material, 2);
    if (random_int(random, 0, 2) == 0) change_overlay(edit, world, random);
    commit_edit(edit);
}

static void fetch_or_unload(const client *game, const ashlar_snapshot *sent, test_random *random) {
    const ashlar_box chunks = random_chunks(random);
    if (random_int(random, 0, 2) == 0) {
        unload(game->world, &chunks);
        return;
    }
    ashlar_edit *edit = begin_edit(game->world);
    EACH_POINT (chunk, &chunks) {
        ashlar_chunk *content;
        assert_ok(ashlar_snapshot_take_chunk(sent, chunk, &content));
        ashlar_edit_load_chunk(edit, chunk, content);
        ashlar_chunk_release(content);
    }
    commit_edit(edit);
}

/* A fetch is answered steps after it was asked for, and is published in some later stream call. */
static void tend_request(client *game, const ashlar_snapshot *sent, size_t slot, tally *counts) {
    if (game->fetches[slot]) {
        ashlar_chunk *content;
        assert_ok(ashlar_snapshot_take_chunk(sent, game->fetched[slot], &content));
        assert_ok(ashlar_world_complete_request(game->world, game->fetches[slot], content, NULL));
        ashlar_chunk_release(content);
    }
    ashlar_request request;
    assert_ok(ashlar_world_take_request(game->world, &request));
    game->fetches[slot] = request.kind == ASHLAR_REQUEST_LOAD ? request.id : 0;
    for (int axis = 0; axis < 3; axis++) game->fetched[slot][axis] = request.chunk[axis];
    if (request.kind != ASHLAR_REQUEST_SAVE) return;
    uint64_t hash;
    assert_ok(ashlar_chunk_hash(request.content, &hash));
    assert_int_equal(hash, hash_chunk(sent, request.chunk));
    counts->saves++;
    assert_ok(ashlar_world_complete_request(game->world, request.id, NULL, NULL));
    ashlar_chunk_release(request.content);
}

static void stream(client *game, const ashlar_snapshot *sent, test_random *random, tally *counts) {
    if (random_int(random, 0, 3) == 0) {
        const ashlar_box chunks = random_chunks(random);
        if (game->ticket) assert_ok(ashlar_world_remove_ticket(game->world, game->ticket));
        assert_ok(ashlar_world_add_ticket(game->world, &chunks, 0, &game->ticket));
    }
    assert_ok(ashlar_world_stream(game->world));
    for (int32_t i = random_int(random, 0, 16); i > 0; i--)
        tend_request(game, sent, random_bits(random) % MAX_FETCHES, counts);
}

static void assert_in_step(const client *game, const ashlar_snapshot *sent, tally *counts) {
    ashlar_snapshot *own = take_snapshot(game->world);
    EACH_POINT (chunk, AREA) {
        if (!hash_chunk(own, chunk)) continue;
        assert_int_equal(hash_chunk(own, chunk), hash_chunk(sent, chunk));
        counts->compared++;
    }
    uint64_t hashes[2];
    const ashlar_hash_options overlays = {.struct_size = sizeof overlays,
                                          .parts = ASHLAR_HASH_OVERLAYS};
    assert_ok(ashlar_snapshot_hash(own, &overlays, &hashes[0]));
    assert_ok(ashlar_snapshot_hash(sent, &overlays, &hashes[1]));
    assert_int_equal(hashes[0], hashes[1]);
    ashlar_snapshot_release(own);
}

static void run_session(uint64_t seed, tally *counts) {
    test_random random = {seed};
    const ashlar_stream_options options = {.struct_size = sizeof options};
    ashlar_world *server =
        new_air_world(SIZED(ashlar_world_options, .artifacts = ASHLAR_ARTIFACT_NONE));
    client game = {.streams = seed % 2};
    game.world = new_world(SIZED(ashlar_world_options, .artifacts = ASHLAR_ARTIFACT_NONE,
                                 .stream = game.streams ? &options : NULL));
    /* Some share the server's sky, which is empty when they join. */
    ashlar_edit *edit = begin_edit(game.world);
    if (seed % 4 > 1) ashlar_edit_add_background(edit, BOX(0, 1, 0, LAST, 1, LAST), ASHLAR_AIR);
    commit_edit(edit);
    ashlar_snapshot *sent = NULL;
    for (int step = 0; step < 150; step++) {
        const int32_t choice = step ? random_int(&random, 0, 9) : 0;
        if (choice < 2) {
            assert_ok(send_changes(server, &sent, game.world, NULL, ASHLAR_APPLY_PARTIAL).status);
            assert_in_step(&game, sent, counts);
        } else if (choice < 4) {
            play(server, 0, &random);
        } else if (choice < 7) {
            play(game.world, ASHLAR_EDIT_PREDICTED, &random);
            counts->predictions++;
        } else if (game.streams && random_int(&random, 0, 7)) {
            stream(&game, sent, &random, counts);
        } else {
            fetch_or_unload(&game, sent, &random);
        }
    }
    edit = begin_edit(game.world);
    ashlar_edit_undo_predictions(edit);
    commit_edit(edit);
    assert_in_step(&game, sent, counts);
    ashlar_snapshot_release(sent);
    ashlar_world_destroy(game.world);
    ashlar_world_destroy(server);
}

static uint64_t seed_count = 60;

TEST(partial_clients_that_predict_fetch_and_evict_end_with_the_servers_hashes) {
    tally counts = {0};
    for (uint64_t seed = 0; seed < seed_count; seed++) run_session(seed, &counts);
    print_message("%d predictions, %d chunks compared, %d saves\n", counts.predictions,
                  counts.compared, counts.saves);
    assert_true(counts.compared > counts.predictions && counts.saves > 0);
}

static ashlar_world *predicting_world(void) {
    ashlar_world *world = new_air_world(NULL);
    ashlar_overlay_id id;
    ashlar_edit *edit = begin_edit_with(world, ASHLAR_EDIT_PREDICTED);
    ashlar_edit_set_cell(edit, AT(0, 0, 0), 9);
    ashlar_edit_add_overlay(edit, SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_CELLS), &id);
    commit_edit(edit);
    return world;
}

TEST(what_could_not_be_taken_back_or_would_be_by_mistake_is_refused) {
    ashlar_world *world = predicting_world();
    ashlar_snapshot *before = take_snapshot(world);
    const uint64_t hash = hash_world(world, NULL);
    for (int call = 0; call < 11; call++) {
        ashlar_edit *edit = begin_edit_with(world, call < 6 ? ASHLAR_EDIT_PREDICTED : 0);
        if (call == 0) ashlar_edit_unload(edit, AREA);
        if (call == 1) ashlar_edit_load_box(edit, AREA, 1);
        if (call == 2) ashlar_edit_clear_backgrounds(edit);
        if (call == 3) ashlar_edit_set_material(edit, 1, SIZED(ashlar_material, .name = "stone"));
        if (call == 4) ashlar_edit_restore_world(edit, before);
        if (call == 5) ashlar_edit_undo_predictions(edit);
        if (call == 6) ashlar_edit_set_cell(edit, AT(1, 0, 0), 1);
        if (call == 8) ashlar_edit_set_cell(edit, AT(0, 0, 0), 9);
        if (call == 9) ashlar_edit_set_game_bytes(edit, AT(0, 0, 0), NULL, 0);
        if (call == 10) assert_ok(ashlar_edit_restore_world(edit, before));
        if (call == 10) ashlar_edit_set_cell(edit, AT(1, 0, 0), 1);
        if (call == 7) ashlar_edit_remove_overlay(edit, 1);
        assert_int_equal(ashlar_edit_commit(edit, NULL, NULL), ASHLAR_ERROR_STATE);
        assert_int_equal(hash_world(world, NULL), hash);
    }
    set_cell(world, AT(16, 0, 0), 1);
    ashlar_snapshot_release(before);
    ashlar_world_destroy(world);
}

TEST(a_refused_delta_leaves_predictions_and_a_state_record_leaves_them_out) {
    ashlar_world *world = predicting_world();
    assert_int_equal(receive(world, "damaged", 7, 0).status, ASHLAR_ERROR_CORRUPT);
    ashlar_snapshot *snapshot = take_snapshot(world);
    assert_int_equal(cell_in(snapshot, AT(0, 0, 0)), 9);
    ashlar_codec *codecs[2];
    const void *bytes;
    size_t size;
    assert_ok(ashlar_codec_create(world, NULL, &codecs[0]));
    assert_ok(ashlar_codec_encode_state(codecs[0], snapshot, &bytes, &size));
    ashlar_world *resumed = new_client();
    ashlar_world *empty = new_air_world(NULL);
    assert_ok(ashlar_codec_resume(resumed, bytes, size, NULL, &codecs[1], NULL));
    assert_int_equal(hash_world(resumed, NULL), hash_world(empty, NULL));
    for (int i = 0; i < 2; i++) ashlar_codec_destroy(codecs[i]);
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(empty);
    ashlar_world_destroy(resumed);
    ashlar_world_destroy(world);
}

/* A relay answers a fetch with such a chunk, and its next delta starts from the snapshot. */
TEST(a_taken_chunk_has_the_predictions_that_its_snapshot_has) {
    ashlar_world *world = new_air_world(NULL);
    fill_box(world, BOX(16, 0, 0, 31, 15, 15), 1);
    set_cell(world, AT(32, 1, 0), 2);
    ashlar_edit *edit = begin_edit_with(world, ASHLAR_EDIT_PREDICTED);
    ashlar_edit_fill_box(edit, BOX(0, 0, 0, 47, 0, 0), 9);
    commit_edit(edit);
    ashlar_snapshot *sent = take_snapshot(world);
    ashlar_world *follower = new_client();
    edit = begin_edit(follower);
    /* A background, a uniform chunk and a mixed one. */
    EACH_POINT (at, BOX(0, 0, 0, 2, 0, 0)) {
        ashlar_chunk *chunk;
        static ashlar_material_id cells[ASHLAR_CHUNK_CELLS];
        assert_ok(ashlar_snapshot_take_chunk(sent, at, &chunk));
        assert_ok(ashlar_chunk_read_cells(chunk, NULL, cells, NULL));
        assert_int_equal(cells[0], 9);
        ashlar_chunk_release(chunk);
        assert_ok(
            ashlar_chunk_create(follower, SIZED(ashlar_chunk_content, .cells = cells), &chunk));
        ashlar_edit_load_chunk(edit, at, chunk);
        ashlar_chunk_release(chunk);
    }
    commit_edit(edit);
    edit = begin_edit(world);
    ashlar_edit_undo_predictions(edit);
    commit_edit(edit);
    assert_int_equal(
        send_changes(world, &sent, follower, NULL, ASHLAR_APPLY_PARTIAL).result.changes_applied, 3);
    assert_int_equal(hash_world(follower, NULL), hash_world(world, BOX(0, 0, 0, 2, 0, 0)));
    ashlar_snapshot_release(sent);
    ashlar_world_destroy(follower);
    ashlar_world_destroy(world);
}

/* `test_prediction SEEDS` plays more sessions. */
int main(int argc, char **argv) {
    if (argc > 1) seed_count = strtoull(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(partial_clients_that_predict_fetch_and_evict_end_with_the_servers_hashes),
        cmocka_unit_test(what_could_not_be_taken_back_or_would_be_by_mistake_is_refused),
        cmocka_unit_test(a_refused_delta_leaves_predictions_and_a_state_record_leaves_them_out),
        cmocka_unit_test(a_taken_chunk_has_the_predictions_that_its_snapshot_has),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
