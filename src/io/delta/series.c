/* Sharing out the bytes of one capped delta.
 *
 * Materials come first, since cells mean nothing without them. Changes to the chunks that the
 * receiver holds come next, nearest first, and what finds no room is withdrawn. Missing chunks get
 * the rest, and at least a quarter. With light, the sky goes before the chunks each time. */
#include "io/delta/series.h"

#include "base/error.h"
#include "io/delta/backlog.h"
#include "io/delta/encode_overlays.h"

#include <math.h>

/* Smaller changes may still fit after a large one has not. Each try costs an encoding. */
enum { MAX_MISFITS = 8 };

/* One walk that sends chunks. */
typedef struct pass {
    ashlari_message *message;
    ashlari_change_list list;
    ashlari_view base; /* The receiver's content in the region at hand. */
    uint32_t misfits;
    /* The rest is for missing chunks. */
    size_t enough;        /* The pass ends once the message is this large. */
    bool is_overdue;      /* It walks `overdue`, and not `missing`. */
    bool may_transfer;    /* No transfer has this message's one fragment. */
    ashlari_tree missing; /* A copy to look up overdue chunks in, while the series' own changes. */
} pass;

static pass pass_make(ashlari_message *message, uint32_t section) {
    return (pass){.message = message,
                  .list = {&message->encoder, &message->encoder.sections[section], {0}, 0}};
}

static size_t min_size(size_t a, size_t b) {
    return a < b ? a : b;
}

static ashlar_status remove_entries(const pass *job, ashlari_tree *tree, const ashlar_box *chunks) {
    ashlari_heap *heap = job->message->encoder.heap;
    return ashlari_box_is_single(chunks) ? ashlari_tree_set(tree, heap, chunks->min, ASHLARI_ABSENT)
                                         : ashlari_tree_fill(tree, heap, chunks, ASHLARI_ABSENT);
}

static ashlar_status send_materials(ashlari_message *message) {
    ashlari_series *series = message->series;
    const ashlari_material_table *current = series->snapshot->materials;
    if (series->transfer.materials) return ASHLAR_OK;
    ashlari_delta_put_materials(&message->encoder, series->materials, current);
    const size_t room =
        message->cap / 2 - (series->snapshot->settings.has_light ? ASHLARI_SKY_RESERVE : 0);
    if (ashlari_message_materials_size(message) > room) {
        ASHLARI_TRY(ashlari_transfer_materials(message));
        return ashlari_withdraw_all(message);
    }
    ashlari_retain(current);
    ashlari_release(series->materials);
    series->materials = current;
    return ASHLAR_OK;
}

/* Changes. */

static ashlar_status send_change(void *user, const ashlar_box *chunks, ashlari_view view) {
    pass *job = user;
    ashlari_message *message = job->message;
    ashlar_status status = ashlari_message_put_overlays(message, chunks);
    if (status == ASHLAR_OK && !ashlari_delta_views_equal(job->base, view, message->encoder.omit))
        status = ashlari_message_put_change(message, &job->list, chunks, job->base, view);
    if (status == ASHLAR_OK) return remove_entries(job, &message->changed, chunks);
    return status == ASHLARI_STOP && ++job->misfits < MAX_MISFITS ? ASHLAR_OK : status;
}

static ashlar_status on_changed(void *user, const ashlar_box *chunks, ashlari_slot held) {
    pass *job = user;
    job->base = held;
    return ashlari_grid_visit(job->message->walk.grid, chunks, send_change, job);
}

static ashlar_status send_changes(ashlari_message *message) {
    const size_t cap = message->cap;
    const bool is_behind = message->series->missing.top || message->series->missing_sky.top;
    const size_t share = is_behind ? cap - cap / 4 : cap;
    const size_t for_withdrawals =
        ASHLARI_MAX_WITHDRAWAL +
        min_size(message->changed_count * ASHLARI_MAX_BLOCK_WITHDRAWAL, cap / 8);
    message->limit = share - for_withdrawals;
    pass job = pass_make(message, ASHLARI_DELTA_CHUNKS);
    ASHLARI_TRY(ashlari_visit_nearest(&message->walk, &message->changed, on_changed, &job));
    message->limit = share;
    return ashlari_withdraw_changed(message);
}

