/* The floating-point constants of the base layer. */
#ifndef ASHLARI_BASE_TOLERANCES_H
#define ASHLARI_BASE_TOLERANCES_H

/* A vector no longer than this, in its own unit, has no direction. The square of this length is
 * still far above the denormals, where a dot product would lose its precision. */
#define ASHLARI_MIN_NORMALIZABLE_LENGTH 0x1p-400

/* Veltkamp's factor, which splits a double into two halves whose products are exact. */
#define ASHLARI_SPLIT_FACTOR (0x1p27 + 1)

#endif
