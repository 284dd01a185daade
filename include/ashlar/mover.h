/** @file
 *  A kinematic character controller: collide-and-slide, steps, slopes, snapping to the ground and
 *  moving platforms. It does the job of Unity's `CharacterController.Move` or Godot's
 *  `move_and_slide`.
 *
 *  The mover keeps no state, and knows nothing of time or gravity. In each tick, add gravity to
 *  your own velocity, pass velocity times the time step to ashlar_snapshot_move(), and then correct
 *  the velocity with ashlar_move_clip_velocity().
 *
 *  A body is an AABB, a capsule along the world's up axis, or a sphere. Its position is its centre.
 *  Lengths are in world units. Every call here is thread-safe, and never allocates. */
#ifndef ASHLAR_MOVER_H
#define ASHLAR_MOVER_H

#include "sweep.h"

/** Bits of ashlar_move_options::flags. */
enum {
    /** Treat unknown space as air, and set ASHLAR_MOVED_PROVISIONAL if that may have mattered. */
    ASHLAR_MOVE_PASS_UNKNOWN = 1 << 0,
    /** Keep a grounded body from walking off a drop of more than `snap_distance`. It can still jump
     *  off. */
    ASHLAR_MOVE_STAY_ON_LEDGE = 1 << 1
};

/** What a body stood on, and where that was at the time. Hand it to the body's next move, and the
 *  body rides that ground to wherever it has gone since. It is all zero for ground that cannot
 *  move, and for a body in the air. */
typedef struct ashlar_footing {
    ashlar_overlay_id overlay; /**< The object or door. */
    double origin[3];          /**< A point that moves with it: the middle of its top. */
    /** Its orientation, as a quaternion x, y, z, w. For an object or a door it is the identity. */
    double rotation[4];
} ashlar_footing;

/** How a body walks. `step_height`, `snap_distance` and `push_distance` range from 0 to
 *  ASHLAR_MAX_SHAPE_REACH cells. A step or a drop may exceed its limit by 2^-10 cell. */
typedef struct ashlar_move_options {
    uint32_t struct_size;
    ashlar_layers layers; /**< The layers that block the body. 0 means ASHLAR_LAYER_BODY. */
    uint32_t flags;
    uint32_t reserved;
    double step_height;   /**< The highest step that it walks up. 0 means none. */
    double snap_distance; /**< The deepest drop that it walks down without falling. 0 means none. */
    /** The slope limit: the cosine of the steepest slope that counts as ground, at most 1. 0 means
     *  45 degrees. It also limits flights of steps: where steps follow one another and together
     *  exceed `step_height`, the line through their edges is a slope. */
    double slope_cosine;
    /** The furthest to depenetrate a body that starts inside a solid. As in
     *  ashlar_snapshot_push_out(), it moves only through solids that it already overlaps. 0 means
     *  the body's largest width plus two cells. */
    double push_distance;
    const ashlar_overlay_id *ignored; /**< Overlays to ignore, such as the body's own object. */
    size_t ignored_count;
    /** The `footing` of the body's last result, to ride a moving platform, or NULL. It may point
     *  into the result that this move overwrites. A batch takes an array, with one for each body.
     */
    const ashlar_footing *footing;
    const void *reserved_pointer;
} ashlar_move_options;

/** Bits of ashlar_move_result::flags. */
enum {
    ASHLAR_MOVED_GROUNDED = 1 << 0,     /**< It ends on `ground`, which is never unknown space. */
    ASHLAR_MOVED_INTO_WALL = 1 << 1,    /**< It hit a wall, or a slope too steep to stand on. */
    ASHLAR_MOVED_INTO_CEILING = 1 << 2, /**< It hit a surface that faces down, within 45 degrees. */
    ASHLAR_MOVED_INTO_UNKNOWN = 1 << 3, /**< Unknown space stopped some of the motion. */
    ASHLAR_MOVED_TO_LEDGE = 1 << 4,     /**< ASHLAR_MOVE_STAY_ON_LEDGE stopped some of it. */
    /** It started inside a solid, and was depenetrated by `push`. */
    ASHLAR_MOVED_OUT_OF_SOLID = 1 << 5,
    ASHLAR_MOVED_PROVISIONAL = 1 << 6 /**< Unknown space was treated as air. */
};

