/* Sparse coding of bit planes, by XOR delta coding along two or three axes.
 *
 * Each cell is XORed with the one before it, along each axis in turn. A box then leaves only its
 * corners non-zero, and flat ground or a straight wall next to nothing. The non-zero cells are
 * listed, with the gaps between them in an exponential-Golomb code. Prefix XORs along the same
 * axes restore the planes.
 *
 * Planes are laid out as in a chunk: for each z, four words of each plane. */
#ifndef ASHLARI_IO_CODEC_CORNERS_H
#define ASHLARI_IO_CODEC_CORNERS_H

#include "io/record/bytes.h"

enum { ASHLARI_MAX_PALETTE_BITS = 11 };

/* Appends the corners of `bits` planes. Returns false, having written nothing, if there are too
 * many corners for this coding to be worthwhile. */
bool ashlari_put_corners(ashlari_writer *out, const uint64_t *planes, uint32_t bits);

/* Decodes all that is left of `in`, and fails `in` if that is invalid. */
void ashlari_take_corners(ashlari_reader *in, uint32_t bits, uint64_t *out_planes);

#endif