/* Missing chunks. */

/* A chunk whose game bytes are new, and larger than the cap, is not worth encoding to find out. */
static bool is_too_large(const ashlari_message *message, ashlari_view base, ashlari_view view) {
    const ashlar_omit_flags omit = message->encoder.omit;
    const ashlari_blob *old = ashlari_kept_extra(base, ASHLARI_GAME_BYTES, omit);
    const ashlari_blob *game_bytes = ashlari_kept_extra(view, ASHLARI_GAME_BYTES, omit);
    return game_bytes && game_bytes != old && game_bytes->size > message->cap;
}

static ashlar_status end_turn(const pass *job, const ashlar_box *chunks) {
    return job->is_overdue ? remove_entries(job, &job->message->series->overdue, chunks)
                           : ASHLAR_OK;
}

static ashlar_status send_content(pass *job, const ashlar_box *chunks, ashlari_view view) {
    ashlari_message *message = job->message;
    if (job->base == ASHLARI_UNKNOWN_TILE && view == ASHLARI_UNKNOWN_TILE) return ASHLAR_OK;
    if (message->series->transfer.record && is_too_large(message, job->base, view))
        return ASHLARI_STOP;
    const ashlar_status status =
        ashlari_message_put_change(message, &job->list, chunks, job->base, view);
    /* Anything smaller fits in the next message, whatever has changed by then. */
    if (status != ASHLARI_STOP || !job->may_transfer || message->refused_size <= message->cap / 4)
        return status;
    ASHLARI_TRY(ashlari_transfer_chunk(message, chunks->min, job->base, view));
    ASHLARI_TRY(end_turn(job, chunks));
    job->may_transfer = false;
    return ASHLARI_STOP;
}

static ashlar_status send_load(void *user, const ashlar_box *chunks, ashlari_view view) {
    pass *job = user;
    ashlari_message *message = job->message;
    ashlari_series *series = message->series;
    if (ashlari_message_size(message) >= job->enough) return ASHLARI_STOP;
    if (series->transfer.content && ashlari_box_contains(chunks, series->transfer.chunk))
        return ASHLAR_OK;
    const ashlar_status status = ashlari_message_put_overlays(message, chunks);
    /* Overlays that change faster than they can be sent must not keep the turn for ever. */
    if (status == ASHLARI_STOP) ASHLARI_TRY(end_turn(job, chunks));
    ASHLARI_TRY(status);
    ASHLARI_TRY(send_content(job, chunks, view));
    ASHLARI_TRY(end_turn(job, chunks));
    return remove_entries(job, &series->missing, chunks);
}

static ashlar_status on_missing(void *user, const ashlar_box *chunks, ashlari_slot base) {
    pass *job = user;
    if (base == ASHLARI_ABSENT) return end_turn(job, chunks);
    job->base = base;
    const ashlar_box *window = &job->message->series->window;
    const ashlar_box inside = ashlari_box_intersection(chunks, window);
    if (!ashlari_box_is_empty(&inside))
        ASHLARI_TRY(ashlari_grid_visit(job->message->walk.grid, &inside, send_load, job));
    ashlar_box outside[6];
    const uint32_t count = ashlari_box_subtract(chunks, window, outside);
    for (uint32_t i = 0; i < count; i++)
        ASHLARI_TRY(send_load(job, &outside[i], ASHLARI_UNKNOWN_TILE));
    return ASHLAR_OK;
}

static ashlar_status on_overdue(void *user, const ashlar_box *chunks, ashlari_slot earlier) {
    (void)earlier;
    pass *job = user;
    return ashlari_tree_visit(&job->missing, chunks, on_missing, job);
}

static ashlar_status run_pass(pass *job, bool is_overdue) {
    ashlari_message *message = job->message;
    ashlari_series *series = message->series;
    job->is_overdue = is_overdue;
    if (!is_overdue)
        return ashlari_visit_nearest(&message->walk, &series->missing, on_missing, job);
    if (!series->missing.top) return ASHLAR_OK;
    if (!series->overdue.top) series->overdue = ashlari_tree_copy(&series->missing);
    job->missing = ashlari_tree_copy(&series->missing);
    const ashlar_status status =
        ashlari_visit_nearest(&message->walk, &series->overdue, on_overdue, job);
    ashlari_tree_clear(&job->missing);
    return status;
}

