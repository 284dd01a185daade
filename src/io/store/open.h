/* Opening a store. */
#ifndef ASHLARI_IO_STORE_OPEN_H
#define ASHLARI_IO_STORE_OPEN_H

#include "io/store/store.h"

/* ashlar_store_open() on a folder, which it owns from now on, even if it fails. `options` must
 * be valid. If `world` is NULL nothing is loaded, and the store can save a snapshot that lives
 * in `world_heap`. */
ashlar_status ashlari_store_open(ashlari_folder *folder, ashlar_world *world,
                                 ashlari_heap *world_heap, const ashlar_store_options *options,
                                 ashlar_store **out_store, ashlar_error *error);

#endif
