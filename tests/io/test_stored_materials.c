/* Models, liquids, light and turned textures in saves, deltas, hashes and restores.
 *
 * `test_stored_materials DIRECTORY` writes samples of today's formats, to be added to the old. */
#include "io/delta/replica.h"
#include "io/record/envelope.h"
#include "io/saved_samples.h"
#include "support/block_set.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static ashlar_world *new_set_world(ashlar_up up, ashlar_material_id first) {
    ashlar_world *world =
        new_world(SIZED(ashlar_world_options, .up = up, .artifacts = ASHLAR_ARTIFACT_NONE));
    if (first) define_block_set(world, first);
    return world;
}

static byte_copy state_of(ashlar_world *world) {
    ashlar_codec *codec;
    assert_ok(ashlar_codec_create(world, NULL, &codec));
    const byte_copy state = encode_state(codec, world);
    ashlar_codec_destroy(codec);
    return state;
}

static ashlar_status resume(ashlar_world *world, const byte_copy *state) {
    ashlar_codec *codec;
    const ashlar_status status =
        ashlar_codec_resume(world, state->bytes, state->size, NULL, &codec, NULL);
    ashlar_codec_destroy(codec);
    return status;
}

static ashlar_material named(const ashlar_world *world, const char *name) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_material_id id;
    assert_ok(ashlar_snapshot_find_material(snapshot, name, &id));
    ashlar_snapshot_release(snapshot);
    return material_in(world, id);
}

/* `original` has the set from id 1, and `copy` at any ids. */
static void assert_has_set(const ashlar_world *copy, const ashlar_world *original) {
    for (int id = 1; id <= SET_COUNT; id++) {
        const ashlar_material wanted = material_in(original, id);
        const ashlar_material found = named(copy, wanted.name);
        if (!materials_match(&wanted, &found)) fail_msg("%s differs", wanted.name);
        const ashlar_material liquids[2] = {material_in(original, wanted.liquid),
                                            material_in(copy, found.liquid)};
        assert_string_equal(liquids[0].name, liquids[1].name);
    }
}

static byte_copy read_old(const char *name) {
    static uint8_t bytes[1 << 14];
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s", TESTS_OLD_COPIES, name);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    assert_int_equal(fclose(file), 0);
    return copy_bytes(bytes, size);
}

TEST(every_field_comes_back_from_a_save_a_delta_and_a_series) {
    for (ashlar_up up = ASHLAR_UP_Y; up <= ASHLAR_UP_Z; up++) {
        ashlar_world *server = new_set_world(up, 1);
        ashlar_world *copies[3] = {new_set_world(up, 0), new_set_world(up, 0),
                                   new_set_world(up, 0)};
        const byte_copy saved = state_of(server);
        assert_int_equal(saved.bytes[1], 2);
        assert_ok(resume(copies[0], &saved));
        ashlar_snapshot *sent = NULL;
        assert_ok(send_changes(server, &sent, copies[1], NULL, 0).status);
        feed series = {.window = *BOX(0, 0, 0, 0, 0, 0), .cap = ASHLAR_MIN_DELTA_CAP};
        do feed_send(&series, server, copies[2]);
        while (!series.info.caught_up);
        for (int i = 0; i < 3; i++) {
            assert_has_set(copies[i], server);
            assert_int_equal(hash_of(copies[i]), hash_of(server));
            ashlar_world_destroy(copies[i]);
        }
        ashlar_delta_destroy(series.last);
        ashlar_snapshot_release(sent);
        free(saved.bytes);
        ashlar_world_destroy(server);
    }
}

TEST(a_change_to_any_field_is_hashed_sent_and_undone) {
    ashlar_world *server = new_set_world(ASHLAR_UP_Y, 1);
    ashlar_world *original = new_set_world(ASHLAR_UP_Y, 1);
    ashlar_world *client = new_client();
    ashlar_snapshot *before = take_snapshot(server);
    ashlar_snapshot *sent = NULL;
    for (int field = 0; field < 10; field++) {
        const ashlar_material_id id = 1 + (field == 0 ? SET_WATER : SET_KELP);
        ashlar_material changed = material_in(original, id);
        ashlar_model_quad model[2];
        if (changed.model) changed.model = memcpy(model, changed.model, sizeof model);
        if (field == 0) changed.liquid_level = 13;
        if (field == 1) changed.emission[2] = 1;
        if (field == 2) changed.opacity = ASHLAR_OPACITY_NONE;
        if (field == 3) changed.liquid = 1 + SET_LAVA;
        if (field == 4) changed.texture_turns[5] = 1;
        if (field == 5)
            changed.collision_boxes[changed.collision_box_count++] =
                (ashlar_material_box){{0, 0, 0}, {1, 17, 1}};
        if (field == 6) model[1].corners[3][1] = 1;
        if (field == 7) model[1].uv[3][1] = 0.5F;
        if (field == 8) model[1].texture++;
        if (field == 9) model[1].hidden_by = 1;
        set_material(server, id, &changed);
        assert_int_not_equal(hash_of(server), hash_of(original));
        assert_ok(send_changes(server, &sent, client, NULL, 0).status);
        const ashlar_material received = material_in(client, id);
        assert_true(materials_match(&received, &changed) && received.liquid == changed.liquid);

        ashlar_edit *edit = begin_edit(server);
        assert_ok(ashlar_edit_restore_world(edit, before));
        commit_edit(edit);
        assert_has_set(server, original);
        assert_ok(send_changes(server, &sent, client, NULL, 0).status);
        assert_int_equal(hash_of(client), hash_of(original));
    }
    ashlar_snapshot_release(sent);
    ashlar_snapshot_release(before);
    ashlar_world_destroy(client);
    ashlar_world_destroy(original);
    ashlar_world_destroy(server);
}

