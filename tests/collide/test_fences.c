/* Tall collision boxes, liquids with levels and cells that stand in liquids, as every query meets
 * them. The reference is a plain list of all the boxes of a small world. */
#include "support/support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { STONE = 1, FENCE, WALL, SLAB, WATER, SHALLOWS, OIL, WET_FENCE, WET_LEAVES, MATERIAL_END };
enum { MAX_BOXES = 8192, SIDE = 8 };

#define BODY_AND_LIQUID (ASHLAR_LAYER_BODY | ASHLAR_LAYER_LIQUID)

static int rounds = 8;

/* With Y up. Water and shallows are one liquid, and oil is another. */
static const ashlar_material definitions[MATERIAL_END] = {
    [FENCE] = {.box_count = 1,
               .boxes = {{{6, 0, 6}, {10, 16, 10}}},
               .collision_box_count = 2,
               .collision_boxes = {{{6, 0, 6}, {10, 24, 10}}, {{0, 4, 7}, {16, 20, 9}}}},
    [WALL] = {.collision_box_count = 1, .collision_boxes = {{{0, 0, 0}, {16, 22, 16}}}},
    [SLAB] = {.collision_box_count = 1, .collision_boxes = {{{0, 0, 0}, {16, 8, 16}}}},
    [WATER] = {.pass = ASHLAR_PASS_LIQUID, .cull_group = 1, .liquid_level = 14},
    [SHALLOWS] = {.pass = ASHLAR_PASS_LIQUID, .cull_group = 1, .liquid_level = 4},
    [OIL] = {.pass = ASHLAR_PASS_LIQUID},
    [WET_FENCE] = {.box_count = 1,
                   .boxes = {{{6, 0, 6}, {10, 16, 10}}},
                   .collision_box_count = 1,
                   .collision_boxes = {{{6, 0, 6}, {10, 24, 10}}},
                   .liquid = WATER},
    [WET_LEAVES] = {.pass = ASHLAR_PASS_CUTOUT, .liquid = SHALLOWS}};

typedef struct solid {
    double min[3];
    double max[3];
    int32_t cell[3];
    ashlar_material_id material;
} solid;

/* Random cells around the corner where eight chunks meet. One of the lower four is unknown, or a
 * uniform tile, and an overlay covers some cells. */
typedef struct yard {
    test_random random;
    ashlar_world *world;
    ashlar_snapshot *snapshot;
    int up;
    ashlar_layers layers;
    size_t count;
    solid solids[MAX_BOXES];
} yard;

static ashlar_material turned(ashlar_material material, int up) {
    for (int i = 0; i < 3 && up == 2; i++) {
        ashlar_material_box *box = i < 2 ? &material.collision_boxes[i] : &material.boxes[0];
        *box = (ashlar_material_box){{box->min[0], box->min[2], box->min[1]},
                                     {box->max[0], box->max[2], box->max[1]}};
    }
    material.struct_size = sizeof material;
    return material;
}

static ashlar_world *new_fenced_world(int up, ashlar_artifacts artifacts) {
    ashlar_world *world = new_air_world(SIZED(
        ashlar_world_options, .up = up == 2 ? ASHLAR_UP_Z : ASHLAR_UP_Y, .artifacts = artifacts));
    ashlar_edit *edit = begin_edit(world);
    for (int id = FENCE; id < MATERIAL_END; id++) {
        const ashlar_material material = turned(definitions[id], up);
        ashlar_edit_set_material(edit, (ashlar_material_id)id, &material);
    }
    commit_edit(edit);
    return world;
}

static void add_solid(yard *place, const int32_t cell[3], ashlar_material_id material,
                      ashlar_material_box box) {
    assert_true(place->count < MAX_BOXES);
    solid *added = &place->solids[place->count++];
    added->material = material;
    for (int axis = 0; axis < 3; axis++) {
        added->cell[axis] = cell[axis];
        added->min[axis] = cell[axis] + box.min[axis] / 16.0;
        added->max[axis] = cell[axis] + box.max[axis] / 16.0;
    }
}

