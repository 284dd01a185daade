/* Encoding a delta's chunks section. */
#ifndef ASHLARI_IO_DELTA_ENCODE_CHUNKS_H
#define ASHLARI_IO_DELTA_ENCODE_CHUNKS_H

#include "io/delta/encoder.h"

/* Appends the section to the encoder's `content`. */
ashlar_status ashlari_delta_put_chunks(ashlari_delta_encoder *encoder);

#endif
