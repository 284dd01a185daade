#define ASHLARI_KERNEL_BASELINE
#include "ray/trace_kernel.h"
