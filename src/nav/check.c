/* Carrying a path out against the cells, with the agent's box. */
#include "base/vec3.h"
#include "collide/mover.h"
#include "collide/touch.h"
#include "grid/pieces.h"
#include "nav/path.h"

#include <ashlar/mover.h>

/* In cells. */
#define ARRIVED 0x1p-12
#define PAST_BRINK 0x1p-11
#define GLANCE 0x1p-6
#define LONGEST_MOVE 256.0
#define CAREFUL_MOVE 0x1p-4

_Static_assert((int)ASHLARI_SLACK_PARTS <= ASHLARI_UNITS,
               "the mover must allow for the planner's rounding");

ashlar_shape ashlari_agent_body(const ashlari_agent *agent) {
    const ashlari_settings *settings = &agent->snapshot->settings;
    ashlar_shape body = {.kind = ASHLAR_SHAPE_BOX};
    for (int axis = 0; axis < 3; axis++) {
        const double half =
            axis == ASHLARI_UP ? agent->profile->height / 2.0 : agent->profile->half[axis];
        body.half_extents[ashlari_nav_axis(settings->up, axis)] =
            half / ASHLARI_UNITS * settings->cell_size;
    }
    return body;
}

/* Positions are the body's centre, in world units. */
typedef struct runner {
    const ashlari_agent *agent;
    ashlar_shape body;
    ashlar_sweep_options options;
    int up;
    double cell_size;
    double lift; /* From the agent's position to its centre. */
    ashlari_vec3 position;
} runner;

static runner make_runner(const ashlari_agent *agent) {
    const ashlari_settings *settings = &agent->snapshot->settings;
    runner run = {.agent = agent,
                  .body = ashlari_agent_body(agent),
                  .options = {.struct_size = sizeof run.options, .layers = agent->profile->layers},
                  .up = ashlari_nav_axis(settings->up, ASHLARI_UP),
                  .cell_size = settings->cell_size};
    run.lift = agent->profile->walks ? run.body.half_extents[run.up] : 0;
    return run;
}

static ashlari_vec3 centre_at(const runner *run, const double position[3]) {
    return vec3_add(vec3_load(position), vec3_along(run->up, run->lift));
}

/* What cannot be asked, at the end of the range of cells, is unknown. */
static ashlar_outcome fault_of(ashlar_outcome outcome) {
    if (outcome == ASHLAR_OUTCOME_OVERLAP) return ASHLAR_OUTCOME_HIT;
    return outcome == ASHLAR_OUTCOME_NONE ? ASHLAR_OUTCOME_UNKNOWN : outcome;
}

static ashlar_outcome sweep_to(runner *run, ashlari_vec3 target) {
    const ashlari_vec3 motion = vec3_sub(target, run->position);
    ashlar_sweep_hit hit;
    (void)ashlar_snapshot_sweep(run->agent->snapshot, &run->body, run->position.at, motion.at,
                                &run->options, &hit);
    run->position = hit.t == 1 ? target : vec3_move(run->position, motion, hit.t);
    return fault_of(hit.outcome);
}

/* The walker floats a draft under the surface, and may be a step above that. */
static bool is_afloat(const runner *run) {
    const ashlar_snapshot *snapshot = run->agent->snapshot;
    const ashlari_profile *profile = run->agent->profile;
    const ashlari_vec3 feet =
        vec3_divide(vec3_sub(run->position, vec3_along(run->up, run->lift)), run->cell_size);
    const double above = (double)ashlari_profile_draft(profile) / ASHLARI_UNITS;
    const double below = (double)profile->step / ASHLARI_UNITS - above;
    ashlar_box cells;
    /* At the very edge of the water, either side will do. */
    for (int axis = 0; axis < 3; axis++) {
        cells.min[axis] = ashlari_floor(feet.at[axis] - ARRIVED - (axis == run->up ? below : 0));
        cells.max[axis] = ashlari_floor(feet.at[axis] + ARRIVED + (axis == run->up ? above : 0));
    }
    const ashlari_filter filter = {snapshot->rules, run->options.layers, run->options.ignored,
                                   run->options.ignored_count};
    ASHLARI_EACH_IN_BOX (cell, &cells) {
        int32_t chunk[3];
        ashlari_chunk_of(cell, chunk);
        const ashlari_pieces pieces = ashlari_pieces_of(
            &filter, ashlari_grid_view(&snapshot->grid, chunk), ashlari_cell_index(cell));
        const ashlari_definition *definition =
            ashlari_traits_of(snapshot->rules, pieces.material)->definition;
        if (definition && definition->material.nav_flags & ASHLAR_NAV_SWIM) return true;
    }
    return false;
}

