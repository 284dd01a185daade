/* Finds which cells of a chunk are solid for a collider, and which faces of a box they bury. */
#ifndef ASHLARI_COLLIDE_COLLIDER_SOLIDS_H
#define ASHLARI_COLLIDE_COLLIDER_SOLIDS_H

#include "base/assertion.h"
#include "grid/material/table.h"
#include "grid/snapshot/root.h"

#include <ashlar/collider.h>

/* What counts as solid, and what may merge. */
typedef struct ashlari_collider_filter {
    const ashlari_material_table *materials;
    ashlar_layers layers;
    bool keep_materials;
    bool skips_ground; /* Triangles stand for its cells. */
    ashlar_up up;
    uint32_t overhang; /* Of the tallest box on those layers, in sixteenths. */
} ashlari_collider_filter;

/* The solid cells of one chunk. The masks are found lazily, since most neighbours' are never
 * needed. */
typedef struct ashlari_collider_solids {
    ashlari_view view;
    ashlari_view above; /* Decides how high the liquids of the top layer are. Air if not known. */
    bool found;
    bool has_shapes;
    ashlari_mask cubes;  /* With the cells that a liquid fills. */
    ashlari_mask shapes; /* The cells with partial shapes. Set only with `has_shapes`. */
} ashlari_collider_solids;

/* A chunk, and the six neighbours that can bury its faces. */
typedef struct ashlari_collider_neighborhood {
    ashlari_collider_filter filter;
    ashlari_collider_solids own;
    ashlari_collider_solids neighbors[6]; /* By face. */
} ashlari_collider_neighborhood;

static inline ashlari_collider_filter
ashlari_collider_filter_for(const ashlari_material_table *materials,
                            const ashlari_settings *settings,
                            const ashlar_collider_options *options) {
    return (ashlari_collider_filter){materials,
                                     options->layers,
                                     options->flags & ASHLAR_COLLIDER_KEEP_MATERIALS,
                                     options->flags & ASHLAR_COLLIDER_TRIANGLES &&
                                         ashlari_is_smooth(settings),
                                     settings->up,
                                     ashlari_overhang_on(&materials->shapes, options->layers)};
}

static inline void ashlari_collider_solids_init(ashlari_collider_solids *solids,
                                                ashlari_view view) {
    solids->view = view;
    solids->above = ASHLARI_AIR_TILE;
    solids->found = false;
}

/* Call once the filter and all seven views are set. */
static inline void ashlari_collider_neighborhood_stack(ashlari_collider_neighborhood *around) {
    const int below = 2 * ashlari_vertical(around->filter.up);
    around->own.above = around->neighbors[below + 1].view;
    around->neighbors[below].above = around->own.view;
}

/* The solid boxes of a cell that is a partial shape: either the material's own, or its liquid's. */
typedef struct ashlari_collider_shape {
    const ashlar_material_box *boxes; /* NULL for the liquid. */
    uint32_t count;
    ashlar_material_box filling;
} ashlari_collider_shape;

static inline ashlari_collider_shape
ashlari_collider_shape_of(const ashlari_collider_filter *filter, ashlar_material_id material,
                          bool of_liquid) {
    const ashlari_traits *traits = ashlari_traits_of(filter->materials, material);
    ASHLARI_ASSERT(traits->box_count > 0);
    const ashlari_collision *collision = &traits->definition->collision;
    if (!of_liquid) {
        return (ashlari_collider_shape){
            .boxes = collision->boxes,
            .count = collision->layers & filter->layers ? collision->box_count : 0};
    }
    return (ashlari_collider_shape){.count = (collision->liquid_layers & filter->layers) != 0,
                                    .filling = ashlari_filling_box(filter->up, collision->level)};
}

static inline const ashlar_material_box *
ashlari_collider_shape_box(const ashlari_collider_shape *shape, uint32_t index) {
    ASHLARI_ASSERT(index < shape->count);
    return shape->boxes ? &shape->boxes[index] : &shape->filling;
}

static inline bool ashlari_collider_meets_liquids(const ashlari_collider_filter *filter) {
    return filter->materials->shapes.liquid_layers & filter->layers;
}

/* The layer, one unit thick, that lies against the outside of `face` of `box`. The unit is that of
 * the box: cells or sixteenths. */
ASHLARI_INLINE ashlar_box ashlari_collider_face_layer(const ashlar_box *box, int face) {
    ASHLARI_ASSERT(face >= 0 && face < 6);
    const int axis = face / 2;
    ashlar_box layer = *box;
    layer.min[axis] = layer.max[axis] = face & 1 ? box->max[axis] + 1 : box->min[axis] - 1;
    return layer;
}

/* Whether a chunk has any solid, and whether it is all solid cubes. Unknown space is not solid
 * here. */
bool ashlari_collider_any_solid(const ashlari_collider_filter *filter, ashlari_view view);
bool ashlari_collider_all_cubes(const ashlari_collider_filter *filter, ashlari_view view);

void ashlari_collider_solids_find(ashlari_collider_solids *solids,
                                  const ashlari_collider_filter *filter);

/* Whether solids fill all of `layer`, which is in sixteenths of a cell from the chunk's corner, and
 * is one sixteenth thick along `axis`. Above the chunk, only its tall boxes count. */
bool ashlari_collider_solids_fill(ashlari_collider_solids *solids,
                                  const ashlari_collider_filter *filter, const ashlar_box *layer,
                                  int axis);

/* A bit for each buried face of `box`, which is in sixteenths of a cell from the chunk's corner. */
uint8_t ashlari_collider_buried_faces(ashlari_collider_neighborhood *neighborhood,
                                      const ashlar_box *box);

/* The same for a box of whole cells. It needs only the masks, unless partial shapes are near. */
uint8_t ashlari_collider_buried_cube_faces(ashlari_collider_neighborhood *neighborhood,
                                           const ashlar_box *cells);

#endif
