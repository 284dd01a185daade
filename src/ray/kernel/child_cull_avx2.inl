/* Kernel part: ray/kernel/child_cull.inl with one byte lane for each child. */
#ifndef ASHLARI_RAY_KERNEL_CHILD_CULL_AVX2_INL
#define ASHLARI_RAY_KERNEL_CHILD_CULL_AVX2_INL

typedef struct sieve {
    __m256i weights; /* In both halves. */
    __m256i xy;      /* Offsets, biased so that one signed comparison tests both limits. */
    __m256i xz[2];
    __m256i yz[2];
    __m256i child_bytes; /* For the first 32 children: the byte of the real mask that holds each. */
    __m256i child_bits;
} sieve;

/* The last lanes count the node's position, in its own children, by the same arithmetic: x in
 * `edges`, and y and z in `margins`. */
typedef struct sieve_place {
    __m256i edges;   /* In both halves. */
    __m256i margins; /* `before`, then `after`, in children with 24 bits of fraction. */
} sieve_place;

/* From a node's centre to that of its child (a, b), e grows by (a + b - 3) * w + (1.5 - b). */
#define SLOPES(n)                                                                                  \
    { SIEVE_X(n) + SIEVE_Y(n) - 3, SIEVE_X(n) + SIEVE_Z(n) - 3, SIEVE_Y(n) + SIEVE_Z(n) - 3, 0 }
#define SHIFT(b) ((3 - 2 * (b)) * (1 << 29))
#define SHIFTS(n)                                                                                  \
    { SHIFT(SIEVE_Y(n)), SHIFT(SIEVE_Z(n)), SHIFT(SIEVE_Z(n)), SIEVE_X(n) }
#define MARGINS(n)                                                                                 \
    {                                                                                              \
        SIEVE_X(n) << 24, SIEVE_Y(n) << 24, SIEVE_Z(n) << 24, -SIEVE_Y(n), (3 - SIEVE_X(n)) << 24, \
            (3 - SIEVE_Y(n)) << 24, (3 - SIEVE_Z(n)) << 24, -SIEVE_Z(n)                            \
    }
#define BIAS(b) (int8_t)(((3 - 2 * (b)) * 32 - SIEVE_LOWEST + 256) % 256 - 128)
#define BIAS_Y(n) BIAS(SIEVE_Y(n))
#define BIAS_Z(n) BIAS(SIEVE_Z(n))
#define SUM_XY(n) (2 * (SIEVE_X(n) + SIEVE_Y(n)))
#define SUM_XZ(n) (2 * (SIEVE_X(n) + SIEVE_Z(n)))
#define SUM_YZ(n) (2 * (SIEVE_Y(n) + SIEVE_Z(n)))
#define INDEX(n) (n)
#define EIGHT(n) n, n, n, n, n, n, n, n
#define REPEATED(n)                                                                                \
    { EIGHT(n), EIGHT(n), EIGHT(n), EIGHT(n) }
/* The children that are left when four bits rule out coordinates on one axis. */
#define KEPT(n, stride, first)                                                                     \
    ((first) * (uint64_t)((~(n)&1) | (uint64_t)(~(n) >> 1 & 1) << (stride) |                       \
                          (uint64_t)(~(n) >> 2 & 1) << 2 * (stride) |                              \
                          (uint64_t)(~(n) >> 3 & 1) << 3 * (stride)))
#define KEPT_X(n) KEPT(n, 1, 0x1111111111111111U)
#define KEPT_Y(n) KEPT(n, 4, 0x000F000F000F000FU)
#define KEPT_Z(n) KEPT(n, 16, 0xFFFFU)

static const struct {
    _Alignas(64) int32_t margins[64][8];
    int32_t slopes[64][4];
    int32_t shifts[64][4];
    int8_t sums[3][64]; /* Twice a + b: the byte at which that word begins. */
    int8_t biases[2][64];
    int8_t indices[64];
    int8_t constants[4][32]; /* Loaded rather than rebuilt on every step. */
    uint64_t kept[3][16];
} sieve_tables = {
    {SIEVE_64(MARGINS)},
    {SIEVE_64(SLOPES)},
    {SIEVE_64(SHIFTS)},
    {{SIEVE_64(SUM_XY)}, {SIEVE_64(SUM_XZ)}, {SIEVE_64(SUM_YZ)}},
    {{SIEVE_64(BIAS_Y)}, {SIEVE_64(BIAS_Z)}},
    {SIEVE_64(INDEX)},
    {REPEATED(3), REPEATED(7), REPEATED(11), REPEATED(SIEVE_HIGHEST - SIEVE_LOWEST + 1 - 128)},
    {{SIEVE_16(KEPT_X, 0)}, {SIEVE_16(KEPT_Y, 0)}, {SIEVE_16(KEPT_Z, 0)}}};

ASHLARI_INLINE __m256i load_wide(const void *from) {
    return _mm256_load_si256(from);
}

ASHLARI_INLINE __m256i load_twice(const void *from) {
    return _mm256_broadcastsi128_si256(_mm_load_si128(from));
}

/* Word n becomes (n - 3) * w in 64ths, rounded. */
ASHLARI_INLINE __m256i multiples_of_weight(__m256i weights, int pair) {
    const __m256i top_word =
        _mm256_shuffle_epi8(weights, _mm256_set1_epi16((short)(0x0302 + 0x0404 * pair)));
    return _mm256_mulhrs_epi16(top_word, _mm256_setr_epi16(-384, -256, -128, 0, 128, 256, 384, 0,
                                                           -384, -256, -128, 0, 128, 256, 384, 0));
}

