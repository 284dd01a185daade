/* The boxes within one cell that stop a query. */
#ifndef ASHLARI_GRID_PIECES_H
#define ASHLARI_GRID_PIECES_H

#include "grid/rules.h"
#include "grid/view.h"

/* What a query collides with. Unknown cells are full cubes that stop everything. */
typedef struct ashlari_filter {
    const ashlari_rules *rules;
    ashlar_layers layers;
} ashlari_filter;

typedef struct ashlari_piece {
    float low[3]; /* From the cell's corner, in multiples of 2^-16. */
    float high[3];
    uint64_t overlay;
    ashlar_material_id material;
    uint8_t box;
} ashlari_piece;

typedef struct ashlari_pieces {
    const ashlar_material_box *boxes; /* NULL for a cube. */
    uint32_t next;
    uint32_t count;
    ashlar_material_id material;
} ashlari_pieces;

ASHLARI_INLINE bool ashlari_filter_stops(const ashlari_filter *filter,
                                         ashlar_material_id material) {
    return (ashlari_traits_of(filter->rules, material)->layers & filter->layers) != 0 ||
           material == ASHLAR_UNKNOWN;
}

/* Whether any cell of `view` has a piece. */
bool ashlari_filter_finds_any(const ashlari_filter *filter, ashlari_view view);

ASHLARI_INLINE ashlari_pieces ashlari_pieces_of(const ashlari_filter *filter, ashlari_view view,
                                                uint32_t cell_index) {
    const ashlar_material_id material = ashlari_view_material(view, cell_index);
    const ashlari_traits *traits = ashlari_traits_of(filter->rules, material);
    ashlari_pieces pieces = {.count = ashlari_filter_stops(filter, material), .material = material};
    if (traits->box_count && pieces.count) {
        pieces.boxes = traits->definition->material.boxes;
        pieces.count = traits->box_count;
    }
    return pieces;
}

/* Whether there is one piece, which fills the cell. */
ASHLARI_INLINE bool ashlari_pieces_are_a_cube(const ashlari_pieces *pieces) {
    return pieces->count == 1 && !pieces->boxes;
}

ASHLARI_INLINE ashlari_piece ashlari_cube_piece(ashlar_material_id material) {
    return (ashlari_piece){.high = {1, 1, 1}, .material = material};
}

static inline bool ashlari_pieces_next(ashlari_pieces *pieces, ashlari_piece *out_piece) {
    if (pieces->next == pieces->count) return false;
    *out_piece = ashlari_cube_piece(pieces->material);
    out_piece->box = (uint8_t)pieces->next++;
    for (int axis = 0; pieces->boxes && axis < 3; axis++) {
        out_piece->low[axis] = (float)pieces->boxes[out_piece->box].min[axis] / 16;
        out_piece->high[axis] = (float)pieces->boxes[out_piece->box].max[axis] / 16;
    }
    return true;
}

#endif
