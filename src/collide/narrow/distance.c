#include "collide/narrow/distance.h"

/* Nearer than this, the direction between two nearest points is mostly rounding. */
#define LEAST_OFFSET 0x1p-30
/* Lengths that differ by less than this are told apart only by rounding. */
#define TIE 0x1p-44

static ashlari_gap gap_to_point(ashlari_vec3 point, const ashlari_bounds *box) {
    const ashlari_vec3 nearest = vec3_clamp(point, box->low, box->high);
    const ashlari_vec3 offset = vec3_sub(point, nearest);
    return (ashlari_gap){vec3_length(offset), offset, nearest};
}

/* Half the slope of the squared distance, which rises with `share` and is linear between knots. */
static double slope_at(ashlari_vec3 from, ashlari_vec3 along, double share,
                       const ashlari_bounds *box) {
    const ashlari_vec3 point = vec3_move(from, along, share);
    return vec3_dot(along, vec3_sub(point, vec3_clamp(point, box->low, box->high)));
}

ashlari_gap ashlari_gap_to_segment(ashlari_vec3 from, ashlari_vec3 to, const ashlari_bounds *box) {
    const ashlari_vec3 along = vec3_sub(to, from);
    double shares[2] = {0, 1};
    double slopes[2] = {slope_at(from, along, 0, box), slope_at(from, along, 1, box)};
    if (slopes[0] >= 0) return gap_to_point(from, box);
    if (slopes[1] <= 0) return gap_to_point(to, box);
    for (int face = 0; face < 6; face++) {
        const int axis = face / 2;
        if (fabs(along.at[axis]) < 0x1p-100) continue;
        const double plane = face & 1 ? box->high.at[axis] : box->low.at[axis];
        const double knot = (plane - from.at[axis]) / along.at[axis];
        if (knot <= shares[0] || knot >= shares[1]) continue;
        const double slope = slope_at(from, along, knot, box);
        shares[slope >= 0] = knot;
        slopes[slope >= 0] = slope;
    }
    const double share = shares[0] + (shares[1] - shares[0]) * slopes[0] / (slopes[0] - slopes[1]);
    return gap_to_point(vec3_move(from, along, share), box);
}

static const ashlari_plane *highest_face(const ashlari_hull *hull, ashlari_vec3 point,
                                         double *out_height) {
    const ashlari_plane *highest = hull->faces;
    *out_height = -DBL_MAX;
    for (uint32_t i = 0; i < hull->face_count; i++) {
        const double height = vec3_dot(hull->faces[i].normal, point) - hull->faces[i].offset;
        if (height <= *out_height) continue;
        *out_height = height;
        highest = &hull->faces[i];
    }
    return highest;
}

/* Points a little off the nearest are as near, to rounding, but part the two less well. */
static bool is_nearer(const ashlari_body *body, const ashlari_bounds *box, const ashlari_gap *gap,
                      const ashlari_gap *best) {
    if (fabs(gap->distance - best->distance) > TIE) return gap->distance < best->distance;
    return ashlari_gap_along(body, box, vec3_normalize(gap->offset)) >
           ashlari_gap_along(body, box, vec3_normalize(best->offset));
}

/* Two polyhedra that are apart are nearest at an edge of the hull, or at a corner of the box. */
static ashlari_gap gap_to_hull(const ashlari_body *body, const ashlari_bounds *box) {
    const ashlari_hull *hull = &body->hull;
    ashlari_gap best = {.distance = DBL_MAX};
    for (uint32_t i = 0; i < hull->edge_count; i++) {
        const ashlari_gap gap = ashlari_gap_to_segment(hull->points[hull->edges[i][0]],
                                                       hull->points[hull->edges[i][1]], box);
        if (is_nearer(body, box, &gap, &best)) best = gap;
    }
    for (int corner = 0; corner < 8; corner++) {
        const ashlari_vec3 point = ashlari_bounds_corner(box, corner);
        double height;
        double overhang;
        const ashlari_vec3 offset = vec3_scale(highest_face(hull, point, &height)->normal, -1);
        const ashlari_gap gap = {height, vec3_scale(offset, height), point};
        if (!is_nearer(body, box, &gap, &best)) continue;
        (void)highest_face(hull, vec3_move(point, offset, height), &overhang);
        if (overhang < 0x1p-40) best = gap;
    }
    return best;
}

