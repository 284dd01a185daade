/* Merging the solids of one chunk into boxes. */
#ifndef ASHLARI_COLLIDE_COLLIDER_MERGE_H
#define ASHLARI_COLLIDE_COLLIDER_MERGE_H

#include "collide/collider/solids.h"

/* Where boxes go. Those past the capacity are only counted. */
typedef struct ashlari_collider_list {
    ashlar_collider_box *boxes;
    size_t capacity;
    size_t count;
} ashlari_collider_list;

/* Counts one more box, and gives its place if it has one. */
static inline ashlar_collider_box *ashlari_collider_list_add(ashlari_collider_list *list) {
    return list->count++ < list->capacity ? &list->boxes[list->count - 1] : NULL;
}

/* Adds the boxes within `cells`, counted from the chunk's corner, which the list sees at `corner`.
 */
void ashlari_collider_merge(ashlari_collider_neighborhood *neighborhood, const ashlar_box *cells,
                            const int32_t corner[3], ashlari_collider_list *list);

#endif
