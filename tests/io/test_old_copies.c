/* Images and deltas that released versions wrote, which every later one must read. Never replace
 * one: `test_old_copies DIRECTORY` writes those of today's formats, to be added. */
#include "frozen/image.h"
#include "io/delta/replica.h"
#include "io/saved_samples.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Makes every kind of change to furnish_sample(). It must never change: old files hold it. */
static void change_sample(ashlar_world *world) {
    ashlar_edit *edit = begin_edit(world);
    ashlar_overlay_id ids[16];
    size_t count;
    ashlar_snapshot *before = take_snapshot(world);
    assert_ok(ashlar_snapshot_list_overlays(before, NULL, ids, COUNT_OF(ids), &count));
    ashlar_snapshot_release(before);
    assert_true(count >= 2);
    ashlar_edit_remove_overlay(edit, ids[0]);
    ashlar_edit_set_overlay(edit, ids[1],
                            SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_OBJECT, .material = 1,
                                  .min = {0.25, 3, 4}, .max = {1.5, 4, 4.5}));
    ashlar_edit_add_overlay(edit,
                            SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_CELLS, .material = 7,
                                  .cells = {{8, 1, 8}, {8, 2, 8}}),
                            ids);
    ashlar_edit_set_material(edit, 7,
                             SIZED(ashlar_material, .name = "plate", .box_count = 1,
                                   .boxes = {{{0, 0, 0}, {16, 1, 16}}}));
    ashlar_edit_fill_box(edit, BOX(1, 2, 3, 6, 2, 4), 7);
    ashlar_edit_fill_box(edit, BOX(-16, 0, -16, -1, 14, -1), 2);
    ashlar_edit_write_channel(edit, BOX(2, 2, 2, 6, 2, 2), ASHLAR_CHANNEL_LIGHT, "torch", NULL);
    ashlar_edit_write_channel(edit, BOX(2, 3, 2, 3, 3, 2), ASHLAR_CHANNEL_DENSITY, "up", NULL);
    ashlar_edit_set_game_bytes(edit, AT(1, 0, 0), "a full chest", 12);
    ashlar_edit_load_box(edit, BOX(2, 2, 1, 2, 2, 1), 3);
    ashlar_edit_unload(edit, BOX(4096, 4096, 4096, 4111, 4111, 4111));
    ashlar_edit_add_background(edit, BOX(-2, -2, -2, -2, 2, 1), 4);
    commit_edit(edit);
}

static packet read_file(const char *name) {
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s", TESTS_OLD_COPIES, name);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    packet read = {malloc(1 << 16), 0};
    read.size = fread(read.bytes, 1, 1 << 16, file);
    assert_int_equal(fclose(file), 0);
    return read;
}

TEST(deltas_of_version_1_apply) {
    ashlar_world *server = new_bare_world(NULL);
    ashlar_world *client = new_bare_world(NULL);
    for (int step = 0; step < 2; step++) {
        (step ? change_sample : furnish_sample)(server);
        const packet old = read_file(step ? "next-1.delta" : "first-1.delta");
        assert_ok(receive(client, old.bytes, old.size, 0).status);
        assert_worlds_equal(server, client, SAMPLE_CHUNKS);
        assert_int_equal(hash_of(server), hash_of(client));
        free(old.bytes);
    }
    ashlar_world_destroy(server);
    ashlar_world_destroy(client);
}

/* A series of version 2 omits light, and has these three phases. Each ends with the client caught
 * up. They must never change: old files hold them. */
enum { PHASES = 3 };

static void begin_phase(ashlar_world *world, int phase, ashlar_box *out_window) {
    *out_window = (ashlar_box){{-2 + phase, -2, -2}, {40, 2, 40}};
    if (phase == 0) furnish_sample(world);
    if (phase == 1) change_sample(world);
    test_random random = {(uint64_t)phase};
    uint8_t bytes[1500];
    for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = (uint8_t)random_bits(&random);
    ashlar_edit *edit = begin_edit_with(world, ASHLAR_EDIT_SKIP_UNKNOWN);
    ashlar_edit_load_box(edit, BOX(4, 0, 4, 35, 0, 35), ASHLAR_AIR);
    /* Enough for a transfer of a chunk, a withdrawal around a hole, and a transfer of materials. */
    ashlar_edit_set_game_bytes(edit, AT(4, 0, 4), bytes, sizeof bytes);
    EACH_POINT (at, BOX(1, 0, 1, 8, 0, 8)) {
        if (phase == 1) ashlar_edit_set_cell(edit, AT(64 * at[0], 0, 64 * at[2]), 1);
    }
    for (ashlar_material_id id = 900; phase == 0 && id < 940; id++)
        ashlar_edit_set_material(edit, id, SIZED(ashlar_material, .textures = {id}));
    commit_edit(edit);
}

