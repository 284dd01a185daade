/* Clips a convex polygon by one plane at a time. */
#include "collide/narrow/polygon.h"

enum { MAX_CORNERS = ASHLARI_MAX_POLYGON_CORNERS };

double ashlari_polygon_clip(ashlari_polygon *polygon, const ashlari_plane *plane, double margin) {
    ASHLARI_ASSERT(polygon->count <= MAX_CORNERS);
    double heights[MAX_CORNERS];
    double lowest = DBL_MAX;
    for (uint32_t i = 0; i < polygon->count; i++) {
        heights[i] = vec3_dot(plane->normal, polygon->corners[i]) - plane->offset;
        lowest = ashlari_fmin(lowest, heights[i]);
    }
    const double threshold = lowest <= margin ? margin : lowest + margin;
    ashlari_polygon kept;
    kept.count = 0;
    for (uint32_t i = 0; i < polygon->count; i++) {
        const uint32_t j = (i + 1) % polygon->count;
        if (heights[i] <= threshold && kept.count < MAX_CORNERS)
            kept.corners[kept.count++] = polygon->corners[i];
        if ((heights[i] <= threshold) == (heights[j] <= threshold) || kept.count == MAX_CORNERS)
            continue;
        kept.corners[kept.count++] =
            vec3_move(polygon->corners[i], vec3_sub(polygon->corners[j], polygon->corners[i]),
                      (threshold - heights[i]) / (heights[j] - heights[i]));
    }
    polygon->count = kept.count;
    memcpy(polygon->corners, kept.corners, kept.count * sizeof kept.corners[0]);
    return threshold - margin;
}

ashlari_vec3 ashlari_polygon_middle(const ashlari_polygon *polygon) {
    ashlari_vec3 middle = {{0}};
    for (uint32_t i = 0; i < polygon->count; i++)
        middle = vec3_move(middle, polygon->corners[i], 1.0 / polygon->count);
    return middle;
}
