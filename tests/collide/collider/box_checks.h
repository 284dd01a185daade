/* Holds a list of collider boxes against a dense array, sixteenth by sixteenth. */
#ifndef TESTS_COLLIDE_BOX_CHECKS_H
#define TESTS_COLLIDE_BOX_CHECKS_H

#include "collide/jumble.h"

/* Boxes, and what they were made for. */
typedef struct box_list {
    const jumble *scene;
    ashlar_box region;
    ashlar_layers layers;
    bool keeps_materials;
    const ashlar_collider_box *boxes;
    size_t count;
} box_list;

/* The boxes cover just what is solid or unknown, once, with the right materials and flags. */
void check_boxes(const box_list *list);

/* No two boxes of whole cells would make one, nor would two of the same part of a cell. */
void check_merged(const box_list *list);

/* Whether the region is all solid cubes, and buried on every side. */
bool is_buried_rock(const box_list *list);

#endif
