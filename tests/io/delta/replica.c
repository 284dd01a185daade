#include "io/delta/replica.h"

#include <stdlib.h>
#include <string.h>

static ashlar_delta *create_delta(const ashlar_snapshot *before, const ashlar_snapshot *after,
                                  const ashlar_delta_options *options) {
    ashlar_delta *delta;
    ashlar_error error;
    if (ashlar_delta_create(before, after, options, &delta, &error) != ASHLAR_OK)
        fail_msg("%s", error.message);
    return delta;
}

static packet copy_bytes(const ashlar_delta *delta) {
    const void *bytes;
    packet made;
    assert_ok(ashlar_delta_get_bytes(delta, &bytes, &made.size));
    made.bytes = malloc(made.size);
    memcpy(made.bytes, bytes, made.size);
    return made;
}

packet packet_create(const ashlar_snapshot *before, const ashlar_snapshot *after,
                     const ashlar_delta_options *options) {
    ashlar_delta *delta = create_delta(before, after, options);
    const packet made = copy_bytes(delta);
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

packet feed_next(feed *series, const ashlar_world *server) {
    ashlar_snapshot *now = take_snapshot(server);
    ashlar_delta *next = create_delta(NULL, now,
                                      SIZED(ashlar_delta_options, .chunks = &series->window,
                                            .previous = series->last, .center = series->center,
                                            .max_bytes = series->cap, .omit = series->omit));
    ashlar_snapshot_release(now);
    ashlar_delta_destroy(series->last);
    series->last = next;
    series->info.struct_size = sizeof series->info;
    assert_ok(ashlar_delta_get_info(next, &series->info));
    const packet made = copy_bytes(next);
    assert_in_range(made.size, ASHLAR_EMPTY_DELTA_SIZE, series->cap);
    return made;
}

size_t feed_send(feed *series, const ashlar_world *server, ashlar_world *client) {
    const packet made = feed_next(series, server);
    const receipt got = receive(client, made.bytes, made.size, 0);
    if (got.status != ASHLAR_OK) fail_msg("%s", got.error.message);
    free(made.bytes);
    return made.size;
}

ashlar_world *new_client(void) {
    return new_world(SIZED(ashlar_world_options, .artifacts = ASHLAR_ARTIFACT_NONE));
}

uint64_t hash_world(const ashlar_world *world, const ashlar_box *chunks) {
    return hash_without(world, chunks, 0);
}

uint64_t hash_without(const ashlar_world *world, const ashlar_box *chunks, ashlar_omit_flags omit) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    uint64_t hash;
    assert_ok(ashlar_snapshot_hash(
        snapshot, SIZED(ashlar_hash_options, .chunks = chunks, .omit = omit), &hash));
    ashlar_snapshot_release(snapshot);
    return hash;
}
