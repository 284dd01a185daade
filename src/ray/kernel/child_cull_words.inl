/* The child cull of ray/kernel/child_cull.inl in 64-bit words (SWAR), with one byte for each square
 * of a projection. */
#ifndef ASHLARI_RAY_KERNEL_CHILD_CULL_WORDS_INL
#define ASHLARI_RAY_KERNEL_CHILD_CULL_WORDS_INL

#define EACH_BYTE ((uint64_t)0x0101010101010101U)
#define TOP_BITS (EACH_BYTE << 7)

typedef struct cull_segment {
    /* For each pair of axes, byte a + 4 * b. Biased so that the smallest sum that passes is 0. */
    uint64_t offsets[3][2];
    uint32_t weights[3];
    uint32_t mirror;
} cull_segment;

typedef struct cull_node {
    uint32_t edges[3];
    int32_t before[3]; /* In children, with 24 bits of fraction. */
    int32_t after[3];
    int32_t position[3]; /* In its own children. */
} cull_node;

/* How much the edge function grows from a node's centre to that of its child (a, b). */
ASHLARI_INLINE uint32_t edge_offset(uint32_t weight, uint32_t a, uint32_t b) {
    return (a + b - 3) * weight + ((3 - 2 * b) << 29);
}

ASHLARI_INLINE uint64_t add_bytes(uint64_t a, uint64_t b) {
    return ((a & ~TOP_BITS) + (b & ~TOP_BITS)) ^ ((a ^ b) & TOP_BITS);
}

ASHLARI_INLINE cull_node cull_begin(cull_segment *segment, const cull_start *start) {
    ASHLARI_ASSERT(start->shift <= CULL_MAX_SHIFT);
    cull_node node;
    segment->mirror = start->mirror;
    for (int i = 0; i < 3; i++) {
        segment->weights[i] = (uint32_t)(int32_t)(start->weights.lanes[i] * ASHLARI_RAY_CULL_ONE);
        /* An offset's byte depends on the weight through a + b alone. */
        uint64_t by_sum = 0;
        ASHLARI_UNROLL
        for (uint32_t sum = 0; sum < 7; sum++) {
            by_sum |= (uint64_t)((edge_offset(segment->weights[i], sum, 0) + (1U << 23) +
                                  ((uint32_t)-CULL_MIN_SUM << 24)) >>
                                 24)
                      << 8 * sum;
        }
        for (int half = 0; half < 2; half++) {
            const uint64_t rows = (by_sum >> 16 * half & UINT32_MAX) | by_sum >> (16 * half + 8)
                                                                                     << 32;
            segment->offsets[i][half] =
                add_bytes(rows, half ? 0x4040404080808080U : 0xC0C0C0C000000000U);
        }
        node.edges[i] = 2 * (uint32_t)(int32_t)(start->edges.lanes[i] * (ASHLARI_RAY_CULL_ONE / 2));
        node.before[i] = start->before.lanes[i] << (24 - start->shift);
        node.position[i] = 0;
        node.after[i] = start->after.lanes[i] << (24 - start->shift);
    }
    return node;
}

ASHLARI_INLINE cull_node cull_enter(const cull_segment *segment, const cull_node *parent,
                                    size_t child) {
    const uint32_t at[3] = {(uint32_t)CULL_X(child), (uint32_t)CULL_Y(child),
                            (uint32_t)CULL_Z(child)};
    cull_node node;
    ASHLARI_UNROLL
    for (int i = 0; i < 3; i++) {
        node.edges[i] =
            4 * (parent->edges[i] + edge_offset(segment->weights[i], at[i / 2], at[1 + (i > 0)]));
        node.before[i] = 4 * ashlari_max(parent->before[i] - (int32_t)(at[i] << 24), 0);
        node.position[i] = 4 * (parent->position[i] + (int32_t)at[i]);
        node.after[i] = 4 * ashlari_max(parent->after[i] - (int32_t)((3 - at[i]) << 24), 0);
    }
    return node;
}

ASHLARI_INLINE ashlari_int4 cull_position(const cull_node *parent, size_t child) {
    const int32_t index = (int32_t)child;
    return int4_make(parent->position[0] + CULL_X(index), parent->position[1] + CULL_Y(index),
                     parent->position[2] + CULL_Z(index), 0);
}

/* Bit a + 4 * b for each square of a projection that the line may cross. */
ASHLARI_INLINE uint64_t crossed_squares(const cull_segment *segment, const cull_node *node,
                                        int pair) {
    uint64_t squares = 0;
    for (int half = 0; half < 2; half++) {
        const uint64_t sums =
            add_bytes((node->edges[pair] >> 24) * EACH_BYTE, segment->offsets[pair][half]);
        const uint64_t too_high =
            sums | ((sums & ~TOP_BITS) + (127 - (CULL_MAX_SUM - CULL_MIN_SUM)) * EACH_BYTE);
        squares |= ((~too_high & TOP_BITS) * 0x0002040810204081U >> 56) << 8 * half;
    }
    return squares;
}

/* Moves each group of four bits to the start of its own group of sixteen. */
ASHLARI_INLINE uint64_t spread_rows(uint64_t squares) {
    squares = (squares | squares << 24) & 0x000000FF000000FFU;
    return (squares | squares << 12) & 0x000F000F000F000FU;
}

ASHLARI_INLINE uint64_t mirror_children(uint64_t children, uint32_t mirror) {
    ASHLARI_UNROLL
    for (uint32_t stage = 0; stage < 6; stage++) {
        const uint32_t width = 1U << stage;
        const uint64_t lower = UINT64_MAX / (ashlari_bit(width) + 1);
        const uint64_t swapped = (children & lower) << width | (children >> width & lower);
        children = ashlari_if_zero(mirror >> stage & 1, children, swapped);
    }
    return children;
}

ASHLARI_INLINE uint64_t cull_children(const cull_segment *segment, const cull_node *node,
                                      const uint64_t *children) {
    const int32_t *before = node->before;
    const int32_t *after = node->after;
    const uint64_t xs = (15U << (before[0] >> 24) & 15U >> (after[0] >> 24)) * 0x1111U;
    const uint64_t ys = 0xFFFFU << 4 * (before[1] >> 24) & 0xFFFFU >> 4 * (after[1] >> 24);
    const uint64_t zs = UINT64_MAX << 16 * (before[2] >> 24) & UINT64_MAX >> 16 * (after[2] >> 24);

    const uint64_t xy = (crossed_squares(segment, node, 0) & xs & ys) * 0x0001000100010001U;
    const uint64_t xz = spread_rows(crossed_squares(segment, node, 1)) * 0x1111;
    uint64_t yz = spread_rows(crossed_squares(segment, node, 2));
    yz = (yz | yz << 6) & 0x0303030303030303U;
    yz = ((yz | yz << 3) & 0x1111111111111111U) * 15;
    return xy & xz & yz & zs & mirror_children(*children, segment->mirror);
}

#endif
