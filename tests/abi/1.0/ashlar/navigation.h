/** @file
 *  Navigation profiles, and the tiles that a world derives for each. Searching is in path.h.
 *
 *  An agent is planned for as an upright, axis-aligned box around its body, rounded up to 2^-10
 *  cell. A walker's position is the centre of its feet; any other agent's is its centre. Lengths
 *  are in world units. Queries may be made from any thread. */
#ifndef ASHLAR_NAVIGATION_H
#define ASHLAR_NAVIGATION_H

#include "halo.h"

enum {
    ASHLAR_MAX_PROFILES = 16, /**< They are numbered from 0. */
    ASHLAR_MAX_MATERIAL_COSTS = 16,
    ASHLAR_MAX_AGENT_RADIUS = 15, /**< In cells. */
    ASHLAR_MAX_AGENT_HEIGHT = 32, /**< In cells. */
    ASHLAR_MAX_AGENT_STEP = 8,    /**< In cells. */
    ASHLAR_MAX_AGENT_RISE = 64    /**< Of a jump, a drop or a climb, in cells. */
};

/** How an agent gets about. */
typedef uint32_t ashlar_gait;
enum {
    ASHLAR_GAIT_WALK = 0,
    ASHLAR_GAIT_FLY = 1,
    ASHLAR_GAIT_DIVE = 2 /**< As flying, but only ever within ASHLAR_NAV_SWIM materials. */
};

/** Bits of ashlar_profile::flags. */
enum {
    /** A walker floats on ASHLAR_NAV_SWIM materials, and a flier passes through them. Without this,
     *  both keep out. */
    ASHLAR_PROFILE_SWIMS = 1 << 0,
    /** A rectangular footprint gets room to turn on the spot. Without this, it keeps its
     *  heading. */
    ASHLAR_PROFILE_TURNS = 1 << 1
};

/** Takes the place of a material's own `nav_cost`. */
typedef struct ashlar_material_cost {
    ashlar_material_id material;
    uint16_t reserved;
    float cost;
} ashlar_material_cost;

/** What an agent is and can do.
 *
 *  A cost multiplies a length, and is from 2^-10 to 2^20; 0 means 1. The step, jump, drop and climb
 *  heights are for walkers, and 0 is none. */
typedef struct ashlar_profile {
    uint32_t struct_size;
    ashlar_gait gait;
    uint32_t flags;
    ashlar_layers layers;   /**< What stops it. 0 is ASHLAR_LAYER_BODY. */
    double radius;          /**< Of a round body; else 0. */
    double half_extents[2]; /**< Of a rectangular one, along X and the other level axis; else 0. */
    double height;          /**< For all but walkers, 0 is twice the radius. */
    double step_height;     /**< Up or down, without breaking stride. Less than `height`. */
    double jump_height;     /**< Up onto a ledge. */
    double drop_height;     /**< Down from one. */
    double climb_height;    /**< Either way, beside ASHLAR_NAV_CLIMB materials. */
    /** The steepest flight of steps, as rise over run: no more than `step_height` is gained within
     *  `step_height / max_slope`, which is 16 cells at most. 0 is no limit. */
    double max_slope;
    float swim_cost;
    float jump_cost;
    float drop_cost;
    float climb_cost;
    uint16_t door_keys; /**< It plans through the doors that have any of these. */
    uint16_t reserved;
    uint32_t material_cost_count;
    ashlar_material_cost material_costs[ASHLAR_MAX_MATERIAL_COSTS];
} ashlar_profile;

/** Defines or redefines a profile, or with NULL removes it. Its old tiles go with the commit, and
 *  updates build new ones. In a world that does not derive navigation it is ASHLAR_ERROR_STATE.
 *  Writer only. */
ASHLAR_API ashlar_status ashlar_edit_set_profile(ashlar_edit *edit, uint32_t profile,
                                                 const ashlar_profile *definition);

/** Reads a profile as it was given, and its version, which differs after every change. A profile
 *  that is not defined has version 0. Either output may be NULL. */
ASHLAR_API ashlar_status ashlar_snapshot_get_profile(const ashlar_snapshot *snapshot,
                                                     uint32_t profile,
                                                     ashlar_profile *out_definition,
                                                     uint64_t *out_version);

/** The result of a query for a place. */
typedef struct ashlar_place {
    /** A hit if there is one; a miss if there is none; unknown if there is none yet, but space in
     *  reach is not loaded or not derived. */
    ashlar_outcome outcome;
    uint32_t reserved[5];
    double position[3];
    double distance; /**< From the point that was given. */
} ashlar_place;

