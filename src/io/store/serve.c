/* Using a store to answer the load and save requests of a streaming world. */
#include "base/error.h"
#include "base/sized.h"
#include "io/store/save.h"
#include "world/jobs/update.h"
#include "world/state/world.h"
#include "world/stream.h"

static ashlar_status check_world(const ashlar_store *store, const ashlar_world *world,
                                 ashlar_error *error) {
    if (!store || !world)
        return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT, "store or world is NULL");
    if (world->heap != ashlari_store_world_heap(store))
        return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT, "the store is another world's");
    if (ashlari_world_check_writable(world) == ASHLAR_OK) return ASHLAR_OK;
    return ashlari_fail(error, ASHLAR_ERROR_STATE, "an edit is open");
}

static ashlar_status list_if_edited(void *edited, void *record) {
    const ashlari_resident *resident = record;
    return resident->edited ? ashlari_array_push(edited, resident->entry.chunk) : ASHLAR_OK;
}

static ashlar_status flush(ashlar_store *store, ashlar_world *world,
                           const ashlar_save_options *options, ashlar_error *error) {
    if (!world->stream) return ashlari_store_save(store, world->root, NULL, options, error);
    ashlari_edited edited = {ashlari_array_make(store->heap, 3 * sizeof(int32_t)),
                             world->stream->last_unload > store->flushed_version};
    ashlar_status status =
        ashlari_store_report(error, ashlari_table_visit(&world->stream->residents, NULL,
                                                        list_if_edited, &edited.chunks));
    if (status == ASHLAR_OK)
        status = ashlari_store_save(store, world->root, &edited, options, error);
    ashlari_array_clear(&edited.chunks);
    ASHLARI_TRY(status);
    store->flushed_version = world->root->version;
    return ashlari_store_report(error, ashlar_world_confirm_saved(world, world->root));
}

ashlar_status ashlar_store_flush(ashlar_store *store, ashlar_world *world,
                                 const ashlar_save_options *options, ashlar_error *error) {
    ASHLARI_TRY(check_world(store, world, error));
    ashlar_error cause = {0};
    return ashlari_store_return(flush(store, world, options, &cause), &cause, error);
}

typedef struct serve_context {
    ashlar_store *store;
    ashlar_world *world;
    ashlar_serve_options options;
    ashlari_deadline deadline;
    bool over_budget; /* The budget of loads or time is used up. */
    uint32_t loads;
    uint32_t answered;
    ashlar_status save_status; /* After one failure, the call tries no more saves. */
    ashlar_error first_failure;
} serve_context;

static void keep_first_failure(serve_context *context, const ashlar_error *failure) {
    if (context->first_failure.status == ASHLAR_OK) context->first_failure = *failure;
}

/* Gives a chunk, or the length of a run of air, or neither for one chunk of air. */
static ashlar_status fetch(const serve_context *context, const int32_t chunk[3],
                           ashlar_chunk **out_chunk, uint32_t *out_air, ashlar_error *error) {
    /* A deleted chunk stays in the store until the next save, but must be generated again. */
    const ashlar_snapshot *root = context->world->root;
    if (!root->deleted.top || ashlari_tree_get(&root->deleted, chunk) == ASHLARI_ABSENT ||
        ashlari_chunk_set_contains(&root->saved, chunk))
        ASHLARI_TRY(ashlar_store_load_chunk(context->store, chunk, out_chunk, error));
    if (*out_chunk) return ASHLAR_OK;
    if (!context->options.generate) {
        *out_air = root->settings.has_light ? UINT32_MAX : 0;
        return ASHLAR_OK;
    }
    if (context->options.count_air)
        *out_air = context->options.count_air(context->options.user, context->world, chunk);
    if (*out_air > 0) return ASHLAR_OK;
    const ashlar_status status =
        context->options.generate(context->options.user, context->world, chunk, out_chunk);
    if (status == ASHLAR_OK) return status;
    return ashlari_fail(error, status, "cannot generate chunk (%ld, %ld, %ld): %s", (long)chunk[0],
                        (long)chunk[1], (long)chunk[2], ashlar_status_describe(status));
}

