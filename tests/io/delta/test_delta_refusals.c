/* Deltas that are refused: wrong bases, damaged bytes, bad arguments and a lack of memory. */
#include "base/xxh64.h"
#include "io/delta/replica.h"

#include <stdlib.h>
#include <string.h>

static void assert_says(const receipt *got, ashlar_status status, const char *words) {
    assert_int_equal(got->status, status);
    if (!strstr(got->error.message, words)) fail_msg("no \"%s\" in: %s", words, got->error.message);
}

static const ashlar_overlay *door(ashlar_overlay *storage, uint32_t flags) {
    *storage = (ashlar_overlay){.struct_size = sizeof *storage,
                                .kind = ASHLAR_OVERLAY_CELLS,
                                .material = 1,
                                .flags = flags};
    return storage;
}

static ashlar_world *new_base(void) {
    ashlar_world *world = new_client();
    ashlar_edit *edit = begin_edit(world);
    ashlar_overlay overlay;
    ashlar_overlay_id id;
    ashlar_edit_add_background(edit, BOX(0, 9, 0, 9, 9, 9), ASHLAR_AIR);
    ashlar_edit_load_box(edit, BOX(0, 0, 0, 7, 3, 3), ASHLAR_AIR);
    ashlar_edit_set_cell(edit, AT(1, 1, 1), 1);
    ashlar_edit_set_cell(edit, AT(17, 1, 1), 1);
    ashlar_edit_set_material(edit, 1, SIZED(ashlar_material, .name = "stone"));
    ashlar_edit_add_overlay(edit, door(&overlay, 0), &id);
    commit_edit(edit);
    return world;
}

/* A change of every kind to new_base(). */
static packet change_everything(void) {
    ashlar_world *world = new_base();
    ashlar_snapshot *before = take_snapshot(world);
    ashlar_edit *edit = begin_edit(world);
    ashlar_overlay overlay;
    ashlar_overlay_id id;
    ashlar_edit_set_cell(edit, AT(2, 1, 1), 1);
    ashlar_edit_fill_box(edit, BOX(64, 0, 0, 127, 63, 63), 2);
    ashlar_edit_unload(edit, BOX(1, 0, 0, 1, 0, 0));
    ashlar_edit_load_box(edit, BOX(-1, 0, 0, -1, 0, 0), 1);
    ashlar_edit_add_background(edit, BOX(0, 9, 0, 9, 9, 9), 1);
    ashlar_edit_set_material(edit, 1, SIZED(ashlar_material, .name = "rock"));
    ashlar_edit_set_overlay(edit, 1, door(&overlay, ASHLAR_OVERLAY_OFF));
    ashlar_edit_add_overlay(edit, door(&overlay, 0), &id);
    commit_edit(edit);
    ashlar_snapshot *after = take_snapshot(world);
    const packet made = packet_create(before, after, NULL);
    ashlar_snapshot_release(before);
    ashlar_snapshot_release(after);
    ashlar_world_destroy(world);
    return made;
}

/* Makes the edit differ from new_base() in one way, and gives words of the refusal; or NULL. */
static const char *stray(ashlar_edit *edit, int way) {
    ashlar_overlay overlay;
    ashlar_overlay_id id;
    switch (way) {
    case 0:
        ashlar_edit_set_cell(edit, AT(15, 15, 15), 1);
        return "chunk (0, 0, 0) is not what";
    case 1:
        ashlar_edit_write_channel(edit, BOX(9, 9, 9, 9, 9, 9), ASHLAR_CHANNEL_DENSITY, "x", NULL);
        return "chunk (0, 0, 0) is not what";
    case 2:
        ashlar_edit_set_game_bytes(edit, AT(1, 0, 0), "x", 1);
        return "chunk (1, 0, 0) is not what";
    case 3:
        ashlar_edit_set_cell(edit, AT(100, 40, 20), 1);
        return "chunk (6, 2, 1) is not what";
    case 4:
        ashlar_edit_set_material(edit, 1, SIZED(ashlar_material, .name = "slate"));
        return "material 1 is not";
    case 5:
        ashlar_edit_set_material(edit, 7, SIZED(ashlar_material, .name = "rock"));
        return "both named \"rock\"";
    case 6:
        ashlar_edit_remove_overlay(edit, 1);
        return "overlay 1 is not";
    case 7:
        ashlar_edit_set_overlay(edit, 1, door(&overlay, ASHLAR_OVERLAY_OFF));
        return "overlay 1 is not";
    case 8:
        ashlar_edit_add_overlay(edit, door(&overlay, 0), &id);
        return "overlay 2 is not";
    case 9: /* From here on, a partial client does not mind. */
        ashlar_edit_unload(edit, BOX(5, 1, 1, 5, 1, 1));
        return "chunk (5, 1, 1) is not loaded";
    case 10:
        ashlar_edit_load_box(edit, BOX(-1, 0, 0, -1, 0, 0), 1);
        return "chunk (-1, 0, 0) is known already";
    case 11:
        ashlar_edit_clear_backgrounds(edit);
        return "the backgrounds are not";
    default:
        return NULL;
    }
}

