#include "sandbox/engine/voxels.h"

#include <SDL.h>
#include <math.h>

/* The time budgets of each frame. */
static const double STREAM_SECONDS = 0.002;
static const double LOAD_SECONDS = 0.004;

static const double EYE_RADIUS = 0.25; /* Large enough to contain the near plane. */

static double read_clock(void *user) {
    (void)user;
    return (double)SDL_GetPerformanceCounter() / (double)SDL_GetPerformanceFrequency();
}

bool voxels_open(voxels *v, const voxels_options *options, ashlar_error *error) {
    *v = (voxels){.options = *options};
    const ashlar_mesh_options mesh = {
        .struct_size = sizeof mesh,
        .mesher = options->smooth ? ASHLAR_MESHER_MARCHING_CUBES : ASHLAR_MESHER_GREEDY,
        .flags = ASHLAR_MESH_OCCLUSION | (options->smooth ? ASHLAR_MESH_BLEND : 0U),
        .span = 32,
        .coarsest_level = 2};
    const ashlar_stream_options stream = {.struct_size = sizeof stream,
                                          .max_seconds = STREAM_SECONDS};
    const ashlar_light_options light = {sizeof light, options->sky_height};
    const ashlar_clock clock = {read_clock, NULL};
    const ashlar_world_options world = {.struct_size = sizeof world,
                                        .clock = &clock,
                                        .mesh = &mesh,
                                        .stream = &stream,
                                        .light = &light};
    const ashlar_pool_options pool = {.struct_size = sizeof pool,
                                      .thread_count = (uint32_t)SDL_min(SDL_GetCPUCount() - 1, 8)};
    return ashlar_world_create(&world, &v->world, error) == ASHLAR_OK &&
           ashlar_pool_create(v->world, &pool, &v->pool, error) == ASHLAR_OK;
}

bool voxels_resume(voxels *v, const char *path, ashlar_error *error) {
    if (ashlar_store_open(v->world, path, NULL, &v->store, error) != ASHLAR_OK) return false;
    size_t size;
    ashlar_store_read_game_bytes(v->store, v->options.record, v->options.record_size, &size);
    return size == 0 || size == v->options.record_size ||
           FAIL(error, "%s is the save of another game", path);
}

static ashlar_status place_viewer(voxels *v, const double eye[3]) {
    const double distance = v->options.view_distance;
    const ashlar_viewer viewer = {.struct_size = sizeof viewer,
                                  .position = {eye[0], eye[1], eye[2]},
                                  .mesh_radius = distance,
                                  .navigation_radius = 32,
                                  .vertical_radius = 96,
                                  .detail_distance = fmax(distance / 3, 48)};
    return v->viewer ? ashlar_world_set_viewer(v->world, v->viewer, &viewer)
                     : ashlar_world_add_viewer(v->world, &viewer, &v->viewer);
}

static ashlar_save_options save_options(const voxels *v) {
    return (ashlar_save_options){.struct_size = sizeof(ashlar_save_options),
                                 .game_byte_count = v->options.record_size,
                                 .game_bytes = v->options.record};
}

/* The store loads chunks from disk or from the generator, and saves edited chunks before they are
 * evicted. */
static bool answer_requests(voxels *v, double seconds, uint32_t flags, ashlar_error *error) {
    const ashlar_save_options save = save_options(v);
    const ashlar_serve_options options = {.struct_size = sizeof options,
                                          .max_seconds = seconds,
                                          .flags = flags,
                                          .generate = v->options.make_chunk,
                                          .user = v->options.user,
                                          .save = &save};
    return ashlar_store_serve(v->store, v->world, &options, NULL, error) == ASHLAR_OK;
}

/* A body can enter a hole as soon as it is dug. If the eye got there before the new mesh, it would
 * see through the back faces of the old one. Edits are rebuilt first, so the wait is short. */
static ashlar_status wait_for_eye_meshes(voxels *v, const double eye[3]) {
    ashlar_box chunks;
    for (int axis = 0; axis < 3; axis++) {
        chunks.min[axis] = (int32_t)floor((eye[axis] - EYE_RADIUS) / ASHLAR_CHUNK_SIZE);
        chunks.max[axis] = (int32_t)floor((eye[axis] + EYE_RADIUS) / ASHLAR_CHUNK_SIZE);
    }
    const ashlar_update_options options = {.struct_size = sizeof options,
                                           .until_current = &chunks,
                                           .until_artifacts = ASHLAR_ARTIFACT_MESH};
    return ashlar_pool_update(v->pool, &options, NULL);
}

bool voxels_update(voxels *v, const double eye[3], ashlar_error *error) {
    return succeeded(place_viewer(v, eye), error) &&
           succeeded(ashlar_world_stream(v->world), error) &&
           answer_requests(v, LOAD_SECONDS, 0, error) &&
           succeeded(wait_for_eye_meshes(v, eye), error) &&
           succeeded(ashlar_pool_poll(v->pool, NULL), error);
}

bool voxels_fill_view(voxels *v, const double eye[3], ashlar_error *error) {
    if (!succeeded(place_viewer(v, eye), error)) return false;
    /* Under a time budget, a change of LODs may wait for the meshes of the one before. */
    ashlar_world_metrics metrics = {.struct_size = sizeof metrics};
    do {
        if (!answer_requests(v, 0, ASHLAR_SERVE_UNTIL_LOADED, error) ||
            !succeeded(ashlar_pool_update(v->pool, NULL, NULL), error) ||
            !succeeded(ashlar_world_get_metrics(v->world, &metrics), error))
            return false;
    } while (metrics.stream_backlog > 0);
    return true;
}

bool voxels_save(voxels *v, ashlar_error *error) {
    const ashlar_save_options save = save_options(v);
    return ashlar_store_flush(v->store, v->world, &save, error) == ASHLAR_OK;
}

void voxels_close(voxels *v) {
    ashlar_store_close(v->store);
    ashlar_pool_destroy(v->pool);
    ashlar_world_destroy(v->world);
    *v = (voxels){0};
}
