#define ASHLARI_KERNEL_BASELINE
#include "frozen/trace.inl"
