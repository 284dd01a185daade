/* Loading a whole store into a world. */
#ifndef ASHLARI_IO_STORE_LOAD_H
#define ASHLARI_IO_STORE_LOAD_H

#include "io/store/store.h"

/* Applies the catalog to a world, as one edit. */
ashlar_status ashlari_store_load_world(ashlar_store *store, ashlar_world *world,
                                       ashlar_error *error);

#endif
