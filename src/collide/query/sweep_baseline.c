/* The sweep kernel for SSE2 or NEON. */
#define ASHLARI_KERNEL_BASELINE
#include "collide/query/sweep.inl"
