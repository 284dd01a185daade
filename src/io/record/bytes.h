/* Byte streams for serialization: a growing writer and a bounds-checked reader of little-endian
 * values and varints. Errors are sticky, so a caller checks once, at the end. */
#ifndef ASHLARI_IO_RECORD_BYTES_H
#define ASHLARI_IO_RECORD_BYTES_H

#include "base/array.h"
#include "base/assertion.h"
#include "grid/tree/box.h"

typedef struct ashlari_writer {
    ashlari_array bytes;
    ashlar_status status; /* The first failure. Nothing is written after it. */
} ashlari_writer;

static inline ashlari_writer ashlari_writer_make(ashlari_heap *heap) {
    return (ashlari_writer){ashlari_array_make(heap, 1), ASHLAR_OK};
}

/* Empties the writer and forgets its failure. It keeps its storage, unless that is large. */
void ashlari_writer_reset(ashlari_writer *writer);
/* Empties the writer, forgets its failure, and frees its storage. */
void ashlari_writer_clear(ashlari_writer *writer);
void ashlari_writer_fail(ashlari_writer *writer, ashlar_status status);

/* Appends `size` bytes for the caller to fill, or gives NULL after a failure. */
uint8_t *ashlari_put_room(ashlari_writer *writer, size_t size);
void ashlari_put_bytes(ashlari_writer *writer, const void *bytes, size_t size);
void ashlari_put_byte(ashlari_writer *writer, uint32_t value);
/* An unsigned LEB128 varint: seven bits in each byte, lowest first. */
void ashlari_put_varint(ashlari_writer *writer, uint64_t value);
/* A zigzag varint: 0, -1, 1, -2 and so on become 0, 1, 2, 3. */
void ashlari_put_signed(ashlari_writer *writer, int64_t value);
/* The box must not be empty. */
void ashlari_put_box(ashlari_writer *writer, const ashlar_box *box);

/* Delta-codes a position: writes its difference from `previous`, and then updates `previous`. */
static inline void ashlari_put_position(ashlari_writer *out, int32_t previous[3],
                                        const int32_t position[3]) {
    for (int axis = 0; axis < 3; axis++) {
        ashlari_put_signed(out, position[axis] - previous[axis]);
        previous[axis] = position[axis];
    }
}

typedef struct ashlari_reader {
    const uint8_t *at;
    size_t left;
    bool failed; /* Out of bytes, or met an invalid value. Later reads give zero. */
} ashlari_reader;

static inline ashlari_reader ashlari_reader_make(const void *bytes, size_t size) {
    return (ashlari_reader){bytes, size, false};
}

static inline ashlari_reader ashlari_reader_of(const ashlari_writer *writer) {
    return ashlari_reader_make(writer->bytes.items, writer->bytes.count);
}

static inline void ashlari_reader_fail(ashlari_reader *reader) {
    reader->failed = true;
    reader->left = 0;
}

/* True if every read succeeded and no byte is left over. */
static inline bool ashlari_reader_is_done(const ashlari_reader *reader) {
    return !reader->failed && reader->left == 0;
}

/* Lends the next `size` bytes, or gives NULL after a failure. */
const uint8_t *ashlari_take_span(ashlari_reader *reader, size_t size);
void ashlari_take_bytes(ashlari_reader *reader, void *out_bytes, size_t size);
uint8_t ashlari_take_byte(ashlari_reader *reader);
/* Fails if the value is above `max`, or is not in its shortest encoding. */
uint64_t ashlari_take_varint(ashlari_reader *reader, uint64_t max);
/* Reads a zigzag difference and returns `from` plus it. Fails unless that is in [-limit, limit). */
int32_t ashlari_take_coordinate(ashlari_reader *reader, int32_t from, int32_t limit);
/* Fails unless the box lies in [-limit, limit). */
ashlar_box ashlari_take_box(ashlari_reader *reader, int32_t limit);

/* Reads what ashlari_put_position() wrote. On entry `position` holds the previous one. */
static inline void ashlari_take_position(ashlari_reader *in, int32_t position[3], int32_t limit) {
    for (int axis = 0; axis < 3; axis++)
        position[axis] = ashlari_take_coordinate(in, position[axis], limit);
}

#endif
