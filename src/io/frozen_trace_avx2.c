#define ASHLARI_KERNEL_AVX2
#include "io/frozen_trace_kernel.h"
