/* The kernel of ray/kernel/trace.inl, compiled for SSE2 or NEON. */
#define ASHLARI_KERNEL_BASELINE
#include "ray/kernel/trace.inl"
