#define ASHLARI_KERNEL_AVX2
#include "mesh/cubes_kernel.h"
