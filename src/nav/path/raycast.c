/* Following a straight line through the regions, which costs a fraction of a search. Most short
 * trips in the open need no more, and long ones lose their needless corners by it. */
#include "base/error.h"
#include "nav/path/path.h"

/* In units from the corner of the page that it has reached. */
typedef struct line {
    double from[2];
    double way[2];
    double inverse[2];
    uint32_t page;
    uint32_t region;
} line;

ASHLARI_INLINE void aim(line *course, int axis, double way) {
    course->way[axis] = fabs(way) < 0x1p-20 ? 0 : way;
    course->inverse[axis] = 1 / (course->way[axis] + (course->way[axis] == 0));
}

/* The graph of the line's region, if that is current, dry and of the given cost. */
ASHLARI_INLINE const ashlari_graph *plain_ground(const ashlari_atlas *atlas, const line *course,
                                                 float rate) {
    const ashlari_site *site = &ashlari_atlas_page(atlas, course->page)->site;
    if (site->state != ASHLAR_TILE_CURRENT || !site->graph) return NULL;
    const ashlari_region *region = &site->graph->regions[course->region];
    return region->cost == rate && !region->wet ? site->graph : NULL;
}

/* The link through which the line leaves its region. */
ASHLARI_INLINE const ashlari_link_to *find_way_out(const ashlari_graph *graph, const line *course) {
    const ashlari_region *region = &graph->regions[course->region];
    double shares[2];
    int32_t lines[2];
    for (int axis = 0; axis < 2; axis++) {
        lines[axis] = (course->way[axis] > 0 ? region->high : region->low)[axis];
        shares[axis] =
            course->way[axis] == 0 ? 2 : (lines[axis] - course->from[axis]) * course->inverse[axis];
    }
    const int axis = shares[1] < shares[0];
    const double along = course->from[!axis] + course->way[!axis] * shares[axis];
    if (shares[axis] > 1) return NULL;
    for (uint32_t i = region->first_link; i < region[1].first_link; i++) {
        const ashlari_link_to *link = &graph->links[i];
        if ((link->axis == axis) & (link->low[axis] == lines[axis]) & (link->shift == 0) &
            (along >= link->low[!axis]) & (along <= link->high[!axis]))
            return link->target == ASHLARI_UNRESOLVED ? NULL : link;
    }
    return NULL;
}

ASHLARI_INLINE ashlar_status cross(ashlari_atlas *atlas, line *course,
                                   const ashlari_link_to *link) {
    for (int axis = 0; axis < 2; axis++)
        course->from[axis] -= link->offset[axis] * ASHLARI_TILE_UNITS;
    course->region = link->target;
    return ashlari_atlas_follow(atlas, course->page, link->offset, &course->page);
}

ashlar_status ashlari_search_try_beeline(ashlar_search *search, bool *out_arrived) {
    const ashlari_spot *ends[2] = {&search->start.spot, &search->goal.spot};
    line course = {.page = search->start.page, .region = ends[0]->region};
    for (int axis = 0; axis < 2; axis++) {
        course.from[axis] = ends[0]->position[axis];
        aim(&course, axis,
            (double)(ends[1]->chunk[axis] - ends[0]->chunk[axis]) * ASHLARI_TILE_UNITS +
                ends[1]->position[axis] - course.from[axis]);
    }
    for (int steps = 0; steps < ASHLARI_BEELINE_REGIONS; steps++) {
        const ashlari_graph *graph = plain_ground(&search->atlas, &course, search->least_rate);
        if (!graph) break;
        *out_arrived = course.page == search->goal.page && course.region == ends[1]->region;
        const ashlari_link_to *link = *out_arrived ? NULL : find_way_out(graph, &course);
        if (!link) break;
        ASHLARI_TRY(cross(&search->atlas, &course, link));
    }
    return ASHLAR_OK;
}

static ashlari_portal_crossing *crossing_at(const ashlar_search *search, size_t index) {
    return (ashlari_portal_crossing *)search->crossings.items + index;
}

