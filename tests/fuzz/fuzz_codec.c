/* Chunk and state records, past the checksum too. What is accepted must survive another round. */
#include "fuzz/records.h"
#include "support/block_set.h"
#include "support/mixed.h"

static ashlar_world *new_small_world(void) {
    return new_world(
        SIZED(ashlar_world_options, .byte_budget = 4 << 20, .artifacts = ASHLAR_ARTIFACT_NONE));
}

static uint64_t hash_chunk(const ashlar_chunk *chunk) {
    uint64_t hash;
    REQUIRE(ashlar_chunk_hash(chunk, &hash) == ASHLAR_OK);
    return hash;
}

/* It must be just what its cells would have made, or equal content would have two hashes. */
static void check_form(ashlar_world *world, const ashlar_chunk *chunk) {
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_load_chunk(edit, AT(0, 0, 0), chunk);
    if (ashlar_edit_commit(edit, NULL, NULL) == ASHLAR_ERROR_MEMORY) return;
    ashlar_snapshot *snapshot = take_snapshot(world);
    const ashlar_box *all = BOX(0, 0, 0, 15, 15, 15);
    ashlar_material_id cells[ASHLAR_CHUNK_CELLS];
    uint8_t light[ASHLAR_CHUNK_CELLS];
    int8_t density[ASHLAR_CHUNK_CELLS];
    ashlar_chunk_content content = {sizeof content, 0, cells, light, density, NULL};
    size_t size;
    ashlar_snapshot_read_cells(snapshot, all, cells, NULL);
    ashlar_snapshot_read_channel(snapshot, all, ASHLAR_CHANNEL_LIGHT, light, NULL);
    ashlar_snapshot_read_channel(snapshot, all, ASHLAR_CHANNEL_DENSITY, density, NULL);
    ashlar_snapshot_get_game_bytes(snapshot, AT(0, 0, 0), &content.game_bytes, &size);
    content.game_byte_count = (uint32_t)size;
    ashlar_chunk *remade;
    const ashlar_status status = ashlar_chunk_create(world, &content, &remade);
    REQUIRE(status == ASHLAR_ERROR_MEMORY ||
            (status == ASHLAR_OK && hash_chunk(remade) == hash_chunk(chunk)));
    ashlar_chunk_release(remade);
    ashlar_snapshot_release(snapshot);
}

static void try_chunk(ashlar_world *world, ashlar_codec *codec, const void *record, size_t size) {
    ashlar_chunk *chunk;
    ashlar_error error;
    fuzz_check_status(ashlar_codec_decode_chunk(codec, record, size, &chunk, &error), &error);
    REQUIRE((chunk != NULL) == (error.status == ASHLAR_OK));
    if (!chunk) return;
    check_form(world, chunk);
    ashlar_chunk *again;
    REQUIRE(ashlar_codec_encode_chunk(codec, chunk, &record, &size) == ASHLAR_OK);
    const ashlar_status status = ashlar_codec_decode_chunk(codec, record, size, &again, NULL);
    REQUIRE(status == ASHLAR_ERROR_MEMORY ||
            (status == ASHLAR_OK && hash_chunk(again) == hash_chunk(chunk)));
    ashlar_chunk_release(again);
    ashlar_chunk_release(chunk);
}

/* Its names are among those of the seeds, at other ids, so that materials are renumbered. */
static ashlar_codec *resume(const void *record, size_t size, ashlar_world **out_world,
                            ashlar_error *error) {
    *out_world = new_small_world();
    set_material(*out_world, 1, SIZED(ashlar_material, .name = "stone"));
    set_material(*out_world, 9, SIZED(ashlar_material, .name = "dirt"));
    ashlar_codec *codec;
    const ashlar_status status = ashlar_codec_resume(*out_world, record, size, NULL, &codec, error);
    /* A state for another cell size or up axis is the caller's to mend. */
    if (status != ASHLAR_ERROR_ARGUMENT || !strstr(error->message, "cell size"))
        fuzz_check_status(status, error);
    REQUIRE((codec != NULL) == (status == ASHLAR_OK));
    return codec;
}

