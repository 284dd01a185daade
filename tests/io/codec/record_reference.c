#include "io/codec/record_reference.h"

#include <stdlib.h>
#include <string.h>
#include <zstd.h>

uint32_t reference_checksum(const void *bytes, size_t size) {
    ZSTD_CCtx *context = ZSTD_createCCtx();
    uint8_t *frame = malloc(ZSTD_compressBound(size));
    (void)ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
    const size_t end = ZSTD_compress2(context, frame, ZSTD_compressBound(size), bytes, size);
    assert_false(ZSTD_isError(end));
    uint32_t checksum;
    memcpy(&checksum, frame + end - 4, 4);
    free(frame);
    ZSTD_freeCCtx(context);
    return checksum;
}

typedef struct bit_stream {
    const uint8_t *bytes;
    size_t size;
    size_t bit;
} bit_stream;

static uint32_t read_bits(bit_stream *in, uint32_t count) {
    uint32_t value = 0;
    if (in->bit + count > 8 * in->size) fail_msg("the record ends early");
    for (uint32_t i = 0; i < count; i++, in->bit++)
        value |= (uint32_t)(in->bytes[in->bit / 8] >> in->bit % 8 & 1) << i;
    return value;
}

static uint32_t read_varint(bit_stream *in) {
    const uint32_t low = read_bits(in, 7);
    return read_bits(in, 1) ? low + 128 * read_varint(in) : low;
}

static void read_corners(bit_stream *in, uint32_t bits, uint16_t *indices) {
    const uint32_t axes = read_bits(in, 8);
    uint32_t cell = 0;
    for (uint32_t count = read_varint(in); count > 0; count--) {
        uint32_t width = 2;
        while (!read_bits(in, 1)) width++;
        cell += (1U << width) + read_bits(in, width) - 4;
        assert_in_range(cell, 0, ASHLAR_CHUNK_CELLS - 1);
        indices[cell++] = (uint16_t)(bits == 1 ? 1 : read_bits(in, bits));
    }
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; axes >> axis & 1 && i < ASHLAR_CHUNK_CELLS; i++) {
            if (i >> 4 * axis & 15) indices[i] ^= indices[i - (1 << 4 * axis)];
        }
    }
}

static void read_planes(bit_stream *in, uint32_t bits, uint16_t *indices) {
    for (size_t z = 0; z < 16; z++) {
        for (uint32_t plane = 0; plane < bits; plane++) {
            for (size_t i = 0; i < 256; i++)
                indices[256 * z + i] |= (uint16_t)(read_bits(in, 1) << plane);
        }
    }
}

static void read_cells(bit_stream *in, bool as_corners, uint16_t *cells) {
    uint16_t palette[2048] = {0};
    const uint32_t size = read_varint(in);
    assert_in_range(size, 0, 1279);
    for (uint32_t i = 0; i < size; i++) palette[i] = (uint16_t)read_varint(in);
    uint32_t bits = size ? 0 : 16;
    while (1U << bits < size) bits++;
    (as_corners ? read_corners : read_planes)(in, bits, cells);
    assert_int_equal((in->bit + 7) / 8, in->size);
    for (size_t i = 0; size && i < ASHLAR_CHUNK_CELLS; i++) cells[i] = palette[cells[i]];
}

static void read_section(uint32_t kind, bit_stream *in, plain_chunk *out) {
    if (kind < 2) {
        read_cells(in, kind == 0, out->cells);
    } else if (kind < 4) {
        assert_true(in->size == 1 || in->size == ASHLAR_CHUNK_CELLS);
        for (size_t i = 0; i < ASHLAR_CHUNK_CELLS; i++)
            out->channels[kind - 2][i] = in->bytes[in->size == 1 ? 0 : i];
    } else {
        assert_int_equal(kind, 4);
        assert_in_range(in->size, 1, sizeof out->game_bytes);
        out->game_byte_count = (uint32_t)in->size;
        memcpy(out->game_bytes, in->bytes, in->size);
    }
}

uint32_t reference_read_chunk(const byte_copy *record, plain_chunk *out) {
    memset(out, 0, sizeof *out);
    bit_stream in = {record->bytes, record->size, 0};
    assert_int_equal(read_bits(&in, 8), 'C');
    assert_int_equal(read_bits(&in, 8), 1);
    uint32_t seen = 0;
    while (in.bit / 8 < record->size - 4) {
        static uint8_t unpacked[1 << 15];
        const uint32_t kind = read_bits(&in, 7);
        const uint32_t compressed = read_bits(&in, 1);
        bit_stream section = {.size = read_varint(&in)};
        section.bytes = in.bytes + in.bit / 8;
        in.bit += 8 * section.size;
        if (compressed) {
            section.size = ZSTD_decompress(unpacked, sizeof unpacked, section.bytes, section.size);
            section.bytes = unpacked;
            assert_false(ZSTD_isError(section.size));
        }
        read_section(kind, &section, out);
        seen |= (1U + 256 * compressed) << kind;
    }
    assert_int_equal(read_bits(&in, 32), reference_checksum(record->bytes, record->size - 4));
    return seen;
}
