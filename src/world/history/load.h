/* Loading what streaming has fetched. */
#ifndef ASHLARI_WORLD_HISTORY_LOAD_H
#define ASHLARI_WORLD_HISTORY_LOAD_H

#include "world/state/residents.h"

/* Loads what has arrived for `record` in an edit. */
ashlar_status ashlari_edit_load_arrival(ashlar_edit *edit, const ashlari_resident *record);

#endif