static ashlar_material_id liquid_in(ashlar_material_id material) {
    if (material >= MATERIAL_END) return ASHLAR_AIR;
    return definitions[material].pass == ASHLAR_PASS_LIQUID ? material
                                                            : definitions[material].liquid;
}

static ashlar_material_id material_at(const yard *place, const int32_t cell[3]) {
    const bool is_gate = cell[0] >= -3 && cell[0] <= -2 && cell[1] == -1 && cell[2] == -1;
    return is_gate ? WET_FENCE : cell_in(place->snapshot, cell);
}

static void list_cell(yard *place, const int32_t cell[3]) {
    const int up = place->up;
    const ashlar_material_id material = material_at(place, cell);
    const ashlar_material_id liquid = liquid_in(material);
    ashlar_material_box box = {{0, 0, 0}, {16, 16, 16}};
    if (material == ASHLAR_UNKNOWN) {
        if (place->layers & ASHLAR_LAYER_BODY) box.max[up] = 24;
        add_solid(place, cell, material, box);
        return;
    }
    if (material != ASHLAR_AIR && material != liquid && place->layers & ASHLAR_LAYER_BODY) {
        const ashlar_material shape = turned(definitions[material], up);
        if (shape.collision_box_count == 0) add_solid(place, cell, material, box);
        for (uint32_t i = 0; i < shape.collision_box_count; i++)
            add_solid(place, cell, material, shape.collision_boxes[i]);
    }
    if (liquid == ASHLAR_AIR || !(place->layers & ASHLAR_LAYER_LIQUID)) return;
    const ashlar_material_id above =
        liquid_in(material_at(place, AT(cell[0], cell[1] + (up == 1), cell[2] + (up == 2))));
    if (liquid != OIL && above != WATER && above != SHALLOWS)
        box.max[up] = definitions[liquid].liquid_level;
    add_solid(place, cell, liquid, box);
}

static void scatter(yard *place) {
    ashlar_edit *edit = begin_edit_with(place->world, ASHLAR_EDIT_SKIP_UNKNOWN);
    for (int i = 0; i < 70; i++) {
        int32_t cell[3];
        for (int axis = 0; axis < 3; axis++) cell[axis] = random_int(&place->random, -4, 3);
        for (int height = random_int(&place->random, 1, 2); height > 0; height--) {
            if (cell[0] < 0 || cell[1] + cell[2] - cell[place->up] < 0 || cell[place->up] >= 0)
                ashlar_edit_set_cell(
                    edit, cell,
                    (ashlar_material_id)random_int(&place->random, 1, MATERIAL_END - 1));
            cell[place->up]--;
        }
    }
    commit_edit(edit);
}

static yard *yard_create(int round) {
    static const ashlar_layers layers[] = {ASHLAR_LAYER_BODY, ASHLAR_LAYER_LIQUID, BODY_AND_LIQUID};
    static const ashlar_material_id tiles[] = {ASHLAR_UNKNOWN, FENCE, WATER, WALL};
    yard *place = calloc(1, sizeof *place);
    assert_non_null(place);
    place->random.state = (uint64_t)round + 1;
    place->up = 1 + round / 4 % 2;
    place->layers = layers[round % 3];
    place->world = new_fenced_world(place->up, ASHLAR_ARTIFACT_COLLIDER);
    ashlar_box chunk = {{0, 0, 0}, {0, 0, 0}};
    chunk.min[place->up] = chunk.max[place->up] = -1;
    ashlar_edit *edit = begin_edit(place->world);
    ashlar_edit_add_background(edit, &chunk,
                               tiles[round % 4] == ASHLAR_UNKNOWN ? 0 : tiles[round % 4]);
    commit_edit(edit);
    if (tiles[round % 4] == ASHLAR_UNKNOWN) {
        edit = begin_edit(place->world);
        ashlar_edit_clear_backgrounds(edit);
        commit_edit(edit);
        load_air(place->world, BOX(-2, -2, -2, 1, 1, 1));
        unload(place->world, &chunk);
    }
    scatter(place);
    edit = begin_edit(place->world);
    ashlar_overlay_id gate;
    ashlar_edit_add_overlay(edit,
                            SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_CELLS,
                                  .cells = {{-3, -1, -1}, {-2, -1, -1}}, .material = WET_FENCE),
                            &gate);
    commit_edit(edit);
    place->snapshot = take_snapshot(place->world);
    EACH_POINT (cell, BOX(-SIDE, -SIDE, -SIDE, SIDE - 1, SIDE - 1, SIDE - 1))
        list_cell(place, cell);
    return place;
}

