/* Chunk records. */
#include "grid/chunk/chunk.h"
#include "io/codec/record_reference.h"
#include "io/record/envelope.h"

#include <stdlib.h>

static const int32_t PALETTE_SIZES[] = {2, 3, 4, 5, 9, 17, 64, 65, 300, 1279, 1280, 60000};

typedef struct workbench {
    ashlar_world *world;
    ashlar_codec *codec;
} workbench;

static workbench open_bench(void) {
    workbench made = {new_bare_world(NULL), NULL};
    assert_ok(ashlar_codec_create(made.world, NULL, &made.codec));
    return made;
}

static void close_bench(const workbench *used) {
    ashlar_codec_destroy(used->codec);
    ashlar_world_destroy(used->world);
}

static byte_copy random_record(const workbench *rig, test_random *random, int32_t max_materials) {
    static plain_chunk plain;
    plain_chunk_randomize(&plain, random, max_materials);
    ashlar_chunk *chunk = plain_chunk_make(&plain, rig->world);
    const byte_copy record = encode_chunk(rig->codec, chunk);
    ashlar_chunk_release(chunk);
    return record;
}

/* Occupancy and palette included, so that rays and hashes agree as well. */
static void assert_chunk_is(const ashlar_chunk *chunk, const plain_chunk *plain,
                            const ashlar_world *world) {
    ashlar_chunk *expected = plain_chunk_make(plain, world);
    assert_true(ashlari_chunks_equal(chunk, expected));
    assert_int_equal(chunk->branch.solid, expected->branch.solid);
    ashlar_chunk_release(expected);
}

static ashlar_status decode(const workbench *rig, const void *bytes, size_t size,
                            const char *cause) {
    ashlar_chunk *chunk;
    ashlar_error error;
    const ashlar_status status = ashlar_codec_decode_chunk(rig->codec, bytes, size, &chunk, &error);
    assert_true((chunk != NULL) == (status == ASHLAR_OK));
    if (!strstr(error.message, cause)) fail_msg("\"%s\" lacks \"%s\"", error.message, cause);
    ashlar_chunk_release(chunk);
    return status;
}

/* Decodes these bytes with a right checksum after them. */
#define DECODE_SEALED(rig, cause, ...)                                                             \
    decode_sealed(rig, (uint8_t[]){__VA_ARGS__, 0, 0, 0, 0}, sizeof((uint8_t[]){__VA_ARGS__}) + 4, \
                  cause)

static ashlar_status decode_sealed(const workbench *rig, uint8_t *bytes, size_t size,
                                   const char *cause) {
    ashlari_record_reseal(bytes, size);
    return decode(rig, bytes, size, cause);
}

TEST(any_chunk_comes_back_and_a_reader_of_the_specification_agrees) {
    const workbench rig = open_bench();
    test_random random = {1};
    static plain_chunk plain;
    static plain_chunk read;
    uint32_t seen = 0;
    for (size_t n = 0; n < 600; n++) {
        plain_chunk_randomize(&plain, &random, PALETTE_SIZES[n % COUNT_OF(PALETTE_SIZES)]);
        ashlar_chunk *chunk = plain_chunk_make(&plain, rig.world);
        const byte_copy record = encode_chunk(rig.codec, chunk);
        ashlar_chunk_release(chunk);
        seen |= reference_read_chunk(&record, &read);
        assert_true(memcmp(&read, &plain, sizeof plain) == 0);
        assert_ok(ashlar_codec_decode_chunk(rig.codec, record.bytes, record.size, &chunk, NULL));
        assert_chunk_is(chunk, &plain, rig.world);
        ashlar_chunk_release(chunk);
        free(record.bytes);
    }
    assert_int_equal(seen, 0x1E1F); /* Each kind of section; compressed too, but for corners. */
    close_bench(&rig);
}