static ashlari_gap gap_to_core(const ashlari_body *body, const ashlari_bounds *box) {
    const ashlari_vec3 back = vec3_scale(body->core, -1);
    if (body->kind == ASHLARI_BODY_HULL) return gap_to_hull(body, box);
    if (body->kind == ASHLARI_BODY_CAPSULE) return ashlari_gap_to_segment(back, body->core, box);
    const ashlari_vec3 nearest = vec3_clamp(body->center, box->low, box->high);
    return gap_to_point(vec3_clamp(nearest, back, body->core), &(ashlari_bounds){nearest, nearest});
}

double ashlari_gap_along(const ashlari_body *body, const ashlari_bounds *box, ashlari_vec3 normal) {
    ashlari_side side = {normal, body->radius};
    if (body->kind == ASHLARI_BODY_HULL) {
        side.reach = ashlari_hull_reach(&body->hull, vec3_scale(normal, -1));
    } else if (body->kind == ASHLARI_BODY_CAPSULE) {
        side.reach += fabs(vec3_dot(normal, body->core));
    } else {
        for (int axis = 0; axis < 3; axis++)
            side.reach += fabs(normal.at[axis]) * body->core.at[axis];
    }
    return ashlari_side_gap(&side, box);
}

/* The direction between nearest points is imprecise where they are close, or lie on faces that are
 * nearly parallel. A side that parts the two better, by more than rounding, takes its place. */
static void steady_offset(const ashlari_body *body, const ashlari_bounds *box, double widest,
                          ashlari_gap *gap) {
    if (widest <= ashlari_gap_along(body, box, vec3_normalize(gap->offset)) + TIE) return;
    for (uint32_t i = 0; i < body->side_count; i++) {
        if (ashlari_side_gap(&body->sides[i], box) != widest) continue;
        gap->offset = vec3_scale(body->sides[i].normal, gap->distance);
        const ashlari_bounds met = ashlari_bounds_move(box, gap->offset, 1);
        const ashlari_vec3 point = ashlari_contact_point(body, &met, body->sides[i].normal);
        gap->point = vec3_clamp(vec3_sub(point, gap->offset), box->low, box->high);
        return;
    }
}

ashlari_gap ashlari_gap_measure(const ashlari_body *body, const ashlari_bounds *box) {
    double widest = -DBL_MAX;
    for (uint32_t i = 0; i < body->side_count; i++)
        widest = ashlari_fmax(widest, ashlari_side_gap(&body->sides[i], box));
    if (widest + body->radius < LEAST_OFFSET) return (ashlari_gap){.distance = widest};
    ashlari_gap gap = gap_to_core(body, box);
    if (body->kind > ASHLARI_BODY_ROUND) steady_offset(body, box, widest, &gap);
    gap.distance -= body->radius;
    return gap;
}

ashlari_vec3 ashlari_gap_normal(const ashlari_body *body, const ashlari_bounds *box,
                                const ashlari_gap *gap) {
    ashlari_vec3 normal = vec3_normalize(gap->offset);
    for (uint32_t i = 0; i < body->side_count && vec3_dot(normal, normal) == 0; i++) {
        if (ashlari_side_gap(&body->sides[i], box) == gap->distance) normal = body->sides[i].normal;
    }
    return normal;
}

/* A face of the box, cut by each of a hull's. */
typedef struct polygon {
    uint32_t count;
    ashlari_vec3 corners[4 + ASHLARI_MAX_HULL_FACES];
} polygon;

