/* The regions of an edit's grid in a box, listed first so that the grid can change meanwhile. */
#ifndef ASHLARI_WORLD_REGIONS_H
#define ASHLARI_WORLD_REGIONS_H

#include "world/edit.h"

/* Gets a single chunk that is more than a tile, with `tile` absent, or any number with one tile. */
typedef ashlar_status ashlari_region_editor(ashlar_edit *edit, const void *user,
                                            const ashlar_box *chunks, ashlari_slot tile);

/* Calls `editor` for each region of `chunks`. It may change its own region and no other. */
ashlar_status ashlari_edit_regions(ashlar_edit *edit, const ashlar_box *chunks,
                                   ashlari_region_editor *editor, const void *user);

#endif
