/* Every reader of cells sees doors and objects as a plain list of boxes says. */
#include "ray/reference.h"
#include "world/edit/furnished.h"

#include <math.h>
#include <string.h>

enum { SEEDS = 6, RAYS = 48 };

typedef struct tally {
    size_t stored;
    size_t doors;
    size_t objects;
    size_t misses;
} tally;

typedef void scene_check(furnished *scene, const ashlar_snapshot *snapshot, tally *seen);

static tally check_scenes(scene_check *check, int rounds, bool ignores) {
    ashlar_simd simds[3];
    const size_t simd_count = available_simds(simds);
    tally seen = {0};
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        furnished *scene = furnished_create(seed, simds[seed % simd_count]);
        for (int round = 0; round < rounds; round++) {
            furnished_change(scene);
            update_world(scene->world);
            if (ignores) furnished_ignore_some(scene);
            ashlar_snapshot *snapshot = take_snapshot(scene->world);
            check(scene, snapshot, &seen);
            ashlar_snapshot_release(snapshot);
        }
        furnished_destroy(scene);
    }
    return seen;
}

static void count_part(tally *seen, const part *solid) {
    ++*(!solid             ? &seen->misses
        : solid->of_object ? &seen->objects
        : solid->overlay   ? &seen->doors
                           : &seen->stored);
}

static void assert_all_kinds(tally seen) {
    assert_true(seen.stored > 30 && seen.doors > 30 && seen.objects > 30 && seen.misses > 30);
}

static void random_point(test_random *random, int32_t reach, int32_t steps, double out_point[3]) {
    for (int axis = 0; axis < 3; axis++)
        out_point[axis] = (double)random_int(random, -reach * steps, reach * steps) / steps;
}

/* Long and in general position, as the fast paths like them, or from corner to corner. */
static test_ray random_segment(test_random *random) {
    const int32_t steps = random_int(random, 0, 3) ? 1 << 20 : 2;
    test_ray query = {.ray.end = 1};
    random_point(random, random_int(random, 0, 1) ? ROOM : 4 * ROOM, steps, query.ray.origin);
    random_point(random, ROOM, steps, query.ray.direction);
    for (int axis = 0; axis < 3; axis++) query.ray.direction[axis] -= query.ray.origin[axis];
    return query;
}

static const part *first_part(const furnished *scene, const test_ray *query, fraction *out_time) {
    const part *first = NULL;
    for (const part *solid = scene->parts; solid < scene->parts + scene->part_count; solid++) {
        fraction time;
        if (!reference_touch(query, solid->cell, &solid->box, &time) ||
            (first && fraction_compare(time, *out_time) >= 0))
            continue;
        first = solid;
        *out_time = time;
    }
    return first;
}

static bool is_part(const part *solid, const int32_t cell[3], ashlar_material_id material,
                    ashlar_overlay_id overlay) {
    return memcmp(solid->cell, cell, sizeof solid->cell) == 0 && solid->material == material &&
           solid->overlay == overlay;
}

static void check_hit(const furnished *scene, const test_ray *query, const ashlar_ray_hit *hit,
                      tally *seen) {
    fraction minimum;
    const part *first = first_part(scene, query, &minimum);
    count_part(seen, first);
    assert_int_equal(hit->outcome, first ? ASHLAR_OUTCOME_HIT : ASHLAR_OUTCOME_MISS);
    if (!first) return;
    assert_near(hit->t, fraction_value(minimum), 1e-9);
    for (const part *solid = scene->parts; solid < scene->parts + scene->part_count; solid++) {
        fraction time;
        if (is_part(solid, hit->cell, hit->material, hit->overlay) &&
            reference_touch(query, solid->cell, &solid->box, &time) &&
            fraction_compare(time, minimum) == 0)
            return;
    }
    fail_msg("the hit names no box that the ray meets first");
}

