/* The workload's meshes, colliders and paths, which workers derive. */
#include "platform/workload.h"

#include <stdlib.h>

/* Builds everything, digs, and builds what that touched. */
static ashlar_snapshot *derive(workload *run, ashlar_world *world) {
    ashlar_snapshot *snapshot;
    workload_update(run, world);
    workload_dig(run, world);
    workload_update(run, world);
    MUST(ashlar_world_take_snapshot(world, &snapshot));
    return snapshot;
}

static size_t absorb_mesh(workload *run, const ashlar_snapshot *snapshot, const int32_t chunk[3]) {
    const ashlar_mesh *mesh;
    ashlar_buffer_layout layout = {.struct_size = offsetof(ashlar_buffer_layout, quad_count)};
    MUST(ashlar_snapshot_get_mesh(snapshot, chunk, &mesh));
    if (!mesh) return 0;
    MUST(ashlar_mesh_get_layout(mesh, &layout));
    const ashlar_buffers buffers = {.struct_size = sizeof buffers,
                                    .vertices =
                                        calloc(layout.vertex_count + 1, sizeof(ashlar_vertex)),
                                    .indices = calloc(layout.index_count + 1, sizeof(uint32_t)),
                                    .vertex_capacity = layout.vertex_count,
                                    .index_capacity = layout.index_count};
    MUST(ashlar_mesh_write_buffers(mesh, snapshot, &buffers, NULL));
    workload_absorb(run, &layout, layout.struct_size);
    workload_absorb(run, buffers.vertices, layout.vertex_count * sizeof(ashlar_vertex));
    workload_absorb(run, buffers.indices, layout.index_count * sizeof(uint32_t));
    free(buffers.vertices);
    free(buffers.indices);
    return layout.index_count;
}

static size_t absorb_collider(workload *run, const ashlar_snapshot *snapshot,
                              const int32_t chunk[3]) {
    const ashlar_collider *collider;
    const ashlar_collider_box *boxes;
    size_t count;
    MUST(ashlar_snapshot_get_collider(snapshot, chunk, &collider));
    MUST(ashlar_collider_get_boxes(collider, &boxes, &count));
    workload_absorb(run, boxes, count * sizeof *boxes);
    return count;
}

void workload_mesh(workload *run) {
    static const ashlar_mesh_options meshers[] = {
        {.mesher = ASHLAR_MESHER_GREEDY},
        {.mesher = ASHLAR_MESHER_FACES, .flags = ASHLAR_MESH_OCCLUSION},
        {.mesher = ASHLAR_MESHER_GREEDY,
         .flags = ASHLAR_MESH_OCCLUSION | ASHLAR_MESH_LIGHT,
         .span = 32,
         .coarsest_level = 2},
        {.mesher = ASHLAR_MESHER_MARCHING_CUBES, .flags = ASHLAR_MESH_LIGHT, .coarsest_level = 2},
        {.mesher = ASHLAR_MESHER_DUAL_CONTOURING, .coarsest_level = 2}};
    const ashlar_viewer viewer = {.struct_size = sizeof viewer,
                                  .position = {-28 * CELL_SIZE, 14 * CELL_SIZE, -28 * CELL_SIZE},
                                  .detail_distance = 20 * CELL_SIZE};
    for (size_t i = 0; i < sizeof meshers / sizeof meshers[0]; i++) {
        ashlar_mesh_options options = meshers[i];
        options.struct_size = sizeof options;
        const ashlar_artifacts artifacts =
            ASHLAR_ARTIFACT_MESH | (i == 0 ? ASHLAR_ARTIFACT_COLLIDER : 0);
        ashlar_world *world = workload_create_terrain(
            run, (ashlar_world_options){.artifacts = artifacts, .mesh = &options});
        ashlar_viewer_id id;
        MUST(ashlar_world_add_viewer(world, &viewer, &id));
        ashlar_snapshot *snapshot = derive(run, world);
        size_t indices = 0;
        size_t boxes = 0;
        for (int32_t at = 0; at < 8 * 8 * 8; at++) {
            const int32_t chunk[3] = {at % 8 - 4, at / 8 % 8 - 4, at / 64 - 4};
            indices += absorb_mesh(run, snapshot, chunk);
            if (i == 0) boxes += absorb_collider(run, snapshot, chunk);
        }
        workload_require(indices > 10000 && (i > 0 || boxes > 500), "the terrain has a surface");
        ashlar_snapshot_release(snapshot);
        ashlar_world_destroy(world);
    }
}