TEST(a_wrong_base_of_any_kind_refuses_the_whole_delta) {
    const packet made = change_everything();
    for (int way = 0; way <= 12; way++) {
        for (uint32_t partial = 0; partial < 2; partial++) {
            ashlar_world *client = new_base();
            ashlar_edit *edit = begin_edit(client);
            const char *words = stray(edit, way);
            commit_edit(edit);
            const receipt got = receive(client, made.bytes, made.size, partial);
            if (words && (!partial || way < 9)) {
                assert_says(&got, ASHLAR_ERROR_WRONG_BASE, words);
                assert_int_equal(got.result.changes_applied, 0);
            } else {
                assert_ok(got.status);
                assert_int_equal(receive(client, made.bytes, made.size, partial).status,
                                 ASHLAR_ERROR_WRONG_BASE);
            }
            if (way == 3)
                assert_memory_equal(&got.result.wrong_chunks, BOX(6, 2, 1, 6, 2, 1),
                                    sizeof(ashlar_box));
            if (way == 4)
                assert_true(got.result.wrong_chunks.min[0] > got.result.wrong_chunks.max[0]);
            ashlar_world_destroy(client);
        }
    }
    free(made.bytes);
}

TEST(a_first_delta_needs_the_same_space_and_allows_the_same_materials) {
    ashlar_world *server = new_base();
    ashlar_snapshot *now = take_snapshot(server);
    const packet made = packet_create(NULL, now, NULL);
    for (int way = 0; way < 3; way++) {
        ashlar_world *client =
            new_world(SIZED(ashlar_world_options, .up = way == 0, .cell_size = way == 1 ? 0.5 : 1));
        set_material(client, 1, SIZED(ashlar_material, .name = "stone"));
        const receipt got = receive(client, made.bytes, made.size, 0);
        assert_says(&got, way < 2 ? ASHLAR_ERROR_WRONG_BASE : ASHLAR_OK,
                    way < 2 ? "cell size of 1 and Y up" : "");
        ashlar_world_destroy(client);
    }
    free(made.bytes);
    ashlar_snapshot_release(now);
    ashlar_world_destroy(server);
}

static void reseal(uint8_t *bytes, size_t size) {
    const uint32_t checksum = (uint32_t)ashlari_xxh64(bytes, size - 4, 0);
    memcpy(bytes + size - 4, &checksum, 4);
}

TEST(every_truncation_and_every_flipped_bit_is_corrupt) {
    const packet made = change_everything();
    ashlar_world *client = new_base();
    for (size_t size = 0; size < made.size; size++) {
        uint8_t *cut = size ? memcpy(malloc(size), made.bytes, size) : NULL;
        assert_int_equal(receive(client, cut, size, 0).status, ASHLAR_ERROR_CORRUPT);
        /* With a checksum that fits, only a cut between two sections can pass. */
        if (size > ASHLAR_EMPTY_DELTA_SIZE) {
            reseal(cut, size);
            ashlar_edit *edit = begin_edit(client);
            const ashlar_status status = ashlar_edit_apply_delta(edit, cut, size, NULL, NULL);
            assert_true(status == ASHLAR_OK || status == ASHLAR_ERROR_CORRUPT);
            ashlar_edit_cancel(edit);
        }
        free(cut);
    }
    for (size_t bit = 0; bit < 8 * made.size; bit++) {
        made.bytes[bit / 8] ^= 1 << bit % 8;
        assert_int_equal(receive(client, made.bytes, made.size, 0).status, ASHLAR_ERROR_CORRUPT);
        made.bytes[bit / 8] ^= 1 << bit % 8;
    }
    assert_ok(receive(client, made.bytes, made.size, 0).status);
    free(made.bytes);
    ashlar_world_destroy(client);
}