/* The file holds each delta after its size as a u16, and a size of 0 after each phase. */
TEST(a_series_of_version_2_applies) {
    ashlar_world *server = new_bare_world(NULL);
    ashlar_world *client = new_bare_world(NULL);
    const packet old = read_file("series-2.deltas");
    const uint8_t *next = old.bytes;
    for (int phase = 0; phase < PHASES; phase++, next += 2) {
        ashlar_box window;
        begin_phase(server, phase, &window);
        for (size_t size; (size = next[0] + (size_t)256 * next[1]) > 0; next += 2 + size)
            assert_ok(receive(client, next + 2, size, 0).status);
        assert_int_equal(hash_world(client, NULL),
                         hash_without(server, &window, ASHLAR_OMIT_LIGHT));
    }
    assert_ptr_equal(next, old.bytes + old.size);
    free(old.bytes);
    ashlar_world_destroy(server);
    ashlar_world_destroy(client);
}

TEST(a_delta_with_no_cap_that_omits_nothing_is_of_version_1) {
    ashlar_world *world = new_bare_world(NULL);
    furnish_sample(world);
    ashlar_snapshot *snapshot = take_snapshot(world);
    for (ashlar_omit_flags omit = 0; omit < 2; omit++) {
        const packet made = packet_create(
            NULL, snapshot, SIZED(ashlar_delta_options, .chunks = SAMPLE_CHUNKS, .omit = omit));
        assert_int_equal(made.bytes[1], 1 + omit);
        free(made.bytes);
    }
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}

TEST(an_image_of_version_1_opens) {
    ashlar_world *world = new_bare_world(NULL);
    furnish_sample(world);
    change_sample(world);
    ashlar_snapshot *snapshot = take_snapshot(world);
    const packet old = read_file("sample-1.frozen");
    ashlar_frozen *frozen;
    assert_ok(ashlar_frozen_open(old.bytes, old.size, NULL, &frozen, NULL));
    const uint32_t *words = (const void *)old.bytes;
    EACH_POINT (cell, BOX(-18, -18, -18, 33, 33, 17)) {
        ashlar_material_id material;
        assert_ok(ashlar_frozen_get_cell(frozen, cell, &material));
        assert_true(material == cell_in(snapshot, cell) &&
                    material == shader_material(words, cell));
    }
    assert_int_equal(shader_channel(words, AT(3, 2, 2), ASHLAR_CHANNEL_LIGHT), 'o');
    size_t overlays_hit = 0;
    EACH_POINT (at, BOX(-20, 0, -20, 40, 0, 40)) {
        const ashlar_ray ray = {{at[0] / 2.0, 30, at[2] / 2.0}, {0, -1, 0}, 100};
        const ashlar_ray_options *options =
            SIZED(ashlar_ray_options, .flags = ASHLAR_RAY_PASS_UNKNOWN);
        ashlar_ray_hit hits[2];
        assert_ok(ashlar_snapshot_cast_ray(snapshot, &ray, options, &hits[0]));
        assert_ok(ashlar_frozen_cast_ray(frozen, &ray, options, &hits[1]));
        hits[0].version = 0;
        assert_memory_equal(&hits[0], &hits[1], sizeof hits[0]);
        overlays_hit += hits[0].overlay != 0;
    }
    assert_true(overlays_hit > 4);
    ashlar_frozen_close(frozen);
    free(old.bytes);
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}

static void write_file(const char *directory, const char *name, const void *bytes, size_t size) {
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s", directory, name);
    FILE *file = fopen(path, "wb");
    assert_true(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

static void write_series(const char *directory) {
    static uint8_t bytes[1 << 16];
    size_t size = 0;
    ashlar_world *world = new_bare_world(NULL);
    feed series = {.center = AT(0, 0, 0), .cap = ASHLAR_MIN_DELTA_CAP, .omit = ASHLAR_OMIT_LIGHT};
    for (int phase = 0; phase < PHASES; phase++, size += 2) {
        begin_phase(world, phase, &series.window);
        do {
            const packet made = feed_next(&series, world);
            assert_true(size + made.size + 4 < sizeof bytes);
            memcpy(bytes + size, &(uint16_t){(uint16_t)made.size}, 2);
            memcpy(bytes + size + 2, made.bytes, made.size);
            size += 2 + made.size;
            free(made.bytes);
        } while (!series.info.caught_up);
    }
    write_file(directory, "series.deltas", bytes, size);
    ashlar_delta_destroy(series.last);
    ashlar_world_destroy(world);
}

static int write_files(const char *directory) {
    write_series(directory);
    ashlar_world *world = new_bare_world(NULL);
    ashlar_snapshot *snapshots[3] = {NULL};
    for (int step = 0; step < 2; step++) {
        (step ? change_sample : furnish_sample)(world);
        snapshots[step + 1] = take_snapshot(world);
        const packet made = packet_create(snapshots[step], snapshots[step + 1], NULL);
        write_file(directory, step ? "next.delta" : "first.delta", made.bytes, made.size);
        free(made.bytes);
    }
    image made = image_create(snapshots[2], NULL, ASHLAR_SIMD_BEST);
    write_file(directory, "sample.frozen", made.words, made.size);
    image_destroy(&made);
    for (int i = 0; i < 3; i++) ashlar_snapshot_release(snapshots[i]);
    ashlar_world_destroy(world);
    return 0;
}

int main(int count, char **arguments) {
    if (count == 2) return write_files(arguments[1]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(deltas_of_version_1_apply),
        cmocka_unit_test(a_series_of_version_2_applies),
        cmocka_unit_test(a_delta_with_no_cap_that_omits_nothing_is_of_version_1),
        cmocka_unit_test(an_image_of_version_1_opens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
