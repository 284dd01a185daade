/* The tolerances and numeric limits of the collision layer, each with its unit and its reason. */
#ifndef ASHLARI_COLLIDE_NARROW_TOLERANCES_H
#define ASHLARI_COLLIDE_NARROW_TOLERANCES_H

/* A step or a drop may exceed its limit by one cell divided by this. The planner rounds an object's
 * top up by as much, and the mover must take every step that is planned from there. */
enum { ASHLARI_SLACK_PARTS = 1024 };

#endif
