/* The workload's round trips. Content is hashed, and never zstd's output. */
#include "platform/workload.h"

static uint64_t hash_world(const ashlar_world *world) {
    ashlar_snapshot *snapshot;
    uint64_t hash;
    MUST(ashlar_world_take_snapshot(world, &snapshot));
    MUST(ashlar_snapshot_hash(snapshot, NULL, &hash));
    ashlar_snapshot_release(snapshot);
    return hash;
}

static ashlar_world *create_blank(const workload *run) {
    const ashlar_world_options options = {
        .struct_size = sizeof options, .cell_size = CELL_SIZE, .simd = run->simd};
    ashlar_world *world;
    MUST(ashlar_world_create(&options, &world, NULL));
    return world;
}

static void copy_by_codec(const ashlar_world *world, const ashlar_snapshot *snapshot,
                          ashlar_world *copy) {
    ashlar_codec *writer;
    ashlar_codec *reader;
    const void *bytes;
    size_t size;
    MUST(ashlar_codec_create(world, NULL, &writer));
    MUST(ashlar_codec_encode_state(writer, snapshot, &bytes, &size));
    MUST(ashlar_codec_resume(copy, bytes, size, NULL, &reader, NULL));
    ashlar_edit *edit;
    MUST(ashlar_edit_begin(copy, NULL, &edit));
    for (int32_t at = 0; at < 6 * 6 * 6; at++) {
        const int32_t place[3] = {at % 6 - 3, at / 6 % 6 - 3, at / 36 - 3};
        ashlar_chunk *chunks[2];
        MUST(ashlar_snapshot_take_chunk(snapshot, place, &chunks[0]));
        MUST(ashlar_codec_encode_chunk(writer, chunks[0], &bytes, &size));
        MUST(ashlar_codec_decode_chunk(reader, bytes, size, &chunks[1], NULL));
        MUST(ashlar_edit_load_chunk(edit, place, chunks[1]));
        for (int i = 0; i < 2; i++) ashlar_chunk_release(chunks[i]);
    }
    MUST(ashlar_edit_commit(edit, NULL, NULL));
    ashlar_codec_destroy(reader);
    ashlar_codec_destroy(writer);
}

/* The folder's name is not ASCII, which Windows must be told. The second save replaces the first.
 */
static void copy_by_store(const ashlar_snapshot *snapshot, uint64_t hash) {
    static const char path[] = "workload-\xC3\xA9\xE4\xB8\x96";
    const ashlar_store_options options = {.struct_size = sizeof options,
                                          .flags = ASHLAR_STORE_REPLACE};
    if (ashlar_snapshot_save(snapshot, path, &options, NULL) == ASHLAR_ERROR_UNSUPPORTED) return;
    MUST(ashlar_snapshot_save(snapshot, path, &options, NULL));
    ashlar_world *worlds[2];
    ashlar_store *stores[2];
    MUST(ashlar_world_open(path, NULL, NULL, &worlds[0], &stores[0], NULL));
    workload_require(hash_world(worlds[0]) == hash, "the store keeps the content");
#ifndef __EMSCRIPTEN__ /* Its files have no locks. */
    workload_require(ashlar_world_open(path, NULL, NULL, &worlds[1], &stores[1], NULL) ==
                         ASHLAR_ERROR_BUSY,
                     "a second writer is refused");
#endif
    ashlar_store_close(stores[0]);
    ashlar_world_destroy(worlds[0]);
}

void workload_save(workload *run, ashlar_world *world) {
    const uint64_t hash = hash_world(world);
    ABSORB(run, hash);
    ashlar_snapshot *snapshot;
    MUST(ashlar_world_take_snapshot(world, &snapshot));
    ashlar_world *copy = create_blank(run);
    copy_by_codec(world, snapshot, copy);
    workload_require(hash_world(copy) == hash, "the codec keeps the content");
    ashlar_world_destroy(copy);
    copy_by_store(snapshot, hash);

    ashlar_snapshot_release(snapshot);
}
