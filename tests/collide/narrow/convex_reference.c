#include "collide/narrow/convex_reference.h"

#include <string.h>

vec vec_cross(vec a, vec b) {
    vec product;
    for (int axis = 0; axis < 3; axis++) {
        const int u = (axis + 1) % 3;
        const int v = (axis + 2) % 3;
        product.at[axis] = a.at[u] * b.at[v] - a.at[v] * b.at[u];
    }
    return product;
}

vec vec_rotate(vec v, const double rotation[4]) {
    const vec axis = {{rotation[0], rotation[1], rotation[2]}};
    const double norm = vec_dot(axis, axis) + rotation[3] * rotation[3];
    if (norm == 0) return v;
    const vec turn = vec_step(vec_cross(axis, v), v, rotation[3]);
    return vec_step(v, vec_cross(axis, turn), 2 / norm);
}

static void add_normal(convex *body, vec normal) {
    for (int i = 0; i < body->normal_count; i++) {
        if (vec_length(vec_step(normal, body->normals[i], -1)) < 1e-12) return;
    }
    assert_true(body->normal_count < MAX_PAIRS);
    body->normals[body->normal_count++] = normal;
}

/* Whether the plane through three points has all the others on one side. If so, keeps it. */
static bool add_face(convex *body, int a, int b, int c) {
    const vec *points = body->points;
    const vec u = vec_step(points[b], points[a], -1);
    const vec v = vec_step(points[c], points[a], -1);
    vec normal = vec_cross(u, v);
    if (vec_length(normal) <= 1e-12 * vec_length(u) * vec_length(v)) return false;
    normal = vec_scale(normal, 1 / vec_length(normal));
    double low = 0;
    double high = 0;
    for (int i = 0; i < body->point_count; i++) {
        const double height = vec_dot(normal, vec_step(points[i], points[a], -1));
        low = fmin(low, height);
        high = fmax(high, height);
    }
    /* Generous, for the sake of slivers: a direction too many does no harm. */
    if (low < -1e-7 && high > 1e-7) return false;
    add_normal(body, vec_scale(normal, high > -low ? 1 : -1));
    return true;
}

void convex_finish(convex *body) {
    const int count = body->point_count;
    for (int axis = 0; axis < 3; axis++) {
        double *min = &body->reach.min.at[axis];
        double *max = &body->reach.max.at[axis];
        *min = INFINITY;
        *max = -INFINITY;
        for (int i = 0; i < count; i++) {
            *min = fmin(*min, body->points[i].at[axis] - body->radius);
            *max = fmax(*max, body->points[i].at[axis] + body->radius);
        }
    }
    /* Any two points on one face count as an edge. */
    bool joined[ASHLAR_MAX_HULL_POINTS][ASHLAR_MAX_HULL_POINTS] = {{false, count == 2}};
    body->edge_count = body->normal_count = 0;
    for (int a = 0; a < count; a++) {
        for (int b = a + 1; b < count; b++) {
            for (int c = b + 1; c < count; c++) {
                if (add_face(body, a, b, c)) joined[a][b] = joined[a][c] = joined[b][c] = true;
            }
            if (joined[a][b])
                memcpy(body->edges[body->edge_count++], (int[2]){a, b}, sizeof(int[2]));
        }
    }
}

double convex_separation(const convex *body, vec position, const bounds *box, vec normal) {
    double separation = INFINITY;
    for (int i = 0; i < body->point_count; i++) {
        const double height = vec_dot(body->points[i], normal);
        if (height < separation) separation = height;
    }
    for (int axis = 0; axis < 3; axis++) {
        const double side = normal.at[axis] > 0 ? box->max.at[axis] : box->min.at[axis];
        separation += (position.at[axis] - side) * normal.at[axis];
    }
    return separation - body->radius;
}

typedef struct search {
    const convex *body;
    bounds box; /* Relative to the body. */
    double separation;
    vec normal;
} search;

static void try_direction(search *widest, vec direction) {
    const double length = vec_length(direction);
    if (length < 1e-100) return;
    const vec normal = vec_scale(direction, 1 / length);
    const double separation = convex_separation(widest->body, (vec){0}, &widest->box, normal);
    if (separation <= widest->separation) return;
    widest->separation = separation;
    widest->normal = normal;
}

static void try_edge(search *widest, vec from, vec to) {
    const vec edge = vec_step(to, from, -1);
    for (int face = 0; face < 6; face++) {
        vec axis = {0};
        axis.at[face / 2] = face & 1 ? 1 : -1;
        try_direction(widest, vec_cross(edge, axis));
    }
    for (int i = 0; i < 8; i++) {
        vec corner;
        for (int axis = 0; axis < 3; axis++)
            corner.at[axis] = (i >> axis & 1 ? widest->box.max : widest->box.min).at[axis];
        const vec offset = vec_step(from, corner, -1);
        const double share = -vec_dot(offset, edge) / vec_dot(edge, edge);
        if (share > 0 && share < 1) try_direction(widest, vec_cross(edge, vec_cross(offset, edge)));
    }
}

