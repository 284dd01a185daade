/* The small sections of a delta, its envelope, and what lies in its window. */
#include "io/delta/encoder.h"

#include "base/error.h"

/* Below this, zstd seldom saves a byte, and setting it up is most of a small delta's time. */
enum { MIN_SIZE_TO_COMPRESS = 128 };

void ashlari_delta_encoder_init(ashlari_delta_encoder *encoder, ashlari_heap *heap,
                                const ashlar_delta_options *options) {
    encoder->heap = heap;
    encoder->omit = options->omit;
    encoder->compressor = ashlari_compressor_make(heap, options->compression_level);
    encoder->codec = NULL;
    encoder->has_extended_materials = false;
    for (int kind = 0; kind < ASHLARI_DELTA_SECTIONS; kind++)
        encoder->sections[kind] = ashlari_writer_make(heap);
    encoder->scratch = ashlari_writer_make(heap);
}

void ashlari_delta_encoder_clear(ashlari_delta_encoder *encoder) {
    ashlari_compressor_clear(&encoder->compressor);
    ashlar_codec_destroy(encoder->codec);
    for (int kind = 0; kind < ASHLARI_DELTA_SECTIONS; kind++)
        ashlari_writer_clear(&encoder->sections[kind]);
    ashlari_writer_clear(&encoder->scratch);
}

bool ashlari_delta_is_empty(const ashlari_delta_encoder *encoder) {
    for (int kind = 0; kind < ASHLARI_DELTA_SECTIONS; kind++) {
        if (encoder->sections[kind].bytes.count > 0) return false;
    }
    return true;
}

void ashlari_delta_put_materials(ashlari_delta_encoder *encoder,
                                 const ashlari_material_table *before,
                                 const ashlari_material_table *after) {
    if (before == after) return;
    const ashlari_material_table *const materials[2] = {before, after};
    ashlari_writer *out = &encoder->sections[ASHLARI_DELTA_MATERIALS];
    const uint32_t count = before->count > after->count ? before->count : after->count;
    uint32_t previous = 0;
    for (uint32_t id = 1; id < count; id++) {
        if (!ashlari_is_redefined(materials, (ashlar_material_id)id)) continue;
        ashlar_material sides[2];
        for (int i = 0; i < 2; i++)
            ashlari_materials_get(materials[i], (ashlar_material_id)id, &sides[i]);
        if (ashlari_materials_are_equal(&sides[0], &sides[1])) continue;
        encoder->has_extended_materials |= ashlari_material_is_extended(&sides[1]);
        const uint64_t base = ashlari_delta_hash_material(&encoder->scratch, &sides[0]);
        ashlari_put_varint(out, id - previous);
        ashlari_put_bytes(out, &base, sizeof base);
        ashlari_put_material(out, &sides[1]);
        if (sides[0].variant || sides[1].variant)
            ashlari_put_variant(&encoder->sections[ASHLARI_DELTA_VARIANTS], id, sides[1].variant);
        previous = id;
    }
}

/* A partial receiver may start with any delta, so every non-empty one carries the range. */
void ashlari_delta_put_id_range(ashlari_delta_encoder *encoder, uint64_t before, uint64_t after) {
    if (after != 0 && (after != before || !ashlari_delta_is_empty(encoder)))
        ashlari_put_varint(&encoder->sections[ASHLARI_DELTA_ID_RANGE], after);
}

ashlar_status ashlari_delta_finish(ashlari_delta_encoder *encoder, ashlari_writer *record) {
    ASHLARI_TRY(encoder->scratch.status);
    ashlari_writer *sections = encoder->sections;
    const bool in_series = sections[ASHLARI_DELTA_SEQUENCE].bytes.count > 0;
    const bool omits =
        encoder->omit && (in_series || sections[ASHLARI_DELTA_CHUNKS].bytes.count > 0);
    if (omits) ashlari_put_varint(&sections[ASHLARI_DELTA_OMITTED], encoder->omit);
    const uint8_t version = encoder->has_extended_materials ? 3 : in_series || omits ? 2 : 1;
    const ashlari_format format = ashlari_delta_format(version);
    ashlari_record_begin(record, &format);
    for (uint32_t kind = 0; kind < ASHLARI_DELTA_SECTIONS; kind++) {
        ashlari_writer *content = &sections[kind];
        ASHLARI_TRY(content->status);
        if (content->bytes.count == 0) continue;
        /* A fragment is a part of something that has been compressed already. */
        const bool compress =
            content->bytes.count >= MIN_SIZE_TO_COMPRESS && kind != ASHLARI_DELTA_FRAGMENT;
        const bool is_optional = kind == ASHLARI_DELTA_ID_RANGE || kind >= ASHLARI_DELTA_SURFACE;
        ashlari_put_written_section(record, compress ? &encoder->compressor : NULL,
                                    is_optional ? kind | ASHLARI_OPTIONAL : kind, content);
    }
    return ashlari_record_end(record);
}

ashlar_status ashlari_delta_visit_window_difference(const ashlari_delta_sides *sides, int side,
                                                    const ashlari_tree *tree,
                                                    ashlari_visitor *visitor, void *user) {
    ASHLARI_ASSERT(side == 0 || side == 1);
    if (ashlari_box_is_empty(&sides->windows[side])) return ASHLAR_OK;
    ashlar_box parts[6];
    const uint32_t count =
        ashlari_box_subtract(&sides->windows[side], &sides->windows[!side], parts);
    for (uint32_t i = 0; i < count; i++) {
        ASHLARI_TRY(
            tree ? ashlari_tree_visit(tree, &parts[i], visitor, user)
                 : ashlari_grid_visit(&sides->roots[side]->source, &parts[i], visitor, user));
    }
    return ASHLAR_OK;
}

const ashlari_overlay *ashlari_find_in_window(const ashlari_overlays *overlays,
                                              ashlar_overlay_id id, const ashlar_box *window) {
    const ashlari_overlay *overlay = ashlari_overlays_find(overlays, id);
    if (!overlay) return NULL;
    const ashlar_box chunks = ashlari_chunks_of(&overlay->cells);
    return ashlari_boxes_overlap(&chunks, window) ? overlay : NULL;
}
