/* The codec serializes a world as records (io/record/envelope.h): one for each chunk, and one
 * state record for everything else. A host may keep these wherever it likes. The store and
 * deltas are built on them too.
 *
 * A chunk record holds a palette and the bit planes of the palette indices, much as a chunk does
 * in memory. The planes are either XOR delta-coded as a sparse list (corners.h) or compressed
 * with zstd. Material ids pass through a remapping table (id_map.h), so records stay valid when
 * a game renumbers its materials. docs/formats/records.md is the specification. */
#ifndef ASHLARI_IO_CODEC_CODEC_H
#define ASHLARI_IO_CODEC_CODEC_H

#include "io/codec/id_map.h"
#include "io/record/envelope.h"

#include <ashlar/codec.h>

/* No chunk record is larger: game bytes, two channels and 16 planes, none of them compressed. */
enum { ASHLARI_MAX_CHUNK_RECORD = ASHLAR_MAX_GAME_BYTES + (1 << 15) };

struct ashlar_codec {
    ashlari_heap *heap;     /* For working memory. It has no budget. */
    ashlari_object *anchor; /* Keeps alive the world's heap, where decoded chunks go. */
    ashlari_ledger *ledger; /* The world's, if this is the host's own codec. Else NULL. */
    ashlari_id_map *id_map;
    ashlar_overlay_id last_overlay; /* The last overlay id in the state that it resumed from. */
    ashlari_compressor compressor;
    ashlari_writer record;  /* The record that was encoded last. */
    ashlari_writer scratch; /* The content of one section. */
};

/* ashlar_codec_create(), given the world's heap. */
ashlar_status ashlari_codec_create(ashlari_heap *world_heap, const ashlar_codec_options *options,
                                   ashlar_codec **out_codec);

/* Encodes `chunk`, without the content that `omit` names, as the codec's `record`. */
ashlar_status ashlari_codec_put_chunk(ashlar_codec *codec, const ashlar_chunk *chunk,
                                      ashlar_omit_flags omit);

/* Marks a new codec as one that the host uses directly. It then tells the world, through
 * `ledger`, when it has encoded a chunk. */
static inline void ashlari_codec_attach_ledger(ashlar_codec *codec, ashlari_ledger *ledger) {
    ashlari_retain(ledger);
    codec->ledger = ledger;
}

#endif
