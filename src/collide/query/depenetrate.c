/* The minimum translation out of a union of boxes is a hard search, so this takes the shortest of a
 * few straight tries: along the 26 axes and diagonals, and in the direction that the obstacles push
 * the body. If the body has also sunk a little into a floor or a wall, the tries along that surface
 * are repeated after a nudge off it.
 *
 * A try counts only if it leads through nothing but what the body already overlaps
 * (depenetrate_path.h). */
#include "collide/query/depenetrate.h"

#include "collide/query/contact.h"
#include "collide/query/depenetrate_path.h"
#include "collide/query/nearby.h"
#include "collide/query/triangle_contact.h"

enum { MAX_PUSHES = 8, OBSTACLES_PER_JUMP = 64, MAX_OVERLAPS = 4096 };

/* A search for what the body is inside at `position`. */
static ashlari_nearby overlap_search(const ashlari_shape_query *query, ashlari_vec3 position,
                                     ashlari_nearby_visit *visit, void *user) {
    const double to_unknown = query->pass_unknown ? -DBL_MAX : ASHLARI_OVERLAP_DISTANCE;
    return (ashlari_nearby){query, position, {ASHLARI_OVERLAP_DISTANCE, to_unknown},
                            visit, user,     .wants_every_cell = true};
}

/* The distance from the body's centre to its nearest side. */
static double inner_radius(const ashlari_body *body) {
    double radius = DBL_MAX;
    for (uint32_t i = 0; i < body->sat_axis_count; i++) {
        const ashlari_sat_axis *sat_axis = &body->sat_axes[i];
        radius = ashlari_fmin(radius, sat_axis->extent + vec3_dot(sat_axis->normal, body->center));
    }
    return radius;
}

typedef struct jump {
    ashlari_vec3 direction;
    double length; /* Long enough to leave every obstacle seen so far. */
    uint32_t seen;
} jump;

/* A body whose centre is under ground is not clear before that centre is out. */
static double depth_under_ground(const ashlari_nearby *search, ashlari_vec3 direction) {
    const ashlari_shape_query *query = search->query;
    const ashlari_vec3 step = vec3_scale(direction, ASHLARI_GROUND_STEP);
    const double t = ashlari_find_center_crossings(query, search->position, step).first_exit;
    return ashlari_fmin(t, 1) * ASHLARI_GROUND_STEP + inner_radius(&query->body) / 2;
}

static bool lengthen_jump(ashlari_nearby *search, const ashlari_obstacle *obstacle,
                          double distance) {
    jump *next = search->user;
    const double length =
        obstacle->type == ASHLARI_OBSTACLE_GROUND
            ? depth_under_ground(search, next->direction)
            : ashlari_fmax(ashlari_obstacle_depth_along(&search->query->body, obstacle,
                                                        search->position, next->direction),
                           -distance);
    next->length = ashlari_fmax(next->length, length);
    return ++next->seen < OBSTACLES_PER_JUMP;
}

/* How far along `direction` the body is first clear, or DBL_MAX if not within `max_distance`. It
 * jumps out of all that it overlaps, until it overlaps nothing. */
static double clear_distance_along(const ashlari_shape_query *query, ashlari_vec3 position,
                                   ashlari_vec3 direction, double max_distance) {
    ASHLARI_ASSERT(fabs(vec3_length(direction) - 1) < ASHLARI_NORMAL_EPSILON);
    for (double travelled = 0; travelled <= max_distance;) {
        jump next = {.direction = direction};
        ashlari_nearby search =
            overlap_search(query, vec3_move(position, direction, travelled), lengthen_jump, &next);
        if (!ashlari_shape_query_fits_range(query, search.position)) break;
        /* The cell at the centre gives a long jump, while those at the rim may give a tiny one. */
        if (ashlari_body_is_much_larger(&query->body, 4)) ashlari_nearby_search_center(&search);
        if (next.seen == 0) ashlari_nearby_search(&search);
        if (next.seen == 0) return travelled;
        travelled += next.length;
    }
    return DBL_MAX;
}

/* Repeated pushes out of the deepest obstacle, each along its contact normal. */
typedef struct pushes {
    ashlari_vec3 sum;
    bool is_smooth;          /* The smooth surface gave them all, and they left the body clear. */
    ashlari_nearest deepest; /* Before the first. */
} pushes;

