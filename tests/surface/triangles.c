/* The triangles that queries are given, against those of the meshes. */
#include "surface/parts.h"
#include "surface/scene.h"
#include "surface/terrain.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_TRIANGLES = 1 << 14 };

/* In steps of 1/1024 cell, from its least corner. */
typedef struct exact_triangle {
    int32_t at[3][3];
} exact_triangle;

typedef struct triangle_list {
    exact_triangle items[MAX_TRIANGLES];
    size_t count;
    size_t unknown_count;
    const ashlar_snapshot *snapshot;
} triangle_list;

static triangle_list got;
static triangle_list wanted;
static ashlari_terrain terrain;

static void add_exact(triangle_list *list, double corners[3][3]) {
    assert_true(list->count < MAX_TRIANGLES);
    exact_triangle *least = &list->items[list->count++];
    for (int turn = 0; turn < 3; turn++) {
        exact_triangle turned;
        for (int i = 0; i < 3; i++) {
            for (int axis = 0; axis < 3; axis++)
                turned.at[i][axis] = (int32_t)(1024 * corners[(i + turn) % 3][axis]);
        }
        if (turn == 0 || memcmp(&turned, least, sizeof turned) < 0) *least = turned;
    }
}

static void corners_of(const ashlari_triangle *triangle, double out_corners[3][3]) {
    for (int i = 0; i < 3; i++) {
        for (int axis = 0; axis < 3; axis++)
            out_corners[i][axis] = triangle->origin[axis] + (double)triangle->corners[i][axis];
    }
}

static bool collect(void *user, const ashlari_triangle *triangle) {
    triangle_list *list = user;
    double corners[3][3];
    corners_of(triangle, corners);
    assert_int_equal(triangle->material,
                     ashlari_grid_material(&list->snapshot->grid, triangle->cell));
    if (triangle->material == ASHLAR_UNKNOWN) {
        list->unknown_count++;
        return true;
    }
    assert_true(triangle->material == ROCK || triangle->material == GRASS);
    add_exact(list, corners);
    return true;
}

static int compare(const void *a, const void *b) {
    return memcmp(a, b, sizeof(exact_triangle));
}

static void open_terrain(const ashlar_snapshot *snapshot) {
    ashlari_terrain_open(
        &terrain, snapshot,
        &(ashlari_filter){.materials = snapshot->materials, .layers = ASHLAR_LAYER_BODY}, 0);
    got.snapshot = snapshot;
}

static void visit(const double min[3], const double max[3]) {
    got.count = got.unknown_count = 0;
    assert_true(ashlari_terrain_visit(&terrain, min, max, collect, &got));
    qsort(got.items, got.count, sizeof got.items[0], compare);
}

static void select_drawn(const triangle_mesh *drawn, const double min[3], const double max[3]) {
    wanted.count = 0;
    for (size_t i = 0; i < drawn->count; i += 3) {
        double c[3][3];
        get_corners(drawn, i, c);
        bool touches = true;
        bool has_area = false;
        for (int k = 0; k < 3; k++) {
            const int u = (k + 1) % 3;
            touches &= fmin(c[0][k], fmin(c[1][k], c[2][k])) <= max[k] &&
                       fmax(c[0][k], fmax(c[1][k], c[2][k])) >= min[k];
            has_area |= (c[1][k] - c[0][k]) * (c[2][u] - c[0][u]) !=
                        (c[1][u] - c[0][u]) * (c[2][k] - c[0][k]);
        }
        if (touches && has_area) add_exact(&wanted, c);
    }
    qsort(wanted.items, wanted.count, sizeof wanted.items[0], compare);
}

static void check_box(const triangle_mesh *drawn, const double min[3], const double max[3]) {
    visit(min, max);
    select_drawn(drawn, min, max);
    assert_int_equal(got.count, wanted.count);
    assert_int_equal(got.unknown_count, 0);
    assert_memory_equal(got.items, wanted.items, got.count * sizeof got.items[0]);
}

static const double LOW[3] = {-1e12, -1e12, -1e12};
static const double HIGH[3] = {1e12, 1e12, 1e12};

