/* Finds contact points and normals, and removes what buried faces add to them. */
#include "collide/query/contact.h"

#include "collide/obstacle/ground.h"
#include "collide/obstacle/runs.h"
#include "collide/query/triangle_contact.h"

/* A body and an obstacle, with the obstacle's box relative to the body. */
typedef struct contact_pair {
    const ashlari_shape_query *query;
    const ashlari_obstacle *obstacle;
    ashlari_aabb box;
} contact_pair;

/* `point` is relative to the corner of `cell`. */
static bool cell_has_point(const ashlari_shape_query *query, const int32_t cell[3],
                           ashlari_vec3 point) {
    if (!ashlari_is_cell(cell)) return false;
    int32_t chunk[3];
    ashlari_chunk_of(cell, chunk);
    const ashlari_view view = ashlari_grid_view(&query->snapshot->grid, chunk);
    if (view == ASHLARI_UNKNOWN_TILE && query->pass_unknown) return false;
    ashlari_cell_obstacles parts =
        ashlari_obstacles_at(query->snapshot, &query->filter, view, cell);
    for (ashlari_cell_obstacle part; ashlari_cell_obstacles_next(&parts, &part);) {
        bool inside = true;
        for (int axis = 0; axis < 3; axis++)
            inside &= point.at[axis] >= part.min[axis] && point.at[axis] <= part.max[axis];
        if (inside) return true;
    }
    return false;
}

/* `point` is relative to the corner of the cell `near`, and lies close to that cell. */
static bool is_in_a_box(const ashlari_shape_query *query, const int32_t near[3],
                        ashlari_vec3 point) {
    int32_t cell[3];
    for (int axis = 0; axis < 3; axis++) {
        const int32_t step = ashlari_floor(point.at[axis]);
        cell[axis] = near[axis] + step;
        point.at[axis] -= step;
    }
    if (cell_has_point(query, cell, point)) return true;
    if (!query->meets_tall_boxes) return false;
    const int up = ashlari_vertical(query->snapshot->settings.up);
    cell[up]--;
    point.at[up]++;
    return cell_has_point(query, cell, point);
}

static bool is_in_a_solid(const contact_pair *pair, ashlari_vec3 point) {
    const ashlari_shape_query *query = pair->query;
    ashlari_obstacle ground;
    /* The surface that closes unknown space may bulge from it, and must not hide its boxes. */
    return is_in_a_box(query, pair->obstacle->cell, point) ||
           (query->terrain &&
            ashlari_find_ground(query->terrain, ashlari_obstacle_origin(pair->obstacle), point,
                                &ground) &&
            !ashlari_obstacle_is_unknown(&ground));
}

/* Zeroes each component of `normal` whose face is buried at `point`. Returns true if none is. */
static bool remove_buried_components(const contact_pair *pair, ashlari_vec3 point,
                                     ashlari_vec3 *normal) {
    const ashlari_cell_obstacle *part = &pair->obstacle->part;
    ashlari_vec3 inside;
    for (int axis = 0; axis < 3; axis++) {
        double place = point.at[axis] - pair->box.min.at[axis] + part->min[axis];
        /* In an overlap, the point may not be on the feature that the normal comes from. */
        if (normal->at[axis] != 0) place = (normal->at[axis] > 0 ? part->max : part->min)[axis];
        inside.at[axis] = ashlari_fmin(ashlari_fmax(place, part->min[axis] + ASHLARI_BURIAL_OFFSET),
                                       part->max[axis] - ASHLARI_BURIAL_OFFSET);
    }
    bool open = true;
    for (int axis = 0; axis < 3; axis++) {
        if (normal->at[axis] == 0) continue;
        ashlari_vec3 outside = inside;
        outside.at[axis] = normal->at[axis] > 0 ? part->max[axis] + ASHLARI_BURIAL_OFFSET
                                                : part->min[axis] - ASHLARI_BURIAL_OFFSET;
        if (!is_in_a_solid(pair, outside)) continue;
        normal->at[axis] = 0;
        open = false;
    }
    if (!open) *normal = vec3_normalize(*normal);
    return open;
}

