/* The life of a codec, and chunk records. */
#include "io/codec/codec.h"

#include "base/error.h"
#include "base/sized.h"
#include "world/state/world.h"

enum { MAX_CELLS_SECTION = 1 << 15 };

static const ashlari_format CHUNK_FORMAT = {'C', 1, ASHLARI_CHUNK_SECTIONS, "chunk record"};

static ashlar_codec *allocate_codec(ashlari_heap *heap, int32_t level) {
    ashlar_codec *codec = ashlari_allocate(heap, sizeof *codec);
    if (!codec) return NULL;
    *codec = (ashlar_codec){.heap = heap,
                            .compressor = ashlari_compressor_make(heap, level),
                            .record = ashlari_writer_make(heap),
                            .scratch = ashlari_writer_make(heap)};
    return codec;
}

ashlar_status ashlari_codec_create(ashlari_heap *world_heap, const ashlar_codec_options *options,
                                   ashlar_codec **out_codec) {
    ashlar_codec_options chosen;
    if (!ASHLARI_READ_SIZED(ashlar_codec_options, &chosen, options) ||
        chosen.compression_level < 0 || chosen.compression_level > ASHLARI_MAX_LEVEL)
        return ASHLAR_ERROR_ARGUMENT;
    ashlari_heap *heap = NULL;
    ASHLARI_TRY(ashlari_heap_create(&world_heap->allocator, 0, &heap));
    ashlar_codec *codec = allocate_codec(heap, chosen.compression_level);
    ashlari_heap_abandon(heap);
    if (!codec) return ASHLAR_ERROR_MEMORY;
    codec->anchor = ashlari_object_create(world_heap, sizeof *codec->anchor, NULL);
    codec->numbering = ashlari_numbering_create(codec->heap);
    if (!codec->anchor || !codec->numbering) {
        ashlar_codec_destroy(codec);
        return ASHLAR_ERROR_MEMORY;
    }
    *out_codec = codec;
    return ASHLAR_OK;
}

ashlar_status ashlar_codec_create(const ashlar_world *world, const ashlar_codec_options *options,
                                  ashlar_codec **out_codec) {
    if (out_codec) *out_codec = NULL;
    if (!world || !out_codec) return ASHLAR_ERROR_ARGUMENT;
    ASHLARI_TRY(ashlari_codec_create(world->heap, options, out_codec));
    ashlari_codec_lend_to_host(*out_codec, world->ledger);
    return ASHLAR_OK;
}

ashlar_status ashlar_codec_clone(const ashlar_codec *codec, ashlar_codec **out_codec) {
    if (out_codec) *out_codec = NULL;
    if (!codec || !out_codec) return ASHLAR_ERROR_ARGUMENT;
    ashlar_codec *clone = allocate_codec(codec->heap, codec->compressor.level);
    if (!clone) return ASHLAR_ERROR_MEMORY;
    clone->anchor = codec->anchor;
    clone->numbering = codec->numbering;
    clone->last_overlay = codec->last_overlay;
    ashlari_codec_lend_to_host(clone, codec->ledger);
    ashlari_retain(clone->anchor);
    ashlari_retain(clone->numbering);
    *out_codec = clone;
    return ASHLAR_OK;
}

void ashlar_codec_destroy(ashlar_codec *codec) {
    if (!codec) return;
    ashlari_release(codec->ledger);
    ashlari_release(codec->anchor);
    ashlari_release(codec->numbering);
    ashlari_compressor_clear(&codec->compressor);
    ashlari_writer_clear(&codec->record);
    ashlari_writer_clear(&codec->scratch);
    ashlari_free(codec->heap, codec, sizeof *codec);
}

