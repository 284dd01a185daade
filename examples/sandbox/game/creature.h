/* Creatures that follow the player, and plan again when an edit breaks their path. */
#ifndef SANDBOX_GAME_CREATURE_H
#define SANDBOX_GAME_CREATURE_H

#include "sandbox/engine/view.h"
#include "sandbox/game/body.h"

/* A species is also the index of its navigation profile. */
enum { FOX, OX, SPECIES_COUNT };

typedef struct creature {
    uint32_t species;
    body body;
    double yaw;
    bool present; /* False while there is no navmesh for it near the player. */
    ashlar_path *path;
    uint32_t next; /* The waypoint that it heads for. */
    double plan_age;
    unsigned broken_paths;
    unsigned respawns; /* Its first appearance counts too. */
} creature;

/* Creates a creature, and defines the navigation profile of `species` in `edit`. */
creature creature_make(uint32_t species, bool is_round, ashlar_edit *edit);

/* Plans a path to `goal` and follows it for one tick. Doors on the way are opened in `edit`. */
ashlar_status creature_tick(creature *c, const ashlar_snapshot *now, ashlar_search *search,
                            const double goal[3], double seconds, ashlar_edit *edit);

/* Adds the creature's model to the view, and dots along its path. */
void creature_show(const creature *c, view *v);

#endif
