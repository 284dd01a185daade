/* Series of capped deltas, and deltas that leave content out. `test_join N` plays N seeds. */
#include "io/delta/join_model.h"
#include "io/record/envelope.h"

#include <stdlib.h>
#include <string.h>

static uint64_t seed_count = 4;

typedef struct pair {
    ashlar_world *server;
    ashlar_world *client;
    feed series;
    test_random random;
} pair;

/* Makes the first `count` cells of a chunk random, at about half a byte each. */
static void write_noise(pair *both, ashlar_edit *edit, const int32_t chunk[3], size_t count) {
    static ashlar_material_id cells[ASHLAR_CHUNK_CELLS];
    memset(cells, 0, sizeof cells);
    for (size_t i = 0; i < count; i++) cells[i] = random_bits(&both->random) % 16;
    ashlar_chunk *content;
    assert_ok(
        ashlar_chunk_create(both->server, SIZED(ashlar_chunk_content, .cells = cells), &content));
    ashlar_edit_load_chunk(edit, chunk, content);
    ashlar_chunk_release(content);
}

/* Air, with one layer of chunks that are not uniform. The window is three chunks high. */
static pair begin(int32_t radius, uint32_t cap) {
    pair both = {.server = new_client(), .client = new_client(), .random = {1}};
    both.series = (feed){.window = {{-radius, -1, -radius}, {radius, 1, radius}}, .cap = cap};
    ashlar_edit *edit = begin_edit(both.server);
    ashlar_edit_add_background(edit, NULL, ASHLAR_AIR);
    write_noise(&both, edit, AT(0, 0, 0), 64);
    commit_edit(edit);
    ashlar_snapshot *first = take_snapshot(both.server);
    ashlar_chunk *content;
    assert_ok(ashlar_snapshot_take_chunk(first, AT(0, 0, 0), &content));
    edit = begin_edit(both.server);
    EACH_POINT (at, BOX(-radius, 0, -radius, radius, 0, radius))
        ashlar_edit_load_chunk(edit, at, content);
    commit_edit(edit);
    ashlar_chunk_release(content);
    ashlar_snapshot_release(first);
    return both;
}

static size_t send(pair *both) {
    return feed_send(&both->series, both->server, both->client);
}

/* Returns how many messages it took. */
static int catch_up(pair *both) {
    int count = 0;
    do {
        assert_true(++count < 1000);
        send(both);
    } while (!both->series.info.caught_up);
    assert_int_equal(hash_without(both->client, NULL, both->series.omit),
                     hash_without(both->server, &both->series.window, both->series.omit));
    return count;
}

static void end(pair *both) {
    ashlar_delta_destroy(both->series.last);
    ashlar_world_destroy(both->client);
    ashlar_world_destroy(both->server);
}

static ashlar_material_id cell_of(const ashlar_world *world, const int32_t cell[3]) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    const ashlar_material_id material = cell_in(snapshot, cell);
    ashlar_snapshot_release(snapshot);
    return material;
}

static bool is_known(const ashlar_world *world, const int32_t chunk[3]) {
    return chunk_info(world, chunk).form != ASHLAR_CHUNK_UNKNOWN;
}

TEST(a_client_joins_in_small_messages_plays_after_the_first_and_ends_with_the_servers_hash) {
    pair both = begin(32, 1 << 16);
    send(&both);
    assert_false(both.series.info.caught_up);
    assert_in_range(both.series.info.ready_radius, 8, 31);
    ashlar_snapshot *held = take_snapshot(both.client);
    ashlar_ray_hit hit;
    assert_ok(
        ashlar_snapshot_cast_ray(held, &(ashlar_ray){{8, 20, 8}, {1, 0, 0}, 1000}, NULL, &hit));
    assert_int_equal(hit.outcome, ASHLAR_OUTCOME_UNKNOWN);
    assert_true(hit.distance > 16 * 7 && hit.distance < 16 * 31);
    ashlar_snapshot_release(held);
    assert_in_range(catch_up(&both), 3, 10);
    assert_int_equal(send(&both), ASHLAR_EMPTY_DELTA_SIZE);

    /* A step of the window costs the 65 columns that enter. */
    both.series.window.min[0]--;
    both.series.window.max[0]--;
    assert_in_range(send(&both), 20, 65 * 3 * 8);
    assert_true(both.series.info.caught_up);
    assert_false(is_known(both.client, AT(32, 0, 0)));
    end(&both);
}

