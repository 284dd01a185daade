#define ASHLARI_KERNEL_BASELINE
#include "light/flood.inl"
