/* Encoding a delta, section by section. */
#include "base/error.h"
#include "base/sized.h"
#include "io/delta/encode_chunks.h"
#include "io/delta/encode_overlays.h"

/* Below this, zstd seldom saves a byte, and setting it up is most of a small delta's time. */
enum { MIN_SIZE_TO_COMPRESS = 128 };

struct ashlar_delta {
    ashlari_writer record;
};

static ashlar_status put_settings(ashlari_delta_encoder *encoder) {
    /* Settings never change, so they are sent only in a delta from nothing or from a new world. */
    if (encoder->roots[0]->version != 0) return ASHLAR_OK;
    ashlari_put_settings(&encoder->content, &encoder->roots[1]->settings);
    return ASHLAR_OK;
}

static ashlar_status put_materials(ashlari_delta_encoder *encoder) {
    const ashlari_material_table *const materials[2] = {encoder->roots[0]->materials,
                                                        encoder->roots[1]->materials};
    if (materials[0] == materials[1]) return ASHLAR_OK;
    const uint32_t count =
        materials[0]->count > materials[1]->count ? materials[0]->count : materials[1]->count;
    uint32_t previous = 0;
    for (uint32_t id = 1; id < count; id++) {
        if (!ashlari_is_redefined(materials, (ashlar_material_id)id)) continue;
        ashlar_material sides[2];
        for (int i = 0; i < 2; i++)
            ashlari_materials_get(materials[i], (ashlar_material_id)id, &sides[i]);
        /* NOLINTNEXTLINE(bugprone-suspicious-memory-*,cert-*): its one float is positive. */
        if (memcmp(&sides[0], &sides[1], sizeof sides[0]) == 0) continue;
        const uint64_t base = ashlari_delta_hash_material(&encoder->scratch, &sides[0]);
        ashlari_put_varint(&encoder->content, id - previous);
        ashlari_put_bytes(&encoder->content, &base, sizeof base);
        ashlari_put_material(&encoder->content, &sides[1]);
        previous = id;
    }
    return ASHLAR_OK;
}

static ashlar_status put_backgrounds(ashlari_delta_encoder *encoder) {
    const ashlari_backgrounds *before = &encoder->roots[0]->source.backgrounds;
    const ashlari_backgrounds *after = &encoder->roots[1]->source.backgrounds;
    if (encoder->has_window || ashlari_backgrounds_equal(before, after)) return ASHLAR_OK;
    const uint64_t base = ashlari_delta_hash_backgrounds(&encoder->scratch, before);
    ashlari_put_bytes(&encoder->content, &base, sizeof base);
    ashlari_put_backgrounds(&encoder->content, after);
    return ASHLAR_OK;
}

static ashlar_status put_sections(ashlari_delta_encoder *encoder, ashlari_compressor *compressor,
                                  ashlari_writer *record) {
    static ashlar_status (*const PUT[ASHLARI_DELTA_ID_RANGE])(ashlari_delta_encoder *) = {
        put_settings, put_materials, put_backgrounds, ashlari_delta_put_chunks,
        ashlari_delta_put_overlays};
    ashlari_writer *content = &encoder->content;
    ashlari_record_begin(record, ASHLARI_DELTA_FORMAT);
    bool is_empty = true;
    for (uint32_t kind = 0; kind < ASHLARI_DELTA_ID_RANGE; kind++) {
        ASHLARI_ASSERT(content->bytes.count == 0);
        ASHLARI_TRY(PUT[kind](encoder));
        ASHLARI_TRY(encoder->scratch.status);
        ASHLARI_TRY(content->status);
        if (content->bytes.count == 0) continue;
        const bool compress = content->bytes.count >= MIN_SIZE_TO_COMPRESS;
        ashlari_put_written_section(record, compress ? compressor : NULL, kind, content);
        is_empty = false;
    }
    /* A partial receiver may start with any delta, so every non-empty one carries the range of
     * overlay ids. */
    const uint64_t range = encoder->roots[1]->overlays.own_range;
    if (range != 0 && (!is_empty || range != encoder->roots[0]->overlays.own_range)) {
        ashlari_put_varint(content, range);
        ashlari_put_written_section(record, NULL, ASHLARI_DELTA_ID_RANGE | ASHLARI_OPTIONAL,
                                    content);
    }
    return ashlari_record_end(record);
}