TEST(all_that_a_client_knows_is_current_whatever_happens_while_it_joins) {
    for (uint64_t seed = 0; seed < seed_count; seed++) play_join(seed, seed_count > 4 ? 200 : 60);
}

TEST(nearer_chunks_arrive_first) {
    pair both = begin(5, ASHLAR_MIN_DELTA_CAP);
    both.series.center = AT(3, 0, -2);
    do {
        send(&both);
        int32_t farthest_known = 0;
        int32_t nearest_unknown = INT32_MAX;
        EACH_POINT (at, &both.series.window) {
            const int32_t squared =
                (at[0] - 3) * (at[0] - 3) + at[1] * at[1] + (at[2] + 2) * (at[2] + 2);
            const bool known = is_known(both.client, at);
            if (known && squared > farthest_known) farthest_known = squared;
            if (!known && squared < nearest_unknown) nearest_unknown = squared;
        }
        assert_true(farthest_known <= nearest_unknown);
    } while (!both.series.info.caught_up);
    end(&both);
}

TEST(edits_beyond_the_cap_starve_neither_the_nearest_edit_nor_the_join) {
    pair both = begin(5, 2048);
    send(&both);
    for (int tick = 0; !is_known(both.client, AT(5, 0, 5)) || tick < 8; tick++) {
        assert_true(tick < 100);
        /* Beside the player, eight chunks change by more than half the cap each. */
        ashlar_edit *edit = begin_edit(both.server);
        EACH_POINT (at, BOX(1, 0, -1, 2, 1, 0)) write_noise(&both, edit, at, 2400);
        ashlar_edit_set_cell(edit, AT(8, 8, 8), 1 + tick % 2);
        commit_edit(edit);
        send(&both);
        assert_int_equal(cell_of(both.client, AT(8, 8, 8)), 1 + tick % 2);
    }
    catch_up(&both);
    end(&both);
}

TEST(an_edit_that_fits_arrives_whole_and_a_larger_one_hides_what_it_has_not_sent) {
    pair both = begin(8, 2048);
    catch_up(&both);
    fill_box(both.server, BOX(-128, 9, 0, 143, 9, 0), 3);
    assert_int_equal(catch_up(&both), 1);

    ashlar_edit *edit = begin_edit(both.server);
    EACH_POINT (at, BOX(-8, 0, -8, 8, 0, 8))
        ashlar_edit_set_cell(edit, AT(16 * at[0], 12, 16 * at[2]), 4);
    commit_edit(edit);
    send(&both);
    assert_int_equal(cell_of(both.client, AT(0, 12, 0)), 4);
    assert_int_equal(cell_of(both.client, AT(128, 12, 128)), ASHLAR_UNKNOWN);
    assert_true(is_known(both.client, AT(8, 1, 8)));
    /* The client kept them, so 289 patches of 20 bytes will do. Whole, they are 4 times that. */
    assert_in_range(catch_up(&both), 2, 4);
    end(&both);
}

/* A client that builds meshes, in place of the one that derives nothing. */
static void draw_on_client(pair *both) {
    ashlar_world_destroy(both->client);
    both->client = new_world(SIZED(ashlar_world_options, .artifacts = ASHLAR_ARTIFACT_MESH));
}

static size_t count_quads(const ashlar_world *world, const int32_t chunk[3]) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    const ashlar_mesh *mesh;
    const ashlar_quad *quads;
    size_t count;
    assert_ok(ashlar_snapshot_get_mesh(snapshot, chunk, &mesh));
    assert_ok(ashlar_mesh_get_quads(mesh, &quads, &count));
    ashlar_snapshot_release(snapshot);
    return count;
}

