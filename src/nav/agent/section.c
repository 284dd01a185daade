/* A cross-section of the floors through a walker's position, and a walk along it.
 *
 * The walk takes the same steps as that of stance.c, but only walls stop it, and not gaps, ceilings
 * or liquids. So it finds every flight that the other does. Lengths are in units from the walker.
 */
#include "nav/agent/section.h"

enum { MAX_SPANS = 64 };

/* The positions from `first` to `last` have a top at `height` in their footprint. */
typedef struct span {
    int32_t first;
    int32_t last;
    int32_t height;
    bool is_wall; /* It reaches so far down that no walker in a flight passes under it. */
} span;

typedef struct section {
    const ashlari_profile *profile;
    int axis;
    bool has_overflowed;
    int count;
    span spans[MAX_SPANS];
} section;

typedef struct walker {
    int32_t at;
    int32_t height;
} walker;

/* A flight is too steep once it gains more than a step. So its foot is at most one step below the
 * walker, and its head at most two above. */
static int32_t above_any_head(const ashlari_profile *profile) {
    return 2 * profile->step + 1;
}

/* Spans that are alike and overlap are merged, which leaves about one for each height. */
static void add_span(void *user, ashlari_block block) {
    section *cut = user;
    const ashlari_profile *profile = cut->profile;
    if (!(block.roles & ASHLARI_SUPPORTS)) return;
    const span added = {block.extent.low[cut->axis] - profile->half[cut->axis],
                        block.extent.high[cut->axis] + profile->half[cut->axis] - 1,
                        ashlari_min(block.extent.high[ASHLARI_UP], above_any_head(profile)),
                        block.extent.low[ASHLARI_UP] < profile->height - profile->step};
    for (int i = cut->count; i-- > 0;) {
        span *other = &cut->spans[i];
        if (other->height != added.height || other->is_wall != added.is_wall ||
            other->first > added.last || other->last < added.first)
            continue;
        other->first = ashlari_min(other->first, added.first);
        other->last = ashlari_max(other->last, added.last);
        return;
    }
    if (cut->count == MAX_SPANS) {
        cut->has_overflowed = true;
    } else {
        cut->spans[cut->count++] = added;
    }
}

/* How far the walker goes before its floor may end, or it meets a higher one. At least 1. */
static int32_t distance_to_change(const section *cut, walker from, int direction) {
    ASHLARI_ASSERT(direction == 1 || direction == -1);
    int32_t to_end = 1;
    int32_t to_higher = INT32_MAX;
    for (const span *floor = cut->spans; floor < cut->spans + cut->count; floor++) {
        const int32_t enters = direction > 0 ? floor->first - from.at : from.at - floor->last;
        const int32_t leaves = enters + floor->last - floor->first + 1;
        if (floor->height == from.height && enters <= 0) to_end = ashlari_max(to_end, leaves);
        if (floor->height > from.height && enters > 0) to_higher = ashlari_min(to_higher, enters);
    }
    return ashlari_min(to_end, to_higher);
}

/* Puts the walker on the highest floor within a step. False if there is none, or it is in a wall.
 */
static bool settle(const section *cut, walker *on) {
    const int32_t step = cut->profile->step;
    int32_t highest_floor = INT32_MIN;
    for (const span *floor = cut->spans; floor < cut->spans + cut->count; floor++) {
        if (on->at < floor->first || on->at > floor->last) continue;
        if (floor->height <= on->height + step) {
            highest_floor = ashlari_max(highest_floor, floor->height);
        } else if (floor->is_wall) {
            return false;
        }
    }
    if (highest_floor < on->height - step) return false;
    on->height = highest_floor;
    return true;
}

/* Walks on to another height, and gives the rise. 0 if it is stopped, or would pass `last`. */
static int32_t cross_riser(const section *cut, walker *on, int direction, int32_t last) {
    const int32_t height = on->height;
    while (on->height == height) {
        on->at += direction * distance_to_change(cut, *on, direction);
        if ((last - on->at) * direction < 0 || !settle(cut, on)) return 0;
    }
    return on->height - height;
}

static bool rises_too_steeply(const section *cut, int direction) {
    const int32_t run = direction * cut->profile->slope_run;
    walker foot = {0, 0};
    for (int32_t edge = 0; cross_riser(cut, &foot, -direction, -run) < 0; edge = foot.height) {
        walker head = {0, 0};
        while (cross_riser(cut, &head, direction, foot.at + run) > 0) {
            if (head.height - foot.height <= cut->profile->step) continue;
            if (ashlari_flight_steepness(cut->profile, head.height - edge,
                                         (head.at - foot.at) * direction - 1) > 0.5)
                return true;
            break;
        }
    }
    return false;
}

bool ashlari_may_be_too_steep(ashlari_block_cache *cache, const int64_t at[3], int axis) {
    ASHLARI_ASSERT(axis == 0 || axis == 1);
    ASHLARI_ASSERT(cache->profile->slope_run > 0);
    const ashlari_profile *profile = cache->profile;
    ashlari_extent strip;
    for (int i = 0; i < 2; i++) {
        const int32_t reach = profile->half[i] + (i == axis ? profile->slope_run : 0);
        strip.low[i] = -reach;
        strip.high[i] = reach + 1;
    }
    strip.low[ASHLARI_UP] = -profile->step - 1;
    strip.high[ASHLARI_UP] = above_any_head(profile);
    section cut;
    cut.profile = profile;
    cut.axis = axis;
    cut.has_overflowed = false;
    cut.count = 0;
    ashlari_block_cache_visit(cache, at, &strip, add_span, &cut);
    return cut.has_overflowed || rises_too_steeply(&cut, 1) || rises_too_steeply(&cut, -1);
}
