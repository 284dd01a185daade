/* Long rays through sparse worlds. Skipping, the fast paths and batches change no answer. */
#include "support/support.h"

#include <fenv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WATER = 2, RAY_COUNT = 700, TARGET_COUNT = 300 };

static uint64_t first_seed;

typedef struct scene {
    ashlar_snapshot *snapshot;
    double cell_size;
    int32_t reach;
    int32_t targets[TARGET_COUNT][3];
} scene;

static void add_space(ashlar_edit *edit, int kind, int32_t chunks) {
    if (kind % 3 != 2) ashlar_edit_add_background(edit, NULL, ASHLAR_AIR);
    if (kind % 3 == 1)
        ashlar_edit_add_background(edit, BOX(-99999, -99999, -99999, 99999, -chunks, 99999), 1);
    /* In some scenes, the air is only a background. */
    if (kind % 3 == 2 || kind % 4 < 2)
        ashlar_edit_load_box(edit,
                             BOX(-2 * chunks, -2 * chunks, -2 * chunks, 2 * chunks - 1,
                                 2 * chunks - 1, 2 * chunks - 1),
                             ASHLAR_AIR);
    /* Far content makes the tree deeper: a little, past the child cull's reach, and to the full. */
    const int32_t far = (const int32_t[]){0, 0, 5000, 1 << 19, ASHLAR_CHUNK_LIMIT - 1}[kind % 5];
    if (far) ashlar_edit_unload(edit, BOX(far, 0, 0, far, 0, 0));
    if (far) ashlar_edit_load_box(edit, BOX(far, 0, 0, far, 0, 0), 1);
    if (far) ashlar_edit_load_box(edit, BOX(-far, 0, 0, -far, 0, 0), 1);
}

static void build_scene(scene *out, test_random *random, int kind, ashlar_simd simd,
                        int32_t reach) {
    out->cell_size = kind % 4 == 3 ? 0.3 : 1;
    out->reach = reach;
    ashlar_world *world =
        new_world(SIZED(ashlar_world_options, .simd = simd, .cell_size = out->cell_size));
    ashlar_edit *edit;
    assert_ok(ashlar_edit_begin(
        world, SIZED(ashlar_edit_options, .flags = ASHLAR_EDIT_SKIP_UNKNOWN), &edit));
    ashlar_edit_set_material(edit, WATER, SIZED(ashlar_material, .pass = ASHLAR_PASS_LIQUID));
    add_space(edit, kind, reach / 16);
    for (int i = 0; i < TARGET_COUNT; i++) {
        int32_t *at = out->targets[i];
        for (int axis = 0; axis < 3; axis++)
            at[axis] = random_int(random, -reach, reach) & (i % 2 ? ~0 : ~3);
        const int32_t size = i % 40 == 0 ? 50 : i % 3;
        ashlar_edit_fill_box(edit,
                             BOX(at[0], at[1], at[2], at[0] + size, at[1] + size, at[2] + size),
                             i % 7 ? 1 : WATER);
        if (i % 100 == 1)
            ashlar_edit_unload(
                edit, BOX(at[0] >> 4, at[1] >> 4, at[2] >> 4, at[0] >> 4, at[1] >> 4, at[2] >> 4));
    }
    /* Chunks beside some targets are evicted. Now and then whole nodes are. */
    for (int i = 0; kind % 7 < 3 && i < TARGET_COUNT; i += 6) {
        ashlar_box chunks;
        for (int axis = 0; axis < 3; axis++) {
            chunks.min[axis] = (out->targets[i][axis] >> 4) + random_int(random, -2, 1);
            chunks.max[axis] = chunks.min[axis] + (i == 0 && reach > 999 ? 40 : 0);
        }
        ashlar_edit_unload(edit, &chunks);
        ashlar_edit_mark_saved(edit, &chunks);
    }
    commit_edit(edit);
    out->snapshot = take_snapshot(world);
    ashlar_world_destroy(world);
}

/* Most rays pass through or just by a corner of something, where a filter would first go wrong. */
static ashlar_ray aim_ray(const scene *world, test_random *random) {
    const int32_t *target = world->targets[random_int(random, 0, TARGET_COUNT - 1)];
    const int32_t style = random_int(random, 0, 5);
    const double reach = random_int(random, 0, 1) ? world->reach : random_int(random, 3, 17);
    ashlar_ray ray = {.end = (const double[]){1, 1.5, 1 + 1e-9, 0.999}[random_int(random, 0, 3)]};
    for (int axis = 0; axis < 3; axis++) {
        const double miss = style < 2 ? 0
                                      : ldexp(random_real(random, -1, 1),
                                              -random_int(random, 0, style == 5 ? 0 : 30));
        const double to = target[axis] + random_int(random, 0, 1) + miss;
        double way = random_real(random, -reach, reach);
        if (style == 0) way = round(way / 4) * 2;
        if (random_int(random, 0, 9) == 0) way = style % 2 ? 0 : way * 1e-9;
        ray.origin[axis] = (to - way) * world->cell_size;
        ray.direction[axis] = way * world->cell_size;
    }
    return ray;
}

