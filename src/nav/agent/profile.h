/* A profile in the planner's terms. A material table holds them, as counted objects. */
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
    int32_t half[3]; /* Of its box. A walker's position is half[2] below the centre of that. */
    int32_t height;
    int32_t step;
    int32_t jump;
    int32_t drop;
    int32_t climb;
    int32_t slope_run; /* The least run for a rise of more than a step; 0 is none. */
    float action_costs[ASHLARI_ACTION_COUNT]; /* By ::ashlar_action. */
    /* Where a tile needs to know the agent's places, and what decides those. */
    ashlari_extent window;
    ashlari_extent reach;
    ashlar_footprint footprint;
} ashlari_profile;

/* Checks a caller's profile, and makes ours of it. */
ashlar_status ashlari_profile_create(ashlari_heap *heap, const ashlari_settings *settings,
                                     const ashlar_profile *given, uint64_t version,
                                     ashlari_profile **out_profile, ashlar_error *error);

/* NULL if `index` is out of range or not defined. */
static inline const ashlari_profile *ashlari_profile_of(const ashlari_material_table *materials,
                                                        uint32_t index) {
    return index < ASHLAR_MAX_PROFILES ? materials->profiles[index] : NULL;
}

float ashlari_profile_material_cost(const ashlari_profile *profile,
                                    const ashlari_material_table *materials,
                                    ashlar_material_id material);

/* No length costs less than this times itself. */
float ashlari_profile_min_cost(const ashlari_profile *profile,
                               const ashlari_material_table *materials);

/* How deep a walker floats: a step, so that it can climb onto a bank that is level with the water.
 */
static inline int32_t ashlari_profile_draft(const ashlari_profile *profile) {
    return ashlari_min(profile->step, profile->height / 2);
}

/* Whether the profile plans with this overlay open, whatever its state. */
static inline bool ashlari_profile_opens(const ashlari_profile *profile,
                                         const ashlari_overlay *overlay) {
    return (overlay->given.door_keys & profile->given.door_keys) != 0;
}

#endif
