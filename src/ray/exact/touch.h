/* The exact test of a line against one AABB. */
#ifndef ASHLARI_RAY_EXACT_TOUCH_H
#define ASHLARI_RAY_EXACT_TOUCH_H

#include "ray/exact/line.h"

typedef struct ashlari_line_contact {
    ashlari_time time; /* Not before 0. */
    uint32_t faces;    /* A bit for each face that is met then; none if the line starts inside. */
} ashlari_line_contact;

/* The corners are in cells. */
bool ashlari_line_touches(const ashlari_line *line, const double min[3], const double max[3],
                          ashlari_line_contact *out_touch);

#endif
