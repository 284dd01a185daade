/* Reading a tile: the geometry of its links, the heights of its floors, and the public accessors.
 */
#include "nav/tile/tile.h"

#include "base/sized.h"
#include "nav/tile/lattice.h"

static ashlari_extent slice_at(const ashlari_nav_link *link, int32_t line, bool after) {
    ASHLARI_ASSERT(link->axis < 3 && link->low[link->axis] == link->high[link->axis]);
    ashlari_extent slice = {{link->low[0], link->low[1], link->low[2]},
                            {link->high[0], link->high[1], link->high[2]}};
    slice.low[link->axis] = line - !after;
    slice.high[link->axis] = line + after;
    return slice;
}

ashlari_extent ashlari_link_start(const ashlari_nav_link *link) {
    return slice_at(link, link->low[link->axis], !link->forward);
}

ashlari_extent ashlari_link_end(const ashlari_nav_link *link) {
    const int axis = link->axis;
    ashlari_extent slice =
        slice_at(link, link->low[axis] + link->shift - link->offset[axis] * ASHLARI_TILE_UNITS,
                 link->forward);
    if (link->action != ASHLAR_ACTION_FLY) {
        slice.low[ASHLARI_UP] = link->end_height;
        slice.high[ASHLARI_UP] = link->end_height + 1;
    }
    return slice;
}

void ashlari_link_narrow(ashlari_nav_link *link, const ashlari_region *region) {
    for (int axis = 0; axis < (link->action == ASHLAR_ACTION_FLY ? 3 : 2); axis++) {
        if (axis == link->axis) continue;
        link->low[axis] = (int16_t)ashlari_max(link->low[axis], region->low[axis]);
        link->high[axis] = (int16_t)ashlari_min(link->high[axis], region->high[axis]);
    }
}

ashlari_nav_link ashlari_link_through_face(const ashlari_region *region, int face) {
    ASHLARI_ASSERT(face >= 0 && face < 6);
    const int axis = face / 2;
    ashlari_nav_link link = {.axis = (uint8_t)axis,
                             .forward = face & 1,
                             .action = ASHLAR_ACTION_FLY,
                             .target = ASHLARI_UNRESOLVED};
    memcpy(link.low, region->low, sizeof link.low);
    memcpy(link.high, region->high, sizeof link.high);
    link.low[axis] = link.high[axis] = (face & 1 ? region->high : region->low)[axis];
    link.offset[axis] = face & 1 ? 1 : -1;
    return link;
}

uint32_t ashlari_piece_bin(const ashlari_piece *piece, const ashlari_region *region, int axis,
                           double at) {
    ASHLARI_ASSERT(axis == 0 || axis == 1);
    ASHLARI_ASSERT(piece->line_counts[axis] >= 2);
    int32_t unit = region->low[axis];
    if (at > unit) unit = at < region->high[axis] ? (int32_t)at : region->high[axis] - 1;
    const int32_t *lines = piece->lines[axis];
    uint32_t first = 0;
    for (uint32_t count = piece->line_counts[axis]; count > 1;) {
        const uint32_t half = count / 2;
        first += lines[first + half] <= unit ? half : 0;
        count -= half;
    }
    return first;
}

static bool is_stood_on(const ashlari_piece *piece, const ashlari_tile_floor *floor,
                        const uint32_t bin[2]) {
    return bin[1] >= floor->first_row && bin[1] < floor->end_row &&
           ashlari_row_get(ashlari_piece_row(piece, floor, bin[1]), bin[0]);
}

int32_t ashlari_piece_height(const ashlari_piece *piece, const ashlari_region *region,
                             const uint32_t bin[2]) {
    ASHLARI_ASSERT(piece->floor_count > 0 &&
                   piece->floors[piece->floor_count - 1].height >= region->high[ASHLARI_UP] - 1);
    const int32_t top = region->high[ASHLARI_UP] - 1;
    for (const ashlari_tile_floor *floor = piece->floors; floor->height < top; floor++) {
        if (floor->height >= region->low[ASHLARI_UP] && is_stood_on(piece, floor, bin))
            return floor->height;
    }
    return top;
}

bool ashlari_tile_has_height(const ashlar_nav_tile *tile, const ashlari_region *region,
                             const double point[3]) {
    ASHLARI_ASSERT(tile->walks);
    if (point[ASHLARI_UP] < region->low[ASHLARI_UP] ||
        point[ASHLARI_UP] > region->high[ASHLARI_UP] - 1)
        return false;
    if (region->high[ASHLARI_UP] - region->low[ASHLARI_UP] == 1) return true;
    const ashlari_piece *piece = ashlari_piece_of(tile, region);
    const ashlari_tile_floor *floor = piece->floors;
    while (floor->height < point[ASHLARI_UP]) floor++;
    const uint32_t bin[2] = {ashlari_piece_bin(piece, region, 0, point[0]),
                             ashlari_piece_bin(piece, region, 1, point[1])};
    return floor->height == point[ASHLARI_UP] && is_stood_on(piece, floor, bin);
}

static bool has_run(const ashlari_piece *piece, const ashlari_tile_floor *floor, uint32_t row,
                    const ashlari_bins *within, const uint32_t run[2]) {
    if (row < within->first[1] || row >= within->end[1]) return false;
    const uint64_t *bits = ashlari_piece_row(piece, floor, row);
    return ashlari_row_find(bits, run[0], within->end[0], false) == run[1] &&
           (run[0] == within->first[0] || !ashlari_row_get(bits, run[0] - 1));
}

