/* The section of a state record that lists which chunks the host has saved.
 * docs/formats/records.md is the specification. */
#ifndef ASHLARI_IO_CODEC_SAVED_INDEX_H
#define ASHLARI_IO_CODEC_SAVED_INDEX_H

#include "io/record/bytes.h"
#include "world/edit/edit.h"

/* Lists the chunks that a host's save of `snapshot` holds, and tells the world that they are
 * saved. */
void ashlari_put_saved_index(ashlari_writer *out, const ashlar_snapshot *snapshot);

/* Reads the list, and marks its chunks as saved in `edit`. */
ashlar_status ashlari_take_saved_index(ashlari_reader *in, ashlar_edit *edit);

#endif
