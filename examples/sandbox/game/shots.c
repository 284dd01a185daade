#include "sandbox/game/shots.h"

/* In cells and seconds. */
static const double SPEED = 30, GRAVITY = 20;
/* The shares of its speed that a bounce keeps: across the surface, and along it. */
static const double RESTITUTION = 0.4, GRIP = 0.6;

void shots_fire(shots *s, const double from[3], const double direction[3]) {
    shot *fired = &s->items[s->fired++ % MAX_SHOTS];
    for (int axis = 0; axis < 3; axis++) {
        fired->position[axis] = from[axis];
        fired->velocity[axis] = SPEED * direction[axis];
    }
}

/* A sweep cannot tunnel, however fast the ball is. */
static ashlar_status move(shot *s, const ashlar_snapshot *now, double seconds) {
    const ashlar_shape ball = {.kind = ASHLAR_SHAPE_SPHERE, .radius = SHOT_RADIUS};
    double *v = s->velocity;
    v[1] -= GRAVITY * seconds;
    const double motion[3] = {v[0] * seconds, v[1] * seconds, v[2] * seconds};
    ashlar_sweep_hit hit;
    const ashlar_status status = ashlar_snapshot_sweep(now, &ball, s->position, motion, NULL, &hit);
    if (status != ASHLAR_OK) return status;
    const double *normal = hit.touch.normal;
    const double approach = v[0] * normal[0] + v[1] * normal[1] + v[2] * normal[2];
    for (int axis = 0; axis < 3; axis++) {
        s->position[axis] += hit.t * motion[axis];
        /* Something was built on it, and the hit says how to get out. */
        if (hit.outcome == ASHLAR_OUTCOME_OVERLAP)
            s->position[axis] -= hit.touch.distance * normal[axis];
        if (hit.outcome != ASHLAR_OUTCOME_MISS)
            v[axis] = GRIP * v[axis] - (GRIP + RESTITUTION) * approach * normal[axis];
    }
    return ASHLAR_OK;
}

ashlar_status shots_move(shots *s, const ashlar_snapshot *now, double seconds) {
    ashlar_status status = ASHLAR_OK;
    for (size_t i = 0; i < s->fired && i < MAX_SHOTS && status == ASHLAR_OK; i++)
        status = move(&s->items[i], now, seconds);
    return status;
}

void shots_show(const shots *s, view *v) {
    const float half = (float)SHOT_RADIUS;
    for (size_t i = 0; i < s->fired && i < MAX_SHOTS; i++) {
        const double *at = s->items[i].position;
        view_add_prop(v, &(prop){.center = {at[0], at[1], at[2]},
                                 .half_extents = {half, half, half},
                                 .color = {1, 0.25F, 0.2F, 1}});
    }
}