static ashlar_status encode(const ashlar_snapshot *before, const ashlar_snapshot *after,
                            const ashlar_delta_options *options, ashlari_writer *record) {
    ASHLARI_ASSERT(!before || before->object.heap == after->object.heap);
    ashlari_heap *heap = record->bytes.heap;
    const ashlar_snapshot nothing = {.materials = before ? NULL : ashlari_materials_create(heap)};
    if (!before && !nothing.materials) return ASHLAR_ERROR_MEMORY;
    const ashlar_box window = options->chunks ? *options->chunks : ashlari_all_chunks();
    ashlari_delta_encoder encoder = {
        .roots = {before ? before : &nothing, after},
        .windows = {options->chunks_before ? *options->chunks_before : window, window},
        .has_window = options->chunks != NULL,
        .compression_level = options->compression_level,
        .content = ashlari_writer_make(heap),
        .scratch = ashlari_writer_make(heap)};
    if (!before && encoder.has_window) encoder.windows[0] = ashlari_box_none();
    ashlari_compressor compressor = ashlari_compressor_make(heap, options->compression_level);
    const ashlar_status status = put_sections(&encoder, &compressor, record);
    ashlari_compressor_clear(&compressor);
    ashlari_writer_clear(&encoder.content);
    ashlari_writer_clear(&encoder.scratch);
    ashlari_release(nothing.materials);
    return status;
}

static bool are_valid(const ashlar_delta_options *options) {
    return options->compression_level >= 0 &&
           options->compression_level <= ASHLARI_MAX_COMPRESSION_LEVEL &&
           (!options->chunks || ashlari_is_chunk_box(options->chunks)) &&
           (!options->chunks_before ||
            (options->chunks && ashlari_is_chunk_box(options->chunks_before)));
}

static ashlar_delta *allocate_delta(const ashlar_allocator *allocator) {
    ashlari_heap *heap;
    if (ashlari_heap_create(allocator, 0, &heap) != ASHLAR_OK) return NULL;
    ashlar_delta *delta = ashlari_allocate(heap, sizeof *delta);
    if (delta) delta->record = ashlari_writer_make(heap);
    /* From here on the delta's own bytes keep the heap alive. */
    ashlari_heap_abandon(heap);
    return delta;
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
    if (!ASHLARI_READ_SIZED(ashlar_delta_options, &chosen, options) || !are_valid(&chosen)) {
        return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT,
                            "the options have a wrong struct_size, compression level or window");
    }
    ashlar_delta *delta = allocate_delta(&after->object.heap->allocator);
    const ashlar_status status =
        delta ? encode(before, after, &chosen, &delta->record) : ASHLAR_ERROR_MEMORY;
    if (status == ASHLAR_OK) {
        ashlari_atomic_exchange(&after->ledger->has_sent_delta, 1);
        *out_delta = delta;
    } else {
        ashlar_delta_destroy(delta);
    }
    if (status != ASHLAR_ERROR_LIMIT) return ashlari_report(error, status);
    return ashlari_fail(error, status, "the delta is too large; send it a window at a time");
}

void ashlar_delta_destroy(ashlar_delta *delta) {
    if (!delta) return;
    ashlari_writer_clear(&delta->record);
    ashlari_free(delta->record.bytes.heap, delta, sizeof *delta);
}

ashlar_status ashlar_delta_get_bytes(const ashlar_delta *delta, const void **out_bytes,
                                     size_t *out_size) {
    if (out_bytes) *out_bytes = delta ? delta->record.bytes.items : NULL;
    if (out_size) *out_size = delta && out_bytes ? delta->record.bytes.count : 0;
    return delta && out_bytes && out_size ? ASHLAR_OK : ASHLAR_ERROR_ARGUMENT;
}