TEST(the_mesh_of_an_edit_does_not_wait_for_the_chunks_that_arrive_with_it) {
    pair both = begin(8, 4096);
    draw_on_client(&both);
    send(&both);
    assert_ok(ashlar_world_update(both.client, NULL, NULL));
    const size_t before = count_quads(both.client, AT(0, 0, 0));
    assert_true(before > 0);
    for (int32_t cubes = 1; cubes <= 3; cubes++) {
        set_cell(both.server, AT(2 * cubes, 8, 8), 1);
        send(&both);
        ashlar_update_result done = {.struct_size = sizeof done};
        assert_ok(
            ashlar_world_update(both.client, SIZED(ashlar_update_options, .max_jobs = 1), &done));
        assert_true(done.jobs_left > 10);
        assert_int_equal(count_quads(both.client, AT(0, 0, 0)), before + 6 * (size_t)cubes);
    }
    catch_up(&both);
    assert_ok(ashlar_world_update(both.client, NULL, NULL));
    assert_int_equal(count_quads(both.client, AT(7, 0, 7)), before);
    end(&both);
}

TEST(a_large_edit_takes_no_mesh_away_if_its_deltas_are_applied_in_one_edit) {
    pair both = begin(4, ASHLAR_MIN_DELTA_CAP);
    draw_on_client(&both);
    catch_up(&both);
    assert_ok(ashlar_world_update(both.client, NULL, NULL));
    const size_t before = count_quads(both.client, AT(0, 0, 0));
    ashlar_edit *edit = begin_edit(both.server);
    EACH_POINT (at, BOX(-4, 0, -4, 4, 0, 4))
        ashlar_edit_set_cell(edit, AT(16 * at[0] + 8, 8, 16 * at[2] + 8), 4);
    commit_edit(edit);

    edit = begin_edit(both.client);
    int count = 0;
    do {
        const packet made = feed_next(&both.series, both.server);
        assert_ok(ashlar_edit_apply_delta(edit, made.bytes, made.size, NULL, NULL));
        free(made.bytes);
        count++;
    } while (!both.series.info.caught_up);
    commit_edit(edit);
    assert_true(count > 1);
    EACH_POINT (at, BOX(-3, 0, -3, 3, 0, 3)) assert_int_equal(count_quads(both.client, at), before);
    assert_ok(ashlar_world_update(both.client, NULL, NULL));
    EACH_POINT (at, BOX(-3, 0, -3, 3, 0, 3))
        assert_int_equal(count_quads(both.client, at), before + 6);
    catch_up(&both);
    end(&both);
}

TEST(a_chunk_or_a_material_table_larger_than_the_cap_arrives_in_fragments) {
    pair both = begin(1, ASHLAR_MIN_DELTA_CAP);
    catch_up(&both);
    static uint8_t bytes[20000];
    for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = (uint8_t)random_bits(&both.random);
    ashlar_edit *edit = begin_edit(both.server);
    ashlar_edit_set_game_bytes(edit, AT(1, 0, 0), bytes, sizeof bytes);
    commit_edit(edit);
    for (int i = 0; i < 10; i++) {
        set_cell(both.server, AT(8, 8, 8), 1 + i);
        set_cell(both.server, AT(24, 8, 8), 1 + i);
        send(&both);
        assert_int_equal(cell_of(both.client, AT(8, 8, 8)), 1 + i);
        assert_false(is_known(both.client, AT(1, 0, 0)));
    }
    assert_in_range(catch_up(&both), 10, 14);

    edit = begin_edit(both.server);
    for (ashlar_material_id id = 1; id < 500; id++) {
        ashlar_edit_set_material(
            edit, id, SIZED(ashlar_material, .textures = {(uint32_t)random_bits(&both.random)}));
    }
    commit_edit(edit);
    send(&both);
    assert_int_equal(both.series.info.ready_radius, 0);
    assert_false(is_known(both.client, AT(0, 0, 0)));
    assert_int_equal(material_in(both.client, 1).textures[0], 0);
    assert_in_range(catch_up(&both), 2, 8);
    end(&both);
}

static void assert_says(receipt got, ashlar_status status, const char *words) {
    assert_int_equal(got.status, status);
    if (!strstr(got.error.message, words)) fail_msg("%s", got.error.message);
}

