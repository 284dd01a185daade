/* Published colliders of triangles, and their safety overlays, against the published meshes. */
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

enum { STONE = 1, GLASS, MAX_TRIANGLES = 1 << 14 };

#define CHUNKS BOX(-2, -2, -2, 1, 1, 1)

static const ashlar_collider_options with_triangles = {sizeof with_triangles,
                                                       .flags = ASHLAR_COLLIDER_TRIANGLES};

/* Triangles as hashes of their corners, in the world's cells. */
typedef struct triangle_set {
    size_t count;
    uint64_t hashes[MAX_TRIANGLES];
} triangle_set;

/* The hash does not depend on which corner is the first, but does on their order. */
static void add_triangle(triangle_set *set, const int32_t origin[3],
                         const float *const corners[3]) {
    uint64_t points[3] = {0};
    double sides[2][3];
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < 3; i++)
            points[i] =
                points[i] << 20 | (uint64_t)((origin[axis] + 512.0 + corners[i][axis]) * 1024);
        for (int i = 0; i < 2; i++) sides[i][axis] = corners[i + 1][axis] - corners[0][axis];
    }
    bool has_area = false;
    uint64_t hash = 0;
    for (int i = 0; i < 3; i++) {
        const int next = (i + 1) % 3;
        has_area |= sides[0][i] * sides[1][next] != sides[0][next] * sides[1][i];
        hash += random_bits(&(test_random){random_bits(&(test_random){points[i]}) + points[next]});
    }
    assert_true(set->count < MAX_TRIANGLES);
    if (has_area) set->hashes[set->count++] = hash;
}

static void add_collider(triangle_set *set, const int32_t origin[3],
                         const ashlar_triangle_collider *collider) {
    const float *points;
    const ashlar_collider_triangle *triangles;
    size_t count;
    assert_ok(ashlar_triangle_collider_get_points(collider, &points, &count));
    assert_ok(ashlar_triangle_collider_get_triangles(collider, &triangles, &count));
    for (size_t i = 0; i < count; i++) {
        const uint32_t *at = triangles[i].points;
        assert_int_equal(triangles[i].material, STONE);
        add_triangle(set, origin,
                     (const float *[]){points + 3 * (size_t)at[0], points + 3 * (size_t)at[1],
                                       points + 3 * (size_t)at[2]});
    }
}

static int compare_hashes(const void *a, const void *b) {
    return memcmp(a, b, sizeof(uint64_t));
}

/* What a physics engine holds: each chunk's collider, and the cover of its safety overlay. Returns
 * how many of those there are. */
static int read_colliders(const ashlar_world *world, triangle_set *set) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    int overlays = 0;
    set->count = 0;
    EACH_POINT (chunk, CHUNKS) {
        const ashlar_collider *collider;
        const ashlar_triangle_collider *published;
        assert_ok(ashlar_snapshot_get_collider(snapshot, chunk, &collider));
        assert_ok(ashlar_collider_get_triangle_collider(collider, &published));
        add_collider(set, AT(16 * chunk[0], 16 * chunk[1], 16 * chunk[2]), published);
        ashlar_safety_overlay safety;
        assert_ok(ashlar_snapshot_get_safety_overlay(snapshot, chunk, &safety));
        if (safety.version == 0) continue;
        ashlar_triangle_collider *cover;
        assert_ok(ashlar_snapshot_create_triangle_collider(snapshot, &safety.cells, NULL, &cover));
        add_collider(set, safety.cells.min, cover);
        ashlar_triangle_collider_destroy(cover);
        overlays++;
    }
    ashlar_snapshot_release(snapshot);
    qsort(set->hashes, set->count, sizeof(uint64_t), compare_hashes);
    return overlays;
}

static void read_meshes(const ashlar_world *world, triangle_set *set) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    set->count = 0;
    EACH_POINT (chunk, CHUNKS) {
        const ashlar_mesh *mesh;
        ashlar_triangle_collider *collider;
        assert_ok(ashlar_snapshot_get_mesh(snapshot, chunk, &mesh));
        assert_ok(ashlar_triangle_collider_create(mesh, &collider));
        add_collider(set, AT(16 * chunk[0], 16 * chunk[1], 16 * chunk[2]), collider);
        ashlar_triangle_collider_destroy(collider);
    }
    ashlar_snapshot_release(snapshot);
    qsort(set->hashes, set->count, sizeof(uint64_t), compare_hashes);
}

