/* Opening frozen images, past the checksum too. In any that opens, the fast cast must agree with
 * the exact one, and a hit with the cell that it names. */
#include "base/xxh64.h"
#include "fuzz/fuzz.h"
#include "support/mixed.h"

enum { CHECKSUM_AT = 16, WORDS_AT = 24 };

static void reseal(uint8_t *image, size_t size) {
    uint32_t words;
    if (size < WORDS_AT + sizeof words) return;
    memcpy(&words, image + WORDS_AT, sizeof words);
    if (words > size / 4 || words < WORDS_AT / 4) return;
    const uint64_t checksum = ashlari_xxh64(image + WORDS_AT, (size_t)4 * words - WORDS_AT, 0);
    memcpy(image + CHECKSUM_AT, &checksum, sizeof checksum);
}

static void read_cell(const ashlar_frozen *frozen, const int32_t cell[3]) {
    ashlar_material_id id;
    ashlar_material material = {.struct_size = sizeof material};
    REQUIRE(ashlar_frozen_get_cell(frozen, cell, &id) == ASHLAR_OK);
    REQUIRE(id == ASHLAR_UNKNOWN || ashlar_frozen_get_material(frozen, id, &material) == ASHLAR_OK);
    uint8_t value;
    for (ashlar_channel channel = 0; channel < 2; channel++)
        REQUIRE(ashlar_frozen_get_channel(frozen, cell, channel, &value) == ASHLAR_OK);
    const void *bytes;
    size_t size;
    const ashlar_status status = ashlar_frozen_get_game_bytes(
        frozen, AT(cell[0] >> 4, cell[1] >> 4, cell[2] >> 4), &bytes, &size);
    REQUIRE((status == ASHLAR_OK) == (id != ASHLAR_UNKNOWN));
    free(fuzz_copy(bytes, size));
}

static void cast(const ashlar_frozen *frozen, const int32_t cell[3], double cell_size,
                 test_random *random) {
    ashlar_ray ray = {.end = 20};
    const double parts = random_int(random, 0, 1) ? 2 : 1021;
    for (int axis = 0; axis < 3; axis++) {
        ray.origin[axis] = (cell[axis] + random_int(random, 0, (int32_t)parts) / parts) * cell_size;
        ray.direction[axis] =
            random_int(random, -(int32_t)parts, (int32_t)parts) / parts * cell_size;
    }
    ashlar_ray_options options = {.struct_size = sizeof options};
    options.contact = random_int(random, 0, ASHLAR_CONTACT_SUPERCOVER);
    options.plane = random_int(random, 0, options.contact == ASHLAR_CONTACT_INTERIOR ? 3 : 2);
    options.ends = random_int(random, 0, 3);
    options.flags = random_int(random, 0, 1);
    ashlar_ray_hit hits[2];
    ashlar_cast exact;
    const ashlar_status status = ashlar_frozen_cast_ray(frozen, &ray, &options, &hits[0]);
    REQUIRE(ashlar_cast_begin_frozen(&exact, frozen, &ray, &options) == status);
    REQUIRE(ashlar_cast_next(&exact, &hits[1]) == status);
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-*): equal bits are meant. */
    REQUIRE(memcmp(&hits[0], &hits[1], sizeof hits[0]) == 0);
    if (hits[0].outcome != ASHLAR_OUTCOME_HIT || hits[0].overlay) return;
    ashlar_material_id material;
    REQUIRE(ashlar_frozen_get_cell(frozen, hits[0].cell, &material) == ASHLAR_OK);
    REQUIRE(material == hits[0].material);
}

static void query(const ashlar_frozen *frozen, uint64_t seed) {
    ashlar_frozen_info info = {.struct_size = sizeof info};
    REQUIRE(ashlar_frozen_get_info(frozen, &info) == ASHLAR_OK);
    test_random random = {seed};
    for (int i = 0; i < 12; i++) {
        int32_t cell[3];
        for (int axis = 0; axis < 3; axis++) {
            const int32_t inward = random_int(&random, -2, 24);
            cell[axis] = i % 2 ? info.cells.min[axis] + inward : info.cells.max[axis] - inward;
            if (cell[axis] < -ASHLAR_CELL_LIMIT || cell[axis] >= ASHLAR_CELL_LIMIT) cell[axis] = 0;
        }
        read_cell(frozen, cell);
        cast(frozen, cell, info.cell_size, &random);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *image = fuzz_copy(data, size);
    for (int sealed = 0; sealed < 2; sealed++) {
        ashlar_frozen *frozen;
        ashlar_error error;
        const uint64_t seed = ashlari_xxh64(image, size, 0);
        const ashlar_status status = ashlar_frozen_open(
            image, size, SIZED(ashlar_frozen_options, .simd = seed % 2), &frozen, &error);
        fuzz_check_status(status, &error);
        if (frozen) query(frozen, seed);
        ashlar_frozen_close(frozen);
        reseal(image, size);
    }
    free(image);
    return 0;
}

void fuzz_make_seeds(seed_sink *sink) {
    static uint64_t image[8192];
    for (uint64_t seed = 0; seed < 24; seed++) {
        const int32_t corner =
            seed % 8 == 7 ? ASHLAR_CHUNK_LIMIT - MIXED_CHUNKS : (int32_t)seed % 5 - 1;
        mixed scene = mixed_begin(seed, AT(corner, corner, -1), NULL);
        mixed_furnish(&scene, seed < 8 ? (int)seed / 2 : 40);
        if (seed % 4 == 3) load_air(scene.world, BOX(0, 0, 16, 3, 3, 19));
        ashlar_snapshot *snapshot = take_snapshot(scene.world);
        /* One busy chunk makes a small seed. */
        const ashlar_box *middle = BOX(corner + 1, corner + 1, 0, corner + 1, corner + 1, 0);
        size_t size;
        if (ashlar_snapshot_freeze(snapshot,
                                   SIZED(ashlar_freeze_options, .flags = seed % 3 ? 3 : 0,
                                         .chunks = seed < 8 ? NULL : middle),
                                   image, sizeof image, &size, NULL) == ASHLAR_OK)
            sink(image, size);
        ashlar_snapshot_release(snapshot);
        ashlar_world_destroy(scene.world);
    }
}
