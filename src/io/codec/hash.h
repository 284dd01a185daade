/* Deterministic hashes of chunks and worlds, for detecting changes and desyncs.
 * docs/formats/hashes.md is the specification. */
#ifndef ASHLARI_IO_CODEC_HASH_H
#define ASHLARI_IO_CODEC_HASH_H

#include "grid/overlay/view.h"

/* ashlar_chunk_hash() for a view of the source grid, which may be a tile. Unknown space gives 0. */
uint64_t ashlari_view_hash(ashlari_view view);

#endif