static ashlar_world *new_smooth_world(ashlar_mesher mesher) {
    ashlar_world *world = new_air_world(
        SIZED(ashlar_world_options, .artifacts = ASHLAR_ARTIFACT_MESH | ASHLAR_ARTIFACT_COLLIDER,
              .mesh = SIZED(ashlar_mesh_options, .mesher = mesher), .collider = &with_triangles));
    set_material(world, GLASS, SIZED(ashlar_material, .pass = ASHLAR_PASS_CUTOUT));
    return world;
}

/* Each is beside a corner of chunks: ground in one chunk alone, a change of density alone, a hole,
 * a block, and ground again. */
static void make_edit(ashlar_world *world, int turn) {
    if (turn == 0 || turn == 3) {
        fill_box(world, turn ? BOX(-1, 0, 0, -1, 0, 0) : BOX(0, 0, 0, 2, 2, 2),
                 turn ? GLASS : STONE);
        return;
    }
    ashlar_edit *edit = begin_edit(world);
    const double *center = turn == 1 ? POINT(1.5, 1.5, 1.5) : POINT(0.3, 0.2, -0.4);
    assert_ok(ashlar_edit_sculpt_sphere(edit, center, turn == 1 ? 1.9 : 1.5,
                                        turn == 2 ? ASHLAR_AIR : STONE));
    commit_edit(edit);
}

TEST(no_triangle_is_missing_while_a_collider_is_rebuilt) {
    static triangle_set before;
    static triangle_set after;
    static triangle_set drawn;
    for (int turn = 0; turn < 2; turn++) {
        ashlar_world *world =
            new_smooth_world(turn ? ASHLAR_MESHER_DUAL_CONTOURING : ASHLAR_MESHER_MARCHING_CUBES);
        for (int edit = 0; edit < 5; edit++) {
            make_edit(world, edit);
            assert_true(read_colliders(world, &before) > 0);
            update_world(world);
            assert_int_equal(read_colliders(world, &after), 0);
            read_meshes(world, &drawn);
            assert_true(drawn.count > 0 && after.count == drawn.count);
            assert_memory_equal(after.hashes, drawn.hashes, drawn.count * sizeof(uint64_t));
            for (size_t i = 0; i < drawn.count; i++) {
                assert_non_null(bsearch(&drawn.hashes[i], before.hashes, before.count,
                                        sizeof(uint64_t), compare_hashes));
            }
        }
        ashlar_world_destroy(world);
    }
}

TEST(only_blocks_stay_boxes_and_only_in_a_smooth_world) {
    for (int turn = 0; turn < 2; turn++) {
        ashlar_world *world =
            new_smooth_world(turn ? ASHLAR_MESHER_GREEDY : ASHLAR_MESHER_MARCHING_CUBES);
        fill_box(world, BOX(2, 2, 2, 9, 4, 9), STONE);
        set_cell(world, AT(5, 5, 5), GLASS);
        update_world(world);
        ashlar_snapshot *snapshot = take_snapshot(world);
        const ashlar_collider *collider;
        const ashlar_triangle_collider *triangles;
        const ashlar_collider_box *boxes;
        size_t count;
        assert_ok(ashlar_snapshot_get_collider(snapshot, AT(0, 0, 0), &collider));
        assert_ok(ashlar_collider_get_triangle_collider(collider, &triangles));
        assert_ok(ashlar_collider_get_boxes(collider, &boxes, &count));
        assert_true(turn ? !triangles && count == 2
                         : triangles && count == 1 && boxes->material == GLASS);
        ashlar_collider_box listed[2];
        assert_ok(ashlar_snapshot_list_boxes(snapshot, BOX(0, 0, 0, 15, 15, 15), &with_triangles,
                                             listed, 2, &count));
        assert_int_equal(count, 1 + turn);
        ashlar_triangle_collider *too_large;
        assert_refused(ashlar_snapshot_create_triangle_collider(
            snapshot, BOX(0, 0, 0, ASHLAR_MAX_TRIANGLE_REGION, 0, 0), NULL, &too_large));
        ashlar_snapshot_release(snapshot);
        ashlar_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_triangle_is_missing_while_a_collider_is_rebuilt),
        cmocka_unit_test(only_blocks_stay_boxes_and_only_in_a_smooth_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
