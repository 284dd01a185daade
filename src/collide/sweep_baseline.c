#define ASHLARI_KERNEL_BASELINE
#include "collide/sweep_kernel.h"
