/* An agent's size and abilities, converted to navigation's units. Profiles are reference counted,
 * and a snapshot's material table holds them. */
#ifndef ASHLARI_NAV_AGENT_PROFILE_H
#define ASHLARI_NAV_AGENT_PROFILE_H

#include "base/exact.h"
#include "grid/snapshot/root.h"
#include "nav/agent/frame.h"
#include "nav/agent/tolerances.h"

#include <ashlar/navigation.h>
#include <ashlar/path.h>

enum { ASHLARI_ACTION_COUNT = ASHLAR_ACTION_FLY + 1 };

/* What an agent may meet around it. The more there is, the further a tile must look. */
typedef enum ashlari_scenery {
    ASHLARI_ANY_BOXES,  /* Partial shapes and objects too. */
    ASHLARI_ONLY_CUBES, /* No tall box, no liquid with a level, and no tread under a cell deep. */
    ASHLARI_ON_MARCHING_CUBES, /* Any boxes, and a smooth surface. */
    ASHLARI_ON_DUAL_CONTOURING,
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
    double max_slope; /* Rise over run, with the default resolved. */
    int32_t
        slope_run; /* No flight of steps that is too steep is as long. 0 if there can be none. */
    /* For a smooth surface: see columns.h. Without one, the last two are `step` and the rest 0. */
    int32_t column;      /* The width of a column. */
    int32_t height_mask; /* One less than the spacing of the heights that their tops may have. */
    int32_t margin;      /* In cells: how far from a column the cells are that decide it. */
    int32_t slope_step;  /* The most that a walker's box rises as it reaches the next column. */
    int32_t max_sag;     /* How far under its box the ground at its centre may be. */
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

/* The variant that is right anywhere in a world with these settings. */
static inline const ashlari_profile *ashlari_profile_for(const ashlari_profile *profile,
                                                         const ashlari_settings *settings) {
    if (!ashlari_is_smooth(settings)) return &profile->variants[ASHLARI_ANY_BOXES];
    return &profile->variants[settings->surface == ASHLAR_SURFACE_MARCHING_CUBES
                                  ? ASHLARI_ON_MARCHING_CUBES
                                  : ASHLARI_ON_DUAL_CONTOURING];
}

/* The cheapest variant that is right with these materials, and with or without overlays. */
static inline const ashlari_profile *ashlari_profile_among(const ashlari_profile *profile,
                                                           const ashlari_settings *settings,
                                                           const ashlari_material_table *materials,
                                                           bool has_overlays) {
    return materials->shapes.any || has_overlays || ashlari_is_smooth(settings)
               ? ashlari_profile_for(profile, settings)
               : &profile->variants[ASHLARI_ONLY_CUBES];
}

static inline const ashlari_profile *ashlari_profile_in(const ashlari_profile *profile,
                                                        const ashlar_snapshot *snapshot) {
    return ashlari_profile_among(profile, &snapshot->settings, snapshot->materials,
                                 snapshot->overlays.by_chunk.top != NULL);
}

/* Whether a walker at this height stands on a smooth surface. The tops of its columns, and no
 * others, are one unit above a multiple of their spacing. */
ASHLARI_INLINE bool ashlari_is_on_slope(const ashlari_profile *profile, int64_t height) {
    return (height & profile->height_mask) == 1;
}

/* Whether a walker gets from one floor to the next. A slope is no step, however it is cut up. */
ASHLARI_INLINE bool ashlari_can_step(const ashlari_profile *profile, int64_t from, int64_t to) {
    const int64_t rise = to > from ? to - from : from - to;
    return rise <= profile->step ||
           (rise <= profile->slope_step && ashlari_is_on_slope(profile, from) &&
            ashlari_is_on_slope(profile, to));
}

/* The slope limit, for a flight that gains `rise` from the edge of one step to that of another. */
static inline bool ashlari_is_too_steep(const ashlari_profile *profile, int64_t rise, int64_t run) {
    return (double)rise > profile->max_slope * (double)run + ASHLARI_NAV_LENGTH_ROUNDING;
}

/* A tread is too steep if this, for its steepest flight along each axis, adds up to more than 1. It
 * is the square of the gradient, as a share of the limit's, or 2 for a flight that is too steep
 * alone. The mover adds a cell to each run. But its run may be a cell shorter than this one, down
 * to that of the limit, and the planner must not be laxer. */
static inline double ashlari_flight_steepness(const ashlari_profile *profile, int64_t rise,
                                              int64_t run) {
    if (ashlari_is_too_steep(profile, rise, run)) return 2;
    const double at_limit = (double)rise / profile->max_slope;
    const double share = at_limit / ashlari_fmax((double)run, at_limit + ASHLARI_UNITS);
    return share * share;
}

/* In cells: how far above and below a walkable part of a column its steep parts may begin. */
static inline int32_t ashlari_span_margin(const ashlari_profile *profile) {
    return profile->column ? ashlari_min(ashlari_cells_for(2 * profile->slope_step), 8) + 1 : 0;
}

/* A copy for a tile in which there is no flight of steps, whose builder need not look as far. */
ashlari_profile ashlari_profile_without_flights(const ashlari_profile *profile);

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

/* Forbidding one material of a liquid forbids its other levels too. So redefining that material can
 * change the costs of others, which were not redefined. This tells whether it has. */
bool ashlari_profile_forbids_other_liquids(const ashlari_profile *profile,
                                           const ashlari_material_table *before,
                                           const ashlari_material_table *after);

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
