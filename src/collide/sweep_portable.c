#define ASHLARI_KERNEL_PORTABLE
#include "collide/sweep_kernel.h"
