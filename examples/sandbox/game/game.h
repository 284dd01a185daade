/* The rules of the game. It edits a world and asks snapshots, and knows no window, GPU or disk. */
#ifndef SANDBOX_GAME_GAME_H
#define SANDBOX_GAME_GAME_H

#include "sandbox/game/creature.h"
#include "sandbox/game/land.h"
#include "sandbox/game/player.h"

/* What a save holds besides the world. */
typedef struct game_record {
    uint64_t land_hash;
    double feet[3];
    double yaw;
    double pitch;
    uint64_t held;
} game_record;

typedef struct game {
    ashlar_world *world;
    ashlar_snapshot *seen; /* What the last tick began with. */
    ashlar_search *search;
    game_record record; /* As of the last tick. */
    player player;
    creature creatures[SPECIES_COUNT];
} game;

/* Call game_close() after a failure too. */
bool game_open(game *g, ashlar_world *world, const land *l, ashlar_error *error);

/* Goes on from the record, after a save has been read into it. */
bool game_resume(game *g, const land *l, ashlar_error *error);

bool game_tick(game *g, const controls *c, double seconds, ashlar_error *error);

/* Sets the camera and the props. */
void game_show(const game *g, const ashlar_snapshot *now, view *v);

void game_close(game *g);

#endif