TEST(a_message_out_of_turn_is_refused_and_the_right_one_still_applies) {
    pair both = begin(4, ASHLAR_MIN_DELTA_CAP);
    ashlar_snapshot *empty = take_snapshot(both.client);
    packet made[3];
    for (int i = 0; i < 3; i++) made[i] = feed_next(&both.series, both.server);
    feed other = {.window = both.series.window, .center = AT(4, 0, 4), .cap = 2048};
    free(feed_next(&other, both.server).bytes);
    const packet stranger = feed_next(&other, both.server);

    assert_says(receive(both.client, made[0].bytes, made[0].size, ASHLAR_APPLY_PARTIAL),
                ASHLAR_ERROR_STATE, "PARTIAL");
    for (int round = 0; round < 2; round++) {
        for (int next = 0; next < 3; next++) {
            for (int i = 0; i < 3; i++) {
                if (i == next) continue;
                assert_says(receive(both.client, made[i].bytes, made[i].size, 0),
                            ASHLAR_ERROR_WRONG_BASE, i < next ? "repeated" : "lost");
            }
            assert_int_equal(receive(both.client, stranger.bytes, stranger.size, 0).status,
                             ASHLAR_ERROR_WRONG_BASE);
            assert_ok(receive(both.client, made[next].bytes, made[next].size, 0).status);
        }
        /* A world that is restored to an empty one can start over. */
        ashlar_edit *edit = begin_edit(both.client);
        if (round == 0) ashlar_edit_restore_world(edit, empty);
        commit_edit(edit);
    }
    catch_up(&both);
    for (int i = 0; i < 3; i++) free(made[i].bytes);
    free(stranger.bytes);
    ashlar_delta_destroy(other.last);
    ashlar_snapshot_release(empty);
    end(&both);
}

/* Applies a record of version 2 with these sections. */
static receipt receive_sections(ashlar_world *client, const uint8_t *sections, size_t size) {
    uint8_t record[80] = {'D', 2};
    memcpy(record + 2, sections, size);
    ashlari_record_reseal(record, size + 6);
    return receive(client, record, size + 6, 0);
}

#define SECTIONS(...)                                                                              \
    (const uint8_t[]){__VA_ARGS__}, sizeof(const uint8_t[]) {                                      \
        __VA_ARGS__                                                                                \
    }
#define FIRST 7, 5, 0, 0, 0, 0, 0

TEST(version_2_is_read_as_it_is_specified) {
    const struct {
        const uint8_t *bytes;
        size_t size;
    } corrupt[] = {{SECTIONS(6, 1, 8)},                    /* Unknown content is omitted. */
                   {SECTIONS(7, 4, 0, 0, 0, 0)},           /* A short sequence. */
                   {SECTIONS(8, 7, 1, 0, 0, 0, 0, 0, 0)},  /* A withdrawal outside a series. */
                   {SECTIONS(FIRST, 8, 1, 4)},             /* An unknown kind of withdrawal. */
                   {SECTIONS(FIRST, 8, 3, 0, 0, 0)},       /* A block without its mask. */
                   {SECTIONS(FIRST, 9, 3, 9, 1, 0)},       /* A fragment that follows none. */
                   {SECTIONS(FIRST, 9, 4, 1, 0, 0, 0)},    /* One longer than its transfer. */
                   {SECTIONS(FIRST, 9, 4, 2, 0, 'D', 1)}}; /* A transfer that is no delta. */
    ashlar_world *client = new_client();
    for (size_t i = 0; i < COUNT_OF(corrupt); i++) {
        assert_says(receive_sections(client, corrupt[i].bytes, corrupt[i].size),
                    ASHLAR_ERROR_CORRUPT, "invalid");
    }
    /* Chunks (0, 0, 0) to (3, 0, 0) are loaded as 5, and then the second and third are withdrawn.
     */
    assert_ok(receive_sections(client, SECTIONS(3, 8, 8, 0, 3, 0, 0, 0, 0, 5, FIRST, 8, 12, 0, 2, 0,
                                                0, 3, 0, 0, 0, 0, 0, 0, 0))
                  .status);
    for (int32_t x = 0; x < 4; x++)
        assert_int_equal(cell_of(client, AT(16 * x, 0, 0)), x % 3 ? ASHLAR_UNKNOWN : 5);
    ashlar_world_destroy(client);
}

