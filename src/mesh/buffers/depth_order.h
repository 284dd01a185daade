/* The painter's algorithm for convex faces: an order in which none is drawn after one that
 * hides it.
 *
 * Sorting by distance fails for merged quads, since a small pane can lie behind a wide sea whose
 * middle is farther away. So their bounding boxes are split by planes that cut none of them, as in
 * a BSP tree (Fuchs, Kedem and Naylor, 1980), and the side without the eye goes first. A group that
 * no such plane splits is sorted topologically, with an exact test of each pair (Newell, Newell and
 * Sancha, 1972). The boxes decide that test, unless they intersect. */
#ifndef ASHLARI_MESH_BUFFERS_DEPTH_ORDER_H
#define ASHLARI_MESH_BUFFERS_DEPTH_ORDER_H

#include <stddef.h>
#include <stdint.h>

/* Coordinates are in cells from a mesh's origin. */
typedef struct ashlari_depth_item {
    float min[3];
    float max[3];
    const float (*corners)[3]; /* Four, of a flat face. A triangle repeats its last. */
    uint32_t plane;            /* Faces that have the same, other than 0, never hide one another. */
    uint32_t id;               /* The caller's. It also breaks ties. */
    uint32_t hidden_count;     /* Scratch. */
} ashlari_depth_item;

/* Sorts from back to front. The order is approximate only among faces that intersect or hide one
 * another in a cycle, and in a tangle of over a thousand that no plane splits. */
void ashlari_order_by_depth(ashlari_depth_item *items, size_t count, const double eye[3]);

#endif
