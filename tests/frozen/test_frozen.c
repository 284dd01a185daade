/* A frozen image answers as its snapshot does, to the bit. */
#include "frozen/image.h"
#include "ray/reference.h"
#include "support/mixed.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Near the origin, at each end of the range, and with a far cell that makes the tree deep. */
static mixed make_scene(uint64_t seed) {
    static const int32_t corners[][3] = {
        {-1, -1, -1}, {2, -7, 63}, {-1, -2, 0}, {ASHLAR_CHUNK_LIMIT - 3, -ASHLAR_CHUNK_LIMIT, 0}};
    mixed scene = mixed_begin(seed, corners[seed % 4],
                              SIZED(ashlar_world_options, .cell_size = seed % 3 ? 1 : 0.3));
    mixed_furnish(&scene, 20);
    if (seed % 5 >= 3) {
        const int32_t far = seed % 5 == 3 ? 3000 : -ASHLAR_CHUNK_LIMIT;
        ashlar_edit *edit = begin_edit(scene.world);
        ashlar_edit_load_box(edit, BOX(far, 0, 0, far + 7, 7, 7), 1);
        commit_edit(edit);
    }
    return scene;
}

static bool holds(const ashlar_box *box, const int32_t at[3]) {
    bool inside = true;
    for (int axis = 0; axis < 3; axis++)
        inside &= at[axis] >= box->min[axis] && at[axis] <= box->max[axis];
    return inside;
}

static void random_cell(mixed *scene, int32_t out_cell[3]) {
    const int32_t margin = random_int(&scene->random, 0, 7) ? 0 : 70;
    for (int axis = 0; axis < 3; axis++) {
        const int32_t place = random_int(&scene->random, scene->cells.min[axis] - margin,
                                         scene->cells.max[axis] + margin);
        out_cell[axis] = place < -ASHLAR_CELL_LIMIT || place >= ASHLAR_CELL_LIMIT ? 0 : place;
    }
}

static void check_cell(const ashlar_snapshot *snapshot, const image *made, const int32_t cell[3]) {
    ashlar_material_id material;
    assert_ok(ashlar_frozen_get_cell(made->frozen, cell, &material));
    assert_int_equal(material, cell_in(snapshot, cell));
    assert_int_equal(material, shader_material(made->words, cell));
    assert_true(material == ASHLAR_AIR || shader_is_occupied(made->words, cell));
    const ashlar_box single = {{cell[0], cell[1], cell[2]}, {cell[0], cell[1], cell[2]}};
    for (ashlar_channel channel = 0; channel < 2; channel++) {
        uint8_t values[2];
        assert_ok(ashlar_snapshot_read_channel(snapshot, &single, channel, &values[0], NULL));
        assert_ok(ashlar_frozen_get_channel(made->frozen, cell, channel, &values[1]));
        assert_int_equal(values[0], values[1]);
        assert_int_equal(values[0], shader_channel(made->words, cell, channel));
    }
}

static void check_reads(mixed *scene, const ashlar_snapshot *snapshot, const image *made) {
    enum { CELLS = 2000 };
    int32_t cells[CELLS][3];
    ashlar_material_id materials[2][CELLS];
    for (int i = 0; i < CELLS; i++) {
        random_cell(scene, cells[i]);
        check_cell(snapshot, made, cells[i]);
    }
    assert_ok(
        ashlar_snapshot_get_cell_batch(snapshot, (const int32_t *)cells, CELLS, materials[0]));
    assert_ok(
        ashlar_frozen_get_cell_batch(made->frozen, (const int32_t *)cells, CELLS, materials[1]));
    assert_memory_equal(materials[0], materials[1], sizeof materials[0]);
    EACH_POINT (chunk, &scene->chunks) {
        const void *bytes[2];
        size_t sizes[2];
        assert_int_equal(ashlar_snapshot_get_game_bytes(snapshot, chunk, &bytes[0], &sizes[0]),
                         ashlar_frozen_get_game_bytes(made->frozen, chunk, &bytes[1], &sizes[1]));
        assert_int_equal(sizes[0], sizes[1]);
        assert_memory_equal(bytes[0], bytes[1], sizes[0]);
    }
    for (int id = 0; id < 40; id++) {
        ashlar_material read[2] = {{.struct_size = sizeof read[0]},
                                   {.struct_size = sizeof read[0]}};
        const ashlar_material_id asked = id < 38 ? id : ASHLAR_LAST_MATERIAL - id % 2;
        assert_ok(ashlar_snapshot_get_material(snapshot, asked, &read[0]));
        assert_ok(ashlar_frozen_get_material(made->frozen, asked, &read[1]));
        assert_memory_equal(&read[0], &read[1], sizeof read[0]);
    }
}