static void yard_destroy(yard *place) {
    ashlar_snapshot_release(place->snapshot);
    ashlar_world_destroy(place->world);
    free(place);
}

static void random_point(yard *place, double out_point[3]) {
    for (int axis = 0; axis < 3; axis++) out_point[axis] = random_real(&place->random, -5, 5);
}

/* When a box of these half extents first meets a solid on its way, from 0 to 1; or 2. */
static double entry_time(const solid *box, const double from[3], const double motion[3],
                         const double half[3]) {
    double enter = 0;
    double leave = 1;
    for (int axis = 0; axis < 3; axis++) {
        const double low = (box->min[axis] - half[axis] - from[axis]) / motion[axis];
        const double high = (box->max[axis] + half[axis] - from[axis]) / motion[axis];
        enter = fmax(enter, fmin(low, high));
        leave = fmin(leave, fmax(low, high));
    }
    return enter < leave ? enter : 2;
}

/* The first time at which it meets a known solid, [0], and unknown space, [1]. */
static void first_entries(const yard *place, const double from[3], const double motion[3],
                          const double half[3], double out_times[2]) {
    out_times[0] = out_times[1] = 2;
    for (const solid *box = place->solids; box < place->solids + place->count; box++) {
        double *time = &out_times[box->material == ASHLAR_UNKNOWN];
        *time = fmin(*time, entry_time(box, from, motion, half));
    }
}

static ashlar_ray random_ray(yard *place, bool on_grid) {
    ashlar_ray ray = {.end = 1};
    random_point(place, ray.origin);
    random_point(place, ray.direction);
    for (int axis = 0; axis < 3; axis++) {
        if (on_grid) ray.origin[axis] = round(4 * ray.origin[axis]) / 4;
        if (on_grid) ray.direction[axis] = round(4 * ray.direction[axis]) / 4;
        ray.direction[axis] -= ray.origin[axis];
        if (random_int(&place->random, 0, 3) == 0) ray.direction[axis] = 0;
    }
    return ray;
}

static void check_ray(const yard *place, const ashlar_ray *ray, bool passes) {
    double times[2];
    first_entries(place, ray->origin, ray->direction, POINT(0, 0, 0), times);
    const ashlar_ray_options *options = SIZED(ashlar_ray_options, .layers = place->layers,
                                              .flags = passes ? ASHLAR_RAY_PASS_UNKNOWN : 0);
    ashlar_ray_hit hit;
    assert_ok(ashlar_snapshot_cast_ray(place->snapshot, ray, options, &hit));
    const bool unknown = times[1] < times[0];
    const double t = times[unknown && !passes];
    assert_int_equal(hit.outcome, t > 1                ? ASHLAR_OUTCOME_MISS
                                  : unknown && !passes ? ASHLAR_OUTCOME_UNKNOWN
                                                       : ASHLAR_OUTCOME_HIT);
    assert_near(hit.t, fmin(t, 1), 1e-12);
    assert_int_equal((hit.flags & ASHLAR_HIT_PROVISIONAL) != 0, unknown && passes);
    bool is_named = hit.outcome != ASHLAR_OUTCOME_HIT;
    for (const solid *box = place->solids; box < place->solids + place->count; box++) {
        is_named |= box->material == hit.material &&
                    !memcmp(box->cell, hit.cell, sizeof hit.cell) &&
                    entry_time(box, ray->origin, ray->direction, POINT(0, 0, 0)) == t;
    }
    assert_true(is_named);

    const double *from = ray->origin;
    const double *to = POINT(from[0] + ray->direction[0], from[1] + ray->direction[1],
                             from[2] + ray->direction[2]);
    ashlar_sight sight;
    assert_ok(ashlar_snapshot_check_sight(place->snapshot, from, to, options, &sight));
    assert_int_equal(sight.outcome == ASHLAR_OUTCOME_MISS, hit.outcome == ASHLAR_OUTCOME_MISS);
}