TEST(the_most_game_bytes_come_back) {
    const workbench rig = open_bench();
    uint8_t *bytes = calloc(ASHLAR_MAX_GAME_BYTES, 1);
    bytes[ASHLAR_MAX_GAME_BYTES - 1] = 1;
    ashlar_chunk *chunks[2];
    assert_ok(ashlar_chunk_create(
        rig.world,
        SIZED(ashlar_chunk_content, .game_bytes = bytes, .game_byte_count = ASHLAR_MAX_GAME_BYTES),
        &chunks[0]));
    const byte_copy record = encode_chunk(rig.codec, chunks[0]);
    assert_in_range(record.size, 1, 1000);
    assert_ok(ashlar_codec_decode_chunk(rig.codec, record.bytes, record.size, &chunks[1], NULL));
    assert_true(ashlari_chunks_equal(chunks[0], chunks[1]));
    for (int i = 0; i < 2; i++) ashlar_chunk_release(chunks[i]);
    free(record.bytes);
    free(bytes);
    close_bench(&rig);
}

TEST(a_cut_flipped_or_zeroed_record_is_corrupt) {
    const workbench rig = open_bench();
    test_random random = {2};
    for (int n = 0; n < 12; n++) {
        const byte_copy record = random_record(&rig, &random, 5);
        for (size_t at = 0; at < record.size; at++) {
            assert_int_equal(decode(&rig, record.bytes, at, "damaged"), ASHLAR_ERROR_CORRUPT);
            record.bytes[at] ^= (uint8_t)(1 << at % 8);
            assert_int_equal(decode(&rig, record.bytes, record.size, "damaged"),
                             ASHLAR_ERROR_CORRUPT);
            record.bytes[at] ^= (uint8_t)(1 << at % 8);
        }
        memset(record.bytes, 0, record.size);
        assert_int_equal(decode(&rig, record.bytes, record.size, "damaged"), ASHLAR_ERROR_CORRUPT);
        free(record.bytes);
    }
    close_bench(&rig);
}

TEST(damage_behind_a_right_checksum_is_refused_or_gives_a_sound_chunk) {
    const workbench rig = open_bench();
    test_random random = {3};
    int accepted = 0;
    for (size_t n = 0; n < 120; n++) {
        const byte_copy record = random_record(&rig, &random, PALETTE_SIZES[n % 8]);
        for (int trial = 0; trial < 30; trial++) {
            const int32_t last = (int32_t)record.size - 5;
            const int32_t at = random_int(&random, 0, trial % 2 && last > 20 ? 20 : last);
            const uint8_t original = record.bytes[at];
            record.bytes[at] ^= (uint8_t)(1 << random_int(&random, 0, 7));
            ashlari_record_reseal(record.bytes, record.size);
            ashlar_chunk *chunk;
            if (!ashlar_codec_decode_chunk(rig.codec, record.bytes, record.size, &chunk, NULL)) {
                static plain_chunk plain;
                put_chunk(rig.world, AT(0, 0, 0), chunk);
                ashlar_snapshot *snapshot = take_snapshot(rig.world);
                plain_chunk_read(snapshot, AT(0, 0, 0), &plain);
                ashlar_snapshot_release(snapshot);
                assert_chunk_is(chunk, &plain, rig.world);
                accepted++;
            }
            ashlar_chunk_release(chunk);
            record.bytes[at] = original;
        }
        free(record.bytes);
    }
    assert_in_range(accepted, 300, 3000);
    close_bench(&rig);
}

TEST(a_newer_format_is_told_from_a_wrong_one) {
    const workbench rig = open_bench();
    const ashlar_status newer = ASHLAR_ERROR_UNSUPPORTED;
    const ashlar_status wrong = ASHLAR_ERROR_CORRUPT;
    assert_ok(DECODE_SEALED(&rig, "", 'C', 1, 1, 2, 1, 7));
    assert_ok(DECODE_SEALED(&rig, "", 'C', 1, 1, 2, 1, 7, 0x40 + 9, 1, 0));
    assert_int_equal(DECODE_SEALED(&rig, "newer", 'C', 1, 1, 2, 1, 7, 9, 1, 0), newer);
    assert_int_equal(DECODE_SEALED(&rig, "newer", 'C', 2, 1, 2, 1, 7), newer);
    assert_int_equal(DECODE_SEALED(&rig, "no chunk", 'S', 1, 1, 2, 1, 7), wrong);
    assert_int_equal(DECODE_SEALED(&rig, "cells", 'C', 1), wrong);
    assert_int_equal(DECODE_SEALED(&rig, "sections", 'C', 1, 1, 2, 1, 7, 1, 2, 1, 7), wrong);
    assert_int_equal(DECODE_SEALED(&rig, "cells", 'C', 1, 1, 4, 1, 0xFF, 0xFF, 3), wrong);
    assert_int_equal(DECODE_SEALED(&rig, "light", 'C', 1, 1, 2, 1, 7, 2, 2, 5, 5), wrong);
    /* One corner at cell 0 that has index 2, and then 3, in a palette of three. */
    assert_ok(DECODE_SEALED(&rig, "", 'C', 1, 0, 7, 3, 9, 4, 6, 0, 1, 0x11));
    assert_int_equal(DECODE_SEALED(&rig, "cells", 'C', 1, 0, 7, 3, 9, 4, 6, 0, 1, 0x19), wrong);
    close_bench(&rig);
}

