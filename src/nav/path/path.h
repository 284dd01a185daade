/* From a search's last label to a path. */
#ifndef ASHLARI_NAV_PATH_PATH_H
#define ASHLARI_NAV_PATH_PATH_H

#include "nav/search/search.h"

/* Where the way enters a region. The first is the start, and the last the end, in the region of the
 * one before. Lengths are in units from the corner of the search's first chunk. */
typedef struct ashlari_portal_crossing {
    double point[3];
    double low[3]; /* The portal, less the margin. */
    double high[3];
    ashlari_link_to link;
    uint32_t page;
    uint32_t region;
    float rates[2]; /* The costs before and after it. */
    bool is_fixed;  /* Pulling leaves it where it is. */
    bool is_corner;
} ashlari_portal_crossing;

/* One allocation: this header, then the waypoints. */
struct ashlar_path {
    ashlari_heap *heap;
    size_t size;
    ashlar_path_info info;
    const ashlari_profile *profile; /* Counted. */
    ashlari_settings settings;
    size_t count;
    ashlar_waypoint waypoints[];
};

/* Whether the way to the search's last label crosses a tile that is behind. */
bool ashlari_route_is_doubtful(const ashlar_search *search);

/* A doubtful path is checked, and cut short before an edge that fails: UINT32_MAX if none does.
 * It is NULL if even its start is blocked. */
ashlar_status ashlari_path_create(ashlar_search *search, ashlar_path **out_path,
                                  uint32_t *out_failed_edge);

/* ashlar_snapshot_check_path(), into a zeroed check. The agent's derived data may be NULL. */
void ashlari_path_check(const ashlari_agent *agent, const ashlar_path *path, uint32_t first_edge,
                        ashlar_path_check *out_check);

/* Completes a crossing whose page, region and rough point are set. */
void ashlari_crossing_init(const ashlar_search *search, uint32_t from_page, uint32_t from_region,
                           const ashlari_link_to *link, ashlari_portal_crossing *crossing);

/* These two move the search's crossings onto the tight string, and mark its corners. */
void ashlari_pull_walk(ashlari_portal_crossing *crossings, size_t count);
ashlar_status ashlari_pull_flight(ashlar_search *search);

/* Drops the corners of a pulled walk that stand in the open, at the edge of its regions. */
ashlar_status ashlari_cut_corners(ashlar_search *search);

/* Turns the crossings into the search's waypoints, still in units and in our axes. */
ashlar_status ashlari_trace_waypoints(ashlar_search *search);

/* Splits the edges of waypoints in world units at the shut doors on them, and names those. */
ashlar_status ashlari_name_doors(const ashlari_agent *agent, ashlari_array *waypoints);

/* The share of an edge, in world units, that the agent travels before it meets a shut door that it
 * could open, but that none of `named` names. 1 if it meets none. */
double ashlari_find_unnamed_door(const ashlari_agent *agent, const ashlar_waypoint edge[2],
                                 const ashlar_waypoint *named, size_t named_count);

static inline double ashlari_page_corner(const ashlari_atlas *atlas, uint32_t page, int axis) {
    return (double)(ashlari_atlas_page(atlas, page)->site.chunk[axis] - atlas->base[axis]) *
           ASHLARI_TILE_UNITS;
}

#endif
