/* A character for the player and the creatures: the mover, plus gravity, jumping and swimming. */
#ifndef SANDBOX_GAME_BODY_H
#define SANDBOX_GAME_BODY_H

#include <ashlar/ashlar.h>

#include <stdbool.h>

typedef struct body {
    double radius;
    double height;
    double step_height;
    bool is_round; /* A capsule, which follows smooth ground more closely than a box. */
    double feet[3];
    double vertical_speed; /* Positive is up. */
    /* Step smoothing: how far below its feet the body is still drawn after a step up. */
    double step_lag;
    double liquid_depth; /* From its feet. */
    bool grounded;
    bool swimming;
} body;

/* Moves for `seconds` at a horizontal velocity. A jump clears one cell. */
ashlar_status body_move(body *b, const ashlar_snapshot *now, double x_speed, double z_speed,
                        bool jump, double seconds);

bool body_overlaps_cell(const body *b, const int32_t cell[3]);

#endif
