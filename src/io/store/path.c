/* The public calls that take a path: opening a store or a world, and saving a snapshot. */
#include "base/error.h"
#include "base/sized.h"
#include "io/codec/state_record.h"
#include "io/store/files.h"
#include "io/store/open.h"
#include "io/store/save.h"
#include "world/state/world.h"

enum {
    EXISTING = ASHLAR_STORE_MUST_EXIST | ASHLAR_STORE_READ_ONLY,
    ALL_FLAGS = EXISTING | ASHLAR_STORE_SKIP_DAMAGED | ASHLAR_STORE_REPLACE,
    SHOWN_PATH =
        96 /* A message shows only this many final bytes of a path, to leave room for the cause. */
};

static ashlar_status read_options(const char *path, const ashlar_store_options *given,
                                  uint32_t allowed, ashlar_store_options *out_options,
                                  ashlar_error *error) {
    const char *fault = NULL;
    if (!path || !*path) {
        fault = "the path is NULL or empty";
    } else if (!ASHLARI_READ_SIZED(ashlar_store_options, out_options, given) ||
               out_options->reserved) {
        fault = ASHLARI_SIZE_FAULT;
    } else if (out_options->flags & ~allowed ||
               (out_options->flags & ASHLAR_STORE_REPLACE && out_options->flags & EXISTING)) {
        fault = "a flag is unknown, or does not go with the others or with this call";
    } else if (out_options->compression_level < 0 ||
               out_options->compression_level > ASHLARI_MAX_COMPRESSION_LEVEL) {
        fault = "the compression level is not from 0 to 19";
    }
    return ashlari_check_options("store", fault, error);
}

static ashlar_status return_with_path(const char *path, ashlar_status status, ashlar_error *cause,
                                      ashlar_error *error) {
    const size_t length = strlen(path);
    const char *shown = path + (length > SHOWN_PATH ? length - SHOWN_PATH : 0);
    while ((*shown & 0xC0) == 0x80) shown++; /* To the start of a UTF-8 character. */
    (void)ashlari_store_add_context(cause, status, "%s%s", shown == path ? "" : "...", shown);
    return ashlari_store_return(status, cause, error);
}

static ashlar_status open_at(const char *path, ashlar_world *world, ashlari_heap *world_heap,
                             const ashlar_store_options *options, ashlar_store **out_store,
                             ashlar_error *error) {
    ashlari_heap *heap = NULL;
    ASHLARI_TRY(ashlari_store_report(error, ashlari_heap_create(&world_heap->allocator, 0, &heap)));
    ashlari_folder *folder = NULL;
    const ashlar_status status =
        ashlari_folder_open(heap, path, !(options->flags & EXISTING), &folder, error);
    ashlari_heap_abandon(heap);
    ASHLARI_TRY(status);
    return ashlari_store_open(folder, world, world_heap, options, out_store, error);
}

ashlar_status ashlar_store_open(ashlar_world *world, const char *path,
                                const ashlar_store_options *options, ashlar_store **out_store,
                                ashlar_error *error) {
    if (out_store) *out_store = NULL;
    if (!world || !out_store)
        return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT, "world or out_store is NULL");
    if (ashlari_world_check_writable(world) != ASHLAR_OK)
        return ashlari_fail(error, ASHLAR_ERROR_STATE, "an edit is open");
    ashlar_store_options chosen = {0};
    ASHLARI_TRY(read_options(path, options, ALL_FLAGS, &chosen, error));
    ashlar_error cause = {0};
    return return_with_path(path, open_at(path, world, world->heap, &chosen, out_store, &cause),
                            &cause, error);
}

ashlar_status ashlar_snapshot_save(const ashlar_snapshot *snapshot, const char *path,
                                   const ashlar_store_options *options, ashlar_error *error) {
    if (!snapshot) return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT, "the snapshot is NULL");
    ashlar_store_options chosen = {0};
    ASHLARI_TRY(read_options(path, options, ASHLAR_STORE_REPLACE, &chosen, error));
    ashlar_error cause = {0};
    ashlar_store *store = NULL;
    ashlar_status status = open_at(path, NULL, snapshot->object.heap, &chosen, &store, &cause);
    if (status == ASHLAR_OK) status = ashlari_store_save(store, snapshot, NULL, NULL, &cause);
    ashlar_store_close(store);
    return return_with_path(path, status, &cause, error);
}

static ashlar_status read_saved_settings(ashlari_folder *folder, ashlari_heap *heap,
                                         ashlari_settings *out_settings, ashlar_error *error) {
    ashlari_compressor compressor = ashlari_compressor_make(heap, 0);
    ashlari_manifest manifest;
    ashlar_status status = ashlari_store_read_manifest(folder, &compressor, &manifest, error);
    const ashlari_blob *state = manifest.state;
    if (status == ASHLAR_OK) {
        status = state ? ashlari_codec_peek_settings(state->bytes, (size_t)state->size,
                                                     out_settings, error)
                       : ashlari_fail(error, ASHLAR_ERROR_NOT_FOUND, "there is no saved world");
    }
    ashlari_manifest_clear(&manifest);
    ashlari_compressor_clear(&compressor);
    return status;
}

/* Creates a world with the cell size and up axis of the one saved at `path`. */
static ashlar_status create_matching_world(const char *path, ashlar_world_options *options,
                                           ashlar_world **out_world, ashlar_error *error) {
    ashlari_heap *heap = NULL;
    ASHLARI_TRY(ashlari_store_report(error, ashlari_heap_create(options->allocator, 0, &heap)));
    ashlari_folder *folder = NULL;
    ashlari_settings saved = {0};
    ashlar_status status = ashlari_folder_open(heap, path, false, &folder, error);
    if (status == ASHLAR_OK) {
        status = read_saved_settings(folder, heap, &saved, error);
        folder->calls->release(folder);
    }
    ashlari_heap_abandon(heap);
    ASHLARI_TRY(status);
    options->struct_size = sizeof *options;
    options->cell_size = saved.cell_size;
    options->up = saved.up;
    return ashlar_world_create(options, out_world, error);
}

ashlar_status ashlar_world_open(const char *path, const ashlar_world_options *world_options,
                                const ashlar_store_options *options, ashlar_world **out_world,
                                ashlar_store **out_store, ashlar_error *error) {
    if (out_store) *out_store = NULL;
    if (!out_world) return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT, "out_world is NULL");
    *out_world = NULL;
    ashlar_world_options settings;
    if (!ASHLARI_READ_SIZED(ashlar_world_options, &settings, world_options))
        return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT,
                            "the world options' struct_size is wrong");
    if (settings.stream && !out_store)
        return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT, "a world that streams needs out_store");
    ashlar_store_options chosen = {0};
    ASHLARI_TRY(read_options(path, options, EXISTING | ASHLAR_STORE_SKIP_DAMAGED, &chosen, error));
    chosen.flags |= out_store ? ASHLAR_STORE_MUST_EXIST : ASHLAR_STORE_READ_ONLY;

    ashlar_error cause = {0};
    ashlar_world *world = NULL;
    ashlar_store *store = NULL;
    ashlar_status status = create_matching_world(path, &settings, &world, &cause);
    if (status == ASHLAR_OK) status = open_at(path, world, world->heap, &chosen, &store, &cause);
    if (status == ASHLAR_OK) {
        *out_world = world;
    } else {
        ashlar_world_destroy(world);
    }
    if (out_store) {
        *out_store = store;
    } else {
        ashlar_store_close(store);
    }
    return return_with_path(path, status, &cause, error);
}
