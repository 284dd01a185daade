/* Stepping the exact DDA, and jumping it ahead. */
#include "ray/exact/walk.h"

/* Set in each entry of `subsets`, so that the empty subset differs from the end of the list. */
enum { LISTED = 8 };

static ashlari_time time_of_leaving(const ashlari_line *line, int axis, int32_t cell) {
    return ashlari_time_at(line, axis, cell + (line->step[axis] > 0));
}

/* Finds the earliest of `times` among the moving axes, and returns a bit for each axis that ties
 * for it. */
static uint32_t find_earliest(const ashlari_line *line, const ashlari_time times[3],
                              ashlari_time *out_time) {
    uint32_t tied = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (line->step[axis] == 0) continue;
        const int order = tied ? ashlari_times_compare(line, &times[axis], out_time) : -1;
        if (order < 0) {
            *out_time = times[axis];
            tied = 0;
        }
        if (order <= 0) tied |= 1U << axis;
    }
    return tied;
}

/* Lists the subsets of the `tied` axes whose cells the policy visits, but none that steps an axis
 * in `barred`. */
static uint32_t list_subsets(const ashlari_policy *policy, uint32_t tied, uint32_t barred,
                             bool whole_only) {
    uint32_t list = 0;
    uint32_t shift = 0;
    uint32_t subset = 0;
    for (int turn = 0; subset != tied;) {
        if (whole_only || policy->contact == ASHLAR_CONTACT_INTERIOR) {
            subset = tied;
        } else if (policy->contact == ASHLAR_CONTACT_SUPERCOVER) {
            subset = (subset - tied) & tied;
        } else {
            const uint32_t axis = 1U << ashlari_policy_axis(policy, turn++);
            if (!(tied & axis)) continue;
            subset |= axis;
        }
        if (subset & barred) continue;
        ASHLARI_ASSERT(shift < 32);
        list |= (subset | LISTED) << shift;
        shift += 4;
    }
    return list;
}

/* Moves to the next crossing, or ends the walk. */
static void cross(ashlari_walk *walk, const ashlari_line *line) {
    walk->subsets = 0;
    walk->lane = 0;
    if (!ashlari_within(walk->cell, ASHLAR_CELL_LIMIT)) return;
    ashlari_time time = walk->time;
    const uint32_t tied = find_earliest(line, walk->next, &time);
    if (!tied ||
        ashlari_times_compare(line, &time, &line->end) >= ashlari_end_is_closed(&line->policy))
        return;

    uint32_t out_of_range = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (!(tied >> axis & 1)) continue;
        const int32_t cell = walk->cell[axis] += line->step[axis];
        walk->next[axis] = time_of_leaving(line, axis, cell);
        out_of_range |= (uint32_t)(cell < -ASHLAR_CELL_LIMIT || cell >= ASHLAR_CELL_LIMIT) << axis;
    }
    walk->time = time;
    walk->tied = (uint8_t)tied;
    if (!(tied & (tied - 1))) {
        walk->subsets = out_of_range ? 0 : tied | LISTED;
        return;
    }
    /* An open start excludes the cells that are only touched at t = 0. */
    const bool late =
        !ashlari_start_is_closed(&line->policy) && ashlari_time_sign(line, &time) == 0;
    walk->subsets = list_subsets(&line->policy, tied, out_of_range, late);
}

void ashlari_walk_begin(ashlari_walk *walk, const ashlari_line *line) {
    *walk = (ashlari_walk){.time = ashlari_time_of(line, 0), .subsets = LISTED};
    bool starts_on_a_crossing = false;
    for (int axis = 0; axis < 3; axis++) {
        const int32_t cell = ashlari_floor(line->origin[axis]);
        const bool on_plane = cell == line->origin[axis];
        if (line->step[axis] == 0) {
            walk->cell[axis] = cell - (on_plane && line->policy.plane == ASHLAR_PLANE_LOW);
            if (on_plane && line->policy.plane >= ASHLAR_PLANE_BOTH)
                walk->lanes |= (uint8_t)(1 << axis);
        } else {
            /* The cell that the line was in just before its start. */
            walk->cell[axis] = cell - (on_plane && line->step[axis] > 0);
            walk->next[axis] = time_of_leaving(line, axis, walk->cell[axis]);
            starts_on_a_crossing |= on_plane;
        }
    }
    if (starts_on_a_crossing && !ashlari_start_is_closed(&line->policy)) cross(walk, line);
}

