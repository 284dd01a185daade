/* Writing records, and splitting them into sections. */
#include "io/record/envelope.h"

#include "base/error.h"
#include "base/xxh64.h"

enum { HEADER_SIZE = 2, TAG_KIND = 0x3F, TAG_COMPRESSED = 0x80, MIN_SIZE_TO_COMPRESS = 32 };

void ashlari_record_begin(ashlari_writer *out, const ashlari_format *format) {
    ASHLARI_ASSERT(format->version > 0 && format->kind_count <= TAG_KIND + 1);
    ashlari_writer_reset(out);
    ashlari_put_byte(out, format->type);
    ashlari_put_byte(out, format->version);
}

void ashlari_record_reseal(void *bytes, size_t size) {
    if (size < ASHLARI_CHECKSUM_SIZE) return;
    const uint32_t checksum = (uint32_t)ashlari_xxh64(bytes, size - sizeof checksum, 0);
    memcpy((uint8_t *)bytes + size - sizeof checksum, &checksum, sizeof checksum);
}

ashlar_status ashlari_record_end(ashlari_writer *out) {
    if (ashlari_put_room(out, ASHLARI_CHECKSUM_SIZE))
        ashlari_record_reseal(out->bytes.items, out->bytes.count);
    return out->status;
}

static void put_header(ashlari_writer *out, uint32_t tag, size_t size) {
    ASHLARI_ASSERT(tag <= UINT8_MAX && size <= ASHLARI_MAX_SECTION);
    ashlari_put_byte(out, tag);
    ashlari_put_varint(out, size);
}

/* False, with nothing written, if the frame is no smaller than the bytes. */
static bool put_compressed(ashlari_writer *out, ashlari_compressor *compressor, uint32_t kind,
                           const void *bytes, size_t size) {
    /* The header holds the frame's size, which is not known yet. So compress behind the longest
     * header that can be needed, and then move the frame back to the end of the real one. */
    const size_t start = out->bytes.count;
    put_header(out, kind, size);
    const size_t frame_at = out->bytes.count;
    ashlari_compress(compressor, bytes, size, out);
    const size_t frame_size = out->bytes.count - frame_at;
    out->bytes.count = start;
    if (out->status != ASHLAR_OK || frame_size >= size) return false;
    put_header(out, kind | TAG_COMPRESSED, frame_size);
    ASHLARI_ASSERT(out->bytes.count <= frame_at);
    uint8_t *all = out->bytes.items;
    memmove(all + out->bytes.count, all + frame_at, frame_size);
    out->bytes.count += frame_size;
    return true;
}

void ashlari_put_section(ashlari_writer *out, ashlari_compressor *compressor, uint32_t kind,
                         const void *bytes, size_t size) {
    if (size > ASHLARI_MAX_SECTION) ashlari_writer_fail(out, ASHLAR_ERROR_LIMIT);
    if (out->status != ASHLAR_OK) return;
    if (compressor && size >= MIN_SIZE_TO_COMPRESS &&
        put_compressed(out, compressor, kind, bytes, size))
        return;
    put_header(out, kind, size);
    ashlari_put_bytes(out, bytes, size);
}

void ashlari_put_written_section(ashlari_writer *out, ashlari_compressor *compressor, uint32_t kind,
                                 ashlari_writer *content) {
    ASHLARI_ASSERT(out != content);
    ashlari_writer_fail(out, content->status);
    ashlari_put_section(out, compressor, kind, content->bytes.items, content->bytes.count);
    ashlari_writer_reset(content);
}

uint32_t ashlari_record_checksum(const void *bytes, size_t size) {
    ASHLARI_ASSERT(size >= ASHLARI_CHECKSUM_SIZE);
    uint32_t checksum;
    memcpy(&checksum, (const uint8_t *)bytes + size - sizeof checksum, sizeof checksum);
    return checksum;
}

bool ashlari_record_is_intact(const void *bytes, size_t size) {
    return size >= HEADER_SIZE + ASHLARI_CHECKSUM_SIZE &&
           ashlari_record_checksum(bytes, size) ==
               (uint32_t)ashlari_xxh64(bytes, size - ASHLARI_CHECKSUM_SIZE, 0);
}

static ashlar_status take_sections(const ashlari_format *format, ashlari_reader *in,
                                   ashlari_section *out_sections, ashlar_error *error) {
    for (uint32_t min_kind = 0; in->left > 0;) {
        const uint32_t tag = ashlari_take_byte(in);
        const uint32_t kind = tag & TAG_KIND;
        const size_t size = (size_t)ashlari_take_varint(in, ASHLARI_MAX_SECTION);
        const uint8_t *bytes = ashlari_take_span(in, size);
        if (!bytes || kind < min_kind)
            return ashlari_record_report(format, "sections", ASHLAR_ERROR_CORRUPT, error);
        min_kind = kind + 1;
        if (kind < format->kind_count) {
            out_sections[kind] = (ashlari_section){bytes, size, (tag & TAG_COMPRESSED) != 0,
                                                   (tag & ASHLARI_OPTIONAL) != 0};
        } else if (!(tag & ASHLARI_OPTIONAL)) {
            return ashlari_fail(error, ASHLAR_ERROR_UNSUPPORTED,
                                "the %s has a section of kind %u, which needs a newer Ashlar",
                                format->name, (unsigned)kind);
        }
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_record_split(const ashlari_format *format, const void *bytes, size_t size,
                                   ashlari_section *out_sections, ashlar_error *error) {
    ASHLARI_ASSERT(format->kind_count <= TAG_KIND + 1);
    memset(out_sections, 0, format->kind_count * sizeof *out_sections);
    /* The checksum comes first, so that damage is never taken for a newer format. */
    if (!ashlari_record_is_intact(bytes, size)) {
        return ashlari_fail(error, ASHLAR_ERROR_CORRUPT, "the %s is damaged: its checksum is wrong",
                            format->name);
    }
    ashlari_reader in = ashlari_reader_make(bytes, size - ASHLARI_CHECKSUM_SIZE);
    const uint8_t type = ashlari_take_byte(&in);
    const uint8_t version = ashlari_take_byte(&in);
    if (type != format->type || version == 0)
        return ashlari_fail(error, ASHLAR_ERROR_CORRUPT, "the bytes are no %s", format->name);
    if (version > format->version) {
        return ashlari_fail(error, ASHLAR_ERROR_UNSUPPORTED,
                            "the %s has format %u, which needs a newer Ashlar: this one reads %u",
                            format->name, (unsigned)version, (unsigned)format->version);
    }
    return take_sections(format, &in, out_sections, error);
}

ashlar_status ashlari_section_open(const ashlari_section *section, ashlari_compressor *compressor,
                                   size_t max_size, ashlari_writer *scratch,
                                   ashlari_reader *out_content) {
    *out_content = ashlari_reader_make(section->bytes, section->size);
    if (!section->compressed) return section->size <= max_size ? ASHLAR_OK : ASHLAR_ERROR_CORRUPT;
    ashlari_writer_reset(scratch);
    ASHLARI_TRY(ashlari_decompress(compressor, section->bytes, section->size, max_size, scratch));
    *out_content = ashlari_reader_of(scratch);
    return ASHLAR_OK;
}

ashlar_status ashlari_record_report(const ashlari_format *format, const char *part,
                                    ashlar_status status, ashlar_error *error) {
    if (status != ASHLAR_ERROR_CORRUPT) return ashlari_report(error, status);
    return ashlari_fail(error, status, "the %s has invalid %s", format->name, part);
}
