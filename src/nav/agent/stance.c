/* The rules of movement, each as a few box queries around one position. */
#include "nav/agent/stance.h"

#include "nav/agent/actions.h"
#include "nav/agent/ladder.h"
#include "nav/agent/section.h"

#define NO_TOP INT32_MIN

/* What the agent's box covers from anywhere within a stance at the origin. */
static ashlari_extent body_of(const ashlari_profile *profile) {
    ashlari_extent body;
    for (int axis = 0; axis < 3; axis++) {
        const bool stands = profile->walks && axis == ASHLARI_UP;
        body.low[axis] = stands ? 0 : -profile->half[axis];
        body.high[axis] = stands ? profile->height : profile->half[axis] + 1;
    }
    return body;
}

static void add_roles(void *roles, ashlari_block block) {
    *(uint32_t *)roles |= block.roles;
}

static bool is_clear(ashlari_block_cache *cache, const int64_t at[3], const ashlari_extent *box) {
    uint32_t roles = 0;
    ashlari_block_cache_visit(cache, at, box, add_roles, &roles);
    return !(roles & ASHLARI_BLOCKS);
}

static bool spans_origin(const ashlari_extent *box, int axis) {
    return box->low[axis] <= 0 && box->high[axis] > 0;
}

/* A summary of the blocks in and under the agent's box. */
typedef struct footing {
    const ashlari_profile *profile;
    int64_t height;
    bool walks;
    bool is_blocked;
    bool is_supported;
    int32_t ground; /* The highest top under a walker's centre; 0 in any block for other agents. */
    bool is_wet;
    bool is_dry;
} footing;

static void add_to_footing(void *user, ashlari_block block) {
    footing *found = user;
    const ashlari_extent *box = &block.extent;
    const int32_t top = found->walks ? box->high[ASHLARI_UP] : 0;
    found->is_blocked |= block.roles & ASHLARI_BLOCKS && (!found->walks || top > 0);
    if (!(block.roles & ASHLARI_SUPPORTS)) return;
    found->is_supported |= top == 0;
    if (!spans_origin(box, 0) || !spans_origin(box, 1) || top < found->ground ||
        !(found->walks ? ashlari_block_is_underfoot(found->profile, &block, found->height, -top)
                       : spans_origin(box, ASHLARI_UP)))
        return;
    if (top > found->ground) found->is_wet = found->is_dry = false;
    found->ground = top;
    *(block.roles & ASHLARI_WET ? &found->is_wet : &found->is_dry) = true;
}

/* Tests a stance by every rule but the slope limit, which is itself measured on such stances. With
 * `may_overhang`, a walker's centre need not be over ground. */
static bool has_footing(ashlari_block_cache *cache, ashlari_stance *stance, bool may_overhang) {
    const ashlari_profile *profile = cache->profile;
    ashlari_extent box = body_of(profile);
    if (profile->walks) box.low[ASHLARI_UP] = -profile->max_sag - 1;
    footing found = {profile, stance->at[ASHLARI_UP], .walks = profile->walks, .ground = NO_TOP};
    ashlari_block_cache_visit(cache, stance->at, &box, add_to_footing, &found);
    stance->is_wet = found.is_wet;
    stance->is_dry = found.is_dry || !found.is_wet;
    return !found.is_blocked &&
           (!profile->walks || (found.is_supported && (may_overhang || found.ground != NO_TOP)));
}

typedef struct floor_search {
    const ashlari_profile *profile;
    int64_t height;
    bool lifts; /* It starts on the surface, and looks for the slope that the box rests on. */
    int32_t highest;
} floor_search;

static void try_floor(void *user, ashlari_block block) {
    floor_search *search = user;
    const int32_t top = block.extent.high[ASHLARI_UP];
    const bool is_in_reach =
        search->lifts ? block.roles & ASHLARI_SLOPE && top <= search->profile->max_sag
                      : ashlari_can_step(search->profile, search->height, search->height + top);
    if (block.roles & ASHLARI_SUPPORTS && is_in_reach)
        search->highest = ashlari_max(search->highest, top);
}

static bool move_to_floor(ashlari_block_cache *cache, ashlari_stance *stance, bool lifts) {
    const ashlari_profile *profile = cache->profile;
    if (!profile->walks) return true;
    ashlari_extent box = body_of(profile);
    box.low[ASHLARI_UP] = lifts ? -1 : -profile->slope_step - 1;
    box.high[ASHLARI_UP] = lifts ? profile->max_sag : profile->slope_step;
    floor_search search = {profile, stance->at[ASHLARI_UP], lifts, NO_TOP};
    ashlari_block_cache_visit(cache, stance->at, &box, try_floor, &search);
    if (search.highest == NO_TOP) return false;
    stance->at[ASHLARI_UP] += search.highest;
    return true;
}

/* Moves one unit, ignoring the slope limit. Between two floors, there must be headroom above the
 * lower to rise to the higher. */
