/* A tile in the making. */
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
    uint32_t heightfield; /* ASHLARI_NO_SHEET unless it is stood on within the tile. */
} ashlari_floor_maps;

#define ASHLARI_NO_HEIGHTFIELD UINT32_MAX

/* Floors that follow each other and nowhere lie one above another. Regions never leave theirs. */
typedef struct ashlari_heightfield {
    uint32_t first_region;
    uint32_t end_region;
} ashlari_heightfield;

typedef struct ashlari_tile_builder {
    const ashlari_profile *profile;
    ashlari_heap *heap;
    ashlari_array blocks;
    bool has_unsupporting_blocks; /* Some block stops a walker, and does not carry it. */
    ashlari_partition partitions[3];
    uint32_t words; /* In a row of a map. */
    size_t map_words;
    ashlari_array maps; /* The words of all of them. */
    ashlari_array floors;
    ashlari_array heightfields;
    ashlari_array regions;
    ashlari_array links;
    uint32_t area_count;
} ashlari_tile_builder;

static inline uint64_t *ashlari_map_row(const ashlari_tile_builder *build, uint64_t *map,
                                        uint32_t row) {
    return map + (size_t)row * build->words;
}

/* Sizes the maps for the partitions, and makes room for `count` of them, zeroed. */
ashlar_status ashlari_builder_make_maps(ashlari_tile_builder *build, size_t count);

static inline uint64_t *ashlari_builder_map(const ashlari_tile_builder *build, size_t index) {
    return (uint64_t *)build->maps.items + index * build->map_words;
}

ashlar_status ashlari_builder_add_region(ashlari_tile_builder *build, const ashlari_extent *extent,
                                         ashlari_ground ground);

/* Adds a link each way between two regions that touch across `axis`, the lower first. */
ashlar_status ashlari_builder_join(ashlari_tile_builder *build, uint32_t lower, uint32_t upper,
                                   int axis, const ashlari_extent *portal);

/* The steps for a walker, in order. Spare maps follow the floors' own. */
enum { ASHLARI_SPARE_MAPS = 6 };

static inline uint64_t *ashlari_spare_map(const ashlari_tile_builder *build, size_t index) {
    return ashlari_builder_map(build, 4 * build->floors.count + index);
}

#endif