TEST(options_that_make_no_series_are_refused) {
    pair both = begin(0, 2048);
    send(&both);
    ashlar_snapshot *now = take_snapshot(both.server);
    ashlar_snapshot *foreign = take_snapshot(both.client);
    ashlar_delta *uncapped;
    ashlar_delta *delta;
    assert_ok(ashlar_delta_create(NULL, now, NULL, &uncapped, NULL));
    const ashlar_box *box = &both.series.window;
    const ashlar_delta *last = both.series.last;
    const ashlar_delta_options *const wrong[] = {
        SIZED(ashlar_delta_options, .chunks = box, .max_bytes = ASHLAR_MIN_DELTA_CAP - 1),
        SIZED(ashlar_delta_options, .max_bytes = 2048),
        SIZED(ashlar_delta_options, .chunks = box, .chunks_before = box, .max_bytes = 2048),
        SIZED(ashlar_delta_options, .chunks = box, .previous = last),
        SIZED(ashlar_delta_options, .chunks = box, .center = AT(0, 0, 0)),
        SIZED(ashlar_delta_options, .chunks = box, .max_bytes = 2048, .previous = uncapped),
        SIZED(ashlar_delta_options, .chunks = box, .max_bytes = 2048, .previous = last, .omit = 1),
        SIZED(ashlar_delta_options, .chunks = box, .max_bytes = 2048,
              .center = AT(0, ASHLAR_CHUNK_LIMIT, 0)),
        SIZED(ashlar_delta_options, .omit = 8)};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_refused(ashlar_delta_create(NULL, now, wrong[i], &delta, NULL));
    ashlar_delta_options *right =
        SIZED(ashlar_delta_options, .chunks = box, .max_bytes = UINT32_MAX, .previous = last);
    assert_refused(ashlar_delta_create(now, now, right, &delta, NULL));
    assert_refused(ashlar_delta_create(NULL, foreign, right, &delta, NULL));
    right->chunks = BOX(0, 0, 0, 255, 64, 255);
    assert_int_equal(ashlar_delta_create(NULL, now, right, &delta, NULL), ASHLAR_ERROR_LIMIT);
    ashlar_delta_destroy(uncapped);
    ashlar_snapshot_release(foreign);
    ashlar_snapshot_release(now);
    end(&both);
}

/* Makes and applies the next delta, with each allocation refused in turn. */
static void send_despite_refusals(test_allocator *counter, pair *both) {
    ashlar_snapshot *now = take_snapshot(both->server);
    const ashlar_delta_options *options =
        SIZED(ashlar_delta_options, .chunks = &both->series.window, .previous = both->series.last,
              .max_bytes = both->series.cap);
    const packet expected = packet_create(NULL, now, options);
    bool was_refused = true;
    for (int64_t nth = 1; was_refused; nth++) {
        const int64_t live = counter->live_bytes;
        counter->refuse = counter->requests + nth;
        ashlar_delta *delta;
        const ashlar_status status = ashlar_delta_create(NULL, now, options, &delta, NULL);
        was_refused = counter->requests >= counter->refuse;
        if (status == ASHLAR_OK) {
            const void *bytes;
            size_t size;
            assert_ok(ashlar_delta_get_bytes(delta, &bytes, &size));
            assert_true(size == expected.size && memcmp(bytes, expected.bytes, size) == 0);
        } else {
            assert_true(was_refused && status == ASHLAR_ERROR_MEMORY);
        }
        ashlar_delta_destroy(delta);
        assert_int_equal(counter->live_bytes, live);
    }
    counter->refuse = 0;
    free(expected.bytes);
    const packet made = feed_next(&both->series, both->server);
    ashlar_status status = ASHLAR_ERROR_MEMORY;
    for (int64_t nth = 2; status != ASHLAR_OK; nth++) {
        counter->refuse = counter->requests + nth;
        status = receive(both->client, made.bytes, made.size, 0).status;
        assert_true(status == ASHLAR_OK || status == ASHLAR_ERROR_MEMORY);
    }
    counter->refuse = 0;
    free(made.bytes);
    ashlar_snapshot_release(now);
}