TEST(cells_channels_and_materials_read_the_same) {
    for (uint64_t seed = 0; seed < 30; seed++) {
        mixed scene = make_scene(seed);
        if (seed == 7)
            set_material(scene.world, ASHLAR_LAST_MATERIAL, SIZED(ashlar_material, .name = "last"));
        ashlar_snapshot *snapshot = take_snapshot(scene.world);
        image made = image_create(snapshot, NULL, ASHLAR_SIMD_BEST);
        check_reads(&scene, snapshot, &made);
        image_destroy(&made);
        ashlar_snapshot_release(snapshot);
        ashlar_world_destroy(scene.world);
    }
}

static ashlar_ray random_query(mixed *scene, ashlar_overlay_id ignored[2],
                               ashlar_ray_options *out_options) {
    test_random *random = &scene->random;
    int32_t center[3];
    random_cell(scene, center);
    test_ray query = random_ray(random, AT(0, 0, 0));
    for (int axis = 0; axis < 3; axis++) {
        query.ray.origin[axis] = (query.ray.origin[axis] + center[axis]) * scene->cell_size;
        query.ray.direction[axis] *= scene->cell_size;
    }
    query.ray.end = random_int(random, 0, 2) ? 4 * query.ray.end : INFINITY;
    *out_options = (ashlar_ray_options){.struct_size = sizeof *out_options,
                                        .contact = query.contact,
                                        .plane = query.plane,
                                        .ends = query.ends};
    if (query.contact == ASHLAR_CONTACT_INTERIOR && random_int(random, 0, 1))
        out_options->plane = ASHLAR_PLANE_BETWEEN;
    out_options->layers = random_int(random, 0, 1) ? 0 : 1U << random_int(random, 0, 3);
    out_options->flags = random_int(random, 0, 1);
    out_options->visit_budget = random_int(random, 0, 3) ? 0 : random_int(random, 1, 12);
    for (int i = 0; i < 2; i++) ignored[i] = random_int(random, 1, 12);
    out_options->ignored = ignored;
    out_options->ignored_count = random_int(random, 0, 2);
    return query.ray;
}

typedef struct tally {
    size_t outcomes[ASHLAR_OUTCOME_OVERLAP];
    size_t overlays;
    size_t later_boxes;
    size_t provisional;
} tally;

static void compare_hits(ashlar_ray_hit *live, const ashlar_ray_hit *frozen, tally *seen) {
    live->version = 0;
    assert_memory_equal(live, frozen, sizeof *live);
    seen->outcomes[live->outcome]++;
    seen->overlays += live->overlay != 0;
    seen->later_boxes += live->box != 0;
    seen->provisional += (live->flags & ASHLAR_HIT_PROVISIONAL) != 0;
}

static void check_ray(mixed *scene, const ashlar_snapshot *snapshot, const ashlar_frozen *frozen,
                      tally *seen) {
    ashlar_overlay_id ignored[2];
    ashlar_ray_options options;
    const ashlar_ray ray = random_query(scene, ignored, &options);
    ashlar_ray_hit hits[2];
    const ashlar_status status = ashlar_snapshot_cast_ray(snapshot, &ray, &options, &hits[0]);
    assert_int_equal(ashlar_frozen_cast_ray(frozen, &ray, &options, &hits[1]), status);
    compare_hits(&hits[0], &hits[1], seen);
    if (status != ASHLAR_OK || random_int(&scene->random, 0, 3)) return;

    ashlar_cast casts[2];
    assert_ok(ashlar_cast_begin(&casts[0], snapshot, &ray, &options));
    assert_ok(ashlar_cast_begin_frozen(&casts[1], frozen, &ray, &options));
    for (int step = 0; step < 6; step++) {
        for (int i = 0; i < 2; i++) assert_ok(ashlar_cast_next(&casts[i], &hits[i]));
        compare_hits(&hits[0], &hits[1], seen);
    }
}

