#define ASHLARI_KERNEL_PORTABLE
#include "mesh/blocks/kernel/cubes.inl"
