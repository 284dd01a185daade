/* Depenetration. The shortest way out of a union of boxes is a hard search, so this takes the best
 * of 27 straight tries: along each axis and diagonal, and wherever the obstacles themselves push
 * the body. A try counts only if it leads through nothing but what the body already overlaps. */
#include "collide/query/depenetrate.h"

#include "collide/narrow/distance.h"
#include "collide/narrow/time_of_impact.h"
#include "collide/query/contact.h"
#include "collide/query/depenetrate_path.h"
#include "collide/query/nearby.h"

enum { MAX_PUSHES = 8, OBSTACLES_PER_JUMP = 64, MAX_GRAZE_TESTS = 256 };

/* Ways out that differ by less than this, in cells, are equally short. */
#define TIE 0x1p-30

typedef struct jump {
    ashlari_vec3 direction;
    double length; /* Leaves all the obstacles seen so far. */
    uint32_t seen;
} jump;

/* Coming back from afar, the body first touches the obstacle where it would leave it. */
static bool lengthen_jump(ashlari_nearby *search, const ashlari_obstacle *obstacle,
                          double distance) {
    jump *next = search->user;
    const ashlari_body *body = &search->probe->body;
    const double afar = vec3_length(vec3_sub(body->bounds.high, body->bounds.low)) + 2;
    const ashlari_bounds box = ashlari_obstacle_bounds(obstacle, search->position);
    const ashlari_bounds from_afar = ashlari_bounds_move(&box, next->direction, -afar);
    const ashlari_vec3 back = vec3_scale(next->direction, -2 * afar);
    const double length = afar - 2 * afar * ashlari_impact_with(body, &from_afar, back);
    next->length = ashlari_fmax(next->length, ashlari_fmax(length, -distance));
    return ++next->seen < OBSTACLES_PER_JUMP;
}

/* How far along `direction` the body is first clear, or more than `reach`. */
static double find_way_along(const ashlari_probe *probe, ashlari_vec3 position,
                             ashlari_vec3 direction, double reach) {
    for (double way = 0; way <= reach;) {
        jump next = {.direction = direction};
        ashlari_nearby search = {probe,
                                 vec3_move(position, direction, way),
                                 {ASHLARI_DEEP, probe->pass_unknown ? -DBL_MAX : ASHLARI_DEEP},
                                 lengthen_jump,
                                 &next};
        if (!ashlari_probe_fits_range(probe, search.position)) break;
        /* What is at the centre gives a long jump, and what is at the rim may give next to none. */
        if (ashlari_body_dwarfs(&probe->body, 4)) ashlari_nearby_search_center(&search);
        if (next.seen == 0) ashlari_nearby_search(&search);
        if (next.seen == 0) return way;
        way += next.length;
    }
    return DBL_MAX;
}

/* Where the deepest obstacle, time after time, pushes the body. */
static ashlari_vec3 follow_pushes(const ashlari_probe *probe, ashlari_vec3 position) {
    ashlari_vec3 moved = {{0}};
    for (int push = 0; push < MAX_PUSHES; push++) {
        const ashlari_vec3 place = vec3_add(position, moved);
        if (!ashlari_probe_fits_range(probe, place)) break;
        ashlari_nearest deepest[2];
        ashlari_find_nearest(probe, place, ASHLARI_DEEP, deepest);
        const ashlari_nearest *pusher = &deepest[!deepest[0].exists && !probe->pass_unknown];
        if (!pusher->exists) break;
        ashlar_touch touch;
        (void)ashlari_describe_gap(probe, &pusher->obstacle, place, &touch);
        const ashlari_vec3 normal = vec3_load(touch.normal);
        if (vec3_dot(normal, normal) == 0) break;
        moved = vec3_move(moved, normal, -touch.distance);
    }
    return moved;
}

typedef struct grazes {
    ashlari_vec3 forward; /* On each axis, the furthest that one of them pushes the body. */
    ashlari_vec3 back;
    uint32_t tests;
    bool any;
} grazes;

