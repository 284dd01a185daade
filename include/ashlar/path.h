/** @file
 *  Pathfinding: A* over the navmesh of navigation.h, and validating a path after the world changes.
 *
 *  Create one search object for each thread, and reuse it. For each path, call
 *  ashlar_search_begin(), then ashlar_search_run(), either once or a little in each frame, and then
 *  ashlar_path_create(). Later, ashlar_snapshot_check_path() tells whether the path is still
 *  passable.
 *
 *  The heuristic is weighted for speed, so a path is short but not always the shortest. Only one
 *  thread at a time may use a search object. Positions and lengths are as in navigation.h. */
#ifndef ASHLAR_PATH_H
#define ASHLAR_PATH_H

#include "navigation.h"
#include "overlay.h"

/** A reusable pathfinding query. It holds the state and the scratch memory of one search at a
 *  time. */
typedef struct ashlar_search ashlar_search;
/** A list of waypoints. It is immutable, holds no snapshot, and may be used from any thread. */
typedef struct ashlar_path ashlar_path;

/** Creates a search object with `world`'s allocator. It can search any snapshot of any world. Any
 *  thread. */
ASHLAR_API ashlar_status ashlar_search_create(const ashlar_world *world,
                                              ashlar_search **out_search);

/** Frees the search, and releases its snapshot. Accepts NULL. */
ASHLAR_API void ashlar_search_destroy(ashlar_search *search);

/** Bits of ashlar_search_options::flags. */
enum {
    /** If the goal cannot be reached, find the path that ends nearest to it. That has to search
     *  everything reachable, whereas merely finding that there is no path is quick. */
    ASHLAR_SEARCH_PARTIAL = 1 << 0,
    /** Add two waypoints, one above the other, wherever a walk changes its height. */
    ASHLAR_SEARCH_SHOW_STEPS = 1 << 1
};

/** Options for ashlar_search_begin(). */
typedef struct ashlar_search_options {
    uint32_t struct_size;
    uint32_t flags;
    /** How far the start and the goal may be moved to snap them to the navmesh, up to 256 cells. 0
     *  means the agent's height. */
    double place_distance;
    double goal_radius; /**< The path may end anywhere within this distance of the goal. */
    /** How far to keep from the corners of walls and ledges, where there is room. */
    double corner_margin;
    /** The most A* nodes (regions) to queue. A search that needs more fails with
     *  ASHLAR_ERROR_LIMIT. Each takes 64 bytes, or about 350 in open sky. 0 means 4,194,304. */
    uint32_t max_nodes;
    uint32_t reserved;
} ashlar_search_options;

/** The result of a search. */
typedef uint32_t ashlar_route;
enum {
    ASHLAR_ROUTE_NONE = 0, /**< It did not run. */
    ASHLAR_ROUTE_FOUND = 1,
    /** There is no path, or the start or the goal is too far from the navmesh. */
    ASHLAR_ROUTE_NO_PATH = 2,
    /** None was found, but there may be one through space that is not loaded or has no navmesh
     *  yet. */
    ASHLAR_ROUTE_UNKNOWN = 3,
    ASHLAR_ROUTE_UNFINISHED = 4 /**< The budget ran out: call ashlar_search_run() again. */
};

/** Starts a search for a path from `start` to `goal`.
 *
 *  The object's previous search ends, even if this call fails. The search holds a reference to
 *  `snapshot` until the next one begins, or until ashlar_search_reset(). `options` may be NULL. */
ASHLAR_API ashlar_status ashlar_search_begin(ashlar_search *search, const ashlar_snapshot *snapshot,
                                             uint32_t profile, const double start[3],
                                             const double goal[3],
                                             const ashlar_search_options *options);

/** Runs the search for at most `budget` regions, or to its end if `budget` is 0.
 *
 *  The result is deterministic: it does not depend on how the search is split into calls. After an
 *  error, the search stays unfinished. Returns ASHLAR_ERROR_STATE if no search has begun. */
ASHLAR_API ashlar_status ashlar_search_run(ashlar_search *search, uint32_t budget,
                                           ashlar_route *out_route);