/* The nearest and the overdue chunks each get half of the room. They take turns to go first, and so
 * to start a transfer. */
static ashlar_status send_loads(ashlari_message *message, bool may_transfer) {
    ashlari_series *series = message->series;
    const size_t size = ashlari_message_size(message);
    /* A transfer that goes on keeps half of the room. */
    message->limit = series->transfer.record ? (size + message->cap) / 2 : message->cap;
    pass job = pass_make(message, ASHLARI_DELTA_LOADS);
    job.may_transfer = may_transfer;
    job.enough = (size + message->limit) / 2;
    const bool overdue_goes_first = series->overdue_goes_first;
    series->overdue_goes_first ^= may_transfer;
    ASHLARI_TRY(run_pass(&job, overdue_goes_first));
    if (job.may_transfer != may_transfer) return ASHLAR_OK;
    job.enough = SIZE_MAX;
    return run_pass(&job, !overdue_goes_first);
}

static ashlar_status send_missing(ashlari_message *message) {
    ashlari_series *series = message->series;
    const ashlari_transfer *transfer = &series->transfer;
    const bool was_transferring = transfer->record != NULL;
    if (was_transferring &&
        transfer->record->size - transfer->sent <= message->cap - ashlari_message_size(message))
        ASHLARI_TRY(ashlari_message_put_fragment(message));
    if (series->missing.top && !transfer->materials &&
        series->materials == series->snapshot->materials)
        ASHLARI_TRY(send_loads(message, !was_transferring));
    return transfer->record ? ashlari_message_put_fragment(message) : ASHLAR_OK;
}

/* The message as a whole. */

static ashlar_status stop_at_once(void *user, const ashlar_box *chunks, ashlari_slot slot) {
    (void)user;
    (void)chunks;
    (void)slot;
    return ASHLARI_STOP;
}

static ashlar_status note_progress(ashlari_message *message, uint64_t nearest_sky) {
    ashlari_series *series = message->series;
    if (!series->missing.top) ashlari_tree_clear(&series->overdue);
    ASHLARI_TRY(ashlari_tree_trim(&series->missing, message->encoder.heap));
    ASHLARI_TRY(ashlari_visit_nearest(&message->walk, &series->missing, stop_at_once, NULL));
    series->ready_radius =
        series->missing.top ? (uint32_t)sqrt((double)message->walk.squared_distance) : UINT32_MAX;
    if (series->missing_sky.top && sqrt((double)nearest_sky) < series->ready_radius)
        series->ready_radius = (uint32_t)sqrt((double)nearest_sky);
    if (series->materials != series->snapshot->materials) series->ready_radius = 0;
    return ASHLAR_OK;
}

static ashlar_status finish(ashlari_message *message, ashlari_writer *record) {
    const ashlari_series *previous = message->previous;
    ashlari_series *series = message->series;
    ashlari_delta_encoder *encoder = &message->encoder;
    const ashlari_delta_sides sides = {.overlays = {&previous->overlays, &series->overlays},
                                       .windows = {ashlari_all_chunks(), ashlari_all_chunks()}};
    ASHLARI_TRY(ashlari_delta_put_overlays(encoder, &sides));
    if (!previous->snapshot) {
        ashlari_put_settings(&encoder->sections[ASHLARI_DELTA_SETTINGS],
                             &series->snapshot->settings);
    }
    const ashlar_surface surface = series->snapshot->settings.surface;
    if (!previous->snapshot || previous->snapshot->settings.surface != surface)
        ashlari_put_varint(&encoder->sections[ASHLARI_DELTA_SURFACE], surface);
    ashlari_delta_put_id_range(encoder,
                               previous->snapshot ? previous->snapshot->overlays.own_range : 0,
                               series->snapshot->overlays.own_range);
    /* An empty delta need not be sent, so it takes no place in the sequence. */
    if (ashlari_delta_is_empty(encoder)) return ashlari_delta_finish(encoder, record);
    ashlari_writer *sequence = &encoder->sections[ASHLARI_DELTA_SEQUENCE];
    ashlari_put_varint(sequence, series->count++);
    ashlari_put_bytes(sequence, &series->checksum, sizeof series->checksum);
    ASHLARI_TRY(ashlari_delta_finish(encoder, record));
    ASHLARI_ASSERT(record->bytes.count <= message->cap);
    series->checksum = ashlari_record_checksum(record->bytes.items, record->bytes.count);
    return ASHLAR_OK;
}

