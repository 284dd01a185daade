/* The kernel of frozen/trace.inl, compiled for plain C. */
#define ASHLARI_KERNEL_PORTABLE
#include "frozen/trace.inl"