/* The iterator gives every cell, and knows nothing of the world. */
static void check_against_every_cell(const scene *world, const ashlar_ray *ray,
                                     const ashlar_ray_options *options, const ashlar_ray_hit *hit) {
    ashlar_traversal traversal;
    assert_ok(ashlar_traversal_begin(&traversal, ray,
                                     SIZED(ashlar_traversal_options, .contact = options->contact,
                                           .plane = options->plane, .ends = options->ends,
                                           .cell_size = world->cell_size)));
    ashlar_visit visit;
    size_t count;
    double first = -1;
    while (ashlar_traversal_next(&traversal, &visit, 1, &count) == ASHLAR_OK && count == 1) {
        const ashlar_material_id material = cell_in(world->snapshot, visit.cell);
        if (material == ASHLAR_AIR || material == WATER ||
            (material == ASHLAR_UNKNOWN && options->flags))
            continue;
        if (first < 0) first = visit.enter;
        assert_int_not_equal(hit->outcome, ASHLAR_OUTCOME_MISS);
        assert_near(hit->t, first, 1e-14);
        if (memcmp(visit.cell, hit->cell, sizeof hit->cell) == 0) return;
        assert_near(visit.enter, first, 1e-14);
    }
    assert_int_equal(hit->outcome, ASHLAR_OUTCOME_MISS);
}

static int check_scene(const scene *world, test_random *random, const ashlar_ray_options *options,
                       bool every_cell) {
    static ashlar_ray rays[RAY_COUNT];
    static ashlar_ray_hit hits[RAY_COUNT];
    for (int i = 0; i < RAY_COUNT; i++) rays[i] = aim_ray(world, random);
    feclearexcept(FE_ALL_EXCEPT);
    assert_ok(ashlar_snapshot_cast_ray_batch(world->snapshot, rays, RAY_COUNT, options, hits));
    int hit_count = 0;
    for (int i = 0; i < RAY_COUNT; i++) {
        ashlar_ray_hit single;
        ashlar_ray_hit exact;
        ashlar_cast cast;
        assert_ok(ashlar_snapshot_cast_ray(world->snapshot, &rays[i], options, &single));
        assert_ok(ashlar_cast_begin(&cast, world->snapshot, &rays[i], options));
        assert_ok(ashlar_cast_next(&cast, &exact));
        assert_memory_equal(&single, &exact, sizeof exact);
        assert_memory_equal(&hits[i], &exact, sizeof exact);
        if (every_cell && i % 4 == 0) check_against_every_cell(world, &rays[i], options, &exact);
        hit_count += exact.outcome == ASHLAR_OUTCOME_HIT;
    }
    assert_false(fetestexcept(FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW));
    return hit_count;
}

static void check_scenes(int32_t reach, int kinds, bool every_cell) {
    ashlar_simd simds[3];
    const size_t simd_count = available_simds(simds);
    static scene world;
    int hits = 0;
    for (int kind = 0; kind < kinds; kind++) {
        test_random random = {first_seed + (uint64_t)kind};
        build_scene(&world, &random, kind,
                    simds[kind % 2 ? 0 : simd_count - 1 - (kind % 14 == 4 && simd_count > 2)],
                    reach << kind % 3);
        hits += check_scene(&world, &random, SIZED(ashlar_ray_options, .flags = 0), every_cell);
        for (int i = 0; i < 2; i++) {
            ashlar_ray_options options = {
                .struct_size = sizeof options, .contact = random_int(&random, 5, 7), .flags = i};
            options.plane = random_int(&random, 0, 2);
            options.ends = random_int(&random, 0, 3);
            hits += check_scene(&world, &random, &options, every_cell);
        }
        ashlar_snapshot_release(world.snapshot);
    }
    assert_in_range(hits, kinds * RAY_COUNT / 2, kinds * RAY_COUNT * 5 / 2);
}

TEST(every_path_gives_the_first_stop_among_all_cells) {
    check_scenes(64, 30, true);
}

TEST(the_fast_paths_lose_nothing_over_hundreds_of_thousands_of_cells) {
    check_scenes(1 << 18, 12, false);
}

/* An argument chooses other scenes and rays. */
int main(int argc, char **argv) {
    if (argc > 1) first_seed = strtoull(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_path_gives_the_first_stop_among_all_cells),
        cmocka_unit_test(the_fast_paths_lose_nothing_over_hundreds_of_thousands_of_cells),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
