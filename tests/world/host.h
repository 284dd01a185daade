/* Short forms of what a host does with overlays, jobs, bundles and requests. */
#ifndef TESTS_WORLD_HOST_H
#define TESTS_WORLD_HOST_H

#include "support/support.h"

enum {
    MESH = ASHLAR_ARTIFACT_MESH,
    COLLIDER = ASHLAR_ARTIFACT_COLLIDER,
    MESH_AND_COLLIDER = MESH | COLLIDER
};

#define DOOR(material_id, ...)                                                                     \
    SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_CELLS, .material = (material_id),                 \
          .cells = *BOX(__VA_ARGS__))
#define OBJECT(material_id, x0, y0, z0, x1, y1, z1)                                                \
    SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_OBJECT, .material = (material_id),                \
          .min = {x0, y0, z0}, .max = {x1, y1, z1})
#define ONLY(x, y, z) BOX(x, y, z, x, y, z)

/* A world with a background of material 1 everywhere. */
ashlar_world *new_solid_world(const ashlar_world_options *options);

/* These are each one whole edit. */
ashlar_overlay_id add_overlay(ashlar_world *world, const ashlar_overlay *overlay);
ashlar_edit_result set_overlay(ashlar_world *world, ashlar_overlay_id id,
                               const ashlar_overlay *overlay);
ashlar_edit_result switch_overlay(ashlar_world *world, ashlar_overlay_id id, bool on);
void remove_overlay(ashlar_world *world, ashlar_overlay_id id);

/* These ask the world's current snapshot. A generation is 0 if there is nothing. */
uint64_t version_now(const ashlar_world *world);
size_t faces_now(const ashlar_world *world);
uint64_t mesh_generation(const ashlar_world *world, const int32_t chunk[3]);
uint64_t collider_generation(const ashlar_world *world, const int32_t chunk[3]);
ashlar_safety_overlay safety_now(const ashlar_world *world, const int32_t chunk[3]);
/* Of a box 0.5 wide, along x. */
ashlar_sweep_hit sweep_now(const ashlar_world *world, const double start[3], double length);

size_t safety_cell_count(const ashlar_safety_overlay *overlay);
bool safety_holds(const ashlar_safety_overlay *overlay, const int32_t cell[3]);

/* How many chunks the diff lists with `kind`; 0 counts every kind. `before` may be NULL. */
size_t count_changes(const ashlar_snapshot *before, const ashlar_snapshot *after,
                     ashlar_subject subject, ashlar_change_kind kind);

/* Fails if there is no job to take. */
ashlar_job *take_job(ashlar_world *world);
void assert_no_job(ashlar_world *world);
ashlar_job_info job_info(const ashlar_job *job);
ashlar_ending finish_job(ashlar_job *job);
ashlar_ending run_and_finish(ashlar_job *job);

/* Builds `artifacts` of a chunk from the current snapshot, with the default options. */
ashlar_bundle *build_bundle(const ashlar_world *world, const int32_t chunk[3],
                            ashlar_artifacts artifacts);
ashlar_halo *take_halo(const ashlar_world *world, const int32_t chunk[3],
                       ashlar_artifacts artifacts);
ashlar_ending publish_bundle(ashlar_world *world, ashlar_bundle *bundle);

ashlar_world_metrics metrics_of(const ashlar_world *world);
ashlar_explanation explain(const ashlar_world *world, const int32_t cell[3]);
uint32_t count_waiting(const ashlar_world *world, const ashlar_box *chunks,
                       ashlar_artifacts artifacts);

#endif
