/* What a ray meets, found by testing every box on its own in exact integers. It takes no steps. */
#ifndef TESTS_RAY_REFERENCE_H
#define TESTS_RAY_REFERENCE_H

#include "support/support.h"

__extension__ typedef __int128 wide;

/* A time as a fraction with a positive denominator. */
typedef struct fraction {
    wide above;
    wide below;
} fraction;

typedef struct test_ray {
    ashlar_ray ray; /* Every number is a multiple of 2^-54, and all but the origin are below 256. */
    ashlar_contact contact;
    ashlar_plane plane;
    ashlar_ends ends;
} test_ray;

int fraction_compare(fraction a, fraction b);
double fraction_value(fraction a);

/* Whether the ray meets the box of `cell` (NULL: all of it), and when. The cell is within 256 of
 * the origin. For ASHLAR_PLANE_BETWEEN, a ray in a grid plane meets both sides. */
bool reference_touch(const test_ray *query, const int32_t cell[3], const ashlar_material_box *box,
                     fraction *out_time);

/* Holds every cell that the ray can meet. */
ashlar_box reference_bounds(const test_ray *query);

/* A ray near `center`: through exact ties, a rounding away from them, or in general position. */
test_ray random_ray(test_random *random, const int32_t center[3]);

#endif