/* Whether a normal without its buried components still separates the body from the box. It does not
 * if the burying obstacle ends just at the contact point, and the body reaches past the next
 * face. */
static bool still_separates(const contact_pair *pair, ashlari_vec3 normal, double distance) {
    return vec3_dot(normal, normal) > 0 &&
           ashlari_separation_along(&pair->query->body, &pair->box, normal) >=
               distance - ASHLARI_SLOP;
}

/* Normalizes a direction, and zeroes the components that are only rounding. */
static ashlari_vec3 clean_normal(ashlari_vec3 direction) {
    const double noise = vec3_length(direction) * ASHLARI_NORMAL_EPSILON;
    for (int axis = 0; axis < 3; axis++) {
        if (fabs(direction.at[axis]) < noise) direction.at[axis] = 0;
    }
    return vec3_normalize(direction);
}

static void fill_touch(const contact_pair *pair, ashlari_vec3 point, ashlari_vec3 normal,
                       double distance, ashlar_touch *touch) {
    const ashlari_obstacle *obstacle = pair->obstacle;
    touch->surface = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double within =
            point.at[axis] >= pair->box.max.at[axis]
                ? obstacle->part.max[axis]
                : point.at[axis] - pair->box.min.at[axis] + obstacle->part.min[axis];
        point.at[axis] = obstacle->cell[axis] + within;
        if (normal.at[axis] == 0) continue;
        touch->surface = ashlari_surface_add(touch->surface, obstacle, axis, normal.at[axis] > 0);
    }
    vec3_store(touch->point, point, pair->query->snapshot->settings.cell_size);
    vec3_store(touch->normal, normal, 1);
    touch->distance = distance;
    ashlari_touch_set_obstacle(touch, obstacle);
}

/* Chooses the separating axis with the highest score whose faces are not buried. A score of
 * -DBL_MAX rules an axis out, and `scores` is used up. If all are buried, it gives the highest of
 * them and returns false. */
static bool choose_sat_axis(const contact_pair *pair, double *scores, uint32_t *out_index,
                            ashlari_vec3 *out_point) {
    ASHLARI_ASSERT(pair->query->body.sat_axis_count >= 6);
    const ashlari_body *body = &pair->query->body;
    for (bool first = true;; first = false) {
        uint32_t best = 0;
        for (uint32_t i = 1; i < body->sat_axis_count; i++)
            best = scores[i] > scores[best] ? i : best;
        if (!first && scores[best] == -DBL_MAX) return false;
        scores[best] = -DBL_MAX;
        ashlari_vec3 normal = clean_normal(body->sat_axes[best].normal);
        const ashlari_vec3 point = ashlari_contact_point(body, &pair->box, normal);
        const bool open = remove_buried_components(pair, point, &normal);
        if (open || first) {
            *out_index = best;
            *out_point = point;
        }
        if (open) return true;
    }
}

/* The normal of an impact, for a body with no radius. The body may have come in along any
 * separating axis on which it only touches the box. The one that it would cross last is taken, as
 * in a slab test. */
static ashlari_vec3 find_entry_normal(const contact_pair *pair, ashlari_vec3 motion,
                                      ashlari_vec3 *out_point) {
    ASHLARI_ASSERT(pair->query->body.radius == 0);
    const ashlari_body *body = &pair->query->body;
    double scores[ASHLARI_MAX_SAT_AXES];
    scores[0] = -DBL_MAX;
    for (uint32_t i = 0; i < body->sat_axis_count; i++) {
        const double clearance =
            ashlari_sat_separation(&body->sat_axes[i], &pair->box) + 2 * ASHLARI_SLOP;
        const double approach = -vec3_dot(body->sat_axes[i].normal, motion);
        scores[i] = clearance >= 0 && approach > ASHLARI_NEGLIGIBLE
                        ? (clearance - ASHLARI_SLOP) / ashlari_fmax(approach, ASHLARI_NEGLIGIBLE)
                        : -DBL_MAX;
    }
    uint32_t index;
    (void)choose_sat_axis(pair, scores, &index, out_point);
    return body->sat_axes[index].normal;
}