/* How far a waypoint may be above the floor: a step on the line between two levels, and a unit more
 * on an object, whose top was rounded up. */
static double most_above_floor(const runner *run) {
    return ((run->agent->profile->step + 1.0) / ASHLARI_UNITS + ARRIVED) * run->cell_size;
}

static bool is_held(const runner *run) {
    const ashlari_profile *profile = run->agent->profile;
    if (!profile->walks || (profile->swims && is_afloat(run))) return true;
    runner probe = *run;
    const double depth = most_above_floor(run);
    return sweep_to(&probe, vec3_add(run->position, vec3_along(run->up, -depth))) ==
           ASHLAR_OUTCOME_HIT;
}

static ashlar_outcome stride(runner *run, ashlari_vec3 from, ashlari_vec3 to) {
    ashlari_vec3 legs[3] = {from, to, to};
    legs[0].at[run->up] = legs[1].at[run->up] = ashlari_most(from.at[run->up], to.at[run->up]);
    run->position = from;
    for (int leg = run->agent->profile->walks ? 0 : 2; leg < 3; leg++) {
        const ashlar_outcome outcome = sweep_to(run, legs[leg]);
        if (outcome != ASHLAR_OUTCOME_MISS) return outcome;
    }
    return is_held(run) ? ASHLAR_OUTCOME_MISS : ASHLAR_OUTCOME_HIT;
}

/* How far along `motion`, which is level, the body has just left the box that the `last` move ended
 * on. Before the first move no ground is known, so that one goes only far enough to find it. */
static double just_past_brink(const runner *run, const ashlar_move_result *last,
                              ashlari_vec3 motion) {
    double share = last->flags & ASHLAR_MOVED_GROUNDED ? 1 : 0;
    for (int axis = 0; axis < 3 && share > 0; axis++) {
        if (motion.at[axis] == 0) continue;
        const bool high = motion.at[axis] > 0;
        const double brink = ashlari_touch_bound(run->agent->snapshot, &last->ground, axis, high);
        const double ahead = high ? brink - run->position.at[axis] : run->position.at[axis] - brink;
        share =
            ashlari_least(share, (ahead + run->body.half_extents[axis]) / fabs(motion.at[axis]));
    }
    return ashlari_most(share, 0) * vec3_length(motion) + PAST_BRINK * run->cell_size;
}

/* In moves of at most `pace` cells, whose flags it adds to `*flags`. None goes far past a brink or
 * a step up, or it could stride over a gap that a slower body falls into. */
