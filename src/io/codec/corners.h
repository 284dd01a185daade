/* Bit planes as a list of corners: the cells that are left once each has been XORed with the one
 * before it, along two or three axes in turn. Flat ground and straight walls leave next to nothing.
 *
 * Planes are laid out as in a chunk: for each z, four words of each plane. */
#ifndef ASHLARI_IO_CODEC_CORNERS_H
#define ASHLARI_IO_CODEC_CORNERS_H

#include "io/record/bytes.h"

enum { ASHLARI_MAX_PALETTE_BITS = 11 };

/* Appends the corners of `bits` planes. False, with nothing written, if there are too many to pay.
 */
bool ashlari_put_corners(ashlari_writer *out, const uint64_t *planes, uint32_t bits);

/* Reads all that is left of `in`. */
void ashlari_take_corners(ashlari_reader *in, uint32_t bits, uint64_t *out_planes);

#endif
