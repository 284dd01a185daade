/* The sweep kernel in portable C. */
#define ASHLARI_KERNEL_PORTABLE
#include "collide/query/sweep.inl"
