/* Checking a path against a later snapshot.
 *
 * Each edge is traced like a ray through a grid. It advances from one bin to the next, where a
 * bin is a box of positions that the planner's rules cannot tell apart. A path that is pulled
 * tight runs along the sides of bins and through their corners. So the check follows every
 * stance that touches the line and that the agent could have reached, and fails when none is
 * left. */
#include "nav/path/check.h"

#include "base/vec3.h"
#include "nav/agent/actions.h"
#include "nav/agent/stance.h"
#include "nav/agent/tolerances.h"
#include "nav/path/doors.h"

enum {
    LOOK_AHEAD = 2 * ASHLARI_UNITS, /* In units: the longest advance, which bounds its query. */
    MAX_STANCES = 8                 /* The number of unit cubes that meet at a point. */
};

/* Positions are in units from the world's origin, and in navigation's axes. */
typedef struct checker {
    const ashlari_agent *agent;
    int axes; /* The number that the agent steers along. A walker's height follows its floor. */
    ashlari_vec3 point;
    int count;
    ashlari_stance stances[MAX_STANCES]; /* Those that touch the point. */
    const ashlar_waypoint *named;        /* The waypoints whose doors have been opened. */
    size_t named_count;
    ashlari_block_cache cache;
} checker;

static ashlari_vec3 to_units(const ashlari_agent *agent, const double position[3]) {
    const ashlari_settings *settings = &agent->snapshot->settings;
    ashlari_vec3 point;
    for (int axis = 0; axis < 3; axis++)
        point.at[ashlari_nav_axis(settings->up, axis)] =
            position[axis] / settings->cell_size * ASHLARI_UNITS;
    if (agent->profile->walks) point.at[ASHLARI_UP] = floor(point.at[ASHLARI_UP] + 0.5);
    return point;
}

static void to_world(const ashlari_agent *agent, ashlari_vec3 point, double out_position[3]) {
    const ashlari_settings *settings = &agent->snapshot->settings;
    for (int axis = 0; axis < 3; axis++)
        out_position[axis] =
            point.at[ashlari_nav_axis(settings->up, axis)] / ASHLARI_UNITS * settings->cell_size;
}

/* The lower or the upper unit that a coordinate touches. They differ only near a whole unit. */
static int64_t touched_unit(double coordinate, bool upper) {
    return (int64_t)floor(coordinate + (upper ? ASHLARI_NAV_TOUCH : -ASHLARI_NAV_TOUCH));
}

static bool has_stance(const checker *check, const int64_t at[3], int axes) {
    for (int i = 0; i < check->count; i++) {
        if (memcmp(check->stances[i].at, at, (size_t)axes * sizeof *at) == 0) return true;
    }
    return false;
}

static void add_stance(checker *check, ashlari_stance stance) {
    ASHLARI_ASSERT(check->count < MAX_STANCES);
    check->stances[check->count++] = stance;
}

/* Adds each stance that touches the point and is one move from a stance that the agent has. */
static void spread(checker *check) {
    for (int i = 0; i < check->count; i++) {
        for (int axis = 0; axis < check->axes; axis++) {
            const int64_t low = touched_unit(check->point.at[axis], false);
            if (low == touched_unit(check->point.at[axis], true)) continue;
            const int direction = check->stances[i].at[axis] == low ? 1 : -1;
            ashlari_stance next = check->stances[i];
            next.at[axis] += direction;
            if (!has_stance(check, next.at, check->axes) &&
                ashlari_stance_step(&check->cache, &check->stances[i], axis, direction, &next))
                add_stance(check, next);
        }
    }
}

/* Puts the agent at a point. With `settles`, its floor may be up to a step from there. With
 * `lifts`, the point may be on a smooth surface. */
