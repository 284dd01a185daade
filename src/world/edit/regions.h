/* The regions of an edit's grid in a box, listed first so that the grid can change meanwhile. */
#ifndef ASHLARI_WORLD_EDIT_REGIONS_H
#define ASHLARI_WORLD_EDIT_REGIONS_H

#include "world/edit/edit.h"

/* Gets a single chunk that is more than a tile, with `tile` absent, or any number with one tile. */
typedef ashlar_status ashlari_region_editor(ashlar_edit *edit, const void *user,
                                            const ashlar_box *chunks, ashlari_slot tile);

/* Calls `editor` for each region of `chunks`. It may change its own region and no other. */
ashlar_status ashlari_edit_regions(ashlar_edit *edit, const ashlar_box *chunks,
                                   ashlari_region_editor *editor, const void *user);

/* How much of a region a brush changes. */
typedef enum ashlari_coverage {
    ASHLARI_COVERS_NONE,
    ASHLARI_COVERS_SOME,
    ASHLARI_COVERS_ALL /* So that a tile changes as a tile. */
} ashlari_coverage;

/* Gets a region as an editor does, or a part of one. */
typedef ashlari_coverage ashlari_coverage_test(const void *brush, const ashlar_box *chunks,
                                               ashlari_slot tile);

/* Refuses a brush under a prediction. ASHLAR_ERROR_LIMIT if a brush within `chunks` would have too
 * many of them handled one by one. It is a dry run, so that the refusal comes before the work. */
ashlar_status ashlari_edit_check_brush(ashlar_edit *edit, const ashlar_box *chunks,
                                       ashlari_coverage_test *test, const void *brush);

#endif