static void check_rays(furnished *scene, const ashlar_snapshot *snapshot, tally *seen) {
    furnished_list_parts(scene, ASHLAR_LAYER_RAY);
    test_ray policy = {0};
    if (random_int(&scene->random, 0, 1)) policy = random_ray(&scene->random, AT(0, 0, 0));
    if (policy.plane == ASHLAR_PLANE_BETWEEN) policy.plane = ASHLAR_PLANE_BOTH;
    const ashlar_ray_options *options = SIZED(
        ashlar_ray_options, .contact = policy.contact, .plane = policy.plane, .ends = policy.ends,
        .ignored = scene->ignored, .ignored_count = scene->ignored_count);
    ashlar_ray rays[RAYS];
    for (size_t i = 0; i < RAYS; i++) {
        const part *near = &scene->parts[random_bits(&scene->random) % scene->part_count];
        rays[i] =
            (i % 3 ? random_segment(&scene->random) : random_ray(&scene->random, near->cell)).ray;
    }
    ashlar_ray_hit batch[RAYS];
    assert_ok(ashlar_snapshot_cast_ray_batch(snapshot, rays, RAYS, options, batch));
    for (size_t i = 0; i < RAYS; i++) {
        policy.ray = rays[i];
        check_hit(scene, &policy, &batch[i], seen);
        ashlar_ray_hit single;
        ashlar_ray_hit exact;
        ashlar_cast cast;
        assert_ok(ashlar_snapshot_cast_ray(snapshot, &rays[i], options, &single));
        assert_ok(ashlar_cast_begin(&cast, snapshot, &rays[i], options));
        assert_ok(ashlar_cast_next(&cast, &exact));
        assert_memory_equal(&single, &exact, sizeof exact);
        assert_memory_equal(&batch[i], &exact, sizeof exact);
    }
}

TEST(rays_meet_the_first_box_on_every_path_and_name_its_overlay) {
    assert_all_kinds(check_scenes(check_rays, 10, true));
}

static void check_sights(furnished *scene, const ashlar_snapshot *snapshot, tally *seen) {
    furnished_list_parts(scene, ASHLAR_LAYER_SIGHT);
    const ashlar_ray_options *options =
        SIZED(ashlar_ray_options, .ignored = scene->ignored, .ignored_count = scene->ignored_count);
    for (int i = 0; i < RAYS; i++) {
        const test_ray query = {random_segment(&scene->random).ray, ASHLAR_CONTACT_SUPERCOVER,
                                ASHLAR_PLANE_BOTH, ASHLAR_ENDS_OPEN_OPEN};
        double to[3];
        for (int axis = 0; axis < 3; axis++)
            to[axis] = query.ray.origin[axis] + query.ray.direction[axis];
        fraction time;
        const part *first = first_part(scene, &query, &time);
        count_part(seen, first);
        ashlar_sight sight;
        assert_ok(ashlar_snapshot_check_sight(snapshot, query.ray.origin, to, options, &sight));
        assert_int_equal(sight.outcome, first ? ASHLAR_OUTCOME_HIT : ASHLAR_OUTCOME_MISS);
    }
}

TEST(sight_is_blocked_by_what_is_not_glass) {
    assert_all_kinds(check_scenes(check_sights, 6, true));
}

/* When a moving box enters a part: below 0 if it starts inside, and INFINITY for never. */
static double entry_time(const part *solid, const ashlar_shape *body, const double start[3],
                         const double motion[3]) {
    double enter = -INFINITY;
    double leave = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        const double reach = body->half_extents[axis];
        const double low = (part_low(solid, axis) - reach - start[axis]) / motion[axis];
        const double high = (part_high(solid, axis) + reach - start[axis]) / motion[axis];
        enter = fmax(enter, fmin(low, high));
        leave = fmin(leave, fmax(low, high));
    }
    return enter < leave && leave > 0 && enter < 1 ? enter : INFINITY;
}

static void check_sweep(furnished *scene, const ashlar_snapshot *snapshot, tally *seen) {
    ashlar_shape body = {.kind = ASHLAR_SHAPE_BOX};
    double start[3];
    double motion[3];
    for (int axis = 0; axis < 3; axis++) {
        body.half_extents[axis] = random_real(&scene->random, 0.1, 1);
        start[axis] = random_real(&scene->random, -ROOM - 4, ROOM + 4);
        motion[axis] = random_real(&scene->random, -ROOM, ROOM) - start[axis];
    }
    const part *first = NULL;
    double minimum = INFINITY;
    for (const part *solid = scene->parts; solid < scene->parts + scene->part_count; solid++) {
        const double time = entry_time(solid, &body, start, motion);
        if (time < minimum) first = solid;
        minimum = fmin(minimum, time);
    }
    ashlar_sweep_hit hit;
    assert_ok(ashlar_snapshot_sweep(snapshot, &body, start, motion,
                                    SIZED(ashlar_sweep_options, .ignored = scene->ignored,
                                          .ignored_count = scene->ignored_count),
                                    &hit));
    count_part(seen, first);
    assert_int_equal(hit.outcome, !first        ? ASHLAR_OUTCOME_MISS
                                  : minimum < 0 ? ASHLAR_OUTCOME_OVERLAP
                                                : ASHLAR_OUTCOME_HIT);
    if (hit.outcome != ASHLAR_OUTCOME_HIT) return;
    assert_near(hit.t, minimum, 1e-9);
    for (const part *solid = scene->parts; solid < scene->parts + scene->part_count; solid++) {
        if (is_part(solid, hit.touch.cell, hit.touch.material, hit.touch.overlay) &&
            entry_time(solid, &body, start, motion) < minimum + 1e-9)
            return;
    }
    fail_msg("the hit names no box that the body meets first");
}

