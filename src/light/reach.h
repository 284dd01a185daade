/* How far a small edit changes each channel, judging by the light before it.
 *
 * Most edits change little: a block in the open shades only its own column, and one in the dark
 * nothing. The rule of light has just one solution. So if the old light around an edit still obeys
 * it, once that inside has been worked out anew, nothing else has changed. Otherwise the change
 * goes no further than the brightest light inside, old or new, can. */
#ifndef ASHLARI_LIGHT_REACH_H
#define ASHLARI_LIGHT_REACH_H

#include "grid/snapshot/root.h"
#include "light/result.h"

/* The largest box that is worth a look. */
enum { ASHLARI_MAX_SMALL_CELLS = 32, ASHLARI_MAX_SMALL_SIDE = 12 };

static inline bool ashlari_light_is_small(const ashlar_box *cells) {
    for (int axis = 0; axis < 3; axis++) {
        if (cells->max[axis] - cells->min[axis] >= ASHLARI_MAX_SMALL_SIDE) return false;
    }
    return ashlari_box_volume(cells) <= ASHLARI_MAX_SMALL_CELLS;
}

/* For two roots that differ, in what light can tell and in direct sun, only within a small box.
 * Gives the steps from it within which each channel may differ, or -1 if it does not at all. */
void ashlari_light_find_reach(const ashlar_snapshot *before, const ashlar_snapshot *after,
                              const ashlar_box *cells, int32_t out_steps[ASHLARI_LIGHT_CHANNELS]);

#endif
