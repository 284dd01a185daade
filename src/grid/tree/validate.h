/* Validating trees and sets of chunks. See base/validate.h. */
#ifndef ASHLARI_GRID_TREE_VALIDATE_H
#define ASHLARI_GRID_TREE_VALIDATE_H

#include "base/validate.h"
#include "grid/tree/chunk_set.h"

/* Is given one chunk with its leaf, or a box of chunks that share a tile. */
typedef ashlari_fault ashlari_slot_validator(const void *user, const ashlar_box *chunks,
                                             ashlari_slot slot);

/* Checks the nodes, and has `check`, which may be NULL, check each entry. */
ashlari_fault ashlari_tree_validate(const ashlari_tree *tree, ashlari_slot_validator *check,
                                    const void *user);

/* As ashlari_tree_validate(), but skips the nodes and leaves that `earlier`, a valid tree, has in
 * the same place. */
ashlari_fault ashlari_tree_validate_since(const ashlari_tree *tree, const ashlari_tree *earlier,
                                          ashlari_slot_validator *check, const void *user);

ashlari_fault ashlari_chunk_set_validate(const ashlari_chunk_set *set);
ashlari_fault ashlari_chunk_set_validate_since(const ashlari_chunk_set *set,
                                               const ashlari_chunk_set *earlier);

/* Lets any visit or diff run a validator. Pass this struct as the `user` of one of the visitors
 * below. The walk ends at the first fault. */
typedef struct ashlari_slot_check {
    ashlari_slot_validator *check;
    const void *user;
    ashlari_fault fault;
} ashlari_slot_check;

ashlari_visitor ashlari_check_slot;
ashlari_diff_visitor ashlari_check_slot_before;
ashlari_diff_visitor ashlari_check_slot_after;

#endif
