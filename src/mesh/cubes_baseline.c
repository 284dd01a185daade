#define ASHLARI_KERNEL_BASELINE
#include "mesh/cubes_kernel.h"
