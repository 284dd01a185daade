/* The child cull: finds which of a node's 64 children a segment may touch, all at once.
 *
 * The segment is mirrored to run along +x, +y and +z. It then meets the children in the order of
 * their bits, so no sorting is needed.
 *
 * The test is the separating axis test. A segment touches a box exactly if their AABBs overlap and,
 * in each of the three axis-aligned projections, the line crosses the box's square. That is decided
 * by an edge function, as in rasterisation. For axes a and b, let the weight w be db / (da + db),
 * and let p be a point relative to the ray's origin, in units of children. Then e(p) = (pa + pb) *
 * w - pb is zero on the line, and the line crosses a child's square if |e(its centre)| <= 1/2.
 * Unlike the times of a slab test, e is bounded for every direction. It is also linear, so a
 * child's e is its node's plus an offset that is the same at every depth.
 *
 * A node keeps e in 32-bit fixed point, with 30 bits of fraction. The test adds the top 8 bits to
 * each child's offset, in bytes whose unit is 1/64, so 1/2 is 32. Both sums wrap around, which can
 * only let more children through.
 *
 * The cull is conservative: it never loses a child. In 64ths, the true value exceeds the sum by
 * less than 1 for the dropped bits, give or take 0.52 for rounding the offset and 0.2 for drift.
 * (The first e is within 2^-29, and is multiplied by 4 nine times at most. w is within 2^-30, and
 * is multiplied by less than 2^20 cells.) A distant origin adds the rounding of its own
 * coordinates, less than 2^-20 cell, which is 0.0001. So a true value in [-32, 32] has a sum in
 * [-33, 32]. */
#ifndef ASHLARI_RAY_KERNEL_CHILD_CULL_INL
#define ASHLARI_RAY_KERNEL_CHILD_CULL_INL

#include "base/platform/bits.h"
#include "base/simd/vec4.inl"
#include "ray/exact/tolerances.h"

enum {
    CULL_MAX_SHIFT = 18, /* The largest children that it starts from are 2^18 cells wide. */
    CULL_MIN_SUM = -33,
    CULL_MAX_SUM = 32
};

/* A segment, relative to the node at which its descent starts. Everything is mirrored, and fourth
 * lanes are 0. */
typedef struct cull_start {
    ashlari_vec4 weights; /* For the pairs xy, xz and yz. */
    ashlari_vec4 edges;   /* At the node's centre, and below 4 in size. */
    ashlari_int4 before;  /* On each axis, the node's cells before the segment's AABB. */
    ashlari_int4 after;   /* And after them. */
    uint32_t shift;       /* The node's children are 2^shift cells wide. */
    uint32_t mirror;      /* XOR with this turns a child's index into its mirror image. */
} cull_start;

#define CULL_4(f, n) f(n), f((n) + 1), f((n) + 2), f((n) + 3)
#define CULL_16(f, n) CULL_4(f, n), CULL_4(f, (n) + 4), CULL_4(f, (n) + 8), CULL_4(f, (n) + 12)
#define CULL_64(f) CULL_16(f, 0), CULL_16(f, 16), CULL_16(f, 32), CULL_16(f, 48)
#define CULL_X(n) ((n) % 4)
#define CULL_Y(n) ((n) / 4 % 4)
#define CULL_Z(n) ((n) / 16)

/* Each version defines:
 *   cull_segment   what is constant for a segment
 *   cull_node      the segment's state in one node
 *   cull_begin     sets up both from a cull_start
 *   cull_enter     the state in the child with a given mirrored index
 *   cull_position  that child's coordinates from the first node's corner, in units of its own size
 *   cull_children  the mirrored mask of those of a node's `children` that the segment may touch */
#ifdef ASHLARI_USE_AVX2
#include "ray/kernel/child_cull_avx2.inl"
#else
#include "ray/kernel/child_cull_words.inl"
#endif

#endif
