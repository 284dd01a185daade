/* Encoding a delta's overlays section. */
#ifndef ASHLARI_IO_DELTA_ENCODE_OVERLAYS_H
#define ASHLARI_IO_DELTA_ENCODE_OVERLAYS_H

#include "io/delta/encoder.h"

/* Writes the section with all changes between the two sides. It reads only their `overlays` and
 * `windows`. */
ashlar_status ashlari_delta_put_overlays(ashlari_delta_encoder *encoder,
                                         const ashlari_delta_sides *sides);

/* Appends one change. `step` is its id minus the previous one. Either side may be NULL. */
void ashlari_put_overlay_change(ashlari_writer *out, ashlari_writer *scratch, uint64_t step,
                                const ashlar_overlay *before, const ashlar_overlay *after);

#endif
