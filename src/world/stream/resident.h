/* The residency of chunks in a streaming world: one record for each chunk that is wanted, loaded,
 * or on its way in or out.
 *
 * This is a state machine whose state is not stored. A record holds only facts: who wants the
 * chunk, whether it has unsaved edits, and whether the host has a request for it. After any of
 * those changes, ashlari_resident_requeue() works out the next step from scratch, and puts the
 * record in the queue for that step:
 *
 *     loads -> (request) -> arrivals -> loaded -> saves -> (request) -> evictions
 *
 * A chunk with no edits skips the save, and a request that fails waits in `retries`. */
#ifndef ASHLARI_WORLD_STREAM_RESIDENT_H
#define ASHLARI_WORLD_STREAM_RESIDENT_H

#include "world/state/residents.h"

/* Notes that a save has the chunk, or may have by now. */
static inline void ashlari_resident_note_save(ashlari_resident *record) {
    record->never_saved = false;
    record->save_began = true;
}

/* The bytes that a chunk, or NULL for air, counts as against the flight budget. */
uint64_t ashlari_content_bytes(const ashlar_chunk *content);

/* Moves a record to the queue for its next step, or frees it if it has no purpose any more. */
void ashlari_resident_requeue(ashlar_world *world, ashlari_resident *record);

/* Requeues the records at `ranks` of a queue, whose ranks may be out of date. */
void ashlari_residents_requeue_all(ashlar_world *world, ashlari_queue *queue, uint64_t ranks);

/* Abandons the chunk's load, whether the host still has it or it has arrived. `why` is the ending
 * that the host will be told. */
void ashlari_resident_drop_load(ashlar_world *world, ashlari_resident *record, ashlar_ending why);

/* A commit by the host calls these three in turn, with its root as `after`. The first refuses an
 * edit that writes too many chunks to have a record each, and the second makes those records. The
 * third cannot fail, and runs whether or not the edit was published: it notes the chunks as
 * unsaved, unless the edit was `predicted`, and frees the records that are not needed after all. */
ashlar_status ashlari_residents_check_limit(const ashlar_world *world,
                                            const ashlar_snapshot *after);
ashlar_status ashlari_residents_prepare(ashlar_world *world, const ashlar_snapshot *after);
void ashlari_residents_conclude(ashlar_world *world, const ashlar_snapshot *before,
                                const ashlar_snapshot *after, bool predicted);

/* Notes that a save has the loaded ones among `chunks`. It does nothing unless the world streams.
 */
void ashlari_residents_note_saved(const ashlar_world *world, const ashlar_box *chunks);

/* Makes every loaded chunk that is saved count as edited, for a save that starts empty. */
void ashlari_residents_mark_unsaved(ashlar_world *world);

#endif
