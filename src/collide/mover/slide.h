/* One iteration of collide-and-slide: sweep the body, and if it is blocked at once, clip its
 * velocity against the contact planes and try again. A slide ends when the body has moved, or
 * cannot. */
#ifndef ASHLARI_COLLIDE_MOVER_SLIDE_H
#define ASHLARI_COLLIDE_MOVER_SLIDE_H

#include "collide/mover/state.h"

typedef struct ashlari_slide {
    double desired[3];
    double time;       /* The most that it may take. */
    double max_length; /* The furthest that it may go. */
    bool horizontal;   /* Every contact acts as an upright wall. */

    /* The gradient of the slope that a horizontal slide climbs: it rises by this dotted with its
     * velocity, where that is positive. */
    double ramp[3];
    double velocity[3];
    double time_taken; /* Set when it ends. One that is stopped takes all its time. */
    bool stopped;
    int max_plane_count; /* That it has had at once. */
    ashlari_planes planes;
    ashlar_touch blockers[ASHLARI_MAX_PLANES]; /* One for each plane. */
} ashlari_slide;

void ashlari_slide_begin(ashlari_slide *slide, const double desired[3], double time,
                         double max_length, bool horizontal);
/* Goes as far as it can, which ends the slide; or is blocked on the spot, and returns true. */
bool ashlari_slide_next_blocker(ashlari_mover *mover, ashlari_slide *slide,
                                ashlar_touch *out_blocker);
/* Makes a horizontal slide follow a walkable slope, if that rises faster along its way than the
 * slope that it follows now. Returns whether it does. With `is_held`, the body stands on a step,
 * and may follow a steep riser of that too. */
bool ashlari_slide_take_ramp(const ashlari_mover *mover, ashlari_slide *slide,
                             const ashlar_touch *slope, bool is_held);
/* Turns the slide along what blocked it. */
void ashlari_slide_deflect(const ashlari_mover *mover, ashlari_slide *slide,
                           const ashlar_touch *blocker);
/* Those two in turn, until the slide ends. */
void ashlari_slide_run(ashlari_mover *mover, ashlari_slide *slide);

#endif
