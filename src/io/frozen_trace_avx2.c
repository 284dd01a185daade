#include "base/compiler.h"

#ifdef ASHLARI_HAS_AVX2
#define ASHLARI_KERNEL_AVX2
#include "io/frozen_trace_kernel.h"
#endif
