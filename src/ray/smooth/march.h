/* The fast path for the first hit on a marching cubes surface: a 3D DDA over the cubes, for as long
 * as there is anything nearby. It gives the same bits as the walk of ground.h, which takes over
 * where the ray comes near a tie.
 *
 * The DDA reads only occupancy, eight bits for each cube, and has no branch but for a cube with an
 * occupied corner. Rounding can make it skip a cube that the ray only grazes. But a triangle that
 * is hit there has a corner on an edge which that cube shares with one that the DDA does visit. So
 * ties matter only in the cubes that the surface crosses. */
#ifndef ASHLARI_RAY_SMOOTH_MARCH_H
#define ASHLARI_RAY_SMOOTH_MARCH_H

#include "ray/smooth/ground.h"

/* Takes the first step of a cast that has just begun, with no limit and no budget. False if it
 * could not finish: the cast has then only learned how far the way is clear. */
bool ashlari_ground_march(ashlari_ground_cast *cast, ashlari_terrain *terrain,
                          ashlari_ground_hit *out_hit);

#endif