static pushes follow_pushes(const ashlari_shape_query *query, ashlari_vec3 position) {
    pushes all = {.is_smooth = false};
    bool met_a_box = false;
    for (int push = 0; push < MAX_PUSHES; push++) {
        const ashlari_vec3 place = vec3_add(position, all.sum);
        if (!ashlari_shape_query_fits_range(query, place)) break;
        ashlari_nearest deepest[2];
        ashlari_find_nearest(query, place, ASHLARI_OVERLAP_DISTANCE, deepest);
        deepest[1].exists &= !query->pass_unknown;
        const ashlari_nearest *pusher = &deepest[!deepest[0].exists];
        all.is_smooth = query->terrain && !pusher->exists && !met_a_box;
        if (!pusher->exists) break;
        if (push == 0)
            all.deepest =
                deepest[1].exists && deepest[1].distance < pusher->distance ? deepest[1] : *pusher;
        met_a_box |= pusher->obstacle.type == ASHLARI_OBSTACLE_BOX;
        ashlar_touch touch;
        (void)ashlari_describe_contact(query, &pusher->obstacle, place, &touch);
        const ashlari_vec3 normal = vec3_load(touch.normal);
        if (vec3_dot(normal, normal) == 0) break;
        all.sum = vec3_move(all.sum, normal, -touch.distance);
    }
    return all;
}

/* What the body overlaps before it is pushed. */
typedef struct overlaps {
    double max_nudge;
    /* On each axis, the longest move off a shallow overlap: [0] is negative, and [2] positive. */
    ashlari_vec3 nudges[3];
    uint32_t count;
} overlaps;

static void add_nudge(overlaps *found, const ashlari_nearby *search,
                      const ashlari_obstacle *obstacle) {
    /* A contact normal will not do for a box: the floor under a block that has landed is buried. */
    ashlari_separation nearest =
        ashlari_obstacle_separation(&search->query->body, obstacle, search->position, 0);
    if (obstacle->type == ASHLARI_OBSTACLE_TRIANGLE &&
        (!ashlari_settle_triangle_separation(search->query, obstacle, search->position, &nearest) ||
         -nearest.distance > found->max_nudge))
        return;
    const ashlari_vec3 push = vec3_scale(nearest.normal, -nearest.distance);
    /* A round body in small cells overlaps many edges a little, and has sunk into none of them. */
    const bool is_face = (push.at[0] != 0) + (push.at[1] != 0) + (push.at[2] != 0) == 1;
    if (!is_face && -nearest.distance > ASHLARI_MIN_GRAZE) return;
    for (int axis = 0; axis < 3; axis++) {
        double *longest = &found->nudges[push.at[axis] > 0 ? 2 : 0].at[axis];
        if (fabs(push.at[axis]) > fabs(*longest)) *longest = push.at[axis];
    }
}

static bool add_overlap(ashlari_nearby *search, const ashlari_obstacle *obstacle, double distance) {
    ASHLARI_ASSERT(distance < -ASHLARI_SLOP);
    overlaps *found = search->user;
    if (-distance <= found->max_nudge) add_nudge(found, search, obstacle);
    return ++found->count < MAX_OVERLAPS;
}

static overlaps find_overlaps(const ashlari_shape_query *query, ashlari_vec3 position) {
    overlaps found = {.max_nudge = ashlari_fmin(ASHLARI_NUDGE_SHARE * inner_radius(&query->body),
                                                ASHLARI_MAX_SHALLOW_DEPTH)};
    ashlari_nearby search = overlap_search(query, position, add_overlap, &found);
    ashlari_nearby_search(&search);
    return found;
}

/* An overlap is a graze if it is small for the body, and is either within the rounding of a float
 * position or much shallower than the deepest. So a wall that the body leans on stays shut, and a
 * door that pins the body to it by a hair does not. */
static double graze_depth(const ashlari_body *body, ashlari_vec3 position, double deepest) {
    double depth = ashlari_fmax(ASHLARI_MIN_GRAZE, deepest / 2);
    for (int axis = 0; axis < 3; axis++)
        depth = ashlari_fmax(depth, fabs(position.at[axis]) * FLT_EPSILON);
    return ashlari_fmin(
        depth, ashlari_fmin(ASHLARI_GRAZE_SHARE * inner_radius(body), ASHLARI_MAX_SHALLOW_DEPTH));
}

typedef struct depenetration {
    const ashlari_shape_query *query;
    ashlari_vec3 position;
    double graze_depth;
    const ashlari_nearest *deepest;
    ashlari_vec3 direction; /* Of the best way so far. Zero until one is found. */
    double length;
} depenetration;

/* A quick test that rules out most directions: any way must at least leave the deepest obstacle. */
static bool is_too_deep(const depenetration *best, ashlari_vec3 from, ashlari_vec3 direction) {
    const ashlari_obstacle *deepest = &best->deepest->obstacle;
    const ashlari_body *body = &best->query->body;
    if (!best->deepest->exists || deepest->type == ASHLARI_OBSTACLE_GROUND ||
        ashlari_obstacle_separation(body, deepest, from, 0).distance >= -ASHLARI_SLOP)
        return false;
    const ashlari_vec3 furthest = vec3_move(from, direction, best->length + ASHLARI_SLOP);
    /* It is convex, so a body that is inside at both ends is inside all the way. */
    return ashlari_obstacle_separation(body, deepest, furthest, 0).distance < -2 * ASHLARI_SLOP;
}

