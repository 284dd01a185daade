/* The surface of liquids with levels, and of those that blocks stand in.
 *
 * `test_liquids COUNT` tries that many random pools. */
#include "mesh/drawing.h"
#include "support/block_set.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define ID(name) (1 + SET_##name)

static int pool_count = 12;

/* A box of random cells in air, and what the manual says of each point in it. */
enum { SIDE = 6 };
typedef struct pool {
    ashlar_world *world;
    int up;
    int32_t first; /* Its lowest cell on every axis. */
    ashlar_material_id cells[SIDE][SIDE][SIDE];
    ashlar_material kinds[1 + SET_COUNT];
} pool;

static const ashlar_material *kind_at(const pool *p, const int32_t at[3]) {
    for (int axis = 0; axis < 3; axis++) {
        if (at[axis] < p->first || at[axis] >= p->first + SIDE) return &p->kinds[ASHLAR_AIR];
    }
    return &p->kinds[p->cells[at[2] - p->first][at[1] - p->first][at[0] - p->first]];
}

/* NULL if the cell holds no water. Lava is not water. */
static const ashlar_material *water_at(const pool *p, const int32_t at[3]) {
    const ashlar_material *kind = kind_at(p, at);
    if (kind->liquid) kind = &p->kinds[kind->liquid];
    return kind->cull_group ? kind : NULL;
}

/* The height at a corner of a cell with water. `toward` is -1 or 1 on the horizontal axes. */
static double height_at(const pool *p, const int32_t cell[3], const int toward[2]) {
    double sum = 0;
    int count = 0;
    for (int i = 0; i < 4 && (i < 3 || count > 1); i++) {
        int32_t at[3] = {cell[0] + (i & 1) * toward[0], cell[1], cell[2]};
        at[3 - p->up] += i / 2 * toward[1];
        const ashlar_material *water = water_at(p, at);
        if (!water) continue;
        at[p->up]++;
        if (water->liquid_level == 0 || water_at(p, at)) return 1;
        sum += water->liquid_level / 16.0;
        count++;
    }
    return sum / count;
}

typedef enum place { DRY, WET, UNSURE, SOLID } place;

/* Between the two ways to split a top into triangles, and close to an inset face, it is unsure. */
static place classify(const pool *p, const double point[3]) {
    int32_t cell[3];
    double in[3];
    for (int axis = 0; axis < 3; axis++) {
        cell[axis] = (int32_t)floor(point[axis]);
        in[axis] = point[axis] - cell[axis];
    }
    const ashlar_material *kind = kind_at(p, cell);
    if (kind == &p->kinds[ID(STONE)]) return SOLID;
    for (const ashlar_material_box *box = kind->boxes; box < kind->boxes + kind->box_count; box++) {
        int inside = 0;
        for (int a = 0; a < 3; a++)
            inside += 16 * in[a] >= box->min[a] && 16 * in[a] <= box->max[a];
        if (inside == 3) return SOLID;
    }
    if (!water_at(p, cell)) return DRY;
    double h[4];
    for (int i = 0; i < 4; i++) h[i] = height_at(p, cell, (int[]){i & 1 ? 1 : -1, i & 2 ? 1 : -1});
    const double u = in[0], v = in[3 - p->up];
    const double tops[2] = {u > v ? h[0] + (h[1] - h[0]) * u + (h[3] - h[1]) * v
                                  : h[0] + (h[2] - h[0]) * v + (h[3] - h[2]) * u,
                            u + v < 1 ? h[0] + (h[1] - h[0]) * u + (h[2] - h[0]) * v
                                      : h[3] + (h[2] - h[3]) * (1 - u) + (h[1] - h[3]) * (1 - v)};
    const double margin = 1.0 / 400;
    if (in[p->up] > fmax(tops[0], tops[1]) + margin) return DRY;
    return in[p->up] < fmin(tops[0], tops[1]) - margin || fmin(tops[0], tops[1]) == 1 ? WET
                                                                                      : UNSURE;
}