static ashlar_status write_message(ashlari_message *message, ashlari_writer *record) {
    ASHLARI_TRY(ashlari_backlog_update(message));
    ASHLARI_TRY(send_materials(message));
    const bool has_light = message->series->snapshot->settings.has_light;
    uint64_t nearest_sky = 0;
    message->limit = message->cap / 2;
    if (has_light) ASHLARI_TRY(ashlari_message_put_sky_changes(message));
    ASHLARI_TRY(send_changes(message));
    if (has_light) ASHLARI_TRY(ashlari_message_put_missing_sky(message, &nearest_sky));
    ASHLARI_TRY(send_missing(message));
    ASHLARI_TRY(note_progress(message, nearest_sky));
    return finish(message, record);
}

static void retain_series(const ashlari_series *series) {
    ashlari_retain(series->snapshot);
    ashlari_retain(series->materials);
    ashlari_retain(series->overlays.by_id.top);
    ashlari_retain(series->overlays.by_chunk.top);
    ashlari_retain(series->missing.top);
    ashlari_retain(series->overdue.top);
    ashlari_retain(series->missing_sky.top);
    ashlari_transfer_retain(&series->transfer);
}

void ashlari_series_clear(ashlari_series *series) {
    ashlari_release(series->snapshot);
    ashlari_release(series->materials);
    ashlari_tree_clear(&series->overlays.by_id);
    ashlari_tree_clear(&series->overlays.by_chunk);
    ashlari_tree_clear(&series->missing);
    ashlari_tree_clear(&series->overdue);
    ashlari_tree_clear(&series->missing_sky);
    ashlari_transfer_clear(&series->transfer);
}

ashlar_status ashlari_series_advance(const ashlari_series *previous,
                                     const ashlar_snapshot *snapshot,
                                     const ashlar_delta_options *options,
                                     ashlari_series *out_series, ashlari_writer *out_record) {
    ashlari_heap *heap = out_record->bytes.heap;
    const ashlari_series nothing = {0};
    if (previous) *out_series = *previous;
    out_series->snapshot = snapshot;
    out_series->window = *options->chunks;
    out_series->omit = options->omit;
    retain_series(out_series);
    if (!previous) out_series->materials = ashlari_materials_create(heap);
    if (!out_series->materials) return ASHLAR_ERROR_MEMORY;

    ashlari_message message = {.previous = previous ? previous : &nothing,
                               .series = out_series,
                               .walk = {.heap = heap, .grid = &snapshot->source},
                               .cap = min_size(options->max_bytes, ASHLARI_MAX_SECTION)};
    for (int axis = 0; axis < 3; axis++) {
        const int32_t middle = (options->chunks->min[axis] + options->chunks->max[axis]) >> 1;
        message.walk.center[axis] = options->center ? options->center[axis] : middle;
    }
    ashlari_delta_encoder_init(&message.encoder, heap, options);
    const ashlar_box windows[2] = {message.previous->window, out_series->window};
    ashlari_sky_writer_init(&message.sky, &message.encoder.sections[ASHLARI_DELTA_SKY],
                            message.previous->snapshot, snapshot, windows);
    ashlari_sky_writer_cap(&message.sky, message.cap / 4);
    const ashlar_status status = write_message(&message, out_record);
    ashlari_sky_writer_clear(&message.sky);
    ashlari_tree_clear(&message.changed);
    ashlari_delta_encoder_clear(&message.encoder);
    return status;
}
