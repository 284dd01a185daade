/* An agent's size and abilities, converted to navigation's units. Profiles are reference counted,
 * and a snapshot's material table holds them. */
#ifndef ASHLARI_NAV_AGENT_PROFILE_H
#define ASHLARI_NAV_AGENT_PROFILE_H

#include "grid/snapshot/root.h"
#include "nav/agent/frame.h"

#include <ashlar/navigation.h>
#include <ashlar/path.h>

enum { ASHLARI_ACTION_COUNT = ASHLAR_ACTION_FLY + 1 };

/* Lengths are in units. Sizes are rounded up, and abilities down. */
typedef struct ashlari_profile {
    ashlari_object object;
    ashlar_profile given;
    uint64_t version;
    ashlar_layers layers;
    bool walks;
    bool swims;
    /* Half the size of its box. A walker's position is at its feet, and any other's at the centre.
     */
    int32_t half[3];
    int32_t height;
    int32_t step;
    int32_t jump;
    int32_t drop;
    int32_t climb;
    int32_t slope_run; /* The shortest run that may gain more than a step, or 0 for no limit. */
    float action_costs[ASHLARI_ACTION_COUNT]; /* By ::ashlar_action. */
    /* Relative to a tile: the positions that its builder must know about, which include the ends of
     * its links; the space whose blocks decide those; and the same in whole cells. */
    ashlari_extent window;
    ashlari_extent reach;
    ashlar_footprint footprint;
} ashlari_profile;

/* Validates a caller's profile and converts it. */
ashlar_status ashlari_profile_create(ashlari_heap *heap, const ashlari_settings *settings,
                                     const ashlar_profile *given, uint64_t version,
                                     ashlari_profile **out_profile, ashlar_error *error);

/* NULL if `index` is out of range or not defined. */
static inline const ashlari_profile *ashlari_profile_of(const ashlari_material_table *materials,
                                                        uint32_t index) {
    return index < ASHLAR_MAX_PROFILES ? materials->profiles[index] : NULL;
}

/* The cost multiplier of a material: the profile's own for it, or else the material's. It is
 * infinite if the material is forbidden. */
float ashlari_profile_material_cost(const ashlari_profile *profile,
                                    const ashlari_material_table *materials,
                                    ashlar_material_id material);

/* A lower bound on the cost of one cell of travel, which scales the heuristic of A*. */
float ashlari_profile_min_cost(const ashlari_profile *profile,
                               const ashlari_material_table *materials);

/* How deep a swimming walker's feet are under the surface. It is at most a step, so that it can
 * step onto a bank that is as high as the water. */
static inline int32_t ashlari_profile_draft(const ashlari_profile *profile) {
    return ashlari_min(profile->step, profile->height / 2);
}

/* Whether the profile plans with this overlay open, whatever its state. */
static inline bool ashlari_profile_opens(const ashlari_profile *profile,
                                         const ashlari_overlay *overlay) {
    return (overlay->given.door_keys & profile->given.door_keys) != 0;
}

#endif
