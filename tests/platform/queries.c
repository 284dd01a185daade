/* The workload's rays, sweeps and moves. */
#include "platform/workload.h"

#include <stdlib.h>

enum { BATCH = 48 };

/* The caller frees `*out_bytes`, after closing the image. */
static ashlar_frozen *freeze(const workload *run, const ashlar_snapshot *snapshot,
                             void **out_bytes) {
    size_t size;
    MUST(ashlar_snapshot_freeze(snapshot, NULL, NULL, 0, &size, NULL));
    *out_bytes = malloc(size);
    MUST(ashlar_snapshot_freeze(snapshot, NULL, *out_bytes, size, &size, NULL));
    const ashlar_frozen_options options = {.struct_size = sizeof options, .simd = run->simd};
    ashlar_frozen *frozen;
    MUST(ashlar_frozen_open(*out_bytes, size, &options, &frozen, NULL));
    return frozen;
}

/* Casts a batch of rays under every `step`th policy. */
static void cast_rays(workload *run, const ashlar_snapshot *snapshot, uint32_t step) {
    void *image;
    ashlar_frozen *frozen = freeze(run, snapshot, &image);
    int hit_count = 0;
    for (uint32_t policy = 0; policy < 8 * 3 * 2; policy += step) {
        const ashlar_ray_options options = {
            .struct_size = sizeof options, .contact = policy % 8, .plane = policy / 8 % 3};
        ashlar_ray rays[BATCH];
        ashlar_ray_hit hits[BATCH];
        for (int i = 0; i < BATCH; i++) {
            workload_point(run, rays[i].origin);
            workload_vector(run, 2, rays[i].direction);
            rays[i].end = policy < 8 * 3 ? 1 : 1000;
        }
        MUST(ashlar_snapshot_cast_ray_batch(snapshot, rays, BATCH, &options, hits));
        for (int i = 0; i < BATCH; i++) {
            if (i % 2) MUST(ashlar_snapshot_cast_ray(snapshot, &rays[i], &options, &hits[i]));
            hit_count += hits[i].outcome == ASHLAR_OUTCOME_HIT;
            ABSORB(run, hits[i]);
            ashlar_ray_hit frozen_hit;
            MUST(ashlar_frozen_cast_ray(frozen, &rays[i], &options, &frozen_hit));
            workload_require(frozen_hit.outcome == hits[i].outcome && frozen_hit.t == hits[i].t,
                             "a frozen image gives the same hit");
            ashlar_sight sight;
            MUST(ashlar_snapshot_check_sight(snapshot, rays[0].origin, rays[i].origin, NULL,
                                             &sight));
            ABSORB(run, sight);
        }
    }
    workload_require(hit_count > 1000 / (int)step, "rays hit the terrain");
    ashlar_frozen_close(frozen);
    free(image);
}

void workload_cast_rays(workload *run, const ashlar_snapshot *snapshot) {
    cast_rays(run, snapshot, 1);
}

static void use_each_brush(workload *run, ashlar_world *world) {
    ashlar_edit *edit;
    MUST(ashlar_edit_begin(world, NULL, &edit));
    for (uint32_t mode = ASHLAR_BRUSH_FILL; mode <= ASHLAR_BRUSH_PAINT; mode++) {
        ashlar_brush brush = {.struct_size = sizeof brush,
                              .mode = mode,
                              .radius = 5 * CELL_SIZE,
                              .strength = 0.8,
                              .falloff = 2 * CELL_SIZE,
                              .material = SAND};
        workload_point(run, brush.center);
        workload_vector(run, 1, brush.stroke);
        brush.center[1] = 14 * CELL_SIZE;
        MUST(ashlar_edit_sculpt(edit, &brush));
    }
    MUST(ashlar_edit_commit(edit, NULL, NULL));
}

void workload_cast_smooth_rays(workload *run) {
    for (ashlar_surface surface = ASHLAR_SURFACE_MARCHING_CUBES;
         surface <= ASHLAR_SURFACE_DUAL_CONTOURING; surface++) {
        ashlar_world *world = workload_create_terrain(
            run, (ashlar_world_options){.artifacts = ASHLAR_ARTIFACT_NONE, .surface = surface});
        use_each_brush(run, world);
        ashlar_snapshot *snapshot;
        MUST(ashlar_world_take_snapshot(world, &snapshot));
        uint64_t content;
        MUST(ashlar_snapshot_hash(snapshot, NULL, &content));
        ABSORB(run, content);
        cast_rays(run, snapshot, 12);
        ashlar_snapshot_release(snapshot);
        ashlar_world_destroy(world);
    }
}

static ashlar_shape pick_shape(workload *run, int turn, const ashlar_hull *hull) {
    ashlar_shape shape = {.kind = ASHLAR_SHAPE_BOX, .half_extents = {0.11, 0.27, 0.19}};
    if (turn == 1) shape = (ashlar_shape){.kind = ASHLAR_SHAPE_SPHERE, .radius = 0.13};
    if (turn == 2) {
        shape = (ashlar_shape){.kind = ASHLAR_SHAPE_CAPSULE, .radius = 0.1};
        workload_vector(run, 0.3, shape.half_axis);
    }
    if (turn == 3) shape = (ashlar_shape){.kind = ASHLAR_SHAPE_HULL, .hull = hull};
    if (turn >= 3) workload_vector(run, 1, shape.rotation);
    return shape;
}

static const double hull_points[] = {0.2, 0,    0,    -0.1, 0.2, 0,   -0.1, -0.1,
                                     0.2, -0.1, -0.1, -0.2, 0,   0.3, 0.1};

