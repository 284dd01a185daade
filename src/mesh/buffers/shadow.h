/* Whether one flat, convex face hides a part of another. The other is clipped to the first one's
 * shadow, as the eye casts it (Sutherland and Hodgman, 1974). */
#ifndef ASHLARI_MESH_BUFFERS_SHADOW_H
#define ASHLARI_MESH_BUFFERS_SHADOW_H

#include <stdbool.h>

/* A triangle repeats its last corner. Faces that only touch, or share a plane, hide nothing. */
bool ashlari_face_hides(const float front[4][3], const float back[4][3], const double eye[3]);

#endif
