/* What a snapshot has for one profile at one chunk, and finding a place there. */
#ifndef ASHLARI_NAV_TILE_SITE_H
#define ASHLARI_NAV_TILE_SITE_H

#include "nav/tile/graph.h"

#include <ashlar/shape.h>

/* A profile in a snapshot. */
typedef struct ashlari_agent {
    const ashlar_snapshot *snapshot;
    const ashlari_profile *profile;
    const ashlari_derived *derived;
} ashlari_agent;

typedef struct ashlari_site {
    int32_t chunk[3];           /* In navigation's axes. */
    const ashlari_graph *graph; /* NULL if it has no regions, or is open. */
    ashlar_tile_state state;
    bool is_open; /* A flier's chunk that needs no tile: it is the one region below. */
    ashlari_region open;
    ashlari_extent changed; /* In one that is behind: the positions that the changes may affect. */
} ashlari_site;

/* A position in a region. */
typedef struct ashlari_spot {
    int32_t chunk[3];
    uint32_t region;
    double position[3]; /* In units from that chunk's corner. */
    double distance;    /* In units, from the point that was given. */
    bool exists;
    bool near_unknown;
} ashlari_spot;

/* False if there is no such snapshot or profile. */
bool ashlari_agent_init(ashlari_agent *agent, const ashlar_snapshot *snapshot, uint32_t profile);

/* From world units and axes to cells in ours. False if it is not in the range of cells. */
bool ashlari_agent_read_point(const ashlari_agent *agent, const double point[3],
                              double out_cells[3]);

/* From world units to cells. False unless it is from 0 to `most`. */
bool ashlari_agent_read_length(const ashlari_agent *agent, double length, double most,
                               double *out_cells);

/* The agent's box, in world units. */
ashlar_shape ashlari_agent_body(const ashlari_agent *agent);

/* Whether the cells let the agent be at `position`, which is in world units. */
bool ashlari_agent_fits(const ashlari_agent *agent, const double position[3]);

void ashlari_site_init(ashlari_site *site, const ashlari_agent *agent, const int32_t chunk[3]);

/* The chunks that no flight between two need leave. Beyond each side of them nothing changes any
 * more, so a way out there is no shorter than its shadow on that side. */
ashlar_box ashlari_find_airspace(const ashlari_agent *agent, const int32_t start[3],
                                 const int32_t goal[3]);

static inline uint32_t ashlari_site_region_count(const ashlari_site *site) {
    return site->graph ? site->graph->region_count : site->is_open;
}

static inline const ashlari_region *ashlari_site_region(const ashlari_site *site, uint32_t region) {
    return site->graph ? &site->graph->regions[region] : &site->open;
}

static inline bool ashlari_site_has_changed(const ashlari_site *site, uint32_t region) {
    return site->state == ASHLAR_TILE_BEHIND &&
           ashlari_region_overlaps(ashlari_site_region(site, region), &site->changed);
}

/* A walker's height at a point of a region, both in units from the site's corner. */
int32_t ashlari_site_height(const ashlari_site *site, uint32_t region, const double point[2]);

/* Improves `best`, whose distance is the most that matters, with the region's nearest position to
 * `point`, which is in units from the site's corner. */
void ashlari_site_approach(const ashlari_site *site, uint32_t region, const double point[3],
                           ashlari_spot *best);

/* Asks memory for what finding the spots at two points, in cells, will read. */
void ashlari_prefetch_ends(const ashlari_agent *agent, const double start[3], const double goal[3]);

/* `point` and `reach` are in cells. */
ashlari_spot ashlari_find_spot(const ashlari_agent *agent, const double point[3], double reach);

#endif