static double distance_to(const part *solid, const double point[3]) {
    double square = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double gap =
            fmax(part_low(solid, axis) - point[axis], point[axis] - part_high(solid, axis));
        if (gap > 0) square += gap * gap;
    }
    return sqrt(square);
}

static void check_nearest(furnished *scene, const ashlar_snapshot *snapshot) {
    const ashlar_shape ball = {.kind = ASHLAR_SHAPE_SPHERE, .radius = 0.25};
    double center[3];
    random_point(&scene->random, ROOM, 1 << 20, center);
    double minimum = INFINITY;
    for (size_t i = 0; i < scene->part_count; i++)
        minimum = fmin(minimum, distance_to(&scene->parts[i], center) - ball.radius);
    ashlar_sweep_hit hit;
    assert_ok(ashlar_snapshot_find_nearest(snapshot, &ball, center, 3,
                                           SIZED(ashlar_sweep_options, .ignored = scene->ignored,
                                                 .ignored_count = scene->ignored_count),
                                           &hit));
    assert_int_equal(hit.outcome, minimum > 3   ? ASHLAR_OUTCOME_MISS
                                  : minimum < 0 ? ASHLAR_OUTCOME_OVERLAP
                                                : ASHLAR_OUTCOME_HIT);
    if (hit.outcome == ASHLAR_OUTCOME_HIT) assert_near(hit.touch.distance, minimum, 1e-9);
}

static void check_bodies(furnished *scene, const ashlar_snapshot *snapshot, tally *seen) {
    furnished_list_parts(scene, ASHLAR_LAYER_BODY);
    for (int i = 0; i < 40; i++) {
        check_sweep(scene, snapshot, seen);
        check_nearest(scene, snapshot);
    }
}

TEST(bodies_stop_at_the_first_box_and_name_its_overlay) {
    assert_all_kinds(check_scenes(check_bodies, 8, true));
}

static void assert_same_quads(const ashlar_snapshot *a, const ashlar_snapshot *b,
                              const int32_t chunk[3]) {
    const ashlar_quad *quads[2];
    size_t counts[2];
    for (int i = 0; i < 2; i++) {
        const ashlar_mesh *mesh;
        assert_ok(ashlar_snapshot_get_mesh(i ? b : a, chunk, &mesh));
        assert_ok(ashlar_mesh_get_quads(mesh, &quads[i], &counts[i]));
    }
    assert_int_equal(counts[0], counts[1]);
    if (counts[0]) assert_memory_equal(quads[0], quads[1], counts[0] * sizeof(ashlar_quad));
}

static void check_meshes(furnished *scene, const ashlar_snapshot *snapshot, tally *seen) {
    const ashlar_box *room = BOX(-ROOM, -ROOM, -ROOM, ROOM - 1, ROOM - 1, ROOM - 1);
    static ashlar_material_id expected[ROOM_CELLS];
    static ashlar_material_id read[ROOM_CELLS];
    size_t next = 0;
    EACH_POINT (cell, room) expected[next++] = furnished_cell(scene, cell, NULL);
    const ashlar_footprint below = {{ROOM, ROOM, ROOM}, {0, 0, 0}, 26, 0, 0, 0};
    ashlar_halo *halo;
    assert_ok(ashlar_halo_create(snapshot, AT(0, 0, 0), &below, &halo));
    assert_ok(ashlar_halo_read_cells(halo, room, read, NULL));
    assert_memory_equal(read, expected, sizeof read);
    ashlar_halo_destroy(halo);
    assert_ok(ashlar_snapshot_read_cells(snapshot, room, read, NULL));
    assert_memory_equal(read, scene->stored, sizeof read);

    ashlar_world *twin = furnished_new_world(ASHLAR_SIMD_PORTABLE);
    ashlar_edit *edit = begin_edit(twin);
    ashlar_edit_write_cells(edit, room, expected, NULL);
    commit_edit(edit);
    update_world(twin);
    ashlar_snapshot *plain = take_snapshot(twin);
    EACH_POINT (chunk, BOX(-2, -2, -2, 1, 1, 1)) assert_same_quads(snapshot, plain, chunk);
    seen->stored += count_faces(plain);
    ashlar_snapshot_release(plain);
    ashlar_world_destroy(twin);
}

TEST(halos_and_meshes_show_doors_as_cells_and_objects_not_at_all) {
    assert_true(check_scenes(check_meshes, 10, false).stored > 10000);
}

