/* Brushes for smooth terrain, which work on its signed distance field.
 *
 * sculpt.c reads a caller's brush and finds the chunks that it touches. sculpt_chunk.c works out
 * their new samples. It reads only the world as it was before the brush, so the order of the chunks
 * does not matter. All lengths are in cells. */
#ifndef ASHLARI_WORLD_EDIT_SCULPT_H
#define ASHLARI_WORLD_EDIT_SCULPT_H

#include "base/vec3.h"
#include "surface/field.h"
#include "world/edit/edit.h"

#include <ashlar/terrain.h>

typedef struct ashlari_sdf_brush {
    ashlar_brush_mode mode;
    ashlari_vec3 center;
    bool is_box; /* Otherwise it is a capsule, which with no stroke is a sphere. */
    double radius;
    double half_extents[3];
    ashlari_vec3 axes[3];
    ashlari_vec3 stroke;
    ashlari_vec3 normal; /* Of length 1. */
    double strength;
    double falloff;
    ashlar_material_id material;
    bool adds;           /* The material is an opaque cube. */
    ashlar_box reach;    /* The cells that it can change. */
    ashlari_grid before; /* The source grid. */
} ashlari_sdf_brush;

/* The signed distance to the shape, positive inside. For a box with sharp edges it is the distance
 * to the nearest face's plane, even outside. That keeps the field linear up to an edge, so that
 * dual contouring can recover the edge exactly. */
static inline double ashlari_depth_in_brush(const ashlari_sdf_brush *brush, ashlari_vec3 point) {
    ashlari_vec3 offset = vec3_sub(point, brush->center);
    if (!brush->is_box) {
        const double along = vec3_dot(offset, brush->stroke);
        const double square = vec3_dot(brush->stroke, brush->stroke);
        if (along > 0)
            offset = vec3_move(offset, brush->stroke, along < square ? -along / square : -1);
        return brush->radius - vec3_length(offset);
    }
    double depth = DBL_MAX;
    ashlari_vec3 beyond;
    for (int axis = 0; axis < 3; axis++) {
        const double within = brush->half_extents[axis] - fabs(vec3_dot(offset, brush->axes[axis]));
        depth = ashlari_fmin(depth, within);
        beyond.at[axis] = ashlari_fmin(within, 0);
    }
    return brush->radius + (brush->radius > 0 && depth < 0 ? -vec3_length(beyond) : depth);
}

static inline ashlari_vec3 ashlari_cell_center(const int32_t cell[3]) {
    return (ashlari_vec3){{cell[0] + 0.5, cell[1] + 0.5, cell[2] + 0.5}};
}

/* Quantises a distance. The result is never 0, which in the channel means "saturated". */
static inline int32_t ashlari_density_for(double depth) {
    const double steps = ashlari_fmin(fabs(depth) * ASHLAR_DENSITY_PER_CELL, ASHLARI_MAX_DENSITY);
    const int32_t magnitude = ashlari_max((int32_t)(steps + 0.5), 1);
    return depth >= 0 ? magnitude : -magnitude;
}

/* Applies the brush to one chunk, which is known. */
ashlar_status ashlari_sculpt_chunk(ashlar_edit *edit, const ashlari_sdf_brush *brush,
                                   const int32_t chunk[3]);

#endif
