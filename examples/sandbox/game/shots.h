/* Balls that the player shoots. They bounce off what is drawn, blocks and smooth ground alike. */
#ifndef SANDBOX_GAME_SHOTS_H
#define SANDBOX_GAME_SHOTS_H

#include "sandbox/engine/view.h"

#include <ashlar/ashlar.h>

enum { MAX_SHOTS = 16 };

#define SHOT_RADIUS 0.12

typedef struct shot {
    double position[3];
    double velocity[3];
} shot;

/* All zeros is none. A new shot takes the place of the oldest. */
typedef struct shots {
    shot items[MAX_SHOTS];
    size_t fired;
} shots;

void shots_fire(shots *s, const double from[3], const double direction[3]);

ashlar_status shots_move(shots *s, const ashlar_snapshot *now, double seconds);

void shots_show(const shots *s, view *v);

#endif
