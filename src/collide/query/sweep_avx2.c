/* The sweep kernel for AVX2. */
#include "base/platform/compiler.h"

#ifdef ASHLARI_HAS_AVX2
#define ASHLARI_KERNEL_AVX2
#include "collide/query/sweep.inl"
#endif