/* A contact normal will not do here: the floor under a block that has landed is a buried face. */
static ashlari_vec3 shortest_way_off(const ashlari_body *body, const ashlari_bounds *box) {
    const ashlari_gap gap = ashlari_gap_measure(body, box);
    ashlari_vec3 normal = vec3_normalize(gap.offset);
    for (uint32_t i = 0; i < body->side_count && vec3_dot(normal, normal) == 0; i++) {
        if (ashlari_side_gap(&body->sides[i], box) == gap.distance) normal = body->sides[i].normal;
    }
    return vec3_scale(normal, -gap.distance);
}

static bool note_graze(ashlari_nearby *search, const ashlari_obstacle *obstacle, double distance) {
    grazes *found = search->user;
    if (distance >= -ASHLARI_GRAZE) {
        const ashlari_bounds box = ashlari_obstacle_bounds(obstacle, search->position);
        const ashlari_vec3 push = shortest_way_off(&search->probe->body, &box);
        for (int axis = 0; axis < 3; axis++) {
            found->forward.at[axis] = ashlari_fmax(found->forward.at[axis], push.at[axis]);
            found->back.at[axis] = ashlari_fmin(found->back.at[axis], push.at[axis]);
        }
        found->any = true;
    }
    return ++found->tests < MAX_GRAZE_TESTS;
}

static grazes find_grazes(const ashlari_probe *probe, ashlari_vec3 position) {
    grazes found = {0};
    ashlari_nearby search = {probe,
                             position,
                             {ASHLARI_DEEP, probe->pass_unknown ? -DBL_MAX : ASHLARI_DEEP},
                             note_graze,
                             &found};
    ashlari_nearby_search(&search);
    return found;
}

typedef struct escape {
    const ashlari_probe *probe;
    ashlari_vec3 position;
    bool grazing;
    ashlari_vec3 direction; /* Of the best way so far. Zero until one is found. */
    double length;
} escape;

/* Looks for a clear place along `direction`, from the body's position plus `nudge`. */
static void try_direction(escape *best, ashlari_vec3 nudge, ashlari_vec3 direction) {
    if (vec3_dot(direction, direction) == 0) return;
    const ashlari_probe *probe = best->probe;
    double length =
        find_way_along(probe, vec3_add(best->position, nudge), direction, best->length + TIE);
    if (length == DBL_MAX) return;
    const ashlari_vec3 motion = vec3_move(nudge, direction, length);
    if (vec3_dot(nudge, nudge) != 0) {
        direction = vec3_normalize(motion);
        length = vec3_length(motion);
    }
    const bool found = vec3_dot(best->direction, best->direction) != 0;
    const int up = probe->snapshot->settings.up == ASHLAR_UP_Z ? 2 : 1;
    const bool wins_a_tie = !found || direction.at[up] > best->direction.at[up];
    if (length > best->length + (wins_a_tie ? TIE : -TIE) ||
        !ashlari_escape_path_is_open(probe, best->position, motion, best->grazing))
        return;
    best->direction = direction;
    best->length = length;
}

static void try_axes_and_diagonals(escape *best, ashlari_vec3 nudge) {
    const ashlar_box around = ashlari_box_cube(-1, 1);
    for (int axes = 1; axes <= 3; axes++) {
        ASHLARI_EACH_IN_BOX (step, &around) {
            if ((step[0] != 0) + (step[1] != 0) + (step[2] != 0) != axes) continue;
            try_direction(best, nudge, vec3_normalize((ashlari_vec3){{step[0], step[1], step[2]}}));
        }
    }
}

void ashlari_find_escape(const ashlari_probe *probe, ashlari_vec3 position, double reach,
                         ashlar_touch *touch) {
    const grazes grazed = find_grazes(probe, position);
    escape best = {.probe = probe, .position = position, .grazing = grazed.any, .length = reach};
    const ashlari_vec3 no_nudge = {{0}};
    try_direction(&best, no_nudge, vec3_normalize(follow_pushes(probe, position)));
    try_axes_and_diagonals(&best, no_nudge);
    /* A body that has sunk a hair into the floor would never get clear by moving along it. */
    if (grazed.any) try_axes_and_diagonals(&best, vec3_add(grazed.forward, grazed.back));
    vec3_store(touch->normal, best.direction, 1);
    if (vec3_dot(best.direction, best.direction) != 0) touch->distance = -best.length;
}
