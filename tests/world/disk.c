#include "world/disk.h"

static ashlar_chunk *make_chunk(const ashlar_world *world, terrain kind, int32_t height) {
    ashlar_material_id cells[ASHLAR_CHUNK_CELLS];
    test_random random = {7};
    for (int32_t i = 0; i < ASHLAR_CHUNK_CELLS; i++)
        cells[i] = kind == RUBBLE ? random_int(&random, 0, 63) == 0 : i / 16 % 16 < height;
    ashlar_chunk *chunk;
    assert_ok(ashlar_chunk_create(world, SIZED(ashlar_chunk_content, .cells = cells), &chunk));
    return chunk;
}

disk disk_open(terrain kind) {
    disk store = {.saved =
                      new_world(SIZED(ashlar_world_options, .artifacts = ASHLAR_ARTIFACT_NONE)),
                  .kind = kind};
    store.rock = make_chunk(store.saved, GROUND, 16);
    store.mixed = make_chunk(store.saved, kind, 4);
    return store;
}

void disk_close(disk *store) {
    ashlar_chunk_release(store->rock);
    ashlar_chunk_release(store->mixed);
    ashlar_world_destroy(store->saved);
}

ashlar_chunk *disk_read(const disk *store, const int32_t chunk[3]) {
    ashlar_snapshot *snapshot = take_snapshot(store->saved);
    ashlar_chunk *content;
    assert_ok(ashlar_snapshot_take_chunk(snapshot, chunk, &content));
    ashlar_snapshot_release(snapshot);
    if (content) return content;
    content = store->kind == RUBBLE || chunk[1] == 0 ? store->mixed
              : chunk[1] < 0                         ? store->rock
                                                     : NULL;
    ashlar_chunk_retain(content);
    return content;
}

void disk_write(disk *store, const int32_t chunk[3], const ashlar_chunk *content) {
    ashlar_edit *edit = begin_edit(store->saved);
    ashlar_edit_load_chunk(edit, chunk, content);
    commit_edit(edit);
}

ashlar_ending disk_answer(disk *store, ashlar_world *world, const ashlar_request *request) {
    ashlar_chunk *content = NULL;
    if (request->kind == ASHLAR_REQUEST_SAVE) {
        disk_write(store, request->chunk, request->content);
        ashlar_chunk_release(request->content);
        store->saves++;
    } else {
        assert_int_equal(request->kind, ASHLAR_REQUEST_LOAD);
        content = disk_read(store, request->chunk);
        store->loads++;
    }
    ashlar_ending ending;
    assert_ok(ashlar_world_complete_request(world, request->id, content, &ending));
    ashlar_chunk_release(content);
    return ending;
}

size_t disk_serve(disk *store, ashlar_world *world) {
    size_t count = 0;
    for (ashlar_request request; (request = take_request(world)).kind; count++)
        disk_answer(store, world, &request);
    return count;
}

void stream_until_idle(ashlar_world *world, disk *store) {
    for (int frame = 0, idle = 0; idle < 8; frame++) {
        assert_true(frame < 2000);
        const uint64_t version = version_now(world);
        ashlar_update_result result = {.struct_size = sizeof result};
        assert_ok(ashlar_world_stream(world));
        const size_t requests = disk_serve(store, world);
        assert_ok(ashlar_world_update(world, NULL, &result));
        const bool has_backlog = metrics_of(world).stream_backlog > 0;
        idle = requests || has_backlog || result.jobs_run || version_now(world) != version
                   ? 0
                   : idle + 1;
    }
}

ashlar_request take_request(ashlar_world *world) {
    ashlar_request request;
    assert_ok(ashlar_world_take_request(world, &request));
    return request;
}

ashlar_viewer_id add_viewer(ashlar_world *world, const ashlar_viewer *viewer) {
    ashlar_viewer_id id;
    assert_ok(ashlar_world_add_viewer(world, viewer, &id));
    return id;
}

ashlar_ticket_id add_ticket(ashlar_world *world, const ashlar_box *chunks,
                            ashlar_artifacts artifacts) {
    ashlar_ticket_id id;
    assert_ok(ashlar_world_add_ticket(world, chunks, artifacts, &id));
    return id;
}
