/* The tolerances and numeric limits of the collision layer, each with its unit and its reason. */
#ifndef ASHLARI_COLLIDE_NARROW_TOLERANCES_H
#define ASHLARI_COLLIDE_NARROW_TOLERANCES_H

/* --- Contact --- */

/* In cells. A penetration up to this deep is only a touch, so a resting body slides over seams. It
 * is four steps of a double at the end of the range of cells, where those are 2^-22. */
#define ASHLARI_SLOP 0x1p-20

/* In cells: the first double below -ASHLARI_SLOP. A search up to this distance finds overlaps, and
 * no touches. */
#define ASHLARI_OVERLAP_DISTANCE (-ASHLARI_SLOP * (1 + 0x1p-52))

/* In cells: how far beyond a face to look for an obstacle that buries it. It is more than the slop,
 * and less than the thinnest obstacle, 2^-16. */
#define ASHLARI_BURIAL_OFFSET 0x1p-18

/* In cells. Deeper than this, a search for the deepest obstacle skips those that tie, since a large
 * body in rock ties with a great many cells. */
#define ASHLARI_BURIED_DEPTH 2.0

/* In cells, and a power of two: how far from a body's centre under smooth ground the surface is
 * sought, to measure its depth. */
#define ASHLARI_MAX_MEASURED_DEPTH 8

/* In cells. Parallel faces or edges of the smooth surface that are further apart have different
 * ids. It is far more than their places round by, and less than the grid of their corners. */
#define ASHLARI_SURFACE_ID_STEP 0x1p-12

/* No unit. Triangles that share an edge are touched at times that differ only by rounding. So they
 * are ranked by a time that is this share of the way to their penetration, and the first is one
 * that the body really enters there. */
#define ASHLARI_ENTRY_WEIGHT 0x1p-20

/* --- Limits of input --- */

/* In cells: the smallest radius or half extent of a body. It is 16 slops, so a body that is shrunk
 * by the slop keeps a volume. */
#define ASHLARI_MIN_HALF_WIDTH 0x1p-16

/* In world units. Points that span less than this are taken for one point. */
#define ASHLARI_MIN_HULL_SIZE 0x1p-40

/* In world units. A larger number in a shape is refused before any arithmetic on it can
 * overflow. */
#define ASHLARI_MAX_SHAPE_NUMBER 0x1p28

/* In world units: the same for a position, a motion or a distance, before it is divided by the cell
 * size. */
#define ASHLARI_MAX_COORDINATE 0x1p60

/* In the caller's units. The square of a velocity up to this is finite. */
#define ASHLARI_MAX_VELOCITY 0x1p400

/* No unit. A contact normal that a caller hands back is bounded by this, which no rounding of a
 * unit vector reaches. */
#define ASHLARI_MAX_NORMAL_COMPONENT 2.0

/* --- Rounding --- */

/* In cells. A smaller component of a motion or an axis counts as zero, so that dividing by one
 * cannot overflow, nor its square underflow. */
#define ASHLARI_NEGLIGIBLE 0x1p-100

/* In cells: the divisor for an axis with no motion. Its times of impact are then vast, but neither
 * infinite nor NaN. */
#define ASHLARI_STILL_SPEED 0x1p-200

/* No unit. Directions that differ by less are the same. It is above the rounding of a unit vector,
 * and far below any angle that a body could notice. */
#define ASHLARI_NORMAL_EPSILON 0x1p-40

/* In cells. It bounds the rounding of a length within a body's reach: 16 steps of a double at
 * ASHLAR_MAX_SHAPE_REACH. */
#define ASHLARI_LENGTH_ROUNDING 0x1p-40

/* In cells. Distances that differ by less are told apart only by rounding: it is one step of a
 * double at ASHLAR_MAX_SHAPE_REACH. */
#define ASHLARI_DISTANCE_TIE 0x1p-44

/* In cells. Between nearer points the direction is mostly rounding, so a separating axis gives the
 * normal. */
#define ASHLARI_MIN_CORE_DISTANCE 0x1p-30

/* In cells. It keeps a hull of exactly the minimum width from being refused for the rounding of its
 * rotation. */
#define ASHLARI_WIDTH_ROUNDING 0x1p-36

/* In cells. An edge this close to a hull's silhouette counts as on it. An extra separating axis
 * only costs time, while a missing one gives false overlaps. */
#define ASHLARI_SILHOUETTE_MARGIN 0x1p-26

/* No unit. An edge at a smaller angle to a capsule spans a parallelogram with it that is too thin
 * to have a precise normal, and that its rounded sides cover. */
#define ASHLARI_MIN_PARALLELOGRAM_SINE 0x1p-20

/* As a share of a hull's size. Points this close to a plane or a line lie in it. */
#define ASHLARI_HULL_FLATNESS 0x1p-32

/* As a share of the product of three vectors' lengths: the rounding of their triple product. */
#define ASHLARI_DETERMINANT_EPSILON 0x1p-50

/* --- The broad phase. These change the speed, and never the hit --- */

/* In cells along the fastest axis. It is short because most sweeps that hit do so at once. */
#define ASHLARI_FIRST_SEGMENT 0.75

/* In cells along the fastest axis: each later segment whose cells are tested. */
#define ASHLARI_SEGMENT 3.0

/* In cells along the fastest axis. A segment of a chunk's width or more is only tested for empty
 * chunks. */
#define ASHLARI_MIN_SKIP 16.0

/* In cells: how far ahead of the body a batch guesses that a sweep will read. */
#define ASHLARI_PREFETCH_LEAD 0.25

