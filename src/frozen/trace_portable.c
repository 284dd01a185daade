#define ASHLARI_KERNEL_PORTABLE
#include "frozen/trace.inl"
