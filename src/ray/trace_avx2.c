#define ASHLARI_KERNEL_AVX2
#include "ray/trace_kernel.h"