/* A delta of one section, written from the specification. AIR stands for the hash of air. */
#define AIR 0xA1, 0xA1, 0xA1, 0xA1, 0xA1, 0xA1, 0xA1, 0xA1
#define SECTION(tag, ...) tag, (const uint8_t[]){__VA_ARGS__}, sizeof((uint8_t[]){__VA_ARGS__})

static receipt receive_section(ashlar_world *client, uint8_t tag, const uint8_t *content,
                               size_t size) {
    uint8_t bytes[160] = {'D', 1, tag, (uint8_t)size};
    memcpy(bytes + 4, content, size);
    const uint64_t air = ashlari_xxh64("\0", 2, 0);
    for (size_t i = 4; i < 4 + size; i++) {
        if (memcmp(bytes + i, (const uint8_t[]){AIR}, 8) == 0) memcpy(bytes + i, &air, 8);
    }
    reseal(bytes, size + 8);
    return receive(client, bytes, size + 8, 0);
}

TEST(a_delta_written_from_the_specification_applies) {
    ashlar_world *client = new_air_world(NULL);
    /* In chunk (-1, 0, 2): cells 17 to 19 become 300, cell 1 gets light 9, and it gets "hi". Then
     * chunks (0, 0, 2) to (2, 0, 3) become 5. */
    assert_ok(receive_section(client, SECTION(3, 7, 1, 0, 4, AIR, 14, 11, 3, 17, 0xAC, 2, 0, 1, 1,
                                              9, 0, 0, 0, 'h', 'i', 12, 2, 2, 0, 0, 0, 1, AIR, 5))
                  .status);
    ashlar_snapshot *held = take_snapshot(client);
    for (int32_t x = 0; x < 5; x++)
        assert_int_equal(cell_in(held, AT(x - 16, 1, 32)), x % 4 ? 300 : 0);
    uint8_t light;
    assert_ok(ashlar_snapshot_read_channel(held, BOX(-15, 0, 32, -15, 0, 32), ASHLAR_CHANNEL_LIGHT,
                                           &light, NULL));
    assert_int_equal(light, 9);
    const void *bytes;
    size_t size;
    assert_ok(ashlar_snapshot_get_game_bytes(held, AT(-1, 0, 2), &bytes, &size));
    assert_int_equal(size, 2);
    assert_memory_equal(bytes, "hi", 2);
    assert_int_equal(cell_in(held, AT(47, 15, 63)), 5);
    assert_int_equal(cell_in(held, AT(48, 15, 63)), ASHLAR_AIR);
    ashlar_snapshot_release(held);
    ashlar_world_destroy(client);
}

