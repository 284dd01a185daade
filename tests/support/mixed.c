#include "support/mixed.h"

#include <stdio.h>
#include <string.h>

enum { MAX_OVERLAYS = 64 };

static ashlar_box cells_of(const ashlar_box *chunks) {
    ashlar_box cells;
    for (int axis = 0; axis < 3; axis++) {
        cells.min[axis] = 16 * chunks->min[axis];
        cells.max[axis] = 16 * chunks->max[axis] + 15;
    }
    return cells;
}

mixed mixed_begin(uint64_t seed, const int32_t first_chunk[3],
                  const ashlar_world_options *options) {
    ashlar_world_options chosen = {.struct_size = sizeof chosen};
    if (options) chosen = *options;
    if (!chosen.artifacts) chosen.artifacts = ASHLAR_ARTIFACT_NONE;
    mixed scene = {.random = {seed},
                   .world = new_world(&chosen),
                   .cell_size = chosen.cell_size != 0 ? chosen.cell_size : 1};
    for (int axis = 0; axis < 3; axis++) {
        scene.chunks.min[axis] = first_chunk[axis];
        scene.chunks.max[axis] = first_chunk[axis] + MIXED_CHUNKS - 1;
    }
    scene.cells = cells_of(&scene.chunks);
    return scene;
}

ashlar_edit *mixed_edit(const mixed *scene) {
    ashlar_edit *edit;
    assert_ok(ashlar_edit_begin(
        scene->world, SIZED(ashlar_edit_options, .flags = ASHLAR_EDIT_SKIP_UNKNOWN), &edit));
    return edit;
}

static int32_t roll(mixed *scene, int32_t low, int32_t high) {
    return random_int(&scene->random, low, high);
}

static ashlar_box random_box_in(mixed *scene, const ashlar_box *within, int32_t longest) {
    ashlar_box box;
    for (int axis = 0; axis < 3; axis++) {
        const int32_t more = roll(scene, 0, longest - 1);
        box.min[axis] = roll(scene, within->min[axis], within->max[axis] - more);
        box.max[axis] = box.min[axis] + more;
    }
    return box;
}

ashlar_box mixed_random_box(mixed *scene, int32_t longest) {
    return random_box_in(scene, &scene->cells, longest);
}

/* One more than are defined. */
static ashlar_material_id random_material(mixed *scene) {
    return roll(scene, 0, 2) ? roll(scene, 1, MIXED_MATERIALS + 1) : ASHLAR_AIR;
}

static void write_noise(mixed *scene, ashlar_edit *edit, const ashlar_box *box,
                        int32_t max_material) {
    ashlar_material_id noise[ASHLAR_CHUNK_CELLS];
    for (size_t i = 0; i < COUNT_OF(noise); i++)
        noise[i] =
            roll(scene, 0, max_material > 100 ? 1 : 7) ? ASHLAR_AIR : roll(scene, 1, max_material);
    assert_ok(ashlar_edit_write_cells(edit, box, noise, NULL));
}

void mixed_change_cells(mixed *scene, ashlar_edit *edit) {
    const int32_t kind = roll(scene, 0, 39);
    const ashlar_box chunks = random_box_in(scene, &scene->chunks, kind == 1 ? 2 : 1);
    const ashlar_box box =
        kind < 4 ? cells_of(&chunks) : mixed_random_box(scene, kind < 20 ? 2 : 16);
    if (kind == 0) {
        write_noise(scene, edit, &box, roll(scene, 0, 1) ? 300 : ASHLAR_LAST_MATERIAL);
    } else if (kind >= 28) {
        write_noise(scene, edit, &box, MIXED_MATERIALS);
    } else {
        assert_ok(ashlar_edit_fill_box(edit, &box, random_material(scene)));
    }
}

void mixed_change_extras(mixed *scene, ashlar_edit *edit) {
    const ashlar_box chunk = random_box_in(scene, &scene->chunks, 1);
    uint8_t bytes[512];
    for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = (uint8_t)random_bits(&scene->random);
    const int32_t kind = roll(scene, 0, 3);
    const ashlar_channel channel = roll(scene, 0, 1);
    if (kind == 0) {
        assert_ok(
            ashlar_edit_set_game_bytes(edit, chunk.min, bytes, 7 * (size_t)roll(scene, 0, 3)));
    } else if (kind == 1) {
        const ashlar_box box = mixed_random_box(scene, 8);
        assert_ok(ashlar_edit_write_channel(edit, &box, channel, bytes, NULL));
    } else {
        const ashlar_box box = cells_of(&chunk);
        if (kind == 2) bytes[0] = 0;
        assert_ok(ashlar_edit_write_channel(edit, &box, channel, bytes, (const int64_t[3]){0}));
    }
}

