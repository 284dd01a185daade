/* Casts against a test of every box, under every policy. */
#include "reference.h"
#include "support/model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WATER = 2, SLAB = 3, STAIR = 4, POST = 5, MAX_STOPS = 2048 };

static const ashlar_material materials[] = {
    [WATER] = {.struct_size = sizeof(ashlar_material), .pass = ASHLAR_PASS_LIQUID},
    [SLAB] = {.struct_size = sizeof(ashlar_material),
              .box_count = 1,
              .boxes = {{{0, 0, 0}, {16, 8, 16}}}},
    [STAIR] = {.struct_size = sizeof(ashlar_material),
               .box_count = 2,
               .boxes = {{{0, 0, 0}, {16, 8, 16}}, {{8, 8, 0}, {16, 16, 16}}}},
    [POST] = {.struct_size = sizeof(ashlar_material),
              .box_count = 1,
              .boxes = {{{4, 0, 4}, {12, 16, 12}}}},
};

typedef struct stop {
    int32_t cell[3];
    fraction time;
    bool unknown;
} stop;

static const ashlar_material_box *box_of(ashlar_material_id material, uint32_t index) {
    return material >= SLAB && material <= POST ? &materials[material].boxes[index] : NULL;
}

/* For a ray in a grid plane: all sides must be full, and a solid beside an unknown one is no stop.
 */
static bool stops_between(const model *dense, const test_ray *query, const int32_t cell[3]) {
    ashlar_box sides = {{cell[0], cell[1], cell[2]}, {cell[0], cell[1], cell[2]}};
    bool in_plane = false;
    for (int axis = 0; axis < 3; axis++) {
        const double origin = query->ray.origin[axis];
        if (query->ray.direction[axis] != 0 || origin != floor(origin)) continue;
        sides.min[axis] = (int32_t)origin - 1;
        sides.max[axis] = (int32_t)origin;
        in_plane = true;
    }
    EACH_POINT (side, &sides) {
        const ashlar_material_id material = model_get(dense, side);
        if (in_plane && material != 1 &&
            !(material == ASHLAR_UNKNOWN && model_get(dense, cell) == ASHLAR_UNKNOWN))
            return false;
    }
    return true;
}

static int by_time(const void *left, const void *right) {
    const stop *a = left;
    const stop *b = right;
    const int order = fraction_compare(a->time, b->time);
    return order ? order : a->unknown - b->unknown;
}

static size_t list_stops(const model *dense, const test_ray *query, stop *stops) {
    size_t count = 0;
    const ashlar_box bounds = reference_bounds(query);
    EACH_POINT (cell, &bounds) {
        const ashlar_material_id material = model_get(dense, cell);
        if (material == ASHLAR_AIR || material == WATER) continue;
        if (query->plane == ASHLAR_PLANE_BETWEEN && !stops_between(dense, query, cell)) continue;
        stop first = {{cell[0], cell[1], cell[2]}, {0, 0}, material == ASHLAR_UNKNOWN};
        for (uint32_t box = 0; box < 1U + (material == STAIR); box++) {
            fraction time;
            if (!reference_touch(query, cell, box_of(material, box), &time)) continue;
            if (!first.time.below || fraction_compare(time, first.time) < 0) first.time = time;
        }
        if (first.time.below) stops[count++] = first;
    }
    qsort(stops, count, sizeof *stops, by_time);
    return count;
}

static void check_hit(const model *dense, const test_ray *query, const stop *expected,
                      const ashlar_ray_hit *hit) {
    assert_int_equal(hit->outcome, expected->unknown ? ASHLAR_OUTCOME_UNKNOWN : ASHLAR_OUTCOME_HIT);
    assert_int_equal(hit->material, model_get(dense, hit->cell));
    assert_near(hit->t, fraction_value(expected->time), 1e-14);
    const ashlar_material_box *box = box_of(hit->material, hit->box);
    fraction time;
    assert_true(reference_touch(query, hit->cell, box, &time));
    assert_int_equal(fraction_compare(time, expected->time), 0);

    const ashlar_ray *ray = &query->ray;
    assert_near(hit->distance,
                hit->t * hypot(hypot(ray->direction[0], ray->direction[1]), ray->direction[2]),
                1e-13);
    assert_int_equal(hit->face == ASHLAR_FACE_NONE, (hit->flags & ASHLAR_HIT_STARTED_INSIDE) != 0);
    assert_true(hit->face != ASHLAR_FACE_NONE || hit->t == 0);
    for (int axis = 0; axis < 3; axis++) {
        const int side = hit->face / 2 != axis ? 0 : hit->face & 1 ? 1 : -1;
        assert_near(hit->point[axis], ray->origin[axis] + hit->t * ray->direction[axis], 1e-6);
        assert_int_equal(hit->front_cell[axis], hit->cell[axis] + side);
        const int sixteenths = box ? (side > 0 ? box->max : box->min)[axis] : 8 + 8 * side;
        if (side) assert_true(hit->point[axis] == hit->cell[axis] + sixteenths / 16.0);
    }
}