TEST(what_stands_in_a_liquid_follows_it_through_renumberings) {
    ashlar_world *original = new_set_world(ASHLAR_UP_Y, 1);
    byte_copy saved = state_of(original);
    for (int release = 0; release < 3; release++) {
        /* Each release of the game moves its water, and has lost all else. */
        ashlar_world *world = new_set_world(ASHLAR_UP_Y, 0);
        const ashlar_material water = named(original, "sea");
        set_material(world, 9 - 4 * release, &water);
        name_material(world, 1 + SET_WATER, "marble");
        ashlar_codec *codec;
        assert_ok(ashlar_codec_resume(world, saved.bytes, saved.size, NULL, &codec, NULL));
        assert_int_equal(named(world, "kelp").liquid, 9 - 4 * release);
        assert_has_set(world, original);
        free(saved.bytes);
        saved = encode_state(codec, world);
        ashlar_codec_destroy(codec);
        ashlar_world_destroy(world);
    }
    ashlar_world *frozen_over = new_set_world(ASHLAR_UP_Y, 0);
    name_material(frozen_over, 2, "sea");
    assert_ok(resume(frozen_over, &saved));
    assert_int_equal(named(frozen_over, "kelp").liquid, ASHLAR_AIR);
    ashlar_world_destroy(frozen_over);
    free(saved.bytes);
    ashlar_world_destroy(original);
}

/* The program with which release 1.0 wrote rotated-1.*. */
static void define_logs(ashlar_world *world) {
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_set_rotated_materials(
        edit, 1, 4, SIZED(ashlar_material, .name = "log", .textures = {1, 1, 2, 2, 1, 1}));
    ashlar_edit_set_rotated_materials(edit, 5, 4, SIZED(ashlar_material, .pass = 0));
    commit_edit(edit);
}

TEST(rotated_materials_keep_the_hash_saves_and_deltas_of_release_1_0) {
    const uint64_t old_hash = 0xED9662538C48EAA1U;
    const byte_copy saved = read_old("rotated-1.state");
    const byte_copy delta = read_old("rotated-1.delta");
    for (int defines_first = 0; defines_first < 2; defines_first++) {
        ashlar_world *worlds[2] = {new_bare_world(NULL), new_bare_world(NULL)};
        for (int i = 0; i < 2; i++) {
            if (defines_first) define_logs(worlds[i]);
            assert_ok(i ? receive(worlds[i], delta.bytes, delta.size, 0).status
                        : resume(worlds[i], &saved));
            assert_int_equal(hash_of(worlds[i]), old_hash);
            if (!defines_first) define_logs(worlds[i]);
            assert_int_equal(hash_of(worlds[i]), old_hash);
            assert_int_equal(named(worlds[i], "log#3").variant, 3);
            ashlar_world_destroy(worlds[i]);
        }
    }
    free(saved.bytes);
    free(delta.bytes);
}

/* Release 1.0 knew version 1, and six kinds of section in a state record or a delta. */
static void assert_release_1_0_reads(const uint8_t *bytes, size_t size) {
    const ashlari_format format = {bytes[0], 1, 6, "record"};
    ashlari_section sections[6];
    assert_ok(ashlari_record_split(&format, bytes, size, sections, NULL));
}

