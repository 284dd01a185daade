/* A series of capped deltas, which brings one receiver up to date in messages of a bounded size.
 *
 * The invariant: after each message, every chunk that the receiver knows is as the sender's
 * snapshot has it, with exactly the overlays that reach into it there. So the sender need only
 * remember that snapshot, and the chunks of the window that the receiver is *missing*.
 *
 * A chunk that has changed, and whose change finds no room, is *withdrawn*: it becomes unknown to
 * the receiver, which keeps its old content out of sight as the base of a later patch. What is too
 * large for a message goes as a *transfer*: a nested delta, cut into fragments.
 *
 * All of the state is persistent, so each delta has its own at the cost of what it changed.
 * series.c shares out a message's bytes, backlog.h finds what there is to send, message.h writes
 * it, and inbox.h is the receiver's side. */
#ifndef ASHLARI_IO_DELTA_SERIES_H
#define ASHLARI_IO_DELTA_SERIES_H

#include "io/delta/delta.h"

/* All zeros if there is none. */
typedef struct ashlari_transfer {
    const ashlari_blob *record;
    size_t sent;
    /* What it brings: a material table, or else the content of one missing chunk. */
    const ashlari_material_table *materials;
    ashlari_slot content;
    int32_t chunk[3];
} ashlari_transfer;

/* The sender's record of its receiver, after one message. */
typedef struct ashlari_series {
    const ashlar_snapshot *snapshot;
    ashlar_box window;
    ashlar_omit_flags omit;
    uint64_t count;    /* The messages so far, without the empty ones. */
    uint32_t checksum; /* Of the last of them. */
    /* The receiver's own, which may be behind the snapshot's where chunks are missing. */
    const ashlari_material_table *materials;
    ashlari_overlays overlays;
    /* For each missing chunk, its withdrawn content or the unknown tile. An entry outside the
     * window marks a chunk that has left, and whose overlays the receiver may have yet to drop. */
    ashlari_tree missing;
    /* A copy of `missing` from earlier, less the chunks that have had their turn. It keeps chunks
     * that are withdrawn again and again from starving those behind them. */
    ashlari_tree overdue;
    bool overdue_goes_first;
    /* With light: the stacks of the window for which the receiver has yet to get its covers
     * (io/codec/sky.h). It has none there, and those that it has elsewhere are current. */
    ashlari_tree missing_sky;
    ashlari_transfer transfer;
    uint32_t ready_radius; /* As in ashlar_delta_info. */
} ashlari_series;

/* Writes the message that follows `previous`, which is NULL for the first, and the state after it.
 * `out_series` starts as zeros, and must be cleared even after a failure. */
ashlar_status ashlari_series_advance(const ashlari_series *previous,
                                     const ashlar_snapshot *snapshot,
                                     const ashlar_delta_options *options,
                                     ashlari_series *out_series, ashlari_writer *out_record);

void ashlari_series_clear(ashlari_series *series);

#endif
