/* Sharp features, for dual contouring: recovering the planes on both sides of a crease from the
 * samples alone. */
#ifndef ASHLARI_SURFACE_CREASE_H
#define ASHLARI_SURFACE_CREASE_H

#include "surface/points.h"

/* How many samples beyond a chunk's cubes the search for creases reads. */
enum { ASHLARI_CREASE_REACH = 3 };

/* Whether the field has a kink on the surface near `position`. Across a coarse cube, the normals of
 * a gentle curve differ as much as those of a crease, and only this tells the two apart. */
bool ashlari_has_kink(const ashlari_hermite_data *points, ashlari_vec3 position);

/* Whether any of these samples is beside a crease, as far as its own neighbours show. At LOD 0 only
 * a cube or a square with such a corner can have a sharp vertex. This is cheap, so a query can tell
 * which triangles stay within their cubes without making them. */
bool ashlari_may_have_crease(const ashlari_hermite_data *points, const ashlar_box *samples);

/* Corrects the position and the normal of point `index` if it is beside a crease, where
 * interpolation rounds them off, and sets its `is_planar`. False if it is far from any crease. */
bool ashlari_sharpen_point(const ashlari_hermite_data *points, ashlari_crossing crossing,
                           uint32_t index);

#endif
