/* The index of saved chunks as a section of a state record. docs/formats/records.md has the bytes.
 */
#ifndef ASHLARI_IO_CODEC_SAVED_INDEX_H
#define ASHLARI_IO_CODEC_SAVED_INDEX_H

#include "io/record/bytes.h"
#include "world/edit/edit.h"

/* Writes the chunks that a host's save of `snapshot` holds, and tells the world that it does. */
void ashlari_put_saved_index(ashlari_writer *out, const ashlar_snapshot *snapshot);

/* Marks them as saved. */
ashlar_status ashlari_take_saved_index(ashlari_reader *in, ashlar_edit *edit);

#endif
