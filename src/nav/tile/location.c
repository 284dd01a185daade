/* The nearest position on the navmesh, by branch and bound: the point's own tile is searched first,
 * and then each tile and region that could hold a nearer one. */
#include "nav/tile/location.h"

#include "base/exact.h"
#include "nav/agent/tolerances.h"

#include <math.h>

typedef struct approach {
    const ashlari_tile_ref *ref;
    const double *point;
    ashlari_location *best;
} approach;

static double distance_to(const ashlari_extent *extent, const double point[3],
                          double out_nearest[3]) {
    double square = 0;
    for (int axis = 0; axis < 3; axis++) {
        out_nearest[axis] =
            ashlari_fmin(ashlari_fmax(point[axis], extent->low[axis]), extent->high[axis]);
        square += (out_nearest[axis] - point[axis]) * (out_nearest[axis] - point[axis]);
    }
    return sqrt(square);
}

/* A walker on a smooth slope is anywhere from its height on the navmesh down to the ground. So a
 * point on the surface is snapped straight up, and not downhill. */
static int32_t sag_of(const ashlari_profile *profile) {
    return profile->walks && profile->column ? profile->max_sag : 0;
}

static void try_box(void *user, uint32_t region, const ashlari_extent *box) {
    const approach *search = user;
    ashlari_location *best = search->best;
    double nearest[3];
    const ashlari_profile *profile = search->ref->profile;
    const bool is_slope = profile->walks && ashlari_is_on_slope(profile, box->high[ASHLARI_UP]);
    ashlari_extent reach = *box;
    if (is_slope) reach.low[ASHLARI_UP] -= profile->max_sag;
    const double distance = distance_to(&reach, search->point, nearest);
    if (is_slope) nearest[ASHLARI_UP] = box->high[ASHLARI_UP];
    if (distance > best->distance || (distance == best->distance && best->exists)) return;
    memcpy(best->chunk, search->ref->chunk, sizeof best->chunk);
    memcpy(best->position, nearest, sizeof nearest);
    best->region = region;
    best->distance = distance;
    best->exists = true;
}

void ashlari_tile_ref_approach(const ashlari_tile_ref *ref, uint32_t region, const double point[3],
                               ashlari_location *best) {
    ASHLARI_ASSERT(region < ashlari_tile_ref_region_count(ref));
    approach search = {ref, point, best};
    ashlari_extent extent = ashlari_region_extent(ashlari_tile_ref_region(ref, region));
    double nearest[3];
    extent.low[ASHLARI_UP] -= sag_of(ref->profile);
    const double min_distance = distance_to(&extent, point, nearest);
    if (min_distance > best->distance) return;
    if (!ref->graph || !ref->graph->walks) {
        try_box(&search, region, &extent);
        return;
    }
    /* Most points are right on the floor, and nothing else need be tried. */
    extent.low[ASHLARI_UP] = extent.high[ASHLARI_UP] =
        ashlari_tile_ref_height(ref, region, nearest);
    for (int axis = 0; axis < 2; axis++) {
        extent.low[axis] = ashlari_floor(nearest[axis]);
        extent.high[axis] = extent.low[axis] + (nearest[axis] > extent.low[axis]);
    }
    try_box(&search, region, &extent);
    if (best->distance > min_distance)
        ashlari_region_visit_boxes(ref->graph->tile, region, try_box, &search);
}

/* The usual case: the point is that of a walker who stands in the region. */
static bool is_right_on(const ashlari_tile_ref *ref, uint32_t region, const double point[3]) {
    const ashlari_region *within = &ref->graph->regions[region];
    for (int axis = 0; axis < 2; axis++) {
        if (point[axis] < within->low[axis] || point[axis] > within->high[axis]) return false;
    }
    return ashlari_tile_has_height(ref->graph->tile, within, point);
}

static void search_tile(const ashlari_agent *agent, const int32_t chunk[3], const double point[3],
                        ashlari_location *best) {
    double local[3];
    double nearest[3];
    for (int axis = 0; axis < 3; axis++)
        local[axis] = (point[axis] - ASHLAR_CHUNK_SIZE * (double)chunk[axis]) * ASHLARI_UNITS;
    const ashlari_extent whole = {{0, 0, -sag_of(agent->profile)},
                                  {ASHLARI_TILE_UNITS, ASHLARI_TILE_UNITS, ASHLARI_TILE_UNITS}};
    if (distance_to(&whole, local, nearest) > best->distance) return;
    ashlari_tile_ref ref;
    ashlari_tile_ref_init(&ref, agent, chunk);
    best->near_unknown |= ref.state == ASHLAR_TILE_MISSING || ref.state == ASHLAR_TILE_BEHIND;
    const uint32_t count = ashlari_tile_ref_region_count(&ref);
    /* Regions at the point go first, since they give the tightest bound for the others. */
    ashlari_extent around;
    for (int axis = 0; axis < 3; axis++) {
        around.low[axis] = ashlari_floor(nearest[axis]);
        around.high[axis] = around.low[axis] + 1;
    }
    for (uint32_t region = 0; region < count && ref.graph && ref.graph->walks; region++) {
        if (ashlari_region_overlaps(&ref.graph->regions[region], &around) &&
            is_right_on(&ref, region, local)) {
            *best = (ashlari_location){{chunk[0], chunk[1], chunk[2]},
                                       region,
                                       {local[0], local[1], local[2]},
                                       0,
                                       true,
                                       best->near_unknown};
            return;
        }
    }
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t region = 0; region < count && !(best->exists && best->distance == 0);
             region++) {
            if (ashlari_region_overlaps(ashlari_tile_ref_region(&ref, region), &around) ==
                (pass == 0))
                ashlari_tile_ref_approach(&ref, region, local, best);
        }
    }
}

void ashlari_prefetch_ends(const ashlari_agent *agent, const double start[3],
                           const double goal[3]) {
    for (int i = 0; i < 4; i++) {
        int32_t chunk[3];
        for (int axis = 0; axis < 3; axis++)
            chunk[ashlari_nav_axis(agent->snapshot->settings.up, axis)] =
                ashlari_floor((i & 1 ? goal : start)[axis]) >> 4;
        const ashlari_slot slot =
            ashlari_tree_get(i & 2 ? &agent->derived->results : &agent->derived->graphs, chunk);
        if (ashlari_is_branch(slot)) ashlari_prefetch_range(ashlari_branch_of(slot), 768);
    }
}

ashlari_location ashlari_find_location(const ashlari_agent *agent, const double point[3],
                                       double reach) {
    ASHLARI_ASSERT(reach >= 0);
    ashlari_location best = {.distance = reach * ASHLARI_UNITS};
    int32_t own[3];
    for (int axis = 0; axis < 3; axis++) own[axis] = ashlari_floor(point[axis]) >> 4;
    search_tile(agent, own, point, &best);
    if (best.exists && best.distance == 0) return best;
    ashlar_box chunks;
    for (int axis = 0; axis < 3; axis++) {
        chunks.min[axis] =
            ashlari_floor(point[axis] - best.distance / ASHLARI_UNITS - ASHLARI_NAV_TILE_OVERLAP) >>
            4;
        const double above = best.distance + (axis == ASHLARI_UP ? sag_of(agent->profile) : 0);
        chunks.max[axis] = ashlari_floor(point[axis] + above / ASHLARI_UNITS) >> 4;
    }
    ASHLARI_EACH_IN_BOX (chunk, &chunks) {
        if (memcmp(chunk, own, sizeof own) != 0) search_tile(agent, chunk, point, &best);
    }
    return best;
}
