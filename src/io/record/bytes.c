/* The byte writer and reader. */
#include "io/record/bytes.h"

/* A reset frees a larger buffer, so that one big record does not hold memory for ever. */
enum { MAX_KEPT_BYTES = 1 << 18 };

void ashlari_writer_reset(ashlari_writer *writer) {
    if (writer->bytes.capacity > MAX_KEPT_BYTES) ashlari_array_clear(&writer->bytes);
    writer->bytes.count = 0;
    writer->status = ASHLAR_OK;
}

void ashlari_writer_clear(ashlari_writer *writer) {
    ashlari_array_clear(&writer->bytes);
    writer->status = ASHLAR_OK;
}

void ashlari_writer_fail(ashlari_writer *writer, ashlar_status status) {
    if (writer->status == ASHLAR_OK) writer->status = status;
}

uint8_t *ashlari_put_room(ashlari_writer *writer, size_t size) {
    ASHLARI_ASSERT(writer->bytes.count <= writer->bytes.capacity);
    ashlari_array *bytes = &writer->bytes;
    if (writer->status == ASHLAR_OK && size >= bytes->capacity - bytes->count)
        writer->status = ashlari_array_reserve(bytes, size < 64 ? 64 : size);
    if (writer->status != ASHLAR_OK) return NULL;
    bytes->count += size;
    return (uint8_t *)bytes->items + bytes->count - size;
}

void ashlari_put_bytes(ashlari_writer *writer, const void *bytes, size_t size) {
    uint8_t *room = size ? ashlari_put_room(writer, size) : NULL;
    if (room) memcpy(room, bytes, size);
}

void ashlari_put_byte(ashlari_writer *writer, uint32_t value) {
    uint8_t *room = ashlari_put_room(writer, 1);
    if (room) *room = (uint8_t)value;
}

void ashlari_put_varint(ashlari_writer *writer, uint64_t value) {
    for (; value >= 0x80; value >>= 7) ashlari_put_byte(writer, (uint32_t)(value & 0x7F) | 0x80);
    ashlari_put_byte(writer, (uint32_t)value);
}

void ashlari_put_signed(ashlari_writer *writer, int64_t value) {
    ashlari_put_varint(writer, (uint64_t)value << 1 ^ (uint64_t)(value >> 63));
}

void ashlari_put_box(ashlari_writer *writer, const ashlar_box *box) {
    ASHLARI_ASSERT(!ashlari_box_is_empty(box));
    for (int axis = 0; axis < 3; axis++) {
        ashlari_put_signed(writer, box->min[axis]);
        ashlari_put_varint(writer, (uint64_t)((int64_t)box->max[axis] - box->min[axis]));
    }
}

const uint8_t *ashlari_take_span(ashlari_reader *reader, size_t size) {
    ASHLARI_ASSERT(!reader->failed || reader->left == 0);
    if (size > reader->left) ashlari_reader_fail(reader);
    if (reader->failed) return NULL;
    const uint8_t *span = reader->at;
    if (size) reader->at += size;
    reader->left -= size;
    return span;
}

void ashlari_take_bytes(ashlari_reader *reader, void *out_bytes, size_t size) {
    const uint8_t *span = ashlari_take_span(reader, size);
    if (span) {
        memcpy(out_bytes, span, size);
    } else {
        memset(out_bytes, 0, size);
    }
}

uint8_t ashlari_take_byte(ashlari_reader *reader) {
    const uint8_t *span = ashlari_take_span(reader, 1);
    return span ? *span : 0;
}

uint64_t ashlari_take_varint(ashlari_reader *reader, uint64_t max) {
    uint64_t value = 0;
    for (uint32_t shift = 0; shift < 64; shift += 7) {
        const uint64_t byte = ashlari_take_byte(reader);
        if ((shift > 0 && byte == 0) || (shift == 63 && byte > 1)) break;
        value |= (byte & 0x7F) << shift;
        if (value > max) break;
        if (byte < 0x80) return value;
    }
    ashlari_reader_fail(reader);
    return 0;
}

int32_t ashlari_take_coordinate(ashlari_reader *reader, int32_t from, int32_t limit) {
    ASHLARI_ASSERT(limit > 0);
    const int64_t zigzag = (int64_t)ashlari_take_varint(reader, UINT32_MAX);
    const int64_t value = from + (zigzag >> 1 ^ -(zigzag & 1));
    if (value >= -limit && value < limit) return (int32_t)value;
    ashlari_reader_fail(reader);
    return 0;
}

ashlar_box ashlari_take_box(ashlari_reader *reader, int32_t limit) {
    ashlar_box box;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t min = ashlari_take_coordinate(reader, 0, limit);
        box.min[axis] = (int32_t)min;
        box.max[axis] =
            (int32_t)(min + (int64_t)ashlari_take_varint(reader, (uint64_t)(limit - 1 - min)));
    }
    return box;
}
