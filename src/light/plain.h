/* Chunks whose light is not stored, since it follows from their materials and the sky.
 *
 * Those are the opaque chunks, and the *calm* ones, whose known neighbours are all
 * of their own material. So air and rock take no memory and no jobs, however much there is of them.
 */
#ifndef ASHLARI_LIGHT_PLAIN_H
#define ASHLARI_LIGHT_PLAIN_H

#include "grid/snapshot/root.h"
#include "light/result.h"

/* The light of a chunk that is all opaque, with no lamp unless it is all lamp. That is a tile, and
 * it is absent for any other chunk. */
ashlari_slot ashlari_light_of_opaque(const ashlar_snapshot *root, const int32_t chunk[3],
                                     ashlari_view view);

/* Whether a known chunk is opaque or calm. */
bool ashlari_light_is_plain(const ashlar_snapshot *root, const int32_t chunk[3]);

/* The light of such a chunk, as a tile. Absent for any other, and at the edge of a shadow. */
ashlari_slot ashlari_light_of_plain(const ashlar_snapshot *root, const int32_t chunk[3]);

#endif
