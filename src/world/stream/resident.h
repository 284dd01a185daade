/* What a streaming world knows of each chunk that is wanted, loaded, or on its way.
 *
 * A record holds facts. After any of them changes, ashlari_resident_settle() works out what should
 * happen next, and puts the record in the queue for that. */
#ifndef ASHLARI_WORLD_STREAM_RESIDENT_H
#define ASHLARI_WORLD_STREAM_RESIDENT_H

#include "world/state/residents.h"

/* Notes that a save has the chunk, or may have by now. */
static inline void ashlari_resident_note_save(ashlari_resident *record) {
    record->never_saved = false;
    record->save_began = true;
}

/* It may free the record. */
void ashlari_resident_settle(ashlar_world *world, ashlari_resident *record);

/* The same for each in a queue, whose ranks may be out of date. */
void ashlari_residents_settle_queue(ashlar_world *world, ashlari_queue *queue, uint64_t ranks);

/* Drops a load that is out, or has arrived, for this reason. */
void ashlari_resident_drop_load(ashlar_world *world, ashlari_resident *record, ashlar_ending why);

/* ASHLAR_ERROR_LIMIT if `after` writes more chunks than may each have a record. */
ashlar_status ashlari_residents_check_limit(const ashlar_world *world,
                                            const ashlar_snapshot *after);

/* Makes the records that an edit by the host needs. Then, published or not, they are settled. A
 * `predicted` edit leaves nothing to save. */
ashlar_status ashlari_residents_prepare(ashlar_world *world, const ashlar_snapshot *after);
void ashlari_residents_conclude(ashlar_world *world, const ashlar_snapshot *before,
                                const ashlar_snapshot *after, bool predicted);

/* Notes that a save has the loaded ones among `chunks`. Any world. */
void ashlari_residents_note_saved(const ashlar_world *world, const ashlar_box *chunks);

/* Makes every loaded chunk that is saved count as edited, for a save that starts empty. */
void ashlari_residents_unsave(ashlar_world *world);

#endif