/* In cubic cells. In a larger region, merging cubes into runs costs less than testing each. */
#define ASHLARI_MIN_MERGED_VOLUME 64.0

/* In cells: the widest region that is gathered into a set. A wider one would hardly fit, and could
 * take long to find that out. */
#define ASHLARI_MAX_SET_WIDTH 128.0

/* --- Depenetration --- */

/* In cells. Ways out that differ by less than this are equally short, and the upward one wins. */
#define ASHLARI_DEPENETRATION_TIE 0x1p-30

/* In cells. An overlap this shallow is a graze wherever the body is. It is far more than a float
 * rounds near the origin, and far less than a player can see. */
#define ASHLARI_MIN_GRAZE 0x1p-10

/* As a share of the body's inner radius: no deeper overlap is a graze. For a person that is 4 cm,
 * which covers the rounding of a float until its steps are too coarse to walk by, at 1,000 km. */
#define ASHLARI_GRAZE_SHARE 0.125

/* As a share of the body's inner radius: the longest nudge on one axis. A nudge is not swept, so
 * even on all three axes it must be well short of that radius. */
#define ASHLARI_NUDGE_SHARE 0.25

/* In cells. It caps grazes and nudges for a large body, whose outer layer of this thickness is
 * tested cell by cell. */
#define ASHLARI_MAX_SHALLOW_DEPTH 1.0

/* In cells: how far at a time a way out looks for the surface while it is under smooth ground. */
#define ASHLARI_GROUND_STEP 3.0

/* In cells: how far around a body triangles are gathered before it is pushed out. Most pushes are
 * shorter. */
#define ASHLARI_PUSH_MARGIN 0.25

/* --- The mover --- */

/* No unit: sqrt(0.5). It is the default slope limit, and tells a ceiling from a wall. */
#define ASHLARI_COS_45 0.70710678118654757

/* No unit. A normal may fall this far short of the slope limit's cosine, so that a slope of exactly
 * the limit passes however it was rounded. */
#define ASHLARI_SLOPE_SLACK 0x1p-20

/* In world units. A smaller component of a motion counts as zero, so that no product of a few
 * underflows, whether or not the host flushes subnormals to zero. */
#define ASHLARI_MIN_MOVER_MOTION 0x1p-200

/* In cells. A walk looks for the ground after each stride, so that a long move follows the same
 * path as many short ones. */
#define ASHLARI_STRIDE 0.5

/* In cells. A stride that loses the ground is halved down to this length, which is the narrowest
 * tread that a material's boxes can make. */
#define ASHLARI_MIN_STRIDE 0.0625

/* No unit: the cosine of the steepest riser of triangles that a body slides straight up. Along a
 * steeper one it would rise far, so it steps over that. */
#define ASHLARI_STEEPEST_RAMP 0.5

/* In cells: the half width of the cube that feels out the shape of the ground. */
#define ASHLARI_PROBE_SIZE 0x1p-14

/* In cells: how far to either side of an edge that cube is placed. It is clear of the edge there,
 * and within the slack of a step's height. */
#define ASHLARI_PROBE_OFFSET 0x1p-12

/* In cells. In a cusp between two edges, slides zigzag ever shorter. Many in a row below this
 * length are a stop. */
#define ASHLARI_SHORT_SLIDE 0x1p-8

/* In cells: how near to the brink of a ledge a body gets in one move. */
#define ASHLARI_LEDGE_PRECISION 0x1p-10

/* In cells: the shortest sweep for the ground. It sinks the largest round body deeper than a touch
 * into any edge that the body overhangs by more than a touch. */
#define ASHLARI_MIN_GROUND_SWEEP 0.0625

/* As a share of the radius: how far a slide follows the tangent of a curved contact, which soon
 * leaves the curve. */
#define ASHLARI_TANGENT_SHARE 0.25

/* In cells, beyond the body's half height: the longest motion around which obstacles are gathered.
 * A longer one meets little of what its box holds. */
#define ASHLARI_MAX_GATHERED_MOTION 1.0

/* As a share of a position's largest coordinate: a gap that is only its rounding. It is a few steps
 * of a double, so that two ways of working out one gap agree. */
#define ASHLARI_POSITION_ROUNDING 0x1p-49

/* In slops: the most that counts as such rounding, which matters near the end of the range. */
#define ASHLARI_MAX_ROUNDING_SLOPS 0.25

/* In slops. A sweep takes a body that overlaps a face by this much to hit the face, and not one of
 * its edges. */
#define ASHLARI_FACE_OVERLAP_SLOPS 8.0

/* In slops. A body this far from a surface still rests on it. */
#define ASHLARI_RESTING_SLOPS 4.0

/* In slops. A shorter move through a tight gap could pass for free by sinking into an edge. */
#define ASHLARI_MIN_SLIP_SLOPS 16.0

/* In slops: how far past a step's face a raised body must get for the step to count. */
#define ASHLARI_MIN_STEP_SLOPS 0.25

/* In slops: the same, if the body could rise higher still. It is more than sinking into the next
 * obstacle could gain. */
#define ASHLARI_SURE_STEP_SLOPS 4.0

/* In slops: the longest move that removes a shallow penetration. The way out of a wedge is longer
 * than the depth in it. */
#define ASHLARI_MAX_SETTLE_SLOPS 64.0

/* No unit. Three contact normals with a smaller triple product are too nearly coplanar to solve for
 * a point. */
#define ASHLARI_MIN_TRIPLE_PRODUCT 0x1p-30

/* A step or a drop may exceed its limit by one cell divided by this. The planner rounds an object's
 * top up by as much, and the mover must take every step that is planned from there. */
enum { ASHLARI_SLACK_PARTS = 1024 };

#endif