void ashlari_walk_advance(ashlari_walk *walk, const ashlari_line *line) {
    ASHLARI_ASSERT(!ashlari_walk_is_over(walk));
    walk->lane = (uint8_t)ashlari_next_lane(walk->lanes, walk->lane);
    if (walk->lane != 0) return;
    walk->subsets >>= 4;
    if (walk->subsets == 0) cross(walk, line);
}

/* Advances `axis` to the first cell, up to `last`, that the line does not leave before `time`. A
 * rounded estimate narrows the range, and an exact binary search finishes. */
static void catch_up(ashlari_walk *walk, const ashlari_line *line, int axis,
                     const ashlari_time *time, int32_t last) {
    ASHLARI_ASSERT(line->step[axis] != 0);
    const int64_t step = line->step[axis];
    int64_t low = step * walk->cell[axis];
    int64_t high = step * last;
    if (!line->extreme) {
        const double position = line->origin[axis] + line->direction[axis] * time->rounded;
        const double early =
            (double)step * floor(position - (double)step * ASHLARI_RAY_POSITION_SLACK);
        const double late =
            (double)step * floor(position + (double)step * ASHLARI_RAY_POSITION_SLACK);
        low = (int64_t)ashlari_fmin(ashlari_fmax(early, (double)low), (double)high);
        high = (int64_t)ashlari_fmin(ashlari_fmax(late, (double)low), (double)high);
    }
    while (low < high) {
        const int64_t middle = low + (high - low) / 2;
        const ashlari_time leaving = time_of_leaving(line, axis, (int32_t)(step * middle));
        if (ashlari_times_compare(line, &leaving, time) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    walk->cell[axis] = (int32_t)(step * low);
    walk->next[axis] = time_of_leaving(line, axis, walk->cell[axis]);
}

static void jump(ashlari_walk *walk, const ashlari_line *line, const ashlar_box *cells,
                 const ashlari_time *latest) {
    ashlari_time exits[3];
    int32_t last[3];
    for (int axis = 0; axis < 3; axis++) {
        last[axis] = line->step[axis] > 0 ? cells->max[axis] : cells->min[axis];
        exits[axis] = time_of_leaving(line, axis, last[axis]);
    }
    ashlari_time until = *latest;
    (void)find_earliest(line, exits, &until);
    if (ashlari_times_compare(line, latest, &until) < 0) until = *latest;
    for (int axis = 0; axis < 3; axis++) {
        if (line->step[axis] != 0) catch_up(walk, line, axis, &until, last[axis]);
    }
    cross(walk, line);
}

void ashlari_walk_skip(ashlari_walk *walk, const ashlari_line *line, const ashlar_box *cells) {
    ASHLARI_ASSERT(ashlari_walk_is_settled(walk));
    jump(walk, line, cells, &line->end);
}

void ashlari_walk_seek(ashlari_walk *walk, const ashlari_line *line, double t) {
    ASHLARI_ASSERT(t > 0);
    if (ashlari_walk_is_over(walk)) return;
    const ashlar_box everywhere = ashlari_box_cube(-ASHLAR_CELL_LIMIT, ASHLAR_CELL_LIMIT - 1);
    const ashlari_time time = ashlari_time_of(line, ashlari_fmin(t, line->end.plane));
    jump(walk, line, &everywhere, &time);
}

ashlari_time ashlari_walk_exit(const ashlari_walk *walk, const ashlari_line *line) {
    if (ashlari_walk_stepped(walk) != walk->tied) return walk->time;
    ashlari_time exit = line->end;
    (void)find_earliest(line, walk->next, &exit);
    return ashlari_times_compare(line, &exit, &line->end) < 0 ? exit : line->end;
}
