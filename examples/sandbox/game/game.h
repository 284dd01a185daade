/* The game logic. It edits a world and queries snapshots, and does not use the window, the GPU or
 * the disk. */
#ifndef SANDBOX_GAME_GAME_H
#define SANDBOX_GAME_GAME_H

#include "sandbox/game/chunk_source.h"
#include "sandbox/game/creature.h"
#include "sandbox/game/flow.h"
#include "sandbox/game/player.h"
#include "sandbox/game/shots.h"

/* What a save holds besides the world. */
typedef struct game_record {
    uint64_t scene_hash;
    double feet[3];
    double yaw;
    double pitch;
    uint16_t held_material;
    uint16_t held_mode;
    float hours; /* Since the first morning, modulo a day. */
} game_record;

typedef struct game {
    ashlar_world *world;
    ashlar_snapshot *seen; /* The snapshot that the last tick began with. */
    ashlar_search *search;
    game_record record; /* As of the last tick. */
    player player;
    creature creatures[SPECIES_COUNT];
    shots shots;
    double hours;
    flow flow;
    double flow_seconds; /* Since sand and water last moved. */
} game;

/* Call game_close() after a failure too. */
bool game_open(game *g, ashlar_world *world, const chunk_source *source, ashlar_error *error);

/* Restores the player from `record`, after a save has been read into that. */
bool game_resume(game *g, const chunk_source *source, ashlar_error *error);

bool game_tick(game *g, const controls *c, double seconds, ashlar_error *error);

/* Sets the camera, the props and the weather, `seconds` after the last call. */
void game_show(const game *g, const ashlar_snapshot *now, double seconds, view *v);

void game_close(game *g);

#endif
