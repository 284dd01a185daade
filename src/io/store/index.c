/* Encoding and decoding a pack's index record, which lists its uniform regions and the chunk and
 * size of each of its records. */
#include "base/error.h"
#include "io/codec/codec.h"
#include "io/store/catalog.h"

enum { REGIONS, RECORDS, SECTION_COUNT };

static const ashlari_format INDEX_FORMAT = {'I', 1, SECTION_COUNT, "index"};

/* The state for delta-coding positions. */
typedef struct region_writer {
    ashlari_writer *out;
    int32_t previous[3];
} region_writer;

/* Visiting a whole tree gives each tile as an aligned cube, whose side is a power of 4. */
static ashlar_status put_region(void *user, const ashlar_box *block, ashlari_slot entry) {
    region_writer *regions = user;
    if (entry == ASHLARI_ABSENT) return ASHLAR_OK;
    const uint32_t side = (uint32_t)(block->max[0] - block->min[0] + 1);
    ASHLARI_ASSERT(side == 1U << ashlari_highest_bit(side) / 2 * 2);
    ashlari_put_position(regions->out, regions->previous, block->min);
    ashlari_put_varint(regions->out, ashlari_highest_bit(side) / 2);
    ashlari_put_varint(regions->out, ashlari_entry_value(entry));
    return ASHLAR_OK;
}

ashlar_status ashlari_index_write(ashlari_pack *pack, ashlari_compressor *compressor,
                                  ashlari_writer *out) {
    ASHLARI_ASSERT(!pack->lost);
    ashlari_writer content = ashlari_writer_make(out->bytes.heap);
    const ashlar_box all = ashlari_all_chunks();
    ashlari_record_begin(out, &INDEX_FORMAT);
    (void)ashlari_tree_visit(&pack->regions, &all, put_region, &(region_writer){.out = &content});
    ashlari_put_written_section(out, compressor, REGIONS, &content);
    int32_t previous[3] = {0};
    for (size_t i = 0; i < pack->records.count; i++) {
        ashlari_put_position(&content, previous, ashlari_pack_record_at(pack, i)->chunk);
        ashlari_put_varint(&content, ashlari_pack_record_at(pack, i)->size);
    }
    ashlari_put_written_section(out, compressor, RECORDS, &content);
    ashlari_writer_clear(&content);
    ASHLARI_TRY(ashlari_record_end(out));
    pack->info.index_size = (uint32_t)out->bytes.count;
    pack->info.index_checksum = ashlari_record_checksum(out->bytes.items, out->bytes.count);
    return ASHLAR_OK;
}

static ashlar_status take_regions(ashlari_catalog *catalog, ashlari_reader *in) {
    for (int32_t chunk[3] = {0}; in->left > 0;) {
        ashlari_take_position(in, chunk, ASHLAR_CHUNK_LIMIT);
        const int32_t depth = (int32_t)ashlari_take_varint(in, ASHLARI_MAX_TREE_DEPTH);
        const uint32_t fill = (uint32_t)ashlari_take_varint(in, ASHLARI_FILL_NOTHING);
        if (in->failed || (chunk[0] | chunk[1] | chunk[2]) & ((1 << 2 * depth) - 1))
            return ASHLAR_ERROR_CORRUPT;
        const int32_t at[3] = {chunk[0] >> 2 * depth, chunk[1] >> 2 * depth, chunk[2] >> 2 * depth};
        const ashlar_box block = ashlari_block_chunks(at, depth);
        ASHLARI_TRY(ashlari_catalog_add_region(catalog, &block, fill));
    }
    return ASHLAR_OK;
}

static ashlar_status take_records(ashlari_catalog *catalog, ashlari_reader *in) {
    for (int32_t chunk[3] = {0}; in->left > 0;) {
        ashlari_take_position(in, chunk, ASHLAR_CHUNK_LIMIT);
        const uint32_t size = (uint32_t)ashlari_take_varint(in, ASHLARI_MAX_CHUNK_RECORD);
        if (size == 0) return ASHLAR_ERROR_CORRUPT;
        ASHLARI_TRY(ashlari_catalog_add_record(catalog, chunk, size, 0));
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_index_read(ashlari_catalog *catalog, ashlari_compressor *compressor,
                                 const void *bytes, size_t size, ashlar_error *error) {
    ASHLARI_ASSERT(ashlari_catalog_pack(catalog, catalog->packs.count - 1)->pack->records.count ==
                   0);
    ashlari_section sections[SECTION_COUNT];
    ASHLARI_TRY(ashlari_record_split(&INDEX_FORMAT, bytes, size, sections, error));
    ashlari_writer scratch = ashlari_writer_make(compressor->heap);
    ashlar_status status = ASHLAR_OK;
    for (int kind = 0; kind < SECTION_COUNT && status == ASHLAR_OK; kind++) {
        ashlari_reader in;
        status =
            ashlari_section_open(&sections[kind], compressor, ASHLARI_MAX_SECTION, &scratch, &in);
        if (status == ASHLAR_OK)
            status = kind == REGIONS ? take_regions(catalog, &in) : take_records(catalog, &in);
    }
    ashlari_writer_clear(&scratch);
    return ashlari_record_report(&INDEX_FORMAT, "entries", status, error);
}