TEST(variants_are_saved_and_sent_in_a_form_that_release_1_0_reads) {
    ashlar_world *server = new_bare_world(NULL);
    ashlar_world *copies[3] = {new_bare_world(NULL), new_bare_world(NULL), new_bare_world(NULL)};
    define_logs(server);
    const byte_copy saved = state_of(server);
    assert_release_1_0_reads(saved.bytes, saved.size);
    name_material(copies[0], 2, "log#3"); /* The game's own stays as it is, and moves "log#1". */
    assert_ok(resume(copies[0], &saved));
    assert_int_equal(named(copies[0], "log#1").variant, 1);
    assert_int_equal(named(copies[0], "log#3").variant, 0);
    assert_int_equal(material_in(copies[0], 7).variant, 2);

    ashlar_snapshot *sent = take_snapshot(server);
    const packet first = packet_create(NULL, sent, NULL);
    assert_release_1_0_reads(first.bytes, first.size);
    assert_ok(receive(copies[1], first.bytes, first.size, 0).status);
    feed series = {.window = *BOX(0, 0, 0, 0, 0, 0), .cap = ASHLAR_MIN_DELTA_CAP};
    for (int round = 0; round < 3; round++) {
        /* The second round changes only a variant, and the third is too much for one message. */
        ashlar_edit *edit = begin_edit(server);
        if (round == 1) ashlar_edit_set_material(edit, 6, SIZED(ashlar_material, .pass = 0));
        if (round == 2)
            ashlar_edit_set_rotated_materials(edit, 9, 24, SIZED(ashlar_material, .name = "beam"));
        commit_edit(edit);
        assert_ok(send_changes(server, &sent, copies[1], NULL, 0).status);
        do feed_send(&series, server, copies[2]);
        while (!series.info.caught_up);
        for (ashlar_material_id id = 1; id <= 32; id++) {
            for (int i = 1; i < 3; i++)
                assert_int_equal(material_in(copies[i], id).variant,
                                 material_in(server, id).variant);
        }
    }
    assert_int_equal(material_in(copies[2], 32).variant, 23);
    ashlar_delta_destroy(series.last);
    ashlar_snapshot_release(sent);
    free(first.bytes);
    free(saved.bytes);
    for (int i = 0; i < 3; i++) ashlar_world_destroy(copies[i]);
    ashlar_world_destroy(server);
}

TEST(the_first_records_with_extended_materials_open) {
    ashlar_world *original = new_set_world(ASHLAR_UP_Y, 1);
    for (int is_delta = 0; is_delta < 2; is_delta++) {
        ashlar_world *world = new_bare_world(NULL);
        const byte_copy old = read_old(is_delta ? "blocks-3.delta" : "blocks-2.state");
        assert_int_equal(old.bytes[1], 2 + is_delta);
        assert_ok(is_delta ? receive(world, old.bytes, old.size, 0).status : resume(world, &old));
        assert_has_set(world, original);
        free(old.bytes);
        ashlar_world_destroy(world);
    }
    ashlar_world_destroy(original);
}

TEST(any_allocation_may_fail) {
    const byte_copy old[2] = {read_old("blocks-2.state"), read_old("blocks-3.delta")};
    for (int is_delta = 0; is_delta < 2; is_delta++) {
        for (int64_t nth = 1, reached = 1; reached; nth++) {
            test_allocator counter;
            test_allocator_init(&counter);
            ashlar_world *world = new_bare_world(&counter.allocator);
            const uint64_t before = hash_of(world);
            ashlar_edit *edit = is_delta ? begin_edit(world) : NULL;
            counter.refuse = counter.requests + nth;
            if (edit) ashlar_edit_apply_delta(edit, old[1].bytes, old[1].size, NULL, NULL);
            const ashlar_status status =
                edit ? ashlar_edit_commit(edit, NULL, NULL) : resume(world, &old[0]);
            reached = counter.requests >= counter.refuse;
            counter.refuse = 0;
            assert_true(status == ASHLAR_OK || (reached && status == ASHLAR_ERROR_MEMORY));
            assert_int_equal(hash_of(world) == before, status != ASHLAR_OK);
            ashlar_world_destroy(world);
            assert_int_equal(counter.live_bytes, 0);
        }
    }
    for (int i = 0; i < 2; i++) free(old[i].bytes);
}

static int write_samples(const char *directory) {
    ashlar_world *world = new_set_world(ASHLAR_UP_Y, 1);
    ashlar_snapshot *snapshot = take_snapshot(world);
    const packet delta = packet_create(NULL, snapshot, NULL);
    const byte_copy records[2] = {state_of(world), {delta.bytes, delta.size}};
    for (int i = 0; i < 2; i++) {
        char path[4096];
        (void)snprintf(path, sizeof path, "%s/blocks.%s", directory, i ? "delta" : "state");
        FILE *file = fopen(path, "wb");
        assert_true(file && fwrite(records[i].bytes, records[i].size, 1, file) && !fclose(file));
        free(records[i].bytes);
    }
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
    return 0;
}

int main(int argc, char **argv) {
    if (argc > 1) return write_samples(argv[1]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_field_comes_back_from_a_save_a_delta_and_a_series),
        cmocka_unit_test(a_change_to_any_field_is_hashed_sent_and_undone),
        cmocka_unit_test(what_stands_in_a_liquid_follows_it_through_renumberings),
        cmocka_unit_test(rotated_materials_keep_the_hash_saves_and_deltas_of_release_1_0),
        cmocka_unit_test(variants_are_saved_and_sent_in_a_form_that_release_1_0_reads),
        cmocka_unit_test(the_first_records_with_extended_materials_open),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
