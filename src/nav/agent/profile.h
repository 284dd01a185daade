/* An agent's size and abilities, converted to navigation's units. Profiles are reference counted,
 * and a snapshot's material table holds them. */
#ifndef ASHLARI_NAV_AGENT_PROFILE_H
#define ASHLARI_NAV_AGENT_PROFILE_H

#include "grid/snapshot/root.h"
#include "nav/agent/frame.h"

#include <ashlar/navigation.h>
#include <ashlar/path.h>

enum { ASHLARI_ACTION_COUNT = ASHLAR_ACTION_FLY + 1 };

/* What an agent may meet around it. The more there is, the further a tile must look. */
typedef enum ashlari_scenery {
    ASHLARI_ANY_BOXES,  /* Partial shapes and objects too. */
    ASHLARI_ONLY_CUBES, /* No tall box, no liquid with a level, and no tread under a cell deep. */
    ASHLARI_SCENERY_COUNT
} ashlari_scenery;

/* Lengths are in units. Sizes are rounded up, and abilities down.
 *
 * One allocation holds a variant for each scenery. The first is the one that is reference counted,
 * and that the material table has. */
typedef struct ashlari_profile {
    ashlari_object object;
    const struct ashlari_profile *variants;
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
     * its links; the space whose cells decide those; and what its halo must hold. The last is
     * the same for cubes as for any boxes. */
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

/* The variant for a world with these materials, in which there are no overlays unless
 * `has_overlays`. */
static inline const ashlari_profile *ashlari_profile_among(const ashlari_profile *profile,
                                                           const ashlari_material_table *materials,
                                                           bool has_overlays) {
    return &profile->variants[materials->shapes.any || has_overlays ? ASHLARI_ANY_BOXES
                                                                    : ASHLARI_ONLY_CUBES];
}

static inline const ashlari_profile *ashlari_profile_in(const ashlari_profile *profile,
                                                        const ashlar_snapshot *snapshot) {
    return ashlari_profile_among(profile, snapshot->materials,
                                 snapshot->overlays.by_chunk.top != NULL);
}

/* The cells that `reach` overlaps, in the world's axes. */
ashlar_box ashlari_profile_cells_in_reach(const ashlari_profile *profile, ashlar_up up);

/* The part of the footprint that a tile of this variant depends on. */
ashlar_footprint ashlari_profile_cells_read(const ashlari_profile *profile, ashlar_up up);

/* How far above its cell a block may reach, in units. */
static inline int32_t ashlari_profile_overhang(const ashlari_profile *profile,
                                               const ashlari_material_table *materials) {
    /* A forbidden material blocks whatever its layers are. */
    const ashlar_layers layers = profile->given.material_cost_count ? UINT32_MAX : profile->layers;
    return (int32_t)ashlari_overhang_on(&materials->shapes, layers) * (ASHLARI_UNITS / 16);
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
