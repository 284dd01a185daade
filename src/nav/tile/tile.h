/* A tile: boxes in which the agent's position can be, and the ways out of each.
 *
 * A walker's region is a rectangle that it can cross in any straight line, steps and all. Its box
 * spans the heights of its heightfield, and the tile's levels tell the height at each point. */
#ifndef ASHLARI_NAV_TILE_TILE_H
#define ASHLARI_NAV_TILE_TILE_H

#include "nav/agent/blocks.h"

#include <ashlar/path.h>

typedef struct ashlari_region {
    int16_t low[3];
    int16_t high[3];
    float cost;
    uint32_t area : 31; /* See nav/build/areas.c. */
    uint32_t wet : 1;
    uint32_t first_link; /* They run up to the next region's first. */
} ashlari_region;

/* A way through a portal that lies across `axis`, in the frame of the tile that it leaves. */
typedef struct ashlari_nav_link {
    int16_t low[3];
    int16_t high[3];
    int16_t shift; /* How far along the axis a jump, drop or climb ends. */
    uint8_t axis;
    uint8_t forward;
    int8_t offset[3]; /* To the tile that it enters. */
    uint8_t action;
    uint32_t target;    /* A region there, or one of those below. */
    int32_t end_height; /* In that tile, at which a walker arrives. */
    float extra_cost;   /* The cost of a jump, drop or climb. */
} ashlari_nav_link;

/* In a tile, a link that leaves it. In a graph, one that meets no region. */
#define ASHLARI_UNRESOLVED UINT32_MAX

/* The bins of a tile's own lattice that are stood on at one height. */
typedef struct ashlari_tile_floor {
    int32_t height;
    uint32_t first_row;
    uint32_t end_row;
    uint32_t first_word; /* Of that row, among the tile's. */
} ashlari_tile_floor;

/* One allocation, with the arrays after this header. */
struct ashlar_nav_tile {
    ashlari_branch branch;
    ashlar_nav_tile_info info;
    ashlar_up up;
    bool walks;
    uint32_t area_count;
    ashlari_region *regions; /* One more than there are, to end the last one's links. */
    ashlari_nav_link *links;
    uint64_t targets; /* A bit for each offset to which it has links. */
    uint32_t floor_count;
    ashlari_tile_floor *floors; /* Rising. */
    uint32_t line_counts[2];
    int32_t *lines[2];
    uint32_t words; /* In a row. */
    uint64_t *rows;
    size_t input_count;
    ashlar_lease *inputs;
};

static inline ashlari_extent ashlari_region_extent(const ashlari_region *region) {
    return (ashlari_extent){{region->low[0], region->low[1], region->low[2]},
                            {region->high[0], region->high[1], region->high[2]}};
}

ASHLARI_INLINE bool ashlari_region_overlaps(const ashlari_region *region,
                                            const ashlari_extent *extent) {
    return region->low[1] < extent->high[1] && extent->low[1] < region->high[1] &&
           ((region->low[0] < extent->high[0]) & (extent->low[0] < region->high[0]) &
            (region->low[2] < extent->high[2]) & (extent->low[2] < region->high[2]));
}

/* The slice, one unit thick, in which a link leaves its region, or enters the next. */
ashlari_extent ashlari_link_start(const ashlari_nav_link *link);
ashlari_extent ashlari_link_end(const ashlari_nav_link *link);

/* Cuts a link's portal down to the part that meets a region at either end. */
void ashlari_link_narrow(ashlari_nav_link *link, const ashlari_region *region);

/* A flier's link through a face of its region, into the next tile. */
ashlari_nav_link ashlari_link_through_face(const ashlari_region *region, int face);

/* A link leads along one level axis at most, and four tiles up or down at most. */
ASHLARI_INLINE uint64_t ashlari_offset_bit(int32_t x, int32_t y, int32_t z) {
    return ashlari_bit((uint32_t)(5 * (z + 4) + 2 + 2 * y + x));
}

static inline void ashlari_offset_of_bit(uint32_t bit, int32_t out_offset[3]) {
    const int32_t horizontal = (int32_t)bit % 5 - 2;
    out_offset[0] = horizontal % 2;
    out_offset[1] = horizontal / 2;
    out_offset[2] = (int32_t)bit / 5 - 4;
}

/* The bin along `axis` that holds `at`, or the nearest that is in `region`. */
uint32_t ashlari_tile_bin(const ashlar_nav_tile *tile, const ashlari_region *region, int axis,
                          double at);

/* The height of a walker on a bin of `region`. */
int32_t ashlari_tile_height(const ashlar_nav_tile *tile, const ashlari_region *region,
                            const uint32_t bin[2]);

/* Whether that height, at a point of `region`, is the point's own. */
bool ashlari_tile_has_height(const ashlar_nav_tile *tile, const ashlari_region *region,
                             const double point[3]);

static inline const uint64_t *
ashlari_tile_floor_row(const ashlar_nav_tile *tile, const ashlari_tile_floor *floor, uint32_t row) {
    return tile->rows + floor->first_word + (size_t)(row - floor->first_row) * tile->words;
}

/* Gets a rectangle of one region at one height, or a flier's whole box. */
typedef void ashlari_region_box_visitor(void *user, uint32_t region, const ashlari_extent *box);
void ashlari_region_visit_boxes(const ashlar_nav_tile *tile, uint32_t region,
                                ashlari_region_box_visitor *visitor, void *user);

#endif
