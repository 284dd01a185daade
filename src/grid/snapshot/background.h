/* A background is a box of chunks with a default material, such as endless air or bedrock. It
 * applies wherever the tree has no entry. */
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
    bool open_air; /* One background of air covers all space, which enables fast paths. */
    ashlari_background items[ASHLAR_MAX_BACKGROUNDS];
} ashlari_backgrounds;

/* The background tile at `chunk`, or the unknown tile if no background covers it. */
ASHLARI_INLINE ashlari_slot ashlari_backgrounds_get(const ashlari_backgrounds *backgrounds,
                                                    const int32_t chunk[3]) {
    for (uint32_t i = backgrounds->count; i-- > 0;) {
        const ashlari_background *item = &backgrounds->items[i];
        if (ashlari_box_contains(&item->chunks, chunk)) return ashlari_tile(item->material);
    }
    return ASHLARI_UNKNOWN_TILE;
}

/* Shrinks `extent` around `chunk` until all of it has the same background tile. */
void ashlari_backgrounds_narrow(const ashlari_backgrounds *backgrounds, const int32_t chunk[3],
                                ashlar_box *extent);

/* Visits `chunks` in boxes that each have one background tile. */
ashlar_status ashlari_backgrounds_visit(const ashlari_backgrounds *backgrounds,
                                        const ashlar_box *chunks, ashlari_visitor *visitor,
                                        void *user);

bool ashlari_backgrounds_equal(const ashlari_backgrounds *a, const ashlari_backgrounds *b);

#endif
