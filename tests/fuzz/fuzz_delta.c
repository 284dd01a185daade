/* Applying deltas to three fixed worlds, one in the midst of a series and one with light, past the
 * checksum too. Whatever world comes of it must freeze into a valid image, and pass on to another
 * client unchanged. */
#include "fuzz/records.h"
#include "grid/sky/validate.h"
#include "io/delta/replica.h"
#include "support/block_set.h"

static mixed make_server(void) {
    mixed server = mixed_begin(11, AT(-1, -1, -1), NULL);
    mixed_furnish(&server, 8);
    return server;
}

/* Sends two capped deltas, which leave a withdrawn chunk and a part of its transfer. */
static mixed make_busy_server(feed *out_series, packet out_sent[2]) {
    mixed server = make_server();
    *out_series = (feed){.window = server.chunks, .cap = 1 << 20};
    out_sent[0] = feed_next(out_series, server.world);
    uint8_t bytes[1300];
    for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = (uint8_t)random_bits(&server.random);
    ashlar_edit *edit = mixed_edit(&server);
    ashlar_edit_load_box(edit, BOX(0, 0, 0, 0, 0, 0), 1);
    ashlar_edit_set_game_bytes(edit, AT(0, 0, 0), bytes, sizeof bytes);
    commit_edit(edit);
    out_series->cap = ASHLAR_MIN_DELTA_CAP;
    out_sent[1] = feed_next(out_series, server.world);
    return server;
}

static ashlar_world *make_small_world(void) {
    return new_world(
        SIZED(ashlar_world_options, .byte_budget = 2 << 20, .artifacts = ASHLAR_ARTIFACT_NONE));
}

static ashlar_world *make_joining_client(void) {
    static packet sent[2];
    if (!sent[0].bytes) {
        feed series;
        ashlar_world_destroy(make_busy_server(&series, sent).world);
        ashlar_delta_destroy(series.last);
    }
    ashlar_world *client = make_small_world();
    for (int i = 0; i < 2; i++)
        REQUIRE(receive(client, sent[i].bytes, sent[i].size, 0).status == ASHLAR_OK);
    return client;
}

static ashlar_world *make_client(void) {
    static packet first;
    if (!first.bytes) {
        const mixed server = make_server();
        ashlar_snapshot *snapshot = take_snapshot(server.world);
        first = packet_create(NULL, snapshot, NULL);
        ashlar_snapshot_release(snapshot);
        ashlar_world_destroy(server.world);
    }
    ashlar_world *client = make_small_world();
    REQUIRE(receive(client, first.bytes, first.size, 0).status == ASHLAR_OK);
    return client;
}

static const ashlar_light_options light = {.struct_size = sizeof light, .sky_height = 64};

static ashlar_world *make_lit_client(void) {
    return new_world(SIZED(ashlar_world_options, .byte_budget = 2 << 20,
                           .artifacts = ASHLAR_ARTIFACT_LIGHT, .light = &light));
}

static void check_by_freezing(const ashlar_snapshot *snapshot) {
    size_t size;
    REQUIRE(ashlar_snapshot_freeze(snapshot, NULL, NULL, 0, &size, NULL) == ASHLAR_OK);
    void *image = malloc(size);
    ashlar_frozen *frozen;
    REQUIRE(ashlar_snapshot_freeze(snapshot, NULL, image, size, &size, NULL) == ASHLAR_OK);
    REQUIRE(ashlar_frozen_open(image, size, NULL, &frozen, NULL) == ASHLAR_OK);
    ashlar_frozen_close(frozen);
    free(image);
}

static void check_by_relaying(const ashlar_snapshot *before, const ashlar_snapshot *after,
                              ashlar_world *client) {
    const packet made = packet_create(before, after, NULL);
    const ashlar_status status = receive(client, made.bytes, made.size, 0).status;
    REQUIRE(status == ASHLAR_OK || status == ASHLAR_ERROR_MEMORY);
    ashlar_snapshot *relayed = take_snapshot(client);
    uint64_t hashes[2];
    if (status == ASHLAR_OK && ashlar_snapshot_hash(after, NULL, &hashes[0]) == ASHLAR_OK &&
        ashlar_snapshot_hash(relayed, NULL, &hashes[1]) == ASHLAR_OK)
        REQUIRE(hashes[0] == hashes[1]);
    ashlar_snapshot_release(relayed);
    ashlar_world_destroy(client);
    free(made.bytes);
}

