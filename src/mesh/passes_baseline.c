#define ASHLARI_KERNEL_BASELINE
#include "mesh/passes_kernel.h"