TEST(the_triangles_near_a_box_are_those_of_the_mesh) {
    test_random random = {1};
    for (int trial = 0; trial < 4 * seed_count; trial++) {
        const ashlar_mesher mesher = ASHLAR_MESHER_MARCHING_CUBES + trial % 2;
        ashlar_world *world =
            new_scene(mesher, &random, trial & 2 ? WITH_NOISE | WITH_BLOCKS | WITH_DOOR : 0);
        triangle_mesh drawn;
        ashlar_snapshot *snapshot = draw_world(world, &drawn);
        assert_int_equal(triangle_mesh_match_edges(&drawn).unmatched, 0);
        open_terrain(snapshot);
        check_box(&drawn, LOW, HIGH);
        assert_true(got.count > 100);
        for (int i = 0; i < 8; i++) {
            double min[3];
            double max[3];
            for (int axis = 0; axis < 3; axis++) {
                min[axis] = random_int(&random, -24, 16) / 4.0;
                max[axis] = min[axis] + random_int(&random, 0, 12) / 4.0;
            }
            if (i % 2) open_terrain(snapshot);
            check_box(&drawn, min, max);
        }
        triangle_mesh_clear(&drawn);
        ashlar_snapshot_release(snapshot);
        ashlar_world_destroy(world);
    }
}

TEST(a_halo_gives_the_triangles_of_its_chunk) {
    test_random random = {2};
    EACH_MESHER(mesher) {
        ashlar_world *world = new_scene(mesher, &random, WITH_BLOCKS);
        triangle_mesh drawn;
        ashlar_snapshot *snapshot = draw_world(world, &drawn);
        const uint32_t reach = (uint32_t)ashlari_terrain_reach(snapshot->settings.surface);
        const ashlar_footprint footprint = {.below = {reach, reach, reach},
                                            .above = {reach, reach, reach},
                                            .neighbors = 26,
                                            .channels = 1U << ASHLAR_CHANNEL_DENSITY};
        ashlari_halo_storage storage;
        ashlari_terrain_open_halo(
            &terrain, ashlari_halo_borrow(snapshot, AT(0, -1, 0), &footprint, &storage),
            &(ashlari_filter){.materials = snapshot->materials, .layers = ASHLAR_LAYER_BODY}, 0);
        got.snapshot = snapshot;
        check_box(&drawn, POINT(0, -16, 0), POINT(16, 0, 16));
        assert_true(got.count > 0);
        triangle_mesh_clear(&drawn);
        ashlar_snapshot_release(snapshot);
        ashlar_world_destroy(world);
    }
}

TEST(a_point_is_inside_where_the_mesh_winds_around_it) {
    test_random random = {3};
    for (int trial = 0; trial < 2 * seed_count; trial++) {
        ashlar_world *world = new_scene(ASHLAR_MESHER_MARCHING_CUBES + trial % 2, &random,
                                        trial & 2 ? 0 : WITH_BLOCKS);
        triangle_mesh drawn;
        ashlar_snapshot *snapshot = draw_world(world, &drawn);
        open_terrain(snapshot);
        int inside_count = 0;
        for (int i = 0; i < 40; i++) {
            /* Near a vertex, and half of the time in a plane of samples. */
            const int32_t *near = drawn.corners[random_bits(&random) % drawn.count].at;
            double point[3];
            for (int axis = 0; axis < 3; axis++)
                point[axis] = near[axis] / 1024.0 + random_real(&random, -0.4, 0.4);
            if (i % 2) point[i % 3] = floor(point[i % 3]) + 0.5;
            ashlari_triangle solid;
            const bool inside = ashlari_terrain_contains(&terrain, AT(0, 0, 0), point, &solid);
            assert_int_equal(inside, triangle_mesh_winding(&drawn, point) > 0);
            if (inside) assert_true(solid.material == ROCK || solid.material == GRASS);
            inside_count += inside;
        }
        assert_in_range(inside_count, 1, 39);
        triangle_mesh_clear(&drawn);
        ashlar_snapshot_release(snapshot);
        ashlar_world_destroy(world);
    }
}

/* Counts active edges. The ground is flat but for a ridge along x = 0. */
static bool check_edges(void *count, const ashlari_triangle *triangle) {
    double corners[3][3];
    corners_of(triangle, corners);
    for (int edge = 0; edge < 3; edge++) {
        float third[3];
        assert_true(ashlari_terrain_find_neighbor(&terrain, triangle, edge, third));
        const double *from = corners[edge];
        const double *to = corners[(edge + 1) % 3];
        const bool is_active = ashlari_terrain_is_edge_active(&terrain, triangle, edge);
        if (fabs(from[0]) > 3 || fabs(to[0]) > 3 ||
            (from[1] == 0 && to[1] == 0 && terrain.is_dual == 0))
            assert_false(is_active);
        *(int *)count += is_active;
    }
    return true;
}