static bool place_at(checker *check, ashlari_vec3 point, bool settles, bool lifts) {
    check->point = point;
    check->count = 0;
    for (int corner = 0; corner < 1 << check->axes; corner++) {
        ashlari_stance stance = {.at[ASHLARI_UP] = (int64_t)check->point.at[ASHLARI_UP]};
        for (int axis = 0; axis < check->axes; axis++)
            stance.at[axis] = touched_unit(check->point.at[axis], corner >> axis & 1);
        if (has_stance(check, stance.at, check->axes)) continue;
        ashlari_stance lifted = stance;
        if ((settles ? ashlari_stance_settle : ashlari_stance_is_valid)(&check->cache, &stance)) {
            add_stance(check, stance);
        } else if (lifts && ashlari_stance_lift(&check->cache, &lifted)) {
            add_stance(check, lifted);
        }
    }
    spread(check);
    return check->count > 0;
}

static bool begin(checker *check, const ashlari_agent *agent, const double position[3],
                  bool settles) {
    check->agent = agent;
    check->axes = agent->profile->walks ? 2 : 3;
    ashlari_block_cache_init(&check->cache, agent->snapshot, agent->profile);
    return place_at(check, to_units(agent, position), settles, true);
}

static bool is_at_height(const checker *check, double height) {
    for (int i = 0; i < check->count; i++) {
        if ((double)check->stances[i].at[ASHLARI_UP] == height) return true;
    }
    return false;
}

/* Whether a walk has come to its waypoint's height. The mover takes it over a floor that has risen
 * or sunk by a step, and on a slope the waypoint is on the ground, under the walker's box. */
static bool has_walked_to(const checker *check, double height) {
    const ashlari_profile *profile = check->agent->profile;
    for (int i = 0; i < check->count; i++) {
        const int64_t feet = check->stances[i].at[ASHLARI_UP];
        const int32_t sag = ashlari_is_on_slope(profile, feet) ? profile->max_sag : 0;
        if ((double)(feet + profile->step) >= height &&
            (double)(feet - profile->step - sag) <= height)
            return true;
    }
    return false;
}

/* Where the agent is, without the tolerance that may take the point into a wall. */
static ashlari_vec3 position_of(const checker *check) {
    ashlari_vec3 point = check->point;
    for (int axis = 0; axis < 3 && check->count > 0; axis++) {
        const double low = (double)check->stances[0].at[axis];
        point.at[axis] =
            ashlari_fmin(ashlari_fmax(point.at[axis], low), low + (axis < check->axes));
    }
    return point;
}

/* A walk, a swim or a flight. A walker's `delta` is horizontal. */
typedef struct ray {
    ashlari_vec3 from;
    ashlari_vec3 delta;
    double length;
    ashlar_action action;
    bool hides_steps; /* A walk whose ends are at different heights, with steps anywhere between. */
} ray;

/* The fraction of the ray at which it has just left the stances from `at` to `at + range`. There it
 * touches both them and the next. */
static double fraction_on_leaving(const ray *line, const int64_t at[3], const int32_t range[3]) {
    double fraction = 1;
    for (int axis = 0; axis < 3; axis++) {
        if (line->delta.at[axis] == 0) continue;
        const double side =
            line->delta.at[axis] > 0 ? 1 + ASHLARI_NAV_TOUCH / 2 : -ASHLARI_NAV_TOUCH / 2;
        const double distance = (double)(at[axis] + range[axis]) - line->from.at[axis] + side;
        fraction = ashlari_fmin(fraction, distance / line->delta.at[axis]);
    }
    return fraction;
}

/* Whether the ray goes on from a stance, and the planner would give it the same action there. A
 * swimmer has no mover to follow a surface that has risen or sunk. */
static bool leads_on(const checker *check, const ray *line, const ashlari_stance *stance,
                     double done) {
    if (fraction_on_leaving(line, stance->at, (const int32_t[3]){0}) <= done) return false;
    if (line->action != ASHLAR_ACTION_SWIM) return stance->is_dry;
    return stance->is_wet && (!check->agent->profile->walks ||
                              (double)stance->at[ASHLARI_UP] == line->from.at[ASHLARI_UP]);
}

/* Keeps the stances that lead on, and returns the fraction at which the first of their bins ends.
 * If none leads on, it keeps them all and returns `done`. */
