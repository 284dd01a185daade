/* The public calls on deltas, and encoding one that has no cap. */
#include "base/error.h"
#include "base/sized.h"
#include "io/codec/sky.h"
#include "io/delta/encode_chunks.h"
#include "io/delta/encode_overlays.h"
#include "io/delta/series.h"

struct ashlar_delta {
    ashlari_writer record;
    ashlari_series series; /* All zeros without a cap. */
};

static void put_backgrounds(ashlari_delta_encoder *encoder, const ashlari_delta_sides *sides) {
    const ashlari_backgrounds *before = &sides->roots[0]->source.backgrounds;
    const ashlari_backgrounds *after = &sides->roots[1]->source.backgrounds;
    if (sides->has_window || ashlari_backgrounds_equal(before, after)) return;
    ashlari_writer *out = &encoder->sections[ASHLARI_DELTA_BACKGROUNDS];
    const uint64_t base = ashlari_delta_hash_backgrounds(&encoder->scratch, before);
    ashlari_put_bytes(out, &base, sizeof base);
    ashlari_put_backgrounds(out, after);
}

static ashlar_status put_sky(ashlari_delta_encoder *encoder, const ashlari_delta_sides *sides) {
    const bool is_first = sides->roots[0]->version == 0;
    ashlari_sky_writer sky;
    ashlari_sky_writer_init(&sky, &encoder->sections[ASHLARI_DELTA_SKY],
                            is_first ? NULL : sides->roots[0], sides->roots[1], sides->windows);
    ashlar_status status = ashlari_sky_put_leaving(&sky);
    ashlar_box entering[6];
    const uint32_t count = ashlari_sky_window_difference(&sky, 1, entering);
    for (uint32_t i = 0; i < count && status == ASHLAR_OK; i++)
        status = ashlari_sky_visit_needed(&sky, &entering[i], ashlari_sky_put, &sky);
    if (status == ASHLAR_OK) status = ashlari_sky_visit_changed(&sky, ashlari_sky_put, &sky);
    /* A receiver with another sky height is refused at once, even if it needs no covers. */
    if (is_first && sides->roots[1]->version > 0) ashlari_sky_put_height(&sky);
    ashlari_sky_writer_clear(&sky);
    return status;
}

static ashlar_status put_sections(ashlari_delta_encoder *encoder,
                                  const ashlari_delta_sides *sides) {
    const ashlar_snapshot *before = sides->roots[0];
    const ashlar_snapshot *after = sides->roots[1];
    /* The cell size and the up axis never change, so they are sent only in a delta from nothing or
     * from a new world. */
    if (before->version == 0)
        ashlari_put_settings(&encoder->sections[ASHLARI_DELTA_SETTINGS], &after->settings);
    if (before->version == 0 || before->settings.surface != after->settings.surface)
        ashlari_put_varint(&encoder->sections[ASHLARI_DELTA_SURFACE], after->settings.surface);
    ashlari_delta_put_materials(encoder, before->materials, after->materials);
    put_backgrounds(encoder, sides);
    ASHLARI_TRY(ashlari_delta_put_chunks(encoder, sides));
    ASHLARI_TRY(ashlari_delta_put_overlays(encoder, sides));
    if (after->settings.has_light) ASHLARI_TRY(put_sky(encoder, sides));
    ashlari_delta_put_id_range(encoder, before->overlays.own_range, after->overlays.own_range);
    return ASHLAR_OK;
}

static ashlar_status encode(const ashlar_snapshot *before, const ashlar_snapshot *after,
                            const ashlar_delta_options *options, ashlari_writer *record) {
    ashlari_heap *heap = record->bytes.heap;
    const ashlar_snapshot nothing = {.materials = before ? NULL : ashlari_materials_create(heap)};
    if (!before && !nothing.materials) return ASHLAR_ERROR_MEMORY;
    const ashlar_box window = options->chunks ? *options->chunks : ashlari_all_chunks();
    ashlari_delta_sides sides = {
        .roots = {before ? before : &nothing, after},
        .overlays = {before ? &before->overlays : &nothing.overlays, &after->overlays},
        .windows = {options->chunks_before ? *options->chunks_before : window, window},
        .has_window = options->chunks != NULL};
    if (!before && sides.has_window) sides.windows[0] = ashlari_box_none();
    ashlari_delta_encoder encoder;
    ashlari_delta_encoder_init(&encoder, heap, options);
    ashlar_status status = put_sections(&encoder, &sides);
    if (status == ASHLAR_OK) status = ashlari_delta_finish(&encoder, record);
    ashlari_delta_encoder_clear(&encoder);
    ashlari_release(nothing.materials);
    return status;
}

static const char *find_fault_in_cap(const ashlar_snapshot *before, const ashlar_snapshot *after,
                                     const ashlar_delta_options *options) {
    if (options->max_bytes < ASHLAR_MIN_DELTA_CAP) return "max_bytes is below ASHLAR_MIN_DELTA_CAP";
    if (!options->chunks) return "max_bytes requires chunks";
    if (before || options->chunks_before)
        return "with max_bytes, previous takes the place of before and chunks_before";
    if (options->center && !ashlari_is_chunk(options->center)) return "center is out of range";
    if (!options->previous) return NULL;
    const ashlari_series *previous = &options->previous->series;
    if (!previous->snapshot) return "previous was made without max_bytes";
    if (previous->snapshot->object.heap != after->object.heap)
        return "previous is of another world";
    return previous->omit == options->omit ? NULL : "omit is not what it was for previous";
}

