/* Creating a world with descriptors of the caller's own. */
#ifndef ASHLARI_WORLD_CREATE_H
#define ASHLARI_WORLD_CREATE_H

#include "world/derive/kind.h"

/* As ashlar_world_create(), which passes ashlari_standard_descriptors. */
ashlar_status ashlari_world_create(const ashlar_world_options *options,
                                   const ashlari_descriptor_table *table, ashlar_world **out_world,
                                   ashlar_error *error);

#endif
