/* String pulling in three dimensions, where there is no funnel algorithm.
 *
 * Every crossing begins as a corner. A corner is dropped if a raycast through the regions joins
 * its two neighbours. Otherwise it slides along its portal to shorten the path. This is repeated
 * a few times. */
#include "nav/path/flight.h"

#include "base/error.h"
#include "base/vec3.h"
#include "nav/agent/tolerances.h"

enum {
    SLIDES = 4,     /* The rounds in which corners slide. One more only drops corners. */
    MAX_STALLS = 16 /* A raycast gives up after crossing this many regions with no advance. */
};

typedef struct flight {
    ashlar_search *search;
    ashlari_vec3 from;
    ashlari_vec3 delta;
    uint32_t entry;
    uint32_t region;
    ashlar_status status;
} flight;

static const ashlari_region *region_of(const flight *line) {
    return ashlari_tile_ref_region(&ashlari_node_pool_entry(&line->search->pool, line->entry)->ref,
                                   line->region);
}

/* The line's start, relative to the tile that it has reached. */
static ashlari_vec3 local_start(const flight *line) {
    ashlari_vec3 from = line->from;
    for (int axis = 0; axis < 3; axis++)
        from.at[axis] -= ashlari_entry_corner(&line->search->pool, line->entry, axis);
    return from;
}

static double fraction_on_leaving(const flight *line) {
    const ashlari_region *region = region_of(line);
    const ashlari_vec3 from = local_start(line);
    double fraction = 1;
    for (int axis = 0; axis < 3; axis++) {
        const double side = (line->delta.at[axis] > 0 ? region->high : region->low)[axis];
        if (fabs(line->delta.at[axis]) > ASHLARI_NAV_PORTAL_SLOP)
            fraction = ashlari_fmin(fraction, (side - from.at[axis]) / line->delta.at[axis]);
    }
    return fraction;
}

static bool passes(const flight *line, const ashlari_nav_link *link, ashlari_vec3 point) {
    bool within = line->delta.at[link->axis] * (link->forward ? 1 : -1) > ASHLARI_NAV_PORTAL_SLOP;
    for (int axis = 0; axis < 3; axis++)
        within &= point.at[axis] >= link->low[axis] - ASHLARI_NAV_PORTAL_SLOP &&
                  point.at[axis] <= link->high[axis] + ASHLARI_NAV_PORTAL_SLOP;
    return within;
}

/* Moves into the next region. False if there is none with the same ground. */
static bool cross(flight *line, double fraction) {
    ashlar_search *search = line->search;
    const ashlari_vec3 point = vec3_move(local_start(line), line->delta, fraction);
    const ashlari_region left = *region_of(line);
    const size_t made = search->made_links.count;
    const ashlari_nav_link *links = NULL;
    uint32_t count = 0;
    line->status = ashlari_node_pool_get_links(&search->pool, line->entry, line->region,
                                               &search->made_links, &links, &count);
    search->made_links.count = made;
    for (uint32_t i = 0; i < count && line->status == ASHLAR_OK; i++) {
        uint32_t entry;
        if (!passes(line, &links[i], point)) continue;
        line->status =
            ashlari_node_pool_follow(&search->pool, line->entry, links[i].offset, &entry);
        if (line->status != ASHLAR_OK) break;
        const ashlari_tile_ref *ref = &ashlari_node_pool_entry(&search->pool, entry)->ref;
        const uint32_t region = ref->is_open ? 0 : links[i].target;
        if (region >= ashlari_tile_ref_region_count(ref) ||
            ashlari_tile_ref_has_changed(ref, region) ||
            ashlari_tile_ref_region(ref, region)->cost != left.cost ||
            ashlari_tile_ref_region(ref, region)->wet != left.wet)
            continue;
        line->entry = entry;
        line->region = region;
        return true;
    }
    return false;
}

static bool is_clear(flight *line, const ashlari_portal_crossing *from,
                     const ashlari_portal_crossing *to) {
    ASHLARI_ASSERT(from < to);
    if (line->status != ASHLAR_OK) return false;
    if (to == from + 1) return true;
    line->from = vec3_load(from->point);
    line->delta = vec3_sub(vec3_load(to->point), line->from);
    line->entry = from->entry;
    line->region = from->region;
    const double end = 1 - ASHLARI_NAV_PORTAL_SLOP / (vec3_length(line->delta) + 1);
    double reached = 0;
    for (int stalls = 0; stalls < MAX_STALLS;) {
        const double fraction = fraction_on_leaving(line);
        if (fraction >= end) return true;
        if (!cross(line, fraction)) break;
        stalls = fraction > reached ? 0 : stalls + 1;
        reached = ashlari_fmax(reached, fraction);
    }
    return false;
}

static ashlari_portal_crossing *next_corner(ashlari_portal_crossing *crossing) {
    do {
        crossing++;
    } while (!crossing->is_corner);
    return crossing;
}

static double length_through(ashlari_vec3 from, const double point[3], ashlari_vec3 to) {
    return vec3_length(vec3_sub(vec3_load(point), from)) +
           vec3_length(vec3_sub(to, vec3_load(point)));
}

/* Moves a corner along one axis of its portal to where the path is shortest, if both of its edges
 * stay clear. */
static void slide(flight *line, const ashlari_portal_crossing *before,
                  ashlari_portal_crossing *corner, const ashlari_portal_crossing *after, int axis) {
    const ashlari_vec3 ends[2] = {vec3_load(before->point), vec3_load(after->point)};
    const ashlari_vec3 old = vec3_load(corner->point);
    double distances[2];
    for (int i = 0; i < 2; i++) {
        ashlari_vec3 offset = vec3_sub(ends[i], old);
        offset.at[axis] = 0;
        distances[i] = vec3_length(offset) + ASHLARI_NAV_PORTAL_SLOP;
    }
    const double best = ends[0].at[axis] + (ends[1].at[axis] - ends[0].at[axis]) * distances[0] /
                                               (distances[0] + distances[1]);
    corner->point[axis] = ashlari_fmin(ashlari_fmax(best, corner->low[axis]), corner->high[axis]);
    if (length_through(ends[0], corner->point, ends[1]) >
            length_through(ends[0], old.at, ends[1]) - ASHLARI_NAV_MIN_SLIDE_GAIN ||
        !is_clear(line, before, corner) || !is_clear(line, corner, after))
        corner->point[axis] = old.at[axis];
}

ashlar_status ashlari_pull_flight(ashlar_search *search) {
    ASHLARI_ASSERT(!search->pool.agent.profile->walks && search->crossings.count >= 2);
    ashlari_portal_crossing *first = search->crossings.items;
    const ashlari_portal_crossing *last = first + search->crossings.count - 1;
    flight line = {.search = search};
    for (size_t i = 0; i < search->crossings.count; i++) first[i].is_corner = true;
    for (int round = 0; round <= SLIDES; round++) {
        ashlari_portal_crossing *before = first;
        for (ashlari_portal_crossing *corner = next_corner(first), *after; corner < last;
             corner = after) {
            after = next_corner(corner);
            if (!corner->is_fixed && is_clear(&line, before, after)) {
                corner->is_corner = false;
                continue;
            }
            for (int axis = 0; axis < 3 && round < SLIDES && !corner->is_fixed; axis++)
                slide(&line, before, corner, after, axis);
            before = corner;
        }
    }
    return line.status;
}
