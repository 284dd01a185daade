/* Recovering planes beside a crease, from samples alone.
 *
 * Differences across a crease blend its two sides. But a little way off, each side's field is
 * linear again, and a sample at the crease belongs to the side whose field predicts it. */
#include "mesh/smooth/surface.h"

/* Second differences, in steps of density. Rounding alone gives 2. */
enum { MOST_WHEN_LINEAR = 2, LEAST_AT_A_CREASE = 4, SEARCH_RADIUS = ASHLARI_WIDEST_REACH - 1 };

static int32_t magnitude(int32_t value) {
    return value < 0 ? -value : value;
}

static bool is_saturated(int8_t value) {
    return magnitude(value) == ASHLARI_MAX_DENSITY;
}

/* The largest second difference at a sample. It is huge where the field has no slope to read. */
static int32_t bend_at(const int8_t *sample) {
    int32_t most = 0;
    for (int axis = 0; axis < 3; axis++) {
        const ptrdiff_t step = ashlari_field_step(axis);
        if (is_saturated(sample[-step]) || is_saturated(sample[step])) return INT32_MAX;
        most = ashlari_max(most, magnitude(sample[-step] + sample[step] - 2 * *sample));
    }
    return most;
}

static ashlari_vec3 slope_at(const int8_t *sample) {
    ashlari_vec3 slope;
    for (int axis = 0; axis < 3; axis++) {
        const ptrdiff_t step = ashlari_field_step(axis);
        slope.at[axis] = (sample[step] - sample[-step]) * 0.5;
    }
    return slope;
}

/* The slope of the linear field that `sample` belongs to. False if there is none nearby. */
static bool find_slope(const int8_t *sample, ashlari_vec3 *out_slope) {
    if (is_saturated(*sample)) return false;
    *out_slope = slope_at(sample);
    if (bend_at(sample) <= MOST_WHEN_LINEAR) return true;
    double best = DBL_MAX;
    const ashlar_box nearby = ashlari_box_cube(-SEARCH_RADIUS, SEARCH_RADIUS);
    ASHLARI_EACH_IN_BOX (at, &nearby) {
        if (0.125 * (at[0] * at[0] + at[1] * at[1] + at[2] * at[2]) >= best) continue;
        const int8_t *other =
            sample + at[0] + at[1] * ashlari_field_step(1) + at[2] * ashlari_field_step(2);
        if (magnitude(other[-1] + other[1] - 2 * *other) > MOST_WHEN_LINEAR) continue;
        const int32_t bend = bend_at(other);
        if (bend > MOST_WHEN_LINEAR) continue;
        const ashlari_vec3 offset = {{at[0], at[1], at[2]}};
        const ashlari_vec3 slope = slope_at(other);
        const double miss = fabs(*other - vec3_dot(slope, offset) - *sample);
        const double score = miss + 0.25 * bend + 0.125 * vec3_dot(offset, offset);
        if (miss > MOST_WHEN_LINEAR || score >= best) continue;
        best = score;
        *out_slope = slope;
    }
    return best < DBL_MAX;
}

/* Each end's plane meets the edge somewhere. At a ridge the surface is the meeting nearer to the
 * inside end, and in a valley the one further from it. False if it is not on the edge. */
static bool choose_plane(const int8_t *const ends[2], const ashlari_vec3 slopes[2], int axis,
                         int *out_end, double *out_share) {
    const int in = *ends[1] > 0;
    const double direction = in ? -1 : 1;
    const double falls[2] = {-slopes[in].at[axis] * direction, -slopes[!in].at[axis] * direction};
    const double from_inside = falls[0] > 0 ? *ends[in] / falls[0] : DBL_MAX;
    const double from_outside = falls[1] > 0 ? 1 + *ends[!in] / falls[1] : -DBL_MAX;
    const bool ridge = falls[0] < falls[1];
    const bool by_inside = ridge == (from_inside < from_outside);
    const double reach = by_inside ? from_inside : from_outside;
    *out_end = by_inside ? in : !in;
    *out_share = in ? 1 - reach : reach;
    return reach > -0.1 && reach < 1.1;
}

static bool sharpen(const ashlari_surface *surface, ashlari_crossing crossing,
                    ashlar_vertex *vertex) {
    const int axis = crossing.axis;
    const int8_t *low =
        ashlari_field_sample(surface->contours->field,
                             (const int32_t[3]){crossing.at[0], crossing.at[1], crossing.at[2]});
    const int8_t *const ends[2] = {low, low + ashlari_field_step(axis)};
    const int32_t bend = ashlari_max(bend_at(ends[0]), bend_at(ends[1]));
    if (bend < LEAST_AT_A_CREASE) return true;
    ashlari_vec3 slopes[2];
    if (!find_slope(ends[0], &slopes[0]) || !find_slope(ends[1], &slopes[1])) return false;

    ashlari_vec3 slope = vec3_add(slopes[0], slopes[1]);
    if (ashlari_is_crease(vec3_normalize(slopes[0]), vec3_normalize(slopes[1]))) {
        int end;
        double share;
        if (!choose_plane(ends, slopes, axis, &end, &share)) return false;
        share = ashlari_fmin(ashlari_fmax(share, 0x1p-7), 1 - 0x1p-7);
        vertex->position[axis] =
            surface->origin[axis] + (float)crossing.at[axis] + ashlari_snap(share);
        slope = slopes[end];
    }
    if (slope.at[axis] * (*ends[1] - *ends[0]) <= 0) return false;
    ashlari_vertex_turn(surface, vertex, vec3_scale(slope, -1));
    return true;
}

void ashlari_sharpen_points(const ashlari_surface *surface, const ashlari_points *points) {
    const ashlari_contours *contours = surface->contours;
    for (uint32_t i = 0; i < contours->crossing_count; i++)
        points->is_flat[i] = sharpen(surface, contours->crossings[i], &points->vertices[i]);
}

bool ashlari_field_bends_at(const ashlari_surface *surface, ashlari_vec3 position) {
    ashlar_box corners;
    for (int axis = 0; axis < 3; axis++) {
        /* A point in a plane of samples reads only that plane, which two chunks may share. */
        const double at = position.at[axis] - surface->origin[axis];
        corners.min[axis] = ashlari_max(ashlari_floor(at), -SEARCH_RADIUS);
        corners.max[axis] = ashlari_min(-ashlari_floor(-at), 16 + SEARCH_RADIUS);
    }
    ASHLARI_EACH_IN_BOX (corner, &corners) {
        const int8_t *sample = ashlari_field_sample(surface->contours->field, corner);
        const int32_t bend = bend_at(sample);
        const double steepness = vec3_length(slope_at(sample));
        if (bend != INT32_MAX && bend >= LEAST_AT_A_CREASE && bend > steepness / 4 &&
            magnitude(*sample) < steepness + bend)
            return true;
    }
    return false;
}
