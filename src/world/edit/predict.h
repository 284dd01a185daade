/* Client-side prediction. The commit of a predicted edit keeps what it replaces, chunk by chunk and
 * overlay by overlay, in the root's `predictions`. So taking it back needs no snapshot, and does
 * not care what has been loaded or evicted meanwhile. */
#ifndef ASHLARI_WORLD_EDIT_PREDICT_H
#define ASHLARI_WORLD_EDIT_PREDICT_H

#include "world/edit/edit.h"

/* For an edit that is about to be published: notes what it replaces if it is predicted, and else
 * refuses it if it has changed something that a prediction will take back. */
ashlar_status ashlari_prediction_update(ashlar_edit *edit);

/* Takes back what was predicted in `chunks`, and leaves the overlays. */
ashlar_status ashlari_edit_take_back_chunks(ashlar_edit *edit, const ashlar_box *chunks);

#endif
