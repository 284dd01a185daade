/* The child cull of ray/kernel/child_cull.inl in AVX2, with one byte lane for each child. */
#ifndef ASHLARI_RAY_KERNEL_CHILD_CULL_AVX2_INL
#define ASHLARI_RAY_KERNEL_CHILD_CULL_AVX2_INL

typedef struct cull_segment {
    __m256i weights; /* In both halves. */
    __m256i xy;      /* Offsets, biased so that one signed comparison tests both limits. */
    __m256i xz[2];
    __m256i yz[2];
    __m256i child_bytes; /* For the first 32 children: the byte of the real mask that holds each. */
    __m256i child_bits;
} cull_segment;

/* The spare fourth lanes track the node's position, in units of its children, at no extra cost: x
 * in `edges`, and y and z in `margins`. */
typedef struct cull_node {
    __m256i edges;   /* In both halves. */
    __m256i margins; /* `before`, then `after`, in children with 24 bits of fraction. */
} cull_node;

/* From a node's centre to that of its child (a, b), e grows by (a + b - 3) * w + (1.5 - b). */
#define SLOPES(n)                                                                                  \
    {CULL_X(n) + CULL_Y(n) - 3, CULL_X(n) + CULL_Z(n) - 3, CULL_Y(n) + CULL_Z(n) - 3, 0}
#define SHIFT(b) ((3 - 2 * (b)) * (1 << 29))
#define SHIFTS(n) {SHIFT(CULL_Y(n)), SHIFT(CULL_Z(n)), SHIFT(CULL_Z(n)), CULL_X(n)}
#define MARGINS(n)                                                                                 \
    {CULL_X(n) << 24,       CULL_Y(n) << 24,       CULL_Z(n) << 24,       -CULL_Y(n),              \
     (3 - CULL_X(n)) << 24, (3 - CULL_Y(n)) << 24, (3 - CULL_Z(n)) << 24, -CULL_Z(n)}
#define BIAS(b) (int8_t)(((3 - 2 * (b)) * 32 - CULL_MIN_SUM + 256) % 256 - 128)
#define BIAS_Y(n) BIAS(CULL_Y(n))
#define BIAS_Z(n) BIAS(CULL_Z(n))
#define SUM_XY(n) (2 * (CULL_X(n) + CULL_Y(n)))
#define SUM_XZ(n) (2 * (CULL_X(n) + CULL_Z(n)))
#define SUM_YZ(n) (2 * (CULL_Y(n) + CULL_Z(n)))
#define INDEX(n) (n)
#define EIGHT(n) n, n, n, n, n, n, n, n
#define REPEATED(n) {EIGHT(n), EIGHT(n), EIGHT(n), EIGHT(n)}
/* The children that are left when four bits rule out coordinates on one axis. */
#define KEPT(n, stride, first)                                                                     \
    ((first) * (uint64_t)((~(n) & 1) | (uint64_t)(~(n) >> 1 & 1) << (stride) |                     \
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
} cull_tables = {
    {CULL_64(MARGINS)},
    {CULL_64(SLOPES)},
    {CULL_64(SHIFTS)},
    {{CULL_64(SUM_XY)}, {CULL_64(SUM_XZ)}, {CULL_64(SUM_YZ)}},
    {{CULL_64(BIAS_Y)}, {CULL_64(BIAS_Z)}},
    {CULL_64(INDEX)},
    {REPEATED(3), REPEATED(7), REPEATED(11), REPEATED(CULL_MAX_SUM - CULL_MIN_SUM + 1 - 128)},
    {{CULL_16(KEPT_X, 0)}, {CULL_16(KEPT_Y, 0)}, {CULL_16(KEPT_Z, 0)}}};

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
        _mm256_shuffle_epi8(multiples, load_wide(cull_tables.sums[pair] + 32 * half)),
        load_wide(cull_tables.biases[pair > 0] + 32 * half));
}

