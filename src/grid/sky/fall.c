#include "grid/sky/fall.h"

/* What a material covers of the bottom and the top of its cell. Only opaque partial shapes count.
 */
enum { BOTTOM, TOP };

static const ashlari_outline *outline_of(const ashlar_snapshot *root, ashlar_material_id id) {
    const ashlari_traits *traits = ashlari_traits_of(root->materials, id);
    return traits->look == ASHLARI_LOOK_SHAPE && traits->pass == ASHLAR_PASS_OPAQUE
               ? ashlari_outline_of(traits)
               : NULL;
}

static const ashlari_stencil *side_of(const ashlar_snapshot *root, ashlar_material_id id,
                                      int side) {
    static const ashlari_stencil bare = {{0}};
    const ashlari_outline *outline = outline_of(root, id);
    return outline ? &outline->sides[2 * ashlari_up_axis(root) + side] : &bare;
}

static bool covers_all(const ashlar_snapshot *root, ashlar_material_id id, int side) {
    const ashlari_outline *outline = outline_of(root, id);
    return outline && outline->full_sides >> (2 * ashlari_up_axis(root) + side) & 1;
}

static bool covers_any(const ashlar_snapshot *root, ashlar_material_id id, int side) {
    return memcmp(side_of(root, id, side), &(ashlari_stencil){{0}}, sizeof(ashlari_stencil)) != 0;
}

static bool close_border(const ashlar_snapshot *root, ashlar_material_id above,
                         ashlar_material_id below) {
    const ashlari_stencil *upper = side_of(root, above, BOTTOM);
    const ashlari_stencil *lower = side_of(root, below, TOP);
    uint32_t covered = 0xFFFF;
    for (int row = 0; row < 16; row++) covered &= (uint32_t)(upper->rows[row] | lower->rows[row]);
    return covered == 0xFFFF;
}

/* Tests of materials. Their `user` is the root. */

static bool keeps_sun_out(const void *user, ashlar_material_id id) {
    const ashlar_snapshot *root = user;
    return ashlari_opacity_of(ashlari_traits_of(root->materials, id)) > 0 ||
           covers_all(root, id, TOP);
}

static bool may_keep_sun_in(const void *root, ashlar_material_id id) {
    return outline_of(root, id) && covers_any(root, id, BOTTOM) && !keeps_sun_out(root, id);
}

static bool covers_part_of_an_end(const void *root, ashlar_material_id id) {
    return outline_of(root, id) && !keeps_sun_out(root, id) &&
           (covers_any(root, id, TOP) ||
            (covers_any(root, id, BOTTOM) && !covers_all(root, id, BOTTOM)));
}

bool ashlari_fall_is_alike(const ashlar_snapshot *before, const ashlar_snapshot *after,
                           ashlar_material_id id) {
    if (keeps_sun_out(before, id) != keeps_sun_out(after, id)) return false;
    for (int side = BOTTOM; side <= TOP; side++) {
        if (memcmp(side_of(before, id, side), side_of(after, id, side), sizeof(ashlari_stencil)) !=
            0)
            return false;
    }
    return true;
}

/* The index in an ashlari_mask of a row of columns, at a height from 0 to 15. */
static uint32_t row_index(const ashlar_snapshot *root, uint32_t row, uint32_t layer) {
    return ashlari_up_axis(root) == 2 ? row + 16 * layer : layer + 16 * row;
}

static bool has_any(const ashlar_snapshot *root, ashlari_view view, ashlari_material_test *test) {
    return root->materials->looks & ASHLARI_LOOK_SHAPE && ashlari_view_any(view, test, root);
}

/* Shades the `candidates` among the `open` columns in which the border between a layer of `above`
 * and a layer of `below` is closed. */
static void shade_closed(const ashlar_snapshot *root, ashlari_view above, uint32_t layer,
                         ashlari_view below, const ashlari_mask *candidates,
                         ashlari_columns *open) {
    for (uint32_t row = 0; row < 16; row++) {
        const uint32_t upper = row_index(root, row, layer);
        const uint32_t lower = row_index(root, row, (layer - 1) & 15);
        for (uint32_t rest = open->rows[row] & candidates->rows[upper]; rest; rest &= rest - 1) {
            const uint32_t x = ashlari_lowest_bit(rest);
            if (close_border(root, ashlari_view_material(above, 16 * upper + x),
                             ashlari_view_material(below, 16 * lower + x)))
                open->rows[row] &= (uint16_t)~(1U << x);
        }
    }
}

