/* A persistent sparse bit set of chunks. Chunks that lie together cost about one bit each.
 *
 * It is a tree whose keys are blocks of 4 x 2 x 4 chunks, and whose tiles are 32-bit masks. Its
 * visitors are the tree's: they get ASHLARI_MEMBER for a member, and ASHLARI_ABSENT for any other
 * chunk. */
#ifndef ASHLARI_GRID_TREE_CHUNK_SET_H
#define ASHLARI_GRID_TREE_CHUNK_SET_H

#include "grid/tree/tree.h"

/* The same as the unknown tile, so that a set of evicted chunks reads as unknown space. */
#define ASHLARI_MEMBER ASHLARI_UNKNOWN_TILE

/* A block is 2^shift chunks wide on each axis. */
enum { ASHLARI_BLOCK_SHIFT_X = 2, ASHLARI_BLOCK_SHIFT_Y = 1, ASHLARI_BLOCK_SHIFT_Z = 2 };

/* A block's tile as a mask of 4 x 4 x 4 parts, like a node's. Each chunk is two parts high. */
static inline uint64_t ashlari_block_as_cube(ashlari_slot tile) {
    uint64_t cube = 0;
    for (uint32_t row = 0; row < 8; row++)
        cube |= (ashlari_tile_value(tile) >> 4 * row & 15) * 0x11 << 8 * row;
    return cube;
}

/* A zeroed set is empty. */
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

/* Shrinks `extent` around `chunk` until its chunks are all members, or all not. */
void ashlari_chunk_set_narrow(const ashlari_chunk_set *set, const int32_t chunk[3],
                              ashlar_box *extent);

/* If these fail, the set is still valid but may have a part of the change. */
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

/* For work on many chunks at once. `cube` is a block of 4 x 4 x 4 chunks, and `chunks` a mask of
 * it, as in grid/tree/block.h. */
typedef ashlar_status ashlari_mask_visitor(void *user, const int32_t cube[3], uint64_t chunks);

ashlar_status ashlari_chunk_set_add_mask(ashlari_chunk_set *set, ashlari_heap *heap,
                                         const int32_t cube[3], uint64_t chunks);

/* Visits each member once: large boxes of them with `on_box`, and the rest with `on_mask`. */
ashlar_status ashlari_chunk_set_visit_masks(const ashlari_chunk_set *set, ashlari_visitor *on_box,
                                            ashlari_mask_visitor *on_mask, void *user);

/* For the file formats, which store blocks as they are: the mask of a full block, and the range of
 * block coordinates. */
#define ASHLARI_WHOLE_BLOCK UINT32_MAX
ashlar_box ashlari_chunk_set_all_blocks(void);

#endif