static ashlar_material_id random_kind(test_random *random, bool with_leaves) {
    static const ashlar_material_id common[] = {0,         0,         0,          0,
                                                ID(WATER), ID(WATER), ID(STREAM), ID(TRICKLE)};
    const ashlar_material_id id = random_int(random, 0, 1) ? common[random_int(random, 0, 7)]
                                                           : random_int(random, 1, SET_COUNT);
    return id == ID(WET_LEAVES) && !with_leaves ? ID(KELP) : id;
}

/* The pool lies around a corner of chunks, which is in turn inside a wide mesh and on its edge. */
static pool make_pool(int seed, test_random *random, bool with_leaves,
                      ashlar_mesh_options *out_mesh) {
    *out_mesh = (ashlar_mesh_options){
        .struct_size = sizeof *out_mesh,
        .mesher = seed % 5 == 4 ? ASHLAR_MESHER_FACES : ASHLAR_MESHER_GREEDY,
        .flags = seed % 4 == 3 ? ASHLAR_MESH_OCCLUSION | ASHLAR_MESH_LIGHT : 0,
        .span = seed % 3 == 2 ? 32 << seed / 6 % 2 : 16};
    const ashlar_up up = seed % 2;
    pool p = {.up = 1 + (int)up, .first = (seed / 2 % 2 ? 16 : 0) - SIDE / 2};
    p.world = new_air_world(SIZED(ashlar_world_options, .up = up, .mesh = out_mesh));
    define_block_set(p.world, 1);
    for (int id = 0; id <= SET_COUNT; id++) p.kinds[id] = material_in(p.world, id);
    ashlar_edit *edit = begin_edit(p.world);
    EACH_POINT (at, BOX(0, 0, 0, SIDE - 1, SIDE - 1, SIDE - 1)) {
        /* Every other layer is thin, so that many cells have a top. */
        const bool is_air = at[p.up] % 2 == seed / 4 % 2 && random_int(random, 0, 2);
        p.cells[at[2]][at[1]][at[0]] = is_air ? ASHLAR_AIR : random_kind(random, with_leaves);
        ashlar_edit_set_cell(edit, AT(p.first + at[0], p.first + at[1], p.first + at[2]),
                             p.cells[at[2]][at[1]][at[0]]);
    }
    commit_edit(edit);
    return p;
}

#define POOL_CHUNKS BOX(-4, -4, -4, 1, 1, 1)

static bool is_water(ashlar_material_id id) {
    return id >= ID(WATER) && id <= ID(FULL_WATER);
}

/* 1 if the segment enters through the triangle, -1 if it leaves, and otherwise 0. */
static int crossing(const ashlar_vertex corners[3], const double from[3], const double to[3]) {
    double p[3][3];
    double d[3];
    for (int a = 0; a < 3; a++) {
        d[a] = to[a] - from[a];
        for (int i = 0; i < 3; i++) p[i][a] = (double)corners[i].position[a] - from[a];
        if (fmin(p[0][a], fmin(p[1][a], p[2][a])) > fmax(d[a], 0) ||
            fmax(p[0][a], fmax(p[1][a], p[2][a])) < fmin(d[a], 0))
            return 0;
    }
    double normal[3];
    find_area_vector(corners, normal);
    double along = 0, reach = 0, sides[3] = {0};
    for (int a = 0; a < 3; a++) {
        const int b = (a + 1) % 3, c = (a + 2) % 3;
        along += normal[a] * d[a];
        reach += normal[a] * p[0][a];
        for (int i = 0; i < 3; i++)
            sides[i] += d[a] * (p[i][b] * p[(i + 1) % 3][c] - p[i][c] * p[(i + 1) % 3][b]);
    }
    if (sides[0] * sides[1] <= 0 || sides[1] * sides[2] <= 0) return 0;
    return reach / along > 0 && reach / along < 1 ? (along < 0 ? 1 : -1) : 0;
}

