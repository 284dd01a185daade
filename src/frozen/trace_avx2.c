/* The kernel of frozen/trace.inl, compiled for AVX2. */
#include "base/platform/compiler.h"

#ifdef ASHLARI_HAS_AVX2
#define ASHLARI_KERNEL_AVX2
#include "frozen/trace.inl"
#endif