static ashlar_outcome walk_at_pace(runner *run, ashlari_vec3 to, double pace, uint32_t *flags) {
    const double step = (double)run->agent->profile->step / ASHLARI_UNITS * run->cell_size;
    const ashlar_move_options options = {.struct_size = sizeof options,
                                         .layers = run->options.layers,
                                         .flags = ASHLAR_MOVE_STAY_ON_LEDGE,
                                         .step_height = step,
                                         .snap_distance = step,
                                         .ignored = run->options.ignored,
                                         .ignored_count = run->options.ignored_count};
    const double arrived = ARRIVED * run->cell_size;
    /* The mover walks only from the floor itself. */
    (void)sweep_to(run, vec3_add(run->position, vec3_along(run->up, -most_above_floor(run))));
    ashlar_move_result last = {.struct_size = sizeof last}, moved = last;
    double lost = 0, longest = pace * run->cell_size;
    /* The last move aims at `to` itself: from a hair short of it, the next edge clips a corner. */
    for (bool aimed_at_end = false;;) {
        ashlari_vec3 motion = vec3_sub(to, run->position);
        motion.at[run->up] = 0;
        const double length = vec3_length(motion);
        if (length <= (aimed_at_end ? arrived : 0)) break;
        const double reach =
            ashlari_least(ashlari_least(just_past_brink(run, &last, motion), longest), length);
        motion = vec3_scale(motion, reach / length);
        if (ashlar_snapshot_move(run->agent->snapshot, &run->body, run->position.at, motion.at,
                                 &options, &moved) != ASHLAR_OK)
            return ASHLAR_OUTCOME_UNKNOWN;
        if (moved.step > 0 && reach > CAREFUL_MOVE * run->cell_size) {
            longest = reach / 2;
            continue;
        }
        longest = ashlari_least(2 * longest, pace * run->cell_size);
        last = moved;
        aimed_at_end = reach == length;
        ashlari_vec3 short_by =
            vec3_sub(vec3_add(run->position, motion), vec3_load(moved.position));
        short_by.at[run->up] = 0;
        run->position = vec3_load(moved.position);
        *flags |= moved.flags;
        /* At a glancing angle the mover may slide a little along a step before it takes it. More
         * would be a way around, which a walker at another pace might not find. */
        if (vec3_length(short_by) > arrived) lost += vec3_length(short_by);
        if (lost > GLANCE * run->cell_size || !(moved.flags & ASHLAR_MOVED_GROUNDED) ||
            moved.flags & (ASHLAR_MOVED_OUT_OF_SOLID | ASHLAR_MOVED_TO_LEDGE))
            return moved.outcome == ASHLAR_OUTCOME_UNKNOWN ? ASHLAR_OUTCOME_UNKNOWN
                                                           : ASHLAR_OUTCOME_HIT;
    }
    const double off_by = fabs(run->position.at[run->up] - to.at[run->up]);
    return off_by <= most_above_floor(run) ? ASHLAR_OUTCOME_MISS : ASHLAR_OUTCOME_HIT;
}

/* A long move looks for the ground only every half cell, and takes narrower treads for a ledge. */
static ashlar_outcome walk(runner *run, ashlari_vec3 to) {
    const ashlari_vec3 from = run->position;
    uint32_t flags = 0;
    const ashlar_outcome outcome = walk_at_pace(run, to, LONGEST_MOVE, &flags);
    if (outcome == ASHLAR_OUTCOME_MISS || !(flags & ASHLAR_MOVED_TO_LEDGE)) return outcome;
    run->position = from;
    return walk_at_pace(run, to, CAREFUL_MOVE, &flags);
}

bool ashlari_agent_fits(const ashlari_agent *agent, const double position[3]) {
    runner run = make_runner(agent);
    return stride(&run, centre_at(&run, position), centre_at(&run, position)) ==
           ASHLAR_OUTCOME_MISS;
}

/* The next part of an edge, past the share `done`, that lies in a shut door of air; or 1 to 1. */
static void find_shut_hatch(const ashlari_agent *agent, const ashlar_path *path,
                            const ashlar_waypoint edge[2], double done, double out_span[2]) {
    out_span[0] = out_span[1] = 1;
    for (size_t i = path->leaf_count; i < path->door_count; i++) {
        const ashlari_overlay *door =
            ashlari_overlays_find(&agent->snapshot->overlays, path->doors[i]);
        double span[2];
        if (door && door->given.material == ASHLAR_AIR && ashlari_door_is_shut(door) &&
            ashlari_edge_meets(agent, edge, door, span) && span[1] > done && span[0] < out_span[0])
            memcpy(out_span, span, sizeof span);
    }
}