/* Boxes may lie within the room only, and their sum in each cell must be that of the parts. */
typedef struct volumes {
    double sums[FURNITURE + 1][ROOM_CELLS]; /* For each object, and last for cells. */
} volumes;

static void add_volume(const furnished *scene, volumes *found, ashlar_overlay_id object,
                       const double low[3], const double high[3], double sign) {
    size_t owner = 0;
    while (owner < FURNITURE && (!object || scene->ids[owner] != object)) owner++;
    assert_true(!object || owner < FURNITURE);
    ashlar_box cells;
    for (int axis = 0; axis < 3; axis++) {
        assert_true(low[axis] >= -ROOM && low[axis] < high[axis] && high[axis] <= ROOM);
        cells.min[axis] = (int32_t)floor(low[axis]);
        cells.max[axis] = (int32_t)ceil(high[axis]) - 1;
    }
    EACH_POINT (cell, &cells) {
        double moment = sign;
        size_t index = 0;
        for (int axis = 0; axis < 3; axis++) {
            /* Weighted by position, so that a box of the right size in the wrong place shows. */
            const double from = 1 + fmax(low[axis] - cell[axis], 0);
            const double to = 1 + fmin(high[axis] - cell[axis], 1);
            moment *= to * to - from * from;
            index = index * 2 * ROOM + (size_t)(cell[axis] + ROOM);
        }
        found->sums[owner][index] += moment;
    }
}

static void add_boxes(const furnished *scene, volumes *found, const int32_t origin[3],
                      const ashlar_collider_box *boxes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        double low[3];
        double high[3];
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = origin[axis] + (double)boxes[i].min[axis];
            high[axis] = origin[axis] + (double)boxes[i].max[axis];
        }
        add_volume(scene, found, boxes[i].overlay, low, high, 1);
    }
}

/* Leaves `found` all zeros, as it was before the boxes were added. */
static void assert_boxes_are_the_parts(const furnished *scene, volumes *found, tally *seen) {
    for (const part *solid = scene->parts; solid < scene->parts + scene->part_count; solid++) {
        add_volume(scene, found, solid->of_object ? solid->overlay : 0,
                   POINT(part_low(solid, 0), part_low(solid, 1), part_low(solid, 2)),
                   POINT(part_high(solid, 0), part_high(solid, 1), part_high(solid, 2)), -1);
        count_part(seen, solid);
    }
    size_t wrong = 0;
    for (size_t owner = 0; owner <= FURNITURE; owner++) {
        for (size_t i = 0; i < ROOM_CELLS; i++) wrong += found->sums[owner][i] != 0;
    }
    assert_int_equal(wrong, 0);
}

static void check_colliders(furnished *scene, const ashlar_snapshot *snapshot, tally *seen) {
    static volumes found;
    static ashlar_collider_box listed[ROOM_CELLS];
    size_t count;
    furnished_list_parts(scene, ASHLAR_LAYER_BODY);
    EACH_POINT (chunk, BOX(-2, -2, -2, 1, 1, 1)) {
        const ashlar_collider *collider;
        const ashlar_collider_box *boxes;
        assert_ok(ashlar_snapshot_get_collider(snapshot, chunk, &collider));
        assert_ok(ashlar_collider_get_boxes(collider, &boxes, &count));
        add_boxes(scene, &found, AT(16 * chunk[0], 16 * chunk[1], 16 * chunk[2]), boxes, count);
    }
    assert_boxes_are_the_parts(scene, &found, seen);

    /* In two regions, so that objects are cut. */
    const int32_t cut = random_int(&scene->random, -ROOM, ROOM);
    const ashlar_box halves[] = {{{-20, -20, -20}, {cut, 20, 20}},
                                 {{cut + 1, -20, -20}, {20, 20, 20}}};
    for (size_t i = 0; i < 2; i++) {
        assert_ok(
            ashlar_snapshot_list_boxes(snapshot, &halves[i], NULL, listed, ROOM_CELLS, &count));
        add_boxes(scene, &found, halves[i].min, listed, count);
    }
    assert_boxes_are_the_parts(scene, &found, seen);
}

TEST(colliders_and_listed_boxes_hold_just_the_cells_and_objects) {
    const tally seen = check_scenes(check_colliders, 10, false);
    assert_true(seen.stored > 1000 && seen.doors > 1000 && seen.objects > 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rays_meet_the_first_box_on_every_path_and_name_its_overlay),
        cmocka_unit_test(sight_is_blocked_by_what_is_not_glass),
        cmocka_unit_test(bodies_stop_at_the_first_box_and_name_its_overlay),
        cmocka_unit_test(halos_and_meshes_show_doors_as_cells_and_objects_not_at_all),
        cmocka_unit_test(colliders_and_listed_boxes_hold_just_the_cells_and_objects),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
