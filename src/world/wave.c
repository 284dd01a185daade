#include "base/error.h"
#include "base/sized.h"
#include "mesh/mesh.h"
#include "world/world.h"

typedef struct member {
    int32_t chunk[3];
    ashlar_mesh *mesh;
} member;

typedef struct job {
    ashlar_halo *halo; /* NULL if the chunk is not to have a mesh. */
    ashlar_mesh_options options;
    ashlar_status status;
    ashlar_mesh *mesh;
} job;

void ashlari_wave_clear(ashlari_wave *wave) {
    for (size_t i = 0; i < wave->finished; i++)
        ashlari_release(((member *)wave->members.items)[i].mesh);
    ashlari_array_clear(&wave->members);
    ashlari_release(wave->pinned);
    wave->pinned = NULL;
    wave->finished = 0;
}

uint32_t ashlari_jobs_left(const ashlar_world *world) {
    /* A wave that is built but not yet published still needs a call. */
    const uint64_t left = world->dirty_count - world->wave.finished;
    return left > UINT32_MAX ? UINT32_MAX : (uint32_t)left + (left == 0 && world->wave.pinned);
}

static ashlar_status enlist(void *members, const ashlar_box *chunks, ashlari_slot mark) {
    if (mark == ASHLARI_ABSENT) return ASHLAR_OK;
    ASHLARI_EACH_IN_BOX (at, chunks) {
        ASHLARI_TRY(ashlari_array_push(members, &(member){{at[0], at[1], at[2]}, NULL}));
    }
    return ASHLAR_OK;
}

static ashlar_status start_wave(ashlar_world *world) {
    ashlari_wave *wave = &world->wave;
    wave->members = ashlari_array_make(world->heap, sizeof(member));
    const ashlar_box all = ashlari_all_chunks();
    const ashlar_status status =
        ashlari_tree_visit(&world->root->meshes.dirty, &all, enlist, &wave->members);
    if (status != ASHLAR_OK) {
        ashlari_wave_clear(wave);
        return status;
    }
    wave->pinned = world->root;
    ashlari_retain(wave->pinned);
    return ASHLAR_OK;
}

/* Whether the chunk or one beside it is anything but its background. */
static bool is_near_content(const ashlari_grid *grid, const int32_t chunk[3]) {
    for (int face = -1; face < 6; face++) {
        int32_t at[3] = {chunk[0], chunk[1], chunk[2]};
        if (face >= 0) at[face / 2] += face & 1 ? 1 : -1;
        if (ashlari_grid_has_content(grid, at)) return true;
    }
    return false;
}

static ashlar_status take_job(ashlar_world *world, job *out_job) {
    const ashlari_wave *wave = &world->wave;
    const member *next = (const member *)wave->members.items + wave->finished;
    *out_job = (job){.options = world->mesh_options};
    if (!is_near_content(&wave->pinned->grid, next->chunk)) return ASHLAR_OK;
    const ashlar_footprint footprint = ashlari_mesh_footprint(&world->mesh_options);
    return ashlar_halo_create(wave->pinned, next->chunk, &footprint, &out_job->halo);
}

static void run_job(job *work) {
    if (!work->halo || work->halo->unknown_count > 0) return;
    work->options.struct_size = sizeof work->options;
    work->status = ashlar_mesh_build(work->halo, &work->options, &work->mesh);
}

static ashlar_status finish_job(ashlar_world *world, job *work) {
    ashlar_halo_destroy(work->halo);
    ASHLARI_TRY(work->status);
    ((member *)world->wave.members.items)[world->wave.finished++].mesh = work->mesh;
    return ASHLAR_OK;
}

/* Puts the wave's meshes into `root`. One whose inputs have changed since lands all the same, as it
 * is newer than the one shown and fits its neighbours, but it keeps its dirty mark. */
static ashlar_status land_members(const ashlari_wave *wave, ashlar_snapshot *root,
                                  uint32_t *out_published, uint64_t *out_cleaned) {
    ashlari_heap *heap = root->object.heap;
    for (size_t i = 0; i < wave->members.count; i++) {
        const member *next = (const member *)wave->members.items + i;
        const ashlari_slot result = ashlari_slot_of(next->mesh);
        *out_published += ashlari_tree_get(&root->meshes.results, next->chunk) != result;
        ASHLARI_TRY(ashlari_tree_set(&root->meshes.results, heap, next->chunk, result));
        if (ashlari_tile_value(ashlari_tree_get(&root->meshes.dirty, next->chunk)) <=
            wave->pinned->version) {
            ASHLARI_TRY(ashlari_tree_set(&root->meshes.dirty, heap, next->chunk, ASHLARI_ABSENT));
            ++*out_cleaned;
        }
    }
    return ashlari_tree_trim(&root->meshes.results, heap);
}

static ashlar_status publish_wave(ashlar_world *world, ashlar_update_result *result) {
    ashlar_snapshot *root = ashlari_root_fork(world->root);
    if (!root) return ASHLAR_ERROR_MEMORY;
    uint32_t published = 0;
    uint64_t cleaned = 0;
    const ashlar_status status = land_members(&world->wave, root, &published, &cleaned);
    if (status != ASHLAR_OK) {
        ashlari_release(root);
        return status;
    }
    root->version = ashlari_world_next_version(world);
    ashlari_world_publish(world, root);
    world->dirty_count -= cleaned;
    result->meshes_published += published;
    ashlari_wave_clear(&world->wave);
    return ASHLAR_OK;
}

static ashlar_status run_jobs(ashlar_world *world, uint32_t max_jobs,
                              ashlar_update_result *result) {
    const ashlari_wave *wave = &world->wave;
    for (;;) {
        if (wave->pinned && wave->finished == wave->members.count)
            ASHLARI_TRY(publish_wave(world, result));
        if (world->dirty_count == 0 || result->jobs_run == max_jobs) return ASHLAR_OK;
        if (!wave->pinned) ASHLARI_TRY(start_wave(world));
        job work;
        ASHLARI_TRY(take_job(world, &work));
        run_job(&work);
        ASHLARI_TRY(finish_job(world, &work));
        result->jobs_run++;
    }
}

ashlar_status ashlar_world_update(ashlar_world *world, const ashlar_update_options *options,
                                  ashlar_update_result *out_result) {
    ashlar_update_options chosen;
    if (!world || !ASHLARI_READ_SIZED(ashlar_update_options, &chosen, options) ||
        (out_result && !ASHLARI_CAN_WRITE_SIZED(ashlar_update_result, out_result))) {
        return ASHLAR_ERROR_ARGUMENT;
    }
    ashlar_update_result result = {0};
    const ashlar_status status =
        world->edit.root ? ASHLAR_ERROR_STATE
                         : run_jobs(world, chosen.max_jobs ? chosen.max_jobs : UINT32_MAX, &result);
    /* The dirty marks keep the work, and the wave would keep chunks that may now be unloaded. */
    if (status == ASHLAR_ERROR_MEMORY) ashlari_wave_clear(&world->wave);
    result.jobs_left = ashlari_jobs_left(world);
    ashlari_write_sized(out_result, &result, sizeof result);
    return status;
}
