/* The state of one move: where the body is, and what it has met. */
#ifndef ASHLARI_COLLIDE_MOVER_STATE_H
#define ASHLARI_COLLIDE_MOVER_STATE_H

#include "collide/mover/planes.h"

#include <ashlar/mover.h>

/* The corners of the way that a body took after any push, for checking it from outside. */
typedef struct ashlari_move_trace {
    double (*points)[3];
    size_t capacity;
    size_t count; /* May exceed the capacity; the points beyond it are lost. */
} ashlari_move_trace;

typedef struct ashlari_mover_state {
    double offset[3]; /* From the origin, so that many slides far out round as one does. */
    double step;
    uint32_t flags;
    uint32_t contact_count;
    size_t trace_count;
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
    double slop;        /* ASHLARI_SLOP in world units. */
    double half_height; /* From the centre to the feet. */
    double radius;      /* 0 for a box. */
    ashlari_move_trace *trace;

    double origin[3];
    double motion[3];
    /* No limit cuts a slide shorter than this, which bounds their number. */
    double min_slide_length;
    /* These two outlast a failed try. */
    bool query_failed; /* A query refused its arguments. */
    bool provisional;
    ashlari_mover_state state;
} ashlari_mover;

static inline bool ashlari_mover_is_grounded(const ashlari_mover *mover) {
    return mover->state.flags & ASHLAR_MOVED_GROUNDED;
}

void ashlari_mover_position(const ashlari_mover *mover, double out_position[3]);
double ashlari_mover_distance_from(const ashlari_mover *mover, const double offset[3]);
/* The way since `earlier`, dotted with `direction`. */
double ashlari_mover_progress_since(const ashlari_mover *mover, const ashlari_mover_state *earlier,
                                    const double direction[3]);
/* Moves by `fraction` of `motion`, which the caller knows to be free. */
void ashlari_mover_shift(ashlari_mover *mover, const double motion[3], double fraction);
/* Whether a body can stand there without sliding off. */
bool ashlari_mover_is_ground(const ashlari_mover *mover, const ashlar_touch *touch);
void ashlari_mover_add_contact(ashlari_mover *mover, const ashlar_touch *touch);

#endif
