#define ASHLARI_KERNEL_BASELINE
#include "ray/kernel/trace.inl"
