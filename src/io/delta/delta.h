/* Delta encoding between two snapshots, for replicating a world over a network.
 *
 * The encoder diffs the two persistent trees, which skips all that they share. A changed chunk
 * is sent as a uniform tile, a whole chunk record, or a run-length patch against its old
 * content. Each change carries a hash of the value that it replaces, its base, so a receiver
 * that is out of sync refuses the delta. A window restricts a delta to a box of chunks, for
 * interest management.
 *
 * This header has what encoding and applying share. docs/formats/deltas.md is the specification. */
#ifndef ASHLARI_IO_DELTA_DELTA_H
#define ASHLARI_IO_DELTA_DELTA_H

#include "io/codec/codec.h"
#include "io/codec/state.h"

#include <ashlar/delta.h>

enum {
    ASHLARI_DELTA_SETTINGS,
    ASHLARI_DELTA_MATERIALS,
    ASHLARI_DELTA_BACKGROUNDS,
    ASHLARI_DELTA_CHUNKS,
    ASHLARI_DELTA_OVERLAYS,
    ASHLARI_DELTA_ID_RANGE,
    ASHLARI_DELTA_SECTIONS
};

#define ASHLARI_DELTA_FORMAT (&(const ashlari_format){'D', 1, ASHLARI_DELTA_SECTIONS, "delta"})

/* The first byte of a change to chunks: one of four kinds of content, and two flags. */
enum {
    ASHLARI_CHANGE_TILE,
    ASHLARI_CHANGE_NO_ENTRY, /* A tile that comes from a background. */
    ASHLARI_CHANGE_RECORD,
    ASHLARI_CHANGE_PATCH,
    ASHLARI_CHANGE_CONTENT = 3,
    ASHLARI_CHANGE_HAS_BASE = 1 << 2,
    ASHLARI_CHANGE_IS_BOX = 1 << 3
};

/* The flags of a change to an overlay: whether it exists before, and after. */
enum { ASHLARI_OVERLAY_WAS = 1 << 0, ASHLARI_OVERLAY_IS = 1 << 1 };

/* The base hashes of materials, overlays and backgrounds. Check `scratch` for failure
 * afterwards. Chunks use ashlari_view_hash(). */
uint64_t ashlari_delta_hash_material(ashlari_writer *scratch, const ashlar_material *material);
uint64_t ashlari_delta_hash_overlay(ashlari_writer *scratch, const ashlar_overlay *overlay);
uint64_t ashlari_delta_hash_backgrounds(ashlari_writer *scratch,
                                        const ashlari_backgrounds *backgrounds);

#endif
