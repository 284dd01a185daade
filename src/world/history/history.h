/* An undo log for the chunks that a streaming world edits soon after loading them.
 *
 * A snapshot cannot restore a chunk that was not loaded when it was taken. So the first edit after
 * each load logs the chunk as it was, and every root points at the latest entry. An entry goes as
 * soon as no older snapshot is left, and the oldest go sooner if the log outgrows its share of the
 * memory budget. Only the writer reads or changes the log. */
#ifndef ASHLARI_WORLD_HISTORY_HISTORY_H
#define ASHLARI_WORLD_HISTORY_HISTORY_H

#include "world/edit/edit.h"
#include "world/state/residents.h"

/* Starts the log of a world's first root. */
ashlar_status ashlari_history_start(ashlari_history *history, ashlar_snapshot *root);

void ashlari_history_clear(ashlari_history *history);

/* Logs what `after` changes for the first time since its load. Trim afterwards, published or not.
 */
ashlar_status ashlari_history_log(ashlar_world *world, ashlar_snapshot *after);

/* Drops what no snapshot needs, or the budget does not allow. No edit is open. */
void ashlari_history_trim(ashlar_world *world);

/* Adds to `then`, a copy of the source of `snapshot`, the chunks that it lacks and that have been
 * edited since, as they were. If one is missing from the log, and unloading it would not undo its
 * edit, then `strict` spoils the edit. */
ashlar_status ashlari_history_rewind(ashlar_edit *edit, const ashlar_snapshot *snapshot,
                                     bool strict, ashlari_grid *then);

#endif
