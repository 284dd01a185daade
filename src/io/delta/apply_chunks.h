/* Applying a delta's chunks section to an edit. */
#ifndef ASHLARI_IO_DELTA_APPLY_CHUNKS_H
#define ASHLARI_IO_DELTA_APPLY_CHUNKS_H

#include "io/delta/delta.h"

/* The state of applying one delta. */
typedef struct ashlari_delta_decoder {
    ashlar_edit *edit;
    bool partial;
    ashlari_backgrounds backgrounds; /* The backgrounds after the delta. */
    ashlari_writer scratch;
    ashlar_apply_result result;
} ashlari_delta_decoder;

ashlar_status ashlari_delta_apply_chunks(ashlari_delta_decoder *decoder, ashlari_reader *in);

#endif
