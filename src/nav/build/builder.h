/* The state that the stages of the tile builder share.
 *
 * Recast rasterizes its input at a fixed resolution. Here the input is boxes already, so the
 * builder uses a lattice with lines at their sides (nav/tile/lattice.h), and its bitmaps are
 * exact. nav/build/tile.c gathers the blocks around a chunk, and then runs these stages for a
 * walker, the first four for each piece of the tile (pieces.h):
 *
 * 1. floors.h: for each height, a bitmap of where it can stand.
 * 2. slopes.h: removes what is too steep.
 * 3. heightfields.h: merges the floors into regions, and links those that touch.
 * 4. steps.h and ledges.h: the other links, which both add through passages.h.
 * 5. areas.h: groups the regions.
 * 6. pack.h: copies the result into a tile.
 *
 * For other agents, volumes.h replaces the first four. nav/agent/actions.h tells how to add a
 * kind of link. */
#ifndef ASHLARI_NAV_BUILD_BUILDER_H
#define ASHLARI_NAV_BUILD_BUILDER_H

#include "nav/tile/lattice.h"
#include "nav/tile/tile.h"

typedef struct ashlari_pending_link {
    ashlari_nav_link link;
    uint32_t source;
} ashlari_pending_link;

/* What a walker meets at one height at which something has its top. Each is a map. */
typedef struct ashlari_floor_maps {
    int32_t height;
    uint64_t *under;     /* Such a top is under its centre. */
    uint64_t *supported; /* Such a top is under its footprint. */
    uint64_t *blocked;   /* Its body is in something. */
    uint64_t *stands;
    uint32_t first_row; /* The rows of `stands` that have any bit. */
    uint32_t end_row;
    uint32_t heightfield; /* ASHLARI_NO_HEIGHTFIELD unless it is stood on within the piece. */
} ashlari_floor_maps;

#define ASHLARI_NO_HEIGHTFIELD UINT32_MAX

/* Floors that follow each other and nowhere lie one above another. Regions never leave theirs. */
typedef struct ashlari_heightfield {
    uint32_t first_region;
    uint32_t end_region;
} ashlari_heightfield;

/* A piece that has been built, and has regions. */
typedef struct ashlari_built_piece {
    ashlari_piece piece; /* Its pointers are unset. */
    uint32_t first_region;
    uint32_t end_region;
    size_t first_word; /* Where a walker's arrays begin in `kept`. */
} ashlari_built_piece;

typedef struct ashlari_tile_builder {
    const ashlari_profile *profile;
    ashlari_heap *heap;
    /* The piece at hand. */
    ashlari_built_piece own;
    ashlari_array blocks;
    bool has_unsupporting_blocks; /* Some block stops a walker, and does not support it. */
    ashlari_partition partitions[3];
    uint32_t words; /* In a row of a map. */
    size_t map_words;
    size_t map_count;
    ashlari_array maps; /* The words of all of them. */
    ashlari_array floors;
    /* The whole tile. */
    ashlari_array pieces;
    ashlari_array kept; /* Words: the lattices and floors of those. */
    ashlari_array heightfields;
    ashlari_array regions;
    ashlari_array links;
    uint32_t area_count;
} ashlari_tile_builder;

static inline uint64_t *ashlari_map_row(const ashlari_tile_builder *build, uint64_t *map,
                                        uint32_t row) {
    ASHLARI_ASSERT(row <= build->partitions[1].count);
    return map + (size_t)row * build->words;
}

/* Works out the size of `count` maps over the partitions. */
void ashlari_builder_size_maps(ashlari_tile_builder *build, size_t count);

/* Makes room for them, zeroed. */
ashlar_status ashlari_builder_make_maps(ashlari_tile_builder *build);

static inline uint64_t *ashlari_builder_map(const ashlari_tile_builder *build, size_t index) {
    ASHLARI_ASSERT((index + 1) * build->map_words <= build->maps.capacity);
    return (uint64_t *)build->maps.items + index * build->map_words;
}

ashlar_status ashlari_builder_add_region(ashlari_tile_builder *build, const ashlari_extent *extent,
                                         ashlari_ground ground);

/* Adds a link each way between two regions that touch across `axis`, the lower first. */
ashlar_status ashlari_builder_join(ashlari_tile_builder *build, uint32_t lower, uint32_t upper,
                                   int axis, const ashlari_extent *portal);

/* Scratch maps for a walker's stages, which follow the floors' own. */
enum { ASHLARI_SPARE_MAPS = 6 };

static inline uint64_t *ashlari_spare_map(const ashlari_tile_builder *build, size_t index) {
    ASHLARI_ASSERT(index < ASHLARI_SPARE_MAPS);
    return ashlari_builder_map(build, 4 * build->floors.count + index);
}

#endif
