/* Reading light from a root: what it stores, or else what is worked out on the spot. Any thread. */
#ifndef ASHLARI_LIGHT_READ_H
#define ASHLARI_LIGHT_READ_H

#include "grid/snapshot/root.h"
#include "light/result.h"

/* Gets a new reference to the light of a chunk, which is dark if the chunk is unknown. It fails
 * only for lack of memory, and is then absent. */
ashlar_status ashlari_light_take(const ashlar_snapshot *root, const int32_t chunk[3],
                                 ashlari_slot *out_light);

/* The packed light of a box of cells, x fastest. */
ashlar_status ashlari_light_read(const ashlar_snapshot *root, const ashlar_box *cells,
                                 uint16_t *out_values);

#endif
