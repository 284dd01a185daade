#include "nav/tile/site.h"

#include "base/exact.h"
#include "collide/narrow/tolerances.h"
#include "grid/snapshot/safety.h"

#include <math.h>

_Static_assert((int)ASHLARI_SLACK_PARTS <= ASHLARI_UNITS,
               "the mover must allow for the planner's rounding");

bool ashlari_agent_init(ashlari_agent *agent, const ashlar_snapshot *snapshot, uint32_t profile) {
    agent->snapshot = snapshot;
    agent->profile = snapshot ? ashlari_profile_of(snapshot->materials, profile) : NULL;
    agent->derived = agent->profile ? &snapshot->derived[ASHLARI_NAVIGATION + profile] : NULL;
    return agent->profile != NULL;
}

bool ashlari_agent_read_point(const ashlari_agent *agent, const double point[3],
                              double out_cells[3]) {
    const ashlari_settings *settings = &agent->snapshot->settings;
    for (int axis = 0; point && axis < 3; axis++) {
        if (ashlari_magnitude(point[axis]) >=
            ashlari_magnitude(ASHLAR_CELL_LIMIT * settings->cell_size))
            return false;
        out_cells[ashlari_nav_axis(settings->up, axis)] = point[axis] / settings->cell_size;
    }
    return point != NULL;
}

bool ashlari_agent_read_length(const ashlari_agent *agent, double length, double most,
                               double *out_cells) {
    const double cell_size = agent->snapshot->settings.cell_size;
    if (ashlari_magnitude(length) > ashlari_magnitude(most * cell_size) || length < 0) return false;
    *out_cells = length / cell_size;
    return true;
}

/* Any status but success ends the walk. */
static ashlar_status expect_view(void *own, const ashlar_box *chunks, ashlari_view view) {
    (void)chunks;
    return view == *(const ashlari_view *)own ? ASHLAR_OK : ASHLAR_ERROR_STATE;
}

/* `chunk` is in the world's axes. */
static void find_if_needless(ashlari_site *site, const ashlari_agent *agent,
                             const int32_t chunk[3]) {
    const ashlar_snapshot *snapshot = agent->snapshot;
    const ashlari_profile *profile = agent->profile;
    ashlari_view own = ashlari_grid_view(&snapshot->grid, chunk);
    if (ashlari_is_barren_at(profile, snapshot, chunk)) {
        site->state = ASHLAR_TILE_NEEDLESS;
        return;
    }
    if (!ashlari_is_featureless(profile, snapshot->materials, own)) return;
    ashlar_box read = ashlari_footprint_offsets(&profile->footprint);
    for (int axis = 0; axis < 3; axis++) {
        read.min[axis] += chunk[axis];
        read.max[axis] += chunk[axis];
    }
    if (!ashlari_is_chunk_box(&read) ||
        ashlari_grid_visit(&snapshot->grid, &read, expect_view, &own) != ASHLAR_OK)
        return;
    const ashlari_block block =
        ashlari_block_of(profile, snapshot->materials, ashlari_view_material(own, 0));
    site->state = ASHLAR_TILE_NEEDLESS;
    site->is_open = !profile->walks && !(block.roles & ASHLARI_BLOCKS);
    site->open =
        (ashlari_region){.high = {ASHLARI_TILE_UNITS, ASHLARI_TILE_UNITS, ASHLARI_TILE_UNITS},
                         .cost = block.cost,
                         .wet = (block.roles & ASHLARI_WET) != 0};
}

static void find_changes(ashlari_site *site, const ashlari_agent *agent, ashlari_slot safety) {
    const ashlari_profile *profile = agent->profile;
    site->state = ASHLAR_TILE_BEHIND;
    site->changed = profile->window;
    if (ashlari_is_tile(safety)) return;
    const ashlar_box *cells = &((const ashlari_safety *)ashlari_branch_of(safety))->cells;
    for (int axis = 0; axis < 3; axis++) {
        const int world_axis = ashlari_nav_axis(agent->snapshot->settings.up, axis);
        const int32_t corner = ASHLAR_CHUNK_SIZE * site->chunk[axis];
        /* A region reads as far around itself as the whole tile does. */
        site->changed.low[axis] = (cells->min[world_axis] - corner) * ASHLARI_UNITS -
                                  (profile->reach.high[axis] - ASHLARI_TILE_UNITS);
        site->changed.high[axis] =
            (cells->max[world_axis] + 1 - corner) * ASHLARI_UNITS - profile->reach.low[axis];
    }
}

