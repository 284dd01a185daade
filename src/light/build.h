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

typedef struct ashlari_stored_light {
    ashlari_slot light;        /* Borrowed, or absent. */
    ashlari_outdated outdated; /* All, if it is absent. */
} ashlari_stored_light;

static inline ashlari_stored_light ashlari_light_stored(const ashlar_snapshot *root,
                                                        const int32_t chunk[3]) {
    const ashlari_derived *derived = &root->derived[ASHLARI_LIGHT];
    const ashlari_slot light = ashlari_tree_get(&derived->results, chunk);
    if (light == ASHLARI_ABSENT) return (ashlari_stored_light){light, ASHLARI_ALL_OUTDATED};
    const ashlari_slot flags = ashlari_tree_get(&derived->safety, chunk);
    return (ashlari_stored_light){light, ashlari_tile_value(flags)};
}

/* Works out the light of `count` different chunks, which are known and lie close together. Unknown
 * space around them gives no light. Each result is a tile, or a leaf with one reference. After a
 * failure all are absent. Any thread. */
ashlar_status ashlari_light_build(const ashlar_snapshot *root, const int32_t (*chunks)[3],
                                  uint32_t count, ashlari_slot *out_results);

#endif
