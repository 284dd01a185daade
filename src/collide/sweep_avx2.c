#include "base/compiler.h"

#ifdef ASHLARI_HAS_AVX2
#define ASHLARI_KERNEL_AVX2
#include "collide/sweep_kernel.h"
#endif