static bool touches_solid(const pool *p, const double from[3], const double to[3]) {
    int32_t low[3], high[3];
    for (int a = 0; a < 3; a++) {
        low[a] = (int32_t)floor(fmin(from[a], to[a]));
        high[a] = (int32_t)floor(fmax(from[a], to[a]));
    }
    EACH_POINT (cell, BOX(low[0], low[1], low[2], high[0], high[1], high[2])) {
        const ashlar_material *kind = kind_at(p, cell);
        const bool is_stone = kind == &p->kinds[ID(STONE)];
        for (uint32_t i = 0; i < kind->box_count + is_stone; i++) {
            double enter = 0, leave = 1;
            for (int a = 0; a < 3; a++) {
                const double min = cell[a] + (is_stone ? 0 : kind->boxes[i].min[a] / 16.0);
                const double max = cell[a] + (is_stone ? 1 : kind->boxes[i].max[a] / 16.0);
                const double t[2] = {(min - from[a]) / (to[a] - from[a]),
                                     (max - from[a]) / (to[a] - from[a])};
                enter = fmax(enter, fmin(t[0], t[1]));
                leave = fmin(leave, fmax(t[0], t[1]));
            }
            if (enter <= leave) return true;
        }
    }
    return false;
}

static void check_no_gaps(const pool *p, const drawing *drawn, test_random *random) {
    int crossed = 0;
    for (int trial = 0; trial < 400; trial++) {
        double from[3], to[3];
        for (int a = 0; a < 3; a++) {
            from[a] = p->first + random_real(random, -0.2, SIDE + 0.2);
            to[a] = from[a] + random_real(random, -1, 1);
        }
        const place ends[2] = {classify(p, from), classify(p, to)};
        if (ends[0] >= UNSURE || ends[1] >= UNSURE || touches_solid(p, from, to)) continue;
        int entered = 0;
        for (size_t i = 0; i < drawn->count; i++) {
            if (is_water(drawn->corners[i][0].material))
                entered += crossing(drawn->corners[i], from, to);
        }
        assert_int_equal(entered, (int)ends[1] - (int)ends[0]);
        crossed += entered != 0;
    }
    assert_true(crossed > 10);
}

/* A face that lay on a solid's would z-fight with it. A top may run through a solid unseen. */
static void check_no_false_faces(const pool *p, const drawing *drawn) {
    for (size_t i = 0; i < drawn->count; i++) {
        const ashlar_vertex *corners = drawn->corners[i];
        if (!is_water(corners[0].material)) continue;
        double normal[3], front[3], back[3];
        find_area_vector(corners, normal);
        const double length =
            sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
        double facing = 0;
        assert_true(length > 0);
        for (int a = 0; a < 3; a++) {
            const double center = 0.31 * corners[0].position[a] + 0.33 * corners[1].position[a] +
                                  0.36 * corners[2].position[a];
            front[a] = center + 0.01 * normal[a] / length;
            back[a] = center - 0.01 * normal[a] / length;
            facing += normal[a] / length * corners[0].normal[a];
        }
        assert_true(facing > 0.7);
        assert_int_not_equal(classify(p, front), WET);
        assert_int_not_equal(classify(p, back), DRY);
        const bool is_on_grid =
            normal[p->up] == 0 ||
            (fabs(normal[p->up]) == length && fmodf(corners[0].position[p->up], 0.0625F) == 0);
        if (is_on_grid && classify(p, back) == SOLID) assert_int_equal(classify(p, front), SOLID);
    }
}

TEST(water_has_a_face_wherever_it_ends_and_nowhere_else) {
    for (int seed = 0; seed < pool_count; seed++) {
        test_random random = {seed};
        ashlar_mesh_options mesh;
        const bool with_leaves = seed % 7 == 6;
        const pool p = make_pool(seed, &random, with_leaves, &mesh);
        const drawing drawn = draw_world(p.world, POOL_CHUNKS);
        if (!with_leaves) check_no_gaps(&p, &drawn, &random);
        check_no_false_faces(&p, &drawn);
        free(drawn.corners);
        ashlar_world_destroy(p.world);
    }
}

static void draw_afresh(drawing *to, const ashlar_snapshot *snapshot, const int32_t chunk[3],
                        const ashlar_mesh_options *options, const uint8_t levels[27]) {
    ashlar_footprint footprint;
    ashlar_halo *halo;
    ashlar_mesh *mesh;
    assert_ok(ashlar_mesh_get_footprint(options, &footprint));
    assert_ok(ashlar_halo_create(snapshot, chunk, &footprint, &halo));
    assert_ok(levels ? ashlar_mesh_build_at_levels(halo, levels, options, &mesh)
                     : ashlar_mesh_build(halo, options, &mesh));
    draw_mesh(to, snapshot, mesh);
    ashlar_mesh_release(mesh);
    ashlar_halo_destroy(halo);
}

