/* Kernel part: which of a node's 64 children a segment may touch, all at once.
 *
 * The segment is mirrored to run along +x, +y and +z, so that children in the order of their bits
 * are in the order in which it meets them. It touches a box exactly if their bounds overlap, and
 * if in each of the three projections the line crosses the box's square. For axes a and b, with
 * the weight w = db / (da + db) and a point p counted from the origin in children, the edge
 * function e(p) = (pa + pb) * w - pb is zero on the line, and the line crosses a child's square if
 * |e(its centre)| <= 1/2. Unlike a time, e is bounded for every direction. It is also linear, so a
 * child's e is its node's plus an offset that is the same on every level.
 *
 * A node holds e in 32 bits with 30 of fraction. The test adds the top 8 of them to the offsets in
 * bytes, which makes 1/2 a distance of 32. Both wrap around, which can only let more through.
 *
 * The sieve never loses a child. In those 64ths, the true value exceeds the sum by less than 1 for
 * the dropped bits, give or take 0.52 for rounding the offset, and 0.2 for drift: the first e is
 * within 2^-29 and is multiplied by 4 nine times at most, and w is within 2^-30 and is multiplied
 * by less than 2^20 cells. A distant origin adds the rounding of its
 * own coordinates, less than 2^-20 cell, which is 0.0001. A true value in [-32, 32] thus has a sum
 * in [-33, 32]. */
#ifndef ASHLARI_RAY_KERNEL_CHILD_CULL_INL
#define ASHLARI_RAY_KERNEL_CHILD_CULL_INL

#include "base/platform/bits.h"
#include "base/simd/vec4.inl"

enum {
    SIEVE_MAX_SHIFT = 18, /* The largest children that it starts from are 2^18 cells wide. */
    SIEVE_LOWEST = -33,
    SIEVE_HIGHEST = 32
};

/* Where a segment lies in the node at which it starts. All of it is mirrored, and last lanes are 0.
 */
typedef struct sieve_start {
    ashlari_vec4 weights; /* For the pairs xy, xz and yz. */
    ashlari_vec4 edges;   /* At the node's centre, and below 4 in size. */
    ashlari_int4 before;  /* Cells that lie before the segment's bounds on each axis. */
    ashlari_int4 after;   /* And after them. */
    uint32_t shift;       /* The node's children are 2^shift cells wide. */
    uint32_t mirror;      /* XOR with this turns a child's index into its mirror image. */
} sieve_start;

#define SIEVE_4(f, n) f(n), f((n) + 1), f((n) + 2), f((n) + 3)
#define SIEVE_16(f, n) SIEVE_4(f, n), SIEVE_4(f, (n) + 4), SIEVE_4(f, (n) + 8), SIEVE_4(f, (n) + 12)
#define SIEVE_64(f) SIEVE_16(f, 0), SIEVE_16(f, 16), SIEVE_16(f, 32), SIEVE_16(f, 48)
#define SIEVE_X(n) ((n) % 4)
#define SIEVE_Y(n) ((n) / 4 % 4)
#define SIEVE_Z(n) ((n) / 16)

/* Each version defines:
 *   sieve         what is fixed for a segment
 *   sieve_place   where the segment lies in one node
 *   sieve_begin   sets up both from a sieve_start
 *   sieve_enter   the place in the child with a mirrored index
 *   sieve_position  that child's coordinates, counted in such children from the first node
 *   sieve_sift    those of a node's real `children` that may be touched, mirrored */
#ifdef ASHLARI_USE_AVX2
#include "ray/kernel/child_cull_avx2.inl"
#else
#include "ray/kernel/child_cull_words.inl"
#endif

#endif
