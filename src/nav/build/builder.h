/* A tile in the making. */
#ifndef ASHLARI_NAV_BUILD_BUILDER_H
#define ASHLARI_NAV_BUILD_BUILDER_H

#include "nav/tile/lattice.h"
#include "nav/tile/tile.h"

typedef struct ashlari_draft_link {
    ashlari_link_to link;
    uint32_t source;
} ashlari_draft_link;

/* What a walker meets at one height at which something has its top. Each is a map. */
typedef struct ashlari_floor_maps {
    int32_t height;
    uint64_t *under;   /* Such a top is under its centre. */
    uint64_t *carried; /* Such a top is under its footprint. */
    uint64_t *blocked; /* Its body is in something. */
    uint64_t *stands;
    uint32_t first_row; /* The rows of `stands` that have any bit. */
    uint32_t end_row;
    uint32_t sheet; /* ASHLARI_NO_SHEET unless it is stood on within the tile. */
} ashlari_floor_maps;

#define ASHLARI_NO_SHEET UINT32_MAX

/* Floors that follow each other and nowhere lie one above another. Regions never leave theirs. */
typedef struct ashlari_sheet {
    uint32_t first_region;
    uint32_t end_region;
} ashlari_sheet;

typedef struct ashlari_tile_builder {
    const ashlari_profile *profile;
    ashlari_heap *heap;
    ashlari_array blocks;
    bool has_bottomless; /* Some block stops a walker, and does not carry it. */
    ashlari_ruler rulers[3];
    uint32_t words; /* In a row of a map. */
    size_t map_words;
    ashlari_array maps; /* The words of all of them. */
    ashlari_array floors;
    ashlari_array sheets;
    ashlari_array regions;
    ashlari_array links;
    uint32_t area_count;
} ashlari_tile_builder;

static inline uint64_t *ashlari_map_row(const ashlari_tile_builder *build, uint64_t *map,
                                        uint32_t row) {
    return map + (size_t)row * build->words;
}

/* Sizes the maps for the rulers, and makes room for `count` of them, zeroed. */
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
ashlar_status ashlari_find_floors(ashlari_tile_builder *build);
void ashlari_remove_steep_treads(ashlari_tile_builder *build);
ashlar_status ashlari_find_sheets(ashlari_tile_builder *build);
ashlar_status ashlari_find_steps(ashlari_tile_builder *build);
ashlar_status ashlari_find_ledges(ashlari_tile_builder *build);

static inline uint64_t *ashlari_spare_map(const ashlari_tile_builder *build, size_t index) {
    return ashlari_builder_map(build, 4 * build->floors.count + index);
}

/* Marks the patches of `from` from which the walker steps to the next along `axis`, on `to`. It
 * fills the rows from `out_rows[0]` up to `out_rows[1]`, and is false if it marked none. */
bool ashlari_find_crossings(const ashlari_tile_builder *build, const ashlari_floor_maps *from,
                            const ashlari_floor_maps *to, int axis, uint64_t *map,
                            uint32_t out_rows[2]);

/* A walker's way from one floor to another. It leaves at `line` on `axis`, anywhere from `low` to
 * `high` on the other. */
typedef struct ashlari_passage {
    const ashlari_floor_maps *from;
    const ashlari_floor_maps *to;
    int axis;
    bool forward;
    int32_t line;
    int32_t low;
    int32_t high;
    int32_t shift;
    ashlar_action action;
} ashlari_passage;

/* Adds the links for those parts of a passage that start within the tile. */
ashlar_status ashlari_builder_add_passage(ashlari_tile_builder *build,
                                          const ashlari_passage *passage);

/* All the steps for any other agent. */
ashlar_status ashlari_find_volumes(ashlari_tile_builder *build);

/* The last step for all. */
ashlar_status ashlari_find_areas(ashlari_tile_builder *build);

#endif
