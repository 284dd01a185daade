/* The kinds of path edge (::ashlar_action), and the rules for them that the tile builder and the
 * path check share.
 *
 * Walking, swimming and flying happen within regions, and across the portals between regions
 * that touch. Every other action is an off-mesh link: an ashlari_nav_link whose `shift`, its
 * horizontal length, is not 0. The search and the funnel handle such a link by its `shift`,
 * `extra_cost` and `action` alone, so they need no change for a new kind.
 *
 * To add a kind of off-mesh link, such as a jump across a gap:
 *
 * 1. Add its constant to ::ashlar_action in ashlar/path.h, and raise ASHLARI_ACTION_COUNT in
 *    nav/agent/profile.h. Append its limit and its cost to ::ashlar_profile in
 *    ashlar/navigation.h, with a `reserved` field if they would leave padding.
 * 2. Add them to ashlari_profile, and to read_abilities() and read_costs() in
 *    nav/agent/profile.c. Make widen_for_walker() there cover the link's far end. A link runs
 *    along one horizontal axis and ends in the next tile at most, so limit it to 16 cells.
 * 3. Add it to all three functions below.
 * 4. Find where it is possible, in a new stage of the tile builder that calls
 *    ashlari_builder_add_passage(). nav/build/ledges.c is the model, and nav/build/tile.c
 *    runs the stages.
 * 5. State the same rule for one position in nav/agent/stance.c, and call that from
 *    cross_ledge() in nav/path/check.c.
 * 6. If it can be horizontal, make is_straight() in nav/path/doors.c false for it, or a door would
 *    put a waypoint in mid-air.
 * 7. In tests/nav, add its limit to land_set_profile() in trip.c, and its rule to referee.c and
 *    flood.c. In test_path_checks.c, which holds the builder and the check to the same rules, give
 *    a profile the ability and extend the expected actions. */
#ifndef ASHLARI_NAV_AGENT_ACTIONS_H
#define ASHLARI_NAV_AGENT_ACTIONS_H

#include "nav/agent/profile.h"

static inline bool ashlari_action_is_off_mesh(ashlar_action action) {
    return action == ASHLAR_ACTION_JUMP || action == ASHLAR_ACTION_DROP ||
           action == ASHLAR_ACTION_CLIMB;
}

/* Whether the profile's tiles can have off-mesh links, which are the only ones that lead one way.
 */
static inline bool ashlari_has_off_mesh_links(const ashlari_profile *profile) {
    return profile->jump || profile->drop || profile->climb;
}

/* Whether an off-mesh action can gain `rise` units of height, which is negative for a descent. The
 * inner loop of nav/build/ledges.c knows the sign, and compares with the same limits directly. */
static inline bool ashlari_action_can_rise(const ashlari_profile *profile, ashlar_action action,
                                           int64_t rise) {
    ASHLARI_ASSERT(ashlari_action_is_off_mesh(action));
    if (action == ASHLAR_ACTION_JUMP) return rise > 0 && rise <= profile->jump;
    if (action == ASHLAR_ACTION_DROP) return rise < 0 && -rise <= profile->drop;
    ASHLARI_ASSERT(action == ASHLAR_ACTION_CLIMB);
    return rise != 0 && rise <= profile->climb && -rise <= profile->climb;
}

#endif