ASHLARI_INLINE __m256i offsets_of(__m256i multiples, int pair, size_t half) {
    return _mm256_add_epi8(
        _mm256_shuffle_epi8(multiples, load_wide(sieve_tables.sums[pair] + 32 * half)),
        load_wide(sieve_tables.biases[pair > 0] + 32 * half));
}

ASHLARI_INLINE sieve_place sieve_begin(sieve *line, const sieve_start *start) {
    line->weights =
        _mm256_broadcastsi128_si256(vec4_truncate(vec4_mul(start->weights, vec4_repeat(0x1p30))));
    line->xy = offsets_of(multiples_of_weight(line->weights, 0), 0, 0);
    for (size_t half = 0; half < 2; half++) {
        line->xz[half] = offsets_of(multiples_of_weight(line->weights, 1), 1, half);
        line->yz[half] = offsets_of(multiples_of_weight(line->weights, 2), 2, half);
    }
    const __m256i real =
        _mm256_xor_si256(load_wide(sieve_tables.indices), _mm256_set1_epi8((char)start->mirror));
    const __m256i seven = _mm256_set1_epi8(7);
    line->child_bytes = _mm256_and_si256(_mm256_srli_epi16(real, 3), seven);
    line->child_bits = _mm256_shuffle_epi8(_mm256_set1_epi64x((int64_t)0x8040201008040201U),
                                           _mm256_and_si256(real, seven));

    const __m128i halved = vec4_truncate(vec4_mul(start->edges, vec4_repeat(0x1p29)));
    return (sieve_place){_mm256_broadcastsi128_si256(_mm_add_epi32(halved, halved)),
                         _mm256_sll_epi32(_mm256_setr_m128i(start->before, start->after),
                                          _mm_cvtsi32_si128((int)(24 - start->shift)))};
}

ASHLARI_INLINE sieve_place sieve_enter(const sieve *line, const sieve_place *parent, size_t child) {
    const __m256i slope = _mm256_mullo_epi32(line->weights, load_twice(sieve_tables.slopes[child]));
    const __m256i edges = _mm256_add_epi32(
        _mm256_add_epi32(parent->edges, load_twice(sieve_tables.shifts[child])), slope);
    const __m256i margins =
        _mm256_sub_epi32(parent->margins, load_wide(sieve_tables.margins[child]));
    return (sieve_place){_mm256_slli_epi32(edges, 2),
                         _mm256_max_epi32(_mm256_slli_epi32(margins, 2), _mm256_setzero_si256())};
}

ASHLARI_INLINE ashlari_int4 sieve_position(const sieve_place *parent, size_t child) {
    const __m256i x = _mm256_add_epi32(parent->edges, load_twice(sieve_tables.shifts[child]));
    const __m256i yz = _mm256_sub_epi32(parent->margins, load_wide(sieve_tables.margins[child]));
    const __m128i xy = _mm_unpackhi_epi32(_mm256_castsi256_si128(x), _mm256_castsi256_si128(yz));
    return _mm_unpackhi_epi64(xy, _mm_srli_epi64(_mm256_extracti128_si256(yz, 1), 32));
}

ASHLARI_INLINE uint64_t within_bounds(const sieve_place *place) {
    const __m256i whole = _mm256_shuffle_epi8(
        place->margins, _mm256_setr_epi32(0x03030303, 0x07070707, 0x0B0B0B0B, -1, 0x03030303,
                                          0x07070707, 0x0B0B0B0B, -1));
    const __m256i steps = _mm256_setr_epi32(0x03020100, 0x03020100, 0x03020100, 0, 0x00010203,
                                            0x00010203, 0x00010203, 0);
    uint32_t out = (uint32_t)_mm256_movemask_epi8(_mm256_cmpgt_epi8(whole, steps));
    out |= out >> 16;
    return sieve_tables.kept[0][out & 15] & sieve_tables.kept[1][out >> 4 & 15] &
           sieve_tables.kept[2][out >> 8 & 15];
}

ASHLARI_INLINE uint64_t sieve_sift(const sieve *line, const sieve_place *place,
                                   const uint64_t *children) {
    const __m256i mask = _mm256_set1_epi64x((int64_t)*children);
    const __m256i xy = _mm256_add_epi8(
        _mm256_shuffle_epi8(place->edges, load_wide(sieve_tables.constants[0])), line->xy);
    const __m256i xz = _mm256_shuffle_epi8(place->edges, load_wide(sieve_tables.constants[1]));
    const __m256i yz = _mm256_shuffle_epi8(place->edges, load_wide(sieve_tables.constants[2]));
    const __m256i limit = load_wide(sieve_tables.constants[3]);
    uint64_t passed = 0;
    ASHLARI_UNROLL
    for (int half = 0; half < 2; half++) {
        const __m256i worst =
            _mm256_max_epi8(_mm256_max_epi8(xy, _mm256_add_epi8(xz, line->xz[half])),
                            _mm256_add_epi8(yz, line->yz[half]));
        const __m256i bytes = _mm256_shuffle_epi8(
            half ? _mm256_shuffle_epi32(mask, _MM_SHUFFLE(2, 3, 0, 1)) : mask, line->child_bytes);
        const __m256i present =
            _mm256_cmpeq_epi8(_mm256_and_si256(bytes, line->child_bits), line->child_bits);
        passed |= (uint64_t)(uint32_t)_mm256_movemask_epi8(
                      _mm256_and_si256(present, _mm256_cmpgt_epi8(limit, worst)))
                  << 32 * half;
    }
    return passed & within_bounds(place);
}

#endif