TEST(contradictions_behind_a_sound_checksum_are_corrupt) {
    const struct {
        uint8_t tag;
        const uint8_t *content;
        size_t size;
    } cases[] = {
        {SECTION(3, 16, 0, 0, 0, 0)},                                    /* A reserved bit. */
        {SECTION(3, 4, 0x80, 0x80, 0x80, 0x40, 0, 0, AIR, 1)},           /* Out of range. */
        {SECTION(3, 12, 2, 0xFF, 0xFF, 0xFF, 0x1F, 0, 0, 0, 0, AIR, 1)}, /* Ends out of range. */
        {SECTION(3, 4, 0, 0, 0, AIR, 0x80, 0x80, 4)},                    /* Material 65,536. */
        {SECTION(3, 3, 0, 0, 0, 1, 0)},                                  /* A patch of nothing. */
        {SECTION(3, 15, 0, 1, 0, 0, 0, 0, AIR, 1, 0)},                   /* A patch of a box. */
        {SECTION(3, 7, 0, 0, 0, AIR, 6, 1, 2, 0xFF, 0x1F, 1, 0)},        /* A run past the end. */
        {SECTION(3, 7, 0, 0, 0, AIR, 7, 1, 1, 0, 0xFF, 0xFF, 3, 0)},     /* An unknown cell. */
        {SECTION(3, 7, 0, 0, 0, AIR, 3, 8, 1, 0)},            /* Keeps what was not there. */
        {SECTION(3, 7, 0, 0, 0, AIR, 2, 0, 0)},               /* A byte to spare. */
        {SECTION(3, 6, 0, 0, 0, AIR, 6, 'C', 1, 0, 0, 0, 0)}, /* A damaged record. */
        /* A patch of a chunk that the delta has just unloaded. */
        {SECTION(3, 4, 0, 0, 0, AIR, 0xFF, 0xFF, 3, 7, 0, 0, 0, AIR, 5, 1, 1, 0, 1, 0)},
        {SECTION(4, 1, 0)},                                        /* An overlay on neither side. */
        {SECTION(4, 0, 2, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0)},       /* With id 0. */
        {SECTION(4, 1, 2, 1, 2, 1, 0, 0, 0, 0, 0, 0, 0, 0)},       /* With an unknown flag. */
        {SECTION(4, 1, 2, 1, 0, 1, 0, 0, 0, 0x80, 2, 0, 0, 0, 0)}, /* Too large. */
        {SECTION(0, 0, 0, 0, 0, 0, 0, 0, 0, 0)},                   /* A cell size of 0. */
        {SECTION(1, 1, AIR)},
        {SECTION(2, AIR, 17)},
        {SECTION(0x4D, 1, 24)},         /* Variant 24. */
        {SECTION(0x4D, 0, 1)},          /* A variant of air. */
        {SECTION(0x4D, 2, 1, 2, 1)},    /* Out of order. */
        {SECTION(0x83, 1, 2, 3, 4, 5)}, /* No zstd frame. */
    };
    ashlar_world *client = new_air_world(NULL);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const receipt got = receive_section(client, cases[i].tag, cases[i].content, cases[i].size);
        if (got.status != ASHLAR_ERROR_CORRUPT) fail_msg("case %zu: %s", i, got.error.message);
        assert_non_null(strstr(got.error.message, "the delta"));
    }
    ashlar_world_destroy(client);
}

TEST(a_newer_format_is_unsupported_unless_it_is_optional) {
    ashlar_world *client = new_client();
    receipt got = receive_section(client, SECTION(9, 1));
    assert_says(&got, ASHLAR_ERROR_UNSUPPORTED, "newer");
    assert_ok(receive_section(client, SECTION(0x49, 1)).status);
    uint8_t bytes[6] = {'D', 4};
    reseal(bytes, sizeof bytes);
    got = receive(client, bytes, sizeof bytes, 0);
    assert_says(&got, ASHLAR_ERROR_UNSUPPORTED, "newer");
    ashlar_world_destroy(client);
}

TEST(bad_arguments_are_refused) {
    ashlar_world *worlds[2] = {new_client(), new_client()};
    ashlar_snapshot *own = take_snapshot(worlds[0]);
    ashlar_snapshot *foreign = take_snapshot(worlds[1]);
    ashlar_delta *delta;
    const ashlar_box *box = BOX(0, 0, 0, 0, 0, 0);
    const ashlar_box *empty = BOX(1, 0, 0, 0, 0, 0);
    const ashlar_delta_options *wrong[] = {
        &(ashlar_delta_options){0},
        SIZED(ashlar_delta_options, .compression_level = 20),
        SIZED(ashlar_delta_options, .compression_level = -1),
        SIZED(ashlar_delta_options, .chunks = empty),
        SIZED(ashlar_delta_options, .chunks_before = box),
        SIZED(ashlar_delta_options, .chunks = box, .chunks_before = empty)};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_refused(ashlar_delta_create(own, own, wrong[i], &delta, NULL));
    assert_refused(ashlar_delta_create(own, NULL, NULL, &delta, NULL));
    assert_refused(ashlar_delta_create(own, own, NULL, NULL, NULL));
    assert_refused(ashlar_delta_create(foreign, own, NULL, &delta, NULL));
    assert_null(delta);
    const void *bytes;
    size_t size;
    assert_refused(ashlar_delta_get_bytes(NULL, &bytes, &size));
    ashlar_delta_destroy(NULL);

    assert_ok(ashlar_delta_create(own, own, NULL, &delta, NULL));
    assert_ok(ashlar_delta_get_bytes(delta, &bytes, &size));
    assert_refused(ashlar_edit_apply_delta(NULL, bytes, size, NULL, NULL));
    assert_refused(receive(worlds[1], NULL, size, 0).status);
    assert_refused(receive(worlds[1], bytes, size, 2).status);
    assert_refused(ashlar_edit_apply_delta(begin_edit(worlds[1]), bytes, size, NULL,
                                           &(ashlar_apply_result){0}));
    ashlar_snapshot_release(own);
    ashlar_snapshot_release(foreign);
    for (int i = 0; i < 2; i++) ashlar_world_destroy(worlds[i]);
    ashlar_delta_destroy(delta);
}

