/* Turning a walker's move between two floors into links. Steps and ledges both end here, and so
 * would a new kind of edge: see nav/agent/actions.h. */
#ifndef ASHLARI_NAV_BUILD_PASSAGES_H
#define ASHLARI_NAV_BUILD_PASSAGES_H

#include "nav/build/builder.h"

/* A walker's move from one floor to another. It leaves at `line` on `axis`, anywhere from `low` to
 * `high` on the other. */
typedef struct ashlari_passage {
    const ashlari_floor_maps *from;
    const ashlari_floor_maps *to;
    int axis;
    bool forward;
    int32_t line;
    int32_t low;
    int32_t high;
    int32_t shift;
    ashlar_action action;
} ashlari_passage;

/* Adds the links for those parts of a passage that start within the tile. */
ashlar_status ashlari_builder_add_passage(ashlari_tile_builder *build,
                                          const ashlari_passage *passage);

#endif
