/** @file
 *  The navmesh: agent profiles, and the tiles that a world builds for each. Pathfinding is in
 *  path.h.
 *
 *  Describe each type of agent with ashlar_edit_set_profile(). Updates then build one navmesh tile
 *  for each chunk and profile, and rebuild the tiles as the world is edited. A tile consists of
 *  *regions*: the rectangles, or boxes for a flier, in which the agent can be. You need the calls
 *  on tiles only for debug drawing, or for your own scheduler (bundle.h).
 *
 *  The planner treats an agent as the upright AABB around its body, rounded up to 2^-10 cell. A
 *  walker's position is the centre of its feet; any other agent's position is its centre. Lengths
 *  are in world units. Queries are thread-safe. */
#ifndef ASHLAR_NAVIGATION_H
#define ASHLAR_NAVIGATION_H

#include "halo.h"

enum {
    ASHLAR_MAX_PROFILES = 16, /**< Profiles are numbered from 0. */
    ASHLAR_MAX_MATERIAL_COSTS = 16,
    /** The bytes of bitmaps that building one tile may take. Only a dense heap of objects, each
     *  on coordinates of its own, comes near it. */
    ASHLAR_MAX_TILE_WORKSPACE = 1 << 28,
    ASHLAR_MAX_AGENT_RADIUS = 15, /**< In cells. */
    ASHLAR_MAX_AGENT_HEIGHT = 32, /**< In cells. */
    ASHLAR_MAX_AGENT_STEP = 8,    /**< In cells. */
    ASHLAR_MAX_AGENT_RISE = 64    /**< The height of a jump, a drop or a climb, in cells. */
};

/** An agent's movement mode. */
typedef uint32_t ashlar_gait;
enum {
    ASHLAR_GAIT_WALK = 0,
    ASHLAR_GAIT_FLY = 1,
    ASHLAR_GAIT_DIVE = 2 /**< Like flying, but only inside ASHLAR_NAV_SWIM materials. */
};

/** Bits of ashlar_profile::flags. */
enum {
    /** The agent may enter ASHLAR_NAV_SWIM materials: a walker floats on them, and a flier passes
     *  through. Without this flag, both keep out. */
    ASHLAR_PROFILE_SWIMS = 1 << 0,
    /** Give a rectangular agent room to turn on the spot. Without this flag, it is assumed to keep
     *  its heading. */
    ASHLAR_PROFILE_TURNS = 1 << 1
};

/** Overrides one material's `nav_cost` for a profile.
 *
 *  A `cost` of infinity forbids the material: the agent's body never enters it, even if it could
 *  swim there, and a walker never stands on it. Forbidding a liquid also forbids it in the cells
 *  that stand in it, and forbids the other liquids of its `cull_group`, such as its other levels,
 *  unless the profile gives those a cost. */
typedef struct ashlar_material_cost {
    ashlar_material_id material;
    uint16_t reserved;
    float cost;
} ashlar_material_cost;

/** A type of agent: its size, how it moves, and what each kind of movement costs.
 *
 *  Each cost multiplies the distance travelled. It ranges from 2^-10 to 2^20, and 0 means 1. The
 *  step, jump, drop and climb heights apply to walkers, and 0 disables that move. */
typedef struct ashlar_profile {
    uint32_t struct_size;
    ashlar_gait gait;
    uint32_t flags;
    ashlar_layers layers; /**< The layers that block it. 0 means ASHLAR_LAYER_BODY. */
    double radius;        /**< For a round body; otherwise 0. */
    /** For a rectangular body, along X and the other horizontal axis; otherwise 0. */
    double half_extents[2];
    double height;       /**< For a flier or a diver, 0 means twice the radius. */
    double step_height;  /**< The highest step that it walks up or down. Less than `height`. */
    double jump_height;  /**< The highest ledge that it jumps onto. */
    double drop_height;  /**< The highest ledge that it drops from. */
    double climb_height; /**< How far it climbs up or down beside ASHLAR_NAV_CLIMB materials. */
    /** The steepest ground, as rise over run: the tangent of the mover's limit (mover.h). It
     *  applies to a smooth surface, and to the line through the edges of steps that together exceed
     *  `step_height`. `step_height / max_slope` may be 16 cells at most. 0 means 1, which is 45
     *  degrees. */
    double max_slope;
    float swim_cost;
    float jump_cost;
    float drop_cost;
    float climb_cost;
    uint16_t door_keys; /**< A bit mask. Paths may lead through doors that share a bit with it. */
    uint16_t reserved;
    uint32_t material_cost_count;
    ashlar_material_cost material_costs[ASHLAR_MAX_MATERIAL_COSTS];
} ashlar_profile;

/** Defines or redefines agent profile number `profile`, or removes it if `definition` is NULL.
 *
 *  The commit removes the profile's old tiles, and later updates build new ones. Returns
 *  ASHLAR_ERROR_STATE if the world does not derive navigation. Writer only. */
ASHLAR_API ashlar_status ashlar_edit_set_profile(ashlar_edit *edit, uint32_t profile,
                                                 const ashlar_profile *definition);

/** Gets a profile as it was defined, and its version.
 *
 *  The version changes whenever the profile does, and is 0 if the profile is not defined. Either
 *  output may be NULL. */
ASHLAR_API ashlar_status ashlar_snapshot_get_profile(const ashlar_snapshot *snapshot,
                                                     uint32_t profile,
                                                     ashlar_profile *out_definition,
                                                     uint64_t *out_version);

