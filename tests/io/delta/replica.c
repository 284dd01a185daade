#include "io/delta/replica.h"

#include <stdlib.h>
#include <string.h>

packet packet_create(const ashlar_snapshot *before, const ashlar_snapshot *after,
                     const ashlar_delta_options *options) {
    ashlar_delta *delta;
    ashlar_error error;
    if (ashlar_delta_create(before, after, options, &delta, &error) != ASHLAR_OK)
        fail_msg("%s", error.message);
    const void *bytes;
    packet made;
    assert_ok(ashlar_delta_get_bytes(delta, &bytes, &made.size));
    made.bytes = malloc(made.size);
    memcpy(made.bytes, bytes, made.size);
    ashlar_delta_destroy(delta);
    return made;
}

receipt receive(ashlar_world *world, const void *bytes, size_t size, uint32_t flags) {
    receipt got = {.result.struct_size = sizeof got.result};
    ashlar_snapshot *before = take_snapshot(world);
    ashlar_edit *edit = begin_edit(world);
    const ashlar_status applied = ashlar_edit_apply_delta(
        edit, bytes, size, SIZED(ashlar_apply_options, .flags = flags), &got.result);
    got.status = ashlar_edit_commit(edit, NULL, &got.error);
    if (applied != ASHLAR_OK) assert_int_equal(applied, got.status);
    ashlar_snapshot *after = take_snapshot(world);
    if (got.status != ASHLAR_OK) assert_ptr_equal(before, after);
    ashlar_snapshot_release(before);
    ashlar_snapshot_release(after);
    return got;
}

receipt send_changes(const ashlar_world *server, ashlar_snapshot **sent, ashlar_world *client,
                     const ashlar_delta_options *options, uint32_t flags) {
    ashlar_snapshot *now = take_snapshot(server);
    const packet made = packet_create(*sent, now, options);
    const receipt got = receive(client, made.bytes, made.size, flags);
    if (got.status != ASHLAR_OK) fail_msg("%s", got.error.message);
    free(made.bytes);
    ashlar_snapshot_release(*sent);
    *sent = now;
    return got;
}

ashlar_world *new_client(void) {
    return new_world(SIZED(ashlar_world_options, .artifacts = ASHLAR_ARTIFACT_NONE));
}

uint64_t hash_world(const ashlar_world *world, const ashlar_box *chunks) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    uint64_t hash;
    assert_ok(ashlar_snapshot_hash(snapshot, SIZED(ashlar_hash_options, .chunks = chunks), &hash));
    ashlar_snapshot_release(snapshot);
    return hash;
}