void ashlari_fall_through(const ashlar_snapshot *root, ashlari_view view, ashlari_columns *open,
                          ashlari_mask *out_cells) {
    view = ashlari_view_cells(view);
    ashlari_mask floors;
    const bool has_floors = has_any(root, view, may_keep_sun_in);
    if (has_floors) ashlari_view_select(view, may_keep_sun_in, root, &floors);
    ashlari_view_select(view, keeps_sun_out, root, out_cells);
    uint16_t *const rows = out_cells->rows;
    if (!has_floors && ashlari_up_axis(root) == 1) {
        /* The layers of a row of columns lie side by side. */
        for (size_t row = 0; row < 16; row++) {
            uint16_t left = open->rows[row];
            ASHLARI_UNROLL
            for (size_t at = 16; at-- > 0;)
                rows[16 * row + at] = left &= (uint16_t)~rows[16 * row + at];
            open->rows[row] = left;
        }
        return;
    }
    const uint32_t stride = row_index(root, 1, 0);
    for (uint32_t layer = 16; layer-- > 0;) {
        ashlari_columns left = *open;
        for (uint32_t row = 0, at = row_index(root, 0, layer); row < 16; row++, at += stride)
            rows[at] = left.rows[row] &= (uint16_t)~rows[at];
        *open = left;
        if (has_floors)
            shade_closed(root, view, layer, layer > 0 ? view : ASHLARI_AIR_TILE, &floors, open);
    }
}

bool ashlari_fall_depends_on_neighbors(const ashlar_snapshot *root, ashlari_view view) {
    if (!has_any(root, view, covers_part_of_an_end)) return false;
    ashlari_mask cells;
    ashlari_view_select(view, covers_part_of_an_end, root, &cells);
    uint32_t found = 0;
    for (uint32_t row = 0; row < 16; row++)
        found |=
            (uint32_t)(cells.rows[row_index(root, row, 0)] | cells.rows[row_index(root, row, 15)]);
    return found != 0;
}

ashlari_fall ashlari_fall_begin(const ashlar_snapshot *root, const int32_t chunk[3], int32_t height,
                                const ashlari_columns *open) {
    ASHLARI_ASSERT(height <= ashlari_sky_top(root));
    ashlari_fall fall = {root,
                         ashlari_covers_of(root, chunk),
                         {chunk[0], chunk[1], chunk[2]},
                         *open,
                         ASHLARI_AIR_TILE};
    fall.chunk[ashlari_up_axis(root)] = height;
    return fall;
}

/* Returns the columns that are open at the chunk's top cells. */
static ashlari_columns cross_chunk(ashlari_fall *fall, ashlari_view view) {
    const ashlar_snapshot *root = fall->root;
    const ashlari_view above = fall->above;
    fall->above = view;
    ashlari_mask cells;
    if (has_any(root, view, covers_part_of_an_end) && has_any(root, above, may_keep_sun_in)) {
        ashlari_view_select(above, may_keep_sun_in, root, &cells);
        shade_closed(root, above, 0, view, &cells, &fall->open);
    }
    if (ashlari_is_tile(view) && !outline_of(root, ashlari_view_material(view, 0))) {
        if (keeps_sun_out(root, ashlari_view_material(view, 0)))
            fall->open = (ashlari_columns){{0}};
        return fall->open;
    }
    ashlari_fall_through(root, view, &fall->open, &cells);
    ashlari_columns top;
    for (uint32_t row = 0; row < 16; row++) top.rows[row] = cells.rows[row_index(root, row, 15)];
    return top;
}

static void cross_unknown(ashlari_fall *fall, ashlari_fall_run *run) {
    const ashlari_cover *cover = ashlari_covers_find(fall->covers, run->high);
    run->is_gap = !cover || cover->high < run->high;
    if (cover) run->low = ashlari_max(run->low, run->is_gap ? cover->high + 1 : cover->low);
    if (!run->is_gap && cover->cells) {
        run->open = cross_chunk(fall, cover->cells);
        return;
    }
    run->open = fall->open;
    fall->above = ASHLARI_AIR_TILE;
    if (run->is_gap) return;
    for (int row = 0; row < 16; row++) fall->open.rows[row] &= cover->open.rows[row];
}

bool ashlari_fall_next(ashlari_fall *fall, ashlari_fall_run *out_run) {
    const int up = ashlari_up_axis(fall->root);
    if (fall->chunk[up] < -ASHLAR_CHUNK_LIMIT) return false;
    *out_run = (ashlari_fall_run){.high = fall->chunk[up], .extent = ashlari_all_chunks()};
    if (!ashlari_columns_are_none(&fall->open)) {
        const ashlari_view view =
            ashlari_grid_locate(&fall->root->grid, fall->chunk, &out_run->extent);
        out_run->low = ashlari_max(out_run->extent.min[up], -ASHLAR_CHUNK_LIMIT);
        if (view == ASHLARI_UNKNOWN_TILE) {
            cross_unknown(fall, out_run);
        } else {
            out_run->open = cross_chunk(fall, ashlari_view_cells(view));
        }
    }
    if (ashlari_columns_are_none(&out_run->open)) {
        out_run->low = -ASHLAR_CHUNK_LIMIT;
    } else if (!ashlari_columns_equal(&out_run->open, &fall->open)) {
        out_run->low = out_run->high;
    }
    fall->chunk[up] = out_run->low - 1;
    return true;
}
