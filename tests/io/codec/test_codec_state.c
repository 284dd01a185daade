/* State records, and how saved materials meet a game's. */
#include "io/codec/state.h"
#include "io/record/envelope.h"
#include "io/saved_samples.h"

#include <stdio.h>
#include <stdlib.h>

enum { ROW = 16 };

/* A world of one chunk, whose first row of cells tells the materials apart. */
typedef struct tiny_save {
    byte_copy chunk;
    byte_copy state;
} tiny_save;

static void free_save(const tiny_save *save) {
    free(save->chunk.bytes);
    free(save->state.bytes);
}

/* Destroys the codec and the world. */
static tiny_save save_and_quit(ashlar_world *world, ashlar_codec *codec) {
    if (!codec) assert_ok(ashlar_codec_create(world, NULL, &codec));
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_chunk *chunk;
    assert_ok(ashlar_snapshot_take_chunk(snapshot, AT(0, 0, 0), &chunk));
    tiny_save save = {.chunk = encode_chunk(codec, chunk)};
    save.state = encode_state(codec, world);
    ashlar_chunk_release(chunk);
    ashlar_snapshot_release(snapshot);
    ashlar_codec_destroy(codec);
    ashlar_world_destroy(world);
    return save;
}

static ashlar_codec *resume(ashlar_world *world, const tiny_save *save) {
    ashlar_codec *codec;
    ashlar_chunk *chunk;
    assert_ok(ashlar_codec_resume(world, save->state.bytes, save->state.size, NULL, &codec, NULL));
    assert_ok(ashlar_codec_decode_chunk(codec, save->chunk.bytes, save->chunk.size, &chunk, NULL));
    put_chunk(world, AT(0, 0, 0), chunk);
    ashlar_chunk_release(chunk);
    return codec;
}

static void assert_named(const ashlar_world *world, ashlar_material_id id, const char *name) {
    const ashlar_material material = material_in(world, id);
    assert_string_equal(material.name, name);
}

static byte_copy sample_state(void) {
    ashlar_world *world = new_bare_world(NULL);
    furnish_sample(world);
    const tiny_save save = save_and_quit(world, NULL);
    free(save.chunk.bytes);
    return save.state;
}

TEST(materials_backgrounds_and_overlays_come_back) {
    ashlar_world *original = new_bare_world(NULL);
    furnish_sample(original);
    const byte_copy saved = sample_state();
    ashlar_world *world = new_air_world(NULL);
    ashlar_codec *codec;
    assert_ok(ashlar_codec_resume(world, saved.bytes, saved.size, NULL, &codec, NULL));
    assert_worlds_equal(original, world, NULL);

    /* Id 4 was removed before the save, and is not given out again. */
    ashlar_edit *edit = begin_edit(world);
    ashlar_overlay_id id;
    ashlar_edit_add_overlay(edit, SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_CELLS), &id);
    commit_edit(edit);
    assert_int_equal(id, 5);
    ashlar_codec_destroy(codec);
    assert_int_equal(ashlar_codec_resume(world, saved.bytes, saved.size, NULL, &codec, NULL),
                     ASHLAR_ERROR_STATE);
    free(saved.bytes);
    ashlar_world_destroy(world);
    ashlar_world_destroy(original);
}

TEST(another_cell_size_or_up_axis_is_refused) {
    const byte_copy saved = sample_state();
    for (uint32_t up = 0; up < 2; up++) {
        ashlar_world *world = new_world(SIZED(ashlar_world_options, .up = up, .cell_size = 2 - up));
        ashlar_codec *codec;
        ashlar_error error;
        assert_refused(ashlar_codec_resume(world, saved.bytes, saved.size, NULL, &codec, &error));
        assert_string_equal(error.message, "the save needs a world with a cell size of 1 and Y up");
        ashlar_world_destroy(world);
    }
    free(saved.bytes);
}

