#include "world/world.h"

#include "base/error.h"
#include "base/sized.h"
#include "mesh/mesh.h"

static ashlar_status read_settings(const ashlar_world_options *options,
                                   ashlari_settings *out_settings, ashlar_error *error) {
    *out_settings = (ashlari_settings){options->cell_size == 0 ? 1 : options->cell_size,
                                       options->up, options->simd};
    const ashlar_allocator *allocator = options->allocator;
    const char *fault = NULL;
    if (options->up > ASHLAR_UP_Z) fault = "up is not an ASHLAR_UP value";
    if (!ashlari_is_cell_size(out_settings->cell_size))
        fault = "cell_size is not from 2^-20 to 2^20";
    if (options->simd > ASHLAR_SIMD_AVX2) fault = "simd is not an ASHLAR_SIMD value";
    if (options->reserved != 0) fault = "a reserved field is not zero";
    if (allocator && (!allocator->allocate || !allocator->deallocate))
        fault = "the allocator lacks a function";
    if (fault)
        return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT, "invalid world options: %s", fault);

    if (options->simd == ASHLAR_SIMD_BEST) {
        out_settings->simd = ashlari_simd_best();
    } else if (!ashlari_simd_is_available(options->simd)) {
        return ashlari_fail(error, ASHLAR_ERROR_UNSUPPORTED,
                            "this machine lacks the chosen SIMD instructions");
    }
    return ASHLAR_OK;
}

ashlar_status ashlar_world_create(const ashlar_world_options *options, ashlar_world **out_world,
                                  ashlar_error *error) {
    if (!out_world) return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT, "out_world is NULL");
    *out_world = NULL;
    ashlar_world_options chosen;
    if (!ASHLARI_READ_SIZED(ashlar_world_options, &chosen, options)) {
        return ashlari_fail(
            error, ASHLAR_ERROR_ARGUMENT,
            "invalid world options: struct_size is wrong, or an unknown field is set");
    }
    ashlar_mesh_options mesh_options;
    if (!ashlari_mesh_read_options(chosen.mesh, &mesh_options)) {
        return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT, "invalid mesh options");
    }
    ashlari_settings settings;
    ASHLARI_TRY(read_settings(&chosen, &settings, error));

    ashlari_heap *heap = NULL;
    const ashlar_status status = ashlari_heap_create(chosen.allocator, chosen.byte_budget, &heap);
    if (status != ASHLAR_OK) return ashlari_report(error, status);
    const ashlar_snapshot *root = ashlari_root_create(heap, &settings);
    ashlar_world *world = root ? ashlari_allocate(heap, sizeof *world) : NULL;
    if (!world) {
        ashlari_release(root);
        ashlari_heap_abandon(heap);
        return ashlari_report(error, ASHLAR_ERROR_MEMORY);
    }
    *world = (ashlar_world){
        .heap = heap, .root = root, .last_version = root->version, .mesh_options = mesh_options};
    *out_world = world;
    return ashlari_report(error, ASHLAR_OK);
}

void ashlar_world_destroy(ashlar_world *world) {
    if (!world) return;
    ashlar_edit_cancel(&world->edit);
    ashlari_wave_clear(&world->wave);
    ashlari_release(world->root);
    ashlari_heap *heap = world->heap;
    ashlari_free(heap, world, sizeof *world);
    ashlari_heap_abandon(heap);
}

ashlar_status ashlar_world_take_snapshot(const ashlar_world *world,
                                         ashlar_snapshot **out_snapshot) {
    if (out_snapshot) *out_snapshot = NULL;
    if (!world || !out_snapshot) return ASHLAR_ERROR_ARGUMENT;
    ashlari_atomic *lock = (ashlari_atomic *)&world->root_lock;
    ashlari_spin_lock(lock);
    const ashlar_snapshot *root = world->root;
    ashlari_retain(root);
    ashlari_spin_unlock(lock);
    *out_snapshot = (ashlar_snapshot *)root;
    return ASHLAR_OK;
}

void ashlari_world_publish(ashlar_world *world, const ashlar_snapshot *root) {
    const ashlar_snapshot *old = world->root;
    ashlari_spin_lock(&world->root_lock);
    world->root = root;
    ashlari_spin_unlock(&world->root_lock);
    ashlari_release(old);
}

ashlar_status ashlar_world_get_metrics(const ashlar_world *world,
                                       ashlar_world_metrics *out_metrics) {
    if (!world || !ASHLARI_CAN_WRITE_SIZED(ashlar_world_metrics, out_metrics))
        return ASHLAR_ERROR_ARGUMENT;
    const ashlar_world_metrics metrics = {
        .jobs_left = ashlari_jobs_left(world),
        .resident_bytes = (uint64_t)ashlari_atomic_load(&world->heap->bytes),
    };
    ashlari_write_sized(out_metrics, &metrics, sizeof metrics);
    return ASHLAR_OK;
}

ashlar_status ashlar_chunk_create(const ashlar_world *world, const ashlar_chunk_content *content,
                                  ashlar_chunk **out_chunk) {
    if (out_chunk) *out_chunk = NULL;
    if (!world || !out_chunk) return ASHLAR_ERROR_ARGUMENT;
    return ashlari_chunk_create(world->heap, content, out_chunk);
}