/* A resumed cast reports each cell that the ray touches, once and in order. */
static void check_all_hits(const yard *place, const ashlar_ray *ray) {
    size_t expected = 0;
    const solid *last = NULL;
    for (const solid *box = place->solids; box < place->solids + place->count; box++) {
        if (box->material == ASHLAR_UNKNOWN ||
            entry_time(box, ray->origin, ray->direction, POINT(0, 0, 0)) > 1)
            continue;
        expected += !last || memcmp(last->cell, box->cell, sizeof box->cell) != 0;
        last = box;
    }
    ashlar_cast cast;
    assert_ok(ashlar_cast_begin(&cast, place->snapshot, ray,
                                SIZED(ashlar_ray_options, .layers = place->layers,
                                      .flags = ASHLAR_RAY_PASS_UNKNOWN, .visit_budget = 3)));
    ashlar_ray_hit hit = {0};
    for (double t = 0; hit.outcome != ASHLAR_OUTCOME_MISS;) {
        assert_ok(ashlar_cast_next(&cast, &hit));
        if (hit.outcome != ASHLAR_OUTCOME_HIT) continue;
        assert_true(hit.t >= t && expected-- > 0);
        t = hit.t;
    }
    assert_int_equal(expected, 0);
}

TEST(rays_meet_every_box) {
    for (int round = 0; round < rounds; round++) {
        yard *place = yard_create(round);
        for (int i = 0; i < 100; i++) {
            const ashlar_ray ray = random_ray(place, false);
            check_ray(place, &ray, i % 2);
            check_all_hits(place, &ray);
        }
        yard_destroy(place);
    }
}

TEST(fast_paths_batches_and_frozen_images_agree_with_the_exact_cast) {
    enum { COUNT = 32 };
    for (int round = 0; round < rounds; round++) {
        yard *place = yard_create(round);
        size_t size;
        assert_ok(ashlar_snapshot_freeze(place->snapshot, NULL, NULL, 0, &size, NULL));
        void *bytes = malloc(size);
        ashlar_frozen *frozen;
        assert_ok(ashlar_snapshot_freeze(place->snapshot, NULL, bytes, size, &size, NULL));
        assert_ok(ashlar_frozen_open(bytes, size, NULL, &frozen, NULL));
        ashlar_material thawed = {.struct_size = sizeof thawed};
        const ashlar_material given = material_in(place->world, WET_FENCE);
        assert_ok(ashlar_frozen_get_material(frozen, WET_FENCE, &thawed));
        assert_memory_equal(&thawed, &given, sizeof given);
        for (uint32_t trial = 0; trial < 16; trial++) {
            ashlar_ray rays[COUNT];
            for (int i = 0; i < COUNT; i++) {
                rays[i] = random_ray(place, i % 2);
                rays[i].end = i % 4 < 2 ? 1 : 8;
            }
            ashlar_ray_options options = {.struct_size = sizeof options,
                                          .layers = place->layers,
                                          .contact = trial % 4 == 3 ? ASHLAR_CONTACT_INTERIOR
                                                                    : (trial + (uint32_t)round) % 8,
                                          .plane = trial % 4,
                                          .ends = trial / 4,
                                          .flags = trial % 3 ? 0 : ASHLAR_RAY_PASS_UNKNOWN};
            ashlar_ray_hit hits[3][COUNT];
            assert_ok(
                ashlar_snapshot_cast_ray_batch(place->snapshot, rays, COUNT, &options, hits[0]));
            assert_ok(ashlar_frozen_cast_ray_batch(frozen, rays, COUNT, &options, hits[1]));
            options.visit_budget = UINT32_MAX;
            assert_ok(
                ashlar_snapshot_cast_ray_batch(place->snapshot, rays, COUNT, &options, hits[2]));
            assert_memory_equal(hits[0], hits[2], sizeof hits[0]);
            for (int i = 0; i < COUNT; i++) hits[2][i].version = 0;
            assert_memory_equal(hits[1], hits[2], sizeof hits[0]);
        }
        ashlar_frozen_close(frozen);
        free(bytes);
        yard_destroy(place);
    }
}

