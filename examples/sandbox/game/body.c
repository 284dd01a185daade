#include "sandbox/game/body.h"

#include <math.h>

/* In cells and seconds. */
static const double GRAVITY = 28, JUMP_SPEED = 8.6, FALL_SPEED = 50, SWIM_SPEED = 3;
static const double STEP_EASING = 6;

static ashlar_shape shape_of(const body *b) {
    if (!b->is_round)
        return (ashlar_shape){.kind = ASHLAR_SHAPE_BOX,
                              .half_extents = {b->radius, b->height / 2, b->radius}};
    return (ashlar_shape){.kind = ASHLAR_SHAPE_CAPSULE,
                          .half_axis = {0, b->height / 2 - b->radius, 0},
                          .radius = b->radius};
}

ashlar_status body_move(body *b, const ashlar_snapshot *now, double x_speed, double z_speed,
                        bool jump, double seconds) {
    if (jump && (b->grounded || b->swimming))
        b->vertical_speed = b->swimming ? JUMP_SPEED * 0.8 : JUMP_SPEED;
    const double vertical_speed =
        fmax(b->vertical_speed - GRAVITY * seconds, b->swimming ? -SWIM_SPEED : -FALL_SPEED);
    const double drag = b->swimming ? 0.6 : 1;
    /* Averaging the old and new speeds makes the jump height independent of the frame rate. */
    const double motion[3] = {x_speed * drag * seconds,
                              (b->vertical_speed + vertical_speed) / 2 * seconds,
                              z_speed * drag * seconds};
    const ashlar_shape shape = shape_of(b);
    const double center[3] = {b->feet[0], b->feet[1] + b->height / 2, b->feet[2]};
    const ashlar_move_options options = {.struct_size = sizeof options,
                                         .step_height = b->step_height,
                                         .snap_distance = b->step_height};
    ashlar_move_result moved = {.struct_size = sizeof moved};
    const ashlar_status status =
        ashlar_snapshot_move(now, &shape, center, motion, &options, &moved);
    if (status != ASHLAR_OK) return status;

    double velocity[3] = {0, vertical_speed, 0};
    ashlar_move_clip_velocity(&moved, ASHLAR_UP_Y, velocity);
    b->vertical_speed = velocity[1];
    for (int axis = 0; axis < 3; axis++) b->feet[axis] = moved.position[axis];
    b->feet[1] -= b->height / 2;
    b->step_lag = fmin(fmax(b->step_lag + moved.step - STEP_EASING * seconds, 0), b->step_height);
    b->grounded = moved.flags & ASHLAR_MOVED_GROUNDED;
    b->liquid_depth = moved.liquid_depth;
    b->swimming = moved.liquid_depth > b->height / 4;
    return ASHLAR_OK;
}

bool body_overlaps_cell(const body *b, const int32_t cell[3]) {
    const double touch = 1e-6;
    return fabs(cell[0] + 0.5 - b->feet[0]) < b->radius + 0.5 - touch &&
           fabs(cell[1] + 0.5 - b->feet[1] - b->height / 2) < b->height / 2 + 0.5 - touch &&
           fabs(cell[2] + 0.5 - b->feet[2]) < b->radius + 0.5 - touch;
}
