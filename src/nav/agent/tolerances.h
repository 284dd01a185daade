/* The tolerances and tuning constants of navigation, each with its unit and its reason.
 *
 * A unit is 1/1024 of a cell. The tiles are exact integers in units, so tolerances are needed
 * only where floating point comes in: in a caller's lengths, in the search, and along a path. */
#ifndef ASHLARI_NAV_AGENT_TOLERANCES_H
#define ASHLARI_NAV_AGENT_TOLERANCES_H

/* Profiles and places. */

/* In units. A length within this of a whole unit is rounded to it, so that 0.3 in cells of 0.1 is
 * three cells, whichever way the division rounds. */
#define ASHLARI_NAV_LENGTH_ROUNDING 0x1p-20

/* Rise over run. The default is the mover's 45 degrees. Beyond the maximum, a limit refuses no
 * flight and no triangle that faces up. */
#define ASHLARI_NAV_DEFAULT_SLOPE 1.0
#define ASHLARI_NAV_MAX_SLOPE 0x1p24

/* In units. A column is shrunk by this, so that a triangle which only touches it is not in it. */
#define ASHLARI_NAV_COLUMN_INSET 0x1p-2

/* In cells. The ground under a point is looked for this far around it, so that the point cannot
 * slip between two triangles. */
#define ASHLARI_NAV_PROBE_RADIUS 0x1p-30

/* The range of a cost multiplier, as ashlar/navigation.h documents it. */
#define ASHLARI_NAV_MIN_COST 0x1p-10
#define ASHLARI_NAV_MAX_COST 0x1p20

/* In cells. A region includes its high sides, so a point on the side of a chunk is also in the tile
 * below. The range of tiles to search is extended downward by this. */
#define ASHLARI_NAV_TILE_OVERLAP 0x1p-20

/* In cells: further than any two cells are apart along an axis. It stands for no limit. */
#define ASHLARI_NAV_FAR 0x1p32

/* The search. */

/* The weights of the heuristic in A*. A greater weight expands fewer nodes, and allows a route to
 * cost more than the best by that factor. The guided phase has the greatest, since its corridor is
 * already chosen. */
#define ASHLARI_NAV_WEIGHT 1.06F
#define ASHLARI_NAV_COARSE_WEIGHT 1.12F
#define ASHLARI_NAV_GUIDED_WEIGHT 1.15F

/* Added to a length in cells, or to its square, so that dividing by it is safe when it is 0. */
#define ASHLARI_NAV_TINY 1e-20F

/* In cells of travel: how much cheaper a new node must be to replace a region's best. Expanding a
 * region again repeats all the work that followed it, so that takes a far greater gain. */
#define ASHLARI_NAV_MIN_GAIN (1.0F / 64)
#define ASHLARI_NAV_MIN_GAIN_TO_REOPEN 2.0F

/* In cells. Nodes that enter a region further apart than this may both be kept. In a region that is
 * narrower, a second node seldom gains enough to be worth its time. */
enum { ASHLARI_NAV_NODE_SPACING = 3 };

/* The direct phase has met a detour when a node's total exceeds the straight line's by this factor
 * and this many cells of travel. Areas then pay off if the goal is still this many cells away. */
#define ASHLARI_NAV_DETOUR_FACTOR 1.04F
#define ASHLARI_NAV_DETOUR_SLACK 2.0F
#define ASHLARI_NAV_MIN_COARSE_DISTANCE 32.0F

/* The direct phase also ends after this many expansions, and one more for each cell to the goal. */
#define ASHLARI_NAV_DIRECT_EXPANSIONS 40.0F

/* A guided route may cost more than the coarse one by this factor and this many cells of travel.
 * Beyond that, an area must have hidden a detour. */
#define ASHLARI_NAV_GUIDED_FACTOR 1.12F
#define ASHLARI_NAV_GUIDED_SLACK 4.0F

/* In units: how near a corner must be to an entrance to lie on it. Nodes hold floats in cells,
 * which lose whole units on a route of more than 16,384 cells. */
#define ASHLARI_NAV_ON_ENTRANCE 16.0F

/* Paths. */

/* In units. A line that advances less than this along an axis is parallel to the portals across it,
 * and nothing is divided by that advance. */
#define ASHLARI_NAV_PARALLEL 0x1p-20

/* In units: how far a line may miss a portal and still pass through it. It is far below a portal's
 * minimum width of one unit, and far above the rounding of a double. */
#define ASHLARI_NAV_PORTAL_SLOP 0x1p-12

/* In units: a flier's corner slides only if that shortens the path by this much. A smaller gain is
 * not worth two raycasts. */
#define ASHLARI_NAV_MIN_SLIDE_GAIN 1.0

/* In cells. A door is shrunk by this, so that a path along its side is not taken to enter it after
 * rounding to world units. */
#define ASHLARI_NAV_DOOR_INSET 0x1p-22

/* In cells: as ASHLARI_NAV_PARALLEL, for an edge and the side of a door. */
#define ASHLARI_NAV_DOOR_PARALLEL 0x1p-40

/* In units: how near a point must be to touch a stance, in a path check. It covers the rounding of
 * a waypoint to world units, which at the end of the range of cells is about 2^-11. */
#define ASHLARI_NAV_TOUCH 0x1p-7

#endif