/* Returns how much further than `margin` the plane had to give way to leave anything. */
static double clip(polygon *shape, const ashlari_plane *plane, double margin) {
    double heights[4 + ASHLARI_MAX_HULL_FACES];
    double lowest = DBL_MAX;
    for (uint32_t i = 0; i < shape->count; i++) {
        heights[i] = vec3_dot(plane->normal, shape->corners[i]) - plane->offset;
        lowest = ashlari_fmin(lowest, heights[i]);
    }
    const double level = lowest <= margin ? margin : lowest + margin;
    polygon kept;
    kept.count = 0;
    const uint32_t room = sizeof kept.corners / sizeof kept.corners[0];
    for (uint32_t i = 0; i < shape->count; i++) {
        const uint32_t j = (i + 1) % shape->count;
        if (heights[i] <= level && kept.count < room)
            kept.corners[kept.count++] = shape->corners[i];
        if ((heights[i] <= level) == (heights[j] <= level) || kept.count == room) continue;
        kept.corners[kept.count++] =
            vec3_move(shape->corners[i], vec3_sub(shape->corners[j], shape->corners[i]),
                      (level - heights[i]) / (heights[j] - heights[i]));
    }
    shape->count = kept.count;
    memcpy(shape->corners, kept.corners, kept.count * sizeof kept.corners[0]);
    return level - margin;
}

/* The middle of the part of a face that lies in the hull, and how far short of it that falls. */
static double clip_face(const ashlari_hull *hull, const ashlari_bounds *box, int axis, bool high,
                        double margin, ashlari_vec3 *out_middle) {
    const int u = 1 << (axis + 1) % 3;
    const int v = 1 << (axis + 2) % 3;
    const int corners[4] = {0, u, u | v, v};
    polygon shape;
    shape.count = 4;
    for (int i = 0; i < 4; i++)
        shape.corners[i] = ashlari_bounds_corner(box, corners[i] | high << axis);
    double shortfall = 0;
    for (uint32_t i = 0; i < hull->face_count; i++)
        shortfall += clip(&shape, &hull->faces[i], margin);
    *out_middle = (ashlari_vec3){{0}};
    for (uint32_t i = 0; i < shape.count; i++)
        *out_middle = vec3_move(*out_middle, shape.corners[i], 1.0 / shape.count);
    return shortfall;
}

/* A margin around the planes lengthens a sharp tip many times over, so the least that leaves
 * anything of a face is taken. */
static ashlari_vec3 hull_contact_point(const ashlari_hull *hull, const ashlari_bounds *box,
                                       ashlari_vec3 normal) {
    ashlari_vec3 point = {{0}};
    for (int widening = 0; widening <= 20; widening += 4) {
        const double margin = 2 * ASHLARI_SLOP / (1 << (20 - widening));
        double least_shortfall = DBL_MAX;
        for (int axis = 0; axis < 3; axis++) {
            if (normal.at[axis] == 0) continue;
            ashlari_vec3 middle;
            const double shortfall =
                clip_face(hull, box, axis, normal.at[axis] > 0, margin, &middle);
            if (shortfall == 0) return middle;
            if (shortfall < least_shortfall) point = middle;
            least_shortfall = ashlari_fmin(least_shortfall, shortfall);
        }
    }
    return point;
}

ashlari_vec3 ashlari_contact_point(const ashlari_body *body, const ashlari_bounds *box,
                                   ashlari_vec3 normal) {
    if (body->kind == ASHLARI_BODY_HULL)
        return vec3_clamp(hull_contact_point(&body->hull, box, normal), box->low, box->high);
    ashlari_bounds leaned = *box;
    for (int axis = 0; axis < 3; axis++) {
        if (normal.at[axis] == 0) continue;
        leaned.low.at[axis] = leaned.high.at[axis] =
            (normal.at[axis] > 0 ? box->high : box->low).at[axis];
    }
    if (body->kind == ASHLARI_BODY_CAPSULE)
        return ashlari_gap_to_segment(vec3_scale(body->core, -1), body->core, &leaned).point;
    return vec3_clamp(body->center, leaned.low, leaned.high);
}
