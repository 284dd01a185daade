/* Client-side prediction. The commit of a predicted edit keeps what it replaces, chunk by chunk and
 * overlay by overlay, in the root's `predictions`. So taking it back needs no snapshot, and does
 * not care what has been loaded or evicted meanwhile. */
#ifndef ASHLARI_WORLD_HISTORY_PREDICT_H
#define ASHLARI_WORLD_HISTORY_PREDICT_H

#include "world/edit/edit.h"

/* Notes what a predicted edit replaces, as it is about to be published. */
ashlar_status ashlari_prediction_record(ashlar_edit *edit);

/* Takes back what was predicted in `chunks`, and leaves the overlays. */
ashlar_status ashlari_edit_undo_predicted_chunks(ashlar_edit *edit, const ashlar_box *chunks);

#endif