/* Changes a level, a texture or a liquid, or takes all levels away. */
static void redefine_something(const pool *p, test_random *random) {
    const int choice = random_int(random, 0, 3);
    ashlar_edit *edit = begin_edit(p->world);
    const ashlar_material_id first = choice == 0 ? ID(WET_SLAB) : ID(WATER);
    for (int id = first; id <= (choice == 3 ? ID(LAVA) : first); id++) {
        ashlar_material material = material_in(p->world, id);
        if (choice == 0)
            material.liquid = random_int(random, 0, 1) * random_int(random, ID(WATER), ID(LAVA));
        if (choice == 1) material.textures[2 * p->up + 1]++;
        if (choice > 1) material.liquid_level = choice == 2 ? random_int(random, 1, 16) : 0;
        ashlar_edit_set_material(edit, id, &material);
    }
    commit_edit(edit);
}

TEST(published_meshes_follow_every_edit_and_redefinition) {
    for (int seed = 0; seed < pool_count / 3; seed++) {
        test_random random = {seed};
        ashlar_mesh_options mesh;
        const pool p = make_pool(12 * seed + seed % 2, &random, true, &mesh);
        for (int step = 0; step < 20; step++) {
            const int32_t at[3] = {random_int(&random, -1, 0), random_int(&random, -1, 0),
                                   random_int(&random, -1, 0)};
            if (step % 4 == 3)
                redefine_something(&p, &random);
            else
                set_cell(p.world, at, random_kind(&random, true));
            const drawing published = draw_world(p.world, BOX(-1, -1, -1, 0, 0, 0));
            drawing fresh = {0};
            ashlar_snapshot *snapshot = take_snapshot(p.world);
            EACH_POINT (chunk, BOX(-1, -1, -1, 0, 0, 0))
                draw_afresh(&fresh, snapshot, chunk, &mesh, NULL);
            assert_int_equal(published.count, fresh.count);
            assert_true(memcmp((const char *)published.corners, (const char *)fresh.corners,
                               fresh.count * sizeof *fresh.corners) == 0);
            ashlar_snapshot_release(snapshot);
            free(published.corners);
            free(fresh.corners);
        }
        ashlar_world_destroy(p.world);
    }
}

/* Water from far below up to cell 15, with kelp and a stair at its surface. */
static ashlar_world *make_sea(const ashlar_mesh_options *mesh) {
    ashlar_world *world = new_air_world(SIZED(ashlar_world_options, .mesh = mesh));
    define_block_set(world, 1);
    fill_box(world, BOX(-32, -32, -32, 47, 15, 47), ID(WATER));
    fill_box(world, BOX(0, 3, 0, 5, 15, 2), ID(KELP));
    set_cell(world, AT(9, 15, 9), ID(WET_STAIR));
    return world;
}

TEST(a_sea_is_one_quad_a_chunk) {
    for (uint32_t flags = 0; flags < 4; flags += 3) {
        ashlar_world *world = make_sea(SIZED(ashlar_mesh_options, .flags = flags));
        const drawing drawn = draw_world(world, BOX(-1, -1, -1, 1, 1, 1));
        assert_int_equal(count_drawn(&drawn, ID(WATER)), 2 * 9);
        for (size_t i = 0; i < 3 * drawn.count; i++) {
            const ashlar_vertex *v = &drawn.corners[i / 3][i % 3];
            if (v->material != ID(WATER)) continue;
            assert_true(v->position[1] == 15.875F && v->normal[1] == 1 && v->texture == 43);
            assert_true(fmodf(v->uv[0] - v->position[0], 16) == 0 &&
                        fmodf(v->uv[1] - v->position[2], 16) == 0);
            assert_true(v->ambient == 255 && v->light == (flags ? 0 : 255));
        }
        free(drawn.corners);
        ashlar_world_destroy(world);
    }
}

