/* Boxes of one material that answer where the tree has no entry. */
#ifndef ASHLARI_GRID_SNAPSHOT_BACKGROUND_H
#define ASHLARI_GRID_SNAPSHOT_BACKGROUND_H

#include "grid/tree/tree.h"

#include <ashlar/edit.h>

typedef struct ashlari_background {
    ashlar_box chunks;
    uint32_t material;
} ashlari_background;

/* A later one wins over an earlier one. */
typedef struct ashlari_backgrounds {
    uint32_t count;
    bool open_air; /* Air answers everywhere. */
    ashlari_background items[ASHLAR_MAX_BACKGROUNDS];
} ashlari_backgrounds;

/* The tile that answers for `chunk`: unknown if none covers it. */
ASHLARI_INLINE ashlari_slot ashlari_backgrounds_get(const ashlari_backgrounds *backgrounds,
                                                    const int32_t chunk[3]) {
    for (uint32_t i = backgrounds->count; i-- > 0;) {
        const ashlari_background *item = &backgrounds->items[i];
        if (ashlari_box_contains(&item->chunks, chunk)) return ashlari_tile(item->material);
    }
    return ASHLARI_UNKNOWN_TILE;
}

/* Shrinks `extent`, which holds `chunk`, until one tile answers for all of it. */
void ashlari_backgrounds_narrow(const ashlari_backgrounds *backgrounds, const int32_t chunk[3],
                                ashlar_box *extent);

/* Visits `chunks` in boxes for which one tile answers. */
ashlar_status ashlari_backgrounds_visit(const ashlari_backgrounds *backgrounds,
                                        const ashlar_box *chunks, ashlari_visitor *visitor,
                                        void *user);

bool ashlari_backgrounds_equal(const ashlari_backgrounds *a, const ashlari_backgrounds *b);

#endif
