/* The player: looking, walking, digging and building. */
#ifndef SANDBOX_GAME_PLAYER_H
#define SANDBOX_GAME_PLAYER_H

#include "sandbox/engine/view.h"
#include "sandbox/game/body.h"
#include "sandbox/game/tools.h"

typedef struct player {
    body body;
    double yaw;
    double pitch;
    bool sculpts; /* In the smooth world. */
    int slot;
    const tool *held;      /* What is in that slot. */
    ashlar_ray_hit target; /* What the crosshair is on. */
} player;

player player_make(const double feet[3], bool sculpts);

void player_choose(player *p, int slot);

void player_get_eye(const player *p, double out_eye[3]);

/* Acts on the crosshair's target in `edit`. */
void player_act(player *p, const controls *c, const ashlar_snapshot *now, double seconds,
                ashlar_edit *edit);

ashlar_status player_move(player *p, const controls *c, const ashlar_snapshot *now, double seconds);

#endif