TEST(running_out_of_memory_on_either_side_loses_nothing) {
    test_allocator counter;
    test_allocator_init(&counter);
    const ashlar_world_options *options = SIZED(
        ashlar_world_options, .allocator = &counter.allocator, .artifacts = ASHLAR_ARTIFACT_NONE);
    pair both = {new_air_world(options),
                 new_world(options),
                 {.window = {{0, 0, 0}, {2, 0, 1}}, .cap = ASHLAR_MIN_DELTA_CAP},
                 {1}};
    for (int32_t round = 0; round < 2; round++) {
        ashlar_edit *edit = begin_edit(both.server);
        write_noise(&both, edit, AT(1, 0, 0), 2400);
        write_noise(&both, edit, AT(2, 0, 1), 20);
        ashlar_overlay_id id;
        ashlar_edit_add_overlay(edit, SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_CELLS), &id);
        commit_edit(edit);
        both.series.window.min[0] = round;
        do send_despite_refusals(&counter, &both);
        while (!both.series.info.caught_up);
    }
    catch_up(&both);
    end(&both);
    assert_int_equal(counter.live_bytes, 0);
}

TEST(a_series_follows_a_world_whose_backgrounds_and_doors_change) {
    for (uint64_t seed = 0; seed < seed_count / 2; seed++) {
        const int32_t corner = seed % 2 ? ASHLAR_CHUNK_LIMIT - 3 : -1;
        mixed server = mixed_begin(seed, AT(corner, -corner - 3, 0), NULL);
        mixed_furnish(&server, 5);
        pair both = {server.world,
                     new_client(),
                     {.window = server.chunks, .cap = ASHLAR_MIN_DELTA_CAP, .omit = seed % 8},
                     {0}};
        for (int step = 1; step <= 40; step++) {
            mixed_change(&server);
            both.series.cap = step % 10 ? ASHLAR_MIN_DELTA_CAP : 1 << 14;
            step % 10 ? (void)send(&both) : (void)catch_up(&both);
        }
        end(&both);
    }
}

/* Content that is left out. */

static uint8_t light_of(const ashlar_world *world, const int32_t cell[3]) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    uint8_t light;
    assert_ok(ashlar_snapshot_read_channel(
        snapshot, BOX(cell[0], cell[1], cell[2], cell[0], cell[1], cell[2]), ASHLAR_CHANNEL_LIGHT,
        &light, NULL));
    ashlar_snapshot_release(snapshot);
    return light;
}

static void set_light(ashlar_world *world, const int32_t cell[3], uint8_t light) {
    ashlar_edit *edit = begin_edit_with(world, ASHLAR_EDIT_SKIP_UNKNOWN);
    ashlar_edit_write_channel(edit, BOX(cell[0], cell[1], cell[2], cell[0], cell[1], cell[2]),
                              ASHLAR_CHANNEL_LIGHT, &light, NULL);
    commit_edit(edit);
}

TEST(a_hash_that_omits_content_is_that_of_a_world_without_it) {
    ashlar_world *worlds[2] = {new_air_world(NULL), new_air_world(NULL)};
    for (uint32_t extra = 0; extra < 3; extra++) {
        ashlar_edit *edit = begin_edit(worlds[0]);
        if (extra < 2) ashlar_edit_write_channel(edit, BOX(0, 0, 0, 1, 0, 0), extra, "ab", NULL);
        if (extra == 2) ashlar_edit_set_game_bytes(edit, AT(0, 0, 0), "chest", 5);
        commit_edit(edit);
        const ashlar_omit_flags written = (2U << extra) - 1;
        for (ashlar_omit_flags omit = 0; omit < 8; omit++) {
            assert_int_equal(hash_without(worlds[0], NULL, omit) == hash_world(worlds[1], NULL),
                             (omit & written) == written);
        }
    }
    for (int i = 0; i < 2; i++) ashlar_world_destroy(worlds[i]);
}

