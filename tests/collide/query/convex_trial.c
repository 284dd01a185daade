#include "collide/query/convex_trial.h"

#include <stdlib.h>
#include <string.h>

enum { ARENA = 10 }; /* Cells from the centre within which there is anything. */

static ashlar_box random_cells(trial *run, int32_t longest) {
    ashlar_box cells;
    for (int axis = 0; axis < 3; axis++) {
        cells.min[axis] = run->center[axis] + random_int(&run->random, -ARENA, ARENA - 2);
        cells.max[axis] = cells.min[axis] + random_int(&run->random, 0, longest - 1);
    }
    return cells;
}

/* Floors and walls for their seams, blocks for their edges, and litter. */
static void furnish(trial *run) {
    test_random *random = &run->random;
    for (int32_t left = random_int(random, 3, 12); left > 0; left--) {
        const bool sheet = random_int(random, 0, 1);
        ashlar_box cells = random_cells(run, sheet ? 16 : 6);
        const int thin = random_int(random, 0, 2);
        if (sheet) cells.max[thin] = cells.min[thin];
        jumble_fill(&run->scene, &cells,
                    random_int(random, 0, 1) ? STONE : jumble_random_material(random));
    }
    for (int i = 0; i < 4; i++) {
        const ashlar_box cells = random_cells(run, 12);
        jumble_scatter(&run->scene, random, &cells, random_int(random, 2, 25));
    }
    for (int32_t left = random_int(random, -1, 2); left > 0; left--) {
        int32_t chunk[3];
        for (int axis = 0; axis < 3; axis++)
            chunk[axis] = run->center[axis] / 16 - random_int(random, 0, 1);
        jumble_forget(&run->scene, chunk);
    }
}

trial *trial_create(uint64_t seed) {
    static const double cell_sizes[] = {1, 0.25, 1, 0.3, 7};
    trial *run = calloc(1, sizeof *run);
    assert_non_null(run);
    run->seed = run->random.state = seed;
    run->friendly = seed & 1;
    run->cell_size = cell_sizes[seed % COUNT_OF(cell_sizes)];
    run->up = (ashlar_up)random_int(&run->random, 0, 1);
    int32_t first_chunk[3];
    for (int axis = 0; axis < 3; axis++) {
        if (seed & 2) run->center[axis] = random_int(&run->random, 0, 1) ? 1 << 24 : -(1 << 24);
        first_chunk[axis] = run->center[axis] / 16 - MODEL_CHUNKS / 2;
    }
    ashlar_simd simds[3];
    const size_t simd_count = available_simds(simds);
    jumble_init(&run->scene, &run->random, first_chunk, ASHLAR_AIR,
                SIZED(ashlar_world_options, .up = run->up, .cell_size = run->cell_size,
                      .simd = simds[seed % simd_count]));
    furnish(run);
    run->snapshot = jumble_publish(&run->scene);
    return run;
}

void trial_destroy(trial *run) {
    ashlar_snapshot_release(run->snapshot);
    jumble_destroy(&run->scene);
    free(run->solids);
    free(run);
}

static double random_length(trial *run, double low, double high) {
    const double length = random_real(&run->random, low, high);
    if (!run->friendly) return length;
    const double steps = random_int(&run->random, 0, 3) ? 4 : 16;
    return ceil(length * steps) / steps;
}

vec trial_random_vec(trial *run, double max_component) {
    vec v;
    for (int axis = 0; axis < 3; axis++)
        v.at[axis] = random_length(run, -max_component, max_component);
    return v;
}

static void choose_rotation(trial *run) {
    test_random *random = &run->random;
    double *rotation = run->shape.rotation;
    const int32_t style = random_int(random, 0, 5);
    for (int i = 0; i < 4; i++)
        rotation[i] = run->friendly ? random_int(random, -1, 1) : random_real(random, -3, 3);
    if (style > 2) return;
    /* About one axis: by an eighth of a turn, by any angle, or by next to none. */
    const double tangents[] = {sqrt(2) - 1, random_real(random, -2, 2),
                               ldexp(1, -random_int(random, 8, 50))};
    memcpy(rotation, (double[4]){0, 0, 0, 1}, sizeof run->shape.rotation);
    rotation[random_int(random, 0, 2)] = tangents[style];
}

static void choose_box(trial *run, double size) {
    vec half;
    for (int axis = 0; axis < 3; axis++) {
        half.at[axis] = random_length(run, 0.02, size);
        run->shape.half_extents[axis] = half.at[axis] * run->cell_size;
    }
    run->shape.kind = ASHLAR_SHAPE_BOX;
    run->body.point_count = 8;
    for (int i = 0; i < 8; i++) {
        for (int axis = 0; axis < 3; axis++)
            run->body.points[i].at[axis] = i >> axis & 1 ? half.at[axis] : -half.at[axis];
    }
}