static void check_same_material(ashlar_snapshot *const sides[2], const ashlar_material_id ids[2]) {
    ashlar_material read[2] = {{.struct_size = sizeof read[0]}, {.struct_size = sizeof read[0]}};
    for (int i = 0; i < 2; i++) (void)ashlar_snapshot_get_material(sides[i], ids[i], &read[i]);
    REQUIRE(materials_match(&read[0], &read[1]));
}

/* Ids may differ between the two, but not what they stand for. */
static void check_same_state(ashlar_world *const worlds[2]) {
    ashlar_snapshot *const sides[2] = {take_snapshot(worlds[0]), take_snapshot(worlds[1])};
    for (uint32_t n = 0; n < ASHLAR_MAX_BACKGROUNDS; n++) {
        ashlar_box boxes[2] = {0};
        ashlar_material_id ids[2];
        ashlar_overlay overlays[2] = {{.struct_size = sizeof overlays[0]},
                                      {.struct_size = sizeof overlays[0]}};
        for (int i = 0; i < 2; i++) {
            (void)ashlar_snapshot_get_background(sides[i], n, &boxes[i], &ids[i]);
            REQUIRE(ashlar_snapshot_get_overlay(sides[i], n + 1, &overlays[i]) == ASHLAR_OK);
        }
        REQUIRE(memcmp(&boxes[0], &boxes[1], sizeof boxes[0]) == 0);
        REQUIRE(overlays[0].kind == overlays[1].kind && overlays[0].user == overlays[1].user);
        check_same_material(sides, ids);
        check_same_material(sides,
                            (ashlar_material_id[]){overlays[0].material, overlays[1].material});
    }
    for (int i = 0; i < 2; i++) ashlar_snapshot_release(sides[i]);
}

static void try_state(const void *record, size_t size) {
    ashlar_world *worlds[2] = {NULL, NULL};
    ashlar_error error;
    ashlar_codec *codec = resume(record, size, &worlds[0], &error);
    if (codec) {
        ashlar_snapshot *snapshot = take_snapshot(worlds[0]);
        REQUIRE(ashlar_codec_encode_state(codec, snapshot, &record, &size) == ASHLAR_OK);
        ashlar_snapshot_release(snapshot);
        ashlar_codec_destroy(resume(record, size, &worlds[1], &error));
        REQUIRE(error.status == ASHLAR_OK || error.status == ASHLAR_ERROR_MEMORY);
        if (error.status == ASHLAR_OK) check_same_state(worlds);
    }
    ashlar_codec_destroy(codec);
    for (int i = 0; i < 2; i++) ashlar_world_destroy(worlds[i]);
}

static void try_record(const uint8_t *record, size_t size) {
    if (size > 0 && record[0] != 'C') {
        try_state(record, size);
        return;
    }
    ashlar_world *world = new_small_world();
    ashlar_codec *codec;
    REQUIRE(ashlar_codec_create(world, NULL, &codec) == ASHLAR_OK);
    try_chunk(world, codec, record, size);
    ashlar_codec_destroy(codec);
    ashlar_world_destroy(world);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_record(try_record, data, size);
    return 0;
}

void fuzz_make_seeds(seed_sink *sink) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        mixed scene = mixed_begin(seed, AT(0, 0, 0), NULL);
        mixed_furnish(&scene, 40);
        if (seed % 2) set_material(scene.world, 1, SIZED(ashlar_material, .name = "dirt"));
        if (seed > 1) define_block_set(scene.world, 20);
        set_material(scene.world, 300, SIZED(ashlar_material, .name = "stone"));
        ashlar_snapshot *snapshot = take_snapshot(scene.world);
        ashlar_codec *codec;
        const void *record;
        size_t size;
        assert_ok(ashlar_codec_create(scene.world, NULL, &codec));
        EACH_POINT (at, BOX(0, 0, 1, 2, 2, 1)) {
            ashlar_chunk *chunk;
            assert_ok(ashlar_snapshot_take_chunk(snapshot, at, &chunk));
            if (ashlar_codec_encode_chunk(codec, chunk, &record, &size) == ASHLAR_OK)
                fuzz_seed_record(sink, record, size);
            ashlar_chunk_release(chunk);
        }
        assert_ok(ashlar_codec_encode_state(codec, snapshot, &record, &size));
        fuzz_seed_record(sink, record, size);
        ashlar_codec_destroy(codec);
        ashlar_snapshot_release(snapshot);
        ashlar_world_destroy(scene.world);
    }
}
