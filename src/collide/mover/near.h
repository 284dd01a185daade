/* What is near the body, and the fast paths that it allows.
 *
 * The obstacles around a move are gathered once, and its casts then read those and not the world.
 * Among a few boxes most questions need no cast at all: comparing coordinates shows that the way is
 * clear, or that the body stands on a flat floor. Each function here either proves the answer that
 * the general query would give, to the last bit, or returns false. */
#ifndef ASHLARI_COLLIDE_MOVER_NEAR_H
#define ASHLARI_COLLIDE_MOVER_NEAR_H

#include "collide/mover/state.h"

/* Among more boxes than this, a failed proof costs too much beside the cast that follows it. */
enum { ASHLARI_MAX_NEAR_BOXES = 32 };

/* A box of the set, grown by the body's half size and seen from the mover's origin. The body's AABB
 * overlaps the box when the body's offset is inside this. */
typedef struct ashlari_near_box {
    double min[3];
    double max[3];
} ashlari_near_box;

typedef struct ashlari_near {
    bool is_plain; /* The set holds only a few known boxes, and the fields below are valid. */
    bool has_only_cubes;
    uint32_t count;
    double tolerance;        /* Well within what the mover's `rounding` ignores. */
    ashlari_near_box within; /* The offsets at which the body is inside what was gathered. */
    ashlari_near_box boxes[ASHLARI_MAX_NEAR_BOXES];
    ashlari_obstacle_set set;
} ashlari_near;

/* Gathers around the motion. It must be called again if the origin or the filter changes. */
void ashlari_near_gather(ashlari_mover *mover);
/* Makes all queries read the world. */
void ashlari_near_forget(ashlari_mover *mover);

/* The body penetrates nothing. */
bool ashlari_near_is_free(const ashlari_mover *mover);
/* A sweep of the body would miss. */
bool ashlari_near_is_clear(const ashlari_mover *mover, const double motion[3]);
/* The body rests on a box's top, and a sweep down would give `out_touch`. */
bool ashlari_near_find_floor(const ashlari_mover *mover, ashlar_touch *out_touch);
/* The body touches a wall with this normal, which would still stop it after any rise up to
 * `rise`. */
bool ashlari_near_has_tall_wall(const ashlari_mover *mover, const double normal[3], double rise);
/* The body touches no flight of steps that is too steep. */
bool ashlari_near_has_no_steep_flight(const ashlari_mover *mover);
/* It is in no liquid. */
bool ashlari_near_is_dry(const ashlari_mover *mover);

/* Makes the whole move, if that is a straight walk on a flat floor, or a flight past everything. */
bool ashlari_near_move_freely(ashlari_mover *mover);

#endif
