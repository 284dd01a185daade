/* The floating-point bounds of the world layer. */
#ifndef ASHLARI_WORLD_STATE_TOLERANCES_H
#define ASHLARI_WORLD_STATE_TOLERANCES_H

/* The largest length that a viewer may give, in world units or pixels. It is beyond any world, and
 * small enough that the quotients and squares made from it stay finite. */
#define ASHLARI_MAX_LENGTH 0x1p60

/* In pixels. The focal length is divided by the pixel error, which is 0 if a viewer gives neither.
 */
#define ASHLARI_MIN_PIXEL_ERROR 0x1p-60

#endif