ashlar_shape ashlari_agent_body(const ashlari_agent *agent) {
    const ashlari_settings *settings = &agent->snapshot->settings;
    ashlar_shape body = {.kind = ASHLAR_SHAPE_BOX};
    for (int axis = 0; axis < 3; axis++) {
        const double half =
            axis == ASHLARI_UP ? agent->profile->height / 2.0 : agent->profile->half[axis];
        body.half_extents[ashlari_nav_axis(settings->up, axis)] =
            half / ASHLARI_UNITS * settings->cell_size;
    }
    return body;
}

void ashlari_site_init(ashlari_site *site, const ashlari_agent *agent, const int32_t chunk[3]) {
    int32_t at[3];
    ashlari_nav_swap(agent->snapshot->settings.up, chunk, at);
    memcpy(site->chunk, chunk, sizeof site->chunk);
    site->graph = NULL;
    site->is_open = false;
    site->state = ASHLAR_TILE_MISSING;
    if (!ashlari_is_chunk(at)) return;
    const ashlari_slot graph = ashlari_tree_get(&agent->derived->graphs, at);
    if (graph == ASHLARI_ABSENT) {
        find_if_needless(site, agent, at);
        return;
    }
    if (!ashlari_is_tile(graph)) site->graph = ashlari_branch_of(graph);
    site->state = ASHLAR_TILE_CURRENT;
    const ashlari_slot safety = ashlari_tree_get(&agent->derived->safety, at);
    if (safety != ASHLARI_ABSENT) find_changes(site, agent, safety);
}

static void widen(ashlar_box *box, int axis, int32_t chunk) {
    box->min[axis] = ashlari_min(box->min[axis], chunk);
    box->max[axis] = ashlari_max(box->max[axis], chunk);
}

ashlar_box ashlari_find_airspace(const ashlari_agent *agent, const int32_t start[3],
                                 const int32_t goal[3]) {
    const ashlari_grid *grid = &agent->snapshot->grid;
    /* Air counts as content, unless it lies in air. */
    ashlar_box content = ashlari_tree_window(&grid->tree);
    if (grid->backgrounds.open_air) content = ashlari_chunks_of(&grid->bounds);
    ashlar_box space = ashlari_box_at(start);
    for (int axis = 0; axis < 3; axis++) {
        const int world_axis = ashlari_nav_axis(agent->snapshot->settings.up, axis);
        widen(&space, axis, goal[axis]);
        if (!ashlari_box_is_empty(&content)) {
            widen(&space, axis, content.min[world_axis]);
            widen(&space, axis, content.max[world_axis]);
        }
        for (uint32_t i = 0; i < grid->backgrounds.count; i++) {
            const ashlar_box *chunks = &grid->backgrounds.items[i].chunks;
            if (chunks->min[world_axis] > -ASHLAR_CHUNK_LIMIT)
                widen(&space, axis, chunks->min[world_axis]);
            if (chunks->max[world_axis] < ASHLAR_CHUNK_LIMIT - 1)
                widen(&space, axis, chunks->max[world_axis]);
        }
    }
    return ashlari_box_grow(&space, 1 + ashlari_footprint_reach(&agent->profile->footprint));
}

int32_t ashlari_site_height(const ashlari_site *site, uint32_t region, const double point[2]) {
    const ashlari_region *within = &site->graph->regions[region];
    if (within->high[ASHLARI_UP] - within->low[ASHLARI_UP] == 1) return within->low[ASHLARI_UP];
    const ashlar_nav_tile *tile = site->graph->tile;
    const uint32_t patch[2] = {ashlari_tile_patch(tile, within, 0, point[0]),
                               ashlari_tile_patch(tile, within, 1, point[1])};
    return ashlari_tile_height(tile, within, patch);
}