TEST(only_convex_edges_are_active) {
    EACH_MESHER(mesher) {
        ashlar_world *world = new_smooth_world(mesher);
        fill_box(world, BOX(-16, -4, -16, 15, -1, 15), ROCK);
        fill_box(world, BOX(-1, 0, -16, 0, 0, 15), ROCK);
        ashlar_snapshot *snapshot = take_snapshot(world);
        open_terrain(snapshot);
        int active = 0;
        ashlari_terrain_visit(&terrain, POINT(-5, -1, 0), POINT(5, 2, 0.6), check_edges, &active);
        assert_true(active > 0);
        assert_false(ashlari_terrain_contains(&terrain, AT(8, 0, 0), POINT(0.5, 0, 0.5), NULL));
        assert_true(ashlari_terrain_contains(&terrain, AT(8, 0, 0), POINT(0.5, -1e-9, 0.5), NULL));
        ashlar_snapshot_release(snapshot);
        ashlar_world_destroy(world);
    }
}

TEST(the_surface_closes_behind_ground_that_does_not_stop_the_query) {
    EACH_MESHER(mesher) {
        ashlar_world *world = new_smooth_world(mesher);
        fill_box(world, BOX(-2, -2, -2, 2, 2, 2), ROCK);
        triangle_mesh drawn;
        ashlar_snapshot_release(draw_world(world, &drawn));
        fill_box(world, BOX(3, -2, -2, 5, 2, 2), MIRAGE);
        ashlar_edit *edit = begin_edit(world);
        ashlar_overlay_id doors[2];
        assert_ok(
            ashlar_edit_add_overlay(edit,
                                    SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_CELLS,
                                          .cells = *BOX(-5, 0, 0, -3, 1, 1), .material = ROCK),
                                    &doors[0]));
        assert_ok(ashlar_edit_add_overlay(edit,
                                          SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_CELLS,
                                                .cells = *BOX(0, 3, 0, 1, 4, 1), .material = ROCK,
                                                .door_keys = 4),
                                          &doors[1]));
        commit_edit(edit);
        ashlar_snapshot *snapshot = take_snapshot(world);
        const ashlari_filter filter = {.materials = snapshot->materials,
                                       .layers = ASHLAR_LAYER_BODY,
                                       .ignored = doors,
                                       .ignored_count = 1};
        ashlari_terrain_open(&terrain, snapshot, &filter, 4);
        got.snapshot = snapshot;
        check_box(&drawn, LOW, HIGH);
        triangle_mesh_clear(&drawn);
        ashlar_snapshot_release(snapshot);
        ashlar_world_destroy(world);
    }
}

TEST(a_triangle_that_is_not_marked_unknown_stays_when_more_is_loaded) {
    test_random random = {4};
    EACH_MESHER(mesher) {
        ashlar_world *world = new_scene(mesher, &random, 0);
        triangle_mesh drawn;
        ashlar_snapshot_release(draw_world(world, &drawn));
        select_drawn(&drawn, LOW, HIGH);
        unload(world, BOX(0, 0, 0, 0, 0, 0));
        ashlar_snapshot *snapshot = take_snapshot(world);
        open_terrain(snapshot);
        visit(POINT(-12, -12, -12), POINT(12, 12, 12));
        assert_true(got.count > 0 && got.unknown_count > 0);
        for (size_t i = 0; i < got.count; i++)
            assert_non_null(
                bsearch(&got.items[i], wanted.items, wanted.count, sizeof got.items[0], compare));
        ashlari_triangle solid;
        assert_true(ashlari_terrain_contains(&terrain, AT(8, 8, 8), POINT(0, 0, 0), &solid));
        assert_int_equal(solid.material, ASHLAR_UNKNOWN);
        triangle_mesh_clear(&drawn);
        ashlar_snapshot_release(snapshot);
        ashlar_world_destroy(world);
    }
}

/* Ground that rises along x and a little along z, with blocks on it. */
static ashlar_world *new_slope(ashlar_mesher mesher, double slope, ashlar_material_id material) {
    ashlar_world *world = new_smooth_world(mesher);
    ashlar_edit *edit = begin_edit(world);
    EACH_POINT (cell, BOX(-6, -6, -4, 5, 5, 3)) {
        const double depth = slope * (cell[0] + 0.4 * cell[2] + 0.2) - (cell[1] + 0.5);
        const uint8_t density =
            (uint8_t)(int8_t)fmin(fmax(floor(depth * 32) + (depth > 0), -127), 127);
        const bool is_filled = depth > -1 && cell[0] % 3 == 0;
        const ashlar_box one = {{cell[0], cell[1], cell[2]}, {cell[0], cell[1], cell[2]}};
        assert_ok(ashlar_edit_set_cell(edit, cell, depth > 0 ? ROCK : is_filled ? material : 0));
        assert_ok(ashlar_edit_write_channel(edit, &one, ASHLAR_CHANNEL_DENSITY, &density, NULL));
    }
    commit_edit(edit);
    return world;
}