/* Returns the number of lights. */
static size_t absorb_shading(workload *run, const ashlar_snapshot *snapshot,
                             const int32_t chunk[3]) {
    const ashlar_mesh *mesh;
    const ashlar_vertex_blend *blends;
    size_t count;
    MUST(ashlar_snapshot_get_mesh(snapshot, chunk, &mesh));
    if (!mesh) return 0;
    MUST(ashlar_mesh_get_blends(mesh, &blends, &count));
    workload_absorb(run, blends, count * sizeof *blends);
    size_t total = 0;
    for (ashlar_mesh_part part = 0; part <= ASHLAR_MESH_PART_VERTICES; part++) {
        const ashlar_vertex_light *lights;
        MUST(ashlar_mesh_get_lights(mesh, part, &lights, &count));
        workload_absorb(run, lights, count * sizeof *lights);
        total += count;
    }
    return total;
}

/* The world's light, with the ore as lamps, and material weights. */
void workload_shade(workload *run) {
    const ashlar_light_options light = {.struct_size = sizeof light, .sky_height = 48};
    const ashlar_material lamp = {.struct_size = sizeof lamp, .emission = {13, 4, 9}};
    const ashlar_viewer viewer = {.struct_size = sizeof viewer, .detail_distance = 20 * CELL_SIZE};
    for (int is_smooth = 0; is_smooth < 2; is_smooth++) {
        const ashlar_mesh_options options = {
            .struct_size = sizeof options,
            .mesher = is_smooth ? ASHLAR_MESHER_MARCHING_CUBES : ASHLAR_MESHER_GREEDY,
            .flags = is_smooth ? ASHLAR_MESH_BLEND : ASHLAR_MESH_OCCLUSION,
            .coarsest_level = 2};
        ashlar_world *world = workload_create_terrain(
            run, (ashlar_world_options){
                     .artifacts = ASHLAR_ARTIFACT_MESH, .mesh = &options, .light = &light});
        ashlar_viewer_id id;
        ashlar_edit *edit;
        MUST(ashlar_world_add_viewer(world, &viewer, &id));
        MUST(ashlar_edit_begin(world, NULL, &edit));
        MUST(ashlar_edit_set_material(edit, ORE, &lamp));
        MUST(ashlar_edit_commit(edit, NULL, NULL));
        ashlar_snapshot *snapshot = derive(run, world);
        size_t lights = 0;
        for (int32_t at = 0; at < 8 * 8 * 8; at++)
            lights +=
                absorb_shading(run, snapshot, (int32_t[]){at % 8 - 4, at / 8 % 8 - 4, at / 64 - 4});
        workload_require(lights > 5000, "the terrain is lit");
        ashlar_snapshot_release(snapshot);
        ashlar_world_destroy(world);
    }
}

static int absorb_path(workload *run, ashlar_search *search, const ashlar_snapshot *snapshot,
                       uint32_t profile) {
    const ashlar_search_options options = {.struct_size = sizeof options,
                                           .place_distance = 16 * CELL_SIZE};
    double start[3];
    double goal[3];
    workload_point(run, start);
    workload_point(run, goal);
    ashlar_route route;
    ashlar_path *path;
    const ashlar_waypoint *waypoints;
    size_t count;
    MUST(ashlar_search_begin(search, snapshot, profile, start, goal, &options));
    MUST(ashlar_search_run(search, 0, &route));
    MUST(ashlar_path_create(search, &path));
    MUST(ashlar_path_get_waypoints(path, &waypoints, &count));
    ABSORB(run, route);
    workload_absorb(run, waypoints, count * sizeof *waypoints);
    ashlar_path_destroy(path);
    return route == ASHLAR_ROUTE_FOUND;
}

void workload_find_paths(workload *run) {
    static const ashlar_profile profiles[] = {
        {.struct_size = sizeof profiles[0],
         .flags = ASHLAR_PROFILE_SWIMS,
         .radius = 0.1,
         .height = 0.55,
         .step_height = 0.31,
         .jump_height = 0.7,
         .drop_height = 1,
         .door_keys = DOOR_KEY},
        {.struct_size = sizeof profiles[0], .gait = ASHLAR_GAIT_FLY, .radius = 0.2}};
    ashlar_world *world = workload_create_terrain(
        run, (ashlar_world_options){.artifacts = ASHLAR_ARTIFACT_NAVIGATION});
    ashlar_edit *edit;
    MUST(ashlar_edit_begin(world, NULL, &edit));
    for (uint32_t i = 0; i < 2; i++) MUST(ashlar_edit_set_profile(edit, i, &profiles[i]));
    MUST(ashlar_edit_commit(edit, NULL, NULL));
    ashlar_snapshot *snapshot = derive(run, world);
    ashlar_search *search;
    MUST(ashlar_search_create(world, &search));
    int found = 0;
    for (uint32_t i = 0; i < 100; i++) found += absorb_path(run, search, snapshot, i % 2);
    workload_require(found > 60, "most goals are reached");
    ashlar_search_destroy(search);
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}
