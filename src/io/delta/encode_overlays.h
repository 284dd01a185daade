/* Encoding a delta's overlays section. */
#ifndef ASHLARI_IO_DELTA_ENCODE_OVERLAYS_H
#define ASHLARI_IO_DELTA_ENCODE_OVERLAYS_H

#include "io/delta/encoder.h"

/* Appends the section to the encoder's `content`. */
ashlar_status ashlari_delta_put_overlays(ashlari_delta_encoder *encoder);

#endif
