/* Images that are refused: damaged, contradictory or newer ones; bad arguments; a lack of memory.
 */
#include "base/xxh64.h"
#include "frozen/image.h"

#include <stdlib.h>
#include <string.h>

/* Chunk (0, 0, 0) has three materials, light, game bytes and two overlays; (1, 0, 0) is stone. */
static ashlar_snapshot *make_snapshot(const ashlar_allocator *allocator) {
    ashlar_world *world = new_air_world(SIZED(ashlar_world_options, .allocator = allocator));
    ashlar_edit *edit = begin_edit(world);
    ashlar_overlay_id id;
    ashlar_edit_set_material(edit, 2,
                             SIZED(ashlar_material, .name = "slab", .box_count = 1,
                                   .boxes = {{{0, 0, 0}, {16, 8, 16}}}));
    ashlar_edit_fill_box(edit, BOX(16, 0, 0, 31, 15, 15), 1);
    ashlar_edit_set_cell(edit, AT(0, 0, 0), 1);
    ashlar_edit_set_cell(edit, AT(1, 0, 0), 2);
    ashlar_edit_write_channel(edit, BOX(0, 0, 0, 15, 15, 15), ASHLAR_CHANNEL_LIGHT, "x",
                              (const int64_t[3]){0});
    ashlar_edit_set_game_bytes(edit, AT(0, 0, 0), "chest", 5);
    ashlar_edit_add_overlay(edit,
                            SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_CELLS, .material = 1,
                                  .cells = {{5, 5, 5}, {5, 6, 5}}),
                            &id);
    ashlar_edit_add_overlay(edit,
                            SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_OBJECT, .material = 1,
                                  .min = {8.25, 8, 8}, .max = {8.75, 9, 9}),
                            &id);
    commit_edit(edit);
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_world_destroy(world);
    return snapshot;
}

static image make_image(void) {
    ashlar_snapshot *snapshot = make_snapshot(NULL);
    const image made = image_create(snapshot, NULL, ASHLAR_SIMD_BEST);
    ashlar_snapshot_release(snapshot);
    return made;
}

static ashlar_error try_to_open(const void *data, size_t size) {
    ashlar_frozen *frozen;
    ashlar_error error;
    const ashlar_status status = ashlar_frozen_open(data, size, NULL, &frozen, &error);
    assert_int_equal(status, error.status);
    assert_int_equal(frozen != NULL, status == ASHLAR_OK);
    ashlar_frozen_close(frozen);
    return error;
}

static void reseal(uint32_t *words) {
    const uint64_t checksum = ashlari_xxh64(words + 6, (size_t)4 * (words[6] - 6), 0);
    memcpy(words + 4, &checksum, sizeof checksum);
}

TEST(every_truncation_and_every_changed_byte_is_refused) {
    image made = make_image();
    for (size_t size = 0; size < made.size; size++) {
        uint32_t *cut = size ? memcpy(malloc(size), made.words, size) : NULL;
        assert_int_equal(try_to_open(cut, size).status, ASHLAR_ERROR_CORRUPT);
        if (size >= 128 && size % 8 == 0) {
            cut[6] = (uint32_t)size / 4;
            reseal(cut);
            assert_non_null(strstr(try_to_open(cut, size).message, "past the end"));
        }
        free(cut);
    }
    uint8_t *bytes = (uint8_t *)made.words;
    for (size_t at = 0; at < made.size; at++) {
        bytes[at] ^= 1 << at % 8;
        assert_int_equal(try_to_open(bytes, made.size).status,
                         at < 16 ? ASHLAR_ERROR_UNSUPPORTED : ASHLAR_ERROR_CORRUPT);
        bytes[at] ^= 1 << at % 8;
    }
    image_destroy(&made);
}

