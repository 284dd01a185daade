/* The kernel of frozen/trace.inl, compiled for SSE2 or NEON. */
#define ASHLARI_KERNEL_BASELINE
#include "frozen/trace.inl"
