/* Wide results: those that are made of more than one chunk (see ashlari_layout).
 *
 * Meshes of a larger span are wide, and so are smooth meshes, whose cubes reach the first samples
 * of the next chunks. A wide result is scheduled, wanted and stored at its lowest chunk. */
#ifndef ASHLARI_WORLD_DERIVE_WIDE_H
#define ASHLARI_WORLD_DERIVE_WIDE_H

#include "world/derive/kind.h"

/* Whether `chunk` is the lowest of a span. */
static inline bool ashlari_layout_begins_at(ashlari_layout layout, const int32_t chunk[3]) {
    return !((chunk[0] | chunk[1] | chunk[2]) & ((1 << layout.span_shift) - 1));
}

/* The lowest chunk of the span that holds `chunk`. */
static inline void ashlari_layout_origin(ashlari_layout layout, const int32_t chunk[3],
                                         int32_t out_origin[3]) {
    for (int axis = 0; axis < 3; axis++) out_origin[axis] = chunk[axis] & -(1 << layout.span_shift);
}

/* The spans whose lowest chunk is among `chunks`, in units of spans. */
static inline ashlar_box ashlari_layout_spans_in(ashlari_layout layout, const ashlar_box *chunks) {
    ashlar_box box = *chunks;
    for (int axis = 0; axis < 3; axis++) box.min[axis] += (1 << layout.span_shift) - 1;
    return ashlari_box_coarsen(&box, layout.span_shift);
}

#endif
