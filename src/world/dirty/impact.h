/* The part of a change that one kind of derived data can tell.
 *
 * Most kinds see less than all there is to a material: to a navmesh, wheat of every age is air, and
 * to a mesh, one opaque cube in the next chunk is as good as another. A descriptor's `effect_of`
 * says so for one pair of materials. This applies it to the cells and objects of a chunk. */
#ifndef ASHLARI_WORLD_DIRTY_IMPACT_H
#define ASHLARI_WORLD_DIRTY_IMPACT_H

#include "grid/overlay/compare.h"
#include "world/derive/kinds.h"

/* Asks one kind about substitutions from one root to the next. */
typedef struct ashlari_judge {
    const ashlari_descriptor *descriptor;
    ashlari_substitution change;
    bool sees_objects;
    uint32_t keys;
    uint32_t channels;
} ashlari_judge;

ashlari_judge ashlari_judge_make(const ashlari_derive_options *derive,
                                 const ashlar_snapshot *before, const ashlar_snapshot *after,
                                 uint32_t kind, const ashlar_footprint *footprint);

ashlari_effect ashlari_judge_substitution(const ashlari_judge *judge, ashlari_subject subject,
                                          ashlar_material_id before, ashlar_material_id after);

/* The greatest effect that new definitions of materials have in a view. */
ashlari_effect ashlari_judge_redefinitions(const ashlari_judge *judge, ashlari_view view);

/* Whether they can have any effect anywhere. */
bool ashlari_judge_minds_redefinitions(const ashlari_judge *judge);

/* What a kind may be able to tell of the changes in one chunk. It points into itself. */
typedef struct ashlari_impact {
    const ashlari_judge *judge;
    const ashlari_mask *mask; /* All such changes. */
    ashlar_box bounds;        /* Of those, in the chunk's own coordinates. */
    const ashlari_mask
        *cells; /* Those of them that are to materials, and are still to be judged. */
    ashlari_view views[2];
    bool has_others;             /* Objects or channels have changed, with an effect. */
    ashlari_mask others_for_all; /* If so: those with one on all readers. */
    ashlari_mask storage[2];
} ashlari_impact;

/* If `exact`, the mask has no cell without an effect. Otherwise cells are judged only as they are
 * asked about, and the first one usually gives the answer. */
void ashlari_impact_find(const ashlari_judge *judge, const ashlari_changes *changes, bool exact,
                         ashlari_impact *out_impact);

/* Whether a change within `local` has at least this effect. For ASHLARI_OWN_CHUNK, that box is all
 * of `bounds`. */
bool ashlari_impact_reaches(const ashlari_impact *impact, const ashlar_box *local,
                            ashlari_effect effect);

#endif
