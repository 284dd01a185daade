/* Chunk records: a section for the cells, and one for each extra (light, density, game bytes). */
#include "base/error.h"
#include "io/codec/cells.h"
#include "io/codec/hash.h"
#include "world/state/world.h"

enum { MAX_CELLS_SECTION = 1 << 15 };

static const ashlari_format CHUNK_FORMAT = {'C', 1, ASHLARI_CHUNK_SECTIONS, "chunk record"};

ashlar_status ashlari_codec_put_chunk(ashlar_codec *codec, const ashlar_chunk *chunk,
                                      ashlar_omit_flags omit) {
    ashlari_record_begin(&codec->record, &CHUNK_FORMAT);
    ashlari_codec_put_cells(codec, chunk);
    for (uint32_t i = 0; i < ASHLARI_EXTRA_COUNT; i++) {
        const ashlari_blob *extra = ashlari_kept_extra(ashlari_slot_of(chunk), i, omit);
        if (!extra) continue;
        ashlari_put_section(&codec->record, &codec->compressor, ASHLARI_SECTION_EXTRAS + i,
                            extra->bytes, (size_t)extra->size);
    }
    return ashlari_record_end(&codec->record);
}

ashlar_status ashlar_codec_encode_chunk(ashlar_codec *codec, const ashlar_chunk *chunk,
                                        const void **out_bytes, size_t *out_size) {
    if (out_bytes) *out_bytes = NULL;
    if (out_size) *out_size = 0;
    if (!codec || !chunk || !out_bytes || !out_size) return ASHLAR_ERROR_ARGUMENT;
    ASHLARI_TRY(ashlari_codec_put_chunk(codec, chunk, 0));
    if (codec->ledger) ashlari_atomic_exchange(&codec->ledger->has_encoded_chunk, 1);
    ASHLARI_ASSERT(codec->record.bytes.count <= ASHLARI_MAX_CHUNK_RECORD);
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
    ASHLARI_ASSERT(extra < ASHLARI_EXTRA_COUNT && !*out_blob);
    ashlari_heap *heap = codec->anchor->heap;
    const bool is_channel = extra != ASHLARI_GAME_BYTES;
    ashlari_reader in;
    ASHLARI_TRY(ashlari_section_open(section, &codec->compressor,
                                     is_channel ? ASHLAR_CHUNK_CELLS : ASHLAR_MAX_GAME_BYTES,
                                     &codec->scratch, &in));
    if (is_channel && in.left == ASHLAR_CHUNK_CELLS)
        return ashlari_channel_pack(heap, in.at, out_blob);
    /* The only other form of a channel is one byte for all cells. All zero is stored as no
     * section. */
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
