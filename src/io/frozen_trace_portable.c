#define ASHLARI_KERNEL_PORTABLE
#include "io/frozen_trace_kernel.h"
