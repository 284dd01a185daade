/* What all brushes share: walking the regions that they touch.
 *
 * A region is either one chunk with cells of its own, or a box of chunks that are all one tile. A
 * brush replaces a tile that it covers whole with another tile, and halves one that it covers in
 * part. So its cost follows its surface, and not its volume. */
#ifndef ASHLARI_WORLD_EDIT_REGIONS_H
#define ASHLARI_WORLD_EDIT_REGIONS_H

#include "world/edit/edit.h"

/* Edits one region. `tile` is absent if the region is a chunk with cells of its own. */
typedef ashlar_status ashlari_region_editor(ashlar_edit *edit, const void *user,
                                            const ashlar_box *chunks, ashlari_slot tile);

/* Calls `editor` for each region in `chunks`. The regions are listed first, so the editor may
 * change its own, but no other. */
ashlar_status ashlari_edit_regions(ashlar_edit *edit, const ashlar_box *chunks,
                                   ashlari_region_editor *editor, const void *user);

/* How much of a region a brush changes. */
typedef enum ashlari_coverage {
    ASHLARI_COVERS_NONE,
    ASHLARI_COVERS_SOME,
    ASHLARI_COVERS_ALL /* If the region is a tile, it becomes another. */
} ashlari_coverage;

/* Classifies a region, or a part of one. It may answer SOME when in doubt. */
typedef ashlari_coverage ashlari_coverage_test(const void *brush, const ashlar_box *chunks,
                                               ashlari_slot tile);

/* Call this before a brush writes within `chunks`. It refuses one that would write under a
 * prediction, or that a dry run shows to be past ASHLAR_MAX_EDIT_CHUNKS. */
ashlar_status ashlari_edit_check_brush(ashlar_edit *edit, const ashlar_box *chunks,
                                       ashlari_coverage_test *test, const void *brush);

#endif
