#include "world/host.h"

ashlar_world *new_solid_world(const ashlar_world_options *options) {
    ashlar_world *world = new_world(options);
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_add_background(edit, NULL, 1);
    commit_edit(edit);
    return world;
}

ashlar_overlay_id add_overlay(ashlar_world *world, const ashlar_overlay *overlay) {
    ashlar_overlay_id id;
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_add_overlay(edit, overlay, &id);
    commit_edit(edit);
    return id;
}

ashlar_edit_result set_overlay(ashlar_world *world, ashlar_overlay_id id,
                               const ashlar_overlay *overlay) {
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_set_overlay(edit, id, overlay);
    return commit_edit(edit);
}

ashlar_edit_result switch_overlay(ashlar_world *world, ashlar_overlay_id id, bool on) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_overlay overlay = {.struct_size = sizeof overlay};
    assert_ok(ashlar_snapshot_get_overlay(snapshot, id, &overlay));
    ashlar_snapshot_release(snapshot);
    overlay.flags = on ? 0 : ASHLAR_OVERLAY_OFF;
    return set_overlay(world, id, &overlay);
}

void remove_overlay(ashlar_world *world, ashlar_overlay_id id) {
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_remove_overlay(edit, id);
    commit_edit(edit);
}

uint64_t version_now(const ashlar_world *world) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_snapshot_info info = {.struct_size = sizeof info};
    assert_ok(ashlar_snapshot_get_info(snapshot, &info));
    ashlar_snapshot_release(snapshot);
    return info.version;
}

size_t faces_now(const ashlar_world *world) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    const size_t faces = count_faces(snapshot);
    ashlar_snapshot_release(snapshot);
    return faces;
}

uint64_t mesh_generation(const ashlar_world *world, const int32_t chunk[3]) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    const ashlar_mesh *mesh;
    ashlar_mesh_info info = {.struct_size = sizeof info};
    assert_ok(ashlar_snapshot_get_mesh(snapshot, chunk, &mesh));
    if (mesh) assert_ok(ashlar_mesh_get_info(mesh, &info));
    ashlar_snapshot_release(snapshot);
    return info.generation;
}

uint64_t collider_generation(const ashlar_world *world, const int32_t chunk[3]) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    const ashlar_collider *collider;
    ashlar_collider_info info = {.struct_size = sizeof info};
    assert_ok(ashlar_snapshot_get_collider(snapshot, chunk, &collider));
    if (collider) assert_ok(ashlar_collider_get_info(collider, &info));
    ashlar_snapshot_release(snapshot);
    return info.generation;
}

ashlar_safety_overlay safety_now(const ashlar_world *world, const int32_t chunk[3]) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_safety_overlay overlay;
    assert_ok(ashlar_snapshot_get_safety_overlay(snapshot, chunk, &overlay));
    ashlar_snapshot_release(snapshot);
    return overlay;
}

ashlar_sweep_hit sweep_now(const ashlar_world *world, const double start[3], double length) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    const ashlar_shape box = {.kind = ASHLAR_SHAPE_BOX, .half_extents = {0.25, 0.25, 0.25}};
    ashlar_sweep_hit hit;
    assert_ok(ashlar_snapshot_sweep(snapshot, &box, start, POINT(length, 0, 0), NULL, &hit));
    ashlar_snapshot_release(snapshot);
    return hit;
}

size_t safety_cell_count(const ashlar_safety_overlay *overlay) {
    size_t count = 0;
    for (size_t i = 0; i < ASHLAR_CHUNK_CELLS; i++) count += overlay->rows[i / 16] >> i % 16 & 1;
    return count;
}

bool safety_holds(const ashlar_safety_overlay *overlay, const int32_t cell[3]) {
    return overlay->rows[(cell[1] & 15) + 16 * (cell[2] & 15)] >> (cell[0] & 15) & 1;
}

size_t count_changes(const ashlar_snapshot *before, const ashlar_snapshot *after,
                     ashlar_subject subject, ashlar_change_kind kind) {
    ashlar_diff *diff;
    const ashlar_change *changes;
    size_t count;
    assert_ok(ashlar_diff_create(before, after, subject, &diff));
    assert_ok(ashlar_diff_get_changes(diff, &changes, &count));
    size_t chunks = 0;
    for (size_t i = 0; i < count; i++) {
        EACH_POINT (chunk, &changes[i].chunks) chunks += kind == 0 || changes[i].kind == kind;
    }
    ashlar_diff_destroy(diff);
    return chunks;
}

ashlar_job *take_job(ashlar_world *world) {
    ashlar_job *job;
    assert_ok(ashlar_world_take_job(world, &job));
    assert_non_null(job);
    return job;
}

void assert_no_job(ashlar_world *world) {
    ashlar_job *job;
    assert_ok(ashlar_world_take_job(world, &job));
    assert_null(job);
}

ashlar_job_info job_info(const ashlar_job *job) {
    ashlar_job_info info = {.struct_size = sizeof info};
    assert_ok(ashlar_job_get_info(job, &info));
    return info;
}

ashlar_ending finish_job(ashlar_job *job) {
    ashlar_ending ending;
    assert_ok(ashlar_job_finish(job, &ending));
    return ending;
}

ashlar_ending run_and_finish(ashlar_job *job) {
    assert_ok(ashlar_job_run(job));
    return finish_job(job);
}

ashlar_halo *take_halo(const ashlar_world *world, const int32_t chunk[3],
                       ashlar_artifacts artifacts) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_footprint footprint;
    ashlar_halo *halo;
    assert_ok(ashlar_world_get_footprint(world, artifacts, &footprint));
    assert_ok(ashlar_halo_create(snapshot, chunk, &footprint, &halo));
    ashlar_snapshot_release(snapshot);
    return halo;
}

ashlar_bundle *build_bundle(const ashlar_world *world, const int32_t chunk[3],
                            ashlar_artifacts artifacts) {
    ashlar_halo *halo = take_halo(world, chunk, artifacts);
    ashlar_mesh *mesh = NULL;
    ashlar_collider *collider = NULL;
    ashlar_status status = artifacts & MESH ? ashlar_mesh_build(halo, NULL, &mesh) : ASHLAR_OK;
    if (artifacts & COLLIDER && status == ASHLAR_OK)
        status = ashlar_collider_build(halo, NULL, &collider);
    ashlar_bundle *bundle;
    assert_ok(ashlar_bundle_create(halo,
                                   SIZED(ashlar_bundle_content, .artifacts = artifacts,
                                         .status = status, .mesh = mesh, .collider = collider),
                                   &bundle));
    ashlar_mesh_release(mesh);
    ashlar_collider_release(collider);
    return bundle;
}

ashlar_ending publish_bundle(ashlar_world *world, ashlar_bundle *bundle) {
    ashlar_ending ending;
    assert_ok(ashlar_world_publish_bundles(world, &bundle, 1, &ending));
    return ending;
}

ashlar_world_metrics metrics_of(const ashlar_world *world) {
    ashlar_world_metrics metrics = {.struct_size = sizeof metrics};
    assert_ok(ashlar_world_get_metrics(world, &metrics));
    return metrics;
}

ashlar_explanation explain(const ashlar_world *world, const int32_t cell[3]) {
    ashlar_explanation explanation = {.struct_size = sizeof explanation};
    assert_ok(ashlar_world_explain_cell(world, cell, &explanation));
    return explanation;
}

uint32_t count_waiting(const ashlar_world *world, const ashlar_box *chunks,
                       ashlar_artifacts artifacts) {
    uint32_t waiting;
    assert_ok(ashlar_world_check_ready(world, chunks, artifacts, &waiting));
    return waiting;
}