/* Whether the tiles are behind anywhere in the box around two centres of the body. */
static bool has_changed_between(const runner *run, ashlari_vec3 from, ashlari_vec3 to) {
    double ends[2][3];
    ashlar_box chunks;
    for (int axis = 0; axis < 3; axis++) {
        const int own = ashlari_nav_axis(run->agent->snapshot->settings.up, axis);
        const double lift = axis == run->up ? run->lift : 0;
        ends[0][own] =
            (ashlari_least(from.at[axis], to.at[axis]) - lift) / run->cell_size - ARRIVED;
        ends[1][own] = (ashlari_most(from.at[axis], to.at[axis]) - lift) / run->cell_size + ARRIVED;
        chunks.min[own] = ashlari_floor(ends[0][own]) >> 4;
        chunks.max[own] = ashlari_floor(ends[1][own]) >> 4;
    }
    ASHLARI_EACH_IN_BOX (chunk, &chunks) {
        ashlari_site site;
        ashlari_site_init(&site, run->agent, chunk);
        bool changed = site.state == ASHLAR_TILE_BEHIND;
        for (int axis = 0; changed && axis < 3; axis++) {
            const double corner = ASHLAR_CHUNK_SIZE * (double)chunk[axis];
            changed = (ends[0][axis] - corner) * ASHLARI_UNITS < site.changed.high[axis] &&
                      (ends[1][axis] - corner) * ASHLARI_UNITS > site.changed.low[axis];
        }
        if (changed) return true;
    }
    return false;
}

/* A shut door of air leaves its wall in place, and no sweep can ask what it would be like open. The
 * body is lifted through it, if the tiles vouch for that or there are none to ask. */
static ashlar_outcome carry_out(runner *run, const ashlar_path *path,
                                const ashlar_waypoint edge[2]) {
    const ashlari_vec3 from = centre_at(run, edge[0].position);
    const ashlari_vec3 to = centre_at(run, edge[1].position);
    const ashlari_vec3 way = vec3_sub(to, from);
    for (double done = 0; done < 1;) {
        double span[2];
        find_shut_hatch(run->agent, path, edge, done, span);
        if (span[0] > done) {
            const ashlari_vec3 end = span[0] == 1 ? to : vec3_move(from, way, span[0]);
            const ashlar_outcome outcome = edge[1].action == ASHLAR_ACTION_WALK
                                               ? walk(run, end)
                                               : stride(run, vec3_move(from, way, done), end);
            if (outcome != ASHLAR_OUTCOME_MISS || span[0] == 1) return outcome;
        }
        /* A walk would leave out so short a rest, and begin the next edge beside it. */
        done = (1 - span[1]) * vec3_length(way) <= ARRIVED * run->cell_size ? 1 : span[1];
        const ashlari_vec3 beyond = done == 1 ? to : vec3_move(from, way, done);
        if (run->agent->derived && has_changed_between(run, vec3_move(from, way, span[0]), beyond))
            return ASHLAR_OUTCOME_UNKNOWN;
        run->position = beyond;
    }
    return ASHLAR_OUTCOME_MISS;
}

void ashlari_path_check(const ashlari_agent *agent, const ashlar_path *path, uint32_t first_edge,
                        ashlar_path_check *out_check) {
    runner run = make_runner(agent);
    run.options.ignored = path->doors;
    run.options.ignored_count = path->leaf_count;
    run.position = centre_at(&run, path->waypoints[first_edge - (first_edge > 0)].position);
    out_check->outcome = ASHLAR_OUTCOME_MISS;
    for (uint32_t edge = first_edge;
         edge < path->count && out_check->outcome == ASHLAR_OUTCOME_MISS; edge++) {
        const ashlar_waypoint ends[2] = {path->waypoints[edge - (edge > 0)], path->waypoints[edge]};
        out_check->outcome = carry_out(&run, path, ends);
        if (out_check->outcome != ASHLAR_OUTCOME_MISS) out_check->edge = edge;
    }
    vec3_store(out_check->position, vec3_sub(run.position, vec3_along(run.up, run.lift)), 1);
}

ashlar_status ashlar_snapshot_check_path(const ashlar_snapshot *snapshot, const ashlar_path *path,
                                         uint32_t first_edge, ashlar_path_check *out_check) {
    if (out_check) *out_check = (ashlar_path_check){0};
    if (!snapshot || !path || !out_check || first_edge > path->count ||
        snapshot->settings.up != path->settings.up ||
        snapshot->settings.cell_size != path->settings.cell_size)
        return ASHLAR_ERROR_ARGUMENT;
    ashlari_path_check(&(ashlari_agent){snapshot, path->profile, NULL}, path, first_edge,
                       out_check);
    return ASHLAR_OK;
}
