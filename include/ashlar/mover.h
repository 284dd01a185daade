/** @file
 *  Moving a character: sliding, stepping, and keeping to the ground.
 *
 *  The mover keeps no state, and knows neither time nor gravity. It takes a position and a motion,
 *  and gives the position that the body gets to. A body is an axis-aligned box, a capsule along the
 *  world's up axis, or a sphere; its position is its centre.
 *
 *  Everything here is in world units, may be called from any thread, and never allocates. */
#ifndef ASHLAR_MOVER_H
#define ASHLAR_MOVER_H

#include "sweep.h"

/** Bits of ashlar_move_options::flags. */
enum {
    /** Treat unknown space as air, and set ASHLAR_MOVED_PROVISIONAL if that may have mattered. */
    ASHLAR_MOVE_PASS_UNKNOWN = 1 << 0,
    /** A body on the ground does not walk off a drop of more than `snap_distance`. It can jump. */
    ASHLAR_MOVE_STAY_ON_LEDGE = 1 << 1
};

/** How a body walks. The three lengths are from 0 to ASHLAR_MAX_SHAPE_REACH cells. A step or a drop
 *  may exceed its limit by 2^-10 cell. */
typedef struct ashlar_move_options {
    uint32_t struct_size;
    ashlar_layers layers; /**< What stops the body. 0 is ASHLAR_LAYER_BODY. */
    uint32_t flags;
    uint32_t reserved;
    double step_height;   /**< The highest step that it walks up. 0 is none. */
    double snap_distance; /**< The deepest drop that it walks down without falling. 0 is none. */
    /** The cosine of the steepest slope that is ground, at most 1. 0 means 45 degrees. A slope is
     *  where a capsule or a sphere rests on an edge; a box meets none. */
    double slope_cosine;
    /** How far a body that starts in a solid may be pushed, as by ashlar_snapshot_push_out():
     *  only through what it already overlaps. 0 is its largest width and two cells. */
    double push_distance;
    const ashlar_overlay_id *ignored; /**< Overlays to treat as off: the body's own object, say. */
    size_t ignored_count;
} ashlar_move_options;

/** Bits of ashlar_move_result::flags. */
enum {
    ASHLAR_MOVED_GROUNDED = 1 << 0,     /**< It ends on `ground`, which is never unknown space. */
    ASHLAR_MOVED_INTO_WALL = 1 << 1,    /**< A wall, or an edge too steep to stand on, was hit. */
    ASHLAR_MOVED_INTO_CEILING = 1 << 2, /**< What was hit faces down, within 45 degrees. */
    ASHLAR_MOVED_INTO_UNKNOWN = 1 << 3, /**< Unknown space stopped some of the motion. */
    ASHLAR_MOVED_TO_LEDGE = 1 << 4,     /**< ASHLAR_MOVE_STAY_ON_LEDGE stopped some of it. */
    ASHLAR_MOVED_OUT_OF_SOLID = 1 << 5, /**< It started in a solid, and was moved by `push`. */
    ASHLAR_MOVED_PROVISIONAL = 1 << 6   /**< Unknown space was taken for air. */
};

enum { ASHLAR_MAX_MOVE_CONTACTS = 4 };

/** Where a move ended, and what the body met. */
typedef struct ashlar_move_result {
    uint32_t struct_size;
    /** The first of these that holds. Overlap: it is in a solid with no way out, and did not move.
     *  Unfinished: it stopped early, in free space, after thousands of contacts. Unknown: see
     *  ASHLAR_MOVED_INTO_UNKNOWN. Hit: it met a solid, if only the ground. Miss: it met nothing. */
    ashlar_outcome outcome;
    uint32_t flags;
    uint32_t contact_count;
    double position[3];
    double push[3];      /**< See ASHLAR_MOVED_OUT_OF_SOLID. */
    double step;         /**< The height gained by stepping up, summed over the move. */
    double liquid_depth; /**< From the feet to the highest liquid on the body's upright axis. */
    ashlar_material_id liquid; /**< That liquid, or ASHLAR_AIR. */
    uint16_t reserved[3];
    ashlar_touch ground; /**< Zero unless ASHLAR_MOVED_GROUNDED. */
    /** The last walls, ceilings and unknown space that were hit: one for each normal, oldest
     *  first. */
    ashlar_touch contacts[ASHLAR_MAX_MOVE_CONTACTS];
} ashlar_move_result;

/** Moves `shape` from `start` by as much of `motion` as the world allows.
 *
 *  A body on the ground walks, unless `motion` leads up; only then do steps, snapping and ledges
 *  apply. Any other body flies straight, slides along what it hits, and walks on if it lands. One
 *  that starts in unknown space stays there. `options` may be NULL. */
ASHLAR_API ashlar_status ashlar_snapshot_move(const ashlar_snapshot *snapshot,
                                              const ashlar_shape *shape, const double start[3],
                                              const double motion[3],
                                              const ashlar_move_options *options,
                                              ashlar_move_result *out_result);

/** Moves `count` bodies of one shape, which do not see each other; `starts` and `motions` hold x, y
 *  and z for each. Only the first result needs its `struct_size`, which the others get too. If some
 *  moves are invalid, it returns ASHLAR_ERROR_ARGUMENT; those have ASHLAR_OUTCOME_NONE and the rest
 *  are made. */
ASHLAR_API ashlar_status ashlar_snapshot_move_batch(const ashlar_snapshot *snapshot,
                                                    const ashlar_shape *shape, const double *starts,
                                                    const double *motions, size_t count,
                                                    const ashlar_move_options *options,
                                                    ashlar_move_result *out_results);

/** Takes from `velocity` what leads into the ground or the contacts of a move. The ground counts as
 *  level, and a steep edge gives no lift, so neither launches a body. */
ASHLAR_API ashlar_status ashlar_move_clip_velocity(const ashlar_move_result *result, ashlar_up up,
                                                   double velocity[3]);

#endif