static void choose_round(trial *run, body_kind kind, double size) {
    run->shape.kind = kind == SPHERE ? ASHLAR_SHAPE_SPHERE : ASHLAR_SHAPE_CAPSULE;
    run->body.radius = random_length(run, 0.02, size);
    run->shape.radius = run->body.radius * run->cell_size;
    run->body.point_count = kind == SPHERE ? 1 : 2;
    for (int axis = 0; axis < 3; axis++) {
        const bool spans = kind == CAPSULE && random_int(&run->random, 0, 2);
        const double half = spans ? random_length(run, -size, size) : 0;
        run->shape.half_axis[axis] = half * run->cell_size;
        run->body.points[0].at[axis] = half;
        run->body.points[1].at[axis] = -half;
    }
}

/* Friendly points lie on a small lattice, so that many repeat or share a line or a face. */
static void choose_hull(trial *run, double size) {
    test_random *random = &run->random;
    const int count = random_int(random, 4, random_int(random, 0, 5) ? 9 : ASHLAR_MAX_HULL_POINTS);
    const double pitch = random_length(run, 0.1, size);
    const vec offset = trial_random_vec(run, random_int(random, 0, 3) ? 0 : 2);
    double points[3 * ASHLAR_MAX_HULL_POINTS];
    for (int i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            double at = run->friendly ? random_int(random, -1, 1) : random_real(random, -1, 1);
            /* The first four never lie in one plane. */
            if (run->friendly && i < 4) at = i == axis;
            run->body.points[i].at[axis] = at * pitch + offset.at[axis];
            points[3 * i + axis] = run->body.points[i].at[axis] * run->cell_size;
        }
    }
    assert_ok(ashlar_hull_init(&run->hull, points, (size_t)count, NULL));
    run->shape.kind = ASHLAR_SHAPE_HULL;
    run->shape.hull = &run->hull;
    run->body.point_count = count;
}

void trial_choose_body(trial *run, body_kind kind) {
    test_random *random = &run->random;
    const double size = random_int(random, 0, 7) ? 0.9 : 2.5;
    run->shape = (ashlar_shape){0};
    run->body.radius = 0;
    if (kind == HULL) {
        choose_hull(run, size);
    } else if (kind == SPHERE || kind == CAPSULE) {
        choose_round(run, kind, size);
    } else {
        choose_box(run, size);
    }
    if (kind == ORIENTED_BOX || (kind == HULL && random_int(random, 0, 2))) choose_rotation(run);
    for (int i = 0; i < run->body.point_count; i++)
        run->body.points[i] = vec_rotate(run->body.points[i], run->shape.rotation);
    convex_finish(&run->body);
    run->options = (ashlar_sweep_options){.struct_size = sizeof run->options};
    if (random_int(random, 0, 4) == 0) run->options.layers = ASHLAR_LAYER_SIGHT | FIELD_LAYER;
    if (random_int(random, 0, 4) == 0) run->options.flags = ASHLAR_SWEEP_PASS_UNKNOWN;
}

void trial_place(trial *run, vec position) {
    for (int axis = 0; axis < 3; axis++) {
        run->world_position[axis] = (position.at[axis] + run->center[axis]) * run->cell_size;
        run->position.at[axis] = run->world_position[axis] / run->cell_size - run->center[axis];
    }
}

uint32_t trial_solids_in(const trial *run, const int32_t cell[3],
                         solid out_solids[ASHLAR_MAX_MATERIAL_BOXES]) {
    const int32_t *center = run->center;
    const ashlar_material_id material = model_get(
        run->scene.dense, AT(center[0] + cell[0], center[1] + cell[1], center[2] + cell[2]));
    const ashlar_layers layers = run->options.layers ? run->options.layers : ASHLAR_LAYER_BODY;
    const ashlar_material_box *boxes;
    const uint32_t count = jumble_boxes(&run->scene, material, layers, &boxes);
    for (uint32_t i = 0; i < count; i++) {
        out_solids[i].unknown = material == ASHLAR_UNKNOWN;
        for (int axis = 0; axis < 3; axis++) {
            out_solids[i].box.min.at[axis] = cell[axis] + boxes[i].min[axis] / 16.0;
            out_solids[i].box.max.at[axis] = cell[axis] + boxes[i].max[axis] / 16.0;
        }
    }
    return count;
}

void trial_gather(trial *run, vec motion, double margin) {
    ashlar_box cells;
    for (int axis = 0; axis < 3; axis++) {
        const double at = run->position.at[axis];
        const double low = at + run->body.reach.min.at[axis] + fmin(motion.at[axis], 0);
        const double high = at + run->body.reach.max.at[axis] + fmax(motion.at[axis], 0);
        cells.min[axis] = (int32_t)floor(low - margin - 1e-3);
        cells.max[axis] = (int32_t)floor(high + margin + 1e-3);
    }
    size_t capacity = 0;
    run->solid_count = 0;
    EACH_POINT (cell, &cells) {
        if (run->solid_count + ASHLAR_MAX_MATERIAL_BOXES > capacity) {
            capacity = 2 * capacity + 256;
            solid *grown = realloc(run->solids, capacity * sizeof *grown);
            assert_non_null(grown);
            run->solids = grown;
        }
        run->solid_count += trial_solids_in(run, cell, run->solids + run->solid_count);
    }
}
