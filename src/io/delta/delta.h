/* What the writer and the reader of deltas share. docs/formats/deltas.md is the specification. */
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
    ASHLARI_CHANGE_NO_ENTRY, /* A tile for which the backgrounds answer. */
    ASHLARI_CHANGE_RECORD,
    ASHLARI_CHANGE_PATCH,
    ASHLARI_CHANGE_CONTENT = 3,
    ASHLARI_CHANGE_HAS_BASE = 1 << 2,
    ASHLARI_CHANGE_IS_BOX = 1 << 3
};

/* That of a change to an overlay. */
enum { ASHLARI_OVERLAY_WAS = 1 << 0, ASHLARI_OVERLAY_IS = 1 << 1 };

/* The hashes by which all but chunks name their base. `scratch` keeps any failure. */
uint64_t ashlari_delta_hash_material(ashlari_writer *scratch, const ashlar_material *material);
uint64_t ashlari_delta_hash_overlay(ashlari_writer *scratch, const ashlar_overlay *overlay);
uint64_t ashlari_delta_hash_backgrounds(ashlari_writer *scratch,
                                        const ashlari_backgrounds *backgrounds);

/* Appends what turns one known view of the source into another. */
void ashlari_put_patch(ashlari_writer *out, ashlari_view before, ashlari_view after);

/* Applies all of `in` to `chunk`, which holds `base`. */
ashlar_status ashlari_apply_patch(ashlari_reader *in, ashlar_edit *edit, const int32_t chunk[3],
                                  ashlari_view base);

/* The making of one delta. Index 0 is before, and 1 after. */
typedef struct ashlari_delta_maker {
    const ashlar_snapshot *roots[2];
    ashlar_box windows[2];
    bool has_window;
    int32_t level;
    ashlari_writer content; /* Of the section at hand. */
    ashlari_writer scratch;
} ashlari_delta_maker;

/* Each appends its section's content. */
ashlar_status ashlari_delta_put_chunks(ashlari_delta_maker *maker);
ashlar_status ashlari_delta_put_overlays(ashlari_delta_maker *maker);

/* Visits the chunks that only window `side` has, in `tree` or else in that side's source grid. */
ashlar_status ashlari_delta_visit_margin(const ashlari_delta_maker *maker, int side,
                                         const ashlari_tree *tree, ashlari_visitor *visitor,
                                         void *user);

/* The applying of one delta. */
typedef struct ashlari_delta_taker {
    ashlar_edit *edit;
    bool partial;
    ashlari_backgrounds backgrounds; /* Those that the world will have. */
    ashlari_writer scratch;
    ashlar_apply_result result;
} ashlari_delta_taker;

ashlar_status ashlari_delta_apply_chunks(ashlari_delta_taker *taker, ashlari_reader *in);

#endif