static void answer_load(serve_context *context, const ashlar_request *request) {
    ASHLARI_ASSERT(request->kind == ASHLAR_REQUEST_LOAD);
    ashlar_chunk *content = NULL;
    ashlar_error error;
    context->loads++;
    uint32_t air = 0;
    if (fetch(context, request->chunk, &content, &air, &error) == ASHLAR_OK) {
        /* Where memory is too short for a run, one chunk of it still does. */
        if (air == 0 ||
            ashlar_world_complete_with_air(context->world, request->id, air, NULL) != ASHLAR_OK)
            (void)ashlar_world_complete_request(context->world, request->id, content, NULL);
        context->answered++;
    } else {
        (void)ashlar_world_fail_request(context->world, request->id);
        keep_first_failure(context, &error);
    }
    ashlari_release(content);
}

static void answer_save(serve_context *context, const ashlar_request *request) {
    if (context->save_status == ASHLAR_OK) {
        ashlar_error error;
        context->save_status =
            ashlar_store_flush(context->store, context->world, context->options.save, &error);
        if (context->save_status != ASHLAR_ERROR_BUSY) keep_first_failure(context, &error);
    }
    if (context->save_status == ASHLAR_OK) {
        (void)ashlar_world_complete_request(context->world, request->id, NULL, NULL);
        context->answered++;
    } else if (context->save_status == ASHLAR_ERROR_BUSY) {
        /* Another thread's save is running, which is no failure. */
        (void)ashlar_world_cancel_request(context->world, request->id);
    } else {
        (void)ashlar_world_fail_request(context->world, request->id);
    }
}

static bool is_over_budget(const serve_context *context) {
    const ashlar_serve_options *options = &context->options;
    return (options->max_loads > 0 && context->loads >= options->max_loads) ||
           ashlari_deadline_has_passed(&context->deadline);
}

static void answer_requests(serve_context *context) {
    ashlar_error error;
    for (; !context->over_budget; context->over_budget = is_over_budget(context)) {
        ashlar_request request;
        if (ashlari_report(&error, ashlar_world_take_request(context->world, &request)) !=
            ASHLAR_OK)
            keep_first_failure(context, &error);
        if (request.kind == ASHLAR_REQUEST_NONE) return;
        (request.kind == ASHLAR_REQUEST_LOAD ? answer_load : answer_save)(context, &request);
        ashlari_release(request.content);
    }
}

static void answer_until_loaded(serve_context *context) {
    uint32_t answered;
    do {
        ashlar_error error;
        answered = context->answered;
        if (ashlari_report(&error, ashlar_world_stream(context->world)) != ASHLAR_OK)
            keep_first_failure(context, &error);
        answer_requests(context);
    } while ((context->answered != answered || ashlari_stream_backlog(context->world) > 0) &&
             !context->over_budget && context->first_failure.status == ASHLAR_OK);
}

static void serve(serve_context *context) {
    ASHLARI_ASSERT(context->world->stream);
    context->deadline =
        ashlari_deadline_in(&context->world->derive.clock, context->options.max_seconds);
    const bool until_loaded = context->options.flags & ASHLAR_SERVE_UNTIL_LOADED;
    (until_loaded ? answer_until_loaded : answer_requests)(context);
}

ashlar_status ashlar_store_serve(ashlar_store *store, ashlar_world *world,
                                 const ashlar_serve_options *options, uint32_t *out_answered,
                                 ashlar_error *error) {
    if (out_answered) *out_answered = 0;
    ASHLARI_TRY(check_world(store, world, error));
    if (!world->stream) return ashlari_fail(error, ASHLAR_ERROR_STATE, "the world does not stream");
    serve_context context = {.store = store, .world = world};
    if (!ASHLARI_READ_SIZED(ashlar_serve_options, &context.options, options) ||
        context.options.reserved || context.options.reserved_pointer ||
        context.options.reserved_pointer_2)
        return ashlari_check_options("serve", ASHLARI_SIZE_FAULT, error);
    if (context.options.flags & ~(uint32_t)ASHLAR_SERVE_UNTIL_LOADED)
        return ashlari_check_options("serve", "flags has an unknown bit", error);
    if (!ashlari_is_time_budget(&world->derive.clock, context.options.max_seconds))
        return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT,
                            "max_seconds is negative or not finite, or the world has no clock");
    ASHLARI_TRY(
        ashlari_store_read_save_options(context.options.save, &(ashlar_save_options){0}, error));
    serve(&context);
    if (out_answered) *out_answered = context.answered;
    return ashlari_store_return(context.first_failure.status, &context.first_failure, error);
}
