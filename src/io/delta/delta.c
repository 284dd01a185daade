/* Making a delta, section by section. */
#include "io/delta/delta.h"

#include "base/error.h"
#include "base/sized.h"
#include "base/xxh64.h"

/* Below this, zstd seldom saves a byte, and setting it up is most of a small delta's time. */
enum { LEAST_TO_COMPRESS = 128 };

struct ashlar_delta {
    ashlari_writer record;
};

static uint64_t hash_written(const ashlari_writer *scratch) {
    return ashlari_xxh64(scratch->bytes.items, scratch->bytes.count, 0);
}

uint64_t ashlari_delta_hash_material(ashlari_writer *scratch, const ashlar_material *material) {
    scratch->bytes.count = 0;
    ashlari_put_material(scratch, material);
    return hash_written(scratch);
}

uint64_t ashlari_delta_hash_overlay(ashlari_writer *scratch, const ashlar_overlay *overlay) {
    scratch->bytes.count = 0;
    ashlari_put_overlay(scratch, overlay);
    return hash_written(scratch);
}

uint64_t ashlari_delta_hash_backgrounds(ashlari_writer *scratch,
                                        const ashlari_backgrounds *backgrounds) {
    scratch->bytes.count = 0;
    ashlari_put_backgrounds(scratch, backgrounds);
    return hash_written(scratch);
}

static ashlar_status put_settings(ashlari_delta_maker *maker) {
    /* Only a new world has the version of none. */
    if (maker->roots[0]->version != 0) return ASHLAR_OK;
    const ashlari_settings *settings = &maker->roots[1]->settings;
    ashlari_put_bytes(&maker->content, &settings->cell_size, sizeof settings->cell_size);
    ashlari_put_varint(&maker->content, settings->up);
    return ASHLAR_OK;
}

static ashlar_status put_materials(ashlari_delta_maker *maker) {
    const ashlari_material_table *const materials[2] = {maker->roots[0]->materials,
                                                        maker->roots[1]->materials};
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
        const uint64_t base = ashlari_delta_hash_material(&maker->scratch, &sides[0]);
        ashlari_put_varint(&maker->content, id - previous);
        ashlari_put_bytes(&maker->content, &base, sizeof base);
        ashlari_put_material(&maker->content, &sides[1]);
        previous = id;
    }
    return ASHLAR_OK;
}

static ashlar_status put_backgrounds(ashlari_delta_maker *maker) {
    const ashlari_backgrounds *before = &maker->roots[0]->source.backgrounds;
    const ashlari_backgrounds *after = &maker->roots[1]->source.backgrounds;
    if (maker->has_window || ashlari_backgrounds_equal(before, after)) return ASHLAR_OK;
    const uint64_t base = ashlari_delta_hash_backgrounds(&maker->scratch, before);
    ashlari_put_bytes(&maker->content, &base, sizeof base);
    ashlari_put_backgrounds(&maker->content, after);
    return ASHLAR_OK;
}

static ashlar_status put_sections(ashlari_delta_maker *maker, ashlari_compressor *compressor,
                                  ashlari_writer *record) {
    static ashlar_status (*const PUT[ASHLARI_DELTA_ID_RANGE])(ashlari_delta_maker *) = {
        put_settings, put_materials, put_backgrounds, ashlari_delta_put_chunks,
        ashlari_delta_put_overlays};
    ashlari_writer *content = &maker->content;
    ashlari_record_begin(record, ASHLARI_DELTA_FORMAT);
    bool is_empty = true;
    for (uint32_t kind = 0; kind < ASHLARI_DELTA_ID_RANGE; kind++) {
        ASHLARI_TRY(PUT[kind](maker));
        ASHLARI_TRY(maker->scratch.status);
        ASHLARI_TRY(content->status);
        if (content->bytes.count == 0) continue;
        const bool compress = content->bytes.count >= LEAST_TO_COMPRESS;
        ashlari_put_written_section(record, compress ? compressor : NULL, kind, content);
        is_empty = false;
    }
    /* A partial client may start with any delta, so each that is sent carries the range. */
    const uint64_t range = maker->roots[1]->overlays.own_range;
    if (range != 0 && (!is_empty || range != maker->roots[0]->overlays.own_range)) {
        ashlari_put_varint(content, range);
        ashlari_put_written_section(record, NULL, ASHLARI_DELTA_ID_RANGE | ASHLARI_OPTIONAL,
                                    content);
    }
    return ashlari_record_end(record);
}

static ashlar_status encode(const ashlar_snapshot *before, const ashlar_snapshot *after,
                            const ashlar_delta_options *options, ashlari_writer *record) {
    ashlari_heap *heap = record->bytes.heap;
    const ashlar_snapshot nothing = {.materials = before ? NULL : ashlari_materials_create(heap)};
    if (!before && !nothing.materials) return ASHLAR_ERROR_MEMORY;
    const ashlar_box window = options->chunks ? *options->chunks : ashlari_all_chunks();
    ashlari_delta_maker maker = {
        .roots = {before ? before : &nothing, after},
        .windows = {options->chunks_before ? *options->chunks_before : window, window},
        .has_window = options->chunks != NULL,
        .level = options->compression_level,
        .content = ashlari_writer_make(heap),
        .scratch = ashlari_writer_make(heap)};
    if (!before && maker.has_window) maker.windows[0] = ashlari_box_none();
    ashlari_compressor compressor = ashlari_compressor_make(heap, options->compression_level);
    const ashlar_status status = put_sections(&maker, &compressor, record);
    ashlari_compressor_clear(&compressor);
    ashlari_writer_clear(&maker.content);
    ashlari_writer_clear(&maker.scratch);
    ashlari_release(nothing.materials);
    return status;
}

static bool are_valid(const ashlar_delta_options *options) {
    return options->compression_level >= 0 && options->compression_level <= ASHLARI_MAX_LEVEL &&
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