static bool is_in(const line *course, const ashlari_portal_crossing *crossing) {
    return course->page == crossing->page && course->region == crossing->region;
}

/* Appends the crossings of the line from corner `first` to corner `last`, and gives the crossing
 * that follows them, or 0 if something is in the way. */
static ashlar_status add_shortcut(ashlar_search *search, size_t first, size_t last,
                                  size_t *out_next) {
    const ashlari_portal_crossing start = *crossing_at(search, first);
    const float rate = crossing_at(search, first + 1)->rates[0];
    line course = {.page = start.page, .region = start.region};
    for (int axis = 0; axis < 2; axis++) {
        const double from = start.point[axis] + (axis == start.link.axis ? start.link.shift : 0);
        course.from[axis] = from - ashlari_page_corner(&search->atlas, start.page, axis);
        aim(&course, axis, crossing_at(search, last)->point[axis] - from);
    }
    *out_next = 0;
    for (int steps = 0; steps < 16 * ASHLARI_BEELINE_REGIONS; steps++) {
        const ashlari_graph *graph = plain_ground(&search->atlas, &course, rate);
        if (!graph) break;
        if (is_in(&course, crossing_at(search, last - 1)))
            *out_next = last;
        else if (!crossing_at(search, last)->is_fixed && is_in(&course, crossing_at(search, last)))
            *out_next = last + 1;
        const ashlari_link_to *link = *out_next ? NULL : find_way_out(graph, &course);
        if (!link) break;
        const line before = course;
        ASHLARI_TRY(cross(&search->atlas, &course, link));
        if (!plain_ground(&search->atlas, &course, rate)) break;
        ashlari_portal_crossing added = {.page = course.page, .region = course.region};
        ashlari_crossing_init(search, before.page, before.region, link, &added);
        ASHLARI_TRY(ashlari_array_push(&search->crossings, &added));
    }
    return ASHLAR_OK;
}

static size_t corner_after(const ashlar_search *search, size_t index) {
    do index++;
    while (!crossing_at(search, index)->is_corner);
    return index;
}

/* Puts the crossings from `count` on in the place of those between `first` and `next`. */
static ashlar_status splice(ashlar_search *search, size_t first, size_t next, size_t count) {
    const size_t added = search->crossings.count - count;
    const size_t rest = count - next;
    ASHLARI_TRY(ashlari_array_reserve(&search->crossings, rest));
    memcpy(crossing_at(search, count + added), crossing_at(search, next),
           rest * sizeof(ashlari_portal_crossing));
    memmove(crossing_at(search, first + 1), crossing_at(search, count),
            (added + rest) * sizeof(ashlari_portal_crossing));
    search->crossings.count = first + 1 + added + rest;
    return ASHLAR_OK;
}

ashlar_status ashlari_cut_corners(ashlar_search *search) {
    bool any = false;
    for (size_t first = 0; first + 1 < search->crossings.count;) {
        const size_t count = search->crossings.count;
        const size_t middle = corner_after(search, first);
        size_t next = 0;
        if (!crossing_at(search, middle)->is_fixed) {
            const size_t last = corner_after(search, middle);
            const ashlari_portal_crossing end = *crossing_at(search, last);
            ASHLARI_TRY(add_shortcut(search, first, last, &next));
            /* The crossing that has taken the far corner's place stands in for it until the pull.
             */
            if (next > last && search->crossings.count > count) {
                ashlari_portal_crossing *stand_in =
                    crossing_at(search, search->crossings.count - 1);
                memcpy(stand_in->point, end.point, sizeof end.point);
                stand_in->is_corner = true;
            }
        }
        if (next == 0) {
            search->crossings.count = count;
            first = middle;
        } else {
            ASHLARI_TRY(splice(search, first, next, count));
            any = true;
        }
    }
    if (any) ashlari_pull_walk(search->crossings.items, search->crossings.count);
    return ASHLAR_OK;
}
