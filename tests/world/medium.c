#include "world/medium.h"

#include "io/store/open.h"
#include "world/disk.h"

#include <stdlib.h>
#include <string.h>

const int32_t *plot_chunk(int index) {
    static int32_t chunks[PLOT_CHUNKS][3];
    chunks[index][0] = index % 6 - 3;
    chunks[index][1] = index / 6 % 2 - 1;
    chunks[index][2] = index / 12 - 2;
    return chunks[index];
}

static int plot_index(const int32_t chunk[3]) {
    return chunk[0] + 3 + 6 * (chunk[1] + 1) + 12 * (chunk[2] + 2);
}

static ashlar_status generate(void *user, const ashlar_world *world, const int32_t chunk[3],
                              ashlar_chunk **out_chunk) {
    (void)user;
    (void)chunk;
    ashlar_material_id cells[ASHLAR_CHUNK_CELLS];
    for (size_t i = 0; i < COUNT_OF(cells); i++) cells[i] = GENERATED;
    return ashlar_chunk_create(world, SIZED(ashlar_chunk_content, .cells = cells), out_chunk);
}

/* With no `size`, the record is deleted. */
static void put_record(byte_copy *record, const void *bytes, size_t size) {
    free(record->bytes);
    *record = size ? copy_bytes(bytes, size) : (byte_copy){0};
}

static void write_record(medium *save, int index, ashlar_chunk *content) {
    const void *bytes;
    size_t size;
    assert_ok(ashlar_codec_encode_chunk(save->codec, content, &bytes, &size));
    put_record(&save->records[index], bytes, size);
    ashlar_chunk_release(content);
}

static void answer(medium *save, ashlar_world *world, const ashlar_request *request) {
    const int index = plot_index(request->chunk);
    ashlar_chunk *content = request->content ? NULL : medium_read(save, index);
    if (request->content) write_record(save, index, request->content);
    if (!request->content && !content) assert_ok(generate(NULL, world, request->chunk, &content));
    assert_ok(ashlar_world_complete_request(world, request->id, content, NULL));
    ashlar_chunk_release(content);
}

/* Only what a player has built needs a record. That fills a chunk, or its first cell. */
static void put_known_chunks(medium *save, const ashlar_snapshot *snapshot) {
    for (int i = 0; i < PLOT_CHUNKS; i++) {
        const int32_t *at = plot_chunk(i);
        const ashlar_material_id first = cell_in(snapshot, AT(16 * at[0], 16 * at[1], 16 * at[2]));
        if (first == ASHLAR_UNKNOWN) continue;
        put_record(&save->records[i], NULL, 0);
        if (first <= GENERATED) continue;
        ashlar_chunk *content;
        assert_ok(ashlar_snapshot_take_chunk(snapshot, at, &content));
        write_record(save, i, content);
    }
}

static void save_to_database(medium *save, ashlar_world *world, bool streams) {
    if (streams) assert_ok(ashlar_world_request_saves(world));
    for (ashlar_request request; streams && (request = take_request(world)).kind;)
        answer(save, world, &request);
    ashlar_snapshot *snapshot = take_snapshot(world);
    if (!streams) put_known_chunks(save, snapshot);
    const void *bytes;
    size_t size;
    assert_ok(ashlar_codec_encode_state(save->codec, snapshot, &bytes, &size));
    put_record(&save->state, bytes, size);
    ashlar_snapshot_release(snapshot);
}

#if HAS_STORE
medium medium_create(bool is_store) {
    return (medium){.disk = is_store ? fake_disk_create() : NULL};
}

static void open_store(medium *save, ashlar_world *world) {
    assert_ok(fake_disk_open(save->disk, world, 0, &save->store, NULL));
}

ashlar_status medium_replace(medium *save, const ashlar_snapshot *snapshot) {
    ashlar_store *store;
    ashlar_error error;
    assert_ok(ashlari_store_open(&save->disk->folder, NULL, snapshot->object.heap,
                                 SIZED(ashlar_store_options, .flags = ASHLAR_STORE_REPLACE), &store,
                                 &error));
    const ashlar_status status = ashlar_store_save(store, snapshot, NULL, NULL);
    ashlar_store_close(store);
    return status;
}
#else
/* In a build without the store, every game keeps a database. */
#define open_store(save, world) fail()
#define fake_disk_destroy(disk) fail()

medium medium_create(bool is_store) {
    (void)is_store;
    return (medium){0};
}

ashlar_status medium_replace(medium *save, const ashlar_snapshot *snapshot) {
    (void)save;
    return ashlar_snapshot_save(snapshot, "", NULL, NULL);
}
#endif

void medium_destroy(medium *save) {
    if (save->disk) fake_disk_destroy(save->disk);
    for (int i = 0; i < PLOT_CHUNKS; i++) free(save->records[i].bytes);
    free(save->state.bytes);
}

void medium_open(medium *save, ashlar_world *world) {
    if (save->disk) {
        open_store(save, world);
    } else if (save->state.bytes) {
        assert_ok(ashlar_codec_resume(world, save->state.bytes, save->state.size, NULL,
                                      &save->codec, NULL));
    } else {
        assert_ok(ashlar_codec_create(world, NULL, &save->codec));
    }
}

void medium_close(medium *save) {
    ashlar_store_close(save->store);
    ashlar_codec_destroy(save->codec);
    save->store = NULL;
    save->codec = NULL;
}

ashlar_chunk *medium_read(const medium *save, int index) {
    ashlar_chunk *content = NULL;
    const byte_copy *record = &save->records[index];
    if (save->disk)
        assert_ok(ashlar_store_load_chunk(save->store, plot_chunk(index), &content, NULL));
    if (record->bytes)
        assert_ok(
            ashlar_codec_decode_chunk(save->codec, record->bytes, record->size, &content, NULL));
    return content;
}

void medium_save(medium *save, ashlar_world *world, bool streams, bool from_snapshot) {
    if (!save->disk) {
        save_to_database(save, world, streams);
    } else if (from_snapshot) {
        ashlar_snapshot *snapshot = take_snapshot(world);
        assert_ok(ashlar_store_save(save->store, snapshot, NULL, NULL));
        if (streams) assert_ok(ashlar_world_confirm_saved(world, snapshot));
        ashlar_snapshot_release(snapshot);
    } else {
        assert_ok(ashlar_store_flush(save->store, world, NULL, NULL));
    }
}

bool medium_serve(medium *save, ashlar_world *world) {
    assert_ok(ashlar_world_stream(world));
    const bool saves = metrics_of(world).saves_queued > 0;
    if (save->disk) {
        assert_ok(ashlar_store_serve(
            save->store, world, SIZED(ashlar_serve_options, .generate = generate), NULL, NULL));
        return saves;
    }
    if (saves) save_to_database(save, world, true);
    for (ashlar_request request; (request = take_request(world)).kind;)
        answer(save, world, &request);
    return saves;
}
