/* Creating and destroying a world. */
#include "world/create.h"

#include "base/error.h"
#include "base/sized.h"
#include "collide/collider/collider.h"
#include "mesh/buffers/mesh.h"
#include "world/derive/table.h"
#include "world/history/history.h"
#include "world/jobs/batch.h"
#include "world/jobs/schedule.h"
#include "world/state/world.h"
#include "world/stream.h"

#include <ashlar/light.h>

static ashlar_surface surface_drawn_by(ashlar_mesher mesher) {
    if (mesher == ASHLAR_MESHER_MARCHING_CUBES) return ASHLAR_SURFACE_MARCHING_CUBES;
    return mesher == ASHLAR_MESHER_DUAL_CONTOURING ? ASHLAR_SURFACE_DUAL_CONTOURING
                                                   : ASHLAR_SURFACE_CELLS;
}

static ashlar_status read_settings(const ashlar_world_options *options, ashlar_mesher mesher,
                                   ashlari_settings *out_settings, ashlar_error *error) {
    *out_settings = (ashlari_settings){
        .cell_size = options->cell_size == 0 ? 1 : options->cell_size,
        .up = options->up,
        .simd = options->simd,
        .streams = options->stream != NULL,
        .surface = (uint8_t)(options->surface ? options->surface : surface_drawn_by(mesher))};
    const ashlar_allocator *allocator = options->allocator;
    const char *fault = NULL;
    if (options->up > ASHLAR_UP_Z) fault = "up is not an ASHLAR_UP value";
    if (!ashlari_is_cell_size(out_settings->cell_size))
        fault = "cell_size is not from 2^-20 to 2^20";
    if (options->simd > ASHLAR_SIMD_AVX2) fault = "simd is not an ASHLAR_SIMD value";
    if (options->bundle_policy > ASHLAR_POLICY_STRICT)
        fault = "bundle_policy is not an ASHLAR_POLICY value";
    if (options->surface > ASHLAR_SURFACE_DUAL_CONTOURING)
        fault = "surface is not an ASHLAR_SURFACE value";
    if (options->reserved != 0 || options->reserved_word != 0 || options->reserved_pointer ||
        options->reserved_pointer_2)
        fault = "a reserved field is not zero";
    if (allocator && (!allocator->allocate || !allocator->deallocate))
        fault = "the allocator lacks a function";
    ASHLARI_TRY(ashlari_check_options("world", fault, error));

    if (options->simd == ASHLAR_SIMD_BEST) {
        out_settings->simd = ashlari_simd_best();
    } else if (!ashlari_simd_is_available(options->simd)) {
        return ashlari_fail(error, ASHLAR_ERROR_UNSUPPORTED,
                            "this machine lacks the chosen SIMD instructions");
    }
    return ASHLAR_OK;
}

static ashlar_status read_derive_options(const ashlar_world_options *options,
                                         const ashlari_descriptor_table *table,
                                         ashlari_derive_options *out_derive, ashlar_error *error) {
    *out_derive = (ashlari_derive_options){
        .artifacts = options->artifacts & ~(uint32_t)ASHLAR_ARTIFACT_NONE, .table = table};
    if (options->artifacts == 0)
        out_derive->artifacts = ASHLAR_ARTIFACT_MESH | ASHLAR_ARTIFACT_NAVIGATION;
    if (options->light) {
        out_derive->artifacts |= ASHLAR_ARTIFACT_LIGHT;
    } else if (options->artifacts & ASHLAR_ARTIFACT_LIGHT &&
               table->of[ASHLARI_LIGHT_ARTIFACT] == &ashlari_light_descriptor) {
        return ashlari_check_options(
            "world", "ASHLAR_ARTIFACT_LIGHT needs `light`, for the height of the sky", error);
    }
    if (!ashlari_artifacts_are_valid(table, out_derive->artifacts))
        return ashlari_check_options("world", "artifacts has an unknown bit", error);
    if (options->clock && !options->clock->now)
        return ashlari_check_options("world", "the clock lacks its function", error);
    if (options->clock) out_derive->clock = *options->clock;
    const char *fault = ashlari_mesh_read_options(options->mesh, &out_derive->mesh);
    ASHLARI_TRY(ashlari_check_options("mesh", fault, error));
    fault = ashlari_collider_read_options(options->collider, &out_derive->collider);
    ASHLARI_TRY(ashlari_check_options("collider", fault, error));
    out_derive->mesh.struct_size = sizeof out_derive->mesh;
    if (options->light) ashlari_mesh_use_world_light(&out_derive->mesh);
    out_derive->collider.struct_size = sizeof out_derive->collider;
    ashlari_derive_resolve(out_derive);
    return ASHLAR_OK;
}