TEST(an_endless_ray_skips_over_a_field_of_fences_that_it_clears) {
    ashlar_world *world = new_fenced_world(1, 0);
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_add_background(edit, BOX(-100000, -1, -5, 100000, -1, 5), FENCE);
    commit_edit(edit);
    ashlar_snapshot *snapshot = take_snapshot(world);
    static const struct {
        double height;
        ashlar_plane plane;
        ashlar_outcome outcome;
    } cases[] = {{0.75, ASHLAR_PLANE_HIGH, ASHLAR_OUTCOME_MISS},
                 {0.5, ASHLAR_PLANE_HIGH, ASHLAR_OUTCOME_MISS},
                 {0.5, ASHLAR_PLANE_LOW, ASHLAR_OUTCOME_HIT},
                 {0.4, ASHLAR_PLANE_HIGH, ASHLAR_OUTCOME_HIT},
                 {0, ASHLAR_PLANE_BETWEEN, ASHLAR_OUTCOME_HIT}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const ashlar_ray ray = {
            {-1700000, cases[i].height, 0.4}, {1, 0, 0}, cases[i].height == 0.5 ? 100002 : 3400000};
        ashlar_ray_hit hit;
        assert_ok(
            ashlar_snapshot_cast_ray(snapshot, &ray,
                                     SIZED(ashlar_ray_options, .contact = ASHLAR_CONTACT_INTERIOR,
                                           .plane = cases[i].plane, .visit_budget = 200),
                                     &hit));
        assert_int_equal(hit.outcome, cases[i].outcome);
    }
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}

static void check_sweep(yard *place, const ashlar_sweep_options *options) {
    const ashlar_ray way = random_ray(place, false);
    ashlar_shape box = {.kind = ASHLAR_SHAPE_BOX};
    for (int axis = 0; axis < 3; axis++)
        box.half_extents[axis] = random_real(&place->random, 0.05, 0.5);
    double times[2];
    first_entries(place, way.origin, way.direction, box.half_extents, times);
    ashlar_sweep_hit hit;
    assert_ok(
        ashlar_snapshot_sweep(place->snapshot, &box, way.origin, way.direction, options, &hit));
    const double t = fmin(times[0], times[1]);
    assert_near(hit.t, fmin(t, 1), 1e-5);
    assert_int_equal(hit.outcome, t > 1          ? ASHLAR_OUTCOME_MISS
                                  : t < times[0] ? ASHLAR_OUTCOME_UNKNOWN
                                  : t == 0       ? ASHLAR_OUTCOME_OVERLAP
                                                 : ASHLAR_OUTCOME_HIT);
    assert_ok(ashlar_snapshot_push_out(place->snapshot, &box, way.origin, 1, options, &hit));
    assert_int_equal(hit.outcome == ASHLAR_OUTCOME_MISS, t > 0);
    const double *normal = hit.touch.normal;
    if (hit.outcome != ASHLAR_OUTCOME_OVERLAP || hypot(hypot(normal[0], normal[1]), normal[2]) == 0)
        return;
    double freed[3];
    for (int axis = 0; axis < 3; axis++) {
        freed[axis] = way.origin[axis] - hit.touch.distance * normal[axis];
        box.half_extents[axis] -= 1e-5;
    }
    first_entries(place, freed, POINT(0, 0, 0), box.half_extents, times);
    assert_true(times[0] > 1);
}

static void check_distance(yard *place, const ashlar_sweep_options *options) {
    double point[3];
    random_point(place, point);
    double nearest = 2;
    for (const solid *box = place->solids; box < place->solids + place->count; box++) {
        double gaps[3];
        for (int axis = 0; axis < 3; axis++)
            gaps[axis] = fmax(fmax(box->min[axis] - point[axis], point[axis] - box->max[axis]), 0);
        nearest = fmin(nearest, hypot(hypot(gaps[0], gaps[1]), gaps[2]));
    }
    const ashlar_shape ball = {.kind = ASHLAR_SHAPE_SPHERE, .radius = 0.3};
    ashlar_sweep_hit hit;
    assert_ok(ashlar_snapshot_overlap(place->snapshot, &ball, point, options, &hit));
    assert_int_equal(hit.outcome == ASHLAR_OUTCOME_MISS, nearest > ball.radius);
    assert_ok(ashlar_snapshot_find_nearest(place->snapshot, &ball, point, 1.7, options, &hit));
    assert_int_equal(hit.outcome == ASHLAR_OUTCOME_MISS, nearest == 2);
    if (nearest > ball.radius && nearest < 2)
        assert_near(hit.touch.distance, nearest - ball.radius, 1e-9);
}

