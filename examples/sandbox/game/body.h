/* Gravity, jumping and swimming around the mover, for the player and the creatures alike. */
#ifndef SANDBOX_GAME_BODY_H
#define SANDBOX_GAME_BODY_H

#include <ashlar/ashlar.h>

#include <stdbool.h>

typedef struct body {
    double radius; /* Half the width of its box. */
    double height;
    double step_height;
    double feet[3];
    double rise; /* Its upward speed. */
    double dip;  /* How far what is drawn still lags under the feet after a step. */
    bool grounded;
    bool swimming;
} body;

/* Moves for `seconds` at a level velocity. A jump clears one cell. */
ashlar_status body_move(body *b, const ashlar_snapshot *now, double x_speed, double z_speed,
                        bool jump, double seconds);

bool body_overlaps_cell(const body *b, const int32_t cell[3]);

#endif
