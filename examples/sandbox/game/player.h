/* The player: looking, walking, digging and building. */
#ifndef SANDBOX_GAME_PLAYER_H
#define SANDBOX_GAME_PLAYER_H

#include "sandbox/engine/view.h"
#include "sandbox/game/body.h"

typedef struct player {
    body body;
    double yaw;
    double pitch;
    ashlar_material_id held;
    ashlar_ray_hit target; /* What the crosshair is on. */
} player;

player player_make(const double feet[3]);

void player_get_eye(const player *p, double out_eye[3]);

/* Acts on the crosshair's target in `edit`. */
void player_act(player *p, const controls *c, const ashlar_snapshot *now, ashlar_edit *edit);

ashlar_status player_move(player *p, const controls *c, const ashlar_snapshot *now, double seconds);

#endif
