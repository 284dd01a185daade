/* Merging the solids of one chunk into boxes. */
#ifndef ASHLARI_COLLIDE_COLLIDER_MERGE_H
#define ASHLARI_COLLIDE_COLLIDER_MERGE_H

#include "collide/collider/solids.h"

/* The output array. Boxes beyond its capacity are only counted. */
typedef struct ashlari_collider_list {
    ashlar_collider_box *boxes;
    size_t capacity;
    size_t count;
} ashlari_collider_list;

/* Counts one more box. Returns where to write it, or NULL if the list is full. */
static inline ashlar_collider_box *ashlari_collider_list_add(ashlari_collider_list *list) {
    return list->count++ < list->capacity ? &list->boxes[list->count - 1] : NULL;
}

/* Adds the boxes that cover the solids in `cells`, which are relative to the chunk's corner.
 * `corner` is where that corner lies in the coordinates of the list. */
void ashlari_collider_merge(ashlari_collider_neighborhood *neighborhood, const ashlar_box *cells,
                            const int32_t corner[3], ashlari_collider_list *list);

/* The same for only the parts of tall boxes that rise above one horizontal layer of cells. */
void ashlari_collider_merge_overhangs(ashlari_collider_neighborhood *neighborhood,
                                      const ashlar_box *layer, const int32_t corner[3],
                                      ashlari_collider_list *list);

#endif
