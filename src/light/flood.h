/* Light spreads by a breadth-first search that takes 256 cells at a step.
 *
 * It is Dijkstra's algorithm with a bucket for each level, where a bucket is a bit mask. The
 * *frontier* of level k has the cells whose light is exactly k. The next is that mask dilated by
 * one cell, less what is opaque or brighter already, plus the sources of its own level. So a
 * channel takes 15 passes, with no queue, and nothing ever has to be removed.
 *
 * A *region* is a box of chunks that are flooded together, each in its own bit planes. A pass
 * visits only the *slices* (the cells at one z) that a frontier touches. Light that is known to be
 * current is not flooded again, but is a source for the cells beside it. Most chunks around the
 * wanted ones are never reached, so the planes of each are written only once they are needed. */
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

/* What each pass looks at for every chunk, so it is kept apart from the planes. A set of slices
 * has bit z for that at z. Each pair is for the even and the odd levels. */
typedef struct ashlari_flood_state {
    uint16_t source_slices[16]; /* For each level, those that may have a source of it. */
    uint16_t source_levels;     /* A bit for each level that has any. */
    uint16_t open_slices;       /* Those that light may still enter. */
    uint16_t frontier_slices[2];
    uint16_t touched[2]; /* The slices that the frontiers reach. */
} ashlari_flood_state;

/* The bit planes of one channel. */
typedef struct ashlari_levels {
    ashlari_mask bits[4];
} ashlari_levels;

/* A frontier, between two spare slices for those of the next chunks along z. */
typedef struct ashlari_frontier {
    uint16_t rows[18 * 16];
} ashlari_frontier;

/* The working memory of one chunk, apart from its levels. */
typedef struct ashlari_flood_planes {
    ashlari_frontier frontiers[2]; /* Of the even and the odd levels. */
    ashlari_mask unlit;            /* Cells that light can enter, and has not. */
    ashlari_mask passable;
    ashlari_mask clear;
    ashlari_levels clearness; /* If `has_dim`: 15 less the opacity. */
    ashlari_mask shut[6];     /* If `has_shut`: cells that nothing enters through each face. */
} ashlari_flood_planes;

/* A chunk that is flooded. */
struct ashlari_flooded {
    ashlari_levels *channels[4]; /* All the same, unless its light is wanted. */
    ashlari_flood_state *state;
    ashlari_flood_planes *planes;
    const ashlari_mask *passable; /* Cells that light can enter. NULL until it is needed. */
    const ashlari_mask *clear;    /* Those of them with no opacity. */
    /* Those of its neighbours. Where none is flooded, the state is one with no frontier. */
    const ashlari_frontier *frontiers_beside[6];
    ashlari_flood_state *states_beside[6];
    const ashlari_light_site *beside[6];
    ashlari_view cells;        /* No patch. It holds a reference if `owns_cells`. */
    ashlari_slot old;          /* What the root stores. */
    ashlari_outdated outdated; /* What to flood. The rest is copied from that. */
    int32_t chunk[3];
    int8_t side[3]; /* -1 or 1 where it lies below or above all that are wanted. */
    bool owns_cells;
    bool has_shut;
    bool has_dim;         /* Some cell may take more than 1 from light, but let some in. */
    bool has_known_light; /* It, or a chunk at one of its faces, has stored or plain light. */
    bool has_frontiers;   /* `frontiers` have been cleared. */
    uint8_t emits;        /* The channels of its lamps. */
    uint8_t lit;          /* The channels that have begun. The others are dark. */
};

typedef struct ashlari_light_region {
    const ashlar_snapshot *root;
    ashlari_flooded *flooded;
    ashlari_flood_state *states; /* One for each of those, and a last for all others. */
    uint32_t count;
    uint32_t wanted_count; /* Those come first. */
} ashlari_light_region;

/* Fills in `channels` and `lit` of each flooded chunk. */
typedef void ashlari_flood_kernel(const ashlari_light_region *region);
ASHLARI_DECLARE_KERNEL(ashlari_flood_kernel, ashlari_light_flood);

#endif
