/* Kernel part: the vector operations that the mesher needs beyond base/simd/rows.inl. The `lanes_`
 * ones treat an ashlari_rows as sixteen 16-bit numbers rather than as a bit matrix.
 *
 * Each is documented in its AVX2 form. The other forms are loops of a fixed length, which compilers
 * vectorise. */
#ifndef ASHLARI_MESH_BLOCKS_KERNEL_LANES_INL
#define ASHLARI_MESH_BLOCKS_KERNEL_LANES_INL

#include "base/simd/rows.inl"
#include "mesh/buffers/corners.h"

#ifdef ASHLARI_USE_AVX2

ASHLARI_INLINE ashlari_rows lanes_widen(const uint8_t bytes[16]) {
    return _mm256_cvtepu8_epi16(_mm_loadu_si128((const __m128i *)(const void *)bytes));
}

/* Lane n is the byte at `n * step`. */
ASHLARI_INLINE ashlari_rows lanes_gather(const uint8_t *bytes, size_t step) {
    const uint8_t *high = bytes + 8 * step;
    return _mm256_cvtepu8_epi16(_mm_setr_epi8(
        (char)bytes[0], (char)bytes[step], (char)bytes[2 * step], (char)bytes[3 * step],
        (char)bytes[4 * step], (char)bytes[5 * step], (char)bytes[6 * step], (char)bytes[7 * step],
        (char)high[0], (char)high[step], (char)high[2 * step], (char)high[3 * step],
        (char)high[4 * step], (char)high[5 * step], (char)high[6 * step], (char)high[7 * step]));
}

/* Lane n is all ones if bit n is set. */
ASHLARI_INLINE ashlari_rows lanes_from_bits(uint16_t bits) {
    const __m256i each = _mm256_setr_epi16(1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096,
                                           8192, 16384, INT16_MIN);
    return _mm256_cmpeq_epi16(_mm256_and_si256(rows_repeat(bits), each), each);
}

/* Bit n is set if lane n of `low` is zero, and bit 16 + n if that of `high` is. */
ASHLARI_INLINE uint32_t lanes_zero_bits(ashlari_rows low, ashlari_rows high) {
    const __m256i bytes = _mm256_permute4x64_epi64(_mm256_packs_epi16(low, high), 0xD8);
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, _mm256_setzero_si256()));
}

/* Bit n is set if slice n has any bit set. */
ASHLARI_INLINE uint32_t slices_in_use(const ashlari_rows slices[16]) {
    /* Packing halves the lanes, and saturates, so what was not zero stays so. */
    __m256i packed[8];
    ASHLARI_UNROLL
    for (size_t i = 0; i < 8; i++) packed[i] = _mm256_packs_epi16(slices[2 * i], slices[2 * i + 1]);
    ASHLARI_UNROLL
    for (size_t i = 0; i < 7; i++)
        packed[i] = _mm256_packs_epi16(packed[2 * i % 8], packed[2 * i % 8 + 1]);
    const uint32_t empty =
        (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(packed[6], _mm256_setzero_si256()));
    return ~(empty & empty >> 16) & 0xFFFF;
}

/* Bit n is set if byte n is `value`. */
ASHLARI_INLINE uint32_t bytes_equal_bits(const uint8_t bytes[16], uint8_t value) {
    return (uint32_t)_mm_movemask_epi8(_mm_cmpeq_epi8(
        _mm_loadu_si128((const __m128i *)(const void *)bytes), _mm_set1_epi8((char)value)));
}

ASHLARI_INLINE ashlari_rows lanes_subtract(ashlari_rows a, ashlari_rows b) {
    return _mm256_sub_epi16(a, b);
}

/* All ones in the lanes that are equal. */
ASHLARI_INLINE ashlari_rows lanes_equal(ashlari_rows a, ashlari_rows b) {
    return _mm256_cmpeq_epi16(a, b);
}

/* The greater of each two bytes. */
ASHLARI_INLINE ashlari_rows lanes_max_bytes(ashlari_rows a, ashlari_rows b) {
    return _mm256_max_epu8(a, b);
}

/* `a` in the lanes where `test` is not zero, and zero elsewhere. `test` must be below 2^15. */
ASHLARI_INLINE ashlari_rows lanes_keep_if(ashlari_rows a, ashlari_rows test) {
    return _mm256_sign_epi16(a, test);
}

