/* Applying deltas to one fixed world, past the checksum too. Whatever world comes of it must freeze
 * into a valid image, and pass on to another client unchanged. */
#include "fuzz/records.h"
#include "io/delta/replica.h"

static mixed make_server(void) {
    mixed server = mixed_begin(11, AT(-1, -1, -1), NULL);
    mixed_furnish(&server, 8);
    return server;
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
    ashlar_world *client = new_world(
        SIZED(ashlar_world_options, .byte_budget = 2 << 20, .artifacts = ASHLAR_ARTIFACT_NONE));
    REQUIRE(receive(client, first.bytes, first.size, 0).status == ASHLAR_OK);
    return client;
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

static void check_by_relaying(const ashlar_snapshot *before, const ashlar_snapshot *after) {
    const packet made = packet_create(before, after, NULL);
    ashlar_world *client = make_client();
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

static void try_delta(const uint8_t *record, size_t size) {
    /* A refusal changes nothing, so one client serves until a delta gets through. */
    static ashlar_world *client;
    for (uint32_t flags = 0; flags <= ASHLAR_APPLY_PARTIAL; flags++) {
        if (!client) client = make_client();
        ashlar_snapshot *before = take_snapshot(client);
        const receipt got = receive(client, record, size, flags);
        fuzz_check_status(got.status, &got.error);
        ashlar_snapshot *after = take_snapshot(client);
        if (after != before) {
            check_by_freezing(after);
            check_by_relaying(before, after);
            ashlar_world_destroy(client);
            client = NULL;
        }
        ashlar_snapshot_release(before);
        ashlar_snapshot_release(after);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_record(try_delta, data, size);
    return 0;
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
        for (size_t more = 25; more < i; more++) mixed_change(&server);
        ashlar_snapshot *now = take_snapshot(server.world);
        const packet made = packet_create(i == 0 ? NULL : base, now, NULL);
        fuzz_seed_record(sink, made.bytes, made.size);
        free(made.bytes);
        ashlar_snapshot_release(now);
    }
    ashlar_snapshot_release(base);
    ashlar_world_destroy(server.world);
}
