/* The tolerances of rays on smooth terrain, each with its unit and its reason. */
#ifndef ASHLARI_RAY_SMOOTH_TOLERANCES_H
#define ASHLARI_RAY_SMOOTH_TOLERANCES_H

/* Cells. The walk takes every cube that the ray passes this near. A slope in fixed point is off by
 * 2^-12 after one chunk, and a position at the end of space by 2^-21. */
#define ASHLARI_GROUND_MARGIN 0x1p-10

/* Cells along the ray, and a fraction of its origin's distance from 0 that is added to them. An end
 * of a ray that is this near the surface lies on it. So a ray may begin or end at the point of an
 * earlier hit, which has been rounded. */
#define ASHLARI_GROUND_TOUCH 0x1p-24
#define ASHLARI_GROUND_TOUCH_RATIO 0x1p-46

/* Square cells, as seen along the ray. It meets the back of a triangle only if it cuts that into
 * three parts which are all larger than this. So a ray that runs along the surface does not stop at
 * the far edge. */
#define ASHLARI_GROUND_MIN_BACK_AREA 0x1p-30

/* Cells for each unit of t. A direction that is longer, or shorter than its inverse, is scaled by
 * the power of two below, so that no product of the walk overflows. */
#define ASHLARI_GROUND_MAX_SPEED 0x1p400
#define ASHLARI_GROUND_RESCALE 0x1p700

/* A ray with less slope than this moves by under 2^-16 cell across all of space, so it is clipped
 * as if it had none. */
#define ASHLARI_GROUND_MIN_SLOPE 0x1p-48

/* The fast path takes a smaller slope for this one, which moves it by under 2^-20 cell in all. */
#define ASHLARI_MARCH_MIN_SLOPE 0x1p-28

/* Within 2^-n cells of a cube's face, the fast path counts a ray as on it. That is well above its
 * own error, and above the distance at which an end of a ray lies on the surface. */
enum { ASHLARI_MARCH_TIE_BITS = 14 };

/* A hit keeps its normal as two ratios from -1 to 1, in steps of one over this. */
enum { ASHLARI_NORMAL_STEPS = 32767 };

#endif
