/* Checks a caller's shape, and finds its AABB and separating axes. */
#include "collide/narrow/body.h"

static bool is_zero(const double *values, int count) {
    uint64_t any = 0;
    for (int i = 0; i < count; i++) any |= ashlari_magnitude(values[i]);
    return any == 0;
}

static bool are_below(const double *values, int count, double limit) {
    bool below = true;
    for (int i = 0; i < count; i++)
        below &= ashlari_magnitude(values[i]) <= ashlari_magnitude(limit);
    return below;
}

/* True if all numbers are finite, and the fields that belong to other kinds of shape are zero. */
static bool is_well_formed(const ashlar_shape *shape) {
    const ashlar_shape_kind kind = shape->kind;
    const bool round = kind == ASHLAR_SHAPE_SPHERE || kind == ASHLAR_SHAPE_CAPSULE;
    return kind >= ASHLAR_SHAPE_BOX && kind <= ASHLAR_SHAPE_HULL && shape->reserved == 0 &&
           !shape->reserved_pointer && (kind == ASHLAR_SHAPE_HULL || !shape->hull) &&
           are_below(shape->half_extents, 3,
                     kind == ASHLAR_SHAPE_BOX ? ASHLARI_MAX_SHAPE_NUMBER : 0) &&
           are_below(shape->half_axis, 3,
                     kind == ASHLAR_SHAPE_CAPSULE ? ASHLARI_MAX_SHAPE_NUMBER : 0) &&
           are_below(&shape->radius, 1, round ? ASHLARI_MAX_SHAPE_NUMBER : 0) &&
           are_below(shape->rotation, 4, round ? 0 : DBL_MAX);
}

static void add_sat_axis(ashlari_body *body, ashlari_vec3 normal, double extent) {
    if (body->sat_axis_count < ASHLARI_MAX_SAT_AXES)
        body->sat_axes[body->sat_axis_count++] = (ashlari_sat_axis){normal, extent};
}

static void set_aabb(ashlari_body *body, ashlari_sat_axis *sat_axes, ashlari_vec3 min,
                     ashlari_vec3 max) {
    body->aabb = (ashlari_aabb){min, max};
    body->sat_axes = sat_axes;
    body->sat_axis_count = 6;
    ASHLARI_UNROLL
    for (int axis = 0; axis < 3; axis++, sat_axes += 2) {
        sat_axes[0] = (ashlari_sat_axis){vec3_along(axis, -1), max.at[axis]};
        sat_axes[1] = (ashlari_sat_axis){vec3_along(axis, 1), -min.at[axis]};
    }
}

ASHLARI_INLINE void init_symmetric(ashlari_body *body, ashlari_body_kind kind, ashlari_vec3 core,
                                   double radius) {
    ASHLARI_ASSERT(kind != ASHLARI_BODY_HULL);
    body->kind = kind;
    body->core = core;
    body->radius = radius;
    body->center = (ashlari_vec3){{0}};
    ashlari_vec3 max;
    for (int axis = 0; axis < 3; axis++) max.at[axis] = fabs(core.at[axis]) + radius;
    set_aabb(body, body->own_axes, vec3_scale(max, -1), max);
}

static void init_capsule(ashlari_body *body, ashlari_vec3 half_axis, double radius) {
    ashlari_vec3 sizes;
    int spanned = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (fabs(half_axis.at[axis]) < ASHLARI_NEGLIGIBLE) half_axis.at[axis] = 0;
        sizes.at[axis] = fabs(half_axis.at[axis]);
        spanned += sizes.at[axis] != 0;
    }
    if (spanned <= 1) {
        init_symmetric(body, ASHLARI_BODY_ROUND, sizes, radius);
        return;
    }
    init_symmetric(body, ASHLARI_BODY_CAPSULE, half_axis, radius);
    for (int axis = 0; axis < 3; axis++) {
        const ashlari_vec3 across = vec3_normalize(vec3_cross(half_axis, vec3_along(axis, 1)));
        add_sat_axis(body, across, radius);
        add_sat_axis(body, vec3_scale(across, -1), radius);
    }
}

/* The rotation matrix of a quaternion of any length. Dividing by the squared length, instead of
 * normalizing first, keeps quarter turns exact. */
static void find_rotation(const double quaternion[4], ashlari_vec3 out_rows[3]) {
    double largest = 0;
    for (int i = 0; i < 4; i++) largest = ashlari_fmax(largest, fabs(quaternion[i]));
    double q[4] = {0, 0, 0, 1};
    for (int i = 0; i < 4 && largest > 0; i++) q[i] = quaternion[i] / largest;
    const double square = q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3];
    for (int a = 0; a < 3; a++) {
        const int b = (a + 1) % 3;
        const int c = (a + 2) % 3;
        out_rows[a].at[a] = 1 - 2 * (q[b] * q[b] + q[c] * q[c]) / square;
        out_rows[a].at[b] = 2 * (q[a] * q[b] - q[c] * q[3]) / square;
        out_rows[a].at[c] = 2 * (q[a] * q[c] + q[b] * q[3]) / square;
    }
}

static ashlari_vec3 rotate(const ashlari_vec3 rows[3], ashlari_vec3 a) {
    return (ashlari_vec3){{vec3_dot(rows[0], a), vec3_dot(rows[1], a), vec3_dot(rows[2], a)}};
}

