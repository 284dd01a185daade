/* Rays and lines of sight on smooth terrain, against the triangles of its meshes. */
#include "surface/parts.h"
#include "surface/scene.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct stage {
    ashlar_world *world;
    ashlar_snapshot *snapshot;
    triangle_mesh drawn;
    void *image;
    ashlar_frozen *frozen;
} stage;

static stage open_stage(ashlar_world *world) {
    stage made = {.world = world};
    made.snapshot = draw_world(world, &made.drawn);
    size_t size;
    assert_ok(ashlar_snapshot_freeze(made.snapshot, NULL, NULL, 0, &size, NULL));
    made.image = malloc(size);
    assert_ok(ashlar_snapshot_freeze(made.snapshot, NULL, made.image, size, &size, NULL));
    assert_ok(ashlar_frozen_open(made.image, size, NULL, &made.frozen, NULL));
    return made;
}

static void close_stage(stage *on) {
    ashlar_frozen_close(on->frozen);
    free(on->image);
    triangle_mesh_clear(&on->drawn);
    ashlar_snapshot_release(on->snapshot);
    ashlar_world_destroy(on->world);
}

static ashlar_ray_hit next_result(ashlar_cast *cast, double not_before) {
    ashlar_ray_hit hit;
    for (int calls = 0;; calls++) {
        assert_true(calls < 1000);
        assert_ok(ashlar_cast_next(cast, &hit));
        assert_true(hit.t >= not_before);
        if (hit.outcome != ASHLAR_OUTCOME_UNFINISHED) return hit;
        not_before = hit.t;
    }
}

/* Casts a ray in every way, which must all agree. */
static ashlar_ray_hit cast_with(const stage *on, const ashlar_ray *ray,
                                ashlar_ray_options options) {
    options.struct_size = sizeof options;
    ashlar_ray_hit hit;
    ashlar_ray_hit others[2];
    assert_ok(ashlar_snapshot_cast_ray(on->snapshot, ray, &options, &hit));
    assert_ok(ashlar_snapshot_cast_ray_batch(on->snapshot, (const ashlar_ray[2]){*ray, *ray}, 2,
                                             &options, others));
    assert_memory_equal(&others[1], &hit, sizeof hit);
    assert_ok(ashlar_frozen_cast_ray(on->frozen, ray, &options, &others[0]));
    others[0].version = hit.version;
    assert_memory_equal(&others[0], &hit, sizeof hit);
    options.visit_budget = 3;
    ashlar_cast cast;
    assert_ok(ashlar_cast_begin(&cast, on->snapshot, ray, &options));
    others[0] = next_result(&cast, 0);
    assert_memory_equal(&others[0], &hit, sizeof hit);
    return hit;
}

static ashlar_ray_hit cast_ray(const stage *on, const ashlar_ray *ray) {
    return cast_with(on, ray, (ashlar_ray_options){0});
}

static ashlar_ray ray_from_afar(test_random *random, const double target[3]) {
    ashlar_ray ray = {.end = INFINITY};
    const int far = random_int(random, 0, 2);
    for (int axis = 0; axis < 3; axis++) {
        ray.origin[axis] = random_int(random, -80, 80) / 4.0;
        if (axis == far) ray.origin[axis] = random_bits(random) & 1 ? 40 : -17;
        ray.direction[axis] = target[axis] - ray.origin[axis];
    }
    return ray;
}

static void check_hit(const stage *on, const ashlar_ray *ray, const ashlar_ray_hit *hit, double t,
                      const double normal[3]) {
    assert_int_equal(hit->outcome, ASHLAR_OUTCOME_HIT);
    assert_int_equal(hit->flags, 0);
    assert_near(hit->t, t, 1e-9);
    assert_int_equal(hit->material, hit->overlay ? ROCK : cell_in(on->snapshot, hit->cell));
    assert_true(hit->material == ROCK || hit->material == GRASS);
    double got[3];
    assert_ok(ashlar_ray_hit_get_normal(hit, got));
    for (int axis = 0; axis < 3; axis++) {
        assert_near(got[axis], normal[axis], 3e-5);
        assert_near(hit->point[axis], ray->origin[axis] + t * ray->direction[axis], 1e-7);
        assert_near(hit->cell[axis] + 0.5, hit->point[axis], 3);
    }
}

