/* Streaming through air and rock without marking each chunk.
 *
 * A block of chunks is *calm* if all that is known in and around it is one material with no partial
 * shape. No surface can be there yet, and whichever load brings one will mark it. So a load into a
 * calm block, or new demand for it, needs no mark for a drawn surface such as a mesh. */
#ifndef ASHLARI_WORLD_DIRTY_CALM_H
#define ASHLARI_WORLD_DIRTY_CALM_H

#include "world/derive/kinds.h"

/* Whether cells of a material show or collide even among their like. */
bool ashlari_is_shaped(const void *materials, ashlar_material_id material);

/* The test for one root. It remembers its last answer, since neighbours are asked for in a row. */
typedef struct ashlari_calm {
    const ashlar_world *world;
    const ashlar_snapshot *root;
    ashlari_kinds kinds; /* Those that have no result in a calm block. */
    int32_t reach;       /* How far those kinds read, in chunks. */
    int32_t all_reach;   /* The same for every kind. */
    int32_t block[3];
    ashlari_kinds answer;
} ashlari_calm;

ashlari_calm ashlari_calm_make(const ashlar_world *world, const ashlar_snapshot *root);

/* The kinds that can have no result in `block`, nor anywhere that reads it. */
ashlari_kinds ashlari_calm_kinds(ashlari_calm *calm, const int32_t block[3]);

/* The kinds that need no mark when a piecemeal edit in a streaming world changes `chunks` from one
 * view to another: for a load into a calm block, and for an unload that nothing wanted reads. */
ashlari_kinds ashlari_calm_kinds_for_change(ashlari_calm *calm, const ashlar_box *chunks,
                                            ashlari_view before, ashlari_view after);

#endif
