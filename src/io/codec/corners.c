/* Encoding and decoding corner lists. */
#include "io/codec/corners.h"

enum {
    ALONG_X = 1,
    ALONG_Y = 2,
    ALONG_Z = 4,
    ALL_AXES = 7,
    MAX_CORNERS = 2048,
    GAP_ORDER = 2, /* The order of the exponential-Golomb code for gaps. */
    MAX_GAP_ZEROS = 10,
    MAX_CORNER_BYTES = 5
};

/* Bit 0 of each of a word's four rows. */
#define ROW_STARTS ((uint64_t)0x0001000100010001U)

static void xor_delta(uint32_t axis, const uint64_t *restrict from, uint32_t bits,
                      uint64_t *restrict to) {
    ASHLARI_ASSERT(axis == ALONG_X || axis == ALONG_Y || axis == ALONG_Z);
    const size_t slice = (size_t)4 * bits;
    const size_t words = 16 * slice;
    if (axis == ALONG_X) {
        for (size_t i = 0; i < words; i++) to[i] = from[i] ^ (from[i] << 1 & ~ROW_STARTS);
    } else if (axis == ALONG_Y) {
        for (size_t i = 0; i < words; i += 4) {
            to[i] = from[i] ^ from[i] << 16;
            for (size_t j = i + 1; j < i + 4; j++)
                to[j] = from[j] ^ (from[j] << 16 | from[j - 1] >> 48);
        }
    } else {
        memcpy(to, from, slice * sizeof *to);
        for (size_t i = slice; i < words; i++) to[i] = from[i] ^ from[i - slice];
    }
}

typedef struct candidate {
    uint32_t axes;
    uint32_t count;
    uint64_t cells[64]; /* A mask of the cells that are corners. */
    uint64_t planes[64 * ASHLARI_MAX_PALETTE_BITS];
} candidate;

/* Takes planes that are delta-coded along `axes`, codes them along `axis` too, and counts the
 * corners. */
static void try_axis(const uint64_t *from, uint32_t axes, uint32_t axis, uint32_t bits,
                     candidate *out) {
    ASHLARI_ASSERT(!(axes & axis));
    xor_delta(axis, from, bits, out->planes);
    const uint64_t *word = out->planes;
    for (size_t z = 0; z < 16; z++) {
        uint64_t any[4] = {0};
        for (uint32_t plane = 0; plane < bits; plane++, word += 4) {
            for (size_t i = 0; i < 4; i++) any[i] |= word[i];
        }
        memcpy(out->cells + 4 * z, any, sizeof any);
    }
    out->axes = axes | axis;
    out->count = 0;
    for (size_t i = 0; i < 64; i++) out->count += ashlari_count_bits(out->cells[i]);
}

/* Stores 8 bytes at a time, so `to` needs that much slack. Returns the end of the bit stream. */
static uint8_t *write_corners(const candidate *chosen, uint32_t bits, uint8_t *to) {
    ASHLARI_ASSERT(chosen->count <= MAX_CORNERS);
    uint64_t pending = 0;
    uint32_t filled = 0;
    uint32_t next = 0;
    for (uint32_t word = 0; word < 64; word++) {
        const uint64_t *planes = chosen->planes + (size_t)(word / 4) * 4 * bits + word % 4;
        for (uint64_t rest = chosen->cells[word]; rest; rest &= rest - 1) {
            const uint32_t bit = ashlari_lowest_bit(rest);
            const uint64_t code = 64 * word + bit - next + (1U << GAP_ORDER);
            next = 64 * word + bit + 1;
            const uint32_t width = ashlari_highest_bit(code);
            pending |= ((code ^ ashlari_bit(width)) << 1 | 1) << (filled + width - GAP_ORDER);
            filled += 2 * width - GAP_ORDER + 1;
            for (size_t plane = 0; bits > 1 && plane < bits; plane++)
                pending |= (planes[4 * plane] >> bit & 1) << filled++;
            ASHLARI_ASSERT(filled < 64);
            ashlari_store64(to, pending);
            to += filled / 8;
            pending >>= filled & ~7U;
            filled %= 8;
        }
    }
    ashlari_store64(to, pending);
    return to + (filled > 0);
}

bool ashlari_put_corners(ashlari_writer *out, const uint64_t *planes, uint32_t bits) {
    if (bits == 0 || bits > ASHLARI_MAX_PALETTE_BITS) return false;
    /* Terrain codes best along the two horizontal axes, which depend on the up axis, and boxes
     * along all three. */
    uint64_t along_x[64 * ASHLARI_MAX_PALETTE_BITS];
    candidate tried[3];
    xor_delta(ALONG_X, planes, bits, along_x);
    try_axis(along_x, ALONG_X, ALONG_Z, bits, &tried[0]);
    try_axis(along_x, ALONG_X, ALONG_Y, bits, &tried[1]);
    try_axis(tried[1].planes, tried[1].axes, ALONG_Z, bits, &tried[2]);
    const candidate *best = &tried[0];
    for (size_t i = 1; i < 3; i++) {
        if (tried[i].count < best->count) best = &tried[i];
    }
    if (best->count > MAX_CORNERS) return false;

    ashlari_put_byte(out, best->axes);
    ashlari_put_varint(out, best->count);
    const size_t max_size = (size_t)best->count * MAX_CORNER_BYTES + sizeof(uint64_t);
    uint8_t *room = ashlari_put_room(out, max_size);
    if (room) out->bytes.count -= max_size - (size_t)(write_corners(best, bits, room) - room);
    return true;
}

