/* Pulling a flier's string tight. There is no funnel in three dimensions, so corners are dropped,
 * and then slid along their portals, wherever straight lines through the regions allow. */
#include "base/error.h"
#include "base/vec3.h"
#include "nav/path/path.h"

enum { SLIDES = 4, MAX_STALLS = 16 };

/* In units: far below a portal's margin, and far above the rounding. */
#define TOLERANCE 0x1p-12

typedef struct flight {
    ashlar_search *search;
    ashlari_vec3 from;
    ashlari_vec3 way;
    uint32_t page;
    uint32_t region;
    ashlar_status status;
} flight;

static const ashlari_region *region_of(const flight *line) {
    return ashlari_site_region(&ashlari_atlas_page(&line->search->atlas, line->page)->site,
                               line->region);
}

/* The line's start, from the corner of the page that it has reached. */
static ashlari_vec3 local_start(const flight *line) {
    ashlari_vec3 from = line->from;
    for (int axis = 0; axis < 3; axis++)
        from.at[axis] -= ashlari_page_corner(&line->search->atlas, line->page, axis);
    return from;
}

static double share_on_leaving(const flight *line) {
    const ashlari_region *region = region_of(line);
    const ashlari_vec3 from = local_start(line);
    double share = 1;
    for (int axis = 0; axis < 3; axis++) {
        const double side = (line->way.at[axis] > 0 ? region->high : region->low)[axis];
        if (fabs(line->way.at[axis]) > TOLERANCE)
            share = ashlari_fmin(share, (side - from.at[axis]) / line->way.at[axis]);
    }
    return share;
}

static bool passes(const flight *line, const ashlari_link_to *link, ashlari_vec3 point) {
    bool within = line->way.at[link->axis] * (link->forward ? 1 : -1) > TOLERANCE;
    for (int axis = 0; axis < 3; axis++)
        within &= point.at[axis] >= link->low[axis] - TOLERANCE &&
                  point.at[axis] <= link->high[axis] + TOLERANCE;
    return within;
}

/* Goes on into the next region, if that is of the same ground. */
static bool cross(flight *line, double share) {
    ashlar_search *search = line->search;
    const ashlari_vec3 point = vec3_move(local_start(line), line->way, share);
    const ashlari_region left = *region_of(line);
    const size_t made = search->made_links.count;
    const ashlari_link_to *links = NULL;
    uint32_t count = 0;
    line->status = ashlari_atlas_get_links(&search->atlas, line->page, line->region,
                                           &search->made_links, &links, &count);
    search->made_links.count = made;
    for (uint32_t i = 0; i < count && line->status == ASHLAR_OK; i++) {
        uint32_t page;
        if (!passes(line, &links[i], point)) continue;
        line->status = ashlari_atlas_follow(&search->atlas, line->page, links[i].offset, &page);
        if (line->status != ASHLAR_OK) break;
        const ashlari_site *site = &ashlari_atlas_page(&search->atlas, page)->site;
        const uint32_t region = site->is_open ? 0 : links[i].target;
        if (region >= ashlari_site_region_count(site) || ashlari_site_has_changed(site, region) ||
            ashlari_site_region(site, region)->cost != left.cost ||
            ashlari_site_region(site, region)->wet != left.wet)
            continue;
        line->page = page;
        line->region = region;
        return true;
    }
    return false;
}

static bool is_clear(flight *line, const ashlari_portal_crossing *from,
                     const ashlari_portal_crossing *to) {
    if (line->status != ASHLAR_OK) return false;
    if (to == from + 1) return true;
    line->from = vec3_load(from->point);
    line->way = vec3_sub(vec3_load(to->point), line->from);
    line->page = from->page;
    line->region = from->region;
    const double end = 1 - TOLERANCE / (vec3_length(line->way) + 1);
    double reached = 0;
    for (int stalls = 0; stalls < MAX_STALLS;) {
        const double share = share_on_leaving(line);
        if (share >= end) return true;
        if (!cross(line, share)) break;
        stalls = share > reached ? 0 : stalls + 1;
        reached = ashlari_fmax(reached, share);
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

/* Moves a corner along one axis of its portal, to where the way past it is shortest. */
static void slide(flight *line, const ashlari_portal_crossing *before,
                  ashlari_portal_crossing *corner, const ashlari_portal_crossing *after, int axis) {
    const ashlari_vec3 ends[2] = {vec3_load(before->point), vec3_load(after->point)};
    const ashlari_vec3 old = vec3_load(corner->point);
    double gaps[2];
    for (int i = 0; i < 2; i++) {
        ashlari_vec3 gap = vec3_sub(ends[i], old);
        gap.at[axis] = 0;
        gaps[i] = vec3_length(gap) + TOLERANCE;
    }
    const double best =
        ends[0].at[axis] + (ends[1].at[axis] - ends[0].at[axis]) * gaps[0] / (gaps[0] + gaps[1]);
    corner->point[axis] = ashlari_fmin(ashlari_fmax(best, corner->low[axis]), corner->high[axis]);
    if (length_through(ends[0], corner->point, ends[1]) >
            length_through(ends[0], old.at, ends[1]) - 1 ||
        !is_clear(line, before, corner) || !is_clear(line, corner, after))
        corner->point[axis] = old.at[axis];
}

ashlar_status ashlari_pull_flight(ashlar_search *search) {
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
