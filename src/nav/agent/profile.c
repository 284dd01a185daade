/* Validating and converting a caller's profile, and working out how far its tiles read.
 *
 * Each read_*() function returns NULL, or what is wrong with the profile. */
#include "nav/agent/profile.h"

#include "base/error.h"
#include "base/exact.h"
#include "base/sized.h"
#include "nav/agent/actions.h"
#include "surface/terrain.h"

#include <math.h>

/* In units. With these bounds the widest footprint fits in a halo. */
enum { MAX_SLOPE_STEP = 4 * ASHLARI_UNITS, MAX_SAG = 16 * ASHLARI_UNITS };

/* Converts to units, rounding up or down. False unless `length` is from 0 to `max_cells`. */
static bool to_units(double length, double cell_size, int32_t max_cells, bool round_up,
                     int32_t *out_units) {
    if (ashlari_magnitude(length) > ashlari_magnitude(max_cells * cell_size) || length < 0)
        return false;
    const double units = length / cell_size * ASHLARI_UNITS;
    *out_units = (int32_t)(round_up ? ceil(units - ASHLARI_NAV_LENGTH_ROUNDING)
                                    : floor(units + ASHLARI_NAV_LENGTH_ROUNDING));
    return true;
}

static bool is_cost(float cost) {
    return ashlari_magnitude(cost) == 0 ||
           (ashlari_magnitude(cost) <= ashlari_magnitude(ASHLARI_NAV_MAX_COST) &&
            cost >= (float)ASHLARI_NAV_MIN_COST);
}

static bool is_infinity(float cost) {
    return ashlari_magnitude(cost) == ashlari_magnitude(INFINITY) && cost > 0;
}

static float or_one(float cost) {
    return cost == 0 ? 1 : cost;
}

static const char *read_body(ashlari_profile *profile, double cell_size) {
    const ashlar_profile *given = &profile->given;
    int32_t radius;
    if (!to_units(given->radius, cell_size, ASHLAR_MAX_AGENT_RADIUS, true, &radius) ||
        !to_units(given->half_extents[0], cell_size, ASHLAR_MAX_AGENT_RADIUS, true,
                  &profile->half[0]) ||
        !to_units(given->half_extents[1], cell_size, ASHLAR_MAX_AGENT_RADIUS, true,
                  &profile->half[1]))
        return "its radius or a half extent is not from 0 to 15 cells";
    if ((radius > 0) == (profile->half[0] > 0) || (radius > 0) == (profile->half[1] > 0))
        return "it needs either a radius, or both half extents";
    if (radius == 0 && given->flags & ASHLAR_PROFILE_TURNS) {
        const double *half = given->half_extents;
        if (!to_units(sqrt(half[0] * half[0] + half[1] * half[1]), cell_size,
                      ASHLAR_MAX_AGENT_RADIUS, true, &radius))
            return "it needs a radius of more than 15 cells to turn";
    }
    if (radius > 0) profile->half[0] = profile->half[1] = radius;
    const double height = given->height == 0 && !profile->walks ? 2 * given->radius : given->height;
    if (!to_units(height, cell_size, ASHLAR_MAX_AGENT_HEIGHT, true, &profile->height) ||
        profile->height == 0)
        return "its height is not above 0 and up to 32 cells";
    profile->half[ASHLARI_UP] = (profile->height + 1) / 2;
    return NULL;
}