TEST(a_ray_hits_each_triangle_that_it_enters) {
    test_random random = {1};
    for (int trial = 0; trial < 2 * seed_count; trial++) {
        stage on = open_stage(
            new_scene(ASHLAR_MESHER_MARCHING_CUBES + trial % 2, &random, WITH_NOISE | WITH_DOOR));
        int hits = 0;
        for (int i = 0; i < 20; i++) {
            double target[3];
            for (int axis = 0; axis < 3; axis++) target[axis] = random_real(&random, -6, 6);
            ashlar_ray ray = ray_from_afar(&random, target);
            if (i % 2) ray.end = 1;
            const ashlar_ray_hit first = cast_ray(&on, &ray);
            ashlar_cast cast;
            assert_ok(ashlar_cast_begin_frozen(&cast, on.frozen, &ray,
                                               SIZED(ashlar_ray_options, .visit_budget = i % 3)));
            for (double t = 0;; hits++) {
                double from[3];
                double normal[3];
                for (int axis = 0; axis < 3; axis++)
                    from[axis] = ray.origin[axis] + (t + 1e-8) * ray.direction[axis];
                const ashlar_ray_hit hit = next_result(&cast, t - 1e-9);
                if (t == 0) assert_true(hit.t == first.t);
                t += 1e-8 + first_entry(&on.drawn, from, ray.direction, ray.end - t, normal);
                if (t == INFINITY) {
                    assert_int_equal(hit.outcome, ASHLAR_OUTCOME_MISS);
                    break;
                }
                check_hit(&on, &ray, &hit, t, normal);
            }
        }
        assert_true(hits > 5);
        close_stage(&on);
    }
}

/* These rays are aimed at corners and edges, from grid points. One that only grazes may pass, but
 * none may get inside. */
TEST(no_ray_slips_between_triangles) {
    test_random random = {2};
    for (int trial = 0; trial < 2 * seed_count; trial++) {
        stage on = open_stage(new_scene(ASHLAR_MESHER_MARCHING_CUBES + trial % 2, &random, 0));
        int inside_count = 0;
        for (int i = 0; i < 40; i++) {
            double corners[3][3];
            get_corners(&on.drawn, random_bits(&random) % (on.drawn.count / 3) * 3, corners);
            double target[3];
            double beyond[3];
            for (int axis = 0; axis < 3; axis++)
                target[axis] = (corners[0][axis] + corners[i % 2][axis]) / 2;
            const ashlar_ray ray = ray_from_afar(&random, target);
            for (int axis = 0; axis < 3; axis++)
                beyond[axis] = target[axis] + ray.direction[axis] / 999;
            const ashlar_ray_hit hit = cast_ray(&on, &ray);
            if (triangle_mesh_winding(&on.drawn, beyond) <= 0) continue;
            inside_count++;
            assert_true(hit.outcome == ASHLAR_OUTCOME_HIT && hit.t <= 1 + 1.0 / 999);
        }
        assert_true(inside_count > 5);
        close_stage(&on);
    }
}

/* A single cast takes the fast path, and one with a budget never does. Half of these rays run
 * between grid points, so they meet every kind of tie. */
TEST(the_fast_path_gives_the_same_hits) {
    test_random random = {4};
    for (int trial = 0; trial < seed_count; trial++) {
        stage on = open_stage(
            new_scene(ASHLAR_MESHER_MARCHING_CUBES, &random, WITH_NOISE | WITH_BLOCKS | WITH_DOOR));
        int hits = 0;
        for (int i = 0; i < 300; i++) {
            ashlar_ray ray = {.end = random_int(&random, 1, 12)};
            for (int axis = 0; axis < 3; axis++) {
                ray.origin[axis] =
                    i % 2 ? random_int(&random, -16, 16) / 2.0 : random_real(&random, -9, 9);
                ray.direction[axis] =
                    i % 2 ? random_int(&random, -2, 2) : random_real(&random, -2, 2);
            }
            const ashlar_ray_options options = {.ends = (uint32_t)i / 2 % 4,
                                                .layers = i % 3 ? 0 : ASHLAR_LAYER_SIGHT};
            hits += cast_with(&on, &ray, options).outcome == ASHLAR_OUTCOME_HIT;
        }
        assert_in_range(hits, 30, 270);
        close_stage(&on);
    }
}