typedef struct approach {
    const ashlari_site *site;
    const double *point;
    ashlari_spot *best;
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

static void try_piece(void *user, uint32_t region, const ashlari_extent *piece) {
    const approach *search = user;
    ashlari_spot *best = search->best;
    double nearest[3];
    const double distance = distance_to(piece, search->point, nearest);
    if (distance > best->distance || (distance == best->distance && best->exists)) return;
    memcpy(best->chunk, search->site->chunk, sizeof best->chunk);
    memcpy(best->position, nearest, sizeof nearest);
    best->region = region;
    best->distance = distance;
    best->exists = true;
}

void ashlari_site_approach(const ashlari_site *site, uint32_t region, const double point[3],
                           ashlari_spot *best) {
    approach search = {site, point, best};
    ashlari_extent extent = ashlari_region_extent(ashlari_site_region(site, region));
    double nearest[3];
    const double least = distance_to(&extent, point, nearest);
    if (least > best->distance) return;
    if (!site->graph || !site->graph->walks) {
        try_piece(&search, region, &extent);
        return;
    }
    /* Most points are right on the floor, and nothing else need be tried. */
    extent.low[ASHLARI_UP] = extent.high[ASHLARI_UP] = ashlari_site_height(site, region, nearest);
    for (int axis = 0; axis < 2; axis++) {
        extent.low[axis] = ashlari_floor(nearest[axis]);
        extent.high[axis] = extent.low[axis] + (nearest[axis] > extent.low[axis]);
    }
    try_piece(&search, region, &extent);
    if (best->distance > least)
        ashlari_region_visit_pieces(site->graph->tile, region, try_piece, &search);
}

/* The usual case: the point is that of a walker who stands in the region. */
static bool is_right_on(const ashlari_site *site, uint32_t region, const double point[3]) {
    const ashlari_region *within = &site->graph->regions[region];
    for (int axis = 0; axis < 2; axis++) {
        if (point[axis] < within->low[axis] || point[axis] > within->high[axis]) return false;
    }
    return ashlari_tile_has_height(site->graph->tile, within, point);
}

static void search_site(const ashlari_agent *agent, const int32_t chunk[3], const double point[3],
                        ashlari_spot *best) {
    double local[3];
    double nearest[3];
    for (int axis = 0; axis < 3; axis++)
        local[axis] = (point[axis] - ASHLAR_CHUNK_SIZE * (double)chunk[axis]) * ASHLARI_UNITS;
    const ashlari_extent whole = {{0, 0, 0},
                                  {ASHLARI_TILE_UNITS, ASHLARI_TILE_UNITS, ASHLARI_TILE_UNITS}};
    if (distance_to(&whole, local, nearest) > best->distance) return;
    ashlari_site site;
    ashlari_site_init(&site, agent, chunk);
    best->near_unknown |= site.state == ASHLAR_TILE_MISSING || site.state == ASHLAR_TILE_BEHIND;
    const uint32_t count = ashlari_site_region_count(&site);
    /* Those right at the point go first, since they leave little for the others to beat. */
    ashlari_extent around;
    for (int axis = 0; axis < 3; axis++) {
        around.low[axis] = ashlari_floor(nearest[axis]);
        around.high[axis] = around.low[axis] + 1;
    }
    for (uint32_t region = 0; region < count && site.graph && site.graph->walks; region++) {
        if (ashlari_region_overlaps(&site.graph->regions[region], &around) &&
            is_right_on(&site, region, local)) {
            *best = (ashlari_spot){{chunk[0], chunk[1], chunk[2]},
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
            if (ashlari_region_overlaps(ashlari_site_region(&site, region), &around) == (pass == 0))
                ashlari_site_approach(&site, region, local, best);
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

ashlari_spot ashlari_find_spot(const ashlari_agent *agent, const double point[3], double reach) {
    ashlari_spot best = {.distance = reach * ASHLARI_UNITS};
    int32_t own[3];
    for (int axis = 0; axis < 3; axis++) own[axis] = ashlari_floor(point[axis]) >> 4;
    search_site(agent, own, point, &best);
    if (best.exists && best.distance == 0) return best;
    ashlar_box chunks;
    for (int axis = 0; axis < 3; axis++) {
        chunks.min[axis] =
            ashlari_floor(point[axis] - best.distance / ASHLARI_UNITS - 0x1p-20) >> 4;
        chunks.max[axis] = ashlari_floor(point[axis] + best.distance / ASHLARI_UNITS) >> 4;
    }
    ASHLARI_EACH_IN_BOX (chunk, &chunks) {
        if (memcmp(chunk, own, sizeof own) != 0) search_site(agent, chunk, point, &best);
    }
    return best;
}