void workload_sweep(workload *run, const ashlar_snapshot *snapshot) {
    ashlar_hull hull;
    MUST(ashlar_hull_init(&hull, hull_points, 5, NULL));
    int hit_count = 0;
    for (int i = 0; i < 600; i++) {
        const ashlar_shape shape = pick_shape(run, i % 5, &hull);
        double start[3];
        double motion[3];
        workload_point(run, start);
        workload_vector(run, 4, motion);
        start[1] = start[1] / 2 + HEIGHT * CELL_SIZE / 2;
        ashlar_sweep_hit hit;
        MUST(ashlar_snapshot_sweep(snapshot, &shape, start, motion, NULL, &hit));
        hit_count += hit.outcome == ASHLAR_OUTCOME_HIT;
        ABSORB(run, hit);
        MUST(ashlar_snapshot_find_nearest(snapshot, &shape, start, 2 * CELL_SIZE, NULL, &hit));
        ABSORB(run, hit);
    }
    workload_require(hit_count > 100, "sweeps hit the terrain");
}

/* Every query with one body. Returns the outcome of its sweep. */
static ashlar_outcome ask_all(workload *run, const ashlar_snapshot *snapshot,
                              const ashlar_shape *shape) {
    double place[3];
    double motion[3];
    workload_point(run, place);
    workload_vector(run, 1, motion);
    place[1] = place[1] / 2 + HEIGHT * CELL_SIZE / 2;
    motion[1] -= 4;
    ashlar_sweep_hit hit;
    MUST(ashlar_snapshot_sweep(snapshot, shape, place, motion, NULL, &hit));
    ABSORB(run, hit);
    const ashlar_outcome outcome = hit.outcome;
    for (int axis = 0; axis < 3; axis++) place[axis] += hit.t * motion[axis];
    ashlar_touch touches[4];
    size_t count;
    MUST(ashlar_snapshot_find_touches(snapshot, shape, place, 0.1, NULL, touches, 4, &count));
    workload_absorb(run, touches, count * sizeof touches[0]);
    place[1] += 0.1;
    MUST(ashlar_snapshot_find_nearest(snapshot, shape, place, CELL_SIZE, NULL, &hit));
    ABSORB(run, hit);
    place[1] -= 0.2;
    MUST(ashlar_snapshot_push_out(snapshot, shape, place, 2 * CELL_SIZE, NULL, &hit));
    ABSORB(run, hit);
    return outcome;
}

void workload_meet_surface(workload *run) {
    static const ashlar_surface surfaces[] = {ASHLAR_SURFACE_MARCHING_CUBES,
                                              ASHLAR_SURFACE_DUAL_CONTOURING};
    ashlar_hull hull;
    MUST(ashlar_hull_init(&hull, hull_points, 5, NULL));
    for (int turn = 0; turn < 2; turn++) {
        ashlar_world *world =
            workload_create_terrain(run, (ashlar_world_options){.artifacts = ASHLAR_ARTIFACT_NONE,
                                                                .surface = surfaces[turn]});
        ashlar_snapshot *snapshot;
        MUST(ashlar_world_take_snapshot(world, &snapshot));
        int hit_count = 0;
        for (int i = 0; i < 50; i++) {
            const ashlar_shape shape = pick_shape(run, i % 5, &hull);
            hit_count += ask_all(run, snapshot, &shape) == ASHLAR_OUTCOME_HIT;
        }
        workload_require(hit_count > 15, "sweeps hit the surface");
        ashlar_snapshot_release(snapshot);
        ashlar_world_destroy(world);
    }
}

static void walk(workload *run, const ashlar_snapshot *snapshot, int walker_count, int tick_count) {
    static const ashlar_shape bodies[] = {
        {.kind = ASHLAR_SHAPE_BOX, .half_extents = {0.09, 0.27, 0.09}},
        {.kind = ASHLAR_SHAPE_CAPSULE, .half_axis = {0, 0.18, 0}, .radius = 0.09}};
    const ashlar_move_options options = {
        .struct_size = sizeof options, .step_height = 0.31, .snap_distance = 0.31};
    int grounded = 0;
    for (int walker = 0; walker < walker_count; walker++) {
        ashlar_move_result moved = {.struct_size = sizeof moved};
        double motion[3];
        workload_point(run, moved.position);
        moved.position[1] = 22 * CELL_SIZE;
        for (int tick = 0; tick < tick_count; tick++) {
            if (tick % 20 == 0) workload_vector(run, 0.1, motion);
            motion[1] = -0.2;
            const double start[3] = {moved.position[0], moved.position[1], moved.position[2]};
            MUST(ashlar_snapshot_move(snapshot, &bodies[walker % 2], start, motion, &options,
                                      &moved));
            grounded += (moved.flags & ASHLAR_MOVED_GROUNDED) != 0;
            ABSORB(run, moved);
        }
    }
    workload_require(grounded > walker_count * tick_count / 2, "walkers find the ground");
}

void workload_walk(workload *run, const ashlar_snapshot *snapshot) {
    walk(run, snapshot, 16, 100);
}

void workload_walk_on_surface(workload *run) {
    for (int turn = 0; turn < 2; turn++) {
        const ashlar_surface surface =
            turn ? ASHLAR_SURFACE_DUAL_CONTOURING : ASHLAR_SURFACE_MARCHING_CUBES;
        ashlar_world *world = workload_create_terrain(
            run, (ashlar_world_options){.artifacts = ASHLAR_ARTIFACT_NONE, .surface = surface});
        ashlar_snapshot *snapshot;
        MUST(ashlar_world_take_snapshot(world, &snapshot));
        walk(run, snapshot, turn ? 2 : 4, turn ? 40 : 100);
        ashlar_snapshot_release(snapshot);
        ashlar_world_destroy(world);
    }
}