static packet create_despite_refusals(test_allocator *counter, const ashlar_snapshot *before,
                                      const ashlar_snapshot *after,
                                      const ashlar_delta_options *options) {
    const packet expected = packet_create(before, after, options);
    const int64_t live_bytes = counter->live_bytes;
    int64_t refusals = 0;
    do {
        counter->refuse = counter->requests + ++refusals;
        ashlar_delta *delta;
        const ashlar_status status = ashlar_delta_create(before, after, options, &delta, NULL);
        /* The codec can do without what it asked for to try one of its forms. */
        if (status != ASHLAR_ERROR_MEMORY || counter->requests < counter->refuse) {
            const void *bytes;
            size_t size;
            assert_ok(ashlar_delta_get_bytes(delta, &bytes, &size));
            assert_int_equal(size, expected.size);
            assert_memory_equal(bytes, expected.bytes, size);
        }
        ashlar_delta_destroy(delta);
        assert_int_equal(counter->live_bytes, live_bytes);
    } while (counter->requests >= counter->refuse);
    assert_true(refusals > 10);
    counter->refuse = 0;
    return expected;
}

static void apply_despite_refusals(test_allocator *counter, ashlar_world *client, packet made) {
    const int64_t live_bytes = counter->live_bytes;
    for (int64_t refusals = 0;; refusals++) {
        /* The first request is that of beginning the edit. */
        counter->refuse = counter->requests + refusals + 2;
        const receipt got = receive(client, made.bytes, made.size, 0);
        if (counter->requests < counter->refuse) {
            assert_ok(got.status);
            assert_true(refusals > 20);
            break;
        }
        assert_int_equal(got.status, ASHLAR_ERROR_MEMORY);
        assert_int_equal(counter->live_bytes, live_bytes);
    }
    counter->refuse = 0;
    free(made.bytes);
}

TEST(each_refused_allocation_fails_cleanly) {
    for (int windowed = 0; windowed < 2; windowed++) {
        test_allocator counter;
        test_allocator_init(&counter);
        const ashlar_world_options *options =
            SIZED(ashlar_world_options, .allocator = &counter.allocator,
                  .artifacts = ASHLAR_ARTIFACT_NONE);
        mixed server = mixed_begin(3, AT(-1, -1, -1), options);
        ashlar_world *client = new_world(options);
        const ashlar_box *window = windowed ? BOX(0, -1, -1, 3, 3, 3) : NULL;
        ashlar_snapshot *sent = NULL;
        for (int round = 0; round < 2; round++) {
            mixed_furnish(&server, 8);
            ashlar_snapshot *now = take_snapshot(server.world);
            apply_despite_refusals(
                &counter, client,
                create_despite_refusals(&counter, sent, now,
                                        SIZED(ashlar_delta_options, .chunks = window)));
            assert_int_equal(hash_world(client, NULL), hash_world(server.world, window));
            ashlar_snapshot_release(sent);
            sent = now;
        }
        ashlar_snapshot_release(sent);
        ashlar_world_destroy(client);
        ashlar_world_destroy(server.world);
        assert_int_equal(counter.live_bytes, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrong_base_of_any_kind_refuses_the_whole_delta),
        cmocka_unit_test(a_first_delta_needs_the_same_space_and_allows_the_same_materials),
        cmocka_unit_test(every_truncation_and_every_flipped_bit_is_corrupt),
        cmocka_unit_test(a_delta_written_from_the_specification_applies),
        cmocka_unit_test(contradictions_behind_a_sound_checksum_are_corrupt),
        cmocka_unit_test(a_newer_format_is_unsupported_unless_it_is_optional),
        cmocka_unit_test(bad_arguments_are_refused),
        cmocka_unit_test(each_refused_allocation_fails_cleanly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