TEST(a_top_is_lit_from_above_and_splits_only_where_the_light_changes) {
    ashlar_world *world = make_sea(SIZED(ashlar_mesh_options, .flags = ASHLAR_MESH_LIGHT));
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_write_channel(edit, BOX(12, 16, 12, 12, 16, 12), ASHLAR_CHANNEL_LIGHT,
                              &(uint8_t){200}, NULL);
    commit_edit(edit);
    const drawing drawn = draw_world(world, BOX(0, 0, 0, 0, 0, 0));
    assert_int_equal(count_drawn(&drawn, ID(WATER)), 2 * (9 + 4));
    for (size_t i = 0; i < 3 * drawn.count; i++) {
        const ashlar_vertex *v = &drawn.corners[i / 3][i % 3];
        const bool is_near = fabsf(v->position[0] - 12.5F) < 1 && fabsf(v->position[2] - 12.5F) < 1;
        assert_int_equal(v->light, is_near ? 50 : 0);
    }
    free(drawn.corners);
    ashlar_world_destroy(world);
}

TEST(a_fine_sea_rises_to_meet_a_coarse_one_with_no_wall) {
    const ashlar_mesh_options *options = SIZED(ashlar_mesh_options, .coarsest_level = 4);
    ashlar_world *world = make_sea(NULL);
    ashlar_snapshot *snapshot = take_snapshot(world);
    for (uint8_t lod = 1; lod <= 4; lod++) {
        /* Only the column of chunks with the kelp is coarse. */
        drawing drawn = {0};
        EACH_POINT (chunk, BOX(-1, 0, -1, 1, 0, 1)) {
            uint8_t levels[27];
            for (int i = 0; i < 27; i++)
                levels[i] = chunk[0] + i % 3 == 1 && chunk[2] + i / 9 == 1 ? lod : 0;
            draw_afresh(&drawn, snapshot, chunk, options, levels);
        }
        double area = 0;
        for (size_t i = 0; i < drawn.count; i++) {
            double normal[3];
            find_area_vector(drawn.corners[i], normal);
            assert_true(normal[1] > 0 && drawn.corners[i][0].material == ID(WATER));
            area += normal[1] / 2;
            for (int k = 0; k < 3; k++) {
                const float *at = drawn.corners[i][k].position;
                const bool is_coarse = fabsf(at[0] - 8) <= 8 && fabsf(at[2] - 8) <= 8;
                assert_true(at[1] == (is_coarse ? 16 : 15.875F));
            }
        }
        assert_near(area, 48 * 48, 0);
        free(drawn.corners);
    }
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}

TEST(with_no_level_a_mesh_needs_only_six_neighbours) {
    ashlar_world *world = new_world(NULL);
    for (int axis = 0; axis < 3; axis++)
        load_air(world,
                 BOX(-(axis == 0), -(axis == 1), -(axis == 2), axis == 0, axis == 1, axis == 2));
    set_material(world, 1, SIZED(ashlar_material, .pass = ASHLAR_PASS_LIQUID));
    set_material(world, 2, SIZED(ashlar_material, .pass = ASHLAR_PASS_NONE, .liquid = 1));
    fill_box(world, BOX(0, 0, 0, 15, 15, 15), 2);
    for (uint8_t step = 0; step < 3; step++) {
        set_material(world, 3,
                     SIZED(ashlar_material, .pass = ASHLAR_PASS_LIQUID, .liquid_level = step % 2));
        const drawing drawn = draw_world(world, BOX(0, 0, 0, 0, 0, 0));
        assert_int_equal(count_drawn(&drawn, 1), step % 2 ? 0 : 12);
        free(drawn.corners);
    }
    ashlar_world_destroy(world);
}

int main(int argc, char **argv) {
    if (argc > 1) pool_count = (int)strtol(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(water_has_a_face_wherever_it_ends_and_nowhere_else),
        cmocka_unit_test(published_meshes_follow_every_edit_and_redefinition),
        cmocka_unit_test(a_sea_is_one_quad_a_chunk),
        cmocka_unit_test(a_top_is_lit_from_above_and_splits_only_where_the_light_changes),
        cmocka_unit_test(a_fine_sea_rises_to_meet_a_coarse_one_with_no_wall),
        cmocka_unit_test(with_no_level_a_mesh_needs_only_six_neighbours),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
