/* A graph: a tile with its links resolved against the tiles around it. This is what a search
 * reads.
 *
 * Tiles are built independently, on any thread. A tile's graph is made when the tile is
 * published, and again whenever a tile that it leads into is replaced. It also holds the coarse
 * graph of areas and entrances, as in hierarchical A* (HPA*). */
#ifndef ASHLARI_NAV_TILE_GRAPH_H
#define ASHLARI_NAV_TILE_GRAPH_H

#include "nav/tile/tile.h"

/* An edge of the coarse graph. It stands for all the links from one area into another. */
typedef struct ashlari_entrance {
    int16_t low[2]; /* A segment across `axis`, through the middle of their portals. */
    int16_t high[2];
    int8_t offset[3];
    uint8_t axis;
    uint32_t target;  /* An area there, or ASHLARI_UNRESOLVED. */
    float extra_cost; /* The minimum of theirs. If it is 0, an entrance leads back too. */
} ashlari_entrance;

typedef struct ashlari_area {
    uint32_t first_entrance; /* Its entrances end where the next area's begin. */
    float cost;              /* The minimum of its regions' costs. */
} ashlari_area;

typedef struct ashlari_graph {
    ashlari_branch branch;
    const ashlar_nav_tile *tile;
    bool walks;
    uint32_t region_count;
    uint32_t area_count;
    ashlari_entrance *entrances;
    ashlari_region *regions; /* These and the areas end with a sentinel. */
    ashlari_nav_link *links;
    ashlari_area areas[];
} ashlari_graph;

/* The slot, in a tree of graphs, of a tile that has no regions. */
#define ASHLARI_NO_REGIONS ASHLARI_AIR_TILE

/* Scratch memory for making graphs, which can be reused from one to the next. */
typedef struct ashlari_linker {
    ashlari_array links;
    ashlari_array firsts;
    ashlari_array entrances;
} ashlari_linker;

ashlari_linker ashlari_linker_make(ashlari_heap *heap);
void ashlari_linker_clear(ashlari_linker *linker);

/* Makes the graph of `tile`, which is at `chunk` in `tiles` and must have regions. */
ashlar_status ashlari_graph_create(ashlari_linker *linker, const ashlari_tree *tiles,
                                   const int32_t chunk[3], const ashlar_nav_tile *tile,
                                   ashlari_graph **out_graph);

/* The chunks whose tiles may lead into the one at `chunk`. */
ashlar_box ashlari_tiles_leading_to(const ashlari_profile *profile, ashlar_up up,
                                    const int32_t chunk[3]);

/* True if the graphs that lead into `a` stay valid when `b` replaces it. False if either is NULL.
 */
bool ashlari_tiles_have_same_regions(const ashlar_nav_tile *a, const ashlar_nav_tile *b);

/* Whether `tile` has a link into the tile at `chunk`. */
bool ashlari_tile_leads_to(const ashlar_nav_tile *tile, const int32_t chunk[3]);

#endif