static ashlar_ray_hit next_hit(ashlar_cast *cast) {
    ashlar_ray_hit hit;
    do assert_ok(ashlar_cast_next(cast, &hit));
    while (hit.outcome == ASHLAR_OUTCOME_UNFINISHED);
    return hit;
}

/* Follows a cast through all its hits. Returns how many there were. */
static size_t check_ray(const model *dense, const ashlar_snapshot *snapshot, const test_ray *query,
                        bool pass, uint32_t budget) {
    static stop stops[MAX_STOPS];
    static int32_t given[MAX_STOPS][3];
    const size_t count = list_stops(dense, query, stops);
    ashlar_ray_options options = {.struct_size = sizeof options,
                                  .contact = query->contact,
                                  .plane = query->plane,
                                  .ends = query->ends,
                                  .flags = pass ? ASHLAR_RAY_PASS_UNKNOWN : 0};
    ashlar_ray_hit first;
    assert_ok(ashlar_snapshot_cast_ray(snapshot, &query->ray, &options, &first));
    options.visit_budget = budget;
    ashlar_cast cast;
    assert_ok(ashlar_cast_begin(&cast, snapshot, &query->ray, &options));
    ashlar_ray_hit hit = next_hit(&cast);
    assert_memory_equal(&hit, &first, sizeof hit);

    size_t hits = 0;
    bool passed = false;
    for (size_t i = 0; i < count; i++) {
        passed |= stops[i].unknown && pass;
        if (stops[i].unknown && pass) continue;
        check_hit(dense, query, &stops[i], &hit);
        assert_int_equal((hit.flags & ASHLAR_HIT_PROVISIONAL) != 0, passed);
        for (size_t k = 0; k < hits; k++)
            assert_true(memcmp(given[k], hit.cell, sizeof hit.cell) != 0);
        memcpy(given[hits++], hit.cell, sizeof hit.cell);
        hit = next_hit(&cast);
        if (stops[i].unknown) {
            assert_int_equal(hit.outcome, ASHLAR_OUTCOME_UNKNOWN);
            return hits;
        }
    }
    assert_int_equal(hit.outcome, ASHLAR_OUTCOME_MISS);
    assert_int_equal(hit.flags, passed ? ASHLAR_HIT_PROVISIONAL : 0);
    assert_true(hit.t == query->ray.end);
    return hits;
}

static ashlar_snapshot *build_world(model *dense, test_random *random, int round) {
    ashlar_simd simds[3];
    const size_t simd_count = available_simds(simds);
    const ashlar_world_options *options =
        SIZED(ashlar_world_options, .simd = simds[round % simd_count]);
    ashlar_world *world =
        dense->outside == ASHLAR_AIR ? new_air_world(options) : new_world(options);
    ashlar_edit *edit = begin_edit(world);
    for (int id = WATER; id <= POST; id++) ashlar_edit_set_material(edit, id, &materials[id]);
    ashlar_edit_load_box(edit, &dense->chunks, ASHLAR_AIR);
    EACH_POINT (cell, &dense->cells) *model_at(dense, cell) = ASHLAR_AIR;
    for (int i = 0; i < 150 << round % 6; i++) {
        const ashlar_box box = model_random_box(dense, random, i < 4 ? 16 : 4);
        const ashlar_material_id material = round % 4 ? random_int(random, 1, POST) : 1;
        ashlar_edit_fill_box(edit, &box, material);
        EACH_POINT (cell, &box) *model_at(dense, cell) = material;
    }
    if (round % 5 < 2) {
        const int32_t *low = dense->chunks.min;
        ashlar_edit_unload(
            edit, BOX(low[0] + 1, low[1] + 2, low[2] + 1, low[0] + 1, low[1] + 2, low[2] + 1));
        EACH_POINT (at, BOX(16, 32, 16, 31, 47, 31))
            *model_at(dense, AT(16 * low[0] + at[0], 16 * low[1] + at[1], 16 * low[2] + at[2])) =
                ASHLAR_UNKNOWN;
    }
    commit_edit(edit);
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_world_destroy(world);
    return snapshot;
}

TEST(every_hit_along_a_ray_is_what_the_box_tests_give) {
    size_t hits = 0;
    for (int round = 0; round < 30; round++) {
        test_random random = {round};
        const int32_t chunk = round % 7 < 4 ? round % 7 - 2 : -(1 << (round % 25));
        model *dense = model_create(AT(chunk, -2, -chunk), round % 2 ? ASHLAR_AIR : ASHLAR_UNKNOWN);
        ashlar_snapshot *snapshot = build_world(dense, &random, round);
        for (int i = 0; i < 500; i++) {
            const int32_t *low = dense->cells.min;
            test_ray query =
                random_ray(&random, AT(low[0] + (i % 4 ? 32 : 4), low[1] + 32, low[2] + 32));
            if (query.contact == ASHLAR_CONTACT_INTERIOR && i % 2)
                query.plane = ASHLAR_PLANE_BETWEEN;
            hits += check_ray(dense, snapshot, &query, i % 3 == 0, i % 5);
        }
        ashlar_snapshot_release(snapshot);
        free(dense);
    }
    assert_true(hits > 10000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_hit_along_a_ray_is_what_the_box_tests_give),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
