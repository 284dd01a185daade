/* Light, with four channels from 0 to 15. docs/light.md has the rule.
 *
 * Light reaches 14 cells, so that of a chunk is a pure function of its 26 neighbours and of where
 * the sun falls into them (grid/sky/sky.h). Chunks that lie together share most of that work, so a
 * build takes several. It floods them and those around them (light/flood.h), except where a root
 * already has the answer. That saves time, and never changes the result. */
#ifndef ASHLARI_LIGHT_BUILD_H
#define ASHLARI_LIGHT_BUILD_H

#include "grid/snapshot/root.h"
#include "light/result.h"

/* The light that a root stores for a chunk, if that is current. Else absent. */
static inline ashlari_slot ashlari_light_if_current(const ashlar_snapshot *root,
                                                    const int32_t chunk[3]) {
    const ashlari_derived *derived = &root->derived[ASHLARI_LIGHT];
    return ashlari_tree_get(&derived->safety, chunk) == ASHLARI_ABSENT
               ? ashlari_tree_get(&derived->results, chunk)
               : ASHLARI_ABSENT;
}

/* Works out the light of `count` different chunks, which are known and lie close together. Unknown
 * space around them gives no light. Each result is a tile, or a leaf with one reference. After a
 * failure all are absent. Any thread. */
ashlar_status ashlari_light_build(const ashlar_snapshot *root, const int32_t (*chunks)[3],
                                  uint32_t count, ashlari_slot *out_results);

#endif
