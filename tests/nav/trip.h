/* Planning a trip, and carrying it out as a game would. Points and boxes here have Y up, and are
 * turned for a world that has not. */
#ifndef TESTS_NAV_TRIP_H
#define TESTS_NAV_TRIP_H

#include "support/support.h"

enum { ROCK = 1, SLAB, STAIR, PANE, MUD, ROAD, WATER, LADDER, HIGH_SLAB, WOOD };
enum { LAVA = WOOD + 1, FENCE, SEA /* 3/4 high. */, KELP /* It stands in SEA. */ };

typedef struct land {
    ashlar_world *world;
    ashlar_up up;
    double cell_size;
    int32_t shift;          /* In cells, on every axis. */
    ashlar_profile profile; /* As profile 0 has it, in world units. */
    double pace;            /* In cells a tick, of a walk that is carried out. */
} land;

/* Rock everywhere, and the materials above. */
land land_create(ashlar_up up, double cell_size, int32_t shift);
ashlar_box land_cells(const land *scene, const ashlar_box *cells);
void land_point(const land *scene, const double point[3], double out_point[3]);
void land_fill(const land *scene, const ashlar_box *cells, ashlar_material_id material);
/* Its lengths are in cells. */
void land_set_profile(land *scene, ashlar_profile profile);
ashlar_overlay_id land_add_door(const land *scene, const ashlar_box *cells,
                                ashlar_material_id material, uint16_t keys, bool shut);
ashlar_overlay_id land_add_object(const land *scene, const double min[3], const double max[3]);
void land_switch_door(const land *scene, ashlar_overlay_id door, bool shut);

typedef struct trip {
    ashlar_route route;
    bool partial;
    double length;    /* In cells. */
    uint32_t actions; /* A bit for each that it has. */
    uint32_t door_count;
    size_t count;
    double end[3]; /* In cells, with Y up. */
} trip;

/* The path, or NULL, from the world as it is. It validates the navmesh first. Lengths in `options`
 * are in world units. */
ashlar_path *land_plan(const land *scene, const double start[3], const double goal[3],
                       const ashlar_search_options *options, ashlar_route *out_route);

/* Fails the test unless the agent's own body gets from end to end. Doors are shut again after. */
void land_carry_out(const land *scene, const ashlar_path *path);

/* Both of those. */
trip land_travel_as_is(const land *scene, const double start[3], const double goal[3],
                       const ashlar_search_options *options);
/* The same after an update, with ends that are taken as they are. */
trip land_travel(const land *scene, const double start[3], const double goal[3]);

/* Plans a path, fills `cells`, and tells whether the path's check then fails. */
bool land_change_blocks_path(const land *scene, const double start[3], const double goal[3],
                             const ashlar_box *cells, ashlar_material_id material);

/* Runs the statement that follows with a fresh `scene` in each of a few frames. */
#define EACH_LAND(scene)                                                                           \
    for (land scene = land_next(NULL); (scene).world; (scene) = land_next(&(scene)))
land land_next(const land *last);

#endif