/* Each mean in twelfths, `sums * (12 / counts)`, which is a whole number for counts of 1 to 4. */
ASHLARI_INLINE ashlari_rows lanes_twelfths(ashlari_rows sums, ashlari_rows counts) {
    const __m256i factors = _mm256_broadcastsi128_si256(_mm_setr_epi32(0x04060C00, 3, 0, 0));
    return _mm256_mullo_epi16(sums, _mm256_shuffle_epi8(factors, counts));
}

/* Divides by 12 and rounds half up, by a rounding multiply with 2^15 / 12. */
ASHLARI_INLINE ashlari_rows lanes_from_twelfths(ashlari_rows twelfths) {
    return _mm256_mulhrs_epi16(twelfths, rows_repeat(2731));
}

/* ASHLARI_OPEN + ashlari_mean_light() of each sum of samples. `counts` is `sums` divided by
 * ASHLARI_OPEN. */
ASHLARI_INLINE ashlari_rows lanes_mean_light(ashlari_rows sums, ashlari_rows counts) {
    return lanes_from_twelfths(lanes_twelfths(sums, counts));
}

/* Counts the consecutive `rows` that have `bit` set, from the first, and returns twice that: a byte
 * mask has two bits for each row. One of the first sixteen rows must lack the bit. */
ASHLARI_INLINE uint32_t count_twice_while_set(const uint16_t *rows, size_t bit) {
    static const uint32_t pairs[16] = {
        0x10001,   0x20002,   0x40004,   0x80008,   0x100010,   0x200020,   0x400040,   0x800080,
        0x1000100, 0x2000200, 0x4000400, 0x8000800, 0x10001000, 0x20002000, 0x40004000, 0x80008000};
    const __m256i column = _mm256_and_si256(rows_load(rows), _mm256_set1_epi32((int)pairs[bit]));
    return ashlari_lowest_bit(
        (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi16(column, _mm256_setzero_si256())));
}

/* Word n gets lane n of `a`, `b` and `c`, and zeros above them. */
ASHLARI_INLINE void lanes_store_words(uint64_t to[16], ashlari_rows a, ashlari_rows b,
                                      ashlari_rows c) {
    const __m256i zero = _mm256_setzero_si256();
    ASHLARI_UNROLL
    for (size_t i = 0; i < 4; i++) {
        const __m256i low = i < 2 ? _mm256_unpacklo_epi16(a, b) : _mm256_unpackhi_epi16(a, b);
        const __m256i high =
            i < 2 ? _mm256_unpacklo_epi16(c, zero) : _mm256_unpackhi_epi16(c, zero);
        const __m256i words =
            i % 2 ? _mm256_unpackhi_epi32(low, high) : _mm256_unpacklo_epi32(low, high);
        _mm_storeu_si128((__m128i *)(void *)(to + 2 * i), _mm256_castsi256_si128(words));
        _mm_storeu_si128((__m128i *)(void *)(to + 2 * i + 8), _mm256_extracti128_si256(words, 1));
    }
}

#else

/* Returns the lanes that `expression` gives for each `lane`. */
#define RETURN_LANES(expression)                                                                   \
    uint16_t result[16];                                                                           \
    for (size_t lane = 0; lane < 16; lane++) result[lane] = (uint16_t)(expression);                \
    return rows_load(result)

ASHLARI_INLINE ashlari_rows lanes_widen(const uint8_t bytes[16]) {
    RETURN_LANES(bytes[lane]);
}

ASHLARI_INLINE ashlari_rows lanes_gather(const uint8_t *bytes, size_t step) {
    RETURN_LANES(bytes[lane * step]);
}

static const uint16_t lane_bits[16] = {1,   2,   4,    8,    16,   32,   64,    128,
                                       256, 512, 1024, 2048, 4096, 8192, 16384, 32768};

ASHLARI_INLINE ashlari_rows lanes_from_bits(uint16_t bits) {
    RETURN_LANES(bits & lane_bits[lane] ? 0xFFFF : 0);
}

ASHLARI_INLINE uint32_t lanes_zero_bits(ashlari_rows low, ashlari_rows high) {
    uint16_t lanes[2][16];
    rows_store(lanes[0], low);
    rows_store(lanes[1], high);
    uint16_t bits[2] = {0, 0};
    for (size_t lane = 0; lane < 16; lane++) {
        bits[0] |= (uint16_t)(lane_bits[lane] & -(lanes[0][lane] == 0));
        bits[1] |= (uint16_t)(lane_bits[lane] & -(lanes[1][lane] == 0));
    }
    return bits[0] | (uint32_t)bits[1] << 16;
}