static double find_bin_end(checker *check, const ray *line, double done) {
    ASHLARI_ASSERT(line->length > 0);
    /* Over a smooth surface, few bins are longer than a column. */
    const int32_t column = check->agent->profile->column;
    const int32_t look_ahead = column ? column : LOOK_AHEAD;
    double end = 1;
    int kept = 0;
    for (int i = 0; i < check->count; i++) {
        const ashlari_stance stance = check->stances[i];
        if (!leads_on(check, line, &stance, done)) continue;
        int32_t range[3];
        for (int axis = 0; axis < 3; axis++)
            range[axis] = (int32_t)(line->delta.at[axis] / line->length * look_ahead);
        ashlari_clip_to_bin(&check->cache, stance.at, range);
        end = ashlari_fmin(end, fraction_on_leaving(line, stance.at, range));
        check->stances[kept++] = stance;
    }
    if (kept == 0) return done;
    check->count = kept;
    return end;
}

/* Moves the point, and each stance within its bin so that it still touches the point. */
static void move_to(checker *check, ashlari_vec3 point) {
    const int count = check->count;
    check->point = point;
    check->count = 0;
    for (int i = 0; i < count; i++) {
        ashlari_stance stance = check->stances[i];
        for (int axis = 0; axis < check->axes; axis++) {
            const int64_t low = touched_unit(point.at[axis], false);
            const int64_t high = touched_unit(point.at[axis], true);
            if (stance.at[axis] < low) stance.at[axis] = low;
            if (stance.at[axis] > high) stance.at[axis] = high;
        }
        if (!has_stance(check, stance.at, check->axes)) add_stance(check, stance);
    }
    check->cache.met_unknown = false;
    spread(check);
}

/* The fraction of an edge before the first shut door that the path does not name, or 1. A door at
 * its very end does not count, since the next edge names that. */
static double fraction_before_door(const checker *check, const ashlar_waypoint edge[2]) {
    const double fraction =
        ashlari_find_unnamed_door(check->agent, edge, check->named, check->named_count);
    const double length = vec3_length(vec3_sub(to_units(check->agent, edge[1].position),
                                               to_units(check->agent, edge[0].position)));
    return (1 - fraction) * length > ASHLARI_NAV_TOUCH ? fraction : 1;
}

/* Steps take a walker above or below the line between its waypoints. This looks for doors at its
 * real height. */
static bool strays_into_door(const checker *check, const ray *line, ashlari_vec3 to) {
    const ashlari_profile *profile = check->agent->profile;
    if (!profile->walks || !profile->given.door_keys ||
        (!line->hides_steps && is_at_height(check, line->from.at[ASHLARI_UP])))
        return false;
    ashlari_vec3 ends[2] = {check->point, to};
    ashlar_waypoint part[2];
    for (int i = 0; i < 2; i++) {
        ends[i].at[ASHLARI_UP] = (double)check->stances[0].at[ASHLARI_UP];
        to_world(check->agent, ends[i], part[i].position);
    }
    return fraction_before_door(check, part) < 1;
}

/* Follows a ray up to the fraction `last`. False if it is blocked before that. */
static bool trace(checker *check, const ray *line, double last) {
    for (double done = 0; (last - done) * line->length > ASHLARI_NAV_TOUCH / 4;) {
        const bool met_unknown = check->cache.met_unknown;
        const double end = ashlari_fmin(find_bin_end(check, line, done), last);
        const ashlari_vec3 to = vec3_move(line->from, line->delta, end);
        check->cache.met_unknown = met_unknown;
        if (end <= done || strays_into_door(check, line, to)) return false;
        move_to(check, to);
        done = end;
    }
    return true;
}

/* Checks a jump, a drop or a climb. It is perpendicular to its ledge, and joins the stances on the
 * outer sides of its two waypoints. A step may begin right at the lower waypoint, which then has
 * either height. */
