/* The floating-point constants of ray casts.
 *
 * None of them moves a result. Each only decides when rounded arithmetic can be trusted, and errs
 * towards testing one more cell, or towards exact arithmetic. */
#ifndef ASHLARI_RAY_EXACT_TOLERANCES_H
#define ASHLARI_RAY_EXACT_TOLERANCES_H

/* The exact cast. */

/* In cells, or in cells per unit of t. Between these magnitudes, the product or quotient of two
 * numbers and its rounding error are all normal doubles. A line with any other number is extreme.
 */
#define ASHLARI_RAY_MIN_ORDINARY 0x1p-250
#define ASHLARI_RAY_MAX_ORDINARY 0x1p250

/* In units of t. Takes the place of a later or infinite end, so that products stay finite. The
 * slowest ordinary line has crossed all 2^31 cells by 2^281. */
#define ASHLARI_RAY_MAX_TIME 0x1p300

/* Relative. A rounded time is within four roundings, or 2^-51, of the true one. Two times that
 * differ by more than twice that are certainly in the order that they seem. */
#define ASHLARI_RAY_TIME_TOLERANCE 0x1p-50

/* In cells. Padding for a position computed as origin + t * direction, which is wrong by less than
 * 2^-19 anywhere in the range of cells. */
#define ASHLARI_RAY_POSITION_SLACK 0x1p-16

/* The fast paths. */

/* In world units, or in those per unit of t. The fast paths take a ray whose numbers are 0 or
 * between these magnitudes, so that it is still ordinary after division by any cell size. */
#define ASHLARI_RAY_MIN_FAST 0x1p-100
#define ASHLARI_RAY_MAX_FAST 0x1p100

/* In cells. The origin in a vector's unused fourth lane: in range, and on no grid plane, so that
 * this lane passes the tests that the other three must. */
#define ASHLARI_RAY_UNUSED_ORIGIN 0.5

/* Replaces a divisor of 0, such as the speed along an axis on which a ray does not move. It is far
 * below the speed of any fast ray, and a distance in cells divided by it is still finite. */
#define ASHLARI_RAY_MIN_DIVISOR 0x1p-600

/* Relative. The times at which a ray enters and leaves a cube are each within two roundings. Times
 * closer than this, which is 32 roundings, may be a tie and go to the exact cast. */
#define ASHLARI_RAY_TIE_TOLERANCE 0x1p-48

/* Relative. The exact cast takes over this much before a rounded time, and so before the true one.
 */
#define ASHLARI_RAY_HANDOVER_MARGIN 0x1p-40

/* In cells: how far the probe for tall boxes is lowered. The half cell above a cell then maps to
 * the middle of that cell, well clear of any rounding. */
#define ASHLARI_RAY_PROBE_DEPTH 0.75

/* In units of t. Before this time, the exact cast takes over at 0 instead. That keeps the time of
 * the handover in the ordinary range. */
#define ASHLARI_RAY_MIN_HANDOVER_TIME 0x1p-200

/* In cells. Pads the bounds of the content before a ray is clipped to them. It is far above the
 * rounding of a position, so a ray that only touches the bounds is kept. */
#define ASHLARI_RAY_BOUNDS_MARGIN 0x1p-10

/* In children. A line crosses a node, which is four children wide, only if each edge function is
 * within 2 at its centre. The rest allows for rounding. */
#define ASHLARI_RAY_MAX_EDGE 2.01

/* The child cull's fixed-point 1: weights and edge functions have 30 bits of fraction. */
#define ASHLARI_RAY_CULL_ONE 0x1p30

/* The DDA's integer times: the ray's end, and a cap for crossings that it never reaches. Twice the
 * cap fits an int32_t. */
#define ASHLARI_RAY_DDA_END 0x1p28
#define ASHLARI_RAY_DDA_NEVER 0x1p29

/* In cells. Lengthens a short ray on each axis before its crossings are counted. It is far above
 * the rounding of a length of some dozen cells, so a plane that the end only touches is counted. */
#define ASHLARI_RAY_DDA_OVERRUN 0x1p-40

/* In children of a node of the evicted set, which are at least half a chunk wide. Pads a ray on all
 * sides. It is far above the rounding of a position, and covers a ray that only touches a chunk. */
#define ASHLARI_RAY_EVICTED_MARGIN 0x1p-10

#endif