static void check_batches(mixed *scene, const ashlar_snapshot *snapshot,
                          const ashlar_frozen *frozen, tally *seen) {
    enum { COUNT = 100 };
    ashlar_ray rays[COUNT];
    double points[2][3 * COUNT];
    for (int i = 0; i < COUNT; i++) {
        ashlar_overlay_id ignored[2];
        ashlar_ray_options unused;
        rays[i] = random_query(scene, ignored, &unused);
        for (int axis = 0; axis < 3; axis++) {
            points[0][3 * i + axis] = rays[i].origin[axis];
            points[1][3 * i + axis] = rays[i].origin[axis] + 7 * rays[i].direction[axis];
        }
    }
    ashlar_ray_hit hits[2][COUNT];
    assert_int_equal(ashlar_snapshot_cast_ray_batch(snapshot, rays, COUNT, NULL, hits[0]),
                     ashlar_frozen_cast_ray_batch(frozen, rays, COUNT, NULL, hits[1]));
    for (int i = 0; i < COUNT; i++) compare_hits(&hits[0][i], &hits[1][i], seen);
    ashlar_sight sights[2][COUNT];
    assert_int_equal(
        ashlar_snapshot_check_sight_batch(snapshot, points[0], points[1], COUNT, NULL, sights[0]),
        ashlar_frozen_check_sight_batch(frozen, points[0], points[1], COUNT, NULL, sights[1]));
    assert_memory_equal(sights[0], sights[1], sizeof sights[0]);
    ashlar_sight alone;
    ashlar_frozen_check_sight(frozen, points[0], points[1], NULL, &alone);
    assert_memory_equal(&alone, &sights[0][0], sizeof alone);
}

TEST(rays_agree_under_every_policy) {
    ashlar_simd simds[3];
    const size_t simd_count = available_simds(simds);
    tally seen = {0};
    for (uint64_t seed = 0; seed < 60; seed++) {
        mixed scene = make_scene(seed);
        ashlar_snapshot *snapshot = take_snapshot(scene.world);
        image made = image_create(snapshot, NULL, simds[seed / 3 % simd_count]);
        for (int i = 0; i < 800; i++) check_ray(&scene, snapshot, made.frozen, &seen);
        check_batches(&scene, snapshot, made.frozen, &seen);
        image_destroy(&made);
        ashlar_snapshot_release(snapshot);
        ashlar_world_destroy(scene.world);
    }
    for (size_t i = 0; i < COUNT_OF(seen.outcomes); i++) assert_true(seen.outcomes[i] > 100);
    assert_true(seen.overlays > 500 && seen.later_boxes > 200 && seen.provisional > 500);
}

TEST(a_box_of_chunks_is_frozen_alone) {
    for (uint64_t seed = 0; seed < 20; seed++) {
        mixed scene = make_scene(seed);
        ashlar_box chunks = scene.chunks;
        chunks.min[seed % 3]++;
        chunks.max[seed % 2]--;
        chunks.max[2] += seed % 2 ? 100000 : 0;
        ashlar_snapshot *snapshot = take_snapshot(scene.world);
        image made = image_create(snapshot, SIZED(ashlar_freeze_options, .chunks = &chunks), 0);
        for (int i = 0; i < 500; i++) {
            int32_t cell[3];
            random_cell(&scene, cell);
            if (holds(&chunks, AT(cell[0] >> 4, cell[1] >> 4, cell[2] >> 4))) {
                check_cell(snapshot, &made, cell);
            } else {
                assert_int_equal(shader_material(made.words, cell), ASHLAR_UNKNOWN);
            }
        }
        image_destroy(&made);
        ashlar_snapshot_release(snapshot);
        ashlar_world_destroy(scene.world);
    }
}