static void describe_box_impact(const ashlari_shape_query *query, const ashlari_obstacle *obstacle,
                                ashlari_vec3 start, ashlari_vec3 motion, double t,
                                ashlar_touch *out_touch) {
    ASHLARI_ASSERT(t >= 0 && t <= 1);
    const ashlari_aabb at_start = ashlari_obstacle_aabb(obstacle, start);
    const contact_pair pair = {query, obstacle, ashlari_aabb_translate(&at_start, motion, -t)};
    ashlari_distance nearest;
    if (query->body.radius > 0) {
        nearest = ashlari_distance_to_box(&query->body, &pair.box);
    } else {
        nearest.offset = find_entry_normal(&pair, motion, &nearest.point);
    }
    const ashlari_vec3 whole = clean_normal(nearest.offset);
    ashlari_vec3 open = whole;
    const bool trimmed = !remove_buried_components(&pair, nearest.point, &open) &&
                         vec3_dot(open, motion) < 0 && still_separates(&pair, open, 0);
    fill_touch(&pair, nearest.point, trimmed ? open : whole, 0, out_touch);
}

/* The contact of a body whose core touches or enters the box, so that there are no nearest
 * points. */
static bool describe_overlap(const contact_pair *pair, double distance, ashlar_touch *out_touch) {
    const ashlari_body *body = &pair->query->body;
    double scores[ASHLARI_MAX_SAT_AXES];
    scores[0] = -DBL_MAX;
    for (uint32_t i = 0; i < body->sat_axis_count; i++) {
        const double separation = ashlari_sat_separation(&body->sat_axes[i], &pair->box);
        /* If the axis of least penetration is buried, any face that cuts through the body will
         * do. */
        const bool cuts = distance < -ASHLARI_SLOP && i < 6 &&
                          -separation <= body->sat_axes[i].extent + body->sat_axes[i ^ 1].extent;
        scores[i] = cuts || separation >= distance - ASHLARI_SLOP ? separation : -DBL_MAX;
    }
    uint32_t index;
    ashlari_vec3 point;
    const bool open = choose_sat_axis(pair, scores, &index, &point);
    const double separation = ashlari_sat_separation(&body->sat_axes[index], &pair->box);
    fill_touch(pair, point, open ? clean_normal(body->sat_axes[index].normal) : (ashlari_vec3){{0}},
               open && distance < -ASHLARI_SLOP ? separation : distance, out_touch);
    return open;
}

static bool describe_box_contact(const ashlari_shape_query *query, const ashlari_obstacle *obstacle,
                                 ashlari_vec3 position, ashlar_touch *out_touch) {
    const contact_pair pair = {query, obstacle, ashlari_obstacle_aabb(obstacle, position)};
    const ashlari_distance nearest = ashlari_distance_to_box(&query->body, &pair.box);
    if (vec3_dot(nearest.offset, nearest.offset) == 0)
        return describe_overlap(&pair, nearest.distance, out_touch);
    const ashlari_vec3 whole = clean_normal(nearest.offset);
    ashlari_vec3 normal = whole;
    double distance = nearest.distance;
    const bool open = remove_buried_components(&pair, nearest.point, &normal);
    if (!open && distance >= -ASHLARI_SLOP) {
        if (!still_separates(&pair, normal, distance)) normal = whole;
    } else if (!open && vec3_dot(normal, normal) > 0) {
        distance = ashlari_separation_along(&query->body, &pair.box, normal);
    }
    fill_touch(&pair, nearest.point, normal, distance, out_touch);
    return open;
}

/* The box of the cell at which a body meets a run. `box` is the run's, relative to the body. */
static ashlari_obstacle box_met(const ashlari_shape_query *query, const ashlari_obstacle *run,
                                const ashlari_aabb *box) {
    const ashlari_distance nearest = ashlari_distance_to_box(&query->body, box);
    ashlari_obstacle met = ashlari_run_cell_met(run, &query->body, box, &nearest);
    ashlari_run_to_box(query->snapshot, &met);
    return met;
}

