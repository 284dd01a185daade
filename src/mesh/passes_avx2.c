#define ASHLARI_KERNEL_AVX2
#include "mesh/passes_kernel.h"
