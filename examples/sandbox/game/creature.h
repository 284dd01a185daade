/* Creatures that follow the player, and plan again when an edit breaks their path. */
#ifndef SANDBOX_GAME_CREATURE_H
#define SANDBOX_GAME_CREATURE_H

#include "sandbox/engine/view.h"
#include "sandbox/game/body.h"

/* These are their navigation profiles too. */
enum { FOX, OX, SPECIES_COUNT };

typedef struct creature {
    uint32_t species;
    body body;
    double yaw;
    bool present; /* False while there is no place for it near the player. */
    ashlar_path *path;
    uint32_t next; /* The waypoint that it heads for. */
    double plan_age;
    unsigned broken_paths;
} creature;

/* Defines the profile of `species` as well. */
creature creature_make(uint32_t species, ashlar_edit *edit);

/* Opens doors in `edit`. */
ashlar_status creature_tick(creature *c, const ashlar_snapshot *now, ashlar_search *search,
                            const double goal[3], double seconds, ashlar_edit *edit);

/* Adds its figure, and dots along its path. */
void creature_show(const creature *c, view *v);

#endif
