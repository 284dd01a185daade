#define ASHLARI_KERNEL_PORTABLE
#include "ray/kernel/trace.inl"
