/* A tile of the navmesh: where one profile can be in one chunk, and how it gets from there to
 * elsewhere.
 *
 * As in Detour, the navmesh is tiled, so that an edit rebuilds only the tiles near it. Its
 * polygons are axis-aligned, and are called regions:
 *
 * - A walker's region is a rectangle that it can cross in any straight line, taking steps on the
 *   way. The region's box spans a range of heights, and its piece's floors give the height at
 *   each point.
 * - A flier's or a diver's region is a box of free space.
 *
 * Links lead from region to region, through portals. Linked regions are grouped into areas, the
 * clusters of a hierarchical search. All coordinates are in units from the tile's corner.
 *
 * A tile is immutable, and is built without its neighbours. graph.h links it to them, ref.h
 * looks it up in a snapshot, and location.h finds a position on it. */
#ifndef ASHLARI_NAV_TILE_TILE_H
#define ASHLARI_NAV_TILE_TILE_H

#include "nav/agent/blocks.h"

#include <ashlar/path.h>

typedef struct ashlari_region {
    int16_t low[3];
    int16_t high[3];
    float cost;         /* Of one cell of travel. */
    uint32_t area : 31; /* See nav/build/areas.c. */
    uint32_t wet : 1;
    uint32_t first_link; /* Its links end where the next region's begin. */
} ashlari_region;

/* A directed edge from one region to another, in the coordinates of the tile that it leaves. Its
 * portal, from `low` to `high`, is flat and perpendicular to `axis`. See nav/agent/actions.h for
 * the kinds of link. */
typedef struct ashlari_nav_link {
    int16_t low[3];
    int16_t high[3];
    int16_t shift; /* How far along the axis an off-mesh link ends; 0 for any other. */
    uint8_t axis;
    uint8_t forward;  /* 1 if it leads toward higher coordinates. */
    int8_t offset[3]; /* To the tile that it enters. */
    uint8_t action;
    uint32_t target;    /* A region of that tile, or ASHLARI_UNRESOLVED. */
    int32_t end_height; /* In that tile. Unset among the regions of one heightfield. */
    float extra_cost;   /* The cost of an off-mesh link; 0 for any other. */
} ashlari_nav_link;

/* The target of a link that leaves its tile. In a graph, that of a link which meets no region. */
#define ASHLARI_UNRESOLVED UINT32_MAX

/* Where a walker stands at one height: some rows of a bitmap over its piece's lattice. */
typedef struct ashlari_tile_floor {
    int32_t height;
    uint32_t first_row;
    uint32_t end_row;
    uint32_t first_word; /* Where the first row begins in `rows`. */
} ashlari_tile_floor;

/* A square of a walker's tile that has a lattice of its own. Most tiles are one piece (see
 * nav/build/pieces.h), and no region lies in two. */
typedef struct ashlari_piece {
    int32_t sides[2][2]; /* For each horizontal axis, the low one and the high. */
    uint32_t floor_count;
    uint32_t words; /* In a row. */
    uint32_t line_counts[2];
    ashlari_tile_floor *floors; /* Sorted by height. */
    int32_t *lines[2];          /* The lattice: see lattice.h. */
    uint64_t *rows;
} ashlari_piece;

static inline bool ashlari_piece_contains(const ashlari_piece *piece, int32_t x, int32_t y) {
    return x >= piece->sides[0][0] && x < piece->sides[0][1] && y >= piece->sides[1][0] &&
           y < piece->sides[1][1];
}

/* One allocation, with the arrays after this header. */
struct ashlar_nav_tile {
    ashlari_branch branch;
    ashlar_nav_tile_info info;
    ashlar_up up;
    bool walks;
    uint32_t area_count;
    ashlari_region *regions; /* With a sentinel at the end, for the last region's links. */
    ashlari_nav_link *links;
    uint64_t targets; /* An ashlari_offset_bit() for each tile that its links enter. */
    size_t piece_count;
    ashlari_piece *pieces; /* Those with regions. Only a walker has any. */
    size_t input_count;
    ashlar_lease *inputs; /* The versions of the chunks that it was built from. */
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

/* The bit for an offset between tiles. A link leads one tile along at most one horizontal axis, and
 * at most four tiles up or down. */
ASHLARI_INLINE uint64_t ashlari_offset_bit(int32_t x, int32_t y, int32_t z) {
    ASHLARI_ASSERT(x * x + y * y <= 1);
    ASHLARI_ASSERT(z >= -4 && z <= 4);
    return ashlari_bit((uint32_t)(5 * (z + 4) + 2 + 2 * y + x));
}

static inline void ashlari_offset_of_bit(uint32_t bit, int32_t out_offset[3]) {
    ASHLARI_ASSERT(bit < 5 * 9);
    const int32_t horizontal = (int32_t)bit % 5 - 2;
    out_offset[0] = horizontal % 2;
    out_offset[1] = horizontal / 2;
    out_offset[2] = (int32_t)bit / 5 - 4;
}

static inline const ashlari_piece *ashlari_piece_of(const ashlar_nav_tile *tile,
                                                    const ashlari_region *region) {
    const ashlari_piece *piece = tile->pieces;
    const ashlari_piece *last = piece + tile->piece_count - 1;
    ASHLARI_ASSERT(tile->piece_count > 0);
    while (piece < last && !ashlari_piece_contains(piece, region->low[0], region->low[1])) piece++;
    return piece;
}

/* The bin along `axis` that holds `at`, or the nearest that is in `region`. */
uint32_t ashlari_piece_bin(const ashlari_piece *piece, const ashlari_region *region, int axis,
                           double at);

/* The height of a walker on a bin of `region`. */
int32_t ashlari_piece_height(const ashlari_piece *piece, const ashlari_region *region,
                             const uint32_t bin[2]);

/* Whether a point above or below `region` is exactly at the height of its floor. */
bool ashlari_tile_has_height(const ashlar_nav_tile *tile, const ashlari_region *region,
                             const double point[3]);

static inline const uint64_t *ashlari_piece_row(const ashlari_piece *piece,
                                                const ashlari_tile_floor *floor, uint32_t row) {
    ASHLARI_ASSERT(row >= floor->first_row && row < floor->end_row);
    return piece->rows + floor->first_word + (size_t)(row - floor->first_row) * piece->words;
}

/* Splits a region into boxes: flat rectangles of one height each for a walker, and the whole region
 * for any other agent. */
typedef void ashlari_region_box_visitor(void *user, uint32_t region, const ashlari_extent *box);
void ashlari_region_visit_boxes(const ashlar_nav_tile *tile, uint32_t region,
                                ashlari_region_box_visitor *visitor, void *user);

#endif
