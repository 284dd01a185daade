/* Banks: where the ground meets a block.
 *
 * A block is drawn in its whole cell, and its faces toward a cell of ground are hidden. But the
 * surface cuts the edges off that cell, which would leave a gap. So the ground is built up to the
 * edges of a hidden face. Those edges run from the centres of
 * squares to the centres of cubes. A segment that falls short of its square's centre bends out to
 * it, and its loop is filled with a fan from the cube's centre. */
#ifndef ASHLARI_SURFACE_BANK_H
#define ASHLARI_SURFACE_BANK_H

#include "surface/points.h"

/* A bit for each face of a unit cube whose segment is part of a bank. The arguments have a bit for
 * each corner that is inside, and for each that is a block. */
uint32_t ashlari_bank_faces(uint32_t inside, uint32_t blocks);

/* The position of a crossing along its edge, given that one end is a block. The ground reaches at
 * least the block's face, which is at `middle`. */
ASHLARI_INLINE float ashlari_raise_to_block(float position, float middle, bool block_is_high_end) {
    return (position < middle) == block_is_high_end ? middle : position;
}

/* Whether the centre of a segment's square lies outside the solid. `end` is where it ends. */
bool ashlari_bank_falls_short(const ashlari_hermite_data *points,
                              const ashlari_contour_segment *segment, uint32_t end,
                              ashlari_vec3 *out_center);

static inline bool ashlari_loop_has_bank(const ashlari_loop_view *loop) {
    uint32_t flags = 0;
    for (uint32_t i = 0; i < loop->count; i++) flags |= loop->segments[i].flags;
    return flags & ASHLARI_SEGMENT_BANK;
}

/* The apex of a fan that fills a loop of any shape. It is strictly inside the cube, so the fan puts
 * no new edge in a face. */
ashlari_vec3 ashlari_loop_apex(const ashlari_hermite_data *points, const ashlari_loop_view *loop);

#endif
