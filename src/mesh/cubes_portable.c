#define ASHLARI_KERNEL_PORTABLE
#include "mesh/cubes_kernel.h"