TEST(backgrounds_and_overlays_follow_a_renumbering) {
    const byte_copy saved = sample_state();
    ashlar_world *world = new_bare_world(NULL);
    name_material(world, 1, "gl\xC3\xA4s");
    name_material(world, 7, "stone");
    ashlar_codec *codec;
    assert_ok(ashlar_codec_resume(world, saved.bytes, saved.size, NULL, &codec, NULL));
    assert_int_equal(cell_of(world, AT(0, -100, 0)), 7);
    assert_int_equal(material_in(world, 1).pass, ASHLAR_PASS_OPAQUE); /* The game's own wins. */
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_overlay overlay = {.struct_size = sizeof overlay};
    assert_ok(ashlar_snapshot_get_overlay(snapshot, 2, &overlay));
    assert_int_equal(overlay.material, 1);
    /* The object was of a nameless 7, which must not turn to stone. */
    assert_ok(ashlar_snapshot_get_overlay(snapshot, 3, &overlay));
    assert_int_equal(overlay.material, 8);
    ashlar_snapshot_release(snapshot);
    ashlar_codec_destroy(codec);
    ashlar_world_destroy(world);
    free(saved.bytes);
}

/* Defines some of ROW names, at random ids, and gives those; 0 for the ones that it lacks. */
static ashlar_world *release_of_a_game(test_random *random, ashlar_material_id out_ids[ROW]) {
    ashlar_world *world = new_bare_world(NULL);
    uint32_t taken = 1;
    for (int i = 0; i < ROW; i++) {
        const int32_t id = random_int(random, 0, 24);
        out_ids[i] = taken >> id & 1 ? 0 : (uint16_t)id;
        taken |= 1U << id;
        if (out_ids[i]) name_material(world, out_ids[i], (char[]){(char)('a' + i), 0});
    }
    return world;
}

TEST(names_survive_any_series_of_renumbered_dropped_and_added_materials) {
    test_random random = {5};
    for (int game = 0; game < 10; game++) {
        tiny_save save = {0};
        uint32_t placed = 0;
        for (int release = 0; release < 8; release++) {
            ashlar_material_id ids[ROW];
            ashlar_world *world = release_of_a_game(&random, ids);
            ashlar_codec *codec = release ? resume(world, &save) : NULL;
            load_air(world, BOX(0, 0, 0, 0, 0, 0));
            const uint32_t before = placed;
            for (int i = 0; i < ROW; i++) {
                const ashlar_material_id id = cell_of(world, AT(i, 0, 0));
                if (placed >> i & 1) assert_named(world, id, (char[]){(char)('a' + i), 0});
                if (placed >> i & 1 && ids[i]) assert_int_equal(id, ids[i]);
                if (!ids[i] || release % 2 || random_int(&random, 0, 1)) continue;
                set_cell(world, AT(i, 0, 0), ids[i]);
                placed |= 1U << i;
            }
            tiny_save next = save_and_quit(world, codec);
            if (release && placed == before) {
                /* A record that is not written again must stay right under the new state. */
                const byte_copy unused = next.chunk;
                next.chunk = save.chunk;
                save.chunk = unused;
            }
            free_save(&save);
            save = next;
        }
        free_save(&save);
    }
}

TEST(a_new_material_takes_no_saved_id_that_a_nameless_one_has) {
    ashlar_world *world = new_bare_world(NULL);
    load_air(world, BOX(0, 0, 0, 0, 0, 0));
    name_material(world, 1, "tin");
    /* So many that the chunk has no palette. */
    ashlar_edit *edit = begin_edit(world);
    for (int32_t i = 1; i < 2000; i++)
        ashlar_edit_set_cell(edit, AT(i % 16, i / 16 % 16, i / 256), (uint16_t)i);
    commit_edit(edit);
    const tiny_save first = save_and_quit(world, NULL);

    world = new_bare_world(NULL);
    name_material(world, 1, "copper");
    ashlar_codec *codec = resume(world, &first);
    assert_int_equal(cell_of(world, AT(1, 0, 0)), 2000);
    assert_int_equal(material_in(world, 2000).cull_group, 1);
    set_cell(world, AT(0, 0, 0), 1);
    const tiny_save second = save_and_quit(world, codec);

    world = new_bare_world(NULL);
    ashlar_codec_destroy(resume(world, &second));
    assert_named(world, cell_of(world, AT(0, 0, 0)), "copper");
    assert_named(world, 1, "tin");
    for (int32_t i = 1; i < 2000; i++)
        assert_int_equal(cell_of(world, AT(i % 16, i / 16 % 16, i / 256)), i);
    ashlar_world_destroy(world);
    free_save(&first);
    free_save(&second);
}