static void define_material(mixed *scene, ashlar_edit *edit, ashlar_material_id id) {
    ashlar_material material = {.struct_size = sizeof material};
    if (roll(scene, 0, 7) != 0) {
        (void)snprintf(material.name, sizeof material.name, "kind %d.%d", id, roll(scene, 0, 9));
        material.pass = roll(scene, 0, 1) ? ASHLAR_PASS_OPAQUE : roll(scene, 0, ASHLAR_PASS_NONE);
        material.layers = roll(scene, 0, 3) ? 0 : roll(scene, 0, 1) ? 0x101 : ASHLAR_LAYER_NONE;
        material.textures[roll(scene, 0, 5)] = (uint32_t)random_bits(&scene->random);
        material.color[roll(scene, 0, 3)] = roll(scene, 1, 255);
        material.cull_group = roll(scene, 0, 2);
        material.nav_flags = roll(scene, 0, 3);
        material.nav_cost = (float)roll(scene, 0, 8) / 4;
        material.flags = roll(scene, 0, 7) == 0;
        material.box_count = roll(scene, 0, 1) ? 0 : roll(scene, 1, 3);
    }
    for (uint32_t i = 0; i < material.box_count; i++) {
        const bool whole = roll(scene, 0, 5) == 0;
        for (int axis = 0; axis < 3; axis++) {
            const int32_t low = whole ? 0 : roll(scene, 0, 2);
            material.boxes[i].min[axis] = 4 * low;
            material.boxes[i].max[axis] = whole ? 16 : 4 * roll(scene, low + 1, 4);
        }
    }
    assert_ok(ashlar_edit_set_material(edit, id, &material));
}

void mixed_change_material(mixed *scene, ashlar_edit *edit) {
    define_material(scene, edit, roll(scene, 1, MIXED_MATERIALS));
}

void mixed_change_what_is_known(mixed *scene, ashlar_edit *edit) {
    const int32_t kind = roll(scene, 0, 15);
    ashlar_box chunks = random_box_in(scene, &scene->chunks, kind < 5 ? 1 : MIXED_CHUNKS);
    if (kind < 5) {
        assert_ok(ashlar_edit_unload(edit, &chunks));
    } else if (kind < 13) {
        assert_ok(ashlar_edit_load_box(edit, &chunks, roll(scene, 0, 1) * random_material(scene)));
    } else {
        assert_ok(ashlar_edit_clear_backgrounds(edit));
        if (roll(scene, 0, 1)) assert_ok(ashlar_edit_add_background(edit, NULL, ASHLAR_AIR));
        chunks.min[1] = -ASHLAR_CHUNK_LIMIT;
        if (kind > 13) assert_ok(ashlar_edit_add_background(edit, &chunks, random_material(scene)));
    }
}

static ashlar_overlay random_overlay(mixed *scene) {
    ashlar_overlay overlay = {.struct_size = sizeof overlay,
                              .kind = roll(scene, ASHLAR_OVERLAY_CELLS, ASHLAR_OVERLAY_OBJECT)};
    overlay.user = random_bits(&scene->random);
    overlay.flags = roll(scene, 0, 4) == 0;
    overlay.material = random_material(scene);
    const ashlar_box box = mixed_random_box(scene, 14);
    if (overlay.kind == ASHLAR_OVERLAY_CELLS) {
        overlay.cells = box;
        overlay.door_keys = roll(scene, 0, 2);
        return overlay;
    }
    overlay.material += overlay.material == ASHLAR_AIR;
    for (int axis = 0; axis < 3; axis++) {
        overlay.min[axis] = (box.min[axis] + roll(scene, 0, 2) / 5.0) * scene->cell_size;
        overlay.max[axis] = (box.max[axis] + roll(scene, 2, 4) / 4.0) * scene->cell_size;
    }
    return overlay;
}

static size_t list_overlays(const ashlar_snapshot *snapshot, ashlar_overlay_id *out_ids) {
    size_t count;
    assert_ok(ashlar_snapshot_list_overlays(snapshot, NULL, out_ids, MAX_OVERLAYS, &count));
    return count;
}

void mixed_change_overlay(mixed *scene, ashlar_edit *edit) {
    ashlar_overlay_id ids[MAX_OVERLAYS];
    ashlar_snapshot *snapshot = take_snapshot(scene->world);
    const size_t count = list_overlays(snapshot, ids);
    ashlar_snapshot_release(snapshot);
    const ashlar_overlay overlay = random_overlay(scene);
    const size_t chosen = roll(scene, 0, MIXED_OVERLAYS - 1);
    if (chosen >= count) {
        assert_ok(ashlar_edit_add_overlay(edit, &overlay, ids));
    } else if (roll(scene, 0, 2)) {
        assert_ok(ashlar_edit_set_overlay(edit, ids[chosen], &overlay));
    } else {
        assert_ok(ashlar_edit_remove_overlay(edit, ids[chosen]));
    }
}