TEST(contradictions_behind_a_sound_checksum_are_named) {
    image made = make_image();
    uint32_t *words = made.words;
    const uint32_t top = words[11];
    const uint32_t leaf = words[top + 2];
    const uint32_t slab = words[24] + 8;
    const uint32_t definition = words[slab + 3];
    const uint32_t door = words[leaf + 10];
    const uint32_t object = door + 18;
    const struct {
        uint32_t word;
        uint32_t value;
        const char *fault;
    } cases[] = {
        {7, 30, "header's size"},
        {9, 0x7FF80000, "cell size"},
        {10, 2, "up axis"},
        {11, top + 1, "misaligned"},
        {11, 2, "out of order"},
        {12, 14, "window"},
        {13, ASHLAR_CHUNK_LIMIT, "window"},
        {13, ASHLAR_CHUNK_LIMIT - 1, "misses its chunk"},
        {19, 30, "bounds"},
        {23, 17, "too many backgrounds"},
        {23, 0, "node's mask"},
        {25, 1, "number of materials"},
        {25, 3, "not the default"},
        {26, 2, "number of leaves"},
        {words[22], ASHLAR_CHUNK_LIMIT, "background's box"},
        {words[22] + 6, ASHLAR_UNKNOWN, "background's box"},
        {words[24], 1, "not the default"},
        {slab, 1, "contradicts its definition"},
        {slab + 1, 2, "contradicts its definition"},
        {slab + 1, 1 | 5 << 16, "its pass"},
        {definition + 10, 0, "not resolved"},
        {definition + 11, 33, "too many boxes"},
        {definition + 44, 17 << 24, "a box is empty"},
        {top, 1, "node's mask"},
        {top + 3, leaf, "out of order"},
        {top + 3, 2 * 65536 + 1, "tile's material"},
        {leaf, words[leaf] | 2, "masks contradict"},
        {leaf + 2, 1, "wrong number"},
        {leaf + 3, 1 | 3 << 16, "does not fit"},
        {leaf + 3, 2, "does not fit"},
        {leaf + 3, 2 | 2 << 16, "past its palette"},
        {leaf + 4, 0, "out of order"},
        {leaf + 6, 2 * 256 + 1, "channel's value"},
        {leaf + 7, words[leaf + 8], "past the end"},
        {leaf + 9, 9, "out of order"},
        {leaf + 11, 1, "masks contradict"},
        {leaf + 11, 0x80000000, "past the end"},
        {leaf + 12, 1, "masks contradict"},
        {words[leaf + 4], 2 << 16, "palette is out of order"},
        {words[leaf + 4] + 1, ASHLAR_UNKNOWN, "palette is out of order"},
        {words[leaf + 5], 3, "past its palette"},
        {door, 0, "overlays are out of order"},
        {object, 1, "overlays are out of order"},
        {door + 4, 3, "overlay is invalid"},
        {door + 5, ASHLAR_UNKNOWN, "overlay is invalid"},
        {door + 6, 6, "overlay is invalid"},
        {door + 12, 1, "overlay is invalid"},
        {object + 5, ASHLAR_AIR, "overlay is invalid"},
        {object + 12, 49152, "overlay is invalid"},
        {object + 15, 65537, "overlay is invalid"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const uint32_t kept = words[cases[i].word];
        words[cases[i].word] = cases[i].value;
        reseal(words);
        const ashlar_error error = try_to_open(words, made.size);
        if (error.status != ASHLAR_ERROR_CORRUPT || !strstr(error.message, cases[i].fault))
            fail_msg("case %zu: %s", i, error.message);
        words[cases[i].word] = kept;
    }
    image_destroy(&made);
}

TEST(what_a_later_version_may_add_is_passed_by) {
    image made = make_image();
    uint32_t *longer = malloc(made.size + 24);
    memset(longer, 0xEE, made.size + 24);
    memcpy(longer, made.words, made.size);
    assert_ok(try_to_open(longer, made.size + 24).status);
    longer[28] = longer[6];
    longer[6] += 4;
    longer[longer[22] + 7] = 99;
    reseal(longer);
    assert_ok(try_to_open(longer, made.size + 24).status);
    longer[3] = 2;
    assert_non_null(strstr(try_to_open(longer, made.size + 24).message, "newer"));
    free(longer);
    image_destroy(&made);
}

TEST(a_buffer_that_is_too_small_stays_untouched) {
    ashlar_snapshot *snapshot = make_snapshot(NULL);
    static uint64_t buffer[1024];
    size_t sizes[2];
    assert_ok(ashlar_snapshot_freeze(snapshot, NULL, NULL, 0, &sizes[0], NULL));
    assert_int_equal(ashlar_snapshot_freeze(snapshot, NULL, buffer, sizes[0] - 1, &sizes[1], NULL),
                     ASHLAR_ERROR_LIMIT);
    assert_int_equal(sizes[0], sizes[1]);
    for (size_t i = 0; i < COUNT_OF(buffer); i++) assert_int_equal(buffer[i], 0);

    assert_refused(ashlar_snapshot_freeze(NULL, NULL, NULL, 0, sizes, NULL));
    assert_refused(ashlar_snapshot_freeze(snapshot, NULL, NULL, 0, NULL, NULL));
    assert_refused(ashlar_snapshot_freeze(snapshot, NULL, (char *)buffer + 4, 8000, sizes, NULL));
    const ashlar_freeze_options *wrong[] = {
        &(ashlar_freeze_options){0}, SIZED(ashlar_freeze_options, .flags = 8),
        SIZED(ashlar_freeze_options, .chunks = BOX(1, 0, 0, 0, 0, 0))};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_refused(ashlar_snapshot_freeze(snapshot, wrong[i], NULL, 0, sizes, NULL));
    ashlar_snapshot_release(snapshot);
}

TEST(bad_arguments_never_read_as_clear) {
    image made = make_image();
    ashlar_frozen *frozen;
    assert_refused(ashlar_frozen_open(NULL, 8, NULL, &frozen, NULL));
    assert_refused(ashlar_frozen_open(made.words + 1, made.size - 4, NULL, &frozen, NULL));
    assert_refused(ashlar_frozen_open(made.words, made.size, NULL, NULL, NULL));
    assert_refused(ashlar_frozen_open(made.words, made.size,
                                      SIZED(ashlar_frozen_options, .simd = 4), &frozen, NULL));
    ashlar_frozen_close(NULL);
    for (int i = 0; i < 2; i++) {
        const ashlar_frozen *given = i ? made.frozen : NULL;
        const int32_t *cell = AT(i * ASHLAR_CELL_LIMIT, 9, 9);
        ashlar_material_id ids[2] = {0};
        assert_refused(ashlar_frozen_get_cell(given, cell, &ids[0]));
        assert_refused(ashlar_frozen_get_cell_batch(given, cell, 1, &ids[1]));
        assert_true(ids[0] == ASHLAR_UNKNOWN && ids[1] == ASHLAR_UNKNOWN);
        assert_refused(ashlar_frozen_get_channel(given, AT(0, 0, 0), 2 * i, &(uint8_t){0}));
        assert_refused(
            ashlar_frozen_get_game_bytes(given, cell, &(const void *){NULL}, &(size_t){0}));
        assert_refused(ashlar_frozen_get_material(given, i * ASHLAR_UNKNOWN,
                                                  SIZED(ashlar_material, .pass = 0)));
        assert_refused(ashlar_frozen_get_info(
            given, &(ashlar_frozen_info){.struct_size = i ? 4 : sizeof(ashlar_frozen_info)}));
        const ashlar_ray ray = {{0, 99, 0}, {1, 0, 0}, 1};
        const ashlar_ray_options *options = SIZED(ashlar_ray_options, .flags = 2 * i);
        ashlar_ray_hit hit = {.outcome = ASHLAR_OUTCOME_MISS};
        ashlar_sight sight = {.outcome = ASHLAR_OUTCOME_MISS};
        ashlar_cast cast;
        assert_refused(ashlar_frozen_cast_ray(given, &ray, options, &hit));
        assert_refused(
            ashlar_frozen_check_sight_batch(given, ray.origin, ray.origin, 1, options, &sight));
        assert_true(hit.outcome == ASHLAR_OUTCOME_NONE && sight.outcome == ASHLAR_OUTCOME_NONE);
        assert_refused(ashlar_cast_begin_frozen(&cast, given, &ray, options));
        assert_refused(ashlar_cast_next(&cast, &hit));
    }
    image_destroy(&made);
}

TEST(each_refused_allocation_fails_cleanly) {
    test_allocator counter;
    test_allocator_init(&counter);
    ashlar_snapshot *snapshot = make_snapshot(&counter.allocator);
    const int64_t live_bytes = counter.live_bytes;
    static uint64_t buffer[1024];
    size_t size;
    ashlar_frozen *frozen = NULL;
    int64_t refusals = 0;
    for (;; refusals++) {
        counter.refuse = counter.requests + refusals + 1;
        ashlar_status status = ashlar_snapshot_freeze(
            snapshot, SIZED(ashlar_freeze_options, .chunks = BOX(0, 0, 0, 0, 0, 0)), buffer,
            sizeof buffer, &size, NULL);
        if (status == ASHLAR_OK)
            status = ashlar_frozen_open(
                buffer, size, SIZED(ashlar_frozen_options, .allocator = &counter.allocator),
                &frozen, NULL);
        if (status == ASHLAR_OK) break;
        assert_int_equal(status, ASHLAR_ERROR_MEMORY);
        assert_int_equal(counter.live_bytes, live_bytes);
    }
    assert_int_equal(refusals, 3);
    ashlar_frozen_close(frozen);
    const int64_t requests = counter.requests;
    assert_ok(ashlar_snapshot_freeze(snapshot, NULL, buffer, sizeof buffer, &size, NULL));
    assert_int_equal(counter.requests, requests);
    ashlar_snapshot_release(snapshot);
    assert_int_equal(counter.live_bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_truncation_and_every_changed_byte_is_refused),
        cmocka_unit_test(contradictions_behind_a_sound_checksum_are_named),
        cmocka_unit_test(what_a_later_version_may_add_is_passed_by),
        cmocka_unit_test(a_buffer_that_is_too_small_stays_untouched),
        cmocka_unit_test(bad_arguments_never_read_as_clear),
        cmocka_unit_test(each_refused_allocation_fails_cleanly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
