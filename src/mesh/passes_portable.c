#define ASHLARI_KERNEL_PORTABLE
#include "mesh/passes_kernel.h"
