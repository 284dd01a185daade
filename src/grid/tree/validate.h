/* Validating trees and sets of chunks. See base/validate.h. */
#ifndef ASHLARI_GRID_TREE_VALIDATE_H
#define ASHLARI_GRID_TREE_VALIDATE_H

#include "base/validate.h"
#include "grid/tree/chunk_set.h"

/* Gets a single chunk with its leaf, or any number with one tile. */
typedef ashlari_fault ashlari_slot_validator(const void *user, const ashlar_box *chunks,
                                             ashlari_slot slot);

/* Checks the nodes, and has `check`, which may be NULL, check each entry. */
ashlari_fault ashlari_tree_validate(const ashlari_tree *tree, ashlari_slot_validator *check,
                                    const void *user);

ashlari_fault ashlari_chunk_set_validate(const ashlari_chunk_set *set);

#endif
