/* Encoding and decoding the manifest record, which lists the packs of a save and holds its
 * state. */
#include "base/error.h"
#include "io/store/catalog.h"

#include <ashlar/chunk.h>

enum { COUNTERS, PACKS, STATE, GAME_BYTES, SECTION_COUNT };
enum { MAX_PACKS_SECTION = 64 * ASHLARI_MAX_PACKS };

/* Low enough that incrementing counters and summing sizes cannot overflow. */
#define MAX_COUNT ((uint64_t)1 << 62)
#define MAX_PACK_BYTES ((uint64_t)1 << 46)

static const ashlari_format MANIFEST_FORMAT = {'M', 1, SECTION_COUNT, "manifest"};

static void put_pack_info(ashlari_writer *out, const ashlari_pack_info *info) {
    ashlari_put_varint(out, info->number);
    ashlari_put_varint(out, info->record_bytes);
    ashlari_put_varint(out, info->index_size);
    ashlari_put_bytes(out, &info->index_checksum, sizeof info->index_checksum);
    ashlari_put_box(out, &info->chunks);
}

ashlar_status ashlari_manifest_write(const ashlari_catalog *catalog, uint64_t next_pack,
                                     ashlari_compressor *compressor, ashlari_writer *out) {
    ASHLARI_ASSERT(catalog->state || catalog->packs.count == 0);
    ashlari_writer content = ashlari_writer_make(out->bytes.heap);
    ashlari_record_begin(out, &MANIFEST_FORMAT);
    ashlari_put_varint(&content, catalog->save_count);
    ashlari_put_varint(&content, next_pack);
    ashlari_put_written_section(out, NULL, COUNTERS, &content);
    for (size_t i = 0; i < catalog->packs.count; i++) {
        ASHLARI_ASSERT(ashlari_catalog_pack(catalog, i)->pack->info.number < next_pack);
        put_pack_info(&content, &ashlari_catalog_pack(catalog, i)->pack->info);
    }
    ashlari_put_written_section(out, NULL, PACKS, &content);
    ashlari_writer_clear(&content);
    const ashlari_blob *state = catalog->state;
    const ashlari_blob *game = catalog->game_bytes;
    if (state) ashlari_put_section(out, NULL, STATE, state->bytes, (size_t)state->size);
    if (game) ashlari_put_section(out, compressor, GAME_BYTES, game->bytes, (size_t)game->size);
    return ashlari_record_end(out);
}

static ashlar_status take_packs(ashlari_reader *in, ashlari_manifest *manifest) {
    for (uint64_t min_number = 0; in->left > 0;) {
        ashlari_pack_info info;
        info.number = ashlari_take_varint(in, MAX_COUNT);
        info.record_bytes = ashlari_take_varint(in, MAX_PACK_BYTES);
        info.index_size = (uint32_t)ashlari_take_varint(in, 3 * (uint64_t)ASHLARI_MAX_SECTION);
        ashlari_take_bytes(in, &info.index_checksum, sizeof info.index_checksum);
        info.chunks = ashlari_take_box(in, ASHLAR_CHUNK_LIMIT);
        if (info.number < min_number || info.number >= manifest->next_pack ||
            manifest->packs.count == ASHLARI_MAX_PACKS)
            return ASHLAR_ERROR_CORRUPT;
        min_number = info.number + 1;
        ASHLARI_TRY(ashlari_array_push(&manifest->packs, &info));
    }
    return ASHLAR_OK;
}

static ashlar_status take_blob(ashlari_reader *in, ashlari_heap *heap, ashlari_blob **out_blob) {
    const size_t size = in->left;
    if (size == 0) return ASHLAR_OK;
    *out_blob = ashlari_blob_create(heap, ashlari_take_span(in, size), size);
    return *out_blob ? ASHLAR_OK : ASHLAR_ERROR_MEMORY;
}

static ashlar_status take_section(int kind, ashlari_reader *in, ashlari_manifest *manifest) {
    ashlari_heap *heap = manifest->packs.heap;
    if (kind == COUNTERS) {
        manifest->save_count = ashlari_take_varint(in, MAX_COUNT);
        manifest->next_pack = ashlari_take_varint(in, MAX_COUNT);
    } else if (kind == PACKS) {
        ASHLARI_TRY(take_packs(in, manifest));
    } else {
        ASHLARI_TRY(take_blob(in, heap, kind == STATE ? &manifest->state : &manifest->game_bytes));
    }
    return ashlari_reader_is_done(in) ? ASHLAR_OK : ASHLAR_ERROR_CORRUPT;
}

ashlar_status ashlari_manifest_read(ashlari_compressor *compressor, const void *bytes, size_t size,
                                    ashlari_manifest *out_manifest, ashlar_error *error) {
    static const size_t LIMITS[SECTION_COUNT] = {32, MAX_PACKS_SECTION, ASHLARI_MAX_SECTION,
                                                 ASHLAR_MAX_GAME_BYTES};
    *out_manifest = (ashlari_manifest){
        .packs = ashlari_array_make(compressor->heap, sizeof(ashlari_pack_info))};
    ashlari_section sections[SECTION_COUNT];
    ASHLARI_TRY(ashlari_record_split(&MANIFEST_FORMAT, bytes, size, sections, error));
    ashlari_writer scratch = ashlari_writer_make(compressor->heap);
    ashlar_status status = ASHLAR_OK;
    for (int kind = 0; kind < SECTION_COUNT && status == ASHLAR_OK; kind++) {
        ashlari_reader in;
        status = ashlari_section_open(&sections[kind], compressor, LIMITS[kind], &scratch, &in);
        if (status == ASHLAR_OK) status = take_section(kind, &in, out_manifest);
    }
    ashlari_writer_clear(&scratch);
    const bool has_content = out_manifest->packs.count > 0 || out_manifest->save_count > 0;
    if (status == ASHLAR_OK && has_content && !out_manifest->state) status = ASHLAR_ERROR_CORRUPT;
    return ashlari_record_report(&MANIFEST_FORMAT, "sections", status, error);
}

void ashlari_manifest_clear(ashlari_manifest *manifest) {
    ashlari_array_clear(&manifest->packs);
    ashlari_release(manifest->state);
    ashlari_release(manifest->game_bytes);
    manifest->state = manifest->game_bytes = NULL;
}
