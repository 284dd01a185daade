/* A persistent set of chunks, at about a bit each where they lie together.
 *
 * It is a tree over blocks of 4 x 2 x 4 chunks, whose tiles are masks of 32 bits. Walks report a
 * member as ASHLARI_MEMBER and any other chunk as absent, so the visitors of trees serve here too.
 */
#ifndef ASHLARI_GRID_TREE_CHUNK_SET_H
#define ASHLARI_GRID_TREE_CHUNK_SET_H

#include "grid/tree/tree.h"

/* The unknown tile, since that is how a grid's evicted chunks look. */
#define ASHLARI_MEMBER ASHLARI_UNKNOWN_TILE

/* All zeros is the empty set. */
typedef struct ashlari_chunk_set {
    ashlari_tree blocks;
} ashlari_chunk_set;

static inline ashlari_chunk_set ashlari_chunk_set_copy(const ashlari_chunk_set *set) {
    return (ashlari_chunk_set){ashlari_tree_copy(&set->blocks)};
}

static inline void ashlari_chunk_set_clear(ashlari_chunk_set *set) {
    ashlari_tree_clear(&set->blocks);
}

bool ashlari_chunk_set_contains(const ashlari_chunk_set *set, const int32_t chunk[3]);

/* False only if none of `chunks` is a member. It errs only where one mask repeats over a node. */
bool ashlari_chunk_set_may_overlap(const ashlari_chunk_set *set, const ashlar_box *chunks);

/* Shrinks `extent`, which holds `chunk`, until all of it is in the set or none. */
void ashlari_chunk_set_narrow(const ashlari_chunk_set *set, const int32_t chunk[3],
                              ashlar_box *extent);

/* After a failure of these the set is sound, but may hold a part of the change. */
ashlar_status ashlari_chunk_set_add(ashlari_chunk_set *set, ashlari_heap *heap,
                                    const ashlar_box *chunks);
ashlar_status ashlari_chunk_set_remove(ashlari_chunk_set *set, ashlari_heap *heap,
                                       const ashlar_box *chunks);

/* As ashlari_tree_visit() and ashlari_tree_diff(). */
ashlar_status ashlari_chunk_set_visit(const ashlari_chunk_set *set, const ashlar_box *chunks,
                                      ashlari_visitor *visitor, void *user);
ashlar_status ashlari_chunk_set_diff(const ashlari_chunk_set *before,
                                     const ashlari_chunk_set *after, ashlari_diff_visitor *visitor,
                                     void *user);

/* Visits the members among `chunks`, and no others. */
ashlar_status ashlari_chunk_set_visit_members(const ashlari_chunk_set *set,
                                              const ashlar_box *chunks, ashlari_visitor *visitor,
                                              void *user);

/* For the formats, which keep the blocks: the mask of one that is whole, and all that there are. */
#define ASHLARI_WHOLE_BLOCK UINT32_MAX
ashlar_box ashlari_chunk_set_all_blocks(void);

#endif