static bool step_at_any_slope(ashlari_block_cache *cache, const ashlari_stance *from, int axis,
                              int direction, bool may_overhang, ashlari_stance *out_to) {
    ASHLARI_ASSERT(direction == 1 || direction == -1);
    ASHLARI_ASSERT(axis >= 0 && axis < (cache->profile->walks ? 2 : 3));
    *out_to = *from;
    out_to->at[axis] += direction;
    if (!move_to_floor(cache, out_to, false) || !has_footing(cache, out_to, may_overhang))
        return false;
    const int32_t rise = (int32_t)(out_to->at[ASHLARI_UP] - from->at[ASHLARI_UP]);
    if (rise == 0 || !cache->profile->walks) return true;
    ashlari_extent body = body_of(cache->profile);
    body.high[ASHLARI_UP] += ashlari_max(rise, -rise);
    return is_clear(cache, (rise > 0 ? from : out_to)->at, &body);
}

typedef struct line_search {
    const ashlari_profile *profile;
    int32_t *range;
} line_search;

static void clip_to_block(void *user, ashlari_block block) {
    const line_search *search = user;
    for (int axis = 0; axis < 3; axis++) {
        int32_t *range = &search->range[axis];
        if (*range == 0) continue;
        const int32_t half = search->profile->half[axis];
        const int32_t low = block.extent.low[axis];
        const int32_t high = block.extent.high[axis];
        const int32_t lines[4] = {low - half, low, high, high + half};
        if (*range > 0) {
            for (int i = 0; i < 4; i++) {
                if (lines[i] > 0 && lines[i] <= *range) *range = lines[i] - 1;
            }
        } else {
            for (int i = 0; i < 4; i++) {
                if (lines[i] <= 0 && lines[i] > *range) *range = lines[i];
            }
        }
    }
}

/* Clips `range` to the lines of the blocks that are within a margin of the body as it moves. */
static void clip_to_blocks(ashlari_block_cache *cache, const int64_t at[3], int32_t range[3],
                           int32_t horizontal_margin, int32_t vertical_margin) {
    const ashlari_profile *profile = cache->profile;
    ashlari_extent box = body_of(profile);
    for (int axis = 0; axis < 3; axis++) {
        const int32_t margin = axis == ASHLARI_UP ? vertical_margin : horizontal_margin;
        box.low[axis] += ashlari_min(range[axis], 0) - margin;
        box.high[axis] += ashlari_max(range[axis], 0) + margin;
    }
    if (profile->walks) box.low[ASHLARI_UP] -= profile->max_sag + 1;
    ashlari_block_cache_visit(cache, at, &box, clip_to_block, &(line_search){profile, range});
}

void ashlari_clip_to_bin(ashlari_block_cache *cache, const int64_t at[3], int32_t range[3]) {
    /* Whether a tread is too steep depends on the stances up to a run and a step or two away. */
    const int32_t run =
        ashlari_is_on_slope(cache->profile, at[ASHLARI_UP]) ? 0 : cache->profile->slope_run;
    clip_to_blocks(cache, at, range, run, run ? 2 * cache->profile->step : 0);
}

/* Walks on to the first stance at another height, and returns the rise. Returns 0 if the way is
 * barred, or the walker would pass the coordinate `last`. */
static int64_t cross_riser(ashlari_block_cache *cache, ashlari_stance *walker, int axis,
                           int direction, int64_t last, bool may_overhang) {
    while ((last - walker->at[axis]) * direction > 0) {
        int32_t range[3] = {0};
        range[axis] = (int32_t)(last - walker->at[axis]) - direction;
        clip_to_blocks(cache, walker->at, range, 0, 0);
        walker->at[axis] += range[axis];
        const ashlari_stance before = *walker;
        if (!step_at_any_slope(cache, &before, axis, direction, may_overhang, walker)) break;
        if (walker->at[ASHLARI_UP] != before.at[ASHLARI_UP])
            return walker->at[ASHLARI_UP] - before.at[ASHLARI_UP];
    }
    return 0;
}

/* The steepness of the flight whose first riser leads from `foot` up to the height `edge`, or 0 if
 * there is none. It passes over `tread`. A smooth surface ends a flight. */
static double measure_flight(ashlari_block_cache *cache, const ashlari_stance *foot, int64_t edge,
                             const ashlari_stance *tread, int axis, int direction) {
    const ashlari_profile *profile = cache->profile;
    const int64_t last = foot->at[axis] + (int64_t)direction * profile->slope_run;
    ashlari_stance head = *tread;
    while (head.at[ASHLARI_UP] - foot->at[ASHLARI_UP] <= profile->step) {
        if (cross_riser(cache, &head, axis, direction, last, true) <= 0 ||
            ashlari_is_on_slope(profile, head.at[ASHLARI_UP]))
            return 0;
    }
    return ashlari_flight_steepness(profile, head.at[ASHLARI_UP] - edge,
                                    (head.at[axis] - foot->at[axis]) * direction - 1);
}

/* The greatest steepness of the flights that rise in `direction` and have `tread` between their
 * first riser and their last. nav/build/slopes.c states the rule. */