static const char *read_abilities(ashlari_profile *profile, double cell_size) {
    const ashlar_profile *given = &profile->given;
    if (!to_units(given->step_height, cell_size, ASHLAR_MAX_AGENT_STEP, false, &profile->step) ||
        profile->step >= profile->height)
        return "its step is not from 0 to 8 cells, and less than its height";
    /* A capsule's head could tuck under a higher step that overhangs, and it would rise no more. */
    if (given->radius > 0 && given->height >= 2 * given->radius)
        profile->step = ashlari_min(profile->step, profile->height - profile->half[0]);
    if (!to_units(given->jump_height, cell_size, ASHLAR_MAX_AGENT_RISE, false, &profile->jump) ||
        !to_units(given->drop_height, cell_size, ASHLAR_MAX_AGENT_RISE, false, &profile->drop) ||
        !to_units(given->climb_height, cell_size, ASHLAR_MAX_AGENT_RISE, false, &profile->climb))
        return "its jump, drop or climb is not from 0 to 64 cells";
    if (ashlari_magnitude(given->max_slope) > ashlari_magnitude(DBL_MAX) || given->max_slope < 0)
        return "its slope is negative or not finite";
    profile->max_slope = given->max_slope > 0
                             ? ashlari_fmin(given->max_slope, ASHLARI_NAV_MAX_SLOPE)
                             : ASHLARI_NAV_DEFAULT_SLOPE;
    if (profile->step > profile->max_slope * ASHLARI_TILE_UNITS)
        return "its step over its slope is more than 16 cells";
    /* A flight is judged once it has gained more than a step, and so no more than two. */
    profile->slope_run = (int32_t)ceil(2 * profile->step / profile->max_slope);
    profile->slope_step = profile->max_sag = profile->step;
    const bool any = profile->step | profile->jump | profile->drop | profile->climb;
    return !profile->walks && (any || given->max_slope > 0)
               ? "only walkers have steps, jumps, drops, climbs and slopes"
               : NULL;
}

static const char *read_costs(ashlari_profile *profile) {
    const ashlar_profile *given = &profile->given;
    if (given->material_cost_count > ASHLAR_MAX_MATERIAL_COSTS)
        return "it has more than 16 material costs";
    bool valid = is_cost(given->swim_cost) && is_cost(given->jump_cost) &&
                 is_cost(given->drop_cost) && is_cost(given->climb_cost);
    for (uint32_t i = 0; i < given->material_cost_count; i++) {
        const ashlar_material_cost *entry = &given->material_costs[i];
        if (entry->material == ASHLAR_AIR || entry->material == ASHLAR_UNKNOWN || entry->reserved)
            return "a material cost is for air or unknown, or sets a reserved field";
        valid &= is_cost(entry->cost) || is_infinity(entry->cost);
    }
    if (!valid) return "a cost is not 0, from 2^-10 to 2^20, or for a material infinite";
    for (int action = 0; action < ASHLARI_ACTION_COUNT; action++) profile->action_costs[action] = 1;
    profile->action_costs[ASHLAR_ACTION_JUMP] = or_one(given->jump_cost);
    profile->action_costs[ASHLAR_ACTION_DROP] = or_one(given->drop_cost);
    profile->action_costs[ASHLAR_ACTION_CLIMB] = or_one(given->climb_cost);
    profile->action_costs[ASHLAR_ACTION_SWIM] = or_one(given->swim_cost);
    return NULL;
}

/* Widens the window to where each link out of the tile can end, and by as much again as it takes to
 * tell whether that place is too steep. */
static void widen_for_walker(ashlari_profile *profile) {
    const int32_t step = profile->slope_step;
    const int32_t down = ashlari_max(ashlari_max(profile->drop, profile->climb), step);
    const int32_t up = ashlari_max(ashlari_max(profile->jump, profile->climb), step);
    const bool has_ledges = ashlari_has_off_mesh_links(profile);
    const int32_t for_slopes = profile->slope_run ? profile->step : 0;
    for (int axis = 0; axis < 2; axis++) {
        const int32_t margin = 1 + (has_ledges ? profile->half[axis] : 0) + profile->slope_run;
        profile->window.low[axis] -= margin;
        profile->window.high[axis] += margin;
    }
    profile->window.low[ASHLARI_UP] -= down + for_slopes;
    profile->window.high[ASHLARI_UP] += up + for_slopes;
}