static bool cross_ledge(checker *check, ashlari_vec3 from, ashlari_vec3 to, ashlar_action action) {
    if (!is_at_height(check, from.at[ASHLARI_UP])) return false;
    const int axis = fabs(to.at[1] - from.at[1]) > fabs(to.at[0] - from.at[0]);
    const bool forward = to.at[axis] > from.at[axis];
    const int start_count = check->count;
    ashlari_stance starts[MAX_STANCES];
    memcpy(starts, check->stances, (size_t)start_count * sizeof *starts);
    (void)place_at(check, to, false, false);
    for (const ashlari_stance *start = starts; start < starts + start_count; start++) {
        for (const ashlari_stance *end = check->stances; end < check->stances + check->count;
             end++) {
            if (start->at[axis] != touched_unit(from.at[axis], !forward) ||
                end->at[axis] != touched_unit(to.at[axis], forward) ||
                end->at[!axis] != start->at[!axis] ||
                !ashlari_stance_crosses_ledge(&check->cache, start, end, axis, action))
                continue;
            check->stances[0] = *end;
            check->count = 1;
            move_to(check, to);
            return true;
        }
    }
    check->point = from;
    check->count = 0;
    return false;
}

static bool check_edge(checker *check, const ashlar_waypoint edge[2]) {
    ASHLARI_ASSERT(check->count > 0);
    ASHLARI_ASSERT(edge[1].action != ASHLAR_ACTION_START && edge[1].action < ASHLARI_ACTION_COUNT);
    const ashlari_profile *profile = check->agent->profile;
    const ashlar_action action = edge[1].action;
    const ashlari_vec3 from = to_units(check->agent, edge[0].position);
    const ashlari_vec3 to = to_units(check->agent, edge[1].position);
    ray line = {.from = from, .delta = vec3_sub(to, from), .action = action};
    if (profile->walks) line.delta.at[ASHLARI_UP] = 0;
    line.length = vec3_length(line.delta);
    line.hides_steps = action == ASHLAR_ACTION_WALK && line.length > ASHLARI_NAV_TOUCH &&
                       from.at[ASHLARI_UP] != to.at[ASHLARI_UP];
    const double open = line.hides_steps ? 1 : fraction_before_door(check, edge);
    /* An edge that only names a door goes nowhere, whatever its action. */
    if (line.length > ASHLARI_NAV_TOUCH && ashlari_action_is_off_mesh(action))
        return open == 1 && cross_ledge(check, from, to, action);
    if (!trace(check, &line, open)) return false;
    check->cache.met_unknown &= open == 1;
    if (open < 1 || !profile->walks) return open == 1;
    return action == ASHLAR_ACTION_WALK ? has_walked_to(check, to.at[ASHLARI_UP])
                                        : is_at_height(check, to.at[ASHLARI_UP]);
}

bool ashlari_agent_fits(const ashlari_agent *agent, const double position[3]) {
    checker check;
    return begin(&check, agent, position, false);
}

void ashlari_path_check(const ashlari_agent *agent, const ashlar_path *path, uint32_t first_edge,
                        ashlar_path_check *out_check) {
    ASHLARI_ASSERT(path->count > 0 && first_edge <= path->count);
    checker check;
    const double *start = path->waypoints[first_edge - (first_edge > 0)].position;
    bool passes = begin(&check, agent, start, first_edge > 0) || first_edge == path->count;
    uint32_t edge = first_edge;
    check.named = path->waypoints;
    for (; passes && edge < path->count; edge += passes) {
        check.named_count = edge + 1;
        passes = edge == 0 || check_edge(&check, &path->waypoints[edge - 1]);
    }
    if (passes) {
        out_check->outcome = ASHLAR_OUTCOME_MISS;
    } else {
        out_check->outcome = check.cache.met_unknown ? ASHLAR_OUTCOME_UNKNOWN : ASHLAR_OUTCOME_HIT;
        out_check->edge = edge;
    }
    to_world(agent, position_of(&check), out_check->position);
}

ashlar_status ashlar_snapshot_check_path(const ashlar_snapshot *snapshot, const ashlar_path *path,
                                         uint32_t first_edge, ashlar_path_check *out_check) {
    if (out_check) *out_check = (ashlar_path_check){0};
    if (!snapshot || !path || !out_check || first_edge > path->count ||
        snapshot->settings.up != path->settings.up ||
        snapshot->settings.cell_size != path->settings.cell_size)
        return ASHLAR_ERROR_ARGUMENT;
    ashlari_path_check(
        &(ashlari_agent){snapshot, ashlari_profile_in(path->profile, snapshot), NULL}, path,
        first_edge, out_check);
    return ASHLAR_OK;
}
