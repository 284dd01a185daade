/* The store as the host of a world that streams. */
#include "base/error.h"
#include "base/sized.h"
#include "io/store/store.h"
#include "world/jobs/update.h"
#include "world/state/world.h"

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
        ashlari_store_note(error, ashlari_table_visit(&world->stream->residents, NULL,
                                                      list_if_edited, &edited.chunks));
    if (status == ASHLAR_OK)
        status = ashlari_store_save(store, world->root, &edited, options, error);
    ashlari_array_clear(&edited.chunks);
    ASHLARI_TRY(status);
    store->flushed_version = world->root->version;
    return ashlari_store_note(error, ashlar_world_confirm_saved(world, world->root));
}

ashlar_status ashlar_store_flush(ashlar_store *store, ashlar_world *world,
                                 const ashlar_save_options *options, ashlar_error *error) {
    ASHLARI_TRY(check_world(store, world, error));
    ashlar_error cause = {0};
    return ashlari_store_conclude(flush(store, world, options, &cause), &cause, error);
}

typedef struct service {
    ashlar_store *store;
    ashlar_world *world;
    ashlar_serve_options options;
    double deadline;
    bool spent; /* The loads or the time that the options allow. */
    uint32_t loads;
    uint32_t answered;
    ashlar_status save_status; /* One failed save is enough for a call. */
    ashlar_error first_failure;
} service;

static void note_failure(service *serving, const ashlar_error *failure) {
    if (serving->first_failure.status == ASHLAR_OK) serving->first_failure = *failure;
}

static ashlar_status fetch(const service *serving, const int32_t chunk[3], ashlar_chunk **out_chunk,
                           ashlar_error *error) {
    /* A deleted chunk stays in the store until the next save, but is the generator's again. */
    const ashlar_snapshot *root = serving->world->root;
    if (!root->deleted.top || ashlari_tree_get(&root->deleted, chunk) == ASHLARI_ABSENT ||
        ashlari_chunk_set_contains(&root->saved, chunk))
        ASHLARI_TRY(ashlar_store_load_chunk(serving->store, chunk, out_chunk, error));
    if (*out_chunk || !serving->options.generate) return ASHLAR_OK;
    const ashlar_status status =
        serving->options.generate(serving->options.user, serving->world, chunk, out_chunk);
    if (status == ASHLAR_OK) return status;
    return ashlari_fail(error, status, "cannot generate chunk (%ld, %ld, %ld): %s", (long)chunk[0],
                        (long)chunk[1], (long)chunk[2], ashlar_status_describe(status));
}

static void answer_load(service *serving, const ashlar_request *request) {
    ashlar_chunk *content = NULL;
    ashlar_error error;
    serving->loads++;
    if (fetch(serving, request->chunk, &content, &error) == ASHLAR_OK) {
        (void)ashlar_world_complete_request(serving->world, request->id, content, NULL);
        serving->answered++;
    } else {
        (void)ashlar_world_fail_request(serving->world, request->id);
        note_failure(serving, &error);
    }
    ashlari_release(content);
}

static void answer_save(service *serving, const ashlar_request *request) {
    if (serving->save_status == ASHLAR_OK) {
        ashlar_error error;
        serving->save_status =
            ashlar_store_flush(serving->store, serving->world, serving->options.save, &error);
        if (serving->save_status != ASHLAR_ERROR_BUSY) note_failure(serving, &error);
    }
    if (serving->save_status == ASHLAR_OK) {
        (void)ashlar_world_complete_request(serving->world, request->id, NULL, NULL);
        serving->answered++;
    } else if (serving->save_status == ASHLAR_ERROR_BUSY) {
        /* Another thread's save is running, which is no failure. */
        (void)ashlar_world_cancel_request(serving->world, request->id);
    } else {
        (void)ashlar_world_fail_request(serving->world, request->id);
    }
}

static bool is_spent(const service *serving) {
    const ashlar_serve_options *options = &serving->options;
    return (options->max_loads > 0 && serving->loads >= options->max_loads) ||
           (options->max_seconds > 0 &&
            ashlari_clock_read(&serving->world->derive.clock) >= serving->deadline);
}

static void answer_requests(service *serving) {
    ashlar_error error;
    for (; !serving->spent; serving->spent = is_spent(serving)) {
        ashlar_request request;
        if (ashlari_report(&error, ashlar_world_take_request(serving->world, &request)) !=
            ASHLAR_OK)
            note_failure(serving, &error);
        if (request.kind == ASHLAR_REQUEST_NONE) return;
        (request.kind == ASHLAR_REQUEST_LOAD ? answer_load : answer_save)(serving, &request);
        ashlari_release(request.content);
    }
}

static void answer_until_loaded(service *serving) {
    uint32_t answered;
    do {
        ashlar_error error;
        answered = serving->answered;
        if (ashlari_report(&error, ashlar_world_stream(serving->world)) != ASHLAR_OK)
            note_failure(serving, &error);
        answer_requests(serving);
    } while (serving->answered != answered && !serving->spent &&
             serving->first_failure.status == ASHLAR_OK);
}

static void serve(service *serving) {
    if (serving->options.max_seconds > 0)
        serving->deadline =
            ashlari_clock_read(&serving->world->derive.clock) + serving->options.max_seconds;
    const bool until_loaded = serving->options.flags & ASHLAR_SERVE_UNTIL_LOADED;
    (until_loaded ? answer_until_loaded : answer_requests)(serving);
}

ashlar_status ashlar_store_serve(ashlar_store *store, ashlar_world *world,
                                 const ashlar_serve_options *options, uint32_t *out_answered,
                                 ashlar_error *error) {
    if (out_answered) *out_answered = 0;
    ASHLARI_TRY(check_world(store, world, error));
    if (!world->stream) return ashlari_fail(error, ASHLAR_ERROR_STATE, "the world does not stream");
    service serving = {.store = store, .world = world};
    if (!ASHLARI_READ_SIZED(ashlar_serve_options, &serving.options, options) ||
        serving.options.reserved || serving.options.reserved_pointer)
        return ashlari_check_options("serve", ASHLARI_SIZE_FAULT, error);
    if (serving.options.flags & ~(uint32_t)ASHLAR_SERVE_UNTIL_LOADED)
        return ashlari_check_options("serve", "flags has an unknown bit", error);
    if (!ashlari_is_time_budget(world, serving.options.max_seconds))
        return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT,
                            "max_seconds is negative or not finite, or the world has no clock");
    ASHLARI_TRY(
        ashlari_store_read_save_options(serving.options.save, &(ashlar_save_options){0}, error));
    serve(&serving);
    if (out_answered) *out_answered = serving.answered;
    return ashlari_store_conclude(serving.first_failure.status, &serving.first_failure, error);
}
