#define ASHLARI_KERNEL_PORTABLE
#include "ray/trace_kernel.h"
