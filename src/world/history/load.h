/* Loading what streaming has fetched. */
#ifndef ASHLARI_WORLD_HISTORY_LOAD_H
#define ASHLARI_WORLD_HISTORY_LOAD_H

#include "world/state/residents.h"

/* Loads what has arrived for some `chunks` of a block, which are unknown in the edit. */
ashlar_status ashlari_edit_load_arrivals(ashlar_edit *edit, const ashlari_resident_block *block,
                                         uint64_t chunks);

#endif
