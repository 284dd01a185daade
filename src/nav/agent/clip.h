/* Cutting a triangle of a smooth surface with axis-aligned planes (Sutherland-Hodgman). */
#ifndef ASHLARI_NAV_AGENT_CLIP_H
#define ASHLARI_NAV_AGENT_CLIP_H

#include "base/vec3.h"

/* A convex polygon. Each of six cuts can add a corner to a triangle, and rounding a few more. */
typedef struct ashlari_fragment {
    int count;
    ashlari_vec3 corners[12];
} ashlari_fragment;

/* Keeps what lies at or above `plane` on `axis` if `side` is 1, and at or below it for -1. */
ASHLARI_INLINE void ashlari_fragment_cut(const ashlari_fragment *from, int axis, double plane,
                                         double side, ashlari_fragment *to) {
    const int room = (int)(sizeof to->corners / sizeof to->corners[0]);
    to->count = 0;
    for (int i = 0, last = from->count - 1; i < from->count && to->count + 2 <= room; last = i++) {
        const ashlari_vec3 a = from->corners[last];
        const ashlari_vec3 b = from->corners[i];
        const double depths[2] = {side * (a.at[axis] - plane), side * (b.at[axis] - plane)};
        if ((depths[0] < 0) != (depths[1] < 0))
            to->corners[to->count++] =
                vec3_move(a, vec3_sub(b, a), depths[0] / (depths[0] - depths[1]));
        if (depths[1] >= 0) to->corners[to->count++] = b;
    }
}

/* Keeps what lies from `low` to `high` on `axis`. `to` may be `from`. False if nothing does. */
static inline bool ashlari_fragment_clip(const ashlari_fragment *from, int axis, double low,
                                         double high, ashlari_fragment *to) {
    ashlari_fragment above;
    ashlari_fragment_cut(from, axis, low, 1, &above);
    ashlari_fragment_cut(&above, axis, high, -1, to);
    return to->count > 0;
}

/* The least and the greatest coordinate of a fragment that is not empty. */
static inline void ashlari_fragment_range(const ashlari_fragment *fragment, int axis,
                                          double out_range[2]) {
    out_range[0] = out_range[1] = fragment->corners[0].at[axis];
    for (int i = 1; i < fragment->count; i++) {
        out_range[0] = ashlari_fmin(out_range[0], fragment->corners[i].at[axis]);
        out_range[1] = ashlari_fmax(out_range[1], fragment->corners[i].at[axis]);
    }
}

#endif
