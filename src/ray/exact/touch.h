/* Whether and when a line meets one box, under its policies. */
#ifndef ASHLARI_RAY_EXACT_TOUCH_H
#define ASHLARI_RAY_EXACT_TOUCH_H

#include "ray/exact/line.h"

typedef struct ashlari_meeting {
    ashlari_time time; /* Not before 0. */
    uint32_t faces;    /* A bit for each face that is met then; none if the line starts inside. */
} ashlari_meeting;

/* The corners are in cells. */
bool ashlari_line_touches(const ashlari_line *line, const double low[3], const double high[3],
                          ashlari_meeting *out_touch);

#endif