ASHLARI_INLINE cull_node cull_begin(cull_segment *segment, const cull_start *start) {
    ASHLARI_ASSERT(start->shift <= CULL_MAX_SHIFT);
    segment->weights = _mm256_broadcastsi128_si256(
        vec4_truncate(vec4_mul(start->weights, vec4_repeat(ASHLARI_RAY_CULL_ONE))));
    segment->xy = offsets_of(multiples_of_weight(segment->weights, 0), 0, 0);
    for (size_t half = 0; half < 2; half++) {
        segment->xz[half] = offsets_of(multiples_of_weight(segment->weights, 1), 1, half);
        segment->yz[half] = offsets_of(multiples_of_weight(segment->weights, 2), 2, half);
    }
    const __m256i real =
        _mm256_xor_si256(load_wide(cull_tables.indices), _mm256_set1_epi8((char)start->mirror));
    const __m256i seven = _mm256_set1_epi8(7);
    segment->child_bytes = _mm256_and_si256(_mm256_srli_epi16(real, 3), seven);
    segment->child_bits = _mm256_shuffle_epi8(_mm256_set1_epi64x((int64_t)0x8040201008040201U),
                                              _mm256_and_si256(real, seven));

    /* Converted at half scale and doubled, since an edge function may overflow an int32_t. */
    const __m128i halved =
        vec4_truncate(vec4_mul(start->edges, vec4_repeat(ASHLARI_RAY_CULL_ONE / 2)));
    return (cull_node){_mm256_broadcastsi128_si256(_mm_add_epi32(halved, halved)),
                       _mm256_sll_epi32(_mm256_setr_m128i(start->before, start->after),
                                        _mm_cvtsi32_si128((int)(24 - start->shift)))};
}

ASHLARI_INLINE cull_node cull_enter(const cull_segment *segment, const cull_node *parent,
                                    size_t child) {
    const __m256i slope =
        _mm256_mullo_epi32(segment->weights, load_twice(cull_tables.slopes[child]));
    const __m256i edges = _mm256_add_epi32(
        _mm256_add_epi32(parent->edges, load_twice(cull_tables.shifts[child])), slope);
    const __m256i margins =
        _mm256_sub_epi32(parent->margins, load_wide(cull_tables.margins[child]));
    return (cull_node){_mm256_slli_epi32(edges, 2),
                       _mm256_max_epi32(_mm256_slli_epi32(margins, 2), _mm256_setzero_si256())};
}

ASHLARI_INLINE ashlari_int4 cull_position(const cull_node *parent, size_t child) {
    const __m256i x = _mm256_add_epi32(parent->edges, load_twice(cull_tables.shifts[child]));
    const __m256i yz = _mm256_sub_epi32(parent->margins, load_wide(cull_tables.margins[child]));
    const __m128i xy = _mm_unpackhi_epi32(_mm256_castsi256_si128(x), _mm256_castsi256_si128(yz));
    return _mm_unpackhi_epi64(xy, _mm_srli_epi64(_mm256_extracti128_si256(yz, 1), 32));
}

ASHLARI_INLINE uint64_t within_bounds(const cull_node *node) {
    const __m256i whole = _mm256_shuffle_epi8(
        node->margins, _mm256_setr_epi32(0x03030303, 0x07070707, 0x0B0B0B0B, -1, 0x03030303,
                                         0x07070707, 0x0B0B0B0B, -1));
    const __m256i steps = _mm256_setr_epi32(0x03020100, 0x03020100, 0x03020100, 0, 0x00010203,
                                            0x00010203, 0x00010203, 0);
    uint32_t out = (uint32_t)_mm256_movemask_epi8(_mm256_cmpgt_epi8(whole, steps));
    out |= out >> 16;
    return cull_tables.kept[0][out & 15] & cull_tables.kept[1][out >> 4 & 15] &
           cull_tables.kept[2][out >> 8 & 15];
}

ASHLARI_INLINE uint64_t cull_children(const cull_segment *segment, const cull_node *node,
                                      const uint64_t *children) {
    const __m256i mask = _mm256_set1_epi64x((int64_t)*children);
    const __m256i xy = _mm256_add_epi8(
        _mm256_shuffle_epi8(node->edges, load_wide(cull_tables.constants[0])), segment->xy);
    const __m256i xz = _mm256_shuffle_epi8(node->edges, load_wide(cull_tables.constants[1]));
    const __m256i yz = _mm256_shuffle_epi8(node->edges, load_wide(cull_tables.constants[2]));
    const __m256i limit = load_wide(cull_tables.constants[3]);
    uint64_t passed = 0;
    ASHLARI_UNROLL
    for (int half = 0; half < 2; half++) {
        const __m256i worst =
            _mm256_max_epi8(_mm256_max_epi8(xy, _mm256_add_epi8(xz, segment->xz[half])),
                            _mm256_add_epi8(yz, segment->yz[half]));
        const __m256i bytes =
            _mm256_shuffle_epi8(half ? _mm256_shuffle_epi32(mask, _MM_SHUFFLE(2, 3, 0, 1)) : mask,
                                segment->child_bytes);
        const __m256i present =
            _mm256_cmpeq_epi8(_mm256_and_si256(bytes, segment->child_bits), segment->child_bits);
        passed |= (uint64_t)(uint32_t)_mm256_movemask_epi8(
                      _mm256_and_si256(present, _mm256_cmpgt_epi8(limit, worst)))
                  << 32 * half;
    }
    return passed & within_bounds(node);
}

#endif
