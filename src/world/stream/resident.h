/* The records of single chunks in a streaming world: of those that the host is loading, and those
 * that have been edited. Any other chunk is only a few bits of its block (block.h).
 *
 * This is a state machine whose state is not stored. A record holds only facts: whether the chunk
 * has unsaved edits, and whether the host has a request for it. After any of those changes, or the
 * demand for the chunk, ashlari_resident_requeue() works out the next step from scratch. It puts
 * the record in the queue for that step, or leaves the chunk to the queues of its block:
 *
 *     block:   loads             arrivals -> loaded                       evictions
 *     record:        (request)                      saves -> (request)
 *
 * A chunk with no edits skips the save, and a request that fails waits in `retries`. */
#ifndef ASHLARI_WORLD_STREAM_RESIDENT_H
#define ASHLARI_WORLD_STREAM_RESIDENT_H

#include "world/state/residents.h"

/* Notes that a save has the chunk, or may have by now. */
static inline void ashlari_resident_note_save(ashlari_resident *record) {
    record->never_saved = false;
    record->block->save_began |= ashlari_block_bit(record->entry.chunk);
}

/* Finds the record of a chunk of `block`, or adds one, which the caller must requeue. NULL if
 * memory ran out. */
ashlari_resident *ashlari_resident_obtain(ashlari_stream *stream, ashlari_resident_block *block,
                                          const int32_t chunk[3]);

/* Moves a record and its block to the queues for their next steps. Each is freed if it has no
 * purpose any more. */
void ashlari_resident_requeue(ashlar_world *world, ashlari_resident *record);

/* The same for a block, and for the records of some of its `chunks`. */
void ashlari_residents_requeue_in(ashlar_world *world, ashlari_resident_block *block,
                                  uint64_t chunks);

/* A commit by the host calls these three in turn, with its root as `after`. The first refuses an
 * edit that writes too many chunks to have a record each, and the second makes those records. The
 * third cannot fail, and runs whether or not the edit was published: it notes the chunks as
 * unsaved, unless the edit was `predicted`, and frees the records that are not needed after all. */
ashlar_status ashlari_residents_check_limit(const ashlar_world *world,
                                            const ashlar_snapshot *after);
ashlar_status ashlari_residents_prepare(ashlar_world *world, const ashlar_snapshot *after);
void ashlari_residents_conclude(ashlar_world *world, const ashlar_snapshot *before,
                                const ashlar_snapshot *after, bool predicted);

/* These note that a save has the loaded ones among `chunks`: a box, or a mask of the block at `at`.
 * They do nothing unless the world streams. */
void ashlari_residents_note_saved(ashlar_world *world, const ashlar_box *chunks);
void ashlari_residents_note_mask_saved(ashlar_world *world, const int32_t at[3], uint64_t chunks);

/* Drops the unpublished loads of `chunks`, which a save has overtaken, so that they are requested
 * again. It does nothing unless the world streams. */
void ashlari_residents_outdate_loads(ashlar_world *world, const ashlar_box *chunks);

/* Makes every loaded chunk that is saved count as edited, for a save that starts empty. */
ashlar_status ashlari_residents_mark_unsaved(ashlar_world *world);

#endif