/* Among cubes each tread is at least a cell deep, and only a swimmer meets a part of a cell as a
 * riser. */
static void fit_to_cubes(ashlari_profile *profile) {
    const int32_t riser = profile->swims ? profile->step : profile->step & -ASHLARI_UNITS;
    if (!ashlari_is_too_steep(profile, riser, ASHLARI_UNITS)) profile->slope_run = 0;
}

/* Columns are about as wide as the agent's radius: narrower ones cost more than they open up. */
static void fit_to_surface(ashlari_profile *profile, ashlar_surface surface) {
    const int32_t half = ashlari_min(profile->half[0], profile->half[1]);
    int32_t column = half < ASHLARI_UNITS / 4 ? ASHLARI_UNITS / 4 : ASHLARI_UNITS / 2;
    if (half >= ASHLARI_UNITS) column = ASHLARI_UNITS;
    while (4 * column <= half) column *= 2;
    const int32_t spacing = profile->walks ? ashlari_min(column, ASHLARI_UNITS) / 4 : column;
    profile->column = column;
    profile->height_mask = spacing - 1;
    if (profile->walks) {
        const double reach[2] = {profile->half[0] + column, profile->half[1] + column};
        const double rise = ashlari_fmin(profile->max_slope * column + spacing, MAX_SLOPE_STEP);
        const double sag = ashlari_fmin(
            profile->max_slope * sqrt(reach[0] * reach[0] + reach[1] * reach[1]) + spacing,
            MAX_SAG);
        profile->slope_step =
            ashlari_max(profile->step, ashlari_min((int32_t)ceil(rise), profile->height - 1));
        profile->max_sag = ashlari_max(profile->slope_step, (int32_t)ceil(sag));
    }
    profile->margin = ashlari_terrain_reach(surface) + ashlari_cells_for(column) - 1;
}

static void find_reach(ashlari_profile *profile, ashlari_scenery scenery) {
    ASHLARI_ASSERT(profile->half[0] > 0 && profile->half[1] > 0);
    ASHLARI_ASSERT(profile->step >= 0 && profile->step < profile->height);
    profile->window =
        (ashlari_extent){{0, 0, 0}, {ASHLARI_TILE_UNITS, ASHLARI_TILE_UNITS, ASHLARI_TILE_UNITS}};
    if (profile->walks) widen_for_walker(profile);
    for (int axis = 0; axis < 3; axis++) {
        /* One extra unit finds what the body only touches, such as a floor or a ladder. */
        const bool stands = profile->walks && axis == ASHLARI_UP;
        const int32_t below = 1 + (stands ? profile->max_sag : profile->half[axis]);
        const int32_t above = stands ? profile->height : 1 + profile->half[axis];
        profile->reach.low[axis] = profile->window.low[axis] - below;
        profile->reach.high[axis] = profile->window.high[axis] + above;
    }
    if (scenery != ASHLARI_ONLY_CUBES)
        profile->reach.low[ASHLARI_UP] -= (ASHLAR_MAX_COLLISION_HEIGHT - 16) * (ASHLARI_UNITS / 16);
}

ashlari_profile ashlari_profile_without_flights(const ashlari_profile *profile) {
    ashlari_profile narrow = *profile;
    narrow.slope_run = 0;
    find_reach(&narrow, ASHLARI_ANY_BOXES);
    return narrow;
}

ashlar_box ashlari_profile_cells_in_reach(const ashlari_profile *profile, ashlar_up up) {
    ashlar_box cells;
    for (int axis = 0; axis < 3; axis++) {
        cells.min[ashlari_nav_axis(up, axis)] = -ashlari_cells_for(-profile->reach.low[axis]);
        cells.max[ashlari_nav_axis(up, axis)] = ashlari_cells_for(profile->reach.high[axis]) - 1;
    }
    return cells;
}

