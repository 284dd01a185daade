/* Checks and converts the arguments that all shape queries share. */
#include "collide/query/shape_query.h"

#include "base/sized.h"
#include "collide/obstacle/ground.h"
#include "collide/query/cast.h"
#include "surface/terrain.h"

void ashlari_shape_query_begin(ashlari_shape_query *query, const ashlar_snapshot *snapshot,
                               ashlar_layers layers, const ashlar_overlay_id *ignored,
                               size_t ignored_count) {
    query->snapshot = snapshot;
    query->filter = (ashlari_filter){.materials = snapshot->materials,
                                     .layers = layers ? layers : ASHLAR_LAYER_BODY,
                                     .ignored = ignored,
                                     .ignored_count = ignored_count,
                                     .skips_ground = ashlari_is_smooth(&snapshot->settings)};
    query->set = NULL;
    query->terrain = NULL;
    query->is_above_ground = false;
    const uint32_t overhang =
        ashlari_overhang_on(&snapshot->materials->shapes, query->filter.layers);
    query->meets_tall_boxes = overhang != 0;
    query->overhang = (ashlari_vec3){{0}};
    if (overhang) query->overhang.at[ashlari_vertical(snapshot->settings.up)] = overhang / 16.0;
    query->visit_budget = 0;
    query->pass_unknown = query->resume = false;
}

bool ashlari_shape_query_init(ashlari_shape_query *query, const ashlar_snapshot *snapshot,
                              const ashlar_sweep_options *options) {
    ashlar_sweep_options chosen = {0};
    if (!snapshot || (options && !ASHLARI_READ_SIZED(ashlar_sweep_options, &chosen, options)))
        return false;
    ashlari_shape_query_begin(query, snapshot, chosen.layers, chosen.ignored, chosen.ignored_count);
    query->visit_budget = chosen.visit_budget;
    query->pass_unknown = chosen.flags & ASHLAR_SWEEP_PASS_UNKNOWN;
    query->resume = chosen.flags & ASHLAR_SWEEP_RESUME;
    return ashlari_layers_are_valid(chosen.layers) &&
           (chosen.ignored || chosen.ignored_count == 0) &&
           !(chosen.flags & ~(uint32_t)(ASHLAR_SWEEP_PASS_UNKNOWN | ASHLAR_SWEEP_RESUME));
}

static void open_terrain(ashlari_shape_query *query, ashlari_terrain *terrain) {
    ashlari_terrain_open(terrain, query->snapshot, &query->filter, 0);
    terrain->unknown_is_air = query->pass_unknown;
    query->terrain = terrain;
}

void ashlari_shape_query_ignore(ashlari_shape_query *query, ashlar_overlay_id id) {
    ASHLARI_ASSERT(!query->set);
    query->filter.also_ignored = id;
    /* A door may be part of the surface, which the reader has cached. */
    if (query->terrain) open_terrain(query, query->terrain);
}

static ASHLARI_NOINLINE bool run_with_terrain(ashlari_shape_query *query, ashlari_shape_job *job,
                                              void *user) {
    ashlari_terrain terrain;
    open_terrain(query, &terrain);
    const bool result = job(query, user);
    query->terrain = NULL;
    return result;
}

bool ashlari_shape_query_run(ashlari_shape_query *query, ashlari_shape_job *job, void *user) {
    return ashlari_is_smooth(&query->snapshot->settings) ? run_with_terrain(query, job, user)
                                                         : job(query, user);
}

static ASHLARI_NOINLINE bool run_with_set(ashlari_shape_query *query, ashlari_vec3 position,
                                          double margin, ashlari_shape_job *job, void *user) {
    ashlari_obstacle_set set;
    const ashlari_aabb bounds = ashlari_shape_query_bounds(query, position, margin + ASHLARI_SLOP);
    if (ashlari_obstacle_set_fill(&set, query->snapshot, &query->filter, query->terrain, &bounds))
        query->set = &set;
    const bool result = job(query, user);
    query->set = NULL;
    return result;
}

bool ashlari_shape_query_run_near(ashlari_shape_query *query, ashlari_vec3 position, double margin,
                                  ashlari_shape_job *job, void *user) {
    ASHLARI_ASSERT(!query->set);
    /* A hull's storage, the terrain's reader and a set would not all fit in the stack of a call. */
    const bool gathers = query->terrain && query->body.kind != ASHLARI_BODY_HULL;
    return gathers ? run_with_set(query, position, margin, job, user) : job(query, user);
}

bool ashlari_is_under_ground(const ashlari_shape_query *query, ashlari_vec3 position,
                             ashlari_obstacle *out_ground) {
    ASHLARI_ASSERT(!query->terrain == !ashlari_is_smooth(&query->snapshot->settings));
    return query->terrain && !query->is_above_ground &&
           ashlari_find_ground(query->terrain, position, query->body.center, out_ground);
}

void ashlari_gather(ashlari_shape_query *query, const double min[3], const double max[3],
                    ashlari_obstacle_set *set) {
    const double cell_size = query->snapshot->settings.cell_size;
    const ashlari_aabb bounds = {vec3_divide(vec3_load(min), cell_size),
                                 vec3_divide(vec3_load(max), cell_size)};
    const bool fits =
        ashlari_obstacle_set_fill(set, query->snapshot, &query->filter, query->terrain, &bounds);
    query->set = fits ? set : NULL;
}

bool ashlari_shape_query_fits_range(const ashlari_shape_query *query, ashlari_vec3 position) {
    bool fits = true;
    for (int axis = 0; axis < 3; axis++) {
        fits &= position.at[axis] + query->body.aabb.min.at[axis] >= -ASHLAR_CELL_LIMIT &&
                position.at[axis] + query->body.aabb.max.at[axis] <= ASHLAR_CELL_LIMIT;
    }
    return fits;
}

bool ashlari_shape_query_read_position(const ashlari_shape_query *query, const double position[3],
                                       ashlari_vec3 *out_position) {
    if (!position) return false;
    for (int axis = 0; axis < 3; axis++) {
        if (ashlari_magnitude(position[axis]) > ashlari_magnitude(ASHLARI_MAX_COORDINATE))
            return false;
    }
    *out_position = vec3_divide(vec3_load(position), query->snapshot->settings.cell_size);
    return ashlari_shape_query_fits_range(query, *out_position);
}

bool ashlari_shape_query_read_length(const ashlari_shape_query *query, double length,
                                     double *out_length) {
    if (ashlari_magnitude(length) > ashlari_magnitude(ASHLARI_MAX_COORDINATE)) return false;
    *out_length = length / query->snapshot->settings.cell_size;
    return length >= 0 && *out_length <= ASHLAR_MAX_SHAPE_REACH;
}

ashlar_box ashlari_shape_query_cells(const ashlari_shape_query *query, ashlari_vec3 position,
                                     double margin) {
    ASHLARI_ASSERT(margin <= ASHLAR_MAX_SHAPE_REACH);
    const ashlari_aabb *aabb = &query->body.aabb;
    /* Half the slop covers the rounding of these sums at the end of the range. */
    const double wide = margin + ASHLARI_SLOP / 2;
    ashlar_box cells;
    for (int axis = 0; axis < 3; axis++) {
        cells.min[axis] = ashlari_max(
            ashlari_floor(position.at[axis] + (aabb->min.at[axis] - wide)), -ASHLAR_CELL_LIMIT);
        cells.max[axis] = ashlari_min(
            ashlari_floor(position.at[axis] + (aabb->max.at[axis] + wide)), ASHLAR_CELL_LIMIT - 1);
    }
    return cells;
}
