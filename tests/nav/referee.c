#include "nav/referee.h"

#include <math.h>
#include <string.h>

/* Far above rounding, and below the planner's unit. */
#define HAIR 1e-4
#define SAMPLE_SPACING (1.0 / 16)

typedef struct referee {
    const room *place;
    const ashlar_snapshot *snapshot;
    const ashlar_waypoint *waypoints;
    size_t edge;
    bool walks;
    double body[2][3]; /* The agent's box, around its position. */
    double at[3];
} referee;

static bool opens(const referee *judge, const room_door *door) {
    return door->keys & judge->place->profile.door_keys;
}

/* With every door open that the agent has a key for. */
static ashlar_material_id material_at(const referee *judge, const int32_t cell[3]) {
    const room *place = judge->place;
    for (int axis = 0; axis < 3; axis++) {
        if (cell[axis] < 0 || cell[axis] >= (axis == 1 ? ROOM_HEIGHT : ROOM_WIDTH)) return ROCK;
    }
    ashlar_material_id material = place->cells[cell[0]][cell[1]][cell[2]];
    for (const room_door *door = place->doors; door < place->doors + place->door_count; door++) {
        bool covers = (door->shut && !opens(judge, door)) != (door->material == ASHLAR_AIR);
        for (int axis = 0; axis < 3; axis++)
            covers &= cell[axis] >= door->cells.min[axis] && cell[axis] <= door->cells.max[axis];
        if (covers) material = door->material;
    }
    return material;
}

/* The cells that a box around `at` reaches into. */
static ashlar_box cells_around(const double at[3], const double low[3], const double high[3],
                               double margin) {
    ashlar_box cells;
    for (int axis = 0; axis < 3; axis++) {
        cells.min[axis] = (int32_t)floor(at[axis] + low[axis] - margin);
        cells.max[axis] = (int32_t)floor(at[axis] + high[axis] + margin);
    }
    return cells;
}

static size_t count_cells(const referee *judge, ashlar_box cells, ashlar_material_id material,
                          bool matching) {
    size_t count = 0;
    EACH_POINT (cell, &cells) count += (material_at(judge, cell) == material) == matching;
    return count;
}

static bool is_place(const referee *judge, const double at[3]) {
    const land *scene = &judge->place->scene;
    double point[3];
    ashlar_place found;
    land_point(scene, at, point);
    assert_ok(
        ashlar_snapshot_find_place(judge->snapshot, 0, point, HAIR * scene->cell_size, &found));
    return found.outcome == ASHLAR_OUTCOME_HIT;
}

/* Every floor in these rooms, and every draft, is at a multiple of a quarter cell. Along the side
 * of a step there are two, and then the planned one counts. */
static bool find_floor(referee *judge, double planned) {
    const double height = judge->at[1];
    judge->at[1] = planned;
    if (fabs(planned - height) <= judge->place->profile.step_height && is_place(judge, judge->at))
        return true;
    for (int i = 0; i <= 8 * judge->place->profile.step_height; i++) {
        const int quarters = i % 2 ? (i + 1) / 2 : -i / 2;
        judge->at[1] = height + quarters / 4.0;
        if (is_place(judge, judge->at)) return true;
    }
    return false;
}

static bool is_in_unnamed_door(const referee *judge) {
    const room *place = judge->place;
    const ashlar_box body = cells_around(judge->at, judge->body[0], judge->body[1], -HAIR);
    for (const room_door *door = place->doors; door < place->doors + place->door_count; door++) {
        bool meets = door->shut && opens(judge, door);
        for (size_t i = 0; i <= judge->edge; i++) meets &= judge->waypoints[i].door != door->id;
        for (int axis = 0; axis < 3; axis++)
            meets &=
                body.min[axis] <= door->cells.max[axis] && body.max[axis] >= door->cells.min[axis];
        if (meets) return true;
    }
    return false;
}

/* Whether a walker with its feet in water has a solid under its centre, no deeper than it floats.
 */
