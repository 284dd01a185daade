/* Keeping the sky index up to date, at the cost of what a commit has changed. */
#ifndef ASHLARI_GRID_SKY_UPDATE_H
#define ASHLARI_GRID_SKY_UPDATE_H

#include "grid/sky/columns.h"

/* Gives `after` covers for those of `chunks` that are known in `before`, and that the sun may
 * reach. They are in one stack. In a world that does not stream, that is all under the sky. */
ashlar_status ashlari_sky_remember(const ashlar_snapshot *before, ashlar_snapshot *after,
                                   const ashlar_box *chunks);

/* Updates `after`, a fork of `before` whose grid is complete. `restored` is the snapshot whose
 * covers the edit has brought back, or NULL. If it `remembers_unloads`, it covers the chunks that
 * have become unknown above any that stay, and drops the covers that nothing needs any more. */
ashlar_status ashlari_sky_update(const ashlar_snapshot *before, ashlar_snapshot *after,
                                 const ashlar_snapshot *restored, bool remembers_unloads);

/* The ashlari_cover_material_bit() of each material that the sun passes in another way, or that has
 * lost its definition. */
uint64_t ashlari_sky_redefined_materials(const ashlar_snapshot *before,
                                         const ashlar_snapshot *after);

#endif
