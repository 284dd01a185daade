/* The kernel of ray/kernel/trace.inl, compiled for plain C. */
#define ASHLARI_KERNEL_PORTABLE
#include "ray/kernel/trace.inl"
