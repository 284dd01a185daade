/* The table of ambient occlusion, computed by the preprocessor. */
#include "mesh/blocks/kernel/occlusion_table.h"

/* A corner's occlusion counts the opaque cubes among the two cells beside it and the one diagonally
 * across. If both sides are opaque it is 3, whatever lies across. */
#define AT(n, a, b) ((n) >> ((a) + 3 * (b)) & 1)
#define CORNER(n, a, b) (AT(n, a, 1) + AT(n, 1, b) + (AT(n, a, b) | (AT(n, a, 1) & AT(n, 1, b))))
#define PACK(c0, c1, c2, c3)                                                                       \
    ((c0) | (c1) << 2 | (c2) << 4 | (c3) << 6 | ((c0) + (c2) > (c1) + (c3)) << 8)
/* Each corner's value becomes an enum constant, since tools are slow over the full expansion. */
#define NAME_CORNERS(n)                                                                            \
    START_##n = CORNER(n, 0, 0), ALONG_A_##n = CORNER(n, 2, 0), ACROSS_##n = CORNER(n, 2, 2),      \
    ALONG_B_##n = CORNER(n, 0, 2)
#define A_FIRST(n) PACK(START_##n, ALONG_A_##n, ACROSS_##n, ALONG_B_##n)
#define B_FIRST(n) PACK(START_##n, ALONG_B_##n, ACROSS_##n, ALONG_A_##n)

/* These count in octal, by appending a digit. */
#define EIGHT(f, n) f(n##0), f(n##1), f(n##2), f(n##3), f(n##4), f(n##5), f(n##6), f(n##7)
#define SIXTY_FOUR(f, n)                                                                           \
    EIGHT(f, n##0), EIGHT(f, n##1), EIGHT(f, n##2), EIGHT(f, n##3), EIGHT(f, n##4),                \
        EIGHT(f, n##5), EIGHT(f, n##6), EIGHT(f, n##7)
#define ALL(f)                                                                                     \
    SIXTY_FOUR(f, 00), SIXTY_FOUR(f, 01), SIXTY_FOUR(f, 02), SIXTY_FOUR(f, 03), SIXTY_FOUR(f, 04), \
        SIXTY_FOUR(f, 05), SIXTY_FOUR(f, 06), SIXTY_FOUR(f, 07)

enum { ALL(NAME_CORNERS) };

const uint16_t ashlari_occlusion_tables[2][512] = {{ALL(A_FIRST)}, {ALL(B_FIRST)}};
