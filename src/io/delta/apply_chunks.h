/* Applying a delta's chunks section to an edit. */
#ifndef ASHLARI_IO_DELTA_APPLY_CHUNKS_H
#define ASHLARI_IO_DELTA_APPLY_CHUNKS_H

#include "io/delta/inbox.h"

ashlar_status ashlari_delta_apply_chunks(ashlari_delta_decoder *decoder, ashlari_reader *in);

#endif
