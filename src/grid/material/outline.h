/* The outline of a partial shape, such as a slab or a stair: the surface of the union of its boxes,
 * in sixteenths of a cell. It is computed once, when the material is defined, for meshers to
 * use. */
#ifndef ASHLARI_GRID_MATERIAL_OUTLINE_H
#define ASHLARI_GRID_MATERIAL_OUTLINE_H

#include <ashlar/material.h>
#include <stddef.h>

/* A 16 x 16 bitmap of a plane perpendicular to some axis. Bits run along axis `(axis + 1) % 3`, and
 * rows along `(axis + 2) % 3`. */
typedef struct ashlari_stencil {
    uint16_t rows[16];
} ashlari_stencil;

enum { ASHLARI_MAX_STENCIL_RECTANGLES = 128 };

typedef struct ashlari_rectangle {
    ashlar_material_box box; /* Flat on the axis of `face`. */
    ashlar_face face;
} ashlari_rectangle;

typedef struct ashlari_outline {
    ashlari_stencil sides[6]; /* What it covers of each side of its cell. */
    uint32_t full_sides;      /* A bit for each side that it covers completely. */
    uint32_t inner_count;
    ashlari_rectangle inner[]; /* The rest of its surface, which no neighbour can hide. */
} ashlari_outline;

/* Greedily merges a stencil into rectangles, and returns their number. It lies `depth` sixteenths
 * along the axis of `face`. */
size_t ashlari_stencil_cut(ashlari_stencil stencil, int face, int depth,
                           ashlari_rectangle out_rectangles[ASHLARI_MAX_STENCIL_RECTANGLES]);

/* Returns the size in bytes of the outline of a material with boxes. Writes the outline too, unless
 * `out_outline` is NULL. */
size_t ashlari_outline_trace(const ashlar_material *material, ashlari_outline *out_outline);

#endif
