/* Light spreads by a breadth-first search that takes 256 cells at a step.
 *
 * It is Dijkstra's algorithm with a bucket for each level, where a bucket is a bit mask. The
 * *frontier* of level k has the cells whose light is exactly k. The next is that mask dilated by
 * one cell, less what is opaque or brighter already, plus the sources of its own level. So a
 * channel takes 15 passes, with no queue, and nothing ever has to be removed.
 *
 * A *region* is a box of chunks that are flooded together, each in its own bit planes. A pass
 * visits only the slices that a frontier touches. Light that is known to be current is not flooded
 * again, but shines into the chunks beside it. */
#ifndef ASHLARI_LIGHT_FLOOD_H
#define ASHLARI_LIGHT_FLOOD_H

#include "grid/snapshot/root.h"
#include "light/result.h"

typedef struct ashlari_flooded ashlari_flooded;

/* One chunk of a region. */
typedef struct ashlari_light_site {
    ashlari_view view;
    ashlari_slot light; /* Borrowed from the root, or absent. */
    ashlari_flooded *flooded;
    ashlari_outdated outdated;
    bool is_in_reach; /* Of a wanted chunk. */
} ashlari_light_site;

/* What each pass looks at for every chunk, so it is kept apart from the planes. A set of *slices*
 * has bit z for the cells at that z. Each pair is for the even and the odd levels. */
typedef struct ashlari_flood_state {
    uint16_t source_levels; /* A bit for each level that sources may have. */
    uint16_t source_slices;
    uint16_t open_slices; /* Those that light may still enter. */
    uint16_t frontier_slices[2];
    uint16_t touched[2]; /* The slices that the frontiers reach. */
} ashlari_flood_state;

/* The bit planes of one channel. */
typedef struct ashlari_levels {
    ashlari_mask bits[4];
} ashlari_levels;

/* The working memory of one chunk. */
struct ashlari_flooded {
    ashlari_mask frontiers[2];   /* Of the even and the odd levels. */
    ashlari_mask unlit;          /* Cells that light can enter, and has not. */
    ashlari_levels clearness;    /* 15 less the opacity. */
    ashlari_levels *channels[4]; /* All the same, unless its light is wanted. */
    ashlari_flood_state *state;
    /* Those of its neighbours, or empty ones where none is flooded. */
    const ashlari_mask *frontiers_beside[6];
    ashlari_flood_state *states_beside[6];
    const ashlari_light_site *beside[6];
    ashlari_view cells;        /* No patch. It holds a reference if `owns_cells`. */
    ashlari_slot old;          /* What the root stores. */
    ashlari_outdated outdated; /* What to flood. The rest is copied from that. */
    int32_t chunk[3];
    int8_t side[3]; /* -1 or 1 where it lies below or above all that are wanted. */
    bool owns_cells;
    bool has_shut;
    bool has_dim; /* Some cell takes more than 1 from light, but lets some in. */
    uint8_t emits;
    uint8_t lit;          /* The channels whose planes have been written. The others are dark. */
    ashlari_mask shut[6]; /* If `has_shut`: cells that nothing enters through each face. */
};

typedef struct ashlari_light_region {
    const ashlar_snapshot *root;
    ashlari_flooded **flooded;
    ashlari_flood_state *states; /* One for each of those, and a last for all others. */
    uint32_t count;
    uint32_t wanted_count; /* Those come first. */
} ashlari_light_region;

/* Fills in `channels` and `lit` of each flooded chunk. */
typedef void ashlari_flood_kernel(const ashlari_light_region *region);
ASHLARI_DECLARE_KERNEL(ashlari_flood_kernel, ashlari_light_flood);

#endif