/** The result of ashlar_snapshot_find_place(): a position on the navmesh. */
typedef struct ashlar_place {
    /** ASHLAR_OUTCOME_HIT if a position was found, and ASHLAR_OUTCOME_MISS if there is none.
     *  ASHLAR_OUTCOME_UNKNOWN if none was found, but some space in range is not loaded or has no
     *  navmesh yet. */
    ashlar_outcome outcome;
    uint32_t reserved[5];
    double position[3];
    double distance; /**< From the point that was given. */
} ashlar_place;

/** Snaps `point` to the navmesh: finds the nearest position where the agent can stand, float or
 *  fly. It looks within `max_distance`, which may be 256 cells at most. Never allocates. */
ASHLAR_API ashlar_status ashlar_snapshot_find_place(const ashlar_snapshot *snapshot,
                                                    uint32_t profile, const double point[3],
                                                    double max_distance, ashlar_place *out_place);

/** The free space around a position. Unknown space counts as solid. */
typedef struct ashlar_clearance {
    /** The horizontal distance to the nearest solid. Only solids that reach between the agent's
     *  step height and its top count. */
    double radius;
    /** The height from the agent's feet to the lowest solid that is over its footprint and reaches
     *  above its step height. */
    double headroom;
    uint64_t reserved[2];
} ashlar_clearance;

/** Measures the free space around an agent at `position`, up to `max_distance`, which may be 256
 *  cells at most. It reads the cells, and not the navmesh. Never allocates. */
ASHLAR_API ashlar_status ashlar_snapshot_get_clearance(const ashlar_snapshot *snapshot,
                                                       uint32_t profile, const double position[3],
                                                       double max_distance,
                                                       ashlar_clearance *out_clearance);

/** The navmesh of one chunk for one profile. It is immutable and reference-counted. */
typedef struct ashlar_nav_tile ashlar_nav_tile;

/** Whether a chunk's navmesh tile is up to date. */
typedef uint32_t ashlar_tile_state;
enum {
    /** Not built: the chunk or a neighbour is unknown, or the tile is not wanted or still
     *  queued. */
    ASHLAR_TILE_MISSING = 0,
    ASHLAR_TILE_CURRENT = 1,
    ASHLAR_TILE_BEHIND = 2,  /**< Out of date: cells that it was built from have changed. */
    ASHLAR_TILE_NEEDLESS = 3 /**< The chunk needs no tile: it is solid rock, or open air. */
};

/** Gets the published navmesh tile of `chunk`, or NULL, and its state. The tile is valid for as
 *  long as the snapshot lives. */
ASHLAR_API ashlar_status ashlar_snapshot_get_nav_tile(const ashlar_snapshot *snapshot,
                                                      uint32_t profile, const int32_t chunk[3],
                                                      const ashlar_nav_tile **out_tile,
                                                      ashlar_tile_state *out_state);

/** The position of a tile, and the versions that it was built from. */
typedef struct ashlar_nav_tile_info {
    uint32_t struct_size;
    int32_t origin[3];       /**< The cell that polygons are relative to. */
    uint64_t generation;     /**< The version of the snapshot that it was built from. */
    uint64_t source_version; /**< The version of its chunk in that snapshot. */
    uint64_t rules_version;  /**< The version of the material table in that snapshot. */
    uint64_t profile_version;
    uint32_t profile;
    uint32_t region_count;
} ashlar_nav_tile_info;

/** Gets a tile's origin, versions and number of regions. */
ASHLAR_API ashlar_status ashlar_nav_tile_get_info(const ashlar_nav_tile *tile,
                                                  ashlar_nav_tile_info *out_info);

/** Gets the versions of the chunks that a tile was built from, as ashlar_mesh_get_inputs() does for
 *  a mesh. */
ASHLAR_API ashlar_status ashlar_nav_tile_get_inputs(const ashlar_nav_tile *tile,
                                                    const ashlar_lease **out_inputs,
                                                    size_t *out_count);

/** A rectangle for debug drawing: a horizontal part of a walker's region, or one side of a flier's
 *  or diver's. */
typedef struct ashlar_nav_polygon {
    float corners[4][3]; /**< In cells from the tile's origin, counter-clockwise from outside. */
    uint32_t region;
    float cost;
    uint32_t reserved[2];
} ashlar_nav_polygon;

/** Lists a tile's regions as polygons, for drawing the navmesh.
 *
 *  `out_count` gets the total number. If that exceeds `capacity`, the first `capacity` are written
 *  and the call returns ASHLAR_ERROR_LIMIT. `tile` may be NULL. Never allocates. */
ASHLAR_API ashlar_status ashlar_nav_tile_list_polygons(const ashlar_nav_tile *tile,
                                                       ashlar_nav_polygon *out_polygons,
                                                       size_t capacity, size_t *out_count);

/** Builds the navmesh tile of a halo's chunk. The caller releases it. It is NULL if the chunk needs
 *  no tile.
 *
 *  Create the halo with the footprint from ashlar_world_get_footprint(). Returns
 *  ASHLAR_ERROR_UNKNOWN_SPACE if the halo has unknown chunks, and ASHLAR_ERROR_LIMIT if the tile
 *  needs more than ASHLAR_MAX_TILE_WORKSPACE. */
ASHLAR_API ashlar_status ashlar_nav_tile_build(const ashlar_halo *halo, uint32_t profile,
                                               ashlar_nav_tile **out_tile);

/** Adds a reference. Accepts NULL. */
ASHLAR_API void ashlar_nav_tile_retain(const ashlar_nav_tile *tile);

/** Drops a reference. Accepts NULL. */
ASHLAR_API void ashlar_nav_tile_release(const ashlar_nav_tile *tile);

#endif
