/* Recovering the planes beside a crease.
 *
 * Dual contouring needs exact normals, but only densities are stored, and finite differences across
 * a crease blend its two sides. A little way off, however, each side's field is linear again. So a
 * sample at the crease takes the gradient of the nearby linear field that predicts its value best.
 */
#include "surface/crease.h"

/* In samples. The differences at a sample read one further. */
enum { SEARCH_RADIUS = ASHLARI_CREASE_REACH - 1, SEARCH_SIDE = 2 * SEARCH_RADIUS + 1 };

static int32_t magnitude(int32_t value) {
    return value < 0 ? -value : value;
}

static bool is_saturated(int8_t value) {
    return magnitude(value) == ASHLARI_MAX_DENSITY;
}

/* The largest second difference at a sample, over the three axes. INT32_MAX if a neighbour is
 * saturated, since differences then mean nothing. */
static int32_t curvature_at(const int8_t *sample) {
    int32_t largest = 0;
    for (int axis = 0; axis < 3; axis++) {
        const ptrdiff_t step = ashlari_field_step(axis);
        if (is_saturated(sample[-step]) || is_saturated(sample[step])) return INT32_MAX;
        largest = ashlari_max(largest, magnitude(sample[-step] + sample[step] - 2 * *sample));
    }
    return largest;
}

static ashlari_vec3 gradient_at(const int8_t *sample) {
    ashlari_vec3 gradient;
    for (int axis = 0; axis < 3; axis++) {
        const ptrdiff_t step = ashlari_field_step(axis);
        gradient.at[axis] = (sample[step] - sample[-step]) * 0.5;
    }
    return gradient;
}

/* Whether the field is linear at `other`, but for saturation, and predicts `value` at the sample
 * that it is x, y and z away from. Few samples pass, so this has no branch to mispredict. */
ASHLARI_INLINE bool may_predict(const int8_t *other, int32_t x, int32_t y, int32_t z,
                                int32_t value) {
    const int32_t offset[3] = {x, y, z};
    const uint32_t limit = ASHLARI_MAX_LINEAR_CURVATURE;
    int32_t twice_error = 2 * (*other - value);
    uint32_t passes = 1;
    ASHLARI_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const ptrdiff_t step = ashlari_field_step(axis);
        passes &= (uint32_t)(other[-step] + other[step] - 2 * *other) + limit <= 2 * limit;
        twice_error -= (other[step] - other[-step]) * offset[axis];
    }
    return passes & ((uint32_t)twice_error + 2 * limit <= 4 * limit);
}

/* The gradient of the linear field that `sample` belongs to. False if there is none nearby. */
static bool find_planar_gradient(const int8_t *sample, ashlari_vec3 *out_gradient) {
    *out_gradient = gradient_at(sample);
    if (curvature_at(sample) <= ASHLARI_MAX_LINEAR_CURVATURE) return true;
    double best = DBL_MAX;
    for (int32_t row = 0; row < SEARCH_SIDE * SEARCH_SIDE; row++) {
        const int32_t y = row % SEARCH_SIDE - SEARCH_RADIUS;
        const int32_t z = row / SEARCH_SIDE - SEARCH_RADIUS;
        if (ASHLARI_DISTANCE_PENALTY * (y * y + z * z) >= best) continue;
        for (int32_t x = -SEARCH_RADIUS; x <= SEARCH_RADIUS; x++) {
            const int8_t *other =
                sample + x + y * ashlari_field_step(1) + z * ashlari_field_step(2);
            if (!may_predict(other, x, y, z, *sample)) continue;
            const int32_t curvature = curvature_at(other);
            const ashlari_vec3 offset = {{x, y, z}};
            const ashlari_vec3 gradient = gradient_at(other);
            const double score = fabs(*other - vec3_dot(gradient, offset) - *sample) +
                                 ASHLARI_CURVATURE_PENALTY * curvature +
                                 ASHLARI_DISTANCE_PENALTY * vec3_dot(offset, offset);
            if (curvature > ASHLARI_MAX_LINEAR_CURVATURE || score >= best) continue;
            best = score;
            *out_gradient = gradient;
        }
    }
    return best < DBL_MAX;
}

/* Chooses between the planes of an edge's two ends, and gives where the chosen one crosses the
 * edge. At a ridge the surface is the crossing nearer to the inside end, and in a valley the
 * further one. False if that is not on the edge. */
