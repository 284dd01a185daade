/* Writing and reading little-endian values. A failure sticks, so callers check once, at the end. */
#ifndef ASHLARI_IO_RECORD_BYTES_H
#define ASHLARI_IO_RECORD_BYTES_H

#include "base/array.h"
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
/* The same, and frees its storage. */
void ashlari_writer_clear(ashlari_writer *writer);
void ashlari_writer_fail(ashlari_writer *writer, ashlar_status status);

/* Appends `size` bytes for the caller to fill, or gives NULL after a failure. */
uint8_t *ashlari_put_room(ashlari_writer *writer, size_t size);
void ashlari_put_bytes(ashlari_writer *writer, const void *bytes, size_t size);
void ashlari_put_byte(ashlari_writer *writer, uint32_t value);
/* Seven bits a byte, lowest first. */
void ashlari_put_varint(ashlari_writer *writer, uint64_t value);
/* 0, -1, 1, -2 and so on become the varints 0, 1, 2, 3. */
void ashlari_put_signed(ashlari_writer *writer, int64_t value);
/* Not an empty one. */
void ashlari_put_box(ashlari_writer *writer, const ashlar_box *box);

typedef struct ashlari_reader {
    const uint8_t *at;
    size_t left;
    bool failed; /* It ran out, or met an impossible value. All reads as zero from then on. */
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

/* Whether all was sound, and nothing is left over. */
static inline bool ashlari_reader_is_done(const ashlari_reader *reader) {
    return !reader->failed && reader->left == 0;
}

/* Lends the next `size` bytes, or gives NULL after a failure. */
const uint8_t *ashlari_take_span(ashlari_reader *reader, size_t size);
void ashlari_take_bytes(ashlari_reader *reader, void *out_bytes, size_t size);
uint8_t ashlari_take_byte(ashlari_reader *reader);
/* Fails above `most`, and for a needless last byte. */
uint64_t ashlari_take_varint(ashlari_reader *reader, uint64_t most);
/* Fails unless `from` plus the value lies in [-limit, limit), and gives that sum. */
int32_t ashlari_take_coordinate(ashlari_reader *reader, int32_t from, int32_t limit);
/* Fails unless it lies in [-limit, limit). */
ashlar_box ashlari_take_box(ashlari_reader *reader, int32_t limit);

#endif