double convex_distance(const convex *body, vec position, const bounds *box, vec *out_normal) {
    search widest = {.body = body,
                     .box = {vec_step(box->min, position, -1), vec_step(box->max, position, -1)},
                     .separation = -INFINITY};
    for (int face = 0; face < 6; face++) {
        vec axis = {0};
        axis.at[face / 2] = face & 1 ? 1 : -1;
        try_direction(&widest, axis);
    }
    for (int i = 0; i < body->normal_count; i++) try_direction(&widest, body->normals[i]);
    for (int i = 0; i < body->point_count; i++) {
        vec away = body->points[i];
        for (int axis = 0; axis < 3; axis++) {
            away.at[axis] -=
                fmin(fmax(away.at[axis], widest.box.min.at[axis]), widest.box.max.at[axis]);
        }
        try_direction(&widest, away);
    }
    for (int i = 0; i < body->edge_count; i++)
        try_edge(&widest, body->points[body->edges[i][0]], body->points[body->edges[i][1]]);
    if (out_normal) *out_normal = widest.normal;
    return widest.separation;
}

double convex_triangle_separation(const convex *body, vec position, const triangle *to,
                                  vec normal) {
    double lowest = INFINITY;
    double highest = -INFINITY;
    for (int i = 0; i < body->point_count; i++) {
        const double height = vec_dot(body->points[i], normal);
        if (height < lowest) lowest = height;
    }
    for (int i = 0; i < 3; i++) {
        const double height = vec_dot(vec_step(to->corners[i], position, -1), normal);
        if (height > highest) highest = height;
    }
    return lowest - highest - body->radius;
}

typedef struct triangle_search {
    const convex *body;
    triangle to; /* Relative to the body. */
    double separation;
    vec normal;
} triangle_search;

static void try_both_ways(triangle_search *widest, vec direction) {
    const double length = vec_length(direction);
    for (int sign = -1; sign <= 1 && length > 1e-100; sign += 2) {
        const vec normal = vec_scale(direction, sign / length);
        const double separation =
            convex_triangle_separation(widest->body, (vec){0}, &widest->to, normal);
        if (separation <= widest->separation) continue;
        widest->separation = separation;
        widest->normal = normal;
    }
}

double convex_triangle_distance(const convex *body, vec position, const triangle *to,
                                vec *out_normal) {
    triangle_search widest = {.body = body, .separation = -INFINITY};
    vec sides[3];
    for (int i = 0; i < 3; i++) {
        widest.to.corners[i] = vec_step(to->corners[i], position, -1);
        sides[i] = vec_step(to->corners[(i + 1) % 3], to->corners[i], -1);
    }
    try_both_ways(&widest, vec_cross(sides[0], sides[1]));
    for (int i = 0; i < body->normal_count; i++) try_both_ways(&widest, body->normals[i]);
    for (int i = 0; i < 3; i++) {
        const vec corner = widest.to.corners[i];
        for (int k = 0; k < body->point_count; k++) {
            const vec offset = vec_step(body->points[k], corner, -1);
            try_both_ways(&widest, offset);
            try_both_ways(&widest, vec_cross(sides[i], vec_cross(offset, sides[i])));
        }
        for (int k = 0; k < body->edge_count; k++) {
            const vec from = body->points[body->edges[k][0]];
            const vec edge = vec_step(body->points[body->edges[k][1]], from, -1);
            try_both_ways(&widest, vec_cross(edge, sides[i]));
            try_both_ways(&widest, vec_cross(edge, vec_cross(vec_step(from, corner, -1), edge)));
        }
    }
    if (out_normal) *out_normal = widest.normal;
    return widest.separation;
}

bool convex_may_reach(const convex *body, vec start, vec motion, const bounds *box, double margin) {
    double enter = 0;
    double leave = 1;
    for (int axis = 0; axis < 3; axis++) {
        const double low = box->min.at[axis] - body->reach.max.at[axis] - start.at[axis] - margin;
        const double high = box->max.at[axis] - body->reach.min.at[axis] - start.at[axis] + margin;
        const double speed = motion.at[axis];
        if (speed == 0 && (low > 0 || high < 0)) return false;
        if (speed == 0) continue;
        enter = fmax(enter, (speed > 0 ? low : high) / speed);
        leave = fmin(leave, (speed > 0 ? high : low) / speed);
    }
    return enter <= leave;
}

/* The separation along a fixed direction is linear in time and never more than the distance. So
 * advancing until it closes never steps over the answer, as bisection could at a graze. */
static double advance(const convex *body, vec start, vec motion, const bounds *box,
                      const triangle *to, double target) {
    double t = 0;
    for (int round = 0; round < 200; round++) {
        vec normal;
        const vec position = vec_step(start, motion, t);
        const double left = (box ? convex_distance(body, position, box, &normal)
                                 : convex_triangle_distance(body, position, to, &normal)) -
                            target;
        if (left < 1e-12) return t;
        const double closing = -vec_dot(normal, motion);
        if (closing * (1 - t) < left) return INFINITY;
        t += left / closing;
    }
    fail_msg("the reference does not converge");
    return t;
}

double convex_reach_time(const convex *body, vec start, vec motion, const bounds *box,
                         double target) {
    if (!convex_may_reach(body, start, motion, box, fmax(target, 0) + 1e-6)) return INFINITY;
    return advance(body, start, motion, box, NULL, target);
}

double convex_triangle_reach_time(const convex *body, vec start, vec motion, const triangle *to,
                                  double target) {
    return advance(body, start, motion, NULL, to, target);
}
