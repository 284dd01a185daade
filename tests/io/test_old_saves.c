/* Files that earlier formats wrote, and the hashes that they had. Add to them; never replace one.
 */
#include "io/saved_samples.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static byte_copy read_file(const char *path) {
    uint8_t bytes[1 << 14];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    (void)fclose(file);
    return copy_bytes(bytes, size);
}

static void assert_record_holds(const char *path, const plain_chunk *expected, uint64_t hash) {
    ashlar_world *world = new_bare_world(NULL);
    const byte_copy record = read_file(path);
    ashlar_codec *codec;
    ashlar_chunk *chunk;
    assert_ok(ashlar_codec_create(world, NULL, &codec));
    assert_ok(ashlar_codec_decode_chunk(codec, record.bytes, record.size, &chunk, NULL));
    uint64_t found;
    assert_ok(ashlar_chunk_hash(chunk, &found));
    assert_int_equal(found, hash);
    put_chunk(world, AT(0, 0, 0), chunk);
    ashlar_snapshot *snapshot = take_snapshot(world);
    static plain_chunk plain;
    plain_chunk_read(snapshot, AT(0, 0, 0), &plain);
    assert_true(memcmp(&plain, expected, sizeof plain) == 0);
    ashlar_snapshot_release(snapshot);
    ashlar_chunk_release(chunk);
    ashlar_codec_destroy(codec);
    ashlar_world_destroy(world);
    free(record.bytes);
}

TEST(chunk_records_of_format_1) {
    static plain_chunk plain = {.game_byte_count = 200, .game_bytes = "a sign"};
    for (size_t i = 0; i < ASHLAR_CHUNK_CELLS; i++) {
        plain.cells[i] = (uint16_t)(i / 16 % 16 > i % 16 / 3 + i / 1024 ? 0 : 300 + i / 64 % 4);
        plain.channels[ASHLAR_CHANNEL_LIGHT][i] = 15;
        plain.channels[ASHLAR_CHANNEL_DENSITY][i] = (uint8_t)(i / 16 % 16);
    }
    assert_record_holds(OLD_SAVES "/v1/corners.chunk", &plain, 0x227D8BD8419D351AU);
    memset(&plain, 0, sizeof plain);
    for (size_t i = 0; i < ASHLAR_CHUNK_CELLS; i++) plain.cells[i] = (uint16_t)(15 * i);
    assert_record_holds(OLD_SAVES "/v1/raw.chunk", &plain, 0x55E2BEA5A9279269U);
}

TEST(a_state_record_of_format_1) {
    ashlar_world *expected = new_bare_world(NULL);
    furnish_sample(expected);
    ashlar_world *world = new_bare_world(NULL);
    const byte_copy record = read_file(OLD_SAVES "/v1/sample.state");
    ashlar_codec *codec;
    assert_ok(ashlar_codec_resume(world, record.bytes, record.size, NULL, &codec, NULL));
    assert_worlds_equal(world, expected, NULL);
    assert_int_equal(hash_of(expected), 0x80EF7A96FE85519AU);
    ashlar_codec_destroy(codec);
    ashlar_world_destroy(world);
    ashlar_world_destroy(expected);
    free(record.bytes);
}

static void assert_store_holds_the_sample(const char *path) {
    ashlar_world *world;
    ashlar_store *store;
    const ashlar_status status = ashlar_world_open(
        path, SIZED(ashlar_world_options, .artifacts = ASHLAR_ARTIFACT_NONE),
        SIZED(ashlar_store_options, .flags = ASHLAR_STORE_READ_ONLY), &world, &store, NULL);
    assert_int_equal(status, HAS_STORE ? ASHLAR_OK : ASHLAR_ERROR_UNSUPPORTED);
    if (!world) return;
    ashlar_world *expected = new_bare_world(NULL);
    furnish_sample(expected);
    assert_worlds_equal(world, expected, SAMPLE_CHUNKS);
    assert_int_equal(hash_of(world), 0x80EF7A96FE85519AU);
    char bytes[16];
    size_t size;
    assert_ok(ashlar_store_read_game_bytes(store, bytes, sizeof bytes, &size));
    assert_int_equal(size, 8);
    assert_string_equal(bytes, "seed 42");
    ashlar_store_close(store);
    ashlar_world_destroy(world);
    ashlar_world_destroy(expected);
}

/* It has two packs, of which the later replaces a record of the earlier. */
TEST(a_store_of_format_1) {
    assert_store_holds_the_sample(OLD_SAVES "/v1/store");
}

TEST(a_store_of_format_1_with_gaps_between_its_copies) {
    assert_store_holds_the_sample(OLD_SAVES "/v1/gaps");
}

/* In open air, a pack has a cell in each of 40 chunks. The next erases chunk 1, and marks chunk 50
 * as unknown. */
TEST(a_store_of_format_1_with_an_erasure) {
    ashlar_world *world;
    ashlar_store *store;
    const ashlar_status status = ashlar_world_open(
        OLD_SAVES "/v1/erasure", SIZED(ashlar_world_options, .artifacts = ASHLAR_ARTIFACT_NONE),
        SIZED(ashlar_store_options, .flags = ASHLAR_STORE_READ_ONLY), &world, &store, NULL);
    assert_int_equal(status, HAS_STORE ? ASHLAR_OK : ASHLAR_ERROR_UNSUPPORTED);
    if (!world) return;
    for (int32_t x = 0; x <= 50; x++) {
        assert_int_equal(cell_of(world, AT(16 * x, 7, 7)),
                         x == 50 ? ASHLAR_UNKNOWN : x < 40 && x != 1);
    }
    ashlar_chunk *chunk;
    assert_ok(ashlar_store_load_chunk(store, AT(1, 0, 0), &chunk, NULL));
    assert_null(chunk);
    ashlar_store_close(store);
    ashlar_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chunk_records_of_format_1),
        cmocka_unit_test(a_state_record_of_format_1),
        cmocka_unit_test(a_store_of_format_1),
        cmocka_unit_test(a_store_of_format_1_with_gaps_between_its_copies),
        cmocka_unit_test(a_store_of_format_1_with_an_erasure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
