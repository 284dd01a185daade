#define ASHLARI_KERNEL_PORTABLE
#include "light/flood.inl"
