/* Measures and prints the memory figures that the manual gives, and holds it to them. */
#include "io/store/fake_disk.h"
#include "world/disk.h"

static test_allocator counter;

static ashlar_world *new_counted_world(const ashlar_stream_options *stream) {
    test_allocator_init(&counter);
    return new_world(SIZED(ashlar_world_options, .allocator = &counter.allocator,
                           .artifacts = ASHLAR_ARTIFACT_NONE, .stream = stream));
}

static void report(const char *what, int64_t bytes, int64_t count, int64_t min, int64_t max) {
    print_message("%s: %lld bytes\n", what, (long long)(bytes / count));
    assert_in_range(bytes / count, min, max);
}

static const ashlar_box chunks = {{0, 0, 0}, {15, 7, 15}};
enum { CHUNK_COUNT = 16 * 8 * 16 };

TEST(overlays_md) {
    ashlar_world *world = new_counted_world(NULL);
    load_air(world, &chunks);
    const int64_t before = counter.live_bytes;
    EACH_POINT (chunk, &chunks) {
        const int32_t x = 16 * chunk[0], y = 16 * chunk[1], z = 16 * chunk[2];
        (void)add_overlay(world, DOOR(1, x, y, z, x, y + 1, z));
    }
    report("a chunk with a door", counter.live_bytes - before, CHUNK_COUNT, 1450, 1600);
    ashlar_world_destroy(world);
}

TEST(streaming_md) {
    ashlar_world *world = new_counted_world(SIZED(ashlar_stream_options));
    const int64_t before = counter.live_bytes;
    (void)add_ticket(world, BOX(0, 0, 0, 63, 31, 63), 0);
    assert_ok(ashlar_world_stream(world));
    report("a wanted chunk", counter.live_bytes - before, (int64_t)64 * 32 * 64, 5, 7);
    ashlar_world_destroy(world);
}

static int64_t state_record_size(ashlar_world *world) {
    ashlar_codec *codec;
    const void *bytes;
    size_t size;
    ashlar_snapshot *snapshot = take_snapshot(world);
    assert_ok(ashlar_codec_create(world, NULL, &codec));
    assert_ok(ashlar_codec_encode_state(codec, snapshot, &bytes, &size));
    ashlar_codec_destroy(codec);
    ashlar_snapshot_release(snapshot);
    return (int64_t)size;
}

/* One saved chunk in each of many blocks of the index. */
TEST(saving_md_index) {
    ashlar_world *world = new_counted_world(NULL);
    const int64_t size_before = state_record_size(world);
    const int64_t before = counter.live_bytes;
    ashlar_edit *edit = begin_edit(world);
    EACH_POINT (block, &chunks)
        assert_ok(ashlar_edit_mark_saved(
            edit, ONLY(16 * block[0] + 1, 8 * block[1] + 1, 16 * block[2] + 1)));
    commit_edit(edit);
    report("a block of a bit set", counter.live_bytes - before, 2 * CHUNK_COUNT, 580, 620);
    report("a block in the state record", state_record_size(world) - size_before, CHUNK_COUNT, 5,
           7);
    ashlar_world_destroy(world);
}

static int64_t open_store_size(const ashlar_box *saved) {
    fake_disk *folder = fake_disk_create();
    session open = session_open(folder, 0);
    load_air(open.world, saved);
    ashlar_edit *edit = begin_edit(open.world);
    EACH_POINT (chunk, saved)
        ashlar_edit_set_cell(edit, AT(16 * chunk[0], 16 * chunk[1], 16 * chunk[2]), 1);
    commit_edit(edit);
    session_flush(&open);
    session_close(&open);

    /* A store that has not saved yet has no compression context, whose size varies. */
    open.world = new_counted_world(SIZED(ashlar_stream_options));
    assert_ok(fake_disk_open(folder, open.world, 0, &open.store, NULL));
    const int64_t with_store = counter.live_bytes;
    ashlar_store_close(open.store);
    const int64_t size = with_store - counter.live_bytes;
    ashlar_world_destroy(open.world);
    fake_disk_destroy(folder);
    return size;
}

/* The difference of two sizes leaves out fixed costs, such as the decompression context. */
TEST(saving_md_store) {
    const int64_t twice = open_store_size(BOX(0, 0, 0, 31, 7, 15));
    report("a chunk in an open store", twice - open_store_size(&chunks), CHUNK_COUNT, 40, 50);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overlays_md),
        cmocka_unit_test(streaming_md),
        cmocka_unit_test(saving_md_index),
        cmocka_unit_test(saving_md_store),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
