#include "io/saved_samples.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void randomize_cells(ashlar_material_id *cells, test_random *random, int32_t max_materials) {
    const int32_t first =
        random_int(random, 0, 1) ? 0 : random_int(random, 0, 65535 - max_materials);
    const int32_t style = random_int(random, 0, 4);
    const int32_t up = 4 * random_int(random, 0, 2);
    const int32_t ground = random_int(random, 0, max_materials - 1);
    for (int32_t i = 0; i < ASHLAR_CHUNK_CELLS; i++) {
        const int32_t slope = (i >> up & 15) + (i >> (up + 4) % 12 & 15) / 3;
        const int32_t layered = style == 1 ? slope / 2 % max_materials : ground;
        cells[i] =
            (uint16_t)(first + (style == 2 ? random_int(random, 0, max_materials - 1) : layered));
    }
    for (int32_t n = style >= 3 ? random_int(random, 1, 2 * max_materials + 60) % 400 : 0; n > 0;
         n--) {
        ashlar_box box;
        for (int axis = 0; axis < 3; axis++) {
            box.min[axis] = random_int(random, 0, 15);
            box.max[axis] = style == 3 ? box.min[axis] : random_int(random, box.min[axis], 15);
        }
        const uint16_t material = (uint16_t)(first + random_int(random, 0, max_materials - 1));
        EACH_POINT (at, &box) cells[at[0] + 16 * at[1] + 256 * at[2]] = material;
    }
}

void plain_chunk_randomize(plain_chunk *plain, test_random *random, int32_t max_materials) {
    memset(plain, 0, sizeof *plain);
    randomize_cells(plain->cells, random, max_materials);
    for (int channel = 0; channel < 2; channel++) {
        const int32_t style = random_int(random, 0, 5);
        for (int32_t i = 0; style < 3 && i < ASHLAR_CHUNK_CELLS; i++) {
            const int32_t smooth = style ? i / 16 % 16 * 9 - 50 : 200;
            plain->channels[channel][i] =
                (uint8_t)(style == 2 ? random_int(random, 0, 255) : smooth);
        }
    }
    if (random_int(random, 0, 2)) return;
    plain->game_byte_count = (uint32_t)random_int(random, 1, sizeof plain->game_bytes);
    const int32_t highest = random_int(random, 0, 1) * 255;
    for (uint32_t i = 0; i < plain->game_byte_count; i++)
        plain->game_bytes[i] = (uint8_t)random_int(random, 0, highest);
}

ashlar_chunk *plain_chunk_make(const plain_chunk *plain, const ashlar_world *world) {
    ashlar_chunk *chunk;
    assert_ok(ashlar_chunk_create(
        world,
        SIZED(ashlar_chunk_content, .cells = plain->cells, .light = plain->channels[0],
              .density = (const int8_t *)plain->channels[1], .game_bytes = plain->game_bytes,
              .game_byte_count = plain->game_byte_count),
        &chunk));
    return chunk;
}

void plain_chunk_read(const ashlar_snapshot *snapshot, const int32_t chunk[3], plain_chunk *out) {
    memset(out, 0, sizeof *out);
    ashlar_box cells;
    for (int axis = 0; axis < 3; axis++) {
        cells.min[axis] = 16 * chunk[axis];
        cells.max[axis] = 16 * chunk[axis] + 15;
    }
    assert_ok(ashlar_snapshot_read_cells(snapshot, &cells, out->cells, NULL));
    for (uint32_t channel = 0; channel < 2; channel++)
        assert_ok(
            ashlar_snapshot_read_channel(snapshot, &cells, channel, out->channels[channel], NULL));
    const void *bytes;
    size_t size;
    (void)ashlar_snapshot_get_game_bytes(snapshot, chunk, &bytes, &size);
    assert_true(size <= sizeof out->game_bytes);
    out->game_byte_count = (uint32_t)size;
    if (size) memcpy(out->game_bytes, bytes, size);
}

byte_copy copy_bytes(const void *bytes, size_t size) {
    const byte_copy copy = {malloc(size ? size : 1), size};
    assert_non_null(copy.bytes);
    if (size && copy.bytes) memcpy(copy.bytes, bytes, size);
    return copy;
}

byte_copy encode_chunk(ashlar_codec *codec, const ashlar_chunk *chunk) {
    const void *bytes;
    size_t size;
    assert_ok(ashlar_codec_encode_chunk(codec, chunk, &bytes, &size));
    return copy_bytes(bytes, size);
}

byte_copy encode_state(ashlar_codec *codec, const ashlar_world *world) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    const void *bytes;
    size_t size;
    assert_ok(ashlar_codec_encode_state(codec, snapshot, &bytes, &size));
    ashlar_snapshot_release(snapshot);
    return copy_bytes(bytes, size);
}

ashlar_world *new_bare_world(const ashlar_allocator *allocator) {
    return new_world(
        SIZED(ashlar_world_options, .artifacts = ASHLAR_ARTIFACT_NONE, .allocator = allocator));
}

void put_chunk(ashlar_world *world, const int32_t chunk[3], const ashlar_chunk *content) {
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_load_chunk(edit, chunk, content);
    commit_edit(edit);
}

void name_material(ashlar_world *world, ashlar_material_id id, const char *name) {
    ashlar_material material = {.struct_size = sizeof material, .cull_group = id};
    (void)snprintf(material.name, sizeof material.name, "%s", name);
    set_material(world, id, &material);
}

ashlar_material_id cell_of(const ashlar_world *world, const int32_t cell[3]) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    const ashlar_material_id material = cell_in(snapshot, cell);
    ashlar_snapshot_release(snapshot);
    return material;
}

uint64_t hash_of(const ashlar_world *world) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    uint64_t hash;
    assert_ok(ashlar_snapshot_hash(snapshot, NULL, &hash));
    ashlar_snapshot_release(snapshot);
    return hash;
}

