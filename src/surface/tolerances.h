/* The tolerances and numeric constants of the smooth surface, each with its unit and its reason.
 * Changing one changes the vertices of smooth meshes, and what queries meet. */
#ifndef ASHLARI_SURFACE_TOLERANCES_H
#define ASHLARI_SURFACE_TOLERANCES_H

/* Steps for each cell. Smooth vertices are snapped to this grid. Floats hold such positions and
 * their sums exactly, so two chunks that share a vertex agree on it despite their different
 * origins. */
enum { ASHLARI_VERTEX_GRID = 1024 };

/* Normals */

/* A cosine, of about 26 degrees. Unit normals that differ by more belong to the two sides of a
 * crease, and others to one curved surface. */
#define ASHLARI_CREASE_COSINE 0.9

/* A length, on the scale of unit normals. A shorter sum of normals has all but cancelled, so its
 * direction is noise, and the vertex keeps the normal that it had. */
#define ASHLARI_MIN_NORMAL_LENGTH 0x1p-10

/* Keeping vertices off the faces of their cubes, where they could touch a neighbour's triangles */

/* A fraction of the cube's side: how far inside it the apex of a transition loop's fan stays. */
#define ASHLARI_FAN_APEX_INSET 0x1p-6

/* A fraction of the cube's side: how far inside it a dual vertex that is not sharp stays. */
#define ASHLARI_SMOOTH_VERTEX_INSET 0x1p-8

/* Cells. A sharp dual vertex that is not this far inside its cube is nudged. */
#define ASHLARI_SHARP_VERTEX_INSET 0x1p-8

/* Cells, and two steps of the vertex grid, so that snapping cannot close the gap. A crease vertex
 * that is not this far inside its square is nudged. A nudged dual vertex that lands this near a
 * face of its cube is moved inside. */
#define ASHLARI_FACE_CLEARANCE 0x1p-9

/* Cells. A nudge moves a vertex towards the centre of its cube or square, by this much for each
 * side length that it is away from there. On the boundary that is four steps of the vertex grid:
 * enough to survive snapping, and too little to see. */
#define ASHLARI_NUDGE 0x1p-7

/* Cells. A sharpened crossing stays this far from both ends of its edge, so that it cannot coincide
 * with the crossing on another edge of the same sample. */
#define ASHLARI_CROSSING_INSET 0x1p-7

/* A fraction of its length: how far a segment with both ends on one side of its square bows into
 * the square. Longer ones bow further, and so clear the shorter ones that they span. */
#define ASHLARI_BOW_DEPTH 0.125

/* Finding creases */

/* The cross product, in the plane of a square, of the unit normals at a segment's ends. Below this
 * their tangent lines are nearly parallel, and where they meet is ill-conditioned. */
#define ASHLARI_MIN_TANGENT_SINE 0.1

/* Cells. A crease nearer than this to either end of its segment gets no vertex, which would only
 * add a sliver. */
#define ASHLARI_MIN_CREASE_DISTANCE 0x1p-6

/* Second differences of the field, in units of density. Rounding a linear field to integers gives
 * up to 2, so that much counts as linear. A crease needs twice that. */
enum { ASHLARI_MAX_LINEAR_CURVATURE = 2, ASHLARI_MIN_CREASE_CURVATURE = 4 };

/* A second difference over the gradient's length, which is about the angle in radians that the
 * surface turns through in one cell. Up to this it is a curve, and not a kink. */
#define ASHLARI_MIN_KINK_RATIO 0.25

/* In the search for a nearby linear field that predicts a sample, these are added to the error of
 * the prediction, in units of density: for each unit of second difference, and for each square cell
 * of distance. Of fields that predict equally well, the flattest and nearest wins. */
#define ASHLARI_CURVATURE_PENALTY 0.25
#define ASHLARI_DISTANCE_PENALTY 0.125

/* Cells. A recovered plane may meet an edge this far beyond its ends and still be accepted, since
 * it comes from rounded densities. */
#define ASHLARI_EDGE_OVERSHOOT 0.1

/* Placing dual vertices */

/* A weight in the quadratic error function (QEF), where a reliable plane has 1. It pulls the
 * solution towards the previous one, so that there is a single solution even if the planes are
 * parallel or meet in a line. */
#define ASHLARI_QEF_REGULARIZATION 0.125

/* The weight of a plane whose normal is not reliable. It is well below the regularization, so such
 * a plane barely moves a vertex. */
#define ASHLARI_QEF_UNRELIABLE_WEIGHT 0x1p-6

/* Solves of the QEF for a sharp vertex. Each leaves a ninth of the regularization's bias along the
 * normal of a lone plane. */
enum { ASHLARI_QEF_SHARP_ITERATIONS = 4 };

/* A sine, of about 7 degrees. A plane that a crease meets more steeply than this ends it in a
 * corner. Any other counts as one of the crease's two sides. */
#define ASHLARI_MIN_CORNER_SINE 0.125

/* A component of a unit direction. A crease with less along an axis counts as parallel to the faces
 * across that axis, since where it meets them is ill-conditioned. */
#define ASHLARI_MIN_SLIDE_COMPONENT 0x1p-4

/* Queries */

/* Cells, on each axis. Marching cubes puts no triangle this near a sample, since a crossing is at
 * least 1/128 of its edge away from both ends. */
#define ASHLARI_SAMPLE_CLEARANCE 0x1p-10

#endif
