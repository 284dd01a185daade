/* The kernel of ray/kernel/trace.inl, compiled for AVX2. */
#include "base/platform/compiler.h"

#ifdef ASHLARI_HAS_AVX2
#define ASHLARI_KERNEL_AVX2
#include "ray/kernel/trace.inl"
#endif
