/* Yann Collet's XXH64, on which every checksum and content hash is built. */
#ifndef ASHLARI_BASE_XXH64_H
#define ASHLARI_BASE_XXH64_H

#include <stddef.h>
#include <stdint.h>

/* `bytes` may be NULL if `size` is 0. */
uint64_t ashlari_xxh64(const void *bytes, size_t size, uint64_t seed);

#endif