/** Finds the nearest position at which the agent can stand, float or fly, within `max_distance`,
 *  which is 256 cells at most. Never allocates. */
ASHLAR_API ashlar_status ashlar_snapshot_find_place(const ashlar_snapshot *snapshot,
                                                    uint32_t profile, const double point[3],
                                                    double max_distance, ashlar_place *out_place);

/** The room around a position. Unknown space counts as solid. */
typedef struct ashlar_clearance {
    /** To the nearest solid on the level, among those that reach between the agent's step height
     *  and its top. */
    double radius;
    /** From the agent's feet to the lowest of those, or higher, above its body. */
    double headroom;
    uint64_t reserved[2];
} ashlar_clearance;

/** Measures from the cells themselves, up to `max_distance`, which is 256 cells at most. Never
 *  allocates. */
ASHLAR_API ashlar_status ashlar_snapshot_get_clearance(const ashlar_snapshot *snapshot,
                                                       uint32_t profile, const double position[3],
                                                       double max_distance,
                                                       ashlar_clearance *out_clearance);

/** The places of one profile in one chunk. It is immutable and counted. */
typedef struct ashlar_nav_tile ashlar_nav_tile;

/** Whether a chunk's navigation tile can be relied on. */
typedef uint32_t ashlar_tile_state;
enum {
    ASHLAR_TILE_MISSING = 0, /**< Not built: unknown, incomplete, unwanted, or still to come. */
    ASHLAR_TILE_CURRENT = 1,
    ASHLAR_TILE_BEHIND = 2,  /**< Cells that it read have changed since. */
    ASHLAR_TILE_NEEDLESS = 3 /**< None is needed: it is solid rock, or open air. */
};

/** Lends the published tile of `chunk`, or NULL, for as long as the snapshot lives. */
ASHLAR_API ashlar_status ashlar_snapshot_get_nav_tile(const ashlar_snapshot *snapshot,
                                                      uint32_t profile, const int32_t chunk[3],
                                                      const ashlar_nav_tile **out_tile,
                                                      ashlar_tile_state *out_state);

/** Where a tile is, and what it was made from. */
typedef struct ashlar_nav_tile_info {
    uint32_t struct_size;
    int32_t origin[3];       /**< The cell that polygons are relative to. */
    uint64_t generation;     /**< The version of the snapshot that it was made from. */
    uint64_t source_version; /**< The version of its chunk then. */
    uint64_t rules_version;
    uint64_t profile_version;
    uint32_t profile;
    uint32_t region_count;
} ashlar_nav_tile_info;

/** Describes a tile. */
ASHLAR_API ashlar_status ashlar_nav_tile_get_info(const ashlar_nav_tile *tile,
                                                  ashlar_nav_tile_info *out_info);

/** Lends the versions of the chunks that a tile was made from, as ashlar_mesh_get_inputs() does. */
ASHLAR_API ashlar_status ashlar_nav_tile_get_inputs(const ashlar_nav_tile *tile,
                                                    const ashlar_lease **out_inputs,
                                                    size_t *out_count);

/** A rectangle to draw: a level part of a walker's region, or a side of any other's. */
typedef struct ashlar_nav_polygon {
    float corners[4][3]; /**< In cells from the tile's origin, counter-clockwise from outside. */
    uint32_t region;
    float cost;
    uint32_t reserved[2];
} ashlar_nav_polygon;

/** Lists a tile's regions as polygons.
 *
 *  `out_count` gets the number that there are. If that is more than `capacity`, the first ones are
 *  written and the status is ASHLAR_ERROR_LIMIT. `tile` may be NULL. Never allocates. */
ASHLAR_API ashlar_status ashlar_nav_tile_list_polygons(const ashlar_nav_tile *tile,
                                                       ashlar_nav_polygon *out_polygons,
                                                       size_t capacity, size_t *out_count);

/** Builds the tile of a halo's chunk, for the caller to release; it is NULL where none is
 *  needed. The halo has the footprint from ashlar_world_get_footprint(). An incomplete one is
 *  ASHLAR_ERROR_UNKNOWN_SPACE. */
ASHLAR_API ashlar_status ashlar_nav_tile_build(const ashlar_halo *halo, uint32_t profile,
                                               ashlar_nav_tile **out_tile);

/** Adds a reference. Accepts NULL. */
ASHLAR_API void ashlar_nav_tile_retain(const ashlar_nav_tile *tile);

/** Drops a reference. Accepts NULL. */
ASHLAR_API void ashlar_nav_tile_release(const ashlar_nav_tile *tile);

#endif
