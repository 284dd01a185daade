/* The character mover.
 *
 * A move lasts one unit of time, so its motion is also a velocity. It is made in legs: each finds a
 * direction that the contacts on the spot leave open, and follows it to the next contact. Once it
 * is out of what it starts in, only sweeps carry the body, so it cannot cross anything. To try
 * something is to copy the state, do it, and put the copy back if it went wrong. */
#ifndef ASHLARI_COLLIDE_MOVER_MOVER_H
#define ASHLARI_COLLIDE_MOVER_MOVER_H

#include "collide/mover/planes.h"
#include "collide/narrow/tolerances.h"

#include <ashlar/mover.h>

/* The corners of the way that a body took after any push, for checking it from outside. */
typedef struct ashlari_trail {
    double (*points)[3];
    size_t capacity;
    size_t count; /* May exceed the capacity; the points beyond it are lost. */
} ashlari_trail;

typedef struct ashlari_mover_state {
    double offset[3]; /* From the origin, so that many legs far out round as one does. */
    double step;
    uint32_t flags;
    uint32_t contact_count;
    size_t trail_count;
    bool met_solid;
    bool hanging; /* The ground is a steep edge, which holds only while the body makes for it. */
    ashlar_touch ground;
    ashlar_touch contacts[ASHLAR_MAX_MOVE_CONTACTS];
} ashlari_mover_state;

typedef struct ashlari_mover {
    const ashlar_snapshot *snapshot;
    const ashlar_shape *shape;
    ashlar_move_options options; /* With defaults resolved. */
    ashlar_sweep_options sweep;
    int up;
    double cell_size;
    double tolerance;   /* The depth of a touch. */
    double half_height; /* From the centre to the feet. */
    double radius;      /* 0 for a box. */
    ashlari_trail *trail;

    double origin[3];
    double motion[3];
    double least_leg; /* No limit cuts a leg shorter than this, which bounds their number. */
    /* These two outlast a failed try. */
    bool refused; /* A query refused its arguments. */
    bool provisional;
    ashlari_mover_state state;
} ashlari_mover;

/* ashlar_snapshot_move(), which also fills `trail` unless that is NULL. */
ashlar_status ashlari_move(const ashlar_snapshot *snapshot, const ashlar_shape *shape,
                           const double start[3], const double motion[3],
                           const ashlar_move_options *options, ashlari_trail *trail,
                           ashlar_move_result *out_result);

/* The body and its queries: mover_body.c */

static inline bool ashlari_mover_is_grounded(const ashlari_mover *mover) {
    return mover->state.flags & ASHLAR_MOVED_GROUNDED;
}

void ashlari_mover_position(const ashlari_mover *mover, double out_position[3]);
double ashlari_mover_distance_from(const ashlari_mover *mover, const double offset[3]);
/* The way since `earlier`, dotted with `direction`. */
double ashlari_mover_progress_since(const ashlari_mover *mover, const ashlari_mover_state *earlier,
                                    const double direction[3]);
/* Moves by `share` of `motion`, which the caller knows to be free. */
void ashlari_mover_shift(ashlari_mover *mover, const double motion[3], double share);
/* Sweeps without moving. False if the way is clear, and `t` is then 1. */
bool ashlari_mover_cast(ashlari_mover *mover, const double motion[3], ashlar_sweep_hit *out_hit);
/* Moves up, or down, as far as the way is clear. */
bool ashlari_mover_lift(ashlari_mover *mover, double height, ashlar_sweep_hit *out_hit);
/* Whether a body can stand there without sliding off. */
bool ashlari_mover_is_ground(const ashlari_mover *mover, const ashlar_touch *touch);
void ashlari_mover_note_contact(ashlari_mover *mover, const ashlar_touch *touch);
void ashlari_mover_measure_liquid(ashlari_mover *mover, ashlar_move_result *result);

/* Penetrations: mover_recover.c */

/* Frees a body that starts in a solid. A miss if it is free to move, else why not. */
ashlar_outcome ashlari_mover_push_out(ashlari_mover *mover, double out_push[3]);
/* Removes penetrations that are about as deep as a touch, or less. */
void ashlari_mover_settle(ashlari_mover *mover);

/* One leg: mover_leg.c */

typedef struct ashlari_leg {
    double wish[3];
    double time;  /* The most that it may take. */
    double reach; /* The furthest that it may go. */
    bool level;   /* Every contact acts as an upright wall. */

    double velocity[3];
    double time_taken; /* Set when it ends. One that is stopped takes all its time. */
    bool stopped;
    int most_planes; /* That it has had at once. */
    ashlari_planes planes;
    ashlar_touch blockers[ASHLARI_MAX_PLANES]; /* One for each plane. */
} ashlari_leg;

void ashlari_leg_begin(ashlari_leg *leg, const double wish[3], double time, double reach,
                       bool level);
/* Goes as far as it can, which ends the leg; or is blocked on the spot, and returns true. */
bool ashlari_leg_next_blocker(ashlari_mover *mover, ashlari_leg *leg, ashlar_touch *out_blocker);
/* Turns the leg along what blocked it. */
void ashlari_leg_deflect(const ashlari_mover *mover, ashlari_leg *leg, const ashlar_touch *blocker);
/* Those two in turn, until the leg ends. */
void ashlari_leg_run(ashlari_mover *mover, ashlari_leg *leg);

/* The ground: mover_ground.c */

/* By how much a step or a drop may exceed its limit. The planner rounds an object's top up by as
 * much, and every step that it plans from there must be taken. */
double ashlari_mover_height_slack(const ashlari_mover *mover);
/* Finds whether the body stands, and on what. With `may_hang`, a steep edge can hold it. */
bool ashlari_mover_find_ground(ashlari_mover *mover, bool may_hang);
/* Sinks a body that is not standing by up to `depth`, round steep edges. True if it lands. */
bool ashlari_mover_drop(ashlari_mover *mover, double depth, bool may_hang);

/* Tries to take `leg` over `blocker` from ground at height `floor`, and ends it if so:
 * mover_step.c */
bool ashlari_mover_step_up(ashlari_mover *mover, ashlari_leg *leg, const ashlar_touch *blocker,
                           double floor);

/* Makes the whole motion. False if it ran out of legs: mover_travel.c */
bool ashlari_mover_travel(ashlari_mover *mover);

#endif
