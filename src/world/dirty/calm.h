/* Streaming through air and rock without marking each chunk.
 *
 * Chunks are *calm* if all that is known in and around them is one material with no partial shape.
 * No surface can be there yet, and whichever load brings one will mark it. So a load of calm
 * chunks, or new demand for them, needs no mark for a drawn surface such as a mesh. */
#ifndef ASHLARI_WORLD_DIRTY_CALM_H
#define ASHLARI_WORLD_DIRTY_CALM_H

#include "world/derive/kinds.h"

/* Whether cells of a material show or collide even among their like. */
bool ashlari_is_shaped(const void *materials, ashlar_material_id material);

/* The test for one root. */
typedef struct ashlari_calm {
    const ashlar_snapshot *root;
    ashlari_kinds kinds; /* Those that have no result where it is calm. */
    int32_t reach;       /* How far those kinds read, in chunks. */
    int32_t all_reach;   /* The same for every kind. */
} ashlari_calm;

ashlari_calm ashlari_calm_make(const ashlari_derive_options *derive, const ashlar_snapshot *root);

/* The kinds that can have no result at any of `chunks`. */
ashlari_kinds ashlari_calm_kinds(const ashlari_calm *calm, const ashlar_box *chunks);

/* Is given chunks that were all unknown and have been loaded, or the reverse. */
typedef ashlar_status ashlari_paging_visitor(void *user, const ashlar_box *chunks, bool loads);

/* For an edit by streaming, in place of a diff: visits the chunks that it loads or evicts, with
 * their views in the world's root and in `after`. It skips those that need no mark for any of
 * `kinds`, which it narrows during each visit to those that may. The kinds under the sky read
 * so far that it pays to mark them a box at a time, so those go to `on_box`. */
ashlar_status ashlari_visit_streamed(const ashlar_world *world, const ashlar_snapshot *after,
                                     ashlari_kinds *kinds, ashlari_diff_visitor *visitor,
                                     ashlari_paging_visitor *on_box, void *user);

#endif
