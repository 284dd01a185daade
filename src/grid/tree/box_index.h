/* A bounding volume hierarchy (BVH) over boxes of chunks, for overlap and nearest-box queries. It
 * is built top-down by midpoint splits, and rebuilt whenever the boxes change. */
#ifndef ASHLARI_GRID_TREE_BOX_INDEX_H
#define ASHLARI_GRID_TREE_BOX_INDEX_H

#include "base/array.h"
#include "grid/tree/box.h"

typedef struct ashlari_box_index {
    ashlari_array nodes; /* The leaves, then the inner nodes. The last is the root. */
} ashlari_box_index;

ashlari_box_index ashlari_box_index_make(ashlari_heap *heap);

/* Makes room for `count` boxes in all, so that nothing else here can fail. */
ashlar_status ashlari_box_index_reserve(ashlari_box_index *index, size_t count);

/* To build it: begin, add each box that is not empty, and finish. */
static inline void ashlari_box_index_begin(ashlari_box_index *index) {
    index->nodes.count = 0;
}
void ashlari_box_index_add(ashlari_box_index *index, const ashlar_box *box, size_t item);
void ashlari_box_index_finish(ashlari_box_index *index);

typedef void ashlari_item_visitor(void *user, size_t item);

/* Visits the items whose boxes overlap `box`, in no stated order. */
void ashlari_box_index_visit(const ashlari_box_index *index, const ashlar_box *box,
                             ashlari_item_visitor *visitor, void *user);

/* The squared distance from `chunk` to the nearest box, capped at `max_square`. */
int64_t ashlari_box_index_nearest(const ashlari_box_index *index, const int32_t chunk[3],
                                  int64_t max_square);

static inline void ashlari_box_index_clear(ashlari_box_index *index) {
    ashlari_array_clear(&index->nodes);
}

#endif