ashlar_footprint ashlari_profile_cells_read(const ashlari_profile *profile, ashlar_up up) {
    const ashlar_box cells = ashlari_profile_cells_in_reach(profile, up);
    ashlar_footprint read = {.neighbors = 26, .flags = ASHLAR_FOOTPRINT_OVERLAYS};
    for (int axis = 0; axis < 3; axis++) {
        const int32_t margin =
            profile->margin + (axis == ashlari_vertical(up) ? ashlari_span_margin(profile) : 0);
        read.below[axis] = (uint32_t)(margin - cells.min[axis]);
        read.above[axis] = (uint32_t)(margin + cells.max[axis] - 15);
    }
    if (profile->column) read.channels = 1U << ASHLAR_CHANNEL_DENSITY;
    /* The height of a liquid depends on the cell above it. */
    if (profile != &profile->variants[ASHLARI_ONLY_CUBES]) read.above[ashlari_vertical(up)]++;
    return read;
}

static const char *read_profile(const ashlar_profile *given, double cell_size,
                                ashlari_profile *profile) {
    if (!ASHLARI_READ_SIZED(ashlar_profile, &profile->given, given))
        return "its struct_size is wrong";
    given = &profile->given;
    profile->given.struct_size = sizeof profile->given;
    if (given->gait > ASHLAR_GAIT_DIVE) return "its gait is not an ASHLAR_GAIT value";
    if (given->flags & ~(uint32_t)(ASHLAR_PROFILE_SWIMS | ASHLAR_PROFILE_TURNS) ||
        given->reserved || !ashlari_layers_are_valid(given->layers))
        return "it sets an unknown flag, a reserved layer or a reserved field";
    profile->layers = given->layers ? given->layers : ASHLAR_LAYER_BODY;
    profile->walks = given->gait == ASHLAR_GAIT_WALK;
    profile->swims = given->flags & ASHLAR_PROFILE_SWIMS || given->gait == ASHLAR_GAIT_DIVE;
    const char *fault = read_body(profile, cell_size);
    if (!fault) fault = read_abilities(profile, cell_size);
    return fault ? fault : read_costs(profile);
}

ashlar_status ashlari_profile_create(ashlari_heap *heap, const ashlari_settings *settings,
                                     const ashlar_profile *given, uint64_t version,
                                     ashlari_profile **out_profile, ashlar_error *error) {
    ashlari_profile read = {.version = version};
    const char *fault = read_profile(given, settings->cell_size, &read);
    if (fault) return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT, "invalid profile: %s", fault);
    ashlari_profile *variants =
        ashlari_object_create(heap, ASHLARI_SCENERY_COUNT * sizeof *variants, NULL);
    if (!variants) return ashlari_report(error, ASHLAR_ERROR_MEMORY);
    read.object = variants->object;
    read.variants = variants;
    for (int scenery = 0; scenery < ASHLARI_SCENERY_COUNT; scenery++) {
        ashlari_profile *variant = &variants[scenery];
        *variant = read;
        if (scenery == ASHLARI_ONLY_CUBES) fit_to_cubes(variant);
        if (scenery == ASHLARI_ON_MARCHING_CUBES)
            fit_to_surface(variant, ASHLAR_SURFACE_MARCHING_CUBES);
        if (scenery == ASHLARI_ON_DUAL_CONTOURING)
            fit_to_surface(variant, ASHLAR_SURFACE_DUAL_CONTOURING);
        find_reach(variant, (ashlari_scenery)scenery);
        variant->footprint = ashlari_profile_cells_read(
            scenery == ASHLARI_ONLY_CUBES ? &variants[ASHLARI_ANY_BOXES] : variant, settings->up);
    }
    *out_profile = variants;
    return ASHLAR_OK;
}

/* The cull group of the liquid that `entry` forbids, or 0 if there is none. */
static uint32_t forbidden_group(const ashlar_material_cost *entry,
                                const ashlari_material_table *materials) {
    const ashlari_definition *definition =
        ashlari_traits_of(materials, entry->material)->definition;
    return is_infinity(entry->cost) && ashlari_is_liquid(definition)
               ? definition->material.cull_group
               : 0;
}

