#include "sandbox/game/body.h"

#include <math.h>

/* In cells and seconds. */
static const double GRAVITY = 28, JUMP_SPEED = 8.6, FALL_SPEED = 50, SWIM_SPEED = 3;
static const double STEP_EASING = 6;

ashlar_status body_move(body *b, const ashlar_snapshot *now, double x_speed, double z_speed,
                        bool jump, double seconds) {
    if (jump && (b->grounded || b->swimming)) b->rise = b->swimming ? JUMP_SPEED * 0.8 : JUMP_SPEED;
    const double rise = fmax(b->rise - GRAVITY * seconds, b->swimming ? -SWIM_SPEED : -FALL_SPEED);
    const double drag = b->swimming ? 0.6 : 1;
    /* The mean of the two speeds makes a jump as high at any frame rate. */
    const double motion[3] = {x_speed * drag * seconds, (b->rise + rise) / 2 * seconds,
                              z_speed * drag * seconds};
    const ashlar_shape shape = {.kind = ASHLAR_SHAPE_BOX,
                                .half_extents = {b->radius, b->height / 2, b->radius}};
    const double center[3] = {b->feet[0], b->feet[1] + b->height / 2, b->feet[2]};
    const ashlar_move_options options = {.struct_size = sizeof options,
                                         .step_height = b->step_height,
                                         .snap_distance = b->step_height};
    ashlar_move_result moved = {.struct_size = sizeof moved};
    const ashlar_status status =
        ashlar_snapshot_move(now, &shape, center, motion, &options, &moved);
    if (status != ASHLAR_OK) return status;

    double velocity[3] = {0, rise, 0};
    ashlar_move_clip_velocity(&moved, ASHLAR_UP_Y, velocity);
    b->rise = velocity[1];
    for (int axis = 0; axis < 3; axis++) b->feet[axis] = moved.position[axis];
    b->feet[1] -= b->height / 2;
    b->dip = fmin(fmax(b->dip + moved.step - STEP_EASING * seconds, 0), b->step_height);
    b->grounded = moved.flags & ASHLAR_MOVED_GROUNDED;
    b->swimming = moved.liquid_depth > b->height / 4;
    return ASHLAR_OK;
}

bool body_overlaps_cell(const body *b, const int32_t cell[3]) {
    const double touch = 1e-6;
    return fabs(cell[0] + 0.5 - b->feet[0]) < b->radius + 0.5 - touch &&
           fabs(cell[1] + 0.5 - b->feet[1] - b->height / 2) < b->height / 2 + 0.5 - touch &&
           fabs(cell[2] + 0.5 - b->feet[2]) < b->radius + 0.5 - touch;
}