static bool wades(const referee *judge, double draft) {
    const land *scene = &judge->place->scene;
    const double floats_at = floor(judge->at[1] + HAIR) + 1 - draft;
    double centre[3];
    land_point(scene, POINT(judge->at[0], (judge->at[1] + floats_at) / 2, judge->at[2]), centre);
    ashlar_shape probe = {.kind = ASHLAR_SHAPE_BOX};
    for (int axis = 0; axis < 3; axis++) probe.half_extents[axis] = 10 * HAIR * scene->cell_size;
    probe.half_extents[scene->up == ASHLAR_UP_Y ? 1 : 2] +=
        fabs(judge->at[1] - floats_at) / 2 * scene->cell_size;
    ashlar_sweep_hit hit;
    assert_ok(ashlar_snapshot_sweep(judge->snapshot, &probe, centre, POINT(0, 0, 0), NULL, &hit));
    return hit.outcome == ASHLAR_OUTCOME_OVERLAP;
}

static const char *judge_liquid(const referee *judge, ashlar_action action) {
    const ashlar_profile *profile = &judge->place->profile;
    const double draft = fmin(profile->step_height, profile->height / 2);
    /* A walker may be a step above where it would float, with its box on a bank. */
    const double low[3] = {0, judge->walks ? draft - profile->step_height - 2 * HAIR : 0, 0};
    const double high[3] = {0, judge->walks ? draft : 0, 0};
    if (action == ASHLAR_ACTION_SWIM)
        return count_cells(judge, cells_around(judge->at, low, high, HAIR), WATER, true)
                   ? NULL
                   : "a swim on dry ground";
    const double feet[3] = {0, judge->walks ? 2 * HAIR : 0, 0};
    return count_cells(judge, cells_around(judge->at, feet, feet, HAIR), WATER, false) ||
                   (judge->walks && wades(judge, draft))
               ? NULL
               : "a walk or a flight in water";
}

static const char *judge_line(referee *judge, const double from[3], const double to[3],
                              ashlar_action action) {
    const double length =
        hypot(hypot(to[0] - from[0], to[2] - from[2]), judge->walks ? 0 : to[1] - from[1]);
    const int samples = length < HAIR ? 0 : (int)ceil(length / SAMPLE_SPACING);
    for (int i = 0; i < samples; i++) {
        for (int axis = 0; axis < 3; axis += judge->walks ? 2 : 1)
            judge->at[axis] = from[axis] + (to[axis] - from[axis]) * (i + 0.5) / samples;
        if (action == ASHLAR_ACTION_SWIM && judge->walks) judge->at[1] = from[1];
        if (!(action == ASHLAR_ACTION_WALK ? find_floor(judge, from[1])
                                           : is_place(judge, judge->at)))
            return "no place for the agent";
        if (is_in_unnamed_door(judge)) return "a shut door that is not named";
        const char *fault = judge_liquid(judge, action);
        if (fault) return fault;
    }
    if (action != ASHLAR_ACTION_WALK) memcpy(judge->at, to, sizeof judge->at);
    return NULL;
}

static bool has_ladder(const referee *judge, const double bottom[3], double top, int axis) {
    double reach[2][3] = {{0}, {0}};
    for (int k = 0; k < 2; k++) reach[k][axis] = judge->body[k][axis];
    ashlar_box cells = cells_around(bottom, reach[0], reach[1], HAIR);
    /* The waypoint may be on a step that begins right at the foot of the ladder. */
    cells.min[1] = (int32_t)floor(bottom[1] - judge->place->profile.step_height + HAIR);
    cells.max[1] = (int32_t)floor(fmax(top, bottom[1] + 1));
    if (!count_cells(judge, cells, LADDER, true)) return false;
    for (int quarters = 4; bottom[1] + quarters / 4.0 < top - 1 - HAIR; quarters++) {
        cells.min[1] = cells.max[1] = (int32_t)floor(bottom[1] + quarters / 4.0 + HAIR);
        if (!count_cells(judge, cells, LADDER, true)) return false;
    }
    return true;
}