static ashlar_world *new_slope(ashlar_mesher mesher) {
    ashlar_world *world = new_smooth_world(mesher);
    ashlar_edit *edit = begin_edit(world);
    assert_ok(ashlar_edit_sculpt_box(edit, POINT(0, -3, 0), POINT(8, 3, 5),
                                     (const double[4]){0, 0, 0.1, 1}, ROCK));
    commit_edit(edit);
    return world;
}

static ashlar_outcome sight_between(const stage *on, const double a[3], const double b[3]) {
    ashlar_sight sights[2];
    assert_ok(ashlar_snapshot_check_sight(on->snapshot, a, b, NULL, &sights[0]));
    assert_ok(ashlar_frozen_check_sight(on->frozen, b, a, NULL, &sights[1]));
    assert_memory_equal(&sights[0], &sights[1], sizeof sights[0]);
    return sights[0].outcome;
}

TEST(a_ray_may_start_or_end_on_the_surface_or_inside) {
    EACH_MESHER(mesher) {
        stage on = open_stage(new_slope(mesher));
        for (int i = 0; i < 8; i++) {
            const ashlar_ray down = {{i * 0.77 - 3, 5, 0.3 * i}, {0.1, -1, -0.2}, 9};
            const ashlar_ray_hit hit = cast_ray(&on, &down);
            assert_true(sight_between(&on, hit.point, POINT(-9, 7, 2)) == ASHLAR_OUTCOME_MISS);
            assert_true(sight_between(&on, hit.point, POINT(9, 7, 2)) == ASHLAR_OUTCOME_MISS);
            assert_true(sight_between(&on, hit.point, POINT(1, -20, 2)) == ASHLAR_OUTCOME_HIT);

            ashlar_ray again = {.direction = {0.3, -1, 0}, .end = 1};
            memcpy(again.origin, hit.point, sizeof again.origin);
            ashlar_ray_hit next = cast_ray(&on, &again);
            assert_true(next.outcome == ASHLAR_OUTCOME_HIT && next.t < 1e-9 && next.flags == 0);
            again.direction[1] = 1;
            assert_int_equal(cast_ray(&on, &again).outcome, ASHLAR_OUTCOME_MISS);
            next = cast_with(&on, &again, (ashlar_ray_options){.ends = ASHLAR_ENDS_CLOSED_CLOSED});
            assert_int_equal(next.outcome, ASHLAR_OUTCOME_HIT);

            again.origin[1] -= 0.01;
            again.end = i % 2;
            next = cast_ray(&on, &again);
            assert_true(next.flags == ASHLAR_HIT_STARTED_INSIDE && next.t == 0 &&
                        next.material == ROCK && next.face == ASHLAR_FACE_NONE);
        }
        close_stage(&on);
    }
}

