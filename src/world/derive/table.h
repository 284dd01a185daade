/* The descriptors of the library's artifacts. */
#ifndef ASHLARI_WORLD_DERIVE_TABLE_H
#define ASHLARI_WORLD_DERIVE_TABLE_H

#include "world/derive/kind.h"

extern const ashlari_descriptor ashlari_mesh_descriptor;
extern const ashlari_descriptor ashlari_collider_descriptor;
extern const ashlari_descriptor ashlari_navigation_descriptor;
extern const ashlari_descriptor ashlari_light_descriptor;

/* The place of each in the table, which is that of its bit in ::ashlar_artifacts. */
enum {
    ASHLARI_MESH_ARTIFACT,
    ASHLARI_COLLIDER_ARTIFACT,
    ASHLARI_NAVIGATION_ARTIFACT,
    ASHLARI_LIGHT_ARTIFACT
};

/* The table of every world that ashlar_world_create() makes. */
extern const ashlari_descriptor_table ashlari_standard_descriptors;

#endif