ashlar_status ashlar_codec_encode_chunk(ashlar_codec *codec, const ashlar_chunk *chunk,
                                        const void **out_bytes, size_t *out_size) {
    if (out_bytes) *out_bytes = NULL;
    if (out_size) *out_size = 0;
    if (!codec || !chunk || !out_bytes || !out_size) return ASHLAR_ERROR_ARGUMENT;
    ashlari_record_begin(&codec->record, &CHUNK_FORMAT);
    ashlari_codec_put_cells(codec, chunk);
    for (uint32_t i = 0; i < ASHLARI_EXTRA_COUNT; i++) {
        const ashlari_blob *extra = chunk->extras[i];
        if (!extra) continue;
        ashlari_put_section(&codec->record, &codec->compressor, ASHLARI_SECTION_EXTRAS + i,
                            extra->bytes, (size_t)extra->size);
    }
    ASHLARI_TRY(ashlari_record_end(&codec->record));
    if (codec->ledger) ashlari_atomic_exchange(&codec->ledger->has_encoded_chunk, 1);
    *out_bytes = codec->record.bytes.items;
    *out_size = codec->record.bytes.count;
    return ASHLAR_OK;
}

static ashlar_status take_cells(ashlar_codec *codec, const ashlari_section *sections,
                                ashlar_chunk **out_chunk) {
    const bool has_corners = sections[ASHLARI_SECTION_CORNERS].bytes != NULL;
    if (has_corners && sections[ASHLARI_SECTION_PLANES].bytes) return ASHLAR_ERROR_CORRUPT;
    const uint32_t kind = has_corners ? ASHLARI_SECTION_CORNERS : ASHLARI_SECTION_PLANES;
    ashlari_reader in;
    ASHLARI_TRY(ashlari_section_open(&sections[kind], &codec->compressor, MAX_CELLS_SECTION,
                                     &codec->scratch, &in));
    return ashlari_codec_take_cells(codec, kind, &in, out_chunk);
}

static ashlar_status take_extra(ashlar_codec *codec, const ashlari_section *section, uint32_t extra,
                                ashlari_blob **out_blob) {
    ashlari_heap *heap = codec->anchor->heap;
    const bool is_channel = extra != ASHLARI_GAME_BYTES;
    ashlari_reader in;
    ASHLARI_TRY(ashlari_section_open(section, &codec->compressor,
                                     is_channel ? ASHLAR_CHUNK_CELLS : ASHLAR_MAX_GAME_BYTES,
                                     &codec->scratch, &in));
    if (is_channel && in.left == ASHLAR_CHUNK_CELLS)
        return ashlari_channel_pack(heap, in.at, out_blob);
    if (in.left == 0 || (is_channel && (in.left > 1 || in.at[0] == 0))) return ASHLAR_ERROR_CORRUPT;
    *out_blob = ashlari_blob_create(heap, in.at, in.left);
    return *out_blob ? ASHLAR_OK : ASHLAR_ERROR_MEMORY;
}

ashlar_status ashlar_codec_decode_chunk(ashlar_codec *codec, const void *bytes, size_t size,
                                        ashlar_chunk **out_chunk, ashlar_error *error) {
    static const char *const EXTRA_NAMES[ASHLARI_EXTRA_COUNT] = {"light", "density", "game bytes"};
    if (out_chunk) *out_chunk = NULL;
    if (!codec || (!bytes && size > 0) || !out_chunk)
        return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT, "codec, bytes or out_chunk is NULL");
    ashlari_section sections[ASHLARI_CHUNK_SECTIONS];
    ASHLARI_TRY(ashlari_record_split(&CHUNK_FORMAT, bytes, size, sections, error));

    ashlar_chunk *chunk = NULL;
    const char *part = "cells";
    ashlar_status status = take_cells(codec, sections, &chunk);
    for (uint32_t i = 0; i < ASHLARI_EXTRA_COUNT && status == ASHLAR_OK; i++) {
        const ashlari_section *section = &sections[ASHLARI_SECTION_EXTRAS + i];
        part = EXTRA_NAMES[i];
        if (section->bytes) status = take_extra(codec, section, i, &chunk->extras[i]);
    }
    if (status == ASHLAR_OK) {
        *out_chunk = chunk;
    } else {
        ashlari_release(chunk);
    }
    return ashlari_record_report(&CHUNK_FORMAT, part, status, error);
}
