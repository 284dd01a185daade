/* Sharp features, for dual contouring: recovering the planes on both sides of a crease from the
 * samples alone. */
#ifndef ASHLARI_MESH_SMOOTH_CREASE_H
#define ASHLARI_MESH_SMOOTH_CREASE_H

#include "mesh/smooth/surface.h"

/* Whether the field has a kink on the surface near `position`. Across a coarse cube, the normals of
 * a gentle curve differ as much as those of a crease, and only this tells the two apart. */
bool ashlari_surface_has_kink(const ashlari_surface *surface, ashlari_vec3 position);

/* Corrects the positions and normals beside creases, which interpolation rounds off, and sets
 * `is_planar` for every point. */
void ashlari_sharpen_points(const ashlari_surface *surface, const ashlari_hermite_data *points);

#endif