/* Looks for a clear place along `direction`, from the body's position plus `nudge`. */
static void try_direction(depenetration *best, ashlari_vec3 nudge, ashlari_vec3 direction) {
    if (vec3_dot(direction, direction) == 0 ||
        is_too_deep(best, vec3_add(best->position, nudge), direction))
        return;
    const ashlari_shape_query *query = best->query;
    double length = clear_distance_along(query, vec3_add(best->position, nudge), direction,
                                         best->length + ASHLARI_DEPENETRATION_TIE);
    if (length == DBL_MAX) return;
    const ashlari_exit_path path = {query, best->position, nudge, vec3_scale(direction, length),
                                    best->graze_depth};
    if (vec3_dot(nudge, nudge) != 0) {
        const ashlari_vec3 whole = vec3_add(nudge, path.motion);
        direction = vec3_normalize(whole);
        length = vec3_length(whole);
    }
    const bool found = vec3_dot(best->direction, best->direction) != 0;
    const int up = query->snapshot->settings.up == ASHLAR_UP_Z ? 2 : 1;
    const bool wins_a_tie = !found || direction.at[up] > best->direction.at[up];
    if (length >
            best->length + (wins_a_tie ? ASHLARI_DEPENETRATION_TIE : -ASHLARI_DEPENETRATION_TIE) ||
        !ashlari_exit_path_is_open(path))
        return;
    ASHLARI_ASSERT(length >= 0);
    best->direction = direction;
    best->length = length;
}

/* Tries only the directions at right angles to each component of the nudge, so that the body slides
 * along what it was nudged off. */
static void try_axes_and_diagonals(depenetration *best, ashlari_vec3 nudge) {
    ashlar_box steps = ashlari_box_cube(-1, 1);
    for (int axis = 0; axis < 3; axis++) {
        if (nudge.at[axis] != 0) steps.min[axis] = steps.max[axis] = 0;
    }
    for (int axes = 1; axes <= 3; axes++) {
        ASHLARI_EACH_IN_BOX (step, &steps) {
            if ((step[0] != 0) + (step[1] != 0) + (step[2] != 0) != axes) continue;
            try_direction(best, nudge, vec3_normalize((ashlari_vec3){{step[0], step[1], step[2]}}));
        }
    }
}

/* A body that has sunk a little into the floor would never get clear by moving along it. Each
 * combination of nudges is tried, since one of them may lead into a wall. */
static void try_nudges(depenetration *best, const overlaps *found) {
    ashlar_box signs;
    for (int axis = 0; axis < 3; axis++) {
        signs.min[axis] = -(found->nudges[0].at[axis] != 0);
        signs.max[axis] = found->nudges[2].at[axis] != 0;
    }
    ASHLARI_EACH_IN_BOX (sign, &signs) {
        ashlari_vec3 nudge;
        for (int axis = 0; axis < 3; axis++)
            nudge.at[axis] = found->nudges[sign[axis] + 1].at[axis];
        if (vec3_dot(nudge, nudge) == 0 || vec3_length(nudge) > best->length) continue;
        try_direction(best, nudge, vec3_normalize(nudge));
        try_axes_and_diagonals(best, nudge);
    }
}

void ashlari_depenetrate(const ashlari_shape_query *query, ashlari_vec3 position,
                         double max_distance, ashlar_touch *touch) {
    ASHLARI_ASSERT(max_distance >= 0);
    const pushes pushed = follow_pushes(query, position);
    const double depth = -pushed.deepest.distance;
    depenetration best = {.query = query,
                          .position = position,
                          .graze_depth = graze_depth(&query->body, position, depth),
                          .deepest = &pushed.deepest,
                          .length = max_distance};
    const ashlari_vec3 no_nudge = {{0}};
    const int up = ashlari_vertical(query->snapshot->settings.up);
    try_direction(&best, no_nudge, vec3_normalize(pushed.sum));
    /* No way is shorter than the deepest overlap, and none wins a tie with up. The surface's own
     * normals lead out about as directly as any way, and tries on it are dear. */
    const bool is_settled =
        (best.direction.at[up] == 1 && best.length <= depth + ASHLARI_DEPENETRATION_TIE) ||
        (pushed.is_smooth && vec3_dot(best.direction, best.direction) != 0);
    /* Deep under ground nothing pushes. Up is then the likeliest way, and cuts the others short. */
    if (query->terrain && best.direction.at[up] != 1)
        try_direction(&best, no_nudge, vec3_along(up, 1));
    if (!is_settled) {
        try_axes_and_diagonals(&best, no_nudge);
        const overlaps found = find_overlaps(query, position);
        try_nudges(&best, &found);
    }
    vec3_store(touch->normal, best.direction, 1);
    if (vec3_dot(best.direction, best.direction) != 0) touch->distance = -best.length;
}