static bool choose_plane(const int8_t *const ends[2], const ashlari_vec3 gradients[2], int axis,
                         int *out_end, double *out_fraction) {
    ASHLARI_ASSERT(*ends[0] * *ends[1] < 0);
    const int in = *ends[1] > 0;
    const double direction = in ? -1 : 1;
    const double falls[2] = {-gradients[in].at[axis] * direction,
                             -gradients[!in].at[axis] * direction};
    const double from_inside = falls[0] > 0 ? *ends[in] / falls[0] : DBL_MAX;
    const double from_outside = falls[1] > 0 ? 1 + *ends[!in] / falls[1] : -DBL_MAX;
    const bool ridge = falls[0] < falls[1];
    const bool by_inside = ridge == (from_inside < from_outside);
    const double reach = by_inside ? from_inside : from_outside;
    *out_end = by_inside ? in : !in;
    *out_fraction = in ? 1 - reach : reach;
    return reach > -ASHLARI_EDGE_OVERSHOOT && reach < 1 + ASHLARI_EDGE_OVERSHOOT;
}

static void load_around(const ashlari_hermite_data *points, const ashlar_box *samples,
                        int32_t margin) {
    if (!points->load) return;
    const ashlar_box grown = ashlari_box_grow(samples, margin);
    points->load(points->user, &grown);
}

/* Corrects one crossing's vertex. True if it lies on a plane with a reliable normal. */
static bool sharpen(const ashlari_hermite_data *points, ashlari_crossing crossing,
                    const int8_t *const ends[2], ashlar_vertex *vertex) {
    const int axis = crossing.axis;
    ashlari_vec3 gradients[2];
    if (!find_planar_gradient(ends[0], &gradients[0]) ||
        !find_planar_gradient(ends[1], &gradients[1]))
        return false;

    ashlari_vec3 gradient = vec3_add(gradients[0], gradients[1]);
    if (ashlari_is_crease(vec3_normalize(gradients[0]), vec3_normalize(gradients[1]))) {
        int end;
        double fraction;
        if (!choose_plane(ends, gradients, axis, &end, &fraction)) return false;
        fraction = ashlari_fmin(ashlari_fmax(fraction, ASHLARI_CROSSING_INSET),
                                1 - ASHLARI_CROSSING_INSET);
        vertex->position[axis] =
            points->origin[axis] + (float)crossing.at[axis] + ashlari_snap(fraction);
        gradient = gradients[end];
    }
    if (gradient.at[axis] * (*ends[1] - *ends[0]) <= 0) return false;
    ashlari_point_set_normal(vertex, vec3_scale(gradient, -1));
    return true;
}

bool ashlari_sharpen_point(const ashlari_hermite_data *points, ashlari_crossing crossing,
                           uint32_t index) {
    ashlar_box edge =
        ashlari_box_at((const int32_t[3]){crossing.at[0], crossing.at[1], crossing.at[2]});
    edge.max[crossing.axis]++;
    const int8_t *const ends[2] = {ashlari_sample_at(points, edge.min),
                                   ashlari_sample_at(points, edge.max)};
    const int32_t curvature = ashlari_max(curvature_at(ends[0]), curvature_at(ends[1]));
    points->is_planar[index] = curvature < ASHLARI_MIN_CREASE_CURVATURE;
    if (points->is_planar[index] || is_saturated(*ends[0]) || is_saturated(*ends[1])) return false;
    load_around(points, &edge, ASHLARI_CREASE_REACH);
    points->is_planar[index] = sharpen(points, crossing, ends, &points->vertices[index]);
    return true;
}

bool ashlari_has_kink(const ashlari_hermite_data *points, ashlari_vec3 position) {
    ashlar_box corners;
    for (int axis = 0; axis < 3; axis++) {
        /* A point that lies in a plane of samples reads only that plane, so two chunks that share
         * the plane get the same answer. */
        const double at = position.at[axis];
        corners.min[axis] = ashlari_max(ashlari_floor(at), -SEARCH_RADIUS);
        corners.max[axis] = ashlari_min(-ashlari_floor(-at), 16 + SEARCH_RADIUS);
    }
    load_around(points, &corners, 1);
    ASHLARI_EACH_IN_BOX (corner, &corners) {
        const int8_t *sample = ashlari_sample_at(points, corner);
        const int32_t curvature = curvature_at(sample);
        const double steepness = vec3_length(gradient_at(sample));
        if (curvature != INT32_MAX && curvature >= ASHLARI_MIN_CREASE_CURVATURE &&
            curvature > steepness * ASHLARI_MIN_KINK_RATIO &&
            magnitude(*sample) < steepness + curvature)
            return true;
    }
    return false;
}

bool ashlari_may_have_crease(const ashlari_hermite_data *points, const ashlar_box *samples) {
    load_around(points, samples, 1);
    ASHLARI_EACH_IN_BOX (at, samples) {
        const int8_t *sample = ashlari_sample_at(points, at);
        if (!is_saturated(*sample) && curvature_at(sample) >= ASHLARI_MIN_CREASE_CURVATURE)
            return true;
    }
    return false;
}