/* NULL if the options are valid. */
static const char *find_fault(const ashlar_snapshot *before, const ashlar_snapshot *after,
                              const ashlar_delta_options *options) {
    if (options->compression_level < 0 ||
        options->compression_level > ASHLARI_MAX_COMPRESSION_LEVEL)
        return "the compression level is not from 0 to 19";
    if ((options->chunks && !ashlari_is_chunk_box(options->chunks)) ||
        (options->chunks_before && !ashlari_is_chunk_box(options->chunks_before)))
        return "a window is out of range, or has min > max";
    if (options->chunks_before && !options->chunks) return "chunks_before requires chunks";
    if (options->omit & ~(uint32_t)ASHLARI_OMIT_ALL) return "omit has an unknown flag";
    if (options->max_bytes) return find_fault_in_cap(before, after, options);
    return options->previous || options->center ? "previous and center require max_bytes" : NULL;
}

static ashlar_delta *allocate_delta(const ashlar_allocator *allocator) {
    ashlari_heap *heap;
    if (ashlari_heap_create(allocator, 0, &heap) != ASHLAR_OK) return NULL;
    ashlar_delta *delta = ashlari_allocate(heap, sizeof *delta);
    if (delta) *delta = (ashlar_delta){.record = ashlari_writer_make(heap)};
    /* From here on the delta's own bytes keep the heap alive. */
    ashlari_heap_abandon(heap);
    return delta;
}

static ashlar_status fill_delta(ashlar_delta *delta, const ashlar_snapshot *before,
                                const ashlar_snapshot *after, const ashlar_delta_options *options) {
    if (!options->max_bytes) return encode(before, after, options, &delta->record);
    ASHLARI_TRY(ashlari_edit_check_size(ashlari_box_volume(options->chunks)));
    return ashlari_series_advance(options->previous ? &options->previous->series : NULL, after,
                                  options, &delta->series, &delta->record);
}

ashlar_status ashlar_delta_create(const ashlar_snapshot *before, const ashlar_snapshot *after,
                                  const ashlar_delta_options *options, ashlar_delta **out_delta,
                                  ashlar_error *error) {
    if (out_delta) *out_delta = NULL;
    if (!after || !out_delta)
        return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT, "after or out_delta is NULL");
    if (before && before->object.heap != after->object.heap)
        return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT, "the snapshots are of two worlds");
    ashlar_delta_options chosen;
    const bool readable = ASHLARI_READ_SIZED(ashlar_delta_options, &chosen, options);
    ASHLARI_TRY(ashlari_check_options(
        "delta", readable ? find_fault(before, after, &chosen) : ASHLARI_SIZE_FAULT, error));
    ashlar_delta *delta = allocate_delta(&after->object.heap->allocator);
    const ashlar_status status =
        delta ? fill_delta(delta, before, after, &chosen) : ASHLAR_ERROR_MEMORY;
    if (status == ASHLAR_OK) {
        ashlari_atomic_exchange(&after->ledger->has_sent_delta, 1);
        *out_delta = delta;
    } else {
        ashlar_delta_destroy(delta);
    }
    if (status != ASHLAR_ERROR_LIMIT) return ashlari_report(error, status);
    return ashlari_fail(error, status, "%s",
                        chosen.max_bytes
                            ? "the window is too large for a capped delta"
                            : "the delta is too large; give it a window and max_bytes");
}

void ashlar_delta_destroy(ashlar_delta *delta) {
    if (!delta) return;
    ashlari_series_clear(&delta->series);
    ashlari_writer_clear(&delta->record);
    ashlari_free(delta->record.bytes.heap, delta, sizeof *delta);
}

ashlar_status ashlar_delta_get_bytes(const ashlar_delta *delta, const void **out_bytes,
                                     size_t *out_size) {
    if (out_bytes) *out_bytes = delta ? delta->record.bytes.items : NULL;
    if (out_size) *out_size = delta && out_bytes ? delta->record.bytes.count : 0;
    return delta && out_bytes && out_size ? ASHLAR_OK : ASHLAR_ERROR_ARGUMENT;
}

ashlar_status ashlar_delta_get_info(const ashlar_delta *delta, ashlar_delta_info *out_info) {
    if (!ASHLARI_CAN_WRITE_SIZED(ashlar_delta_info, out_info)) return ASHLAR_ERROR_ARGUMENT;
    ashlar_delta_info info = {0};
    if (delta) {
        info.ready_radius = delta->series.snapshot ? delta->series.ready_radius : UINT32_MAX;
        info.caught_up = info.ready_radius == UINT32_MAX;
    }
    ashlari_write_sized(out_info, &info, sizeof info);
    return delta ? ASHLAR_OK : ASHLAR_ERROR_ARGUMENT;
}