static double steepness_at(ashlari_block_cache *cache, const ashlari_stance *tread, int axis,
                           int direction) {
    const ashlari_profile *profile = cache->profile;
    const int64_t first = tread->at[axis] - (int64_t)direction * profile->slope_run;
    double most = 0;
    for (ashlari_stance foot = *tread;
         most <= 1 && !ashlari_is_on_slope(profile, foot.at[ASHLARI_UP]);) {
        const int64_t edge = foot.at[ASHLARI_UP];
        if (cross_riser(cache, &foot, axis, -direction, first, false) >= 0 ||
            tread->at[ASHLARI_UP] - foot.at[ASHLARI_UP] > profile->step)
            break;
        most = ashlari_fmax(most, measure_flight(cache, &foot, edge, tread, axis, direction));
    }
    return most;
}

static bool is_too_steep(ashlari_block_cache *cache, const ashlari_stance *stance) {
    if (!cache->profile->slope_run || ashlari_is_on_slope(cache->profile, stance->at[ASHLARI_UP]) ||
        !(ashlari_may_be_too_steep(cache, stance->at, 0) ||
          ashlari_may_be_too_steep(cache, stance->at, 1)))
        return false;
    double sum = 0;
    for (int axis = 0; axis < 2 && sum <= 1; axis++)
        sum += ashlari_fmax(steepness_at(cache, stance, axis, -1),
                            steepness_at(cache, stance, axis, 1));
    return sum > 1;
}

bool ashlari_stance_is_valid(ashlari_block_cache *cache, ashlari_stance *stance) {
    return has_footing(cache, stance, false) && !is_too_steep(cache, stance);
}

bool ashlari_stance_settle(ashlari_block_cache *cache, ashlari_stance *stance) {
    return move_to_floor(cache, stance, false) && ashlari_stance_is_valid(cache, stance);
}

bool ashlari_stance_lift(ashlari_block_cache *cache, ashlari_stance *stance) {
    return cache->profile->walks && cache->profile->column && move_to_floor(cache, stance, true) &&
           ashlari_stance_is_valid(cache, stance);
}

bool ashlari_stance_step(ashlari_block_cache *cache, const ashlari_stance *from, int axis,
                         int direction, ashlari_stance *out_to) {
    return step_at_any_slope(cache, from, axis, direction, false, out_to) &&
           !is_too_steep(cache, out_to);
}

static void add_to_ladder(void *ladder, ashlari_block block) {
    ashlari_ladder_add(ladder, &block);
}

static bool has_ladder(ashlari_block_cache *cache, const ashlari_stance *bottom, int axis,
                       int32_t centre, int32_t depth) {
    ASHLARI_ASSERT(depth > 0);
    ashlari_extent box = body_of(cache->profile);
    box.low[axis]--;
    box.high[axis]++;
    box.high[ASHLARI_UP] = ashlari_max(depth, ASHLARI_UNITS) + 1;
    ashlari_ladder ladder = ashlari_ladder_make(cache->profile, axis, centre, 0, 0);
    while (ashlari_ladder_needs_pass(&ladder))
        ashlari_block_cache_visit(cache, bottom->at, &box, add_to_ladder, &ladder);
    return ashlari_ladder_reaches(&ladder, depth);
}

bool ashlari_stance_crosses_ledge(ashlari_block_cache *cache, const ashlari_stance *from,
                                  const ashlari_stance *to, int axis, ashlar_action action) {
    ASHLARI_ASSERT(cache->profile->walks);
    ASHLARI_ASSERT(axis == 0 || axis == 1);
    const int64_t rise = to->at[ASHLARI_UP] - from->at[ASHLARI_UP];
    if (!ashlari_action_can_rise(cache->profile, action, rise)) return false;
    const ashlari_stance *top = rise > 0 ? to : from;
    const ashlari_stance *bottom = rise > 0 ? from : to;
    if (ashlari_is_on_slope(cache->profile, top->at[ASHLARI_UP])) return false;
    const int32_t out = (int32_t)(bottom->at[axis] - top->at[axis]);
    const int32_t depth = (int32_t)(top->at[ASHLARI_UP] - bottom->at[ASHLARI_UP]);
    ashlari_stance past_brink = *top;
    past_brink.at[axis] += out > 0 ? 1 : -1;
    ashlari_extent across = body_of(cache->profile);
    across.low[axis] += ashlari_min(out, 0);
    across.high[axis] += ashlari_max(out, 0);
    ashlari_extent shaft = body_of(cache->profile);
    shaft.high[ASHLARI_UP] += depth;
    /* The walker climbs on the side of the bottom stance that faces the ledge. */
    return !ashlari_stance_is_valid(cache, &past_brink) && is_clear(cache, top->at, &across) &&
           is_clear(cache, bottom->at, &shaft) &&
           (action != ASHLAR_ACTION_CLIMB || has_ladder(cache, bottom, axis, out < 0, depth));
}