/* Checks the edge between a hidden face, toward `ground`, and the face that leads to `open`. */
static void check_rim(const int32_t cell[3], int ground, int open) {
    for (int step = 0; step < 4; step++) {
        double point[3] = {0.01 + 0.3266 * step, 0.01 + 0.3266 * step, 0.01 + 0.3266 * step};
        point[ground / 2] = ground & 1 ? 1.02 : -0.02;
        point[open / 2] = open & 1 ? 0.98 : 0.02;
        /* The ground is under the rim, or within a hair of it. */
        bool is_covered = ashlari_terrain_contains(&terrain, cell, point, NULL);
        for (int i = 0; !is_covered && i < 27; i++) {
            const int side[3] = {i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
            double near[3];
            for (int axis = 0; axis < 3; axis++) near[axis] = point[axis] + 0.04 * side[axis];
            is_covered = ashlari_terrain_contains(&terrain, cell, near, NULL);
        }
        assert_true(is_covered);
    }
}

TEST(the_ground_reaches_the_edges_of_the_faces_that_it_hides) {
    test_random random = {5};
    for (int trial = 0; trial < 4 * seed_count; trial++) {
        const ashlar_material_id material = (ashlar_material_id)(GLASS + trial / 2 % 2);
        ashlar_world *world = new_slope(ASHLAR_MESHER_MARCHING_CUBES + trial % 2,
                                        random_real(&random, 0.1, 0.8), material);
        ashlar_snapshot *snapshot = take_snapshot(world);
        open_terrain(snapshot);
        int rims = 0;
        EACH_POINT (cell, BOX(-5, -5, -1, 4, 4, 0)) {
            if (cell_in(snapshot, cell) != material) continue;
            ashlar_material_id beside[6];
            for (int face = 0; face < 6; face++) {
                int32_t next[3] = {cell[0], cell[1], cell[2]};
                next[face / 2] += face & 1 ? 1 : -1;
                beside[face] = cell_in(snapshot, next);
            }
            for (int pair = 0; pair < 36; pair++) {
                if (beside[pair / 6] != ROCK || beside[pair % 6] != ASHLAR_AIR ||
                    pair / 6 / 2 == pair % 6 / 2)
                    continue;
                check_rim(cell, pair / 6, pair % 6);
                rims++;
            }
        }
        assert_true(rims > 0);
        ashlar_snapshot_release(snapshot);
        ashlar_world_destroy(world);
    }
}

TEST(glass_that_is_set_into_flat_ground_leaves_no_trench) {
    EACH_MESHER(mesher) {
        ashlar_world *world = new_smooth_world(mesher);
        fill_box(world, BOX(-6, -4, -6, 5, -1, 5), ROCK);
        fill_box(world, BOX(-2, -2, -2, 1, -1, 1), GLASS);
        set_cell(world, AT(0, -1, 0), ROCK);
        triangle_mesh drawn;
        ashlar_snapshot_release(draw_world(world, &drawn));
        for (int i = 0; i < 60; i++) {
            const double from[3] = {i * 0.1 - 2.95, 1, i * 0.093 - 2.61};
            const bool is_island = floor(from[0]) == 0 && floor(from[2]) == 0;
            if (is_island || fabs(from[0]) > 2 || fabs(from[2]) > 2)
                assert_near(first_entry(&drawn, from, POINT(0, -1, 0), 9, NULL), 1, 0.05);
        }
        triangle_mesh_clear(&drawn);
        ashlar_world_destroy(world);
    }
}

int run_triangles(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_triangles_near_a_box_are_those_of_the_mesh),
        cmocka_unit_test(a_halo_gives_the_triangles_of_its_chunk),
        cmocka_unit_test(a_point_is_inside_where_the_mesh_winds_around_it),
        cmocka_unit_test(only_convex_edges_are_active),
        cmocka_unit_test(the_surface_closes_behind_ground_that_does_not_stop_the_query),
        cmocka_unit_test(a_triangle_that_is_not_marked_unknown_stays_when_more_is_loaded),
        cmocka_unit_test(the_ground_reaches_the_edges_of_the_faces_that_it_hides),
        cmocka_unit_test(glass_that_is_set_into_flat_ground_leaves_no_trench)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
