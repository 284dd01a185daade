#include "collide/query/smooth_trial.h"

#include <stdlib.h>

enum { BLOCKS = 12, MAX_PARTS = 1 << 15 };

static void sculpt(trial *run, ashlar_edit *edit, int turn) {
    test_random *random = &run->random;
    vec center = trial_random_vec(run, 4.5);
    vec half = vec_step((vec){{3, 3, 3}}, trial_random_vec(run, 2), 1);
    for (int axis = 0; axis < 3; axis++) center.at[axis] += run->center[axis];
    center = vec_scale(center, run->cell_size);
    half = vec_scale(half, run->cell_size * (turn < 4 ? 1 : 0.7));
    const ashlar_material_id material = turn < 4 ? STONE : ASHLAR_AIR;
    double rotation[4] = {0, 0, 0, 1};
    for (int i = 0; i < 3 && !run->friendly; i++) rotation[i] = random_real(random, -1, 1);
    if (turn % 3 == 2) {
        assert_ok(ashlar_edit_sculpt_sphere(edit, center.at, half.at[0], material));
    } else {
        assert_ok(ashlar_edit_sculpt_box(edit, center.at, half.at, rotation, material));
    }
}

static void add_blocks(smooth_trial *smooth) {
    trial *run = &smooth->run;
    set_material(smooth->world, GLASS, SIZED(ashlar_material, .pass = ASHLAR_PASS_CUTOUT));
    set_material(smooth->world, SLAB,
                 SIZED(ashlar_material, .box_count = 1, .boxes = {{{0, 0, 0}, {16, 8, 16}}}));
    for (int i = 0; i < BLOCKS; i++) {
        int32_t cell[3];
        drawn *block = &smooth->parts[smooth->part_count++];
        block->is_block = true;
        for (int axis = 0; axis < 3; axis++) {
            /* No two share a cell. */
            const int32_t at = axis == 0 ? i - BLOCKS / 2 : random_int(&run->random, -7, 7);
            cell[axis] = run->center[axis] + at;
            block->box.min.at[axis] = at;
            block->box.max.at[axis] = at + (axis == 1 && i % 2 ? 0.5 : 1);
        }
        set_cell(smooth->world, cell, i % 2 ? SLAB : GLASS);
    }
}

static void add_triangle(smooth_trial *smooth, const triangle *face) {
    const vec *corners = face->corners;
    const vec area =
        vec_cross(vec_step(corners[1], corners[0], -1), vec_step(corners[2], corners[0], -1));
    if (vec_length(area) == 0) return;
    assert_true(smooth->part_count < MAX_PARTS);
    drawn *part = &smooth->parts[smooth->part_count++];
    *part = (drawn){.face = *face, .normal = vec_scale(area, 1 / vec_length(area))};
    for (int axis = 0; axis < 3; axis++) {
        part->box.min.at[axis] =
            fmin(fmin(corners[0].at[axis], corners[1].at[axis]), corners[2].at[axis]);
        part->box.max.at[axis] =
            fmax(fmax(corners[0].at[axis], corners[1].at[axis]), corners[2].at[axis]);
    }
}

static void read_mesh(smooth_trial *smooth, const int32_t offset[3]) {
    int32_t chunk[3];
    for (int axis = 0; axis < 3; axis++) chunk[axis] = smooth->run.center[axis] / 16 + offset[axis];
    const ashlar_mesh *mesh;
    const ashlar_vertex *vertices;
    const uint32_t *indices;
    size_t vertex_count;
    size_t index_count;
    assert_ok(ashlar_snapshot_get_mesh(smooth->run.snapshot, chunk, &mesh));
    assert_ok(ashlar_mesh_get_triangles(mesh, &vertices, &vertex_count, &indices, &index_count));
    for (size_t first = 0; first < index_count; first += 3) {
        triangle face;
        for (size_t i = 0; i < 9; i++) {
            face.corners[i / 3].at[i % 3] =
                16.0 * offset[i % 3] + vertices[indices[first + i / 3]].position[i % 3];
        }
        add_triangle(smooth, &face);
    }
}

smooth_trial *smooth_trial_create(uint64_t seed) {
    static const double cell_sizes[] = {1, 0.25, 0.3};
    smooth_trial *smooth = calloc(1, sizeof *smooth);
    assert_non_null(smooth);
    smooth->parts = calloc(MAX_PARTS, sizeof *smooth->parts);
    assert_non_null(smooth->parts);
    trial *run = &smooth->run;
    run->seed = run->random.state = seed;
    run->friendly = seed & 2;
    run->cell_size = cell_sizes[seed % COUNT_OF(cell_sizes)];
    for (int axis = 0; axis < 3 && seed % 5 == 4; axis++)
        run->center[axis] = random_int(&run->random, 0, 1) ? 1 << 24 : -(1 << 24);
    ashlar_simd simds[3];
    const size_t simd_count = available_simds(simds);
    const ashlar_mesher mesher =
        seed & 1 ? ASHLAR_MESHER_DUAL_CONTOURING : ASHLAR_MESHER_MARCHING_CUBES;
    smooth->world = new_air_world(SIZED(ashlar_world_options, .cell_size = run->cell_size,
                                        .simd = simds[seed / 3 % simd_count],
                                        .mesh = SIZED(ashlar_mesh_options, .mesher = mesher)));
    ashlar_edit *edit;
    assert_ok(ashlar_edit_begin(smooth->world, NULL, &edit));
    for (int turn = 0; turn < 6; turn++) sculpt(run, edit, turn);
    assert_ok(ashlar_edit_commit(edit, NULL, NULL));
    add_blocks(smooth);
    assert_ok(ashlar_world_update(smooth->world, NULL, NULL));
    run->snapshot = take_snapshot(smooth->world);
    EACH_POINT (offset, BOX(-2, -2, -2, 1, 1, 1)) read_mesh(smooth, offset);
    return smooth;
}

void smooth_trial_destroy(smooth_trial *smooth) {
    ashlar_snapshot_release(smooth->run.snapshot);
    ashlar_world_destroy(smooth->world);
    free(smooth->parts);
    free(smooth);
}

/* By the signs of tetrahedra. A segment through an edge crosses neither triangle. */
int smooth_trial_cross(const smooth_trial *smooth, vec from, vec motion, int *out_entries) {
    int exits = 0;
    *out_entries = 0;
    for (const drawn *part = smooth->parts + BLOCKS; part < smooth->parts + smooth->part_count;
         part++) {
        const vec *corners = part->face.corners;
        const double before = vec_dot(part->normal, vec_step(from, corners[0], -1));
        const double after = before + vec_dot(part->normal, motion);
        bool crosses = before * after < 0;
        for (int i = 0; i < 3 && crosses; i++) {
            const vec side =
                vec_cross(vec_step(corners[i], from, -1), vec_step(corners[(i + 1) % 3], from, -1));
            crosses = vec_dot(side, motion) * after > 0;
        }
        exits += crosses && after > 0;
        *out_entries += crosses && after < 0;
    }
    return exits - *out_entries;
}

bool smooth_trial_is_under_ground(const smooth_trial *smooth, vec point) {
    int entries;
    return smooth_trial_cross(smooth, point, (vec){{31.41592653, 57.72156649, -27.18281828}},
                              &entries) > 0;
}