/* A refusal changes nothing, so one client serves until a delta gets through. */
static void try_on(ashlar_world **client, ashlar_world *(*make)(void), const uint8_t *record,
                   size_t size, uint32_t flags) {
    if (!*client) *client = make();
    ashlar_snapshot *before = take_snapshot(*client);
    const receipt got = receive(*client, record, size, flags);
    fuzz_check_status(got.status, &got.error);
    ashlar_snapshot *after = take_snapshot(*client);
    if (after != before) {
        REQUIRE(!ashlari_sky_validate(after));
        check_by_freezing(after);
        check_by_relaying(before, after, make());
        ashlar_world_destroy(*client);
        *client = NULL;
    }
    ashlar_snapshot_release(before);
    ashlar_snapshot_release(after);
}

static void try_delta(const uint8_t *record, size_t size) {
    static ashlar_world *clients[3];
    try_on(&clients[0], make_client, record, size, 0);
    try_on(&clients[0], make_client, record, size, ASHLAR_APPLY_PARTIAL);
    if (size > 1 && record[1] != 1) try_on(&clients[1], make_joining_client, record, size, 0);
    try_on(&clients[2], make_lit_client, record, size, 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_record(try_delta, data, size);
    return 0;
}

/* Each is a third delta for make_joining_client(). */
static void make_series_seeds(seed_sink *sink) {
    feed series;
    packet sent[2];
    mixed server = make_busy_server(&series, sent);
    for (int32_t i = 0; i < 6; i++) {
        ashlar_box window = series.window;
        window.min[i % 3] += i % 2;
        ashlar_snapshot *now = take_snapshot(server.world);
        const packet made =
            packet_create(NULL, now,
                          SIZED(ashlar_delta_options, .chunks = &window, .previous = series.last,
                                .max_bytes = ASHLAR_MIN_DELTA_CAP));
        fuzz_seed_record(sink, made.bytes, made.size);
        free(made.bytes);
        ashlar_snapshot_release(now);
        for (int32_t more = 0; more < 2 * i; more++) mixed_change(&server);
    }
    for (int i = 0; i < 2; i++) free(sent[i].bytes);
    ashlar_delta_destroy(series.last);
    ashlar_world_destroy(server.world);
}

/* Each is a first delta for make_lit_client(), with a window under the rest of the world. */
static void make_sky_seeds(seed_sink *sink) {
    mixed server = mixed_begin(
        5, AT(-1, -1, -1),
        SIZED(ashlar_world_options, .artifacts = ASHLAR_ARTIFACT_LIGHT, .light = &light));
    mixed_furnish(&server, 8);
    load_air(server.world, BOX(-1, -1, -1, 1, 3, 1));
    unload(server.world, BOX(0, 0, 0, 1, 0, 1));
    ashlar_snapshot *now = take_snapshot(server.world);
    for (int32_t i = 0; i < 4; i++) {
        const packet made =
            packet_create(NULL, now,
                          SIZED(ashlar_delta_options, .chunks = BOX(0, -1, 0, 1, i / 2 - 1, 1),
                                .max_bytes = i % 2 ? 4096 : 0));
        fuzz_seed_record(sink, made.bytes, made.size);
        free(made.bytes);
    }
    ashlar_snapshot_release(now);
    ashlar_world_destroy(server.world);
}

void fuzz_make_seeds(seed_sink *sink) {
    void (*const changes[])(mixed *, ashlar_edit *) = {
        mixed_change_cells, mixed_change_extras, mixed_change_material, mixed_change_what_is_known,
        mixed_change_overlay};
    mixed server = make_server();
    ashlar_snapshot *base = take_snapshot(server.world);
    for (size_t i = 0; i < 30; i++) {
        ashlar_edit *edit = mixed_edit(&server);
        ashlar_edit_restore_world(edit, base);
        commit_edit(edit);
        edit = mixed_edit(&server);
        changes[i % COUNT_OF(changes)](&server, edit);
        commit_edit(edit);
        if (i == 2) define_block_set(server.world, 20);
        for (size_t more = 25; more < i; more++) mixed_change(&server);
        ashlar_snapshot *now = take_snapshot(server.world);
        const packet made = packet_create(
            i == 0 ? NULL : base, now, SIZED(ashlar_delta_options, .omit = i % 4 == 3 ? i % 7 : 0));
        fuzz_seed_record(sink, made.bytes, made.size);
        free(made.bytes);
        ashlar_snapshot_release(now);
    }
    ashlar_snapshot_release(base);
    ashlar_world_destroy(server.world);
    make_series_seeds(sink);
    make_sky_seeds(sink);
}
