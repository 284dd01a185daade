/* Deterministic hashes of chunks and worlds, for detecting changes and desyncs.
 * docs/formats/hashes.md is the specification. */
#ifndef ASHLARI_IO_CODEC_HASH_H
#define ASHLARI_IO_CODEC_HASH_H

#include "grid/overlay/view.h"

#include <ashlar/codec.h>

/* Bit n of ashlar_omit_flags stands for a chunk's extra n. */
enum { ASHLARI_OMIT_ALL = (1 << ASHLARI_EXTRA_COUNT) - 1 };

/* One of a view's extras, or NULL if it has none or `omit` leaves it out. */
static inline ashlari_blob *ashlari_kept_extra(ashlari_view view, uint32_t extra,
                                               ashlar_omit_flags omit) {
    return omit >> extra & 1 ? NULL : ashlari_view_extra(view, extra);
}

/* ashlar_chunk_hash() for a view of the source grid, which may be a tile. Unknown space gives 0. */
uint64_t ashlari_view_hash(ashlari_view view, ashlar_omit_flags omit);

#endif
