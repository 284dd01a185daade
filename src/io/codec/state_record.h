/* State records: all of a saved world except its chunks. */
#ifndef ASHLARI_IO_CODEC_STATE_RECORD_H
#define ASHLARI_IO_CODEC_STATE_RECORD_H

#include "io/codec/codec.h"

/* Encodes a state record into the codec's `record`. `with_index` adds the list of saved chunks,
 * which the store does not need because its packs list them. */
ashlar_status ashlari_codec_put_state(ashlar_codec *codec, const ashlar_snapshot *snapshot,
                                      bool with_index);

/* Reads only the cell size and the up axis of a state record. */
ashlar_status ashlari_codec_peek_settings(const void *state, size_t size,
                                          ashlari_settings *out_settings, ashlar_error *error);

/* Does the work of ashlar_codec_resume(), given an empty edit and a new codec. After a failure
 * the caller must cancel the edit and destroy the codec. */
ashlar_status ashlari_codec_apply_state(ashlar_codec *codec, ashlar_edit *edit, const void *state,
                                        size_t size, ashlar_error *error);

#endif
