/* The tolerances and numeric limits of the collision layer, each with its unit and its reason. */
#ifndef ASHLARI_COLLIDE_NARROW_TOLERANCES_H
#define ASHLARI_COLLIDE_NARROW_TOLERANCES_H

/* In cells. An overlap this shallow is a graze wherever the body is. It is far more than a float
 * rounds near the origin, and far less than a player can see. */
#define ASHLARI_MIN_GRAZE 0x1p-10

/* As a share of the body's inner radius: no deeper overlap is a graze. For a person that is 4 cm,
 * which covers the rounding of a float until its steps are too coarse to walk by, at 1,000 km. */
#define ASHLARI_GRAZE_SHARE 0.125

/* As a share of the body's inner radius: the longest nudge on one axis. A nudge is not swept, so
 * even on all three axes it must be well short of that radius. */
#define ASHLARI_NUDGE_SHARE 0.25

/* In cells. It caps grazes and nudges for a large body, whose outer layer of this thickness is
 * tested cell by cell. */
#define ASHLARI_MAX_SHALLOW_DEPTH 1.0

/* A step or a drop may exceed its limit by one cell divided by this. The planner rounds an object's
 * top up by as much, and the mover must take every step that is planned from there. */
enum { ASHLARI_SLACK_PARTS = 1024 };

#endif
