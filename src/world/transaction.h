/* Beginning and committing an edit.
 *
 * A commit takes the edit's root through these steps. Any of them may fail, which leaves the world
 * as it was:
 *   1. Compact the chunks that were written (edit/draft.h).
 *   2. Note what a prediction replaced (history/predict.h), and update the sets of saved chunks
 *      (history/saved.h).
 *   3. Apply the overlays, to get the grid that queries see (resolve.h), and find where the sun
 *      falls in that (grid/sky/update.h).
 *   4. Compare the old root with the new, and mark derived data dirty (dirty/invalidate.h).
 *   5. In a streaming world, make a record for each chunk that was written, and log it
 *      (history/history.h).
 * Then the root is published with one pointer swap, and nothing after that can fail. */
#ifndef ASHLARI_WORLD_TRANSACTION_H
#define ASHLARI_WORLD_TRANSACTION_H

#include "world/edit/edit.h"

/* Learns which chunks have been saved since the last call, in an edit of its own. Every edit begins
 * with this. */
ashlar_status ashlari_collect_receipts(ashlar_world *world);

/* Begins an edit that the library itself ends before it returns to its caller. */
ashlar_status ashlari_edit_begin_internal(ashlar_world *world, uint32_t flags,
                                          ashlar_edit **out_edit);

#endif
