/* The tolerances and floating-point constants of the voxelizer, each with its unit and its reason.
 */
#ifndef ASHLARI_IMPORT_VOXELIZE_TOLERANCES_H
#define ASHLARI_IMPORT_VOXELIZE_TOLERANCES_H

/* Subcells along one cell. Vertices are rounded to whole subcells, as a rasterizer snaps them to
 * subpixels. A coordinate is below 2^50 subcells, so a double holds it exactly. */
#define ASHLARI_SUBCELLS 0x1p20

/* Adding this and subtracting it again rounds a double of up to 2^51 to the nearest integer,
 * because the sum has no bits left for a fraction. */
#define ASHLARI_SUBCELL_ROUNDER 0x1.8p52

/* The error of the plane test's dot product, as a fraction of the sum of its terms' magnitudes. A
 * term goes through at most four roundings of 2^-53 each, and this is twice their total. */
#define ASHLARI_PLANE_TEST_ERROR 0x1p-50

/* In subcells cubed. While the plane test's terms add up to less, they are integers that a double
 * holds exactly. */
#define ASHLARI_PLANE_TEST_EXACT_LIMIT 0x1p53

/* In subcells: a bound on the rounding error in a plane's height over a column of cells. Heights
 * are below 2^51 subcells, and slopes are at most 1. */
#define ASHLARI_PLANE_HEIGHT_ERROR 4.0

/* The widest crack at a T-junction, as a fraction of the mesh's largest coordinate. It is what a
 * file with six significant digits can lose. */
#define ASHLARI_CRACK_RELATIVE_WIDTH 0x1p-16

/* In subcells: what rounding to subcells adds to a crack's width. */
#define ASHLARI_CRACK_ROUNDING_WIDTH 2.0

/* In subcells: the widest crack in any mesh. It keeps slivers far from the centre of any cell that
 * no triangle sets. */
#define ASHLARI_CRACK_MAX_WIDTH (ASHLARI_SUBCELLS / 16)

/* The tangent of the sharpest bend that counts as straight. A needle, whose two close corners
 * should have been one vertex, is thin but is no T-junction. */
#define ASHLARI_CRACK_MAX_BEND 0.25

#endif