/* Returns what is wrong with the options, or NULL. */
static const char *read_sky(const ashlar_light_options *options, ashlari_settings *settings) {
    if (!options) return NULL;
    ashlar_light_options chosen;
    if (!ASHLARI_READ_SIZED(ashlar_light_options, &chosen, options)) return ASHLARI_SIZE_FAULT;
    if (chosen.sky_height == 0)
        return "sky_height is 0: set it above all that casts a shadow, or to 16 if that ends at 0";
    if (chosen.sky_height % ASHLAR_CHUNK_SIZE != 0) return "sky_height is not a multiple of 16";
    if (chosen.sky_height < -ASHLAR_CELL_LIMIT || chosen.sky_height > ASHLAR_CELL_LIMIT)
        return "sky_height is beyond ASHLAR_CELL_LIMIT";
    settings->has_light = true;
    settings->sky_height = chosen.sky_height;
    return NULL;
}

/* Takes over the creator's share of `heap`. `stream` may be NULL. */
static ashlar_world *make_world(ashlari_heap *heap, const ashlari_settings *settings,
                                const ashlari_derive_options *derive,
                                const ashlar_stream_options *stream) {
    ashlar_world *world = ashlari_allocate_zeroed(heap, sizeof *world);
    if (!world) {
        ashlari_heap_abandon(heap);
        return NULL;
    }
    world->heap = heap;
    world->last_version = ASHLARI_FIRST_VERSION;
    world->derive = *derive;
    world->interests = ashlari_interests_make(heap, derive);
    ashlar_snapshot *root = ashlari_root_create(heap, settings);
    ashlari_world_publish(world, root);
    world->ledger = root ? root->ledger : NULL;
    world->stream = stream ? ashlari_stream_create(heap, stream, derive->mesh.span) : NULL;
    if (root && (!stream || (world->stream &&
                             ashlari_history_start(&world->stream->history, root) == ASHLAR_OK)))
        return world;
    ashlar_world_destroy(world);
    return NULL;
}

ashlar_status ashlari_world_create(const ashlar_world_options *options,
                                   const ashlari_descriptor_table *table, ashlar_world **out_world,
                                   ashlar_error *error) {
    if (!out_world) return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT, "out_world is NULL");
    *out_world = NULL;
    ashlar_world_options chosen;
    if (!ASHLARI_READ_SIZED(ashlar_world_options, &chosen, options))
        return ashlari_check_options("world", ASHLARI_SIZE_FAULT, error);
    ashlari_derive_options derive;
    ASHLARI_TRY(read_derive_options(&chosen, table, &derive, error));
    ashlar_stream_options stream;
    ASHLARI_TRY(ashlari_check_options(
        "stream", ashlari_stream_read_options(chosen.stream, &derive.clock, &stream), error));
    ashlari_settings settings;
    ASHLARI_TRY(read_settings(&chosen, derive.mesh.mesher, &settings, error));
    ASHLARI_TRY(ashlari_check_options("light", read_sky(chosen.light, &settings), error));

    ashlari_heap *heap = NULL;
    const ashlar_status status = ashlari_heap_create(chosen.allocator, chosen.byte_budget, &heap);
    if (status != ASHLAR_OK) return ashlari_report(error, status);
    ashlar_world *world = make_world(heap, &settings, &derive, chosen.stream ? &stream : NULL);
    if (!world) return ashlari_report(error, ASHLAR_ERROR_MEMORY);

    world->surface_is_fixed = chosen.surface != ASHLAR_SURFACE_DEFAULT;
    world->was_given_mesher = chosen.mesh != NULL;
    ashlari_schedule_init(world, chosen.bundle_policy == ASHLAR_POLICY_STRICT);
    *out_world = world;
    return ashlari_report(error, ASHLAR_OK);
}

ashlar_status ashlar_world_create(const ashlar_world_options *options, ashlar_world **out_world,
                                  ashlar_error *error) {
    return ashlari_world_create(options, &ashlari_standard_descriptors, out_world, error);
}

void ashlar_world_destroy(ashlar_world *world) {
    if (!world) return;
    ashlar_edit_cancel(world->edits.open);
    ashlari_batches_destroy(world);
    ashlari_stream_destroy(world->stream);
    ashlari_interests_clear(&world->interests);
    ashlari_world_publish(world, NULL);
    ashlari_heap *heap = world->heap;
    ashlari_free(heap, world, sizeof *world);
    ashlari_heap_abandon(heap);
}

ashlar_status ashlar_chunk_create(const ashlar_world *world, const ashlar_chunk_content *content,
                                  ashlar_chunk **out_chunk) {
    if (out_chunk) *out_chunk = NULL;
    if (!world || !content || !out_chunk) return ASHLAR_ERROR_ARGUMENT;
    return ashlari_chunk_create(world->heap, content, out_chunk);
}