TEST(blocks_and_objects_are_boxes_among_the_triangles) {
    test_random random = {3};
    for (int trial = 0; trial < 2 * seed_count; trial++) {
        ashlar_world *world =
            new_scene(ASHLAR_MESHER_MARCHING_CUBES + trial % 2, &random, WITH_BLOCKS);
        const ashlar_overlay *crate =
            SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_OBJECT, .min = {2.5, 3, -7.25},
                  .max = {7, 9.5, 1}, .material = GLASS);
        /* The reference for boxes is a world of cells that has only them. */
        ashlar_world *blocks = new_air_world(NULL);
        const ashlar_material slab = material_in(world, SLAB);
        set_material(blocks, SLAB, &slab);
        ashlar_world *const both[2] = {world, blocks};
        ashlar_snapshot *cells = take_snapshot(world);
        for (int i = 0; i < 2; i++) {
            ashlar_edit *edit = begin_edit(both[i]);
            ashlar_overlay_id id;
            assert_ok(ashlar_edit_add_overlay(edit, crate, &id));
            EACH_POINT (at, BOX(-6, -6, -6, 6, 6, 6)) {
                const ashlar_material_id material = cell_in(cells, at);
                if (material >= GLASS) assert_ok(ashlar_edit_set_cell(edit, at, material));
            }
            commit_edit(edit);
        }
        ashlar_snapshot_release(cells);
        cells = take_snapshot(blocks);
        stage on = open_stage(world);
        int counts[2] = {0};
        for (int i = 0; i < 40; i++) {
            double target[3];
            for (int axis = 0; axis < 3; axis++) target[axis] = random_real(&random, -5, 5);
            const ashlar_ray ray = ray_from_afar(&random, target);
            const ashlar_ray_options options = {sizeof options, .layers = ASHLAR_LAYER_BODY};
            const ashlar_ray_hit hit = cast_with(&on, &ray, options);
            ashlar_ray_hit box;
            assert_ok(ashlar_snapshot_cast_ray(cells, &ray, &options, &box));
            const double ground = first_entry(&on.drawn, ray.origin, ray.direction, 99, NULL);
            if (hit.t != fmin(box.t, ground)) assert_near(hit.t, fmin(box.t, ground), 1e-9);
            if (box.t < ground - 1e-9) assert_int_equal(hit.material, box.material);
            counts[box.t < ground]++;
        }
        assert_true(counts[0] > 0 && counts[1] > 0);
        ashlar_snapshot_release(cells);
        ashlar_world_destroy(blocks);
        close_stage(&on);
    }
}

TEST(unknown_space_stops_a_ray_or_makes_it_provisional) {
    EACH_MESHER(mesher) {
        ashlar_world *world = new_slope(mesher);
        unload(world, BOX(-1, 1, -1, 0, 1, 0));
        unload(world, BOX(0, -1, 0, 0, -1, 0));
        stage on = open_stage(world);
        const ashlar_ray down = {{-6, 40, -4.2}, {0, -1, 0.001}, INFINITY};
        ashlar_ray_hit hit = cast_ray(&on, &down);
        assert_true(hit.outcome == ASHLAR_OUTCOME_UNKNOWN && hit.t == 8);
        hit = cast_with(&on, &down, (ashlar_ray_options){.flags = ASHLAR_RAY_PASS_UNKNOWN});
        assert_true(hit.outcome == ASHLAR_OUTCOME_HIT && hit.flags == ASHLAR_HIT_PROVISIONAL);
        assert_near(hit.point[1], -1.15, 0.1);
        /* The cells here are known, but the surface between them and the next is not. */
        hit = cast_ray(&on, &(ashlar_ray){{-0.2, 9, 2}, {0, -1, 0}, 99});
        assert_int_equal(hit.outcome, ASHLAR_OUTCOME_UNKNOWN);
        assert_int_equal(cell_in(on.snapshot, hit.cell), ASHLAR_UNKNOWN);
        close_stage(&on);
    }
}

TEST(a_ray_of_any_length_and_speed_leaps_over_empty_space) {
    EACH_MESHER(mesher) {
        ashlar_world *world = new_slope(mesher);
        unload(world, BOX(-60000000, 9, 9, -60000000, 9, 9));
        set_cell(world, AT(2000000, 0, 0), ROCK);
        stage on = open_stage(world);
        static const double speeds[] = {1, 1e-290, 1e290};
        for (size_t i = 0; i < COUNT_OF(speeds); i++) {
            const ashlar_ray out = {{20, 0.5, 0.5}, {speeds[i], 0, 0}, INFINITY};
            const ashlar_ray_hit hit = cast_ray(&on, &out);
            assert_near(hit.point[0], 2e6, 0.4);
            assert_near(hit.t * speeds[i], hit.distance, 1e-3);
            const ashlar_ray along_borders = {{0, 16, 0}, {-speeds[i], 0, 0}, INFINITY};
            assert_int_equal(cast_ray(&on, &along_borders).outcome, ASHLAR_OUTCOME_MISS);
        }
        close_stage(&on);
    }
}