/* Returns at least 57 bits of the stream from `bit` on, with zeros past the end. */
static uint64_t peek_bits(const uint8_t *bytes, size_t size, size_t bit) {
    const size_t at = bit / 8;
    if (ASHLARI_UNLIKELY(at + 8 > size)) {
        uint64_t last = 0;
        for (size_t i = at; i < size; i++) last |= (uint64_t)bytes[i] << 8 * (i - at);
        return last >> bit % 8;
    }
    return ashlari_load64(bytes + at) >> bit % 8;
}

/* XORs each corner into `planes`. With `along_x` it flips the rest of the corner's row, which
 * does the prefix XOR along x at no extra cost. */
ASHLARI_INLINE bool read_corners(const uint8_t *bytes, size_t size, uint32_t count, bool along_x,
                                 uint32_t bits, uint64_t *planes) {
    const uint32_t value_bits = bits > 1 ? bits : 0;
    const uint32_t run = along_x ? 0xFFFF : 1;
    size_t at = 0;
    for (uint32_t cell = 0; count > 0; count--, cell++) {
        uint64_t window = peek_bits(bytes, size, at);
        const uint32_t zeros = ashlari_lowest_bit(window | ashlari_bit(MAX_GAP_ZEROS + 1));
        const uint32_t width = zeros + GAP_ORDER;
        window >>= zeros + 1;
        cell += (uint32_t)(window & (ashlari_bit(width) - 1)) + (1U << width) - (1U << GAP_ORDER);
        const uint64_t value = bits > 1 ? window >> width & (ashlari_bit(bits) - 1) : 1;
        if (cell >= ASHLAR_CHUNK_CELLS || value == 0) return false;
        at += zeros + 1 + width + value_bits;
        const uint64_t flipped = (uint64_t)(run << cell % 16 & 0xFFFF) << (cell & 48);
        uint64_t *words = planes + (size_t)(cell / 256) * 4 * bits + cell / 64 % 4;
        for (size_t plane = 0; plane < bits; plane++)
            words[4 * plane] ^= flipped & (0 - (value >> plane & 1));
    }
    return (at + 7) / 8 == size && peek_bits(bytes, size, at) == 0;
}

static void prefix_xor_y(size_t words, uint64_t *planes) {
    for (size_t i = 0; i < words; i += 4) {
        uint64_t before = 0;
        for (size_t j = i; j < i + 4; j++) {
            const uint64_t pairs = planes[j] ^ planes[j] << 16;
            planes[j] = pairs ^ pairs << 32 ^ before * ROW_STARTS;
            before = planes[j] >> 48;
        }
    }
}

ASHLARI_INLINE bool read_planes(const uint8_t *bytes, size_t size, uint32_t count, uint32_t axes,
                                uint32_t bits, uint64_t *planes) {
    const size_t slice = (size_t)4 * bits;
    if (!read_corners(bytes, size, count, axes & ALONG_X, bits, planes)) return false;
    if (axes & ALONG_Y) prefix_xor_y(16 * slice, planes);
    for (size_t i = slice; axes & ALONG_Z && i < 16 * slice; i++) planes[i] ^= planes[i - slice];
    return true;
}

/* The common bit counts are passed as constants, so that the compiler unrolls their loops. */
static bool read_any_planes(const uint8_t *bytes, size_t size, uint32_t count, uint32_t axes,
                            uint32_t bits, uint64_t *planes) {
    switch (bits) {
    case 1:
        return read_planes(bytes, size, count, axes, 1, planes);
    case 2:
        return read_planes(bytes, size, count, axes, 2, planes);
    case 3:
        return read_planes(bytes, size, count, axes, 3, planes);
    default:
        return read_planes(bytes, size, count, axes, bits, planes);
    }
}

void ashlari_take_corners(ashlari_reader *in, uint32_t bits, uint64_t *out_planes) {
    ASHLARI_ASSERT(bits >= 1 && bits <= ASHLARI_MAX_PALETTE_BITS);
    const uint32_t axes = (uint32_t)ashlari_take_varint(in, ALL_AXES);
    const uint32_t count = (uint32_t)ashlari_take_varint(in, ASHLAR_CHUNK_CELLS);
    const size_t size = in->left;
    const uint8_t *bytes = ashlari_take_span(in, size);
    memset(out_planes, 0, (size_t)512 * bits);
    if (!bytes || !read_any_planes(bytes, size, count, axes, bits, out_planes))
        ashlari_reader_fail(in);
}