TEST(a_client_keeps_its_own_light_through_patches_records_tiles_and_backgrounds) {
    pair both = begin(1, 0);
    const ashlar_delta_options *options = SIZED(ashlar_delta_options, .omit = ASHLAR_OMIT_LIGHT);
    ashlar_snapshot *sent = NULL;
    set_light(both.server, AT(0, 0, 0), 3);
    set_light(both.server, AT(0, 40, 0), 3);
    send_changes(both.server, &sent, both.client, options, 0);
    assert_int_equal(light_of(both.client, AT(0, 0, 0)), 0);
    set_light(both.client, AT(0, 0, 0), 7);
    set_light(both.client, AT(0, 80, 0), 8);

    set_light(both.server, AT(0, 0, 0), 4);
    set_light(both.server, AT(0, 40, 0), 4);
    assert_int_equal(
        send_changes(both.server, &sent, both.client, options, 0).result.changes_applied, 0);
    for (int step = 0; step < 4; step++) {
        ashlar_edit *edit = begin_edit(both.server);
        if (step == 0) ashlar_edit_set_cell(edit, AT(1, 1, 1), 5);
        if (step == 1) write_noise(&both, edit, AT(0, 0, 0), ASHLAR_CHUNK_CELLS);
        if (step == 2) ashlar_edit_fill_box(edit, BOX(-64, -64, -64, 63, 15, 63), 2);
        if (step == 3) ashlar_edit_add_background(edit, NULL, 6);
        commit_edit(edit);
        send_changes(both.server, &sent, both.client, options, 0);
        assert_int_equal(hash_without(both.client, NULL, ASHLAR_OMIT_LIGHT),
                         hash_without(both.server, NULL, ASHLAR_OMIT_LIGHT));
        assert_int_equal(light_of(both.client, AT(0, 0, 0)), 7);
        assert_int_equal(light_of(both.client, AT(0, 80, 0)), 8);
    }
    assert_int_equal(cell_of(both.client, AT(0, 40, 0)), ASHLAR_AIR);
    assert_int_equal(cell_of(both.client, AT(0, 80, 0)), 6);
    ashlar_snapshot_release(sent);
    end(&both);
}

TEST(uncapped_deltas_that_omit_content_follow_any_change) {
    for (uint64_t seed = 0; seed < seed_count; seed++) {
        const ashlar_omit_flags omit = 7 - 2 * (seed % 4);
        mixed server = mixed_begin(seed, AT(-1, -1, -1), NULL);
        mixed_furnish(&server, 3);
        ashlar_world *client = new_client();
        ashlar_snapshot *sent = NULL;
        for (int step = 0; step < 40; step++) {
            mixed_change(&server);
            send_changes(server.world, &sent, client, SIZED(ashlar_delta_options, .omit = omit), 0);
            assert_int_equal(hash_without(client, NULL, ASHLAR_OMIT_LIGHT),
                             hash_without(server.world, NULL, omit));
            set_light(client, mixed_random_box(&server, 1).min, 1 + step);
        }
        ashlar_snapshot_release(sent);
        ashlar_world_destroy(client);
        ashlar_world_destroy(server.world);
    }
}

int main(int count, char **arguments) {
    if (count == 2) seed_count = strtoull(arguments[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_client_joins_in_small_messages_plays_after_the_first_and_ends_with_the_servers_hash),
        cmocka_unit_test(all_that_a_client_knows_is_current_whatever_happens_while_it_joins),
        cmocka_unit_test(nearer_chunks_arrive_first),
        cmocka_unit_test(edits_beyond_the_cap_starve_neither_the_nearest_edit_nor_the_join),
        cmocka_unit_test(
            an_edit_that_fits_arrives_whole_and_a_larger_one_hides_what_it_has_not_sent),
        cmocka_unit_test(the_mesh_of_an_edit_does_not_wait_for_the_chunks_that_arrive_with_it),
        cmocka_unit_test(a_large_edit_takes_no_mesh_away_if_its_deltas_are_applied_in_one_edit),
        cmocka_unit_test(a_chunk_or_a_material_table_larger_than_the_cap_arrives_in_fragments),
        cmocka_unit_test(a_message_out_of_turn_is_refused_and_the_right_one_still_applies),
        cmocka_unit_test(version_2_is_read_as_it_is_specified),
        cmocka_unit_test(options_that_make_no_series_are_refused),
        cmocka_unit_test(running_out_of_memory_on_either_side_loses_nothing),
        cmocka_unit_test(a_series_follows_a_world_whose_backgrounds_and_doors_change),
        cmocka_unit_test(a_hash_that_omits_content_is_that_of_a_world_without_it),
        cmocka_unit_test(
            a_client_keeps_its_own_light_through_patches_records_tiles_and_backgrounds),
        cmocka_unit_test(uncapped_deltas_that_omit_content_follow_any_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
