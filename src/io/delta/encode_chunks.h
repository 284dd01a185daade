/* Encoding a delta's chunks section. */
#ifndef ASHLARI_IO_DELTA_ENCODE_CHUNKS_H
#define ASHLARI_IO_DELTA_ENCODE_CHUNKS_H

#include "io/delta/encoder.h"

/* A section of changes to chunks, as it is being written. */
typedef struct ashlari_change_list {
    ashlari_delta_encoder *encoder;
    ashlari_writer *out;
    int32_t previous[3]; /* Positions are delta-coded. */
    uint32_t count;
} ashlari_change_list;

/* Appends one change, even if the views are equal. Without `has_entry`, a uniform `after` comes
 * from a background. */
ashlar_status ashlari_put_change(ashlari_change_list *list, const ashlar_box *chunks,
                                 ashlari_view before, ashlari_view after, bool has_entry);

/* Writes the section with all changes between the two sides. */
ashlar_status ashlari_delta_put_chunks(ashlari_delta_encoder *encoder,
                                       const ashlari_delta_sides *sides);

#endif
