#define ASHLARI_KERNEL_BASELINE
#include "mesh/blocks/kernel/passes.inl"
