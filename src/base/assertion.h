/* Invariants of the library's own code.
 *
 * An assertion states what must hold if Ashlar itself is right. It never checks a caller's input,
 * which gets an error status in every build. The CMake option ASHLAR_ASSERTIONS turns assertions
 * on, whatever NDEBUG says; without it they compile to nothing. */
#ifndef ASHLARI_BASE_ASSERTION_H
#define ASHLARI_BASE_ASSERTION_H

#ifdef ASHLAR_ASSERTIONS
#undef NDEBUG
#include <assert.h>
#define ASHLARI_ASSERT(condition) assert(condition)
#else
/* The condition is not evaluated, but it must still compile, and what it names counts as used. */
#define ASHLARI_ASSERT(condition) ((void)(0 && (condition)))
#endif

#endif