/* Whether the body is in rock, or in water that it cannot be in. */
static bool is_stuck(const referee *judge) {
    double low[3];
    memcpy(low, judge->body[0], sizeof low);
    if (count_cells(judge, cells_around(judge->at, low, judge->body[1], -HAIR), ROCK, true))
        return true;
    if (judge->place->profile.flags & ASHLAR_PROFILE_SWIMS)
        low[1] += judge->place->profile.step_height;
    return count_cells(judge, cells_around(judge->at, low, judge->body[1], -HAIR), WATER, true);
}

static const char *judge_stride(referee *judge, const double from[3], const double to[3],
                                ashlar_action action) {
    const double *top = from[1] > to[1] ? from : to;
    const double *bottom = from[1] > to[1] ? to : from;
    if (!is_place(judge, from) || !is_place(judge, to)) return "a stride with no place at an end";
    for (int i = 0; i <= 64; i++) {
        for (int axis = 0; axis < 3; axis++) {
            const double share = axis == 1 ? fmax(i - 8, 0) / 56 : fmin(i, 8) / 8;
            judge->at[axis] = top[axis] + (bottom[axis] - top[axis]) * share;
        }
        if (is_stuck(judge)) return "a stride that is blocked";
        if (is_in_unnamed_door(judge)) return "a stride through a shut door that is not named";
    }
    memcpy(judge->at, to, sizeof judge->at);
    const int axis = fabs(to[0] - from[0]) > HAIR ? 0 : 2;
    /* A step at the foot may be as high as the ledge. Then either end may be the bottom. */
    const bool holds = has_ladder(judge, bottom, top[1], axis) ||
                       (top[1] - bottom[1] < HAIR && has_ladder(judge, top, top[1], axis));
    return action == ASHLAR_ACTION_CLIMB && !holds ? "a climb with no ladder" : NULL;
}

static void read_waypoint(const referee *judge, size_t index, double out_point[3]) {
    const land *scene = &judge->place->scene;
    for (int axis = 0; axis < 3; axis++) {
        const int turned = scene->up == ASHLAR_UP_Y || axis == 0 ? axis : 3 - axis;
        out_point[axis] =
            judge->waypoints[index].position[turned] / scene->cell_size - scene->shift;
    }
}

static const char *judge_edge(referee *judge) {
    const ashlar_action action = judge->waypoints[judge->edge].action;
    double from[3];
    double to[3];
    read_waypoint(judge, judge->edge - 1, from);
    read_waypoint(judge, judge->edge, to);
    const bool is_stride = action >= ASHLAR_ACTION_JUMP && action <= ASHLAR_ACTION_CLIMB;
    return is_stride && hypot(to[0] - from[0], to[2] - from[2]) > HAIR
               ? judge_stride(judge, from, to, action)
               : judge_line(judge, from, to, action);
}

const char *referee_find_fault(const room *place, const ashlar_path *path) {
    const ashlar_profile *profile = &place->profile;
    ashlar_snapshot *snapshot = take_snapshot(place->scene.world);
    referee judge = {
        .place = place, .snapshot = snapshot, .walks = profile->gait == ASHLAR_GAIT_WALK};
    for (int k = 0; k < 2; k++) {
        for (int axis = 0; axis < 3; axis += 2)
            judge.body[k][axis] = (2 * k - 1) *
                                  ceil(1024 * (profile->radius + profile->half_extents[axis / 2])) /
                                  1024;
        judge.body[k][1] = (k - (judge.walks ? 0 : 0.5)) * profile->height;
    }
    size_t count;
    assert_ok(ashlar_path_get_waypoints(path, &judge.waypoints, &count));
    read_waypoint(&judge, 0, judge.at);
    const char *fault = is_place(&judge, judge.at) ? NULL : "no place at the start";
    for (judge.edge = 1; judge.edge < count && !fault; judge.edge++) fault = judge_edge(&judge);
    ashlar_snapshot_release(snapshot);
    return fault;
}