static void furnish_materials(ashlar_edit *edit) {
    ashlar_edit_set_material(edit, 1, SIZED(ashlar_material, .name = "stone"));
    ashlar_edit_set_material(edit, 2,
                             SIZED(ashlar_material, .name = "gl\xC3\xA4s", .cull_group = 300,
                                   .pass = ASHLAR_PASS_TRANSLUCENT, .color = {1, 2, 3, 4},
                                   .textures = {1, 2, 3, 4, 5, 0xFFFFFFFF}));
    ashlar_edit_set_material(edit, 300,
                             SIZED(ashlar_material, .layers = 0x80000104, .nav_cost = 2.5F,
                                   .nav_flags = ASHLAR_NAV_CLIMB, .flags = ASHLAR_MATERIAL_CUSTOM,
                                   .box_count = 2,
                                   .boxes = {{{0, 0, 0}, {16, 8, 16}}, {{0, 8, 0}, {8, 16, 16}}}));
    ashlar_edit_add_background(edit, BOX(-1000, 1, -1000, 1000, 1000, 1000), ASHLAR_AIR);
    ashlar_edit_add_background(edit, BOX(-1000, -1000, -1000, 1000, -2, 1000), 1);
}

static void furnish_overlays(ashlar_edit *edit) {
    const ashlar_overlay *door =
        SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_CELLS, .cells = {{-1, 2, 3}, {0, 4, 3}},
              .material = 2, .door_keys = 0x8001, .flags = ASHLAR_OVERLAY_OFF, .user = UINT64_MAX);
    ashlar_overlay_id ids[4];
    ashlar_edit_add_overlay(edit, door, &ids[0]);
    ashlar_edit_add_overlay(edit, door, &ids[1]);
    ashlar_edit_add_overlay(edit,
                            SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_OBJECT, .material = 7,
                                  .min = {-0.1, 2, 3}, .max = {1.25, 2.5, 4}, .user = 9),
                            &ids[2]);
    ashlar_edit_add_overlay(edit, door, &ids[3]);
    ashlar_edit_remove_overlay(edit, ids[0]);
    ashlar_edit_remove_overlay(edit, ids[3]);
}

void furnish_sample(ashlar_world *world) {
    ashlar_edit *edit = begin_edit(world);
    furnish_materials(edit);
    furnish_overlays(edit);
    ashlar_edit_load_box(edit, BOX(-1, -1, -1, 1, 0, 0), ASHLAR_AIR);
    ashlar_edit_load_box(edit, BOX(64, -1, 64, 71, 0, 71), 5);
    ashlar_edit_load_box(edit, BOX(4096, 4096, 4096, 4159, 4159, 4159), 1);
    ashlar_edit_unload(edit, BOX(2, 2, 1, 2, 2, 1));
    ashlar_edit_fill_box(edit, BOX(-16, -16, -16, 20, -3, 15), 1);
    ashlar_edit_fill_box(edit, BOX(3, -20, 3, 5, 18, 4), 300);
    ashlar_edit_set_game_bytes(edit, AT(1, 0, 0), "a chest", 7);
    uint8_t values[ASHLAR_CHUNK_CELLS];
    ashlar_material_id cells[ASHLAR_CHUNK_CELLS];
    for (uint32_t i = 0; i < ASHLAR_CHUNK_CELLS; i++) {
        values[i] = (uint8_t)(i / 16 % 16 * 9 - 50);
        cells[i] = (uint16_t)(i * i % 7);
    }
    ashlar_edit_write_cells(edit, BOX(-16, 0, -16, -1, 15, -1), cells, NULL);
    ashlar_edit_write_channel(edit, BOX(0, 0, 0, 15, 15, 15), ASHLAR_CHANNEL_DENSITY, values, NULL);
    ashlar_edit_write_channel(edit, BOX(0, 16, 0, 15, 31, 15), ASHLAR_CHANNEL_LIGHT, values,
                              (const int64_t[3]){0, 0, 0});
    commit_edit(edit);
}

static void assert_states_equal(ashlar_snapshot *const both[2]) {
    /* Of ids and indices, more than any test uses. Those that are not there must agree too. */
    for (uint16_t i = 0; i < 320; i++) {
        struct {
            ashlar_material material;
            ashlar_overlay overlay;
            ashlar_box background;
            ashlar_material_id fill;
        } read[2];
        memset(read, 0, sizeof read);
        for (int side = 0; side < 2; side++) {
            read[side].material.struct_size = sizeof(ashlar_material);
            read[side].overlay.struct_size = sizeof(ashlar_overlay);
            assert_ok(ashlar_snapshot_get_material(both[side], i, &read[side].material));
            assert_ok(ashlar_snapshot_get_overlay(both[side], i, &read[side].overlay));
            (void)ashlar_snapshot_get_background(both[side], i, &read[side].background,
                                                 &read[side].fill);
        }
        assert_memory_equal(&read[0], &read[1], sizeof read[0]);
    }
}

void assert_worlds_equal(const ashlar_world *a, const ashlar_world *b, const ashlar_box *chunks) {
    ashlar_snapshot *const both[2] = {take_snapshot(a), take_snapshot(b)};
    assert_states_equal(both);
    static plain_chunk read[2];
    if (chunks) {
        EACH_POINT (at, chunks) {
            for (int side = 0; side < 2; side++) plain_chunk_read(both[side], at, &read[side]);
            if (memcmp(&read[0], &read[1], sizeof read[0]) != 0)
                fail_msg("chunk (%d, %d, %d) differs", at[0], at[1], at[2]);
        }
    }
    for (int side = 0; side < 2; side++) ashlar_snapshot_release(both[side]);
}