/** Creates the path that a search found. The caller destroys it.
 *
 *  If none was found, the path is NULL or, with ASHLAR_SEARCH_PARTIAL, the best so far. It is
 *  always NULL if the start could not be snapped to the navmesh. Returns ASHLAR_ERROR_STATE if no
 *  search has begun. */
ASHLAR_API ashlar_status ashlar_path_create(ashlar_search *search, ashlar_path **out_path);

/** Releases the search's snapshot, and keeps its memory for reuse. Accepts NULL. */
ASHLAR_API void ashlar_search_reset(ashlar_search *search);

/** How an agent travels along one edge of a path. A *stride* is three sweeps of the body: up to the
 *  height of the edge's higher end, horizontally across, and down. */
typedef uint16_t ashlar_action;
enum {
    ASHLAR_ACTION_START = 0, /**< The first waypoint, to which no edge leads. */
    /** Move horizontally toward the waypoint with the mover (mover.h). Set both its step height and
     *  its snap distance to the profile's step height, and its slope limit to the profile's. */
    ASHLAR_ACTION_WALK = 1,
    ASHLAR_ACTION_JUMP = 2,  /**< A stride up. */
    ASHLAR_ACTION_DROP = 3,  /**< A stride down. */
    ASHLAR_ACTION_CLIMB = 4, /**< A stride up or down, beside a ladder. */
    /** For a walker, a stride while afloat. For other agents, one sweep through a liquid. */
    ASHLAR_ACTION_SWIM = 5,
    ASHLAR_ACTION_FLY = 6 /**< One sweep. */
};

/** A point on a path, and how to get there. Edge n leads from waypoint n - 1 to waypoint n. */
typedef struct ashlar_waypoint {
    double position[3];
    ashlar_overlay_id door; /**< A door to open before starting toward this waypoint, or 0. */
    ashlar_action action;
    uint16_t reserved[3];
} ashlar_waypoint;

/** Gets a path's waypoints, which are valid for as long as it lives. A path has at least one.
 *  `path` may be NULL. */
ASHLAR_API ashlar_status ashlar_path_get_waypoints(const ashlar_path *path,
                                                   const ashlar_waypoint **out_waypoints,
                                                   size_t *out_count);

/** The length of a path, and what it was planned for. */
typedef struct ashlar_path_info {
    uint32_t struct_size;
    uint32_t partial; /**< 1 if it stops short of the goal. */
    uint32_t profile;
    uint32_t reserved;
    uint64_t profile_version;
    uint64_t generation; /**< The version of the snapshot that it was found in. */
    double length;       /**< The sum of the distances between consecutive waypoints. */
} ashlar_path_info;

/** Gets a path's length and versions, and whether it is partial. `path` must not be NULL. */
ASHLAR_API ashlar_status ashlar_path_get_info(const ashlar_path *path, ashlar_path_info *out_info);

/** The result of ashlar_snapshot_check_path(). */
typedef struct ashlar_path_check {
    /** ASHLAR_OUTCOME_MISS if the path is still passable. Otherwise ASHLAR_OUTCOME_HIT or
     *  ASHLAR_OUTCOME_UNKNOWN, for what blocks `edge`. */
    ashlar_outcome outcome;
    uint32_t edge;      /**< The first edge that is not passable. */
    double position[3]; /**< How far the agent can get. */
    uint64_t reserved[4];
} ashlar_path_check;

/** Tests whether a path is still passable in `snapshot`, to decide whether to plan again.
 *
 *  It applies the planner's rules for clearance, floors, steps, slopes, ledges, ladders, liquids,
 *  and doors with their keys. Starting at `first_edge`, it stops at the first edge that could not
 *  be planned now with the same action. A closed door is passable only if that edge or an earlier
 *  one names it. Edge 0 tests that the agent can be at the start.
 *
 *  It uses the profile as it was when the path was found. `snapshot` must have the same cell size
 *  and up axis as then. It needs no navmesh tiles, and never allocates. */
ASHLAR_API ashlar_status ashlar_snapshot_check_path(const ashlar_snapshot *snapshot,
                                                    const ashlar_path *path, uint32_t first_edge,
                                                    ashlar_path_check *out_check);

/** Frees the path. Accepts NULL. */
ASHLAR_API void ashlar_path_destroy(ashlar_path *path);

#endif