TEST(more_materials_than_ids_is_a_limit) {
    const byte_copy saved = sample_state();
    ashlar_world *world = new_bare_world(NULL);
    ashlar_edit *edit = begin_edit(world);
    for (uint32_t id = 1; id <= ASHLAR_LAST_MATERIAL; id++)
        ashlar_edit_set_material(edit, (uint16_t)id, SIZED(ashlar_material, .cull_group = 1));
    commit_edit(edit);
    ashlar_codec *codec;
    assert_int_equal(ashlar_codec_resume(world, saved.bytes, saved.size, NULL, &codec, NULL),
                     ASHLAR_ERROR_LIMIT);
    ashlar_world_destroy(world);
    free(saved.bytes);
}

TEST(an_overlay_id_that_no_reader_takes_is_not_written) {
    ashlar_world *world = new_bare_world(NULL);
    ashlar_edit *edit = begin_edit(world);
    ashlar_overlay_id id;
    edit->root->overlays.own_range = ASHLARI_MAX_OVERLAY_ID >> ASHLARI_ID_RANGE_SHIFT;
    ashlari_edit_reserve_overlay_ids(edit, ASHLARI_MAX_OVERLAY_ID);
    ashlar_edit_add_overlay(edit, SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_CELLS), &id);
    commit_edit(edit);
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_codec *codec;
    const void *bytes;
    size_t size;
    assert_ok(ashlar_codec_create(world, NULL, &codec));
    assert_int_equal(ashlar_codec_encode_state(codec, snapshot, &bytes, &size), ASHLAR_ERROR_LIMIT);
    ashlar_codec_destroy(codec);
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}

TEST(damage_behind_a_right_checksum_is_refused_whole_or_applied) {
    const byte_copy saved = sample_state();
    int refused = 0;
    for (size_t trial = 0; trial < 3 * (saved.size - 4); trial++) {
        const uint8_t damage = (uint8_t[]){1, 0x10, 0x80}[trial % 3];
        saved.bytes[trial / 3] ^= damage;
        ashlari_record_reseal(saved.bytes, saved.size);
        ashlar_world *world = new_bare_world(NULL);
        const uint64_t before = hash_of(world);
        ashlar_codec *codec;
        ashlar_error error;
        if (ashlar_codec_resume(world, saved.bytes, saved.size, NULL, &codec, &error)) {
            assert_string_not_equal(error.message, "");
            assert_int_equal(hash_of(world), before);
            refused++;
        }
        ashlar_codec_destroy(codec);
        ashlar_world_destroy(world);
        saved.bytes[trial / 3] ^= damage;
    }
    assert_true(refused > 100);
    free(saved.bytes);
}

TEST(any_allocation_may_fail) {
    const byte_copy saved = sample_state();
    for (int64_t nth = 1, reached = 1; reached; nth++) {
        test_allocator counter;
        test_allocator_init(&counter);
        ashlar_world *world = new_bare_world(&counter.allocator);
        name_material(world, 9, "stone");
        const uint64_t before = hash_of(world);
        counter.refuse = counter.requests + nth;
        ashlar_codec *codec;
        ashlar_status status =
            ashlar_codec_resume(world, saved.bytes, saved.size, NULL, &codec, NULL);
        ashlar_snapshot *snapshot = take_snapshot(world);
        const void *bytes;
        size_t size;
        if (status) assert_int_equal(hash_of(world), before);
        if (!status) status = ashlar_codec_encode_state(codec, snapshot, &bytes, &size);
        reached = counter.requests >= counter.refuse;
        assert_int_equal(status, reached ? ASHLAR_ERROR_MEMORY : ASHLAR_OK);
        ashlar_snapshot_release(snapshot);
        ashlar_codec_destroy(codec);
        ashlar_world_destroy(world);
        assert_int_equal(counter.live_bytes, 0);
    }
    free(saved.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(materials_backgrounds_and_overlays_come_back),
        cmocka_unit_test(another_cell_size_or_up_axis_is_refused),
        cmocka_unit_test(backgrounds_and_overlays_follow_a_renumbering),
        cmocka_unit_test(names_survive_any_series_of_renumbered_dropped_and_added_materials),
        cmocka_unit_test(a_new_material_takes_no_saved_id_that_a_nameless_one_has),
        cmocka_unit_test(more_materials_than_ids_is_a_limit),
        cmocka_unit_test(an_overlay_id_that_no_reader_takes_is_not_written),
        cmocka_unit_test(damage_behind_a_right_checksum_is_refused_whole_or_applied),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
