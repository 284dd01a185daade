/* The state of one move: where the body is, and what it has met. */
#ifndef ASHLARI_COLLIDE_MOVER_STATE_H
#define ASHLARI_COLLIDE_MOVER_STATE_H

#include "collide/mover/planes.h"
#include "collide/query/cast.h"

#include <ashlar/mover.h>
#include <stddef.h>
#include <string.h>

/* For checking a move from outside. */
typedef struct ashlari_move_trace {
    /* The corners of the way that the body took after any push. */
    double (*points)[3];
    size_t capacity;
    size_t count;            /* May exceed the capacity; the points beyond it are lost. */
    size_t cast_count;       /* The sweeps of the body that no fast path answered. */
    bool takes_no_fast_path; /* Set by the caller, to compare the results. */
} ashlari_move_trace;

typedef struct ashlari_mover_state {
    double offset[3]; /* From the origin, so that many slides far out round as one does. */
    double step;
    uint32_t flags;
    uint32_t contact_count;
    size_t trace_count;
    bool met_solid;
    ashlar_touch ground; /* Valid only if it is grounded. */
    ashlar_touch contacts[ASHLAR_MAX_MOVE_CONTACTS];
} ashlari_mover_state;

/* The last sweep down that hit something. A move often asks again from the same spot. */
typedef struct ashlari_landing_memo {
    bool is_set;
    double offset[3];
    double gap; /* From there down to the hit. */
    ashlar_touch touch;
} ashlari_landing_memo;

typedef struct ashlari_mover {
    ashlari_shape_query *query;  /* The body, and what it collides with. */
    ashlar_move_options options; /* With defaults resolved. */
    int up;
    double cell_size;
    double slop;         /* ASHLARI_SLOP in world units. */
    double half_size[3]; /* Of the body's AABB. */
    double radius;       /* 0 for a box. */
    double max_gradient; /* The slope limit, as rise over run. */
    ashlari_move_trace *trace;
    struct ashlari_near *near; /* See near.h. */

    double origin[3];
    double motion[3];
    double rounding; /* A gap or a penetration this small is only the rounding of a position. */
    /* No limit cuts a slide shorter than this, which bounds their number. */
    double min_slide_length;
    /* These three outlast a failed try. */
    bool query_failed; /* A query refused its arguments. */
    bool provisional;
    ashlari_landing_memo landing;
    ashlari_mover_state state;
} ashlari_mover;

/* The contacts are most of a state, and there are seldom any. */
static inline void ashlari_mover_state_copy(ashlari_mover_state *to,
                                            const ashlari_mover_state *from) {
    memcpy(to, from, offsetof(ashlari_mover_state, contacts));
    for (uint32_t i = 0; i < from->contact_count; i++) to->contacts[i] = from->contacts[i];
}

static inline void ashlari_mover_save(const ashlari_mover *mover, ashlari_mover_state *out_saved) {
    ashlari_mover_state_copy(out_saved, &mover->state);
}

static inline void ashlari_mover_restore(ashlari_mover *mover, const ashlari_mover_state *saved) {
    ashlari_mover_state_copy(&mover->state, saved);
}

static inline bool ashlari_mover_is_grounded(const ashlari_mover *mover) {
    return mover->state.flags & ASHLAR_MOVED_GROUNDED;
}

/* Whether a contact is with sloping terrain, and not with a box, whose top is horizontal. */
static inline bool ashlari_touch_is_terrain(const ashlar_touch *touch) {
    return touch->box == ASHLAR_TOUCH_TRIANGLE;
}

/* Whether a contact's normal is within the slope limit. See slope.h for the rest of the rule. */
static inline bool ashlari_mover_is_walkable(const ashlari_mover *mover,
                                             const ashlar_touch *touch) {
    return touch->material != ASHLAR_UNKNOWN && touch->normal[mover->up] > 0 &&
           touch->normal[mover->up] >= mover->options.slope_cosine - ASHLARI_SLOPE_SLACK;
}

/* By how much a step or a drop may exceed its limit. The planner rounds an object's top up by as
 * much, and every step that it plans from there must be taken. */
static inline double ashlari_mover_height_slack(const ashlari_mover *mover) {
    return mover->slop + mover->cell_size / ASHLARI_SLACK_PARTS;
}

static inline void ashlari_mover_position(const ashlari_mover *mover, double out_position[3]) {
    for (int axis = 0; axis < 3; axis++)
        out_position[axis] = mover->origin[axis] + mover->state.offset[axis];
}

static inline double ashlari_mover_feet(const ashlari_mover *mover) {
    const int up = mover->up;
    return mover->origin[up] + mover->state.offset[up] - mover->half_size[up];
}

double ashlari_mover_distance_from(const ashlari_mover *mover, const double offset[3]);
/* The way since `earlier`, dotted with `direction`. */
double ashlari_mover_progress_since(const ashlari_mover *mover, const ashlari_mover_state *earlier,
                                    const double direction[3]);
/* Moves by `fraction` of `motion`, which the caller knows to be free. */
static inline void ashlari_mover_shift(ashlari_mover *mover, const double motion[3],
                                       double fraction) {
    ASHLARI_ASSERT(fraction >= 0 && fraction <= 1);
    if (fraction == 0) return;
    ashlari_mover_state *state = &mover->state;
    for (int axis = 0; axis < 3; axis++) state->offset[axis] += fraction * motion[axis];
    if (mover->trace && state->trace_count < mover->trace->capacity)
        ashlari_mover_position(mover, mover->trace->points[state->trace_count]);
    state->trace_count++;
}

void ashlari_mover_add_contact(ashlari_mover *mover, const ashlar_touch *touch);

#endif
