#define ASHLARI_KERNEL_AVX2
#include "collide/sweep_kernel.h"
