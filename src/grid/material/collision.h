/* What queries meet in a cell of a material: its own boxes, and the liquid around them.
 *
 * The two may be on different layers, as a stair and the water that it stands in are. A box may
 * rise above its cell, as a fence's does. It stays one box of that cell, so a query that may meet
 * such tall boxes also looks at the cells below those that it touches. */
#ifndef ASHLARI_GRID_MATERIAL_COLLISION_H
#define ASHLARI_GRID_MATERIAL_COLLISION_H

#include <ashlar/material.h>
#include <stdbool.h>

/* A reserved layer that every material with a tall box is on, so that a ray can look for those. */
enum { ASHLARI_LAYER_TALL = 1 << 4 };

/* Frozen images hold these too, so the layout is permanent. */
typedef struct ashlari_collision {
    ashlar_layers layers; /* Of the boxes. 0 for a liquid with a level, which is all liquid. */
    ashlar_layers liquid_layers; /* Of that, or of the liquid that the material stands in. */
    /* 0 only if the cell is one plain cube to every query, so fast paths need test nothing else. */
    uint8_t box_count;
    uint8_t overhang; /* How far the tallest box rises above the cell, in sixteenths. */
    uint8_t level;    /* The liquid's height in sixteenths, unless more of it lies above. */
    uint8_t spare[5];
    ashlar_material_box boxes[ASHLAR_MAX_MATERIAL_BOXES];
} ashlari_collision;

/* `liquid` is the one that the material stands in, or NULL. Both have their defaults resolved. */
void ashlari_collision_resolve(const ashlar_material *material, const ashlar_material *liquid,
                               ashlari_collision *out_collision);

/* Every layer on which a cell has anything. */
static inline ashlar_layers ashlari_collision_layers(const ashlari_collision *collision) {
    return collision->layers | collision->liquid_layers |
           (collision->overhang ? ASHLARI_LAYER_TALL : 0);
}

/* What the materials of a world have among them, so that a query pays only for what it can meet. */
typedef struct ashlari_shape_summary {
    ashlar_layers tall_layers;   /* Those of tall boxes. */
    ashlar_layers liquid_layers; /* Those of liquids that have a level, or that cells stand in. */
    uint8_t overhang;            /* The greatest. */
    bool any;                    /* Some material is not a plain cube. */
} ashlari_shape_summary;

static inline void ashlari_shape_summary_add(ashlari_shape_summary *summary,
                                             const ashlari_collision *collision) {
    if (collision->overhang) summary->tall_layers |= collision->layers;
    if (collision->overhang > summary->overhang) summary->overhang = collision->overhang;
    summary->liquid_layers |= collision->liquid_layers;
    summary->any |= collision->box_count != 0;
}

/* How far above its cell an obstacle on `layers` may reach, in sixteenths. Unknown cells do so too,
 * since they may hold a fence. */
static inline uint32_t ashlari_overhang_on(const ashlari_shape_summary *summary,
                                           ashlar_layers layers) {
    return summary->tall_layers & layers ? summary->overhang : 0;
}

/* Whether there are no boxes, or one that fills the cell. */
bool ashlari_is_whole_cell(const ashlar_material_box *boxes, uint32_t count);

static inline int ashlari_vertical(ashlar_up up) {
    return up == ASHLAR_UP_Z ? 2 : 1;
}

/* The box that fills a cell from its floor up to `height` sixteenths. */
static inline ashlar_material_box ashlari_filling_box(ashlar_up up, uint32_t height) {
    ashlar_material_box box = {{0, 0, 0}, {16, 16, 16}};
    box.max[ashlari_vertical(up)] = (uint8_t)height;
    return box;
}

#endif
