/* What a client's predicted edits have replaced: the state that its server last confirmed. */
#ifndef ASHLARI_GRID_OVERLAY_PREDICTION_H
#define ASHLARI_GRID_OVERLAY_PREDICTION_H

#include "grid/overlay/overlay.h"

/* In either tree below: there was no entry, or no overlay. Predictions never write unknown space,
 * so this tile is free to mean that. */
#define ASHLARI_WAS_ABSENT ASHLARI_UNKNOWN_TILE

/* All zeros has none. */
typedef struct ashlari_predictions {
    ashlari_tree chunks;   /* The confirmed slot of each chunk that a prediction has changed. */
    ashlari_tree overlays; /* The same for overlays, by id. */
} ashlari_predictions;

/* These undo the predictions in a copy of their root's source tree, or of its overlays by id, so
 * that a save holds confirmed content alone. */
ashlar_status ashlari_predictions_hide_chunks(const ashlari_predictions *predictions,
                                              ashlari_heap *heap, ashlari_tree *source);
ashlar_status ashlari_predictions_hide_overlays(const ashlari_predictions *predictions,
                                                ashlari_heap *heap, ashlari_tree *by_id);

#endif
