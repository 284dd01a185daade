/* A tile with its links resolved against the tiles around it: all that a search reads.
 *
 * Tiles are built apart, on any thread. Their graphs are made when they land, and made again when a
 * tile that they lead into is replaced. */
#ifndef ASHLARI_NAV_TILE_GRAPH_H
#define ASHLARI_NAV_TILE_GRAPH_H

#include "nav/tile/tile.h"

/* All the ways from one area into another: the coarse level. */
typedef struct ashlari_entrance {
    int16_t low[2]; /* The middle line, across `axis`, of the bounds of their portals. */
    int16_t high[2];
    int8_t offset[3];
    uint8_t axis;
    uint32_t target;  /* An area there, or ASHLARI_UNRESOLVED. */
    float extra_cost; /* The least; 0 only if one of the ways leads back too. */
} ashlari_entrance;

typedef struct ashlari_area {
    uint32_t first_entrance; /* They run up to the next area's first. */
    float cost;              /* The least of its regions'. */
} ashlari_area;

typedef struct ashlari_graph {
    ashlari_branch branch;
    const ashlar_nav_tile *tile;
    bool walks;
    uint32_t region_count;
    uint32_t area_count;
    ashlari_entrance *entrances;
    ashlari_region *regions; /* These and the areas have one more than there are. */
    ashlari_nav_link *links;
    ashlari_area areas[];
} ashlari_graph;

/* In a tree of graphs, a tile that has none. */
#define ASHLARI_NO_REGIONS ASHLARI_AIR_TILE

/* Scratch memory, which one caller can use for many. */
typedef struct ashlari_linker {
    ashlari_array links;
    ashlari_array firsts;
    ashlari_array entrances;
} ashlari_linker;

ashlari_linker ashlari_linker_make(ashlari_heap *heap);
void ashlari_linker_clear(ashlari_linker *linker);

/* The graph for the tile at `chunk` of `tiles`, which has regions. */
ashlar_status ashlari_graph_create(ashlari_linker *linker, const ashlari_tree *tiles,
                                   const int32_t chunk[3], const ashlar_nav_tile *tile,
                                   ashlari_graph **out_graph);

/* The chunks whose tiles may lead into the one at `chunk`. */
ashlar_box ashlari_tiles_leading_to(const ashlari_profile *profile, ashlar_up up,
                                    const int32_t chunk[3]);

/* Whether links into one need no change to lead into the other. Either may be NULL. */
bool ashlari_tiles_have_same_regions(const ashlar_nav_tile *a, const ashlar_nav_tile *b);

/* Whether `tile` has a link into the tile at `chunk`. */
bool ashlari_tile_leads_to(const ashlar_nav_tile *tile, const int32_t chunk[3]);

#endif
