#define ASHLARI_KERNEL_BASELINE
#include "mesh/blocks/kernel/cubes.inl"