enum { ASHLAR_MAX_MOVE_CONTACTS = 4 };

/** Where a move ended, and what the body hit. */
typedef struct ashlar_move_result {
    uint32_t struct_size;
    /** The first of these that applies:
     *  - ASHLAR_OUTCOME_OVERLAP: the body is stuck inside a solid, and did not move.
     *  - ASHLAR_OUTCOME_UNFINISHED: it stopped early, in free space, after thousands of contacts.
     *  - ASHLAR_OUTCOME_UNKNOWN: see ASHLAR_MOVED_INTO_UNKNOWN.
     *  - ASHLAR_OUTCOME_HIT: it hit a solid, which may be only the ground.
     *  - ASHLAR_OUTCOME_MISS: it hit nothing. */
    ashlar_outcome outcome;
    uint32_t flags;
    uint32_t contact_count;
    double position[3];
    double push[3]; /**< The depenetration offset. See ASHLAR_MOVED_OUT_OF_SOLID. */
    double step;    /**< The height gained by stepping up, summed over the move. */
    /** How deep it is immersed: from its feet up to the highest liquid on its vertical axis. */
    double liquid_depth;
    ashlar_material_id liquid; /**< That liquid, or ASHLAR_AIR. */
    uint16_t reserved[3];
    ashlar_touch ground; /**< Zero unless ASHLAR_MOVED_GROUNDED. */
    /** The most recent hits on walls, ceilings and unknown space: one for each normal, oldest
     *  first. */
    ashlar_touch contacts[ASHLAR_MAX_MOVE_CONTACTS];
    ashlar_footing footing; /**< For the next move's options. */
    /** How far its ground carried it before it moved. Divide by the time step for the velocity that
     *  a jump should inherit. */
    double carry[3];
} ashlar_move_result;

/** Moves a character: moves `shape` from `start` by as much of `motion` as the world allows.
 *
 *  A grounded body *walks*, unless `motion` points upward. Steps, ground snapping and ledges apply
 *  only while it walks, and it covers the horizontal part of `motion` uphill and down. Any other
 * body flies straight, slides along what it hits, and walks the rest of the way if it lands. A body
 * that starts in unknown space does not move. `options` may be NULL. */
ASHLAR_API ashlar_status ashlar_snapshot_move(const ashlar_snapshot *snapshot,
                                              const ashlar_shape *shape, const double start[3],
                                              const double motion[3],
                                              const ashlar_move_options *options,
                                              ashlar_move_result *out_result);

/** Moves `count` characters of the same shape, which do not collide with each other. `starts` and
 *  `motions` hold x, y and z for each.
 *
 *  Set `struct_size` in the first result only; it is copied to the others. If some moves are
 *  invalid, the call returns ASHLAR_ERROR_ARGUMENT. Those get ASHLAR_OUTCOME_NONE, and the rest are
 *  still made. */
ASHLAR_API ashlar_status ashlar_snapshot_move_batch(const ashlar_snapshot *snapshot,
                                                    const ashlar_shape *shape, const double *starts,
                                                    const double *motions, size_t count,
                                                    const ashlar_move_options *options,
                                                    ashlar_move_result *out_results);

/** Corrects a character's velocity after a move, by removing the part that points into the ground
 *  or the contacts.
 *
 *  The ground is treated as horizontal, and no contact adds upward velocity, so neither a slope nor
 *  an edge can launch the body. */
ASHLAR_API ashlar_status ashlar_move_clip_velocity(const ashlar_move_result *result, ashlar_up up,
                                                   double velocity[3]);

#endif
