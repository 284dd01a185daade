#define ASHLARI_KERNEL_BASELINE
#include "collide/query/sweep.inl"