TEST(sweeps_overlaps_and_distances_meet_every_box) {
    for (int round = 0; round < rounds; round++) {
        yard *place = yard_create(round);
        for (int i = 0; i < 80; i++) {
            check_sweep(place, SIZED(ashlar_sweep_options, .layers = place->layers));
            check_distance(place, SIZED(ashlar_sweep_options, .layers = place->layers));
        }
        yard_destroy(place);
    }
}

static bool is_in_a_solid(const yard *place, const double point[3]) {
    double times[2];
    first_entries(place, point, POINT(0, 0, 0), POINT(0, 0, 0), times);
    return fmin(times[0], times[1]) == 0;
}

static void check_buried_faces(yard *place, const ashlar_collider_box *box,
                               const int32_t origin[3]) {
    for (int face = 0; face < 6; face++) {
        if (!(box->buried_faces >> face & 1)) continue;
        double point[3];
        for (int axis = 0; axis < 3; axis++)
            point[axis] =
                origin[axis] + random_real(&place->random, box->min[axis], box->max[axis]);
        const int across = face / 2;
        point[across] =
            origin[across] + (face & 1 ? box->max[across] + 0.01 : box->min[across] - 0.01);
        assert_true(is_in_a_solid(place, point));
    }
}

TEST(listed_boxes_cover_what_is_solid_in_their_region) {
    static ashlar_collider_box boxes[MAX_BOXES];
    for (int round = 0; round < rounds; round++) {
        yard *place = yard_create(round);
        ashlar_box region = {{-4, -4, -4}, {3, 3, 3}};
        region.min[place->up] = -(round / 2 % 3);
        size_t count;
        assert_ok(ashlar_snapshot_list_boxes(
            place->snapshot, &region, SIZED(ashlar_collider_options, .layers = place->layers),
            boxes, MAX_BOXES, &count));
        for (size_t i = 0; i < count; i++) check_buried_faces(place, &boxes[i], region.min);
        for (int trial = 0; trial < 500; trial++) {
            double point[3];
            for (int axis = 0; axis < 3; axis++)
                point[axis] = random_real(&place->random, region.min[axis], 4);
            bool is_listed = false;
            for (size_t i = 0; i < count; i++) {
                bool inside = true;
                for (int axis = 0; axis < 3; axis++) {
                    inside &= point[axis] - region.min[axis] > boxes[i].min[axis] &&
                              point[axis] - region.min[axis] < boxes[i].max[axis];
                }
                is_listed |= inside;
            }
            assert_int_equal(is_listed, is_in_a_solid(place, point));
        }
        yard_destroy(place);
    }
}

TEST(a_new_fence_is_in_the_safety_overlay_and_then_in_the_collider) {
    ashlar_world *world = new_fenced_world(1, ASHLAR_ARTIFACT_COLLIDER);
    fill_box(world, BOX(0, 14, 0, 3, 14, 3), STONE);
    update_world(world);
    fill_box(world, BOX(0, 15, 0, 3, 15, 0), WALL);
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_safety_overlay overlay;
    ashlar_collider_box box;
    size_t count;
    assert_ok(ashlar_snapshot_get_safety_overlay(snapshot, AT(0, 0, 0), &overlay));
    assert_ok(ashlar_snapshot_list_boxes(snapshot, &overlay.cells, NULL, &box, 1, &count));
    assert_true(count == 1 && overlay.cells.min[1] + (double)box.max[1] == 15 + 22 / 16.0);
    ashlar_snapshot_release(snapshot);

    ashlar_material taller = turned(definitions[WALL], 1);
    for (int height = 22; height <= 24; height += 2) {
        taller.collision_boxes[0].max[1] = (uint8_t)height;
        set_material(world, WALL, &taller);
        update_world(world);
        snapshot = take_snapshot(world);
        const ashlar_collider *collider;
        const ashlar_collider_box *boxes;
        assert_ok(ashlar_snapshot_get_collider(snapshot, AT(0, 0, 0), &collider));
        assert_ok(ashlar_collider_get_boxes(collider, &boxes, &count));
        assert_true(count == 2 && boxes[1].max[1] == 15 + height / 16.0);
        assert_int_equal(boxes[1].buried_faces, 1 << ASHLAR_FACE_NEG_Y);
        ashlar_snapshot_release(snapshot);
    }
    ashlar_world_destroy(world);
}

