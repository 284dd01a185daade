#include "world/derive/table.h"

_Static_assert(ASHLAR_ARTIFACT_MESH == 1 << ASHLARI_MESH_ARTIFACT &&
                   ASHLAR_ARTIFACT_COLLIDER == 1 << ASHLARI_COLLIDER_ARTIFACT &&
                   ASHLAR_ARTIFACT_NAVIGATION == 1 << ASHLARI_NAVIGATION_ARTIFACT &&
                   ASHLAR_ARTIFACT_LIGHT == 1 << ASHLARI_LIGHT_ARTIFACT,
               "a descriptor's place is that of its artifact's bit");

const ashlari_descriptor_table ashlari_standard_descriptors = {{
    [ASHLARI_MESH_ARTIFACT] = &ashlari_mesh_descriptor,
    [ASHLARI_COLLIDER_ARTIFACT] = &ashlari_collider_descriptor,
    [ASHLARI_NAVIGATION_ARTIFACT] = &ashlari_navigation_descriptor,
    [ASHLARI_LIGHT_ARTIFACT] = &ashlari_light_descriptor,
}};