bool ashlari_profile_forbids_other_liquids(const ashlari_profile *profile,
                                           const ashlari_material_table *before,
                                           const ashlari_material_table *after) {
    for (uint32_t i = 0; i < profile->given.material_cost_count; i++) {
        const ashlar_material_cost *entry = &profile->given.material_costs[i];
        if (forbidden_group(entry, before) != forbidden_group(entry, after)) return true;
    }
    return false;
}

float ashlari_profile_material_cost(const ashlari_profile *profile,
                                    const ashlari_material_table *materials,
                                    ashlar_material_id material) {
    for (uint32_t i = 0; i < profile->given.material_cost_count; i++) {
        const ashlar_material_cost *entry = &profile->given.material_costs[i];
        if (entry->material == material) return or_one(entry->cost);
    }
    const ashlari_definition *definition = ashlari_traits_of(materials, material)->definition;
    const uint32_t group = definition ? definition->material.cull_group : 0;
    for (uint32_t i = 0; group && i < profile->given.material_cost_count; i++) {
        if (forbidden_group(&profile->given.material_costs[i], materials) == group &&
            ashlari_is_liquid(definition))
            return INFINITY;
    }
    const double cost = definition ? definition->material.nav_cost : 1;
    return (float)ashlari_fmin(ashlari_fmax(cost, ASHLARI_NAV_MIN_COST), ASHLARI_NAV_MAX_COST);
}

/* Only a walker pays the cost of a solid material. If a flier's heuristic counted on cheap roads,
 * it would search the whole sky. */
static bool may_pay_for(const ashlari_profile *profile, const ashlari_traits *traits) {
    return profile->walks || !(ashlari_own_layers(traits) & profile->layers);
}

static double min_material_cost(const ashlari_profile *profile,
                                const ashlari_material_table *materials) {
    if (profile->walks || materials->min_nav_cost == 1) return materials->min_nav_cost;
    double min_cost = 1;
    for (const ashlari_traits *traits = materials->traits;
         traits < materials->traits + materials->count; traits++) {
        if (traits->definition && may_pay_for(profile, traits))
            min_cost = ashlari_fmin(min_cost, traits->definition->material.nav_cost);
    }
    return min_cost;
}

float ashlari_profile_min_cost(const ashlari_profile *profile,
                               const ashlari_material_table *materials) {
    double min_cost = ashlari_fmax(min_material_cost(profile, materials), ASHLARI_NAV_MIN_COST);
    for (uint32_t i = 0; i < profile->given.material_cost_count; i++) {
        const ashlar_material_cost *entry = &profile->given.material_costs[i];
        if (may_pay_for(profile, ashlari_traits_of(materials, entry->material)))
            min_cost = ashlari_fmin(min_cost, or_one(entry->cost));
    }
    if (profile->swims) min_cost *= ashlari_fmin(profile->action_costs[ASHLAR_ACTION_SWIM], 1);
    return (float)min_cost;
}

ashlar_status ashlar_snapshot_get_profile(const ashlar_snapshot *snapshot, uint32_t profile,
                                          ashlar_profile *out_definition, uint64_t *out_version) {
    if (out_version) *out_version = 0;
    if (!snapshot || profile >= ASHLAR_MAX_PROFILES ||
        (out_definition && !ASHLARI_CAN_WRITE_SIZED(ashlar_profile, out_definition)))
        return ASHLAR_ERROR_ARGUMENT;
    const ashlari_profile *found = ashlari_profile_of(snapshot->materials, profile);
    const ashlar_profile none = {0};
    ashlari_write_sized(out_definition, found ? &found->given : &none, sizeof none);
    if (found && out_version) *out_version = found->version;
    return ASHLAR_OK;
}