/* Visits the rectangles of one floor. Equal runs in consecutive rows are merged. */
static void visit_floor(const ashlari_piece *piece, const ashlari_tile_floor *floor,
                        uint32_t region, ashlari_bins within, ashlari_region_box_visitor *visitor,
                        void *user) {
    if (within.first[1] < floor->first_row) within.first[1] = floor->first_row;
    if (within.end[1] > floor->end_row) within.end[1] = floor->end_row;
    for (uint32_t row = within.first[1]; row < within.end[1]; row++) {
        const uint64_t *bits = ashlari_piece_row(piece, floor, row);
        uint32_t run[2] = {0, within.first[0]};
        while ((run[0] = ashlari_row_find(bits, run[1], within.end[0], true)) < within.end[0]) {
            run[1] = ashlari_row_find(bits, run[0], within.end[0], false);
            if (has_run(piece, floor, row - 1, &within, run)) continue;
            uint32_t end = row + 1;
            while (has_run(piece, floor, end, &within, run)) end++;
            const ashlari_extent box = {
                {piece->lines[0][run[0]], piece->lines[1][row], floor->height},
                {piece->lines[0][run[1]], piece->lines[1][end], floor->height}};
            visitor(user, region, &box);
        }
    }
}

void ashlari_region_visit_boxes(const ashlar_nav_tile *tile, uint32_t region,
                                ashlari_region_box_visitor *visitor, void *user) {
    ASHLARI_ASSERT(region < tile->info.region_count);
    const ashlari_region *whole = &tile->regions[region];
    const ashlari_extent extent = ashlari_region_extent(whole);
    if (!tile->walks) {
        visitor(user, region, &extent);
        return;
    }
    const ashlari_piece *piece = ashlari_piece_of(tile, whole);
    ashlari_bins within;
    for (int axis = 0; axis < 2; axis++) {
        within.first[axis] = ashlari_piece_bin(piece, whole, axis, extent.low[axis]);
        within.end[axis] = ashlari_piece_bin(piece, whole, axis, extent.high[axis]) + 1;
    }
    for (const ashlari_tile_floor *floor = piece->floors;
         floor < piece->floors + piece->floor_count; floor++) {
        if (floor->height >= extent.low[ASHLARI_UP] && floor->height < extent.high[ASHLARI_UP])
            visit_floor(piece, floor, region, within, visitor, user);
    }
}

typedef struct polygon_list {
    const ashlar_nav_tile *tile;
    ashlar_nav_polygon *polygons;
    size_t capacity;
    size_t count;
} polygon_list;

static void add_polygon(polygon_list *list, uint32_t region, const ashlari_extent *box, int axis,
                        bool high) {
    if (list->count++ >= list->capacity) return;
    ashlar_nav_polygon *polygon = &list->polygons[list->count - 1];
    *polygon = (ashlar_nav_polygon){.region = region, .cost = list->tile->regions[region].cost};
    const ashlar_up up = list->tile->up;
    /* With Y up, navigation's axes mirror the world's, which reverses the winding. */
    const bool reversed = high == (up == ASHLAR_UP_Y);
    for (int i = 0; i < 4; i++) {
        const int corner = reversed ? 3 - i : i;
        const bool sides[3] = {high, corner == 1 || corner == 2, corner >= 2};
        for (int turn = 0; turn < 3; turn++) {
            const int a = (axis + turn) % 3;
            polygon->corners[i][ashlari_nav_axis(up, a)] =
                (float)(sides[turn] ? box->high[a] : box->low[a]) / ASHLARI_UNITS;
        }
    }
}

static void add_polygons(void *user, uint32_t region, const ashlari_extent *box) {
    polygon_list *list = user;
    for (int face = list->tile->walks ? 5 : 0; face < 6; face++)
        add_polygon(list, region, box, face / 2, face & 1);
}

ashlar_status ashlar_nav_tile_list_polygons(const ashlar_nav_tile *tile,
                                            ashlar_nav_polygon *out_polygons, size_t capacity,
                                            size_t *out_count) {
    if (out_count) *out_count = 0;
    if ((!out_polygons && capacity > 0) || !out_count) return ASHLAR_ERROR_ARGUMENT;
    polygon_list list = {tile, out_polygons, capacity, 0};
    for (uint32_t region = 0; tile && region < tile->info.region_count; region++)
        ashlari_region_visit_boxes(tile, region, add_polygons, &list);
    *out_count = list.count;
    return list.count <= capacity ? ASHLAR_OK : ASHLAR_ERROR_LIMIT;
}

ashlar_status ashlar_nav_tile_get_info(const ashlar_nav_tile *tile,
                                       ashlar_nav_tile_info *out_info) {
    if (!tile || !ASHLARI_CAN_WRITE_SIZED(ashlar_nav_tile_info, out_info))
        return ASHLAR_ERROR_ARGUMENT;
    ashlari_write_sized(out_info, &tile->info, sizeof tile->info);
    return ASHLAR_OK;
}

ashlar_status ashlar_nav_tile_get_inputs(const ashlar_nav_tile *tile,
                                         const ashlar_lease **out_inputs, size_t *out_count) {
    if (out_inputs) *out_inputs = tile ? tile->inputs : NULL;
    if (out_count) *out_count = tile && out_inputs ? tile->input_count : 0;
    return out_inputs && out_count ? ASHLAR_OK : ASHLAR_ERROR_ARGUMENT;
}

void ashlar_nav_tile_retain(const ashlar_nav_tile *tile) {
    ashlari_retain(tile);
}

void ashlar_nav_tile_release(const ashlar_nav_tile *tile) {
    ashlari_release(tile);
}