static ashlar_status round_trip(const ashlar_world *world, const ashlar_chunk *chunk) {
    ashlar_codec *codec;
    ashlar_codec *clone = NULL;
    ashlar_chunk *back = NULL;
    const void *bytes;
    size_t size;
    ashlar_status status = ashlar_codec_create(world, NULL, &codec);
    if (!status) status = ashlar_codec_clone(codec, &clone);
    if (!status && ashlar_codec_encode_chunk(codec, chunk, &bytes, &size) != ASHLAR_OK)
        assert_ok(ashlar_codec_encode_chunk(codec, chunk, &bytes, &size)); /* It stays usable. */
    if (!status) status = ashlar_codec_decode_chunk(clone, bytes, size, &back, NULL);
    if (!status) assert_true(ashlari_chunks_equal(chunk, back));
    ashlar_chunk_release(back);
    ashlar_codec_destroy(codec);
    ashlar_codec_destroy(clone);
    return status;
}

TEST(any_allocation_may_fail) {
    test_allocator counter;
    test_allocator_init(&counter);
    ashlar_world *world = new_bare_world(&counter.allocator);
    test_random random = {4};
    for (size_t n = 0; n < 2 * COUNT_OF(PALETTE_SIZES); n++) {
        static plain_chunk plain;
        plain_chunk_randomize(&plain, &random, PALETTE_SIZES[n / 2]);
        counter.refuse = 0;
        ashlar_chunk *chunk = plain_chunk_make(&plain, world);
        const int64_t live = counter.live_bytes;
        for (int64_t nth = 1; counter.requests >= counter.refuse; nth++) {
            counter.refuse = counter.requests + nth;
            const ashlar_status status = round_trip(world, chunk);
            assert_true(!status ||
                        (status == ASHLAR_ERROR_MEMORY && counter.requests >= counter.refuse));
            assert_int_equal(counter.live_bytes, live);
        }
        ashlar_chunk_release(chunk);
    }
    ashlar_world_destroy(world);
    assert_int_equal(counter.live_bytes, 0);
}

TEST(a_codec_outlives_its_world_and_checks_its_arguments) {
    workbench rig = open_bench();
    ashlar_codec *codec;
    assert_refused(ashlar_codec_create(NULL, NULL, &codec));
    assert_refused(ashlar_codec_create(
        rig.world, SIZED(ashlar_codec_options, .compression_level = 20), &codec));
    assert_refused(ashlar_codec_clone(NULL, &codec));
    ashlar_world_destroy(rig.world);
    rig.world = NULL;
    const void *bytes;
    size_t size;
    assert_refused(ashlar_codec_encode_chunk(rig.codec, NULL, &bytes, &size));
    assert_refused(decode(&rig, NULL, 9, "NULL"));
    assert_ok(DECODE_SEALED(&rig, "", 'C', 1, 1, 2, 1, 7));
    close_bench(&rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_chunk_comes_back_and_a_reader_of_the_specification_agrees),
        cmocka_unit_test(the_most_game_bytes_come_back),
        cmocka_unit_test(a_cut_flipped_or_zeroed_record_is_corrupt),
        cmocka_unit_test(damage_behind_a_right_checksum_is_refused_or_gives_a_sound_chunk),
        cmocka_unit_test(a_newer_format_is_told_from_a_wrong_one),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(a_codec_outlives_its_world_and_checks_its_arguments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