/* Adds the cross products of a hull's edge with x, y and z. One can separate the hull from a box
 * only if the edge is on the hull's silhouette as seen along that axis. */
static void add_silhouette_axes(ashlari_body *body, const uint8_t edge[2]) {
    ASHLARI_ASSERT(body->sat_axis_count >= 6);
    const ashlari_hull *hull = body->hull;
    const ashlari_vec3 from = hull->points[edge[0]];
    const ashlari_vec3 along = vec3_normalize(vec3_sub(hull->points[edge[1]], from));
    for (int i = 0; i < 6; i++) {
        const ashlari_vec3 across = vec3_cross(along, body->sat_axes[i].normal);
        if (vec3_dot(across, across) < ASHLARI_NORMAL_EPSILON * ASHLARI_NORMAL_EPSILON) continue;
        const ashlari_vec3 outward = vec3_normalize(across);
        const double extent = ashlari_hull_support(hull, outward);
        if (extent - vec3_dot(outward, from) < ASHLARI_SILHOUETTE_MARGIN)
            add_sat_axis(body, vec3_scale(outward, -1), extent);
    }
}

/* Rotates a body's hull, converts it from world units to cells, and finds its separating axes.
 * False if it is too thin. */
static bool init_hull(ashlari_body *body, ashlari_hull_storage *storage, const double rotation[4],
                      double cell_size) {
    ashlari_hull *hull = &storage->hull;
    body->hull = hull;
    ashlari_vec3 rows[3];
    find_rotation(rotation, rows);
    body->kind = ASHLARI_BODY_HULL;
    body->radius = 0;
    body->core = body->center = (ashlari_vec3){{0}};
    for (uint32_t i = 0; i < hull->point_count; i++) {
        hull->points[i] = rotate(rows, vec3_divide(hull->points[i], cell_size));
        body->center = vec3_move(body->center, hull->points[i], 1.0 / hull->point_count);
    }
    ashlari_aabb aabb;
    for (int axis = 0; axis < 3; axis++) {
        aabb.min.at[axis] = -ashlari_hull_support(hull, vec3_along(axis, -1));
        aabb.max.at[axis] = ashlari_hull_support(hull, vec3_along(axis, 1));
    }
    set_aabb(body, storage->sat_axes, aabb.min, aabb.max);
    bool thick = true;
    for (uint32_t i = 0; i < hull->face_count; i++) {
        ashlari_plane *face = &hull->faces[i];
        *face = (ashlari_plane){rotate(rows, face->normal), face->offset / cell_size};
        const ashlari_vec3 inward = vec3_scale(face->normal, -1);
        add_sat_axis(body, inward, face->offset);
        thick &= face->offset + ashlari_hull_support(hull, inward) >
                 2 * ASHLARI_MIN_HALF_WIDTH - ASHLARI_WIDTH_ROUNDING;
    }
    for (uint32_t i = 0; i < hull->edge_count; i++) add_silhouette_axes(body, hull->edges[i]);
    return thick;
}

static bool init_box(ashlari_body *body, ashlari_hull_storage *storage, const ashlar_shape *shape,
                     double cell_size) {
    const ashlari_vec3 half = vec3_divide(vec3_load(shape->half_extents), cell_size);
    if (half.at[0] < ASHLARI_MIN_HALF_WIDTH || half.at[1] < ASHLARI_MIN_HALF_WIDTH ||
        half.at[2] < ASHLARI_MIN_HALF_WIDTH)
        return false;
    if (is_zero(shape->rotation, 3)) {
        init_symmetric(body, ASHLARI_BODY_BOX, half, 0);
        return true;
    }
    if (!storage) return false;
    ashlari_hull_of_box(vec3_load(shape->half_extents), &storage->hull);
    return init_hull(body, storage, shape->rotation, cell_size);
}

bool ashlari_body_init_any(ashlari_body *body, ashlari_hull_storage *storage,
                           const ashlar_shape *shape, double cell_size) {
    ASHLARI_ASSERT(cell_size > 0);
    if (!shape || !is_well_formed(shape)) return false;
    if (shape->kind == ASHLAR_SHAPE_BOX) {
        if (!init_box(body, storage, shape, cell_size)) return false;
    } else if (shape->kind == ASHLAR_SHAPE_HULL) {
        if (!storage || !ashlari_hull_read(shape->hull, &storage->hull) ||
            !init_hull(body, storage, shape->rotation, cell_size))
            return false;
    } else {
        init_capsule(body, vec3_divide(vec3_load(shape->half_axis), cell_size),
                     shape->radius / cell_size);
        if (body->radius < ASHLARI_MIN_HALF_WIDTH) return false;
    }
    return are_below(body->aabb.min.at, 3, ASHLAR_MAX_SHAPE_REACH) &&
           are_below(body->aabb.max.at, 3, ASHLAR_MAX_SHAPE_REACH);
}

void ashlari_body_init_cube(ashlari_body *body, double half_width) {
    ASHLARI_ASSERT(half_width >= ASHLARI_MIN_HALF_WIDTH);
    init_symmetric(body, ASHLARI_BODY_BOX, (ashlari_vec3){{half_width, half_width, half_width}}, 0);
}

void ashlari_body_init_point(ashlari_body *body) {
    init_symmetric(body, ASHLARI_BODY_BOX, (ashlari_vec3){{0}}, 0);
}
