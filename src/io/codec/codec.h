/* The codec's insides, for its own files, the store and deltas. */
#ifndef ASHLARI_IO_CODEC_CODEC_H
#define ASHLARI_IO_CODEC_CODEC_H

#include "io/codec/numbering.h"
#include "io/record/envelope.h"

#include <ashlar/codec.h>

/* No chunk record is larger: game bytes, two channels and 16 planes, none of them compressed. */
enum { ASHLARI_MAX_CHUNK_RECORD = ASHLAR_MAX_GAME_BYTES + (1 << 15) };

struct ashlar_codec {
    ashlari_heap *heap;     /* Of the working memory, which has no budget. */
    ashlari_object *anchor; /* It keeps the world's heap alive, where decoded chunks go. */
    ashlari_ledger *ledger; /* The world's, if this is the host's own codec. Else NULL. */
    ashlari_numbering *numbering;
    ashlar_overlay_id last_overlay; /* Of the state from which it resumed. */
    ashlari_compressor compressor;
    ashlari_writer record;  /* The last that was encoded. */
    ashlari_writer scratch; /* The content of one section. */
};

/* ashlar_codec_create(), given the world's heap. */
ashlar_status ashlari_codec_create(ashlari_heap *world_heap, const ashlar_codec_options *options,
                                   ashlar_codec **out_codec);

/* Makes a new codec the host's own, so that the world hears when it encodes a chunk. */
static inline void ashlari_codec_lend_to_host(ashlar_codec *codec, ashlari_ledger *ledger) {
    ashlari_retain(ledger);
    codec->ledger = ledger;
}

/* The kinds of section in a chunk record. One of the first two holds the cells. */
enum {
    ASHLARI_SECTION_CORNERS,
    ASHLARI_SECTION_PLANES,
    ASHLARI_SECTION_EXTRAS, /* And one more for each further extra. */
    ASHLARI_CHUNK_SECTIONS = ASHLARI_SECTION_EXTRAS + ASHLARI_EXTRA_COUNT
};

/* Appends the section that holds the cells to the codec's record. */
void ashlari_codec_put_cells(ashlar_codec *codec, const ashlar_chunk *chunk);

/* Makes a chunk with no extras from the content of a section of that `kind`. */
ashlar_status ashlari_codec_take_cells(const ashlar_codec *codec, uint32_t kind, ashlari_reader *in,
                                       ashlar_chunk **out_chunk);

/* Leaves a state record in the codec's `record`. The store needs no index of saved chunks in it,
 * since its packs list them. */
ashlar_status ashlari_codec_put_state(ashlar_codec *codec, const ashlar_snapshot *snapshot,
                                      bool with_index);

/* Reads only the cell size and the up axis of a state record. */
ashlar_status ashlari_codec_peek_settings(const void *state, size_t size,
                                          ashlari_settings *out_settings, ashlar_error *error);

/* Does to an untouched edit, and a codec that is new, what ashlar_codec_resume() does. After a
 * failure both are to be dropped. */
ashlar_status ashlari_codec_apply_state(ashlar_codec *codec, ashlar_edit *edit, const void *state,
                                        size_t size, ashlar_error *error);

#endif
