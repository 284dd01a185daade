#define ASHLARI_KERNEL_BASELINE
#include "io/frozen_trace_kernel.h"