TEST(channels_and_game_bytes_can_be_left_out) {
    ashlar_world *world =
        new_air_world(SIZED(ashlar_world_options, .up = ASHLAR_UP_Z, .cell_size = 2));
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_set_cell(edit, AT(5, 0, -1), 3);
    for (ashlar_channel channel = 0; channel < 2; channel++)
        ashlar_edit_write_channel(edit, BOX(5, 0, -1, 5, 0, -1), channel, "\x09", NULL);
    ashlar_edit_set_game_bytes(edit, AT(0, 0, -1), "chest", 5);
    commit_edit(edit);
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_world_destroy(world);
    for (uint32_t flags = 0; flags < 8; flags++) {
        image made = image_create(snapshot, SIZED(ashlar_freeze_options, .flags = flags), 0);
        const void *bytes;
        size_t size;
        assert_ok(ashlar_frozen_get_game_bytes(made.frozen, AT(0, 0, -1), &bytes, &size));
        assert_int_equal(size, flags & ASHLAR_FREEZE_NO_GAME_BYTES ? 0 : 5);
        assert_int_equal(shader_channel(made.words, AT(5, 0, -1), ASHLAR_CHANNEL_LIGHT),
                         flags & ASHLAR_FREEZE_NO_LIGHT ? 0 : 9);
        assert_int_equal(shader_channel(made.words, AT(5, 0, -1), ASHLAR_CHANNEL_DENSITY),
                         flags & ASHLAR_FREEZE_NO_DENSITY ? 0 : 9);
        ashlar_frozen_info info = {.struct_size = sizeof info};
        assert_ok(ashlar_frozen_get_info(made.frozen, &info));
        const ashlar_frozen_info expected = {
            sizeof info, ASHLAR_UP_Z, 2, made.size, {{4, 0, -4}, {7, 3, -1}}, 1, 1};
        assert_memory_equal(&info, &expected, sizeof info);
        image_destroy(&made);
    }
    ashlar_snapshot_release(snapshot);
}

TEST(an_empty_world_freezes_as_unknown_or_as_air) {
    for (int air = 0; air < 2; air++) {
        ashlar_world *world = air ? new_air_world(NULL) : new_world(NULL);
        ashlar_snapshot *snapshot = take_snapshot(world);
        image made = image_create(snapshot, NULL, 0);
        check_cell(snapshot, &made, AT(3, -4, 5));
        ashlar_ray_hit hit;
        assert_ok(ashlar_frozen_cast_ray(
            made.frozen, &(ashlar_ray){{0.5, 0.5, 0.5}, {1, 2, 3}, INFINITY}, NULL, &hit));
        assert_int_equal(hit.outcome, air ? ASHLAR_OUTCOME_MISS : ASHLAR_OUTCOME_UNKNOWN);
        image_destroy(&made);
        ashlar_snapshot_release(snapshot);
        ashlar_world_destroy(world);
    }
}

TEST(every_byte_is_written_and_none_depends_on_an_address) {
    mixed scenes[2] = {make_scene(1), make_scene(1)};
    uint8_t *buffers[2];
    size_t sizes[2];
    for (int i = 0; i < 2; i++) {
        ashlar_snapshot *snapshot = take_snapshot(scenes[i].world);
        assert_ok(ashlar_snapshot_freeze(snapshot, NULL, NULL, 0, &sizes[i], NULL));
        buffers[i] = malloc(sizes[i] + 8);
        memset(buffers[i], i ? 0xFF : 0, sizes[i] + 8);
        assert_ok(
            ashlar_snapshot_freeze(snapshot, NULL, buffers[i], sizes[i] + 8, &sizes[i], NULL));
        assert_int_equal(buffers[i][sizes[i]], i ? 0xFF : 0);
        ashlar_snapshot_release(snapshot);
    }
    assert_int_equal(sizes[0], sizes[1]);
    assert_memory_equal(buffers[0], buffers[1], sizes[0]);
    for (int i = 0; i < 2; i++) {
        free(buffers[i]);
        ashlar_world_destroy(scenes[i].world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cells_channels_and_materials_read_the_same),
        cmocka_unit_test(rays_agree_under_every_policy),
        cmocka_unit_test(a_box_of_chunks_is_frozen_alone),
        cmocka_unit_test(channels_and_game_bytes_can_be_left_out),
        cmocka_unit_test(an_empty_world_freezes_as_unknown_or_as_air),
        cmocka_unit_test(every_byte_is_written_and_none_depends_on_an_address),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
