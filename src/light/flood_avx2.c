#include "base/platform/compiler.h"

#ifdef ASHLARI_HAS_AVX2
#define ASHLARI_KERNEL_AVX2
#include "light/flood.inl"
#endif