void mixed_furnish(mixed *scene, int changes) {
    ashlar_edit *edit = mixed_edit(scene);
    for (int id = 1; id <= MIXED_MATERIALS; id++) define_material(scene, edit, id);
    if (roll(scene, 0, 1)) assert_ok(ashlar_edit_add_background(edit, NULL, ASHLAR_AIR));
    if (roll(scene, 0, 3)) assert_ok(ashlar_edit_load_box(edit, &scene->chunks, ASHLAR_AIR));
    commit_edit(edit);
    for (int i = 0; i < changes; i++) {
        edit = mixed_edit(scene);
        if (i % 4 == 0) mixed_change_what_is_known(scene, edit);
        mixed_change_cells(scene, edit);
        mixed_change_extras(scene, edit);
        mixed_change_overlay(scene, edit);
        commit_edit(edit);
    }
}

void mixed_change(mixed *scene) {
    ashlar_edit *edit = mixed_edit(scene);
    for (int32_t left = roll(scene, 0, 2); left > 0; left--) mixed_change_cells(scene, edit);
    if (roll(scene, 0, 3) == 0) mixed_change_extras(scene, edit);
    if (roll(scene, 0, 3) == 0) mixed_change_overlay(scene, edit);
    if (roll(scene, 0, 3) == 0) mixed_change_what_is_known(scene, edit);
    if (roll(scene, 0, 15) == 0) mixed_change_material(scene, edit);
    commit_edit(edit);
}

typedef struct chunk_reading {
    ashlar_material_id cells[ASHLAR_CHUNK_CELLS];
    uint8_t channels[2][ASHLAR_CHUNK_CELLS];
    const void *game_bytes;
    size_t game_byte_count;
} chunk_reading;

static void read_chunk(const ashlar_snapshot *snapshot, const int32_t chunk[3],
                       chunk_reading *out) {
    const ashlar_box cells =
        cells_of(BOX(chunk[0], chunk[1], chunk[2], chunk[0], chunk[1], chunk[2]));
    assert_ok(ashlar_snapshot_read_cells(snapshot, &cells, out->cells, NULL));
    for (ashlar_channel channel = 0; channel < 2; channel++)
        assert_ok(
            ashlar_snapshot_read_channel(snapshot, &cells, channel, out->channels[channel], NULL));
    (void)ashlar_snapshot_get_game_bytes(snapshot, chunk, &out->game_bytes, &out->game_byte_count);
}

void assert_same_chunks(const ashlar_snapshot *a, const ashlar_snapshot *b,
                        const ashlar_box *chunks) {
    EACH_POINT (chunk, chunks) {
        chunk_reading read[2];
        read_chunk(a, chunk, &read[0]);
        read_chunk(b, chunk, &read[1]);
        assert_true(memcmp(read[0].cells, read[1].cells, sizeof read[0].cells) == 0);
        assert_true(memcmp(read[0].channels, read[1].channels, sizeof read[0].channels) == 0);
        assert_int_equal(read[0].game_byte_count, read[1].game_byte_count);
        assert_memory_equal(read[0].game_bytes, read[1].game_bytes, read[0].game_byte_count);
    }
}

void assert_same_overlays(const ashlar_snapshot *a, const ashlar_snapshot *b) {
    ashlar_overlay_id ids[MAX_OVERLAYS];
    const size_t count = list_overlays(a, ids);
    assert_int_equal(list_overlays(b, ids), count);
    for (size_t i = 0; i < count; i++) {
        ashlar_overlay read[2] = {{.struct_size = sizeof read[0]}, {.struct_size = sizeof read[0]}};
        assert_ok(ashlar_snapshot_get_overlay(a, ids[i], &read[0]));
        assert_ok(ashlar_snapshot_get_overlay(b, ids[i], &read[1]));
        assert_memory_equal(&read[0], &read[1], sizeof read[0]);
    }
}

void assert_same_worlds(const ashlar_snapshot *a, const ashlar_snapshot *b,
                        const ashlar_box *chunks) {
    assert_same_chunks(a, b, chunks);
    assert_same_overlays(a, b);
    for (int id = 0; id <= MIXED_MATERIALS + 1; id++) {
        ashlar_material read[2] = {{.struct_size = sizeof read[0]},
                                   {.struct_size = sizeof read[0]}};
        assert_ok(ashlar_snapshot_get_material(a, id, &read[0]));
        assert_ok(ashlar_snapshot_get_material(b, id, &read[1]));
        assert_memory_equal(&read[0], &read[1], sizeof read[0]);
    }
    for (uint32_t i = 0; i < ASHLAR_MAX_BACKGROUNDS; i++) {
        ashlar_box boxes[2] = {0};
        ashlar_material_id materials[2];
        (void)ashlar_snapshot_get_background(a, i, &boxes[0], &materials[0]);
        (void)ashlar_snapshot_get_background(b, i, &boxes[1], &materials[1]);
        assert_memory_equal(&boxes[0], &boxes[1], sizeof boxes[0]);
        assert_int_equal(materials[0], materials[1]);
    }
}