ASHLARI_INLINE uint32_t slices_in_use(const ashlari_rows slices[16]) {
    uint32_t used = 0;
    for (size_t i = 0; i < 16; i++) used |= (uint32_t)rows_any(slices[i]) << i;
    return used;
}

ASHLARI_INLINE uint32_t bytes_equal_bits(const uint8_t bytes[16], uint8_t value) {
    uint16_t bits = 0;
    for (size_t lane = 0; lane < 16; lane++)
        bits |= (uint16_t)(lane_bits[lane] & -(bytes[lane] == value));
    return bits;
}

ASHLARI_INLINE ashlari_rows lanes_subtract(ashlari_rows a, ashlari_rows b) {
    return rows_add(rows_add(a, rows_repeat(1)), rows_xor(b, rows_repeat(0xFFFF)));
}

ASHLARI_INLINE ashlari_rows lanes_keep_if(ashlari_rows a, ashlari_rows test) {
    const ashlari_rows is_set = rows_shift_right(rows_add(test, rows_repeat(0x7FFF)), 15);
    return rows_without(a, rows_add(is_set, rows_repeat(0xFFFF)));
}

ASHLARI_INLINE ashlari_rows lanes_equal(ashlari_rows a, ashlari_rows b) {
    uint16_t lanes[16];
    rows_store(lanes, rows_xor(a, b));
    RETURN_LANES(lanes[lane] ? 0 : 0xFFFF);
}

ASHLARI_INLINE ashlari_rows lanes_max_bytes(ashlari_rows a, ashlari_rows b) {
    uint16_t lanes[2][16];
    rows_store(lanes[0], a);
    rows_store(lanes[1], b);
    uint8_t *max = (uint8_t *)lanes[0];
    const uint8_t *other = (const uint8_t *)lanes[1];
    for (size_t i = 0; i < 32; i++) max[i] = max[i] > other[i] ? max[i] : other[i];
    return rows_load(lanes[0]);
}

ASHLARI_INLINE ashlari_rows lanes_twelfths(ashlari_rows sums, ashlari_rows counts) {
    uint16_t lanes[2][16];
    rows_store(lanes[0], sums);
    rows_store(lanes[1], counts);
    const uint16_t *count = lanes[1];
    RETURN_LANES(lanes[0][lane] * (count[lane] == 1   ? 12U
                                   : count[lane] == 2 ? 6U
                                   : count[lane] == 3 ? 4U
                                                      : 3U));
}

ASHLARI_INLINE ashlari_rows lanes_from_twelfths(ashlari_rows twelfths) {
    uint16_t lanes[16];
    rows_store(lanes, twelfths);
    RETURN_LANES((uint16_t)(lanes[lane] + 6) / 12);
}

ASHLARI_INLINE ashlari_rows lanes_mean_light(ashlari_rows sums, ashlari_rows counts) {
    (void)counts;
    uint16_t lanes[16];
    rows_store(lanes, sums);
    RETURN_LANES(ASHLARI_OPEN + ashlari_mean_light(lanes[lane]));
}

ASHLARI_INLINE uint32_t count_twice_while_set(const uint16_t *rows, size_t bit) {
    return ashlari_lowest_bit(~rows_column(rows_load(rows), (uint32_t)bit));
}

ASHLARI_INLINE void lanes_store_words(uint64_t to[16], ashlari_rows a, ashlari_rows b,
                                      ashlari_rows c) {
    uint16_t lanes[3][16];
    rows_store(lanes[0], a);
    rows_store(lanes[1], b);
    rows_store(lanes[2], c);
    for (size_t lane = 0; lane < 16; lane++)
        to[lane] = lanes[0][lane] | (uint64_t)lanes[1][lane] << 16 | (uint64_t)lanes[2][lane] << 32;
}

#endif

/* Bit n is set if row n is not zero. */
ASHLARI_INLINE uint32_t rows_in_use(ashlari_rows a) {
    return ~lanes_zero_bits(a, a) & 0xFFFF;
}

/* The bits that are set in any row. */
ASHLARI_INLINE uint32_t rows_bits_in_use(ashlari_rows a) {
    uint16_t rows[16];
    rows_store(rows, a);
    uint64_t any = ashlari_load64(rows) | ashlari_load64(rows + 4) | ashlari_load64(rows + 8) |
                   ashlari_load64(rows + 12);
    any |= any >> 32;
    return (uint32_t)(any | any >> 16) & 0xFFFF;
}

#endif