void ashlari_describe_impact(const ashlari_shape_query *query, const ashlari_obstacle *obstacle,
                             ashlari_vec3 start, ashlari_vec3 motion, double t,
                             ashlar_touch *out_touch) {
    if (obstacle->type == ASHLARI_OBSTACLE_TRIANGLE) {
        ashlari_describe_triangle_impact(query, obstacle, start, motion, t, out_touch);
    } else if (obstacle->type == ASHLARI_OBSTACLE_RUN) {
        const ashlari_aabb at_start = ashlari_obstacle_aabb(obstacle, start);
        const ashlari_aabb box = ashlari_aabb_translate(&at_start, motion, -t);
        const ashlari_obstacle met = box_met(query, obstacle, &box);
        describe_box_impact(query, &met, start, motion, t, out_touch);
    } else {
        describe_box_impact(query, obstacle, start, motion, t, out_touch);
    }
}

/* A block that stands in the ground buries the triangles that reach into it. */
static bool describe_surface_contact(const ashlari_shape_query *query,
                                     const ashlari_obstacle *obstacle, ashlari_vec3 position,
                                     ashlar_touch *out_touch) {
    ashlari_separation separation =
        ashlari_obstacle_separation(&query->body, obstacle, position, DBL_MAX);
    const bool open =
        obstacle->type == ASHLARI_OBSTACLE_TRIANGLE
            ? ashlari_settle_triangle_separation(query, obstacle, position, &separation)
            : vec3_dot(separation.normal, separation.normal) > 0;
    ashlari_vec3 point;
    ashlari_fill_surface_touch(query, obstacle, position, &separation, out_touch, &point);
    point = vec3_add(point, vec3_sub(position, ashlari_obstacle_origin(obstacle)));
    return open && !is_in_a_box(query, obstacle->cell,
                                vec3_move(point, separation.normal, ASHLARI_BURIAL_OFFSET));
}

bool ashlari_describe_contact(const ashlari_shape_query *query, const ashlari_obstacle *obstacle,
                              ashlari_vec3 position, ashlar_touch *out_touch) {
    if (obstacle->type == ASHLARI_OBSTACLE_BOX)
        return describe_box_contact(query, obstacle, position, out_touch);
    if (obstacle->type != ASHLARI_OBSTACLE_RUN)
        return describe_surface_contact(query, obstacle, position, out_touch);
    const ashlari_aabb box = ashlari_obstacle_aabb(obstacle, position);
    const ashlari_obstacle met = box_met(query, obstacle, &box);
    return describe_box_contact(query, &met, position, out_touch);
}

void ashlari_describe_top(const ashlari_shape_query *query, const ashlari_obstacle *obstacle,
                          const double center[3], int up, ashlar_touch *out_touch) {
    const bool is_run = obstacle->type == ASHLARI_OBSTACLE_RUN;
    const ashlar_snapshot *snapshot = query->snapshot;
    int32_t cell[3];
    ASHLARI_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const double corner = obstacle->cell[axis];
        const double point =
            ashlari_fmin(ashlari_fmax(center[axis], corner + obstacle->part.min[axis]),
                         corner + obstacle->part.max[axis]);
        /* On the border of two cells of a run, it is the lower. */
        cell[axis] = is_run ? ashlari_max(-ashlari_floor(-point) - 1, obstacle->cell[axis])
                            : obstacle->cell[axis];
        out_touch->cell[axis] = cell[axis];
        out_touch->point[axis] = point * snapshot->settings.cell_size + 0;
        out_touch->normal[axis] = axis == up;
    }
    out_touch->distance = 0;
    out_touch->surface = ashlari_surface_add(0, obstacle, up, true);
    out_touch->overlay = obstacle->part.overlay;
    out_touch->material =
        is_run ? ashlari_grid_material(&snapshot->grid, cell) : obstacle->part.material;
    out_touch->box = obstacle->part.box;
    out_touch->reserved = 0;
}
