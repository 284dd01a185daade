/** @file
 *  Searching for paths, and checking them later.
 *
 *  A search object is reusable scratch memory, for one thread at a time. Positions and lengths are
 *  as in navigation.h. */
#ifndef ASHLAR_PATH_H
#define ASHLAR_PATH_H

#include "navigation.h"
#include "overlay.h"

/** The state and the scratch memory of one search at a time. */
typedef struct ashlar_search ashlar_search;
/** A list of waypoints. It is immutable, holds no snapshot, and may be used from any thread. */
typedef struct ashlar_path ashlar_path;

/** Makes a search with `world`'s allocator. It serves any snapshot, of any world. Any thread. */
ASHLAR_API ashlar_status ashlar_search_create(const ashlar_world *world,
                                              ashlar_search **out_search);

/** Frees the search, and lets go of its snapshot. Accepts NULL. */
ASHLAR_API void ashlar_search_destroy(ashlar_search *search);

/** Bits of ashlar_search_options::flags. */
enum {
    /** Where there is no path, find the one that ends nearest the goal. That takes a search of all
     *  that can be reached, where a plain "no" is quick. */
    ASHLAR_SEARCH_PARTIAL = 1 << 0,
    /** Add two waypoints, one above the other, wherever a walk changes its height. */
    ASHLAR_SEARCH_SHOW_STEPS = 1 << 1
};

/** For ashlar_search_begin(). */
typedef struct ashlar_search_options {
    uint32_t struct_size;
    uint32_t flags;
    /** How far the start and the goal may be moved to a place for the agent, up to 256 cells. 0 is
     *  the agent's height. */
    double place_distance;
    double goal_radius; /**< Any place this near the goal will do. */
    /** How far to keep from the corners of walls and ledges, where there is room. */
    double corner_margin;
    /** The most regions to queue; more is ASHLAR_ERROR_LIMIT. Each takes 64 bytes, or about 350 in
     *  open sky. 0 means 4,194,304. */
    uint32_t max_nodes;
    uint32_t reserved;
} ashlar_search_options;

/** How a search ended. */
typedef uint32_t ashlar_route;
enum {
    ASHLAR_ROUTE_NONE = 0, /**< It did not run. */
    ASHLAR_ROUTE_FOUND = 1,
    ASHLAR_ROUTE_NO_PATH = 2, /**< Also for a start or a goal with no place near it. */
    ASHLAR_ROUTE_UNKNOWN = 3, /**< Space that is not loaded, or not derived, might hold a path. */
    ASHLAR_ROUTE_UNFINISHED = 4
};

/** Starts a search, in place of the last. It holds `snapshot` until the next begins, or until
 *  ashlar_search_reset(). A call that fails ends the last search too. `options` may be NULL. */
ASHLAR_API ashlar_status ashlar_search_begin(ashlar_search *search, const ashlar_snapshot *snapshot,
                                             uint32_t profile, const double start[3],
                                             const double goal[3],
                                             const ashlar_search_options *options);

/** Goes on for at most `budget` regions, or with 0 to the end. The result does not depend on how
 *  the search is sliced. After an error it stays unfinished. A search that has not begun is
 *  ASHLAR_ERROR_STATE, here and for ashlar_path_create(). */
ASHLAR_API ashlar_status ashlar_search_run(ashlar_search *search, uint32_t budget,
                                           ashlar_route *out_route);

/** Makes the path of a search, for the caller to destroy. If none was found it is NULL, or with
 *  ASHLAR_SEARCH_PARTIAL the best so far. It is always NULL if the start has no place. */
ASHLAR_API ashlar_status ashlar_path_create(ashlar_search *search, ashlar_path **out_path);

/** Lets go of the snapshot, and keeps the memory. Accepts NULL. */
ASHLAR_API void ashlar_search_reset(ashlar_search *search);

/** How an edge of a path is carried out. A *stride* is three sweeps of the body: up to the higher
 *  of the edge's ends, level, and down. */
typedef uint16_t ashlar_action;
enum {
    ASHLAR_ACTION_START = 0, /**< No edge leads to the first waypoint. */
    /** Move level toward it with the mover, whose step height and snap distance are the profile's
     *  step height. */
    ASHLAR_ACTION_WALK = 1,
    ASHLAR_ACTION_JUMP = 2,  /**< A stride up. */
    ASHLAR_ACTION_DROP = 3,  /**< A stride down. */
    ASHLAR_ACTION_CLIMB = 4, /**< A stride either way, beside something to hold. */
    ASHLAR_ACTION_SWIM = 5,  /**< A stride afloat; for all but walkers, one sweep in a liquid. */
    ASHLAR_ACTION_FLY = 6    /**< One sweep. */
};

/** The end of an edge. Edge n leads from waypoint n - 1 to waypoint n. */
typedef struct ashlar_waypoint {
    double position[3];
    ashlar_overlay_id door; /**< One to open before the edge is begun, or 0. */
    ashlar_action action;
    uint16_t reserved[3];
} ashlar_waypoint;

/** Lends the waypoints, one at least, for as long as the path lives. `path` may be NULL. */
ASHLAR_API ashlar_status ashlar_path_get_waypoints(const ashlar_path *path,
                                                   const ashlar_waypoint **out_waypoints,
                                                   size_t *out_count);

/** A path as a whole. */
typedef struct ashlar_path_info {
    uint32_t struct_size;
    uint32_t partial; /**< 1 if it stops short of the goal. */
    uint32_t profile;
    uint32_t reserved;
    uint64_t profile_version;
    uint64_t generation; /**< The version of the snapshot that it was found in. */
    double length;       /**< From waypoint to waypoint. */
} ashlar_path_info;

/** Describes a path that is not NULL. */
ASHLAR_API ashlar_status ashlar_path_get_info(const ashlar_path *path, ashlar_path_info *out_info);

/** The result of ashlar_snapshot_check_path(). */
typedef struct ashlar_path_check {
    /** A miss if the planner would still allow the path. Else a hit, or unknown, for `edge`. */
    ashlar_outcome outcome;
    uint32_t edge;
    double position[3]; /**< As far as the agent gets. */
    uint64_t reserved[4];
} ashlar_path_check;

/** Checks whether a path still holds in `snapshot`, by the planner's rules: clearance, floors,
 *  steps and slopes, ledges, ladders, liquids, and doors with their keys. It stops at the first
 *  edge from `first_edge` on that could not be planned now with the same action. A shut door passes
 *  only if that edge or an earlier one names it. Edge 0 is to have a place at the start.
 *
 *  The agent is as its profile was when the path was found, and `snapshot` has the same cell size
 *  and up axis as then. It needs no tiles, and never allocates. */
ASHLAR_API ashlar_status ashlar_snapshot_check_path(const ashlar_snapshot *snapshot,
                                                    const ashlar_path *path, uint32_t first_edge,
                                                    ashlar_path_check *out_check);

/** Frees the path. Accepts NULL. */
ASHLAR_API void ashlar_path_destroy(ashlar_path *path);

#endif