TEST(an_option_brings_back_the_cells) {
    for (ashlar_surface surface = 0; surface <= ASHLAR_SURFACE_CELLS; surface++) {
        ashlar_world *world = new_air_world(
            SIZED(ashlar_world_options, .surface = surface, .cell_size = 0.5,
                  .mesh = SIZED(ashlar_mesh_options, .mesher = ASHLAR_MESHER_MARCHING_CUBES)));
        set_cell(world, AT(0, 0, 0), ROCK);
        stage on = open_stage(world);
        const ashlar_ray_hit hit = cast_ray(&on, &(ashlar_ray){{0.3, 2, 0.3}, {0, -1, 0}, 9});
        double normal[3];
        assert_ok(ashlar_ray_hit_get_normal(&hit, normal));
        assert_near(hit.point[1], surface ? 0.5 : 0.4, 1e-12);
        assert_near(hit.distance, 2 - hit.point[1], 1e-12);
        assert_near(normal[1], surface ? 1 : sqrt(1.0 / 3), 1e-12);
        assert_triple(hit.front_cell, 0, 1, 0);
        close_stage(&on);
    }
}

TEST(a_ray_stops_at_a_back_that_dual_contouring_turns_outward) {
    static const double boxes[3][10] = {{1.6, -0.8, -2.8, 3.8, 2.4, 3.5, 0.4, -0.1, -0.6, 1},
                                        {2.7, 0.1, -1.2, 3.7, 3.1, 2.7, 0.4, 0.1, -0.7, 1},
                                        {-2.8, -1.7, -1.3, 4, 2.5, 2.2, -0.9, -0.9, -1, 1}};
    ashlar_world *world = new_smooth_world(ASHLAR_MESHER_DUAL_CONTOURING);
    ashlar_edit *edit = begin_edit(world);
    for (int i = 0; i < 3; i++)
        assert_ok(ashlar_edit_sculpt_box(edit, boxes[i], boxes[i] + 3, boxes[i] + 6,
                                         i < 2 ? ROCK : ASHLAR_AIR));
    commit_edit(edit);
    stage on = open_stage(world);
    const ashlar_ray ray = {.origin = {-3, -19, -2}, .direction = {0.17, 19.5, 0.96}, .end = 2};
    /* The reference knows only fronts, so it comes the other way from the first of those. */
    const double front = first_entry(&on.drawn, ray.origin, ray.direction, ray.end, NULL);
    double from[3];
    double back[3];
    for (int axis = 0; axis < 3; axis++) {
        from[axis] = ray.origin[axis] + front * ray.direction[axis];
        back[axis] = -ray.direction[axis];
    }
    double normal[3];
    const double t = front - first_entry(&on.drawn, from, back, front, normal);
    assert_true(t > 0 && t < front - 1e-6);
    for (int axis = 0; axis < 3; axis++) normal[axis] = -normal[axis];
    const ashlar_ray_hit hit = cast_ray(&on, &ray);
    check_hit(&on, &ray, &hit, t, normal);
    close_stage(&on);
}

int run_rays(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ray_stops_at_a_back_that_dual_contouring_turns_outward),
        cmocka_unit_test(a_ray_hits_each_triangle_that_it_enters),
        cmocka_unit_test(no_ray_slips_between_triangles),
        cmocka_unit_test(the_fast_path_gives_the_same_hits),
        cmocka_unit_test(a_ray_may_start_or_end_on_the_surface_or_inside),
        cmocka_unit_test(blocks_and_objects_are_boxes_among_the_triangles),
        cmocka_unit_test(unknown_space_stops_a_ray_or_makes_it_provisional),
        cmocka_unit_test(a_ray_of_any_length_and_speed_leaps_over_empty_space),
        cmocka_unit_test(an_option_brings_back_the_cells)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
