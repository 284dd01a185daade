/* Prints where zstd's working memory comes from: "allocator" or "malloc".
 *
 * A higher compression level makes zstd take more memory, and changes nothing in what Ashlar takes.
 */
#include <ashlar/ashlar.h>
#include <stdio.h>
#include <stdlib.h>

static void *allocate(void *total, size_t size, size_t alignment) {
    (void)alignment;
    *(size_t *)total += size;
    return malloc(size);
}

static void deallocate(void *total, void *memory, size_t size) {
    (void)total;
    (void)size;
    free(memory);
}

static void must(ashlar_status status) {
    if (status != ASHLAR_OK) exit(1);
}

/* The bytes asked of the allocator for a round trip of a chunk that compresses well. */
static size_t bytes_at_level(int32_t level) {
    static const int32_t place[3] = {0, 0, 0};
    static const char game_bytes[20000] = "mostly zeros";
    size_t total = 0;
    const ashlar_allocator allocator = {allocate, deallocate, &total};
    const ashlar_world_options options = {.struct_size = sizeof options, .allocator = &allocator};
    ashlar_world *world;
    ashlar_edit *edit;
    must(ashlar_world_create(&options, &world, NULL));
    must(ashlar_edit_begin(world, NULL, &edit));
    must(ashlar_edit_add_background(edit, NULL, ASHLAR_AIR));
    must(ashlar_edit_set_game_bytes(edit, place, game_bytes, sizeof game_bytes));
    must(ashlar_edit_commit(edit, NULL, NULL));

    const ashlar_codec_options codec_options = {sizeof codec_options, level};
    ashlar_snapshot *snapshot;
    ashlar_codec *codec;
    ashlar_chunk *chunk;
    ashlar_chunk *copy;
    const void *record;
    size_t size;
    must(ashlar_world_take_snapshot(world, &snapshot));
    must(ashlar_snapshot_take_chunk(snapshot, place, &chunk));
    must(ashlar_codec_create(world, &codec_options, &codec));
    must(ashlar_codec_encode_chunk(codec, chunk, &record, &size));
    must(ashlar_codec_decode_chunk(codec, record, size, &copy, NULL));
    if (size > sizeof game_bytes / 10) exit(2);

    ashlar_chunk_release(copy);
    ashlar_chunk_release(chunk);
    ashlar_codec_destroy(codec);
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
    return total;
}

int main(void) {
    const size_t low = bytes_at_level(1);
    const size_t high = bytes_at_level(19);
    puts(high > low + 100000 ? "allocator" : "malloc");
    return 0;
}