/* Walks a body along X for two cells, with its feet at `height`, and no gravity. */
static ashlar_move_result walk(const ashlar_world *world, int up, ashlar_shape_kind kind,
                               double height, double step) {
    ashlar_shape body = {.kind = kind};
    if (kind == ASHLAR_SHAPE_BOX) {
        for (int axis = 0; axis < 3; axis++) body.half_extents[axis] = axis == up ? 0.9 : 0.3;
    } else {
        body.radius = 0.3;
        body.half_axis[up] = 0.6;
    }
    ashlar_move_result result = {.struct_size = sizeof result, .position = {-1.5, 0.5, 0.5}};
    result.position[up] = height + 0.9;
    ashlar_snapshot *snapshot = take_snapshot(world);
    for (int tick = 0; tick < 20; tick++) {
        const double *from = POINT(result.position[0], result.position[1], result.position[2]);
        assert_ok(ashlar_snapshot_move(snapshot, &body, from, POINT(0.1, 0, 0),
                                       SIZED(ashlar_move_options, .step_height = step), &result));
    }
    ashlar_snapshot_release(snapshot);
    return result;
}

TEST(the_mover_is_stopped_by_the_top_of_a_fence_and_immersed_to_a_level) {
    for (int round = 0; round < 4; round++) {
        const int up = 1 + round % 2;
        const ashlar_shape_kind kind = round < 2 ? ASHLAR_SHAPE_BOX : ASHLAR_SHAPE_CAPSULE;
        ashlar_world *world = new_fenced_world(up, 0);
        ashlar_box floor = {{-4, -4, -4}, {4, 4, 4}};
        floor.max[up] = -2;
        fill_box(world, &floor, STONE);
        const int32_t *post = AT(0, -(up == 1), -(up == 2));
        set_cell(world, post, WET_FENCE);
        assert_near(walk(world, up, kind, -1, 1.25).position[0], 0.075, 1e-4);
        assert_near(walk(world, up, kind, 0.1, 0).position[0], 0.075, 1e-4);
        assert_near(walk(world, up, kind, 0.51, 0).position[0], 0.5, 1e-9);
        const ashlar_move_result wading = walk(world, up, kind, -1, 0);
        assert_int_equal(wading.liquid, WATER);
        assert_near(wading.liquid_depth, 14 / 16.0, 1e-4);
        set_cell(world, AT(0, 0, 0), SHALLOWS);
        assert_near(walk(world, up, kind, -1, 0).liquid_depth, 1 + 4 / 16.0, 1e-4);
        ashlar_world_destroy(world);
    }
}

int main(int argc, char **argv) {
    if (argc > 1) rounds = (int)strtol(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rays_meet_every_box),
        cmocka_unit_test(fast_paths_batches_and_frozen_images_agree_with_the_exact_cast),
        cmocka_unit_test(an_endless_ray_skips_over_a_field_of_fences_that_it_clears),
        cmocka_unit_test(sweeps_overlaps_and_distances_meet_every_box),
        cmocka_unit_test(listed_boxes_cover_what_is_solid_in_their_region),
        cmocka_unit_test(a_new_fence_is_in_the_safety_overlay_and_then_in_the_collider),
        cmocka_unit_test(the_mover_is_stopped_by_the_top_of_a_fence_and_immersed_to_a_level),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
