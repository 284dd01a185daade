/* Delta encoding between two snapshots, for replicating a world over a network.
 *
 * The encoder diffs the two persistent trees, which skips all that they share. A changed chunk
 * is sent as a uniform tile, a whole chunk record, or a run-length patch against its old
 * content. Each change carries a hash of the value that it replaces, its base, so a receiver
 * that is out of sync refuses the delta. A window restricts a delta to a box of chunks, for
 * interest management, and series.h spreads a window over many deltas of a capped size.
 *
 * This header has what encoding and applying share. docs/formats/deltas.md is the specification. */
#ifndef ASHLARI_IO_DELTA_DELTA_H
#define ASHLARI_IO_DELTA_DELTA_H

#include "io/codec/codec.h"
#include "io/codec/hash.h"
#include "io/codec/state.h"

#include <ashlar/delta.h>

enum {
    ASHLARI_DELTA_SETTINGS,
    ASHLARI_DELTA_MATERIALS,
    ASHLARI_DELTA_BACKGROUNDS,
    ASHLARI_DELTA_CHUNKS,
    ASHLARI_DELTA_OVERLAYS,
    ASHLARI_DELTA_ID_RANGE,
    /* From here to the loads, they need version 2. */
    ASHLARI_DELTA_OMITTED,
    ASHLARI_DELTA_SEQUENCE,
    ASHLARI_DELTA_WITHDRAWALS,
    ASHLARI_DELTA_FRAGMENT,
    ASHLARI_DELTA_LOADS,
    ASHLARI_DELTA_SURFACE, /* From here on they are optional, in any version. */
    ASHLARI_DELTA_SKY,
    ASHLARI_DELTA_VARIANTS,
    ASHLARI_DELTA_SECTIONS
};

static inline ashlari_format ashlari_delta_format(uint8_t version) {
    ASHLARI_ASSERT(version >= 1 && version <= 3);
    return (ashlari_format){'D', version, ASHLARI_DELTA_SECTIONS, "delta"};
}

/* The most that is ever sent in fragments: one chunk, or a whole material table. */
enum { ASHLARI_MAX_TRANSFER = 1 << 27 };

/* The first byte of a withdrawal. A block is 4 x 4 x 4 chunks, with a bit for each. */
enum {
    ASHLARI_WITHDRAW_BLOCK,
    ASHLARI_WITHDRAW_BOX,
    ASHLARI_WITHDRAW_AROUND, /* A box with a hole. */
    ASHLARI_DISCARD_AROUND   /* The same, and the receiver keeps no copy. */
};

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

/* The tile that a slot of the source grid amounts to without what `omit` names, if it amounts to
 * one. Otherwise the slot itself. */
ashlari_slot ashlari_delta_reduce(ashlari_slot slot, ashlar_omit_flags omit);

/* Whether two views of the source grid differ in nothing but what `omit` names. */
bool ashlari_delta_views_equal(ashlari_view a, ashlari_view b, ashlar_omit_flags omit);

/* The base hashes of materials, overlays and backgrounds. Check `scratch` for failure
 * afterwards. Chunks use ashlari_view_hash(). */
uint64_t ashlari_delta_hash_material(ashlari_writer *scratch, const ashlar_material *material);
uint64_t ashlari_delta_hash_overlay(ashlari_writer *scratch, const ashlar_overlay *overlay);
uint64_t ashlari_delta_hash_backgrounds(ashlari_writer *scratch,
                                        const ashlari_backgrounds *backgrounds);

#endif
